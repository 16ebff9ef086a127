import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordTest } from '../../checks/tests/record';
import { greeterEntry, greeterSource } from '../../testing/editable-server';
import { fixtureServer } from '../../testing/project';
import { callOf, codesOf, hello, lineOf, recorded, said, writerIn } from '../../testing/recordings';
import { commandOf, recordingsOf, sdkClient, startTap, tapTransport } from '../../testing/tap';
import { testProject, testWorkspace } from '../../testing/workspace';
import { BUDGET, recordingsFolder } from './files';
import { testSourceOf } from './to-test';

test("a real client's calls are read live, with what it declared, and become a test that passes", async () => {
  const project = testProject();
  const modern = fixtureServer('modern');
  const config = project.writeServers({ mine: modern });
  const { recordings, newest } = recordingsOf(project);
  const changed = [];
  const stop = recordings.watch((ids) => changed.push(...ids));
  const client = sdkClient('editor', { capabilities: { elicitation: {} } });
  client.setRequestHandler('elicitation/create', () => ({
    action: 'accept',
    content: { name: 'Ada', greeting: 'Hi' },
  }));
  await client.connect(tapTransport(project, ['--name', 'mine', ...commandOf(modern)]));
  await client.listTools();
  await client.callTool({ name: 'echo', arguments: { message: '你好' } });
  await expect.poll(() => recordings.list()).toMatchObject([{ server: 'mine', client: 'editor', live: true }]);
  await expect
    .poll(async () => (await (await newest()).calls(9)).calls)
    .toMatchObject([{ name: 'echo', status: 'ok' }]);
  await expect.poll(() => changed).not.toEqual([]);
  stop();

  await client.callTool({ name: 'ask_name' });
  await client.callTool({ name: 'ask_model' }).catch(() => {});
  await client.close();
  await expect.poll(async () => (await newest()).details().live).toBe(false);
  const recording = await newest();
  const { id, declared, counts, findings } = recording.details();
  expect(declared).toMatchObject({
    client: { name: 'editor', protocolVersion: '2026-07-28', capabilities: { elicitation: {} } },
    server: { name: 'modern', capabilities: { tools: {} } },
  });
  expect(counts.tools).toBe(9);
  expect(findings).toMatchObject([{ code: 'missing_client_capability', tool: 'ask_model' }]);
  const { calls } = await recording.calls(9);
  expect(calls).toMatchObject([
    { arguments: { value: { message: '你好' } }, result: { value: said('Echo: 你好') }, tokens: 4 },
    { status: 'ok', result: { value: said('Hi, Ada!') }, answers: [{ action: 'accept', content: { name: 'Ada' } }] },
    { status: 'failed', rpcError: { value: { code: -32021 } } },
  ]);
  expect((await recording.traffic.window({ callId: calls[1].id }, 9)).total).toBe(4);

  expect(JSON.parse((await project.run(['trace', '--json'])).stdout).recordings).toMatchObject([
    { id, server: 'mine', client: 'editor', startedAt: expect.any(Number) },
  ]);
  const save = ['trace', id, '--save-test', 'mcp-tests/seen.yaml'];
  const saved = await project.run(save);
  expect(saved.stdout).toMatch(/Saved 2 calls.*\nLeft out 1 call.*ask_model/);
  expect(saved.stderr).toContain('missing_client_capability');
  expect(await project.run(['--config', config, 'test', 'mcp-tests/seen.yaml'])).toMatchObject({ code: 0 });
  const refused = await project.run(save);
  expect(refused.code).not.toBe(0);
  expect(refused.stderr).toContain('seen.yaml');
  expect(refused.stderr).not.toContain('missing_client_capability');
});

