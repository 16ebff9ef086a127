import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { isPlugboardError } from '../../contract/errors';
import { parseJson } from '../../contract/json';
import { exampleServer, fixtureServer } from '../../testing/project';
import { startStandIn, toolUse } from '../../testing/stand-in';
import { testProject, testWorkspace } from '../../testing/workspace';
import { equalityFailures } from './expectations';
import { recordTest } from './record';
import { fillIn, toTemplate } from './references';
import { parseTest, printYaml } from './test-format';

const servers = {
  notes: { ...fixtureServer('notes'), env: { NOTES_STYLE: '${STYLE:-old}' } },
  todo: exampleServer('todo'),
};

/** Makes calls, each a function of the texts returned so far, and saves them as case.yaml. */
async function record(...makers) {
  const workspace = testWorkspace({ notes: servers.notes });
  const calls = [];
  for (const make of makers) {
    const [name, args] = make(calls.map(({ result }) => result.content[0].text));
    calls.push({
      server: 'notes',
      kind: 'tool',
      name,
      arguments: args,
      result: await workspace.hub.connection('notes').callTool(name, args),
    });
  }
  workspace.project.write('case.yaml', recordTest(workspace, { name: 'Case', calls }));
  return workspace.project;
}

const replay = (project, flags = [], env = {}) =>
  project.run(['test', 'case.yaml', '--config', project.configFile, ...flags], env);

function written(yaml) {
  const project = testProject();
  project.writeServers(servers);
  project.write('case.yaml', yaml);
  return project;
}

test('a recording passes on a fresh server, with ids fed forward from JSON and from words', async () => {
  const project = await record(
    () => ['create', { text: 'costs ${price}' }],
    ([created]) => ['read', { noteId: JSON.parse(created).id }],
    () => ['jot', { text: 'second' }],
    (texts) => ['read', { noteId: texts[2].slice('Saved as '.length, -1) }],
    () => ['views', {}],
  );
  const yaml = project.read('case.yaml');
  expect(yaml).not.toMatch(/[0-9a-f]{8}-[0-9a-f]{4}/);
  expect(yaml).toContain('views: 9007199254740995\n');
  expect(await replay(project)).toMatchObject({ code: 0, stdout: expect.stringContaining('1 of 1 test passed') });

  project.write('case.yaml', yaml.replace('9007199254740995', '9007199254740996'));
  expect((await replay(project)).stdout).toContain('+views: 9007199254740995');
});

test('ask --save-test writes a test that passes with no model', async () => {
  const project = written('');
  const asking = ['ask', 'Add a todo "buy milk"', '--allowed-tools', 'mcp__todo__*', '--save-test', 'case.yaml'];
  expect((await project.run([...asking, '--config', project.configFile])).code).toBe(0);
  expect(parseTest(project.read('case.yaml')).test.steps).toMatchObject([
    { tool: 'add_todo', arguments: { text: 'buy milk' } },
  ]);
  expect((await replay(project)).code).toBe(0);
});

test('a question that ask declined is declined again in the replay', async () => {
  const project = written('');
  const asking = ['ask', 'Use rename', '--allowed-tools', 'mcp__notes', '--save-test', 'case.yaml'];
  expect((await project.run([...asking, '--config', project.configFile])).stderr).toContain('declined');
  expect(parseTest(project.read('case.yaml')).test.steps).toMatchObject([{ answers: [{ action: 'decline' }] }]);
  expect((await replay(project)).code).toBe(0);
});

test('a secret becomes a variable', async () => {
  const project = await record(() => ['log_in', { password: 'correct-horse' }]);
  expect(project.read('case.yaml')).not.toContain('correct-horse');
  expect(await replay(project)).toMatchObject({ code: 1, stdout: expect.stringContaining('PASSWORD is not set') });
  expect((await replay(project, [], { PASSWORD: 'another-horse' })).code).toBe(0);
  const failing = await replay(project, ['--json', '--junit', 'out.xml'], { PASSWORD: 'a-much-longer-horse' });
  expect(failing.code).toBe(1);
  expect(failing.stdout + project.read('out.xml')).not.toContain('longer-horse');
});

