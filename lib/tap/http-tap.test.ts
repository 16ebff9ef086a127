import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { McpServer as OlderServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test } from 'vitest';
import { recordingsOf, sdkClient, startTap } from '../testing/tap';
import { testProject } from '../testing/workspace';

const said = (words) => ({ content: [{ type: 'text', text: words }] });

function withTool(Server, answer = () => said('hello')) {
  const server = new Server({ name: 'remote', version: '1' });
  server.registerTool('greet', {}, answer);
  return server;
}

/** The real tap in front of a server of the test's own. */
async function tapped(handler, path = '/mcp') {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const project = testProject();
  const tap = startTap(project, ['--url', origin + path, '--port', '0']);
  await expect.poll(tap.stderr).toContain('http://');
  const url = new URL(/http:\S+/.exec(tap.stderr())[0]);
  const { recordings, workspace } = recordingsOf(project);
  async function callsByClient() {
    const all = await Promise.all((await recordings.list()).map(({ id }) => recordings.open(id)));
    const results = async (each) =>
      (await each.wholeCalls()).map(({ result, status }) => result?.content[0].text ?? status);
    return (await Promise.all(all.map(async (each) => [each.details().client, ...(await results(each))]))).sort();
  }
  const send = async (options, body) => (await once(request(url, options).end(body), 'response'))[0];
  return { server, origin, project, url, recordings, workspace, callsByClient, send, tap };
}

test('each session is a recording of its own, which ends with it', async () => {
  const sessions = new Map();
  const { url, recordings, callsByClient } = await tapped(async (incoming, response) => {
    let transport = sessions.get(incoming.headers['mcp-session-id']);
    if (!transport) {
      const onsessioninitialized = (id) => sessions.set(id, transport);
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: () => crypto.randomUUID(),
        onsessioninitialized,
      });
      await withTool(OlderServer).connect(transport);
    }
    await transport.handleRequest(incoming, response);
  });
  const transports = await Promise.all(
    ['one', 'two'].map(async (name) => {
      const [client, transport] = [sdkClient(name), new StreamableHTTPClientTransport(url)];
      await client.connect(transport);
      expect(await client.callTool({ name: 'greet' })).toEqual(said('hello'));
      return transport;
    }),
  );
  await expect.poll(callsByClient).toEqual([
    ['one', 'hello'],
    ['two', 'hello'],
  ]);
  await transports[0].terminateSession();
  await expect
    .poll(async () => (await recordings.list()).flatMap(({ client, live }) => (live ? client : [])))
    .toEqual(['two']);
});

test('without sessions, replies find their own requests, and a closed stream is a cancelled call', async () => {
  const waiting = [];
  const answer = () => new Promise((resolve) => waiting.push(resolve));
  const { url, callsByClient } = await tapped(toNodeHandler(createMcpHandler(() => withTool(McpServer, answer))));
  const stop = new AbortController();
  const calls = [];
  for (const signal of [undefined, undefined, stop.signal]) {
    const client = sdkClient('twin');
    await client.connect(new StreamableHTTPClientTransport(url));
    calls.push(client.callTool({ name: 'greet' }, { signal }).catch(() => {}));
    await expect.poll(() => waiting).toHaveLength(calls.length);
  }
  waiting[0](said('first'));
  await calls[0];
  waiting[1](said('second'));
  stop.abort();
  await expect.poll(callsByClient).toEqual([['twin', 'first', 'second', 'cancelled']]);
});

test('a client of the older protocol whose server keeps no sessions has one recording, streams and all', async () => {
  const { url, send, callsByClient, recordings } = await tapped(
    toNodeHandler(createMcpHandler(() => withTool(McpServer))),
  );
  const client = sdkClient('stateless', { versionNegotiation: { mode: 'legacy' } });
  await client.connect(new StreamableHTTPClientTransport(url));
  await text(await send({ headers: { accept: 'text/event-stream', 'user-agent': 'node' } }));
  await client.callTool({ name: 'greet' });
  await expect.poll(callsByClient).toEqual([['stateless', 'hello']]);
  const { traffic } = await recordings.open((await recordings.list())[0].id);
  expect((await traffic.window({ group: 'problems' }, 9)).rows).toEqual([]);
});

test('the older SSE transport stays on the tap, also when its endpoint names the server', async () => {
  let transport = null;
  const { url, origin, callsByClient } = await tapped(async (incoming, response) => {
    if (incoming.method === 'POST') return transport.handlePostMessage(incoming, response);
    const write = response.write.bind(response);
    response.write = (chunk) => write(chunk.replace('data: /', `data: ${origin}/`));
    transport = new SSEServerTransport('/messages', response);
    await withTool(OlderServer).connect(transport);
  }, '/sse');
  const client = sdkClient('older');
  await client.connect(new SSEClientTransport(url));
  expect(await client.callTool({ name: 'greet' })).toEqual(said('hello'));
  await expect.poll(callsByClient).toEqual([['older', 'hello']]);
});