test("a server's secrets stay masked for later readers, and an export opens elsewhere without them", async () => {
  const project = testProject();
  const secrets = ['env-k3y-0123456789', 'arg-k3y-0123456789', 'dot-k3y-0123456789'];
  project.write('.env', `DB_TOKEN=${secrets[2]}\n`);
  project.write('greeter.mjs', greeterSource());
  const args = [...commandOf(greeterEntry), '--token', secrets[1]];
  const tap = startTap(project, args, { SERVICE_KEY: secrets[0], PWD: '/Work2/x' });
  await tap.initialize();
  await tap.request('tools/list');
  await tap.call('greet', { name: `${secrets.join(' ')} /Work2/x` });
  await tap.end();
  project.write('.env', '');

  const { workspace, newest } = recordingsOf(project);
  const recording = await newest();
  const { id, entry, server } = recording.details();
  expect([server, entry.args]).toEqual(['greeter', ['greeter.mjs', '--token', '${TOKEN}']]);
  expect(workspace.secrets.mask(await recording.calls(1)).calls[0].result.value.content[0].text).toMatch(
    /^Hello, (?:••••\w{8} ){3}\/Work2\/x$/,
  );
  const folder = join(recordingsFolder(project.dataDir), id);
  for (const file of ['about.json', 'secrets.jsonl'])
    expect(readFileSync(join(folder, file), 'utf8')).not.toContain('k3y');

  const { stdout, stderr } = await project.run(['trace', id]);
  expect(stdout).toContain('Hello, ${SERVICE_KEY} ${TOKEN} ${DB_TOKEN}');
  expect([stdout.includes('k3y'), stderr]).toEqual([false, expect.stringContaining('SERVICE_KEY')]);
  const lines = stdout.trim().split('\n').map(JSON.parse);
  expect(JSON.parse((await project.run(['trace', id, '--json'])).stdout).entries).toEqual(lines);

  const { recordings } = recordingsOf(testProject());
  const [imported] = await recordings.import([`\uFEFF${stdout.replaceAll('\n', '\r\n')}\r\n`]);
  expect(imported).toMatchObject({ source: 'import', server: 'greeter', client: 'test-client', live: false });
  const opened = await recordings.open(imported.id);
  expect([opened.details().entry, opened.catalogue.tools[0].name]).toEqual([entry, 'greet']);
  expect((await opened.calls(1)).calls).toMatchObject([
    { status: 'ok', ms: expect.closeTo((await recording.calls(1)).calls[0].ms, 1) },
  ]);
  await expect(recordings.import([...`${stdout.replaceAll('\n', '\r\n')}{"time":1}\n`])).rejects.toThrow(
    `Line ${lines.length + 1} is not`,
  );
  await expect(recordings.import([' \n'])).rejects.toThrow('no entries');
  await recordings.remove(imported.id);
  expect(await recordings.list()).toEqual([]);
});

test('a recording of a measured client names what its model did not get', async () => {
  const tool = (name, properties) => ({ name, inputSchema: { type: 'object', properties } });
  const list = (id, ...tools) => [
    ['client', { id, method: 'tools/list' }],
    ['server', { id, result: { tools } }],
  ];
  const session = (name, ...later) =>
    recorded(
      ['client', { id: 0, method: 'initialize', params: { capabilities: {}, clientInfo: { name } } }],
      ['server', { id: 0, result: { capabilities: {} } }],
      ...list(1, tool('loans', { 'filter[state]': { type: 'string' } }), tool('renew', {}), { name: 7 }),
      ...[2, 3].flatMap((id) => [
        ['client', callOf(id, 'renew')],
        ['server', { id, result: { ...said('Ana owes 12 euros.'), structuredContent: { ok: true } } }],
      ]),
      ...later,
    );
  expect((await session('claude-code')).details().findings).toMatchObject([
    { tool: 'loans', summary: { en: expect.stringMatching(/^loans in Claude Code .*left out.*filter\[state\]/) } },
    { tool: 'renew', code: 'text_dropped', client: 'claude-code' },
  ]);
  expect(codesOf(await session('claude-code', ...list(4, tool('loans', {}))))).toEqual(['text_dropped']);
  expect(codesOf(await session('cursor'))).toEqual([]);

  const counted = [
    ['client', callOf(4, 'count')],
    ['server', { id: 4, result: said('1204') }],
    ['client', callOf(5, 'greet')],
    ['server', { id: 5, result: said('Hello') }],
  ];
  const { calls } = await (await session('gemini-cli-mcp-client', ...counted)).calls(9, 0, { problems: true });
  expect(calls.map(({ name, fate }) => `${name} ${fate}`)).toEqual(['renew changed', 'renew changed', 'count lost']);

  const worse = await session(
    'gemini-cli-mcp-client',
    ...list(4, tool('查询', {}), tool('天气', {}), tool('météo', {})),
    ['client', callOf(5, 'météo')],
    ['server', { id: 5, result: said('Sun'), error: null }],
  );
  expect(codesOf(worse)).toEqual(['name_collision', 'reply_ignored', 'name_changed', 'name_changed', 'data_dropped']);
});