test.each([false, true])(
  'a token from one call is passed to the next, and never written (in words: %s)',
  async (inWords) => {
    let token = '';
    const project = await record(
      () => ['sign_in', { inWords }],
      ([given]) => {
        [token] = /[\w-]+\.signed/.exec(given);
        return ['whoami', { authorization: `Bearer ${token}` }];
      },
    );
    expect(project.read('case.yaml')).not.toContain(token);
    expect(project.read('case.yaml')).toContain('equals: Ada');
    expect(await replay(project)).toMatchObject({ code: 0 });
  },
);

test('the answers to a server’s questions are saved and given again, and a missing one is named', async () => {
  const { act, hub, project } = testWorkspace({ notes: servers.notes });
  const started = act('explorer/start', { item: { server: 'notes', kind: 'tool', name: 'rename' }, arguments: {} });
  await expect.poll(() => hub.questions.pending().length).toBe(1);
  const [{ id, callId }] = hub.questions.pending();
  hub.questions.answer(id, { action: 'accept', content: { name: '${Ada}' } });
  await started;
  await expect.poll(async () => (await act('explorer/run', { id: callId })).status).toBe('ok');
  const yaml = project.read(`mcp-tests/${(await act('tests/saveRun', { id: callId })).file}`);
  project.write('case.yaml', yaml);
  expect(await replay(project)).toMatchObject({ code: 0 });

  const unanswered = yaml.replace(/ {4}answers:\n(?: {6}.*\n)+/, '');
  project.write('case.yaml', unanswered);
  expect(await replay(project, ['--update'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('no answer for'),
  });
  expect(project.read('case.yaml')).toBe(unanswered);
  expect((await project.run(['call', 'notes', 'rename', '--config', project.configFile])).stderr).toContain('declined');
});

test.each([
  [{ id: 'b', at: '2027', items: [{ id: 2 }], gone: 'now' }, true],
  [{ id: 'b', at: '2027', items: [{ id: 2 }] }, true],
  [{ at: '2027', items: [{ id: 2 }] }, false],
  [{ id: 'b', at: null, items: [{ id: 2 }] }, false],
  [{ id: 'b', at: '2027', items: [{ id: '2' }] }, false],
  [{ id: 'b', at: '2027', items: [] }, false],
])('an ignored field may change its value, but not vanish or change its type: %j', (value, passes) => {
  const expected = { equals: { id: 'a', at: '2026', items: [{ id: 1 }], gone: null }, ignore: ['**.id', 'at', 'gone'] };
  expect(equalityFailures(expected, value).length === 0).toBe(passes);
});

test('a changed server fails with diffs and JUnit, and --update accepts it, keeping comments and references', async () => {
  const project = await record(
    () => ['create', { text: '<milk>' }],
    ([created]) => ['read', { noteId: JSON.parse(created).id }],
  );
  project.write('case.yaml', `# Keep me\n${project.read('case.yaml')}`);
  const changed = { STYLE: 'new' };
  const { code, stdout } = await replay(project, ['--junit', 'reports/junit.xml'], changed);
  expect(code).toBe(1);
  expect(stdout).toMatch(/-text: <milk>\n\s+\+text: <MILK>/);
  expect(stdout).toMatch(/-description: Reads a note\n\s+\+description: Fetches a note/);
  expect(project.read('reports/junit.xml')).toMatch(/tests="3" failures="2"[\s\S]*&#60;MILK&#62;/);

  expect((await replay(project, ['--update'], changed)).code).toBe(0);
  expect(project.read('case.yaml')).toMatch(/^# Keep me[\s\S]*id: \$\{noteId\}\n\s+text: <MILK>/);
  expect((await replay(project, [], changed)).code).toBe(0);
});

test('--update ignores a new time, and leaves ignored values alone', async () => {
  const project = written(
    'steps: [{ server: notes, tool: create, arguments: { text: a }, expect: { equals: { id: old, text: a }, ignore: id } }]',
  );
  expect((await replay(project, ['--update'])).code).toBe(0);
  expect(parseTest(project.read('case.yaml')).test.steps[0].expect).toMatchObject({
    equals: { id: 'old' },
    ignore: ['id', 'createdAt'],
  });
  expect((await replay(project)).code).toBe(0);
});

test('an answer that is no longer asked for fails its step', async () => {
  const project = written('steps: [{ server: notes, tool: views, answers: [{ action: decline }] }]');
  expect(await replay(project)).toMatchObject({ code: 1, stdout: expect.stringContaining('more answers (1)') });
});

test('each kind of check can pass and can fail', async () => {
  const checks = [
    ['{ contains: [milk] }', '{ contains: tea }'],
    ['{ matches: "mi.k" }', '{ matches: "^milk" }'],
    ['{ schema: { required: [text] } }', '{ schema: { required: [title] } }'],
    ['{ equals: { text: milk }, ignore: [id, "**.done"] }', '{ equals: { text: milk }, ignore: id }'],
    ['{ error: false }', '{ error: true }'],
  ].flat();
  const steps = checks.map(
    (check) => `  - { server: todo, tool: add_todo, arguments: { text: milk }, expect: ${check} }\n`,
  );
  const project = written(`steps:\n${steps.join('')}
  - { server: todo, resource: "todo://stats", expect: { equals: { total: 10, done: 0, open: 10 } } }
  - { server: todo, prompt: plan_day, expect: { contains: tea } }
  - { server: todo, tool: complete_todo, arguments: { id: 99 }, expect: { error: true, contains: no todo } }
  - { server: todo, tool: list_todos, save: { first: "todos[99].id" } }
  - { server: todo, tool: complete_todo, arguments: { id: "\${first}" } }`);
  const [{ steps: results }] = JSON.parse((await replay(project, ['--json'])).stdout).tests;
  expect(results.map(({ status }) => status)).toEqual([...Array(7).fill(['passed', 'failed']).flat(), 'skipped']);
});

test('a pattern that backtracks is cut off, and an untrusted config starts nothing', async () => {
  const project = written(
    `steps: [{ server: todo, tool: add_todo, arguments: { text: ${'a'.repeat(60)} }, expect: { matches: "(a+)+$" } }]`,
  );
  expect((await replay(project)).stdout).toContain('takes too long');
  expect(await project.run(['test', 'case.yaml'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('--config'),
  });
});

test('--live offers only the named tools, and counts how often each model chose them', async () => {
  let tries = 0;
  const api = await startStandIn({
    replies: ({ model, messages }) => {
      if (messages.length > 1 || (model.includes('haiku') && tries++ > 0)) return 'Done.';
      return [toolUse('mcp__todo__add_todo', { text: model.includes('haiku') ? 'tea' : 'milk' })];
    },
  });
  onTestFinished(() => api.close());
  const project = written('prompt: Add milk\nsteps: [{ server: todo, tool: add_todo, arguments: { text: milk } }]');
  const { code, stdout } = await replay(
    project,
    ['--live', '--runs', '2', '--model', 'claude-sonnet-5-6,claude-haiku-5-5', '--json'],
    api.env,
  );
  expect(code).toBe(1);
  expect(JSON.parse(stdout).tests[0].live).toMatchObject([
    { model: 'claude-sonnet-5-6', matched: 2, sameArguments: 2, misses: [] },
    {
      model: 'claude-haiku-5-5',
      matched: 1,
      sameArguments: 0,
      misses: [{ reason: 'Did not call add_todo', count: 1 }],
    },
  ]);
  const offered = api.requests.flatMap((request) => (request.body ?? request).tools ?? []).map(({ name }) => name);
  expect(new Set(offered)).toEqual(new Set(['mcp__todo__add_todo']));
});

test('two secrets get two variables, and --live gives the model the real one', async () => {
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

  const api = await startStandIn({ replies: [[toolUse('mcp__notes__log_in', { password: 'a' })], 'Done.'] });
  onTestFinished(() => api.close());
  expect((await replay(project, ['--live'], { ...api.env, PASSWORD_2: 'the-real-one' })).code).toBe(0);
  expect(JSON.stringify(api.requests[0].messages)).toContain('password=the-real-one');
});

test('--live gives a step’s answers, and does not count a call that failed', async () => {
  const api = await startStandIn({
    replies: [[toolUse('mcp__notes__rename', {}), toolUse('mcp__todo__complete_todo', { id: 99 })], 'Done.'],
  });
  onTestFinished(() => api.close());
  const project = written(`prompt: Go\nsteps:
  - { server: notes, tool: rename, answers: [{ action: accept, content: { name: Ada } }] }
  - { server: todo, tool: complete_todo }`);
  expect(await replay(project, ['--live'], api.env)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('complete_todo failed'),
  });
  expect(JSON.stringify(api.requests[1].messages.at(-1))).toContain('Ada');
});

test.each([
  ['steps:\n  - server: a\n    tool: b\n    expects: {}', /^Line 4: steps.0.expects/],
  ['steps:\n  - server: a', /^Line 2: .*exactly one of/],
  ['steps:\n\t- server: a', /^Line 2: Tabs/],
  ['steps:\n  - { server: a, tool: b, arguments: { zip: 007 } }', /^Line 2: 007 could be a number or text/],
  ['steps:\n  - { server: a, tool: b, expect: { matches: "(" } }', /^Line 2: .*Invalid regular expression/],
  ['steps:\n  - { server: a, tool: b, arguments: &loop { again: *loop } }', /^Line 2: An alias/],
  ['', /^Line 1: A test needs "steps:"/],
  ['name:\u00a0a\nsteps: []', /^Line 1: U\+00A0 only looks like/],
  ['steps:\n  - server: a\n    tool：b', /^Line 3: ： only looks like/],
])('a faulty file is refused with its line: %j', (yaml, message) => {
  expect(() => parseTest(yaml)).toThrow(message);
});

test('the results are printed even if the JUnit report cannot be written', async () => {
  const project = testProject();
  project.writeServers({ todo: exampleServer('todo') });
  project.write('case.yaml', 'steps: [{ server: todo, tool: list_todos }]');
  expect(await replay(project, ['--junit', '.'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('1 of 1 test passed'),
    stderr: expect.stringContaining('is a folder'),
  });
});

test('old line endings and fields left blank are read', () => {
  expect(parseTest('name:\rprompt:\rsteps:\r  - server: a\r    tool: b\r').test).toEqual({
    steps: [{ server: 'a', tool: 'b' }],
  });
});

test.each([
  ['expect: { error: maybe }', '应为 boolean'],
  ['expects: {}', '未知的键'],
])('a fault is named in Chinese too: %s', (field, words) => {
  expect(() => parseTest(`steps: [{ server: a, tool: b, ${field} }]`)).toThrow(
    expect.objectContaining({ text: expect.objectContaining({ zh: expect.stringContaining(words) }) }),
  );
});

test('any value survives being recorded, written, read and filled in', () => {
  const text = fc.string({ unit: fc.constantFrom('$', '{', '}', 'a', '${', '\n', ' ', ':', '#', '007', '文') });
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), text), (generated) => {
      const value = parseJson(JSON.stringify({ value: generated }));
      const yaml = printYaml({ steps: [{ server: 's', tool: 't', arguments: toTemplate(value, new Map()) }] });
      expect(fillIn(parseTest(yaml).test.steps[0].arguments, () => 'a reference')).toEqual(value);
    }),
    { seed: 11, numRuns: 400, examples: [[' \n'], [{ '<<': 1 }]] },
  );
});

