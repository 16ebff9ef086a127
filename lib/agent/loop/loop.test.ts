import { expect, test, vi } from 'vitest';
import { foldEvents } from '../../contract/chat/timeline';
import { png, scripted, testChat } from '../../testing/chat';
import { exampleServer, fixtureServer, publishedServer } from '../../testing/project';
import { plainTool, said, silence } from '../../testing/scripted-server';
import {
  cutSocket,
  endEarly,
  gate,
  httpError,
  redactedThinking,
  streamError,
  text,
  thinking,
  toolUse,
} from '../../testing/stand-in';
import { testProject } from '../../testing/workspace';

const WRITES = { annotations: { readOnlyHint: false } };
const allowed = { allowedTools: ['mcp__s'] };
const run = toolUse('mcp__s__run');
const withTool = (answer) => scripted({ tools: [plainTool('run')], ...(answer && { answer }) });
const soon = { headers: { 'retry-after-ms': '1', 'retry-after': '0' } };
const thinkingIn = (request) =>
  request.messages.flatMap(({ content }) => content).filter(({ type }) => /thinking/.test(type));

test('a call whose arguments cannot be read does not run, and the model is told what it wrote', async () => {
  const server = await scripted({ tools: [{ name: 'find', inputSchema: { type: 'object' } }] });
  const { chat, lastTurn } = await testChat({
    servers: { store: server },
    settings: { allowedTools: ['mcp__store'] },
    replies: [toolUse('mcp__store__find', '{"path":"C:\\Users"}'), 'Sorry.'],
  });
  expect(await chat.say('Go')).toMatchObject({ status: 'done' });
  expect([chat.outcomes(), server.calls]).toEqual([['not_run'], []]);
  expect(lastTurn()[0]).toMatchObject({ is_error: true, content: [{ text: expect.stringContaining('C:\\Users') }] });
});

test('uses real servers, with progress, and answers', async () => {
  const { chat, lastTurn } = await testChat({
    servers: { todo: exampleServer('todo'), everything: publishedServer('everything') },
    settings: { allowedTools: ['mcp__everything__*'] },
    replies: [
      [
        toolUse('mcp__everything__trigger-long-running-operation', { duration: 0.3, steps: 3 }),
        toolUse('mcp__everything__get-sum', { a: 2, b: 3 }),
      ],
      'Five.',
    ],
  });
  await chat.send('Add them');
  expect((await chat.until('progress'))[0].progress).toMatchObject({ total: 3 });
  expect(await chat.ended()).toMatchObject({ status: 'done', usage: { outputTokens: 24 } });
  expect(lastTurn().map(({ content }) => content[0].text)).toEqual([
    expect.stringMatching(/completed/),
    expect.stringMatching(/5/),
  ]);
  expect(foldEvents(chat.events()).at(-2)).toMatchObject({ type: 'text', text: 'Five.' });
  expect(chat.events('progress')).toEqual([]);
});

test("calls that say they change something keep the model's order, also past an approval, so no edit is lost", async () => {
  const project = testProject();
  const path = project.write('list.txt', 'one two three');
  const edit = (word) =>
    toolUse('mcp__s__edit_file', { path, edits: [{ oldText: word, newText: word.toUpperCase() }] });
  const write = toolUse('mcp__s__write_file', { path, content: 'one two four' });
  const { chat, lastTurn } = await testChat({
    servers: { s: publishedServer('filesystem', project.dir) },
    settings: { allowedTools: ['mcp__s__edit_file', 'mcp__s__read_text_file'] },
    replies: [[write, edit('one'), edit('two'), toolUse('mcp__s__read_text_file', { path })], 'Done.'],
  });
  await chat.send('Go');
  await chat.act('decide', { callId: (await chat.until('approval_asked'))[0].callId, decision: 'once' });
  await chat.ended();
  expect(lastTurn().at(-1).content[0].text).toBe('ONE TWO four');
});