test('a link counts towards the tokens of a result, and media alone have no estimate', async () => {
  const link = { type: 'resource_link', name: 'report', uri: 'https://example.com/q1.pdf' };
  const image = { type: 'image', mimeType: 'image/png', data: 'AAAA'.repeat(100) };
  const recording = await recorded(
    ...[[link], [image], [image, ...said('A map').content], []].flatMap((content, id) => [
      ['client', callOf(id, 'get')],
      ['server', { id, result: { content } }],
    ]),
  );
  expect((await recording.calls(9)).calls.map(({ tokens }) => tokens)).toEqual([11, undefined, 2, 0]);
});

test('an imported trace shows a failure only if the server did not come back', async () => {
  const { recordings } = recordingsOf(testProject());
  async function codesAfter(...phases) {
    const lineFor = (method) =>
      `${JSON.stringify({ time: new Date(), server: 's', kind: 'lifecycle', method, text: method })}\n`;
    const [{ id }] = await recordings.import(phases.map(lineFor));
    return codesOf(await recordings.open(id));
  }
  expect(await codesAfter('starting', 'failed', 'starting')).toEqual(['server_failed']);
  expect(await codesAfter('starting', 'failed', 'starting', 'connected')).toEqual([]);
});

test('the same messages are read however their bytes were cut, and whenever the reader looked', async () => {
  const project = testProject();
  const { recordings } = recordingsOf(project);
  const texts = fc.array(fc.string({ unit: 'grapheme' }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(texts, fc.array(fc.nat()), async (words, cuts) => {
      const lines = words.map((data) => lineOf({ method: 'notifications/message', params: { data } }));
      const whole = Buffer.concat(lines);
      const writer = writerIn(project, {}, { ...BUDGET, segmentBytes: 100, segments: 1000 });
      let start = 0;
      for (const end of [...cuts.map((cut) => cut % whole.length), whole.length].sort((a, b) => a - b)) {
        writer.add('server', whole.subarray(start, end));
        start = end;
        await writer.flush();
        await recordings.open(writer.id);
      }
      await writer.close();
      const { traffic } = await recordings.open(writer.id);
      const read = (await traffic.window({}, 99)).rows.map(({ id }) => `${traffic.detail(id).entry.text}\n`);
      expect(read).toEqual(lines.map(String));
      await recordings.remove(writer.id);
    }),
    { seed: 17, numRuns: 20 },
  );
});

test('a long recording keeps its start and its end, and old recordings give way to new ones', async () => {
  const project = testProject();
  const budget = { segmentBytes: 1000, segments: 3, totalBytes: 1e6, recordings: 2 };
  const writer = writerIn(project, {}, budget);
  const calls = Array.from({ length: 200 }, (_, id) => lineOf(callOf(id + 1, `tool_${id}`)));
  const whole = Buffer.concat([lineOf(hello({})), ...calls]);
  for (let at = 0; at < whole.length; at += 37) writer.add('client', whole.subarray(at, at + 37));
  await writer.close();
  const { recordings } = recordingsOf(project);
  const recording = await recordings.open(writer.id);
  expect(recording.details()).toMatchObject({ client: 'c', bytes: expect.toSatisfy((bytes) => bytes < 3200) });
  expect(codesOf(recording)).toContain('recording_gap');
  expect((await recording.calls(1)).calls[0].name).toBe('tool_199');
  // The halves of lines on either side of the gap are no messages.
  expect((await recording.traffic.window({ group: 'notifications' }, 9)).total).toBe(0);

  const live = Array.from({ length: 4 }, () => writerIn(project, {}, budget));
  for (const each of live) await each.flush();
  live[0].add('client', lineOf(hello({})));
  await live[0].close();
  const kept = readdirSync(recordingsFolder(project.dataDir));
  expect(kept).toEqual(expect.arrayContaining(live.slice(1).map(({ id }) => id)));
  expect(kept).not.toContain(writer.id);
  await expect(recordings.remove(live[1].id)).rejects.toThrow('still being made');
  await Promise.all(live.map((each) => each.close()));
});

test('a file that ends in half a record, or in zeros, is read up to there', async () => {
  const project = testProject();
  const writer = writerIn(project);
  for (const id of [1, 2]) writer.add('client', lineOf(callOf(id, `tool_${id}`)));
  await writer.close();
  const file = join(recordingsFolder(project.dataDir), writer.id, '0.log');
  const whole = statSync(file).size;
  appendFileSync(file, Buffer.alloc(100));
  expect((await (await recordingsOf(project).newest()).calls(9)).total).toBe(2);
  truncateSync(file, whole - 5);
  expect((await (await recordingsOf(project).newest()).calls(9)).total).toBe(1);
});

test('a recording is listed by the project that it names, or was started in, or else by all', async () => {
  const project = testProject();
  const other = project.path('../other');
  mkdirSync(other);
  for (const about of [
    { name: 'named', project: other, entry: { args: [project.path('a.js')] } },
    { name: 'started there', startedIn: other },
    { name: 'files here', startedIn: other, entry: { command: 'node', args: [project.path('a.js')] } },
    { name: 'anywhere' },
  ])
    await writerIn(project, about).close();
  const namesIn = async (folder) =>
    (await recordingsOf(project, folder).recordings.list()).map(({ server }) => server).sort();
  expect(await namesIn(project.dir)).toEqual(['anywhere', 'files here']);
  expect(await namesIn(other)).toEqual(['anywhere', 'files here', 'named', 'started there']);
});

test("a test checks the ids of a tool that the recording lists as read-only, though its server isn't running", async () => {
  const tools = [{ name: 'inventory', annotations: { readOnlyHint: true } }, { name: 'intake' }];
  const recording = await recorded(
    ['client', { id: 1, method: 'tools/list' }],
    ['server', { id: 1, result: { tools } }],
    ['client', callOf(2, 'inventory')],
    ['server', { id: 2, result: said('{"id":"S-1004"}') }],
    ['client', callOf(3, 'intake')],
    ['server', { id: 3, result: said('{"id":"S-1005"}') }],
  );
  const { yaml } = await recordTest(testWorkspace({}), (await testSourceOf(recording)).source);
  expect(yaml.match(/(?<=made:\s+- )\S+/g)).toEqual(['S-1005']);
});

test('a test is replayed without the capabilities that the recorded client lacked', async () => {
  const project = testProject();
  project.write(
    'adapting.mjs',
    `import { McpServer } from '${import.meta.resolve('@modelcontextprotocol/sdk/server/mcp.js')}';
    import { StdioServerTransport } from '${import.meta.resolve('@modelcontextprotocol/sdk/server/stdio.js')}';
    const mcp = new McpServer({ name: 'adapting', version: '1' });
    mcp.registerTool('offered', {}, () => {
      const declared = mcp.server.getClientCapabilities();
      const text = ['elicitation', 'sampling', 'roots'].filter((name) => declared[name]).join();
      return { content: [{ type: 'text', text }] };
    });
    await mcp.connect(new StdioServerTransport());`,
  );
  const entry = { command: process.execPath, args: [project.path('adapting.mjs')] };
  const config = project.writeServers({ mine: entry });
  const client = sdkClient('editor', { capabilities: { roots: {} } });
  await client.connect(tapTransport(project, ['--name', 'mine', ...commandOf(entry)]));
  expect(await client.callTool({ name: 'offered' })).toMatchObject(said('roots'));
  await client.close();
  const { newest } = recordingsOf(project);
  await expect.poll(async () => (await newest()).details().live).toBe(false);

  await project.run(['trace', (await newest()).details().id, '--save-test', 'seen.yaml']);
  for (const flags of [[], ['--as', 'claude-code']])
    expect(await project.run(['test', 'seen.yaml', '--config', config, ...flags])).toMatchObject({ code: 0 });
});