test('bodies and headers pass as they are, and a key in a header is a known secret that is never stored', async () => {
  const key = 'k3y-0123456789';
  const reply = gzipSync(`{"jsonrpc":"2.0", "id":1,"result":${JSON.stringify(said(`Your ${key}`))}}`);
  let seen = {};
  const { recordings, send, project, callsByClient, workspace } = await tapped(async (incoming, response) => {
    seen = { headers: incoming.headers, body: await text(incoming) };
    response
      .writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip', 'x-own': 'yes' })
      .end(reply);
  });
  const body = '{ "jsonrpc":"2.0","id":1, "method":"tools/call","params":{"name":"greet","arguments":{"n":1.0}}}';
  const response = await send({ method: 'POST', headers: { 'X-Auth': key, 'x-other': 'a' } }, body);
  expect([await buffer(response), response.headers['x-own']]).toEqual([reply, 'yes']);
  const { host, connection, ...headers } = seen.headers;
  expect([seen.body, headers]).toEqual([
    body,
    { 'x-auth': key, 'x-other': 'a', 'content-length': String(body.length) },
  ]);

  await expect.poll(callsByClient).toEqual([['', `Your ${key}`]]);
  expect(workspace.secrets.mask(`Your ${key}`)).toMatch(/^Your ••••\w{8}$/);
  const folder = join(project.dataDir, 'recordings');
  const log = readFileSync(join(folder, readdirSync(folder)[0], '0.log'), 'latin1');
  expect(log.match(/.{5}k3y/g)).toEqual(['Your k3y']);
  const { traffic } = await recordings.open((await recordings.list())[0].id);
  expect((await traffic.export({}, workspace.secrets)).takenOut).toEqual(['AUTH']);
});

test('foreign hosts and origins are refused, no key is lent, and a server that is down is named', async () => {
  const seen = [];
  const { send, server, origin, url } = await tapped((incoming, response) => {
    seen.push(incoming.url);
    response.writeHead(307, { location: `${origin}/mcp/` }).end();
  }, '/mcp?api_key=k3y-0123456789');
  expect(url.href).not.toContain('k3y');
  for (const headers of [
    { host: 'other.test' },
    { origin: 'http://other.test' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
  ])
    expect((await send({ headers })).statusCode).toBe(403);
  for (const path of ['/', '/mcp']) expect((await send({ path })).headers.location).toBe(`${url.origin}/mcp/`);
  expect(seen).toEqual(['/', '/mcp']);

  server.close().closeAllConnections();
  const response = await send({ path: '/mcp' });
  expect([response.statusCode, await text(response)]).toEqual([502, expect.stringContaining('could not be reached')]);
});

test('a recording says why its client cannot use the server, until it can', async () => {
  let status = 404;
  const { send, server, recordings } = await tapped((_, response) =>
    response.writeHead(status).end(status === 200 ? '{"jsonrpc":"2.0","id":1,"result":{}}' : 'No'),
  );
  async function findings() {
    const [listed] = await recordings.list();
    return listed && (await recordings.open(listed.id)).details().findings.map(({ summary }) => summary.en);
  }
  async function expectAfter(answer, headers, ...words) {
    status = answer;
    await text(await send({ method: 'POST', headers }, '{"jsonrpc":"2.0","id":1,"method":"ping"}'));
    await expect.poll(findings).toEqual(words.map((each) => expect.stringContaining(each)));
  }
  await expectAfter(404, {}, 'HTTP 404');
  await expectAfter(401, {}, '401 to a request without');
  await expectAfter(403, { authorization: 'Bearer k3y-0123456789' }, '403 to a request with an');
  await expectAfter(200, {});
  server.close().closeAllConnections();
  await expectAfter(200, {}, 'could not reach');
});

test("the tap says why a sign-in may fail, and leaves the server's challenge as it is", async () => {
  const challenge = 'Bearer resource_metadata="https://example.com/.well-known/oauth-protected-resource"';
  const { send, tap } = await tapped((_, response) => response.writeHead(401, { 'www-authenticate': challenge }).end());
  expect((await send({})).headers['www-authenticate']).toBe(challenge);
  await expect.poll(tap.stderr).toMatch(/names its own address.*bearer_token_env_var/);
});
