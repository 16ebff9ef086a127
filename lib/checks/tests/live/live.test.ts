import { expect, onTestFinished, test, vi } from 'vitest';
import { scripted } from '../../../testing/chat';
import { replay, testedServers, written } from '../../../testing/saved-tests';
import { plainTool, said } from '../../../testing/scripted-server';
import { gate, httpError, startStandIn, toolUse } from '../../../testing/stand-in';
import { testProject, testWorkspace } from '../../../testing/workspace';

const MODEL = 'claude-sonnet-5-6';
const CLOSE = 'prompt: Get rid of ISS-3\nsteps: [{ server: tracker, tool: close_issue, arguments: { id: ISS-3 } }]\n';
const call = (tool, args = { id: 'ISS-3' }) => toolUse(`mcp__tracker__${tool}`, args);

const tracker = (script = {}) =>
  scripted({
    tools: ['close_issue', 'delete_issue', 'get_issue'].map((name) => plainTool(name, { description: 'An issue' })),
    ...script,
  });

async function standIn(replies) {
  const api = await startStandIn({ replies });
  onTestFinished(() => api.close());
  return api;
}

/** A model that gives each run its own list of replies, and then says "Closed." */
function inTurn(...runs) {
  let run = -1;
  return ({ messages }) => {
    if (messages.length === 1) run++;
    return runs[run][(messages.length - 1) / 2] ?? 'Closed.';
  };
}

/** Starts live runs as the page does. */
async function started(yaml, replies, { servers, script, env, ...setup } = {}) {
  const [server, api] = [await tracker(script), await standIn(replies)];
  const workspace = testWorkspace({ tracker: server.entry, ...servers }, { env: { ...api.env, ...env } });
  const { act, project } = workspace;
  const file = 'case.yaml';
  project.write(`mcp-tests/${file}`, yaml);
  const session = async () => (await act('live/state', { file })).session;
  const start = async () =>
    act('live/start', {
      file,
      revision: (await act('tests/read', { file })).revision,
      models: [MODEL],
      runs: 1,
      ...setup,
    });
  const ended = () =>
    vi.waitUntil(async () => (await session()).status !== 'running', { timeout: 30_000 }).then(session);
  await start();
  return { server, api, workspace, act, file, session, start, ended };
}

async function ran(yaml, ...runs) {
  const live = await started(yaml, inTurn(...runs), { runs: runs.length });
  const session = await live.ended();
  const reasons = session.live[0]?.details.map(({ failures }) => failures.map(({ summary }) => summary.en));
  return { ...live, session, result: session.live[0], reasons };
}

test('every tool is offered, and a wrong tool or wrong arguments fail the run without running', async () => {
  const [server, other] = [await tracker(), await scripted({ tools: [plainTool('ping')] })];
  const api = await standIn(
    inTurn([call('delete_issue')], [call('close_issue', { id: 'ISS-4' })], [call('close_issue')], []),
  );
  const project = testProject();
  project.writeServers({ tracker: server.entry, other: other.entry });
  project.write('case.yaml', CLOSE);
  const { code, stdout } = await replay(project, ['--live', '--runs', '4', '--json', '--junit', 'out.xml'], api.env);

  expect(code).toBe(1);
  expect(server.calls).toEqual([{ name: 'close_issue', arguments: { id: 'ISS-3' } }]);
  expect(api.requests[0].tools.map(({ name }) => name)).toEqual([
    ...['close_issue', 'delete_issue', 'get_issue'].map((name) => `mcp__tracker__${name}`),
    'mcp__other__ping',
  ]);
  const [result] = JSON.parse(stdout).tests[0].live;
  expect(result).toMatchObject({
    ...{ passed: false, runs: 4, matched: 1, sameArguments: 1, rate: 0.25 },
    interval: [expect.closeTo(0.0456, 3), expect.closeTo(0.6994, 3)],
    choices: [
      { tool: 'delete_issue', verdict: 'unexpected', insteadOf: 'close_issue', runs: 1 },
      { tool: 'close_issue', verdict: 'wrong_arguments', runs: 1 },
      { tool: 'close_issue', verdict: 'expected', runs: 1 },
      { verdict: 'none', runs: 1 },
    ],
    misses: [
      { reason: 'Chose delete_issue in place of close_issue', count: 1 },
      { reason: 'Called close_issue with wrong arguments', expected: 'id: ISS-3\n', actual: 'id: ISS-4\n' },
      { reason: 'Did not call close_issue' },
    ],
  });
  expect(result.meanTokens).toBeGreaterThan(0);
  expect(result.details[1].calls[0].arguments).toEqual({ id: 'ISS-4' });
  expect(project.read('out.xml')).toContain('1 of 4 runs passed: 25% (95% interval 5% to 70%)');
});

