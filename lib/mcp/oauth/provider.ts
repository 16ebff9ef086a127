import { randomBytes } from 'node:crypto';
import type { OAuthClientProvider, OAuthDiscoveryState } from '@modelcontextprotocol/client';
import type { OAuthSettings } from '../../config/launch/server-spec';
import { isLoopback } from '../../contract/servers/http';
import { ServerFailure } from '../diagnosis/server-failure';
import type { ClientInformation, Credentials } from './credentials';
import { messages } from './messages';

/** What one pass through the flow must remember until its callback. Discovery starts afresh with each. */
export interface SignInAttempt {
  state: string;
  /** The present token works, but does not allow enough. */
  forMoreScope: boolean;
  discovery?: OAuthDiscoveryState;
  codeVerifier?: string;
  authorizationUrl?: URL;
  /** The SDK passes over a failed request for metadata, and would then blame something else. */
  refusal?: ServerFailure;
}

export function newAttempt(forMoreScope: boolean): SignInAttempt {
  return { state: randomBytes(24).toString('base64url'), forMoreScope };
}

interface ProviderOptions {
  server: URL;
  settings: OAuthSettings;
  credentials: Credentials;
  attempt: SignInAttempt;
  redirectUri: string;
}

function knownClient({ settings, credentials, attempt, redirectUri }: ProviderOptions): ClientInformation | undefined {
  const { client, tokens } = credentials.read();
  // The saved copy adds the issuer, which keeps a configured secret from going to another authorization server.
  if (settings.clientId) return { ...client, client_id: settings.clientId, client_secret: settings.clientSecret };
  // A registration made on another port can still refresh, but cannot be redirected to.
  const otherPort = client && 'redirect_uris' in client && !client.redirect_uris.includes(redirectUri);
  return otherPort && (attempt.forMoreScope || !tokens?.refresh_token) ? undefined : client;
}

function assertSecure(address: URL, server: URL): void {
  const fault = addressFault(address, server);
  if (fault) throw fault;
}

/** What the specification demands of a place to sign in, and the SDK leaves unchecked. */
function assertFitForSignIn(
  { authorizationServerMetadata: metadata }: OAuthDiscoveryState,
  { server, settings: { clientId } }: ProviderOptions,
): void {
  if (!metadata) return;
  assertSecure(new URL(metadata.authorization_endpoint), server);
  // Entra ID and Cognito support PKCE without saying so, and are used with a client that the person registered.
  if (metadata.code_challenge_methods_supported || clientId) return;
  throw new ServerFailure({ code: 'needs_auth', summary: messages.noPkce, fix: messages.noPkceFix });
}

/** The SDK's view of our stored credentials and of one attempt. */
export function createProvider(options: ProviderOptions): OAuthClientProvider {
  const { server, settings, credentials, attempt, redirectUri } = options;
  const forMachine = settings.grant === 'client_credentials';
  const heldToken = () => credentials.read().tokens?.access_token;
  // A refused code says nothing about the tokens, nor does a refresh that lost to one by another process.
  const tokenAtStake = attempt.authorizationUrl ? undefined : heldToken();
  return {
    redirectUrl: forMachine ? undefined : redirectUri,
    clientMetadataUrl: settings.clientMetadataUrl,
    // Its warnings repeat what the steps show.
    sdkLogger: {},
    clientMetadata: {
      client_name: 'Plugboard',
      redirect_uris: forMachine ? [] : [redirectUri],
      grant_types: forMachine ? ['client_credentials'] : ['authorization_code', 'refresh_token'],
    },
    prepareTokenRequest: (scope) =>
      forMachine ? new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) }) : undefined,
    clientInformation: () => knownClient(options),
    // A configured client is bound to its issuer once: the SDK then refuses another instead of registering there.
    saveClientInformation:
      settings.clientId && credentials.read().client
        ? undefined
        : (client) =>
            credentials.update({ client: settings.clientId ? { ...client, client_secret: undefined } : client }),
    tokens: () => credentials.read().tokens,
    saveTokens: (tokens) =>
      credentials.update({ tokens, expiresAt: tokens.expires_in && Date.now() + tokens.expires_in * 1000 }),
    invalidateCredentials(what) {
      if (what === 'tokens' && heldToken() === tokenAtStake)
        credentials.update({ tokens: undefined, expiresAt: undefined });
      if (what === 'client' && !settings.clientId) credentials.update({ client: undefined });
    },
    state: () => attempt.state,
    discoveryState: () => attempt.discovery,
    saveDiscoveryState(discovery) {
      if (!forMachine) assertFitForSignIn(discovery, options);
      attempt.discovery = discovery;
    },
    // The SDK names a resource only if the server's metadata does. Entra ID, used with a `clientId`, refuses a guess.
    get validateResourceURL() {
      if (attempt.discovery?.resourceMetadata || settings.clientId) return undefined;
      return async () => new URL(server.pathname, server.origin);
    },
    codeVerifier: () => attempt.codeVerifier ?? '',
    saveCodeVerifier: (codeVerifier) => void Object.assign(attempt, { codeVerifier }),
    redirectToAuthorization(authorizationUrl) {
      assertSecure(authorizationUrl, server);
      attempt.authorizationUrl = authorizationUrl;
    },
  };
}

/**
 * Why an address that a server names must not be used, if so. Asking for https keeps a server from steering requests
 * to a router or a cloud's metadata service, whatever a name resolves to and behind a proxy too.
 */
export function addressFault({ protocol, hostname, origin }: URL, server: URL): ServerFailure | undefined {
  const isHere = isLoopback(hostname);
  if (protocol !== 'https:' && !(protocol === 'http:' && isHere)) {
    return new ServerFailure({ code: 'needs_auth', summary: messages.notHttps(origin), fix: messages.notHttpsFix });
  }
  if (!isHere || isLoopback(server.hostname)) return undefined;
  return new ServerFailure({ code: 'needs_auth', summary: messages.pointsHere(origin), fix: messages.pointsHereFix });
}
