import { Server } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import { callOf, codesOf, hello, recorded, said } from '../../testing/recordings';
import { recordingsOf, startTap } from '../../testing/tap';
import { testProject } from '../../testing/workspace';
import { testSourceOf } from './to-test';

test("a call's time leaves out the wait for an answer, and a question that the client cannot take is a finding", async () => {
  const recording = await recorded(
    ['client', hello({ elicitation: {} }), 0],
    ['client', callOf(1, 'ask'), 1000],
    ['server', { id: 1, method: 'elicitation/create', params: {} }, 1010],
    ['client', { id: 1, result: { action: 'decline' } }, 9000],
    ['server', { id: 2, method: 'elicitation/create', params: { mode: 'url' } }, 9000],
    ['client', { id: 2, error: { code: -32602 } }, 9000],
    ['server', { id: 1, result: said('no') }, 9005],
  );
  expect((await recording.calls(9)).calls).toMatchObject([
    { ms: 15, waitedMs: 7990, answers: [{ action: 'decline' }, { action: 'decline' }] },
  ]);
  expect(recording.details().findings).toMatchObject([
    { tool: 'ask', summary: { en: expect.stringContaining('elicitation.url') } },
  ]);
});

test("a task's result is its call's, and calls that got none are findings", async () => {
  const recording = await recorded(
    ['client', callOf(1, 'slow', { task: {} }), 0],
    ['server', { id: 1, result: { task: { taskId: 't' } } }, 1],
    ['client', { id: 2, method: 'tasks/get', params: { taskId: 't' } }, 2],
    ['server', { id: 2, result: { taskId: 't', status: 'working' } }, 3],
    ['client', { id: 3, method: 'tasks/result', params: { taskId: 't' } }, 4],
    ['server', { id: 3, result: said('done') }, 50],
    ['client', callOf(4, 'late')],
    ['client', { method: 'notifications/cancelled', params: { requestId: 4 } }],
    ['client', callOf(5, 'lost')],
  );
  expect((await recording.calls(9)).calls).toMatchObject([
    { status: 'ok', ms: 50, result: { value: said('done') } },
    { status: 'cancelled' },
    { status: 'unanswered' },
  ]);
  expect(codesOf(recording)).toEqual(['call_cancelled', 'call_unanswered']);
});

test('a call whose reply stood behind other text is not blamed on its time, and a logged reply is no fault', async () => {
  const text = ['server', Buffer.from('working... ')];
  const reply = (id) => ['server', { id, result: said('done') }];
  const recording = await recorded(
    ['client', callOf(1, 'logs')],
    ['client', callOf(2, 'mumbles')],
    ['client', callOf(3, 'late')],
    ...[text, reply(1), reply(1), text, reply(2)],
    ...[2, 3].map((requestId) => ['client', { method: 'notifications/cancelled', params: { requestId } }]),
  );
  expect(recording.details().findings).toMatchObject([
    { code: 'stray_stdout' },
    { code: 'malformed_reply', tool: 'mumbles', fix: { en: expect.stringContaining('newline') } },
    { code: 'call_cancelled', tool: 'late' },
  ]);
});

test('a logged record with the id of a call is not its reply, and is named if no reply follows', async () => {
  const record = (id) => ['server', { jsonrpc: undefined, id, result: { paid: true } }];
  const recording = await recorded(
    ['client', callOf(1, 'logs')],
    ['client', callOf(2, 'forgets')],
    ...[record(1), ['server', { id: 1, result: said('done') }], record(2)],
  );
  expect((await recording.calls(9)).calls).toMatchObject([
    { result: { value: said('done') } },
    { status: 'unanswered' },
  ]);
  expect(recording.details().findings).toMatchObject([
    { code: 'stray_stdout' },
    { code: 'malformed_reply', tool: 'forgets', summary: { en: expect.stringContaining('"jsonrpc" is not') } },
  ]);
});

test('a client that does not list again after a change is a finding, until it does', async () => {
  const list = (id) => ['client', { id, method: 'tools/list' }];
  const changed = ['server', { method: 'notifications/tools/list_changed' }];
  expect(codesOf(await recorded(list(1), changed))).toEqual(['not_listed_again']);
  expect(codesOf(await recorded(list(1), changed, list(2)))).toEqual([]);
  expect(codesOf(await recorded(changed))).toEqual([]);
});