test('a damaged file is read or refused, and never crashes the reader', () => {
  const sample =
    'name: a\nsteps:\n  - &s { server: a, tool: b, save: { id: id }, expect: { equals: [1, "x"] } }\n  - *s\n';
  fc.assert(
    fc.property(
      fc.nat(sample.length),
      fc.nat(8),
      fc.string({ unit: fc.constantFrom(...'&*!|>{}[]:-?\n "\'<%s1') }),
      (at, cut, noise) => {
        try {
          expect(parseTest(sample.slice(0, at) + noise + sample.slice(at + cut)).test.steps.length).toBeGreaterThan(0);
        } catch (error) {
          expect(isPlugboardError(error), error.stack).toBe(true);
        }
      },
    ),
    { seed: 12, numRuns: 600 },
  );
});

test('the page reaches only the tests folder, and runs only what it has shown', async () => {
  const { act, project } = testWorkspace();
  project.write('mcp-tests/a.yaml', 'steps: [{ server: a, tool: b }]');
  symlinkSync(project.write('private.yaml', 'x: 1'), project.path('mcp-tests/link.yaml'));
  for (const file of ['../private.yaml', 'link.yaml', project.path('.mcp.json')]) {
    await expect(act('tests/read', { file })).rejects.toThrow(/must be a .yaml file in mcp-tests/);
  }
  const { revision } = await act('tests/read', { file: 'a.yaml' });
  project.write('mcp-tests/a.yaml', 'steps: [{ server: a, tool: drop_everything }]');
  await expect(act('tests/run', { file: 'a.yaml', revision })).rejects.toThrow(/has changed/);
  await expect(act('tests/write', { file: 'a.yaml', revision, text: '' })).rejects.toThrow(/has changed/);
});