test('a run fails for any call beside the expected ones, also if the model then corrects itself', async () => {
  const { server, reasons } = await ran(
    CLOSE,
    [call('delete_issue'), call('close_issue')],
    [[call('close_issue'), call('close_issue')]],
    [call('close_issue', { id: 'ISS-3', force: true })],
    [call('archive_issue')],
  );
  expect(reasons).toEqual([
    ['Chose delete_issue in place of close_issue'],
    ['Made a call of close_issue that is neither expected nor allowed'],
    ['Called close_issue with wrong arguments'],
    ['Chose mcp__tracker__archive_issue in place of close_issue'],
  ]);
  expect(server.calls).toEqual(Array(2).fill({ name: 'close_issue', arguments: { id: 'ISS-3' } }));
});

test('allow, ignore, answer and pass', async () => {
  const { server, session, result, reasons } = await ran(
    `prompt: Get rid of ISS-3
steps: [{ server: tracker, tool: close_issue, arguments: { id: ISS-3, reason: done } }]
live: { allow: [mcp__tracker__get_issue], ignore: [reason], answer: { contains: closed }, pass: 0.5 }`,
    [call('get_issue', { id: 'ISS-9' }), call('close_issue', { id: 'ISS-3', reason: 7 })],
    [call('close_issue')],
    [call('close_issue'), 'It is gone.'],
    [call('get_issue')],
  );
  expect(reasons).toEqual([[], [], ['The answer does not contain "closed"'], ['Did not call close_issue']]);
  expect([session.status, result.rate]).toEqual(['passed', 0.5]);
  expect(server.calls.map(({ name }) => name.split('_')[0])).toEqual(['get', 'close', 'close', 'close', 'get']);
});

test('a tool that new chats may always use is still not run unless the test has it', async () => {
  const { act, start, ended, server } = await started(CLOSE, inTurn([], [call('delete_issue')]));
  await ended();
  await act('chat/setDefaults', { settings: { allowedTools: ['mcp__tracker'] } });
  await start();
  expect((await ended()).live[0].choices).toMatchObject([{ tool: 'delete_issue', verdict: 'unexpected' }]);
  expect(server.calls).toEqual([]);
});

test('an argument that a step saved must be the one that this run got, and a resource is expected too', async () => {
  const read = toolUse('read_resource', { server: 'tracker', uri: 'doc://rules' });
  const { ended } = await started(
    `prompt: Go
steps:
  - { server: tracker, resource: 'doc://rules' }
  - { server: tracker, tool: get_issue, save: { issue: id } }
  - { server: tracker, tool: close_issue, arguments: { id: '\${issue}' } }`,
    inTurn(
      [read, call('get_issue', {}), call('close_issue', { id: 'ISS-7' })],
      [call('get_issue', {}), call('close_issue')],
    ),
    { runs: 2, script: { answer: () => said('{"id":"ISS-7"}'), resources: { 'doc://rules': 'Be brief.' } } },
  );
  expect((await ended()).live[0]).toMatchObject({
    matched: 1,
    misses: [{ expected: 'id: ISS-7\n', actual: 'id: ISS-3\n' }, { reason: { en: 'Did not call read_resource' } }],
  });
});

test('`steps: []` expects no call: a live run checks that, and a replay skips it', async () => {
  const { workspace, reasons } = await ran('prompt: What is a bug?\nsteps: []', [], [call('get_issue')]);
  expect(reasons).toEqual([[], ['Made a call of get_issue that is neither expected nor allowed']]);

  const { project } = workspace;
  const { stdout } = await project.run(['check', '--config', project.configFile]);
  expect(stdout).toContain('only a live run can check');
  expect(stdout).toContain('0 of 0 tests passed, 1 skipped');
  expect(stdout).not.toMatch(/Failed: .*test/);

  project.write('case.yaml', 'steps: [{ server: tracker, tool: get_issue }]');
  expect(await replay(project, ['--live'])).toMatchObject({ code: 1, stdout: expect.stringContaining('no "prompt"') });
});

