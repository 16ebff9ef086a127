import { unescape as unescapeUrl } from 'node:querystring';
import { SdkError, SdkErrorCode } from '@modelcontextprotocol/client';
import type { RemoteLaunch } from '../../config/launch/server-spec';
import { createFetch } from '../../config/network/fetch';
import { likelyType } from '../../config/reading/read-entry';
import { isAuthorization } from '../../contract/servers/http';
import type { Secrets } from '../../secrets/secrets';
import type { Attempt, CreateClient, Link } from '../attempt';
import { type Exchange, neverArrived } from '../diagnosis/remote';
import { type ServerFailure, versionFailure } from '../diagnosis/server-failure';
import { findings } from '../findings';
import { Remote } from './remote';

/** What a server of the older transport answers to a POST at the address of its stream. */
const MAY_BE_SSE = new Set([400, 404, 405]);
const GOT_FURTHER = ['unauthorized', 'wrong_sse_endpoint'];
/**
 * A call that goes out on a socket which the server is just closing may or may not have run, so it cannot be repeated.
 * Servers close idle sockets after a second or more, often unannounced, so only a burst of requests shares one.
 */
const IDLE_SOCKET_MS = 250;

/** A legacy server may crash on `server/discover`, or never answer it. */
function mayBeTheProbe(error: unknown, last: Exchange | undefined): boolean {
  const isProbeFailure = error instanceof SdkError && error.code === SdkErrorCode.EraNegotiationFailed;
  return isProbeFailure && !neverArrived(last?.error);
}

/** `fetch` refuses `user:pass@` in a URL, so they go into a header, as curl and browsers send them. */
function withBasicAuth(launch: RemoteLaunch, secrets: Secrets): RemoteLaunch {
  const url = new URL(launch.url);
  if (!url.username && !url.password) return launch;
  const encoded = Buffer.from(unescapeUrl(`${url.username}:${url.password}`)).toString('base64');
  secrets.learn(encoded, 'basic_credentials');
  const hasOwn = Object.keys(launch.headers).some(isAuthorization);
  const headers = hasOwn ? launch.headers : { ...launch.headers, Authorization: `Basic ${encoded}` };
  return { ...launch, url: Object.assign(url, { username: '', password: '' }).href, headers };
}

export async function connectRemote(attempt: Attempt, given: RemoteLaunch, createClient: CreateClient): Promise<Link> {
  const launch = withBasicAuth(given, attempt.context.secrets);
  const send = createFetch(attempt.context.env, launch.caFile, IDLE_SOCKET_MS);
  // A URL that was corrected to /sse often keeps the type that was written for the one before.
  const maySwitch = launch.transport === 'auto' || likelyType(launch.url) === 'sse';

  async function connect(transport: 'http' | 'sse'): Promise<Link> {
    const remote = new Remote(attempt, launch, transport);
    const { wire } = remote;
    const open = async (legacy: boolean) => (await createClient(wire)).open(legacy ? { kind: 'legacy' } : undefined);
    try {
      await remote.start(send);
      const client = await open(transport === 'sse').catch((error) => {
        if (attempt.spec.protocolVersion || !mayBeTheProbe(error, remote.last)) throw error;
        return open(true);
      });
      remote.connected = true;
      if (attempt.context.attended) await remote.streamSettled();
      return { transport, wire, client };
    } catch (error) {
      await remote.close();
      const tooNew = versionFailure(error);
      if (tooNew) throw tooNew;
      const failure = remote.failure(error);
      if (transport === 'sse' || !maySwitch || !MAY_BE_SSE.has(remote.last?.status ?? 0)) throw failure;
      // If that fails too, the first answer is the one that explains why, unless the second got further.
      return connect('sse').catch((second: ServerFailure) => {
        throw second.remedy === 'sign_in' || GOT_FURTHER.includes(second.diagnosis.code) ? second : failure;
      });
    }
  }

  const link = await connect(launch.transport === 'sse' ? 'sse' : 'http');
  if (link.transport === 'sse') attempt.onFinding(findings.legacySse);
  if (link.transport === 'sse' && launch.transport === 'http') attempt.onFinding(findings.wrongType);
  return link;
}
