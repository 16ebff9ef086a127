import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { packageRoot } from '../../config/paths';
import { isRunning } from '../../testing/quirky';
import { recordingsOf, sdkClient, startTap, tapTransport } from '../../testing/tap';
import { testProject } from '../../testing/workspace';

const WATCH = ['--watch', '--', process.execPath, 'server.mjs'];
const textOf = (result) => result.content[0].text;
const withMethod = (tap, method) => tap.received.filter((message) => message.method === method);

/** A server of the older protocol that promises no announcements, and tells what it has been sent. */
const legacy = ({ version = 1, description = 'Tells' } = {}) => `import { appendFileSync, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
const seen = [];
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
let asking;
createInterface(process.stdin).on('line', (line) => {
  const { id, method, params, result } = JSON.parse(line);
  const say = (text, to = id) => send({ id: to, result: { content: [{ type: 'text', text }] } });
  if (!method) return say(id + ' ' + result.action, asking);
  seen.push([method, params?.uri ?? params?.level ?? params?.clientInfo?.name].join(' ').trim());
  if (id === undefined) return;
  if (method === 'initialize') return send({ id, result: { protocolVersion: '2025-11-25', capabilities: { tools: {}, prompts: {} } } });
  if (method === 'tools/list') return send({ id, result: { tools: [{ name: 'tell', description: '${description}' }] } });
  if (method !== 'tools/call') return send({ id, result: { prompts: [] } });
  if (params.name === 'tell') return say(JSON.stringify({ version: ${version}, pid: process.pid, seen }));
  if (params.name === 'ask') return (asking = id), send({ id: 0, method: 'elicitation/create', params: {} });
  appendFileSync('runs', 'x');
  if (params.name === 'crash') throw new Error('No such row for ' + process.env.SERVICE_KEY);
  const timer = setInterval(() => existsSync('go') && (clearInterval(timer), say('finished in ${version}')), 10);
});
`;

const modern = (tools) => `import { McpServer } from '${moduleOf('index')}';
import { serveStdio } from '${moduleOf('stdio')}';
serveStdio(() => {
  const server = new McpServer({ name: 'modern', version: '1' }, { capabilities: { tools: { listChanged: false }, resources: { subscribe: true } } });
  for (const name of ${JSON.stringify(tools)}) server.registerTool(name, {}, async () => {
    await server.server.sendResourceUpdated({ uri: 'note://a' });
    return { content: [{ type: 'text', text: name + ' ran' }] };
  });
  return server;
}, { legacy: 'reject' });
`;
const moduleOf = (name) => pathToFileURL(`${packageRoot}/node_modules/@modelcontextprotocol/server/dist/${name}.mjs`);

function watching(source = legacy(), env = {}) {
  const project = testProject();
  const save = (text) => project.write('server.mjs', text);
  save(source);
  const tap = startTap(project, WATCH, env);
  return { project, tap, save, tell: async () => JSON.parse(textOf(await tap.call('tell'))) };
}