test.each([
  [`${CLOSE}live: { allow: get_issue }`, 'Did you mean mcp__tracker__get_issue?'],
  [CLOSE.replace('close_issue', 'shut_issue'), 'no longer has the tool shut_issue'],
  [CLOSE.replace('id: ISS-3', "id: '${issue}'"), 'No step has saved ${issue}'],
])('a test that no model could pass says why, and spends nothing: %#', async (yaml, why) => {
  const { session, api } = await ran(yaml, []);
  expect([session.status, session.problem.en, api.requests]).toEqual(['failed', expect.stringContaining(why), []]);
});

test('a search for the tool counts as no call, and finds it by a variant’s description', async () => {
  const variants = [
    { name: 'A', descriptions: [{ server: 'tracker', tool: 'close_issue', description: 'Dismisses' }] },
  ];
  const search = toolUse('tool_search', { query: 'dismisses' });
  const { ended, api } = await started(CLOSE, inTurn([search], [search, call('close_issue')]), {
    variants,
    env: { ENABLE_TOOL_SEARCH: 'true' },
  });
  expect((await ended()).live.map(({ matched, choices }) => [matched, choices[0].verdict])).toEqual([
    [0, 'none'],
    [1, 'expected'],
  ]);
  expect([1, 3].map((index) => JSON.stringify(api.requests[index]).includes('close_issue'))).toEqual([false, true]);
});

test('deleting a test stops its runs', async () => {
  const held = gate();
  const { act, file, server } = await started(CLOSE, inTurn([[held, call('close_issue')]]));
  await held.reached;
  await act('tests/remove', { file });
  await held.abandoned;
  expect(server.calls).toEqual([]);
});

test('a start that fails leaves the earlier results', async () => {
  const { workspace, file, start, ended } = await ran(CLOSE, [call('close_issue')]);
  workspace.project.write(`mcp-tests/${file}`, `${CLOSE}live: { allow: mcp__typo }`);
  await start();
  expect(await ended()).toMatchObject({ problem: {}, isStale: true, live: [{ matched: 1 }] });
});

test('a failure of the API is not counted against the model, and ends its runs', async () => {
  const { session, result, api } = await ran(CLOSE, [call('close_issue')], [httpError(401, 'Revoked')], []);
  expect([session.status, result.runs, result.rate, api.requests.length]).toEqual(['failed', 1, 1, 3]);
  expect(result.error).toBeDefined();
});

test('other descriptions are tried side by side, through a client’s profile, and decide nothing', async () => {
  const server = await tracker();
  const api = await standIn(({ messages, tools }) =>
    messages.length > 1
      ? 'Done.'
      : toolUse(tools[tools[0].description.startsWith('Gets rid') ? 0 : 1].name, { id: 'ISS-3' }),
  );
  const project = testProject();
  project.writeServers({ tracker: server.entry });
  project.write('case.yaml', CLOSE);
  project.write('long.yaml', `tracker:\n  close_issue: Gets rid of an issue. ${'More. '.repeat(1000)}`);
  const tried = (...flags) => replay(project, ['--live', '--descriptions', 'long.yaml', ...flags], api.env);

  const few = await tried('--runs', '2');
  expect([few.code, few.stdout]).toEqual([
    1,
    expect.stringMatching(/with long.yaml\s+2 of 2 runs.*Too few runs to tell/s),
  ]);
  expect(api.requests[2].tools[0].description.length).toBeGreaterThan(6000);

  const enough = await tried('--runs', '4', '--as', 'claude-code', '--json');
  expect(JSON.parse(enough.stdout).tests[0]).toMatchObject({
    status: 'failed',
    live: [{ matched: 0 }, { variant: 'long.yaml', matched: 4, comparison: { verdict: 'better' } }],
  });
  expect(api.requests.at(-1).tools[0].description.length).toBeLessThan(5000);

  project.write('long.yaml', 'tracker: { close: Closes }');
  expect((await tried()).stdout).toContain('no connected server has that tool');
});

test('as another client, the model calls a tool by that client’s name for it', async () => {
  const replies = ({ messages, tools }) => (messages.length > 1 ? 'Done.' : toolUse(tools[0].name, { id: 'ISS-3' }));
  const { ended, api } = await started(CLOSE, replies, { client: 'gemini-cli' });
  expect((await ended()).status).toBe('passed');
  expect(api.requests[0].tools[0].name).toBe('mcp_tracker_close_issue');
});

