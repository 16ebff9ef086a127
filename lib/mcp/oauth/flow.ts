import {
  auth,
  computeScopeUnion,
  isStrictScopeSuperset,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
import type { RemoteLaunch } from '../../config/launch/server-spec';
import { errorInfo, isPlugboardError, PlugboardError } from '../../contract/errors';
import type { SignInState } from '../../contract/servers/servers';
import { isSecretName } from '../../secrets/names-and-shapes';
import type { Secrets } from '../../secrets/secrets';
import { ServerFailure } from '../diagnosis/server-failure';
import type { Challenge } from './authorized-fetch';
import type { Credentials } from './credentials';
import { messages } from './messages';
import { addressFault, createProvider, newAttempt, type SignInAttempt } from './provider';
import { Steps } from './steps';

export interface FlowOptions {
  launch: RemoteLaunch;
  credentials: Credentials;
  secrets: Secrets;
  /** For discovery and token requests, which carry none of the entry's headers. */
  fetch: typeof fetch;
  /** Absent when there is no page to come back to. */
  redirectUri?: string;
  onChange(): void;
}

type AuthOptions = Partial<Parameters<typeof auth>[1]>;

function explainFailure(
  error: unknown,
  attempt: SignInAttempt,
  redirectUri: string,
): NonNullable<SignInState['failure']> {
  if (attempt.refusal) return attempt.refusal.diagnosis;
  if (error instanceof ServerFailure) return error.diagnosis;
  if (isPlugboardError(error)) return { summary: error.text };
  const { discovery } = attempt;
  if (discovery && !discovery.resourceMetadata && !discovery.authorizationServerMetadata) {
    return { summary: messages.noOAuth, fix: messages.noOAuthFix };
  }
  const { message } = errorInfo(error);
  const { name, code } = error as { name?: string; code?: string };
  if (name === 'RegistrationRejectedError' || message.includes('dynamic client registration')) {
    return { summary: messages.noRegistration, fix: messages.noRegistrationFix(redirectUri) };
  }
  const badClient = code === 'invalid_client' || code === 'unauthorized_client';
  return { summary: messages.failed(message), fix: badClient ? messages.badClientFix : undefined };
}

/** One server's OAuth: answers its challenges, by itself where it can, or else by preparing a sign-in. */
export class Flow {
  readonly #options: FlowOptions;
  readonly #steps: Steps;
  /** Only an attempt that waits for the person. */
  #waiting?: SignInAttempt;
  #failure: SignInState['failure'];
  #renewal?: Promise<boolean>;

  constructor(options: FlowOptions) {
    this.#options = options;
    this.#steps = new Steps(options.onChange);
  }

  get accessToken(): string | undefined {
    return this.#options.credentials.read().tokens?.access_token;
  }

  get authorizationUrl(): URL | undefined {
    return this.#waiting?.authorizationUrl;
  }

  /** Whether a token is held that the server has not turned down. */
  get isSignedIn(): boolean {
    return this.accessToken !== undefined && (!this.#waiting || this.#waiting.forMoreScope);
  }

  isWaitingFor(state: string): boolean {
    return this.#waiting?.state === state;
  }

  state(): SignInState | null {
    const { tokens, expiresAt, askedScope } = this.#options.credentials.read();
    if (!tokens && this.#steps.list.length === 0) return null;
    // A server with no OAuth that was sent a key has refused that key, which the connection's diagnosis says.
    const sendsKey = Object.keys(this.#options.launch.headers).some(isSecretName);
    if (sendsKey && this.#failure?.summary === messages.noOAuth) return null;
    const url = this.authorizationUrl;
    return {
      signedIn: this.isSignedIn,
      scope: tokens?.scope ?? askedScope,
      expiresAt,
      // The real address may hold a secret, which would reach the page masked.
      waiting: url && {
        href: `/oauth/start?state=${this.#waiting?.state}`,
        host: url.host,
        scope: url.searchParams.get('scope') ?? undefined,
      },
      failure: this.#failure,
      redirectUri: this.#options.redirectUri,
      steps: this.#steps.list,
    };
  }

  /** Resolves to whether there is a new token to try. Requests that are refused together share one renewal. */
  answer(challenge: Challenge, method: string): Promise<boolean> {
    this.#renewal ??= this.#renew(challenge, method).finally(() => {
      this.#renewal = undefined;
    });
    return this.#renewal;
  }

  /** Takes the browser's return from the authorization server. Whatever happens, its `state` is then spent. */
  async finish(callback: URLSearchParams): Promise<void> {
    const attempt = this.#waiting;
    if (!attempt?.authorizationUrl) throw new PlugboardError('forbidden', messages.unknownState);
    this.#waiting = undefined;
    const { authorizationUrl } = attempt;
    await this.#guarded(attempt, () =>
      this.#authorize(attempt, this.#readCallback(attempt, authorizationUrl, callback)),
    );
    if (this.#failure) throw new PlugboardError('upstream', this.#failure.summary);
    this.#options.credentials.update({ askedScope: authorizationUrl.searchParams.get('scope') ?? undefined });
  }

  /** This flow is of no use afterwards. */
  signOut(): void {
    this.#options.credentials.discard();
  }

  #readCallback({ discovery }: SignInAttempt, asked: URL, callback: URLSearchParams): AuthOptions {
    const metadata = discovery?.authorizationServerMetadata;
    const iss = callback.get('iss') ?? undefined;
    const authorizationCode = callback.get('code');
    // A code is of no use once it has been redeemed, so it need not be known after a restart.
    this.#options.secrets.learn(authorizationCode ?? undefined, 'authorization_code', false);
    const sent = Object.fromEntries(asked.searchParams);
    const step = { kind: 'authorization', method: 'GET', url: asked.origin + asked.pathname, sent } as const;
    try {
      const issParameterSupported = metadata?.authorization_response_iss_parameter_supported === true;
      validateAuthorizationResponseIssuer({ iss, expectedIssuer: metadata?.issuer, issParameterSupported });
    } catch (error) {
      // What the wrong issuer says must not be shown, not even its error.
      this.#steps.add({ ...step, received: { iss: iss ?? null }, ok: false });
      throw error;
    }
    this.#steps.add({ ...step, received: Object.fromEntries(callback), ok: Boolean(authorizationCode) });
    if (authorizationCode) return { authorizationCode, iss };
    const reason = callback.get('error_description') ?? callback.get('error') ?? 'no code';
    throw new PlugboardError('forbidden', messages.refused(reason));
  }

  async #renew(challenge: Challenge, method: string): Promise<boolean> {
    const { status, header, needsMoreScope, resourceMetadataUrl } = challenge;
    const { launch, credentials, redirectUri } = this.#options;
    const { tokens, askedScope } = credentials.read();
    const scope = computeScopeUnion(launch.oauth?.scope, askedScope, tokens?.scope, challenge.scope);

    if (!tokens) this.#steps.list = [];
    const received = { 'www-authenticate': header };
    this.#steps.add({ kind: 'challenge', method, url: launch.url, status, received, ok: true });

    if (needsMoreScope && !isStrictScopeSuperset(scope, computeScopeUnion(askedScope, tokens?.scope))) {
      this.#failure = { summary: messages.scopeWithheld(scope ?? ''), fix: messages.scopeWithheldFix };
      return false;
    }
    const canRenewAlone = launch.oauth?.grant === 'client_credentials' || (tokens?.refresh_token && !needsMoreScope);
    if (!canRenewAlone && !redirectUri) return false;

    const attempt = newAttempt(needsMoreScope);
    return this.#guarded(attempt, () =>
      this.#authorize(attempt, { resourceMetadataUrl, scope, forceReauthorization: needsMoreScope }),
    );
  }

  async #authorize(attempt: SignInAttempt, options: AuthOptions): Promise<boolean> {
    const { launch, credentials, fetch, redirectUri = 'http://127.0.0.1/' } = this.#options;
    const server = new URL(launch.url);
    const provider = createProvider({ server, settings: launch.oauth ?? {}, credentials, attempt, redirectUri });
    const fetchFn = this.#steps.recording((url, init) => {
      const address = new URL(String(url));
      const fault = address.origin !== server.origin && addressFault(address, server);
      if (!fault) return fetch(url, init);
      attempt.refusal = fault;
      throw fault;
    });
    const outcome = await auth(provider, { ...options, serverUrl: server, fetchFn });
    if (outcome === 'AUTHORIZED') {
      if (!this.#waiting?.forMoreScope) this.#waiting = undefined;
      return true;
    }
    this.#waiting = attempt;
    return false;
  }

  /** Keeps a failure for the page to explain, in place of throwing it into the transport. */
  async #guarded(attempt: SignInAttempt, work: () => Promise<boolean>): Promise<boolean> {
    this.#failure = undefined;
    try {
      return await work();
    } catch (error) {
      this.#failure = explainFailure(error, attempt, this.#options.redirectUri ?? '');
      return false;
    } finally {
      this.#options.onChange();
    }
  }
}
