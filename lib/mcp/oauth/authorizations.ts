import type { AuthProvider } from '@modelcontextprotocol/client';
import type { Departures } from '../../config/editing/server-belongings';
import type { Environment, ReadyServer } from '../../config/launch/server-spec';
import { createFetch } from '../../config/network/fetch';
import { PlugboardError } from '../../contract/errors';
import { isAuthorization } from '../../contract/servers/http';
import type { StoredSignIn } from '../../contract/servers/stored';
import type { Secrets } from '../../secrets/secrets';
import type { Collection } from '../../store/documents';
import type { Store } from '../../store/open-store';
import { Credentials, type Saved } from './credentials';
import type { Flow } from './flow';
import { messages } from './messages';

interface AuthorizationsOptions {
  env: Environment;
  store: Store;
  secrets: Secrets;
  origin?: string;
}

/** Tokens belong to one address: an entry that is pointed elsewhere starts with none. */
const keyOf = (server: string, url: string, clientId?: string | null) => JSON.stringify([server, url, clientId]);

/** The OAuth flows of all remote servers. */
export class Authorizations {
  readonly #options: AuthorizationsOptions;
  readonly #reconnect: (server: string) => void;
  readonly #saved: Collection<Saved>;
  readonly #flows = new Map<string, { launch: string; key: string; flow: Flow }>();

  constructor(options: AuthorizationsOptions, reconnect: (server: string) => void) {
    this.#options = options;
    this.#reconnect = reconnect;
    this.#saved = options.store.documents.collection('oauth');
  }

  /** What a remote transport needs. An entry with its own Authorization header gets no OAuth. */
  async prepare(
    { name, launch }: ReadyServer,
    send: typeof fetch,
  ): Promise<{ authProvider?: AuthProvider; fetch: typeof fetch }> {
    if (launch.transport === 'stdio' || Object.keys(launch.headers).some(isAuthorization)) {
      this.#flows.delete(name);
      return { fetch: send };
    }
    const [{ Flow }, { authorizedFetch }] = await Promise.all([import('./flow'), import('./authorized-fetch')]);
    const { env, store, secrets, origin } = this.#options;
    let known = this.#flows.get(name);
    if (known?.launch !== JSON.stringify(launch)) {
      const key = keyOf(name, launch.url, launch.oauth?.clientId);
      const flow = new Flow({
        launch,
        secrets,
        credentials: new Credentials(this.#saved, key, secrets),
        fetch: createFetch(env, launch.caFile),
        redirectUri: origin && `${origin}/oauth/callback`,
        onChange: () => store.changes.publish('oauth'),
      });
      known = { launch: JSON.stringify(launch), key, flow };
      this.#flows.set(name, known);
    }
    // The token is added by our fetch. Having a provider at all makes the transport throw UnauthorizedError on a 401.
    return { authProvider: { token: async () => undefined }, fetch: authorizedFetch(known.flow, send) };
  }

  flow(server: string): Flow | undefined {
    return this.#flows.get(server)?.flow;
  }

  /** Where the person signs in, for the query of `/oauth/start`. */
  authorizationUrl(query: URLSearchParams): string {
    return String(this.#waitingFor(query)[1].flow.authorizationUrl);
  }

  /** Takes the query of the OAuth callback, and gives the name of the server that is now signed in. */
  async finish(callback: URLSearchParams): Promise<string> {
    const [server, { flow }] = this.#waitingFor(callback);
    // A wider sign-in that fails leaves the earlier one, which is still of use.
    await flow.finish(callback).finally(() => flow.isSignedIn && this.#reconnect(server));
    return server;
  }

  signOut(server: string): void {
    this.#endFlow(server);
    this.#reconnect(server);
  }

  /** Every stored sign-in, also those whose server is not among `configured` any more. */
  list(configured: { name: string; url?: string }[]): StoredSignIn[] {
    return this.#stored().map(({ key, server, url, saved }) => ({
      id: this.#options.secrets.idOf(key),
      server,
      host: new URL(url).host,
      hasTokens: saved.tokens !== undefined,
      isConfigured: configured.some((each) => each.name === server && each.url === url),
    }));
  }

  has(server: string): boolean {
    return this.#stored().some((each) => each.server === server && each.saved.tokens);
  }

  /** Takes an `id` from `list`. The key itself will not do as one, since its address may hold a secret. */
  forget(id: string): void {
    const found = this.#stored().find(({ key }) => this.#options.secrets.idOf(key) === id);
    if (!found) return;
    if (this.#flows.get(found.server)?.key === found.key) this.signOut(found.server);
    else this.#saved.erase(found.key);
  }

  /** Moves the sign-ins of renamed servers, and forgets those of removed ones. */
  follow({ renamed = new Map(), removed = [] }: Departures): void {
    const departed = [...renamed.keys(), ...removed];
    const affected = this.#stored().filter(({ server }) => departed.includes(server));
    for (const server of departed) this.#endFlow(server);
    for (const { key } of affected) this.#saved.erase(key);
    for (const { server, url, clientId, saved } of affected) {
      const name = renamed.get(server);
      if (name !== undefined) this.#saved.set(keyOf(name, url, clientId), saved);
    }
  }

  #stored() {
    return this.#saved.entries().map(([key, saved]) => {
      const [server, url, clientId]: [string, string, string | null] = JSON.parse(key);
      return { key, server, url, clientId, saved };
    });
  }

  #endFlow(server: string): void {
    this.flow(server)?.signOut();
    this.#flows.delete(server);
  }

  #waitingFor(query: URLSearchParams): [string, { flow: Flow }] {
    const waiting = [...this.#flows].find(([, { flow }]) => flow.isWaitingFor(query.get('state') ?? ''));
    if (!waiting) throw new PlugboardError('forbidden', messages.unknownState);
    return waiting;
  }
}