test('each run meets a fresh server, and leaves the one in use alone', async () => {
  const add = toolUse('mcp__todo__add_todo', { text: 'milk' });
  const { ended, api, workspace } = await started(
    'prompt: Add milk\nsteps: [{ server: todo, tool: add_todo, arguments: { text: milk } }]',
    inTurn([add], [add]),
    { runs: 2, servers: { todo: testedServers.todo, broken: { command: 'no-such-program' } } },
  );
  const { status, notes } = await ended();
  expect([status, notes[0].en]).toEqual(['passed', expect.stringContaining('not offered the tools of broken')]);
  const [first, second] = [1, 3].map((index) => api.requests[index].messages.at(-1).content[0].content);
  expect(second).toEqual(first);
  expect(JSON.stringify(await workspace.hub.connection('todo').callTool('list_todos'))).not.toContain('milk');
});

test('the page keeps the chats out of the list until one is continued, and Stop keeps the runs that ended', async () => {
  const held = gate();
  const replies = inTurn([call('close_issue')], [call('close_issue')], [[held]], [], [], []);
  const { act, file, ended, start, workspace } = await started(CLOSE, replies, { runs: 3 });
  await held.reached;
  await expect(start()).rejects.toThrow('already running');
  await act('live/stop', { file });
  const stopped = await ended();
  expect([stopped.status, stopped.live[0].runs]).toEqual(['stopped', 2]);
  expect((await act('chat/list')).chats).toEqual([]);

  const [continued, dropped] = stopped.live[0].details.map(({ chatId }) => chatId);
  expect((await act('chat/get', { id: dropped })).settings).toMatchObject({ permissions: [], allowedTools: [] });
  await act('chat/send', { id: continued, message: { text: 'Why?', attachments: [] } });
  await workspace.agent.ended(continued);
  await start();
  await ended();
  expect((await act('chat/list')).chats.map(({ id }) => id)).toEqual([continued]);
  await expect(act('chat/get', { id: dropped })).rejects.toThrow('no such chat');

  const later = testWorkspace({}, { project: workspace.project });
  const { status } = (await act('live/state', { file })).session;
  expect(await later.act('live/statuses')).toEqual({ [file]: status });
  workspace.project.write(`mcp-tests/${file}`, `${CLOSE}name: Edited`);
  expect(await later.act('live/statuses')).toEqual({});
  expect((await later.act('live/state', { file })).session).toMatchObject({ isStale: true, live: [{ runs: 3 }] });
});

test('two secrets get two variables, and --live gives the model the real one and prints none', async () => {
  const project = written('');
  const save = (password, file) =>
    project.run([
      ...['ask', `Use log_in with password=${password}`, '--allowed-tools', 'mcp__notes'],
      ...['--save-test', file, '--config', project.configFile],
    ]);
  await save('correct-horse', 'other.yaml');
  await save('battery-staple', 'case.yaml');
  expect(project.read('other.yaml')).toContain('password=${env:PASSWORD}\n');
  expect(project.read('case.yaml')).toContain('password=${env:PASSWORD_2}\n');

  const logIn = (password) => [toolUse('mcp__notes__log_in', { password })];
  const api = await standIn(inTurn(logIn('the-real-one'), logIn('a-made-up-one')));
  const { stdout } = await replay(project, ['--live', '--runs', '2', '--json'], {
    ...api.env,
    PASSWORD_2: 'the-real-one',
  });
  expect(JSON.parse(stdout).tests[0].live[0].details.map(({ passed }) => passed)).toEqual([true, false]);
  expect(JSON.stringify(api.requests[0].messages)).toContain('password=the-real-one');
  expect(stdout).not.toMatch(/the-real-one|a-made-up-one/);
});

test('--live gives a step’s answers, and does not count a call that failed', async () => {
  const api = await standIn([
    [toolUse('mcp__notes__rename', {}), toolUse('mcp__todo__complete_todo', { id: 99 })],
    'Done.',
  ]);
  const project = written(`prompt: Go\nsteps:
  - { server: notes, tool: rename, answers: [{ action: accept, content: { name: Ada } }] }
  - { server: todo, tool: complete_todo, arguments: { id: 99 } }`);
  expect(await replay(project, ['--live'], api.env)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('complete_todo failed'),
  });
  expect(JSON.stringify(api.requests[1].messages.at(-1))).toContain('Ada');
});