test.each(['write_note', 'patch_note', 'appendContent', 'str_replace'])(
  'a tool with no hints is not overtaken if its name, %s, says that it changes something',
  async (name) => {
    const s = await scripted({ tools: [plainTool(name), plainTool('read_note')] });
    const other = await withTool();
    const { chat } = await testChat({
      servers: { s, other },
      settings: { allowedTools: ['mcp__s__read_note', 'mcp__other'] },
      replies: [[toolUse(`mcp__s__${name}`), toolUse('mcp__s__read_note'), toolUse('mcp__other__run')], 'Done.'],
    });
    await chat.send('Go');
    await vi.waitFor(() => expect(other.calls).toHaveLength(1));
    await chat.act('decide', { callId: (await chat.until('approval_asked'))[0].callId, decision: 'once' });
    await chat.ended();
    expect(s.calls.map((call) => call.name)).toEqual([name, 'read_note']);
  },
);

test('calls that change something on different servers overlap', async () => {
  const both = gate();
  const answer = async () => {
    if (a.calls.length + b.calls.length === 2) both.open();
    await both.opened;
    return { content: [] };
  };
  const [a, b] = await Promise.all([1, 2].map(() => scripted({ tools: [plainTool('run', WRITES)], answer })));
  const { chat } = await testChat({
    servers: { a, b },
    settings: { allowedTools: ['mcp__a', 'mcp__b'] },
    replies: [[toolUse('mcp__a__run'), toolUse('mcp__b__run')], 'Done.'],
  });
  await chat.say('Go');
  expect(chat.outcomes()).toEqual(['ok', 'ok']);
});

test('runs the calls of a round at once, and gives errors to the model', async () => {
  const both = gate();
  const s = await withTool(async ({ arguments: { n } }) => {
    if (s.calls.length === 2) both.open();
    await both.opened;
    if (n === 2) throw new Error('Broken');
    return said('No such row', { isError: true });
  });
  const replies = [[toolUse('mcp__s__run', { n: 1 }), toolUse('mcp__s__run', { n: 2 }), toolUse('run')], 'Sorry.'];
  const { chat, lastTurn } = await testChat({ servers: { s }, settings: allowed, replies });
  expect((await chat.say('Go')).status).toBe('done');
  expect(lastTurn().map((result) => [result.is_error, result.content[0].text])).toEqual([
    [true, 'No such row'],
    [true, expect.stringContaining('Broken')],
    [true, 'There is no tool named run. Did you mean mcp__s__run?'],
  ]);
});

test('stops at the round limit with its calls run, and continues', async () => {
  const s = await withTool();
  const { chat } = await testChat({
    servers: { s },
    settings: { ...allowed, maxRounds: 2 },
    replies: [run, run, 'Done.'],
  });
  expect(await chat.say('Go')).toMatchObject({
    status: 'max_iterations',
    reason: { en: expect.stringContaining('2 rounds') },
  });
  expect(s.calls).toHaveLength(2);
  await chat.act('resume');
  expect((await chat.ended()).status).toBe('done');
});

test('Stop cancels running and waiting calls, and the next message works', async () => {
  const s = await scripted({ tools: [plainTool('run'), plainTool('ask', WRITES)], answer: silence });
  const { chat, lastTurn } = await testChat({
    servers: { s },
    settings: { allowedTools: ['mcp__s__run'] },
    replies: [[run, run, toolUse('mcp__s__ask'), run], 'Fine.'],
  });
  await chat.send('Go');
  await vi.waitFor(() => expect(s.calls).toHaveLength(2));
  await expect(chat.send('Again')).rejects.toThrow(/still working/);
  await chat.act('stop');
  expect((await chat.ended()).status).toBe('stopped');
  expect(chat.outcomes()).toEqual(Array(4).fill('cancelled'));
  await vi.waitFor(() => expect(s.cancelled).toHaveLength(2));
  expect(s.calls).toHaveLength(2);
  expect((await chat.say('And now?')).status).toBe('done');
  expect(lastTurn().map(({ type }) => type)).toEqual([...Array(4).fill('tool_result'), 'text']);
});

