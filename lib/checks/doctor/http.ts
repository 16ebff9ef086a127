import type { RemoteLaunch } from '../../config/launch/server-spec';
import { createFetch } from '../../config/network/fetch';
import { isLoopback } from '../../contract/servers/http';
import type { Finding, ServerDetails } from '../../contract/servers/servers';
import type { JsonObject } from '../../contract/values/json';
import type { HubOptions } from '../../mcp/attempt';
import { clientInfoOf, envelope } from '../../mcp/identity';
import { ANSWER_MS } from './behaviour';
import { behaviourFindings as findings } from './behaviour-findings';

/** It is only named in a header, and `.invalid` belongs to nobody. */
const FOREIGN_ORIGIN = 'https://another-site.invalid';
const SESSION = 'mcp-session-id';

export interface HttpSubject {
  launch: RemoteLaunch;
  details: ServerDetails;
  env: HubOptions['env'];
  /** Those of the connection's latest POST, with its credentials and its session. */
  headers: Record<string, string>;
  signal: AbortSignal;
}

type Headers = Record<string, string | undefined>;

/** Checks what the specification asks of a server's HTTP side. It sends only to the server's own address. */
export async function* checkHttp({ launch, details, env, headers, signal }: HttpSubject): AsyncGenerator<Finding> {
  const { transport, modern, protocolVersion = '' } = details;
  const fetch = createFetch(env, launch.caFile);
  const common = Object.entries(headers).filter(([name]) => !/^mcp-(?:method|name|param-)/.test(name));

  /** Only the status and the headers matter. Undefined if none came. */
  async function send(method: string, more: Headers, request?: JsonObject): Promise<Response | undefined> {
    const all = Object.entries({ ...Object.fromEntries(common), ...more });
    const response = await fetch(launch.url, {
      method,
      headers: all.filter((header): header is [string, string] => header[1] !== undefined),
      body: request && JSON.stringify({ jsonrpc: '2.0', id: 'doctor', ...request }),
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(ANSWER_MS)]),
    }).catch(() => undefined);
    // A server that is cut off in the middle of a reply may drop the session.
    await (request ? response?.arrayBuffer() : response?.body?.cancel())?.catch(() => {});
    signal.throwIfAborted();
    return response;
  }

  function greet(more: Headers): Promise<Response | undefined> {
    if (transport === 'sse') return send('GET', { ...more, accept: 'text/event-stream' });
    if (!modern) return send('POST', more, { method: 'ping' });
    const discover = { method: 'server/discover', params: { _meta: envelope({ attended: false }, protocolVersion) } };
    return send('POST', { ...more, 'mcp-method': discover.method }, discover);
  }

  async function* sessions(session: string): AsyncGenerator<Finding> {
    if (!/^[!-~]+$/.test(session)) yield findings.badSessionId;
    const clientInfo = clientInfoOf({ attended: false });
    const initialize = { method: 'initialize', params: { protocolVersion, capabilities: {}, clientInfo } };
    const opened = await send('POST', { [SESSION]: undefined, 'mcp-protocol-version': undefined }, initialize);
    if (opened && (opened.status === 400 || opened.status >= 500)) yield findings.oneSessionOnly(opened.status);
    const second = opened?.ok && opened.headers.get(SESSION);
    // A server may refuse to end sessions, and then has none that has ended.
    if (!second || second === session || !(await send('DELETE', { [SESSION]: second }))?.ok) return;
    const status = (await greet({ [SESSION]: second }))?.status;
    if (status !== undefined && status !== 404) yield findings.endedSession(status);
  }

  const foreign = await greet({ origin: FOREIGN_ORIGIN });
  if (foreign?.ok) {
    const isUnguarded = isLoopback(new URL(launch.url).hostname) && !headers.authorization;
    const isReadable = ['*', FOREIGN_ORIGIN].includes(foreign.headers.get('access-control-allow-origin') ?? '');
    const isOpen = isUnguarded && isReadable && Object.keys(launch.headers).length === 0;
    yield isOpen ? findings.openToWebsites : findings.foreignOrigin;
  }
  if (transport === 'http' && headers[SESSION] !== undefined) yield* sessions(headers[SESSION]);
}