test('a save restarts the server with the same handshake and subscriptions, and only a changed list is announced', async () => {
  const { project, tap, save, tell } = watching();
  expect((await tap.initialize()).capabilities.tools).toEqual({ listChanged: true });
  await tap.request('logging/setLevel', { level: 'debug' });
  for (const uri of ['a://kept', 'a://left']) await tap.request('resources/subscribe', { uri });
  await tap.request('resources/unsubscribe', { uri: 'a://left' });
  await Promise.all([tap.request('tools/list'), tap.request('prompts/list')]);
  const first = await tell();
  expect(tap.stderr()).toContain('Watching server.mjs.');

  save(legacy({ version: 22 }));
  const second = await tell();
  expect(second).toMatchObject({
    version: 22,
    seen: [
      'initialize test-client',
      'notifications/initialized',
      'logging/setLevel debug',
      'resources/subscribe a://kept',
      'tools/call',
    ],
  });
  expect(isRunning(first.pid)).toBe(false);
  await tell();

  save(legacy({ version: 333, description: 'Tells more' }));
  await expect
    .poll(() => tap.received.filter(({ method }) => method))
    .toEqual([{ jsonrpc: '2.0', method: 'notifications/tools/list_changed' }]);
  const { newest } = recordingsOf(project);
  const findings = async () => (await newest()).details().findings.map(({ code }) => code);
  await expect.poll(findings).toEqual(['not_listed_again']);
  await expect.poll(tap.stderr).toContain('has not listed them again');
  expect((await tap.request('tools/list')).result.tools[0].description).toBe('Tells more');
  await expect.poll(findings).toEqual([]);
  expect((await (await newest()).calls(9)).calls.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok']);
  expect(tap.received.filter(({ id }) => typeof id === 'string')).toEqual([]);
  expect(await tap.end()).toEqual([0, null]);
});

test('a call under way finishes in the old code while new ones wait, and one that is cancelled meanwhile never runs', async () => {
  const { project, tap, save, tell } = watching();
  await tap.initialize();
  const slow = tap.call('slow');
  await expect.poll(() => existsSync(project.path('runs'))).toBe(true);
  save(legacy({ version: 22 }));
  tap.send({ id: 'given-up', method: 'tools/call', params: { name: 'slow' } });
  tap.send({ method: 'notifications/cancelled', params: { requestId: 'given-up' } });
  const held = tell();
  expect((await tap.request('ping')).result).toEqual({});
  project.write('go', '');
  expect([textOf(await slow), (await held).version, project.read('runs')]).toEqual(['finished in 1', 22, 'x']);
});

test('while the code is broken, calls name the file, line and cause, and the tools stay listed', async () => {
  const { project, tap, save, tell } = watching();
  await tap.initialize();
  await tap.request('tools/list');
  save(`// one\n// two\nconst = 3;\n`);
  const result = await tap.call('tell');
  expect(result.isError).toBe(true);
  expect(textOf(result)).toMatch(/did not run.*\n\nSyntaxError: .* \(server\.mjs:3\)/);
  expect((await tap.request('resources/read', { uri: 'a://b' })).error.message).toContain('server.mjs:3');
  expect((await tap.request('tools/list')).result.tools).toHaveLength(1);
  const { newest } = recordingsOf(project);
  await expect
    .poll(async () => (await newest()).details().findings)
    .toMatchObject([
      { code: 'server_failed', summary: { en: expect.stringMatching(/SyntaxError: .* \(server\.mjs:3\)$/) } },
    ]);

  save(legacy({ version: 22 }));
  expect((await tell()).version).toBe(22);
  await expect
    .poll(async () => (await (await newest()).calls(9)).calls.map(({ byTap }) => byTap))
    .toEqual([true, true, undefined]);
  await expect.poll(async () => (await newest()).details().findings).toEqual([]);
});

test('a server that is broken from the start is kept by its client, and announced once it is mended', async () => {
  const { tap, save, tell } = watching('missing();');
  expect((await tap.initialize()).instructions).toContain('ReferenceError: missing is not defined (server.mjs:1)');
  expect((await tap.request('tools/list')).result.tools).toEqual([]);
  save(legacy());
  await expect.poll(() => withMethod(tap, 'notifications/tools/list_changed')).toHaveLength(1);
  expect((await tell()).seen.slice(0, 2)).toEqual(['initialize test-client', 'notifications/initialized']);
});

test('a call that crashes the server is not repeated, and its error gives no secret to the model', async () => {
  const { project, tap, tell } = watching(legacy(), { SERVICE_KEY: 'k3y-0123456789' });
  await tap.initialize();
  const text = textOf(await tap.call('crash'));
  expect(text).toMatch(/may have run.*\n\nError: No such row for \$\{SERVICE_KEY\} \(server\.mjs:\d+\)/);
  expect(text).not.toContain('k3y');
  expect([(await tell()).version, project.read('runs')]).toEqual([1, 'x']);
});

test("a late answer to an ended process's question does not reach the next one", async () => {
  const { tap } = watching();
  await tap.initialize();
  const questions = () => withMethod(tap, 'elicitation/create');
  const first = tap.call('ask');
  await tap.call('crash');
  expect((await first).isError).toBe(true);
  const second = tap.call('ask');
  await expect.poll(questions).toHaveLength(2);
  expect(withMethod(tap, 'notifications/cancelled')).toMatchObject([{ params: { requestId: 0 } }]);
  tap.send({ id: questions()[0].id, result: { action: 'accept' } });
  tap.send({ id: questions()[1].id, result: { action: 'decline' } });
  expect(textOf(await second)).toBe('0 decline');
});

test('in 2026-07-28 the listens go on across restarts, and carry the announcement', async () => {
  const project = testProject();
  project.write('server.mjs', modern(['old']));
  const [listed, updated] = [[], []];
  const onChanged = (_, tools) => listed.push(tools.map(({ name }) => name));
  const client = sdkClient('editor', { listChanged: { tools: { onChanged, debounceMs: 0 } } });
  client.setNotificationHandler('notifications/resources/updated', ({ params }) => void updated.push(params.uri));
  await client.connect(tapTransport(project, WATCH));
  expect(client.getProtocolEra()).toBe('modern');
  await client.listTools();
  await client.listen({ resourceSubscriptions: ['note://a'] });

  project.write('server.mjs', 'throw new Error("Not yet");');
  expect(await client.callTool({ name: 'old' })).toMatchObject({ isError: true });
  project.write('server.mjs', modern(['old', 'new']));
  await expect.poll(() => listed).toEqual([['old', 'new']]);
  expect(textOf(await client.callTool({ name: 'new' }))).toBe('new ran');
  expect(updated).toEqual(['note://a']);
});
