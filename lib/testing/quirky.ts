import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { fixtureServer } from './project';
import { createHandler } from './servers/quirky-handler.mjs';
import { testWorkspace } from './workspace';

/** A config entry for the hand-written stdio server. */
export function quirky(quirks = {}, ...args) {
  return fixtureServer('quirky', JSON.stringify(quirks), ...args);
}

/** The id of each process that the quirky server has been started as. */
export function startedPids(project) {
  return existsSync(project.path('pids')) ? project.read('pids').trim().split('\n').map(Number) : [];
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nothing may reap an orphan that has ended.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A workspace with this one server, which has begun to connect. `observed()` is what it reports from now on. */
export function connecting(entry, options) {
  const workspace = testWorkspace({ server: entry }, options);
  const record = vi.spyOn(workspace.traffic, 'record');
  const observed = (kind) => record.mock.calls.map(([each]) => each).filter((each) => each.kind === kind);
  return { ...workspace, connection: workspace.hub.connection('server'), observed };
}

/** The same, once it has connected or failed. */
export async function settled(entry, options) {
  const workspace = connecting(entry, options);
  await workspace.connection.settled();
  return workspace;
}

/** Listens on loopback until the present test ends. */
export async function listen(server, port = 0) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(stop);
  return { port: server.address().port, origin: `http://127.0.0.1:${server.address().port}`, stop };
}

/** A proxy that leads this one host to a port on loopback, and refuses all others. `asked` lists what it was asked for. */
export async function proxyFor(host, port) {
  const asked = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    asked.push(url);
    if (!url.startsWith(`${host}:`)) return socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const onward = connect(port, '127.0.0.1').on('error', () => {});
    socket
      .on('error', () => {})
      .pipe(onward)
      .pipe(socket);
  });
  const { origin } = await listen(proxy);
  return { asked, env: { HTTP_PROXY: origin, HTTPS_PROXY: origin } };
}

/**
 * The hand-written server over HTTP, in this process: Streamable HTTP at any path, and legacy SSE at /sse. Further
 * quirks: `json` (no event streams), `getStatus`, and `intercept(request, response, body)`, which may answer instead.
 */
export async function quirkyHttp(quirks = {}, { port = 0, create = createServer } = {}) {
  const handle = createHandler(quirks);
  const requests = [];
  const sessions = new Set();
  const events = { 'content-type': 'text/event-stream' };
  let stream = null;

  async function serve(request, response) {
    const { method, url, headers } = request;
    const body = await text(request);
    requests.push({ method, url, headers, body });
    if (quirks.intercept?.(request, response, body)) return;
    if (url === '/sse') {
      if (method !== 'GET') return response.writeHead(405).end();
      stream = response.writeHead(200, events);
      return stream.write('event: endpoint\ndata: /messages\n\n');
    }
    if (url === '/messages') {
      response.writeHead(202).end();
      return handle(body, (line) => stream.write(`data: ${line}\n\n`));
    }
    const session = headers['mcp-session-id'];
    if (session && !sessions.has(session)) return response.writeHead(404).end('Unknown session');
    if (method === 'GET' && quirks.getStatus === 200) return response.writeHead(200, events).write('retry: 10\n\n');
    if (method !== 'POST') return response.writeHead(method === 'GET' ? (quirks.getStatus ?? 405) : 200).end();
    const message = JSON.parse(body);
    if (message.id === undefined || message.method === undefined) {
      await handle(body);
      return response.writeHead(202).end();
    }
    if (message.method === 'initialize') {
      const id = randomUUID();
      sessions.add(id);
      response.setHeader('mcp-session-id', id);
    }
    response.writeHead(200, quirks.json ? { 'content-type': 'application/json' } : events).flushHeaders();
    await handle(body, (line) => void response.write(quirks.json ? line : `data: ${line}\n\n`));
    response.end();
  }

  const listening = await listen(create(serve), port);
  const calls = () => requests.filter(({ body }) => body.includes('"tools/call"'));
  return { ...listening, url: `${listening.origin}/mcp`, requests, calls, sessions };
}