test('a result that misses the schema which the client was given is a finding, whatever the client', async () => {
  const outputSchema = { type: 'object', properties: { total: { type: 'number' } } };
  const findingsOf = async (result, ...between) => {
    const recording = await recorded(
      ['client', { id: 1, method: 'tools/list' }],
      ['server', { id: 1, result: { tools: [{ name: 'sum', outputSchema }] } }],
      ...between,
      ['client', callOf(2, 'sum')],
      ['server', { id: 2, result }],
    );
    return recording.details().findings.filter(({ code }) => code === 'output_mismatch');
  };
  const totalling = (total) => ({ content: [], structuredContent: { total } });
  expect(await findingsOf(totalling('7'))).toMatchObject([{ summary: { en: expect.stringContaining('total') } }]);
  expect(await findingsOf(totalling(7))).toEqual([]);
  expect(await findingsOf({ ...said('No'), isError: true })).toEqual([]);
  expect(await findingsOf(totalling('7'), ['server', { method: 'notifications/tools/list_changed' }])).toEqual([]);
});

test('a faulty result is named as in a call by hand, and each call that gave one is a problem', async () => {
  const tools = [{ name: 'sum', outputSchema: { type: 'object', required: ['total'] } }];
  const refusal = 'MCP error -32602: Output validation error: Tool avg has an output schema but no structured content';
  const dump = 'Invalid tools/call result: [{"path":["content",0,"text"],"message":"expected string"}]';
  const replies = [
    ['sum', { result: said('7') }],
    ['sum', { result: { content: [], structuredContent: { total: 7 } } }],
    ['sum', { result: said('8') }],
    ['add', { result: { content: [], text: 'Added' } }],
    ['avg', { result: { ...said(refusal), isError: true } }],
    ['count', { error: { code: -32602, message: dump } }],
    ['quiet', { result: { content: [] } }],
  ];
  const recording = await recorded(
    ['client', { id: 'list', method: 'tools/list' }],
    ['server', { id: 'list', result: { tools } }],
    ...replies.flatMap(([name, reply], id) => [
      ['client', callOf(id, name)],
      ['server', { id, ...reply }],
    ]),
  );
  expect(recording.details().findings.map(({ tool }) => tool)).toEqual(['sum', 'avg', 'count', 'add']);
  const { calls } = await recording.calls(9, 0, { problems: true });
  expect(calls.map(({ name }) => name)).toEqual(['sum', 'sum', 'add', 'avg', 'count']);
});

test('a tool that needs parameters and lists none is a finding, unless the client left out the arguments', async () => {
  const codesAfter = async (why) => {
    const refusal = said(`MCP error -32602: Input validation error: Invalid arguments for tool log: ${why}`);
    return codesOf(
      await recorded(
        ['client', { id: 0, method: 'tools/list' }],
        ['server', { id: 0, result: { tools: [{ name: 'log', inputSchema: { type: 'object', properties: {} } }] } }],
        ['client', callOf(1, 'log')],
        ['server', { id: 1, result: { ...refusal, isError: true } }],
      ),
    );
  };
  expect(await codesAfter('Invalid input: expected object, received undefined at hive')).toEqual([
    'unlisted_parameters',
  ]);
  expect(await codesAfter('Invalid input: expected object, received undefined')).toEqual([]);
});

test('a tool that the client lost is an error, and comes before what did no harm', async () => {
  const tools = [
    { name: 'list', inputSchema: { type: 'object', properties: { limit: { type: 'number', minimum: 1 } } } },
    { name: 'find', inputSchema: { type: 'object', properties: { range: { type: 'array', items: [{}, {}] } } } },
  ];
  const recording = await recorded(
    ['server', Buffer.from('Started\n')],
    ['client', { id: 0, method: 'initialize', params: { clientInfo: { name: 'codex-mcp-client' } } }],
    ['server', { id: 0, result: { capabilities: { tools: {} } } }],
    ['client', { id: 1, method: 'tools/list' }],
    ['server', { id: 1, result: { tools } }],
  );
  expect(recording.details().findings).toMatchObject([
    { tool: 'find', severity: 'error' },
    { code: 'stray_stdout' },
    { tool: 'list', severity: 'warning' },
  ]);
});

test('a page of tools that the client never asked for is a finding', async () => {
  const first = [
    ['client', { id: 1, method: 'tools/list' }],
    ['server', { id: 1, result: { tools: [{ name: 'a' }], nextCursor: '2' } }],
  ];
  const second = [
    ['client', { id: 2, method: 'tools/list', params: { cursor: '2' } }],
    ['server', { id: 2, result: { tools: [{ name: 'b' }] } }],
  ];
  expect(codesOf(await recorded(...first))).toEqual(['pages_unread']);
  expect(codesOf(await recorded(...first, ...second))).toEqual([]);
  expect((await recorded(...first, ...second)).listed.onLaterPages).toEqual(new Set(['b']));
});

