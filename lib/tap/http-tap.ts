import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';
import type { Dispatcher } from 'undici';
import { createDispatcher } from '../config/network/dispatcher';
import { innermostCause } from '../mcp/diagnosis/remote';
import { MAX_MESSAGE_BYTES, MAX_MESSAGE_MB } from '../mcp/json-rpc';
import { HttpRecordings } from './http-recordings';
import { setupMessages } from './messages';
import { preciseNow } from './recordings/writer';
import { say } from './server-process';
import { type TapOptions, withVariables } from './tapped-secrets';

const HOST = '127.0.0.1';
/** These describe one connection, and the tap stands between two. */
const HOP_BY_HOP = /^(?:host|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/i;

/** Only a program on this machine may use the tap: no web page, and no name that has been pointed at loopback. */
function isForeign({ headers, socket }: IncomingMessage): boolean {
  const hosts = [HOST, 'localhost'].map((host) => new URL(`http://${host}:${socket.localPort}`).host);
  const isOwnOrigin = headers.origin === undefined || hosts.some((host) => headers.origin === `http://${host}`);
  const isFromPage = headers['sec-fetch-site'] === 'cross-site' || headers['sec-fetch-site'] === 'same-site';
  return !hosts.includes(headers.host?.toLowerCase() ?? '') || !isOwnOrigin || isFromPage;
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(
    JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message: `Plugboard tap: ${message}` } }),
  );
}

/**
 * The server asks for a token, and does not send the client to metadata at the tap's address. The tap leaves that as it
 * is: with the address rewritten, the client would ask for a token that is not meant for the server.
 */
function signsInElsewhere(request: IncomingMessage, { statusCode, headers }: Dispatcher.ResponseData, own: string) {
  const challenge = String(headers['www-authenticate']);
  return (
    statusCode === 401 &&
    !request.headers.authorization &&
    /\bBearer\b/i.test(challenge) &&
    !challenge.includes(`${own}/`)
  );
}

async function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MAX_MESSAGE_BYTES) chunks.push(chunk);
  }
  return bytes <= MAX_MESSAGE_BYTES ? Buffer.concat(chunks) : undefined;
}

/**
 * Serves a remote server's whole origin on loopback. Bodies and headers pass as they are, but for the two places in
 * which a server names its own origin, and would so lead the client past the tap: a redirect, and the endpoint of SSE.
 */
export async function tapHttp(url: URL, port: number, options: TapOptions) {
  const dispatcher = createDispatcher(process.env, undefined);
  const recordings = new HttpRecordings(url, options);
  const { entry, secrets } = withVariables({ url: url.href });
  // The bare address leads to the server too, unless that would lend every caller a key in its URL.
  const home = secrets.length === 0 ? url.pathname + url.search : '/';
  let hasExplainedSignIn = false;

  async function forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (isForeign(request)) return refuse(response, 403, 'Only programs on this machine may use this address.');
    if (!request.url?.startsWith('/')) return refuse(response, 400, 'The request must name a path.');
    const body = await readBody(request);
    if (!body) return refuse(response, 413, `The request is larger than ${MAX_MESSAGE_MB} MB.`);
    const own = `http://${request.headers.host}`;
    const path = request.url === '/' ? home : request.url;
    const headers = request.rawHeaders.flatMap((name, index, all) => {
      if (index % 2 === 1 || HOP_BY_HOP.test(name)) return [];
      return [name, /^origin$/i.test(name) ? url.origin : (all[index + 1] ?? '')];
    });
    const left = new AbortController();
    response.on('close', () => response.writableFinished || left.abort());
    const method = request.method as Dispatcher.HttpMethod;
    const startedAt = preciseNow();
    const answered = dispatcher.request({ origin: url.origin, path, method, headers, body, signal: left.signal });
    const exchange = recordings.begin(request, path, body, startedAt);

    let answer: Dispatcher.ResponseData;
    try {
      answer = await answered;
    } catch (error) {
      const { message } = innermostCause(error);
      if (!left.signal.aborted) {
        refuse(response, 502, `${url.host} could not be reached: ${message}`);
        exchange.fail(message);
      }
      return exchange.end(left.signal.aborted);
    }
    const passed = Object.fromEntries(Object.entries(answer.headers).filter(([name]) => !HOP_BY_HOP.test(name)));
    if (String(passed.location).startsWith(`${url.origin}/`))
      passed.location = own + String(passed.location).slice(url.origin.length);
    response.writeHead(answer.statusCode, passed);
    if (passed['content-length'] === undefined) response.flushHeaders();
    exchange.answer(answer.statusCode, answer.headers);
    if (!hasExplainedSignIn && signsInElsewhere(request, answer, own)) {
      hasExplainedSignIn = true;
      say(`The server asks for a token. ${setupMessages.signIn.en}`);
    }

    const mayRewrite = method === 'GET' && !passed['content-encoding'] && passed['content-length'] === undefined;
    let hasBroken = false;
    answer.body.on('error', () => {
      hasBroken = !left.signal.aborted;
    });
    await pipeline(
      answer.body,
      async function* (chunks: AsyncIterable<Buffer>) {
        for await (const chunk of chunks) {
          const arrivedAt = preciseNow();
          const passing = mayRewrite && exchange.awaitsFirstEvent ? withOrigin(chunk, url.origin, own) : chunk;
          // The client may use an endpoint as soon as it has it, and that request must find its recording.
          if (exchange.awaitsFirstEvent) exchange.read(chunk, arrivedAt);
          else setImmediate(() => exchange.read(chunk, arrivedAt));
          yield passing;
        }
      },
      response,
    ).catch(() => {});
    setImmediate(() => exchange.end(left.signal.aborted && !hasBroken));
  }

  const server = createServer({ noDelay: true, keepAliveTimeout: 0 }, (request, response) => {
    forward(request, response).catch(() => response.destroy());
  });
  await once(server.listen(port, HOST), 'listening');
  const origin = `http://${HOST}:${(server.address() as AddressInfo).port}`;
  return {
    /** With variables in place of the secrets in it. */
    address: origin + entry.url?.replace(/^\w+:\/\/[^/]+/, ''),
    async close(): Promise<void> {
      server.close();
      server.closeAllConnections();
      await Promise.all([recordings.close(), dispatcher.destroy()]);
    },
  };
}

function withOrigin(chunk: Buffer, from: string, to: string): Buffer {
  const text = chunk.toString('latin1');
  const changed = text.replace(/^(data: ?)(https?:\/\/[^/\s]+)/m, (line, field, origin) =>
    origin === from ? field + to : line,
  );
  return changed === text ? chunk : Buffer.from(changed, 'latin1');
}