test('Stop ends the model request, keeps the words so far, and can be continued', async () => {
  const [beforeAny, inCall] = [gate(), gate()];
  const { chat, api } = await testChat({
    replies: [[beforeAny], [thinking('Hm. '), text('Once upon '), toolUse('tool', ['{"a":', inCall])], 'a time.'],
  });
  await chat.send('First');
  await beforeAny.reached;
  await chat.act('stop');
  await Promise.all([beforeAny.abandoned, chat.ended()]);
  await chat.send('Second');
  await chat.until('delta', 3);
  await chat.act('stop');
  await chat.ended();
  expect(chat.calls()).toEqual([]);
  await chat.act('resume');
  expect((await chat.ended()).status).toBe('done');
  expect(api.requests[2].messages.map(({ content }) => content.map((block) => block.text))).toEqual([
    ['First', 'Second'],
    ['Once upon '],
    [expect.stringContaining('Continue')],
  ]);
});

test.each([
  ['a refusal', { content: [text('I'), run], stopReason: 'refusal' }, 'error'],
  ['an empty reply', [], 'done'],
  ['a blank reply', [text(' \n')], 'done'],
  ['nothing but thinking', { content: [thinking('Hm')], stopReason: 'max_tokens' }, 'done'],
])('%s enters no turn and is reported', async (_, reply, status) => {
  const s = await withTool();
  const { chat, api } = await testChat({ servers: { s }, settings: allowed, replies: [reply, 'Hello.'] });
  const ended = await chat.say('One');
  expect([ended.status, Boolean(ended.reason ?? chat.events('notice')[0])]).toEqual([status, true]);
  expect((await chat.say('Two')).status).toBe('done');
  expect([api.requests[1].messages.length, s.calls.length]).toEqual([1, 0]);
});

test('a call that max_tokens cut off is not run, and both sides are told', async () => {
  const s = await withTool();
  const cutOff = { content: [toolUse('mcp__s__run', '{"path":"a","text":"unfini')], stopReason: 'max_tokens' };
  const { chat, lastTurn } = await testChat({ servers: { s }, settings: allowed, replies: [cutOff, 'Too long.'] });
  await chat.say('Write');
  expect(s.calls).toEqual([]);
  expect(chat.calls()[0].result).toMatchObject({
    outcome: 'not_run',
    error: { en: expect.stringContaining('max_tokens') },
  });
  expect(lastTurn()[0]).toMatchObject({ is_error: true, content: [{ text: expect.stringContaining('max_tokens') }] });
});

test('thinking is replayed unchanged until what it is bound to changes', async () => {
  const thoughtful = [thinking('Plan'), redactedThinking(), thinking(''), run];
  const { chat, api } = await testChat({
    servers: { s: await withTool() },
    settings: allowed,
    replies: [thoughtful, 'One.', 'Two.', [thinking('New'), text('Three.')], 'Four.', 'Five.'],
  });
  await chat.say('A');
  await chat.say('B');
  await chat.act('configure', { settings: { systemPrompt: 'Be brief.' } });
  await chat.say('C');
  await chat.say('D');
  await chat.act('configure', { settings: { permissions: [{ server: 's', permission: 'off' }] } });
  expect((await chat.say('E')).status).toBe('done');
  expect(api.requests.map((request) => thinkingIn(request).length)).toEqual([0, 3, 3, 0, 1, 0]);
});

test('thinking that the API objects to is dropped and stays out', async () => {
  const objection = httpError(400, 'messages.1.content.0: this thinking block is bound to a different conversation');
  const { chat, api } = await testChat({ replies: [[thinking('Hm'), text('One.')], objection, 'Two.', 'Three.'] });
  for (const words of ['A', 'B', 'C']) expect((await chat.say(words)).status).toBe('done');
  expect(api.requests.map((request) => thinkingIn(request).length)).toEqual([0, 1, 0, 0]);
});