test('a list that fails is a finding until it succeeds, unless the server never offered it', async () => {
  const listing = (id, method, reply) => [
    ['client', { id, method }],
    ['server', { id, ...reply }],
  ];
  const findingsOf = async (...messages) => {
    const handshake = [
      ['client', hello({})],
      ['server', { id: 0, result: { capabilities: { tools: {}, prompts: {} } } }],
    ];
    return (await recorded(...handshake, ...messages.flat())).details().findings;
  };
  const refusal = { error: { code: -32603, message: 'Date cannot be represented in JSON Schema' } };
  const failed = listing(1, 'tools/list', refusal);
  expect(await findingsOf(failed, listing(2, 'tools/list', refusal))).toMatchObject([
    { code: 'list_failed', severity: 'error', summary: { en: expect.stringContaining('tools/list failed: Date') } },
  ]);
  expect(await findingsOf(listing(1, 'prompts/list', { result: {} }))).toMatchObject([
    { code: 'list_failed', summary: { en: expect.stringContaining('no array "prompts"') } },
  ]);
  expect(await findingsOf(failed, listing(2, 'tools/list', { result: { tools: [] } }))).toEqual([]);
  expect(await findingsOf(listing(1, 'resources/list', refusal))).toEqual([]);
});

test('a server that ends as it starts is quoted, and one that is ended before it answers is named', async () => {
  async function findingsOf(source, end) {
    const project = testProject();
    const tap = startTap(project, ['--', process.execPath, '-e', source], { CAL_TOKEN: 'k3y-0123456789' });
    await end(tap);
    const { workspace, newest } = recordingsOf(project);
    return workspace.secrets.mask((await newest()).details().findings);
  }
  const failing = "console.error('Starting\\nBad token', process.env.CAL_TOKEN); process.exitCode = 1";
  expect(await findingsOf(failing, (tap) => tap.end())).toMatchObject([
    {
      summary: { en: expect.stringMatching(/code 1\. It wrote: Bad token ••••\w{8}$/) },
      fix: { en: expect.stringContaining('variable') },
    },
  ]);
  const givesUp = (tap) => {
    tap.initialize().catch(() => {});
    return tap.end();
  };
  expect(await findingsOf('process.stdin.resume()', givesUp)).toMatchObject([{ code: 'handshake_unanswered' }]);

  const onlyGreets = `process.stdin.once('data', (line) => {
    console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result: { capabilities: { tools: {} } } }));
  })`;
  const givesUpOnTools = async (tap) => {
    await tap.initialize();
    tap.request('tools/list').catch(() => {});
    return tap.end();
  };
  expect(await findingsOf(onlyGreets, givesUpOnTools)).toMatchObject([{ code: 'tools_unanswered' }]);
});

test('a question that the client does not take is not a refusal by a person, and its call makes no step', async () => {
  const asking = (id, name, code) => [
    ['client', callOf(id, name)],
    ['server', { id, method: 'sampling/createMessage', params: {} }],
    ['client', { id, error: { code, message: 'No' } }],
    ['server', { id, result: { ...said('No'), isError: true } }],
  ];
  const recording = await recorded(...asking(1, 'unsupported', -32601), ...asking(2, 'declined', -1));
  const { source, leftOut } = await testSourceOf(recording);
  expect(source.calls).toMatchObject([{ name: 'declined', answers: [{ action: 'decline' }] }]);
  expect(leftOut).toMatchObject([{ name: 'unsupported', answers: undefined }]);
});

test("a question that the server's SDK would not send is a finding too, and its call makes no step", async () => {
  const server = new Server({ name: 's', version: '1' });
  const refusal = await server.elicitInput({ message: 'Sure?', requestedSchema: {} }).catch(({ message }) => message);
  const recording = await recorded(
    ['client', hello({ roots: {} })],
    ['client', callOf(1, 'clear')],
    ['server', { id: 1, result: { ...said(refusal), isError: true } }],
    ['client', callOf(2, 'search_docs')],
    ['server', { id: 2, result: said(refusal) }],
  );
  expect(recording.details().findings).toMatchObject([{ code: 'missing_client_capability', tool: 'clear' }]);
  const { source, leftOut } = await testSourceOf(recording);
  expect([source.calls, leftOut]).toMatchObject([[{ name: 'search_docs' }], [{ name: 'clear' }]]);
});