test.each([
  ['429', httpError(429, 'Slow down', soon)],
  ['529', httpError(529, 'Overloaded', soon)],
  ['an error in mid-stream', [text('Half'), run, streamError()]],
  ['a cut socket', [text('Half'), run, cutSocket()]],
  ['an early end', [text('Half'), run, endEarly()]],
])('%s is retried with nothing doubled', async (_, failure) => {
  const s = await withTool();
  const { chat } = await testChat({
    servers: { s },
    settings: allowed,
    replies: [failure, [text('Whole'), run], 'Done.'],
  });
  expect((await chat.say('Go')).status).toBe('done');
  expect(chat.events('retry')).toMatchObject([{ attempt: 1, retryAt: expect.any(Number) }]);
  expect(foldEvents(chat.events()).flatMap((entry) => (entry.type === 'text' ? entry.text : []))).toEqual([
    'Whole',
    'Done.',
  ]);
  expect(s.calls).toHaveLength(1);
});

test('retries run out, and the chat goes on later', async () => {
  const { chat, api } = await testChat({ otherwise: httpError(529, 'Overloaded', soon) });
  expect((await chat.say('Go')).status).toBe('error');
  expect(api.requests).toHaveLength(5);
  api.reply('Back.');
  await chat.act('resume');
  expect((await chat.ended()).status).toBe('done');
});

test('a tool that the API refuses is named and left out', async () => {
  const s = await scripted({ tools: [plainTool('good'), plainTool('bad')] });
  const replies = [httpError(400, 'tools.1.custom.input_schema: JSON schema is invalid'), 'One.', 'Two.'];
  const { chat, toolNames } = await testChat({ servers: { s }, replies });
  expect((await chat.say('A')).status).toBe('done');
  await chat.say('B');
  expect(chat.events('notice')[0].text.en).toContain('the tool bad of s');
  expect(toolNames()).toEqual(['mcp__s__good']);
  expect((await chat.act('tools')).servers[0].tools[1].visibility).toBe('rejected');
});

test('an image that the API refuses is dropped', async () => {
  const s = await withTool(() => ({ content: [{ type: 'image', mimeType: 'image/png', data: png() }] }));
  const refusal = httpError(400, 'messages.2.content.0.content.0.image.source.base64: Could not process image');
  const { chat, lastTurn } = await testChat({ servers: { s }, settings: allowed, replies: [run, refusal, 'Done.'] });
  expect((await chat.say('Look')).status).toBe('done');
  expect(lastTurn()[0].content).toMatchObject([{ type: 'text' }]);
});

test('the next round sees a tool that a call added', async () => {
  const { chat, toolNames } = await testChat({
    servers: { s: fixtureServer('modern') },
    settings: allowed,
    replies: [[thinking('Hm'), toolUse('mcp__s__add_tool', { name: 'next' })], 'Done.'],
  });
  await chat.say('Go');
  expect([0, 1].map((index) => toolNames(index).includes('mcp__s__next'))).toEqual([false, true]);
});

test('a message gets the tools of a server that is starting, and does not wait for one that hangs', async () => {
  const { chat, workspace, toolNames } = await testChat({ replies: ['Hello.'] });
  const hangs = { command: process.execPath, args: ['-e', 'process.stdin.resume()'] };
  const launch = (name, entry) => ({ name, state: 'ready', emptyVariables: [], launch: entry });
  const s = await withTool();
  workspace.hub.sync([
    launch('hangs', { transport: 'stdio', ...hangs, env: {}, cwd: workspace.projectDir }),
    launch('s', { transport: 'http', url: s.entry.url, headers: {} }),
  ]);
  expect((await chat.say('Hi')).status).toBe('done');
  expect([toolNames(), workspace.hub.connection('hangs').status]).toEqual([['mcp__s__run'], 'connecting']);
});

test('a wait that is too long to sit out is named', async () => {
  const { chat } = await testChat({ replies: [httpError(429, 'Wait', { headers: { 'retry-after': '3600' } })] });
  expect((await chat.say('Hello')).reason.en).toContain('60 minutes');
});
