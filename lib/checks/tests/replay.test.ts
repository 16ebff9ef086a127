import { expect, test } from 'vitest';
import { scripted } from '../../testing/chat';
import { exampleServer } from '../../testing/project';
import { record, replay, written } from '../../testing/saved-tests';
import { plainTool, said } from '../../testing/scripted-server';
import { testProject, testWorkspace } from '../../testing/workspace';
import { equalityFailures } from './expectations';
import { recordTest } from './record';
import { KnownValues } from './references';
import { parseTest } from './test-format';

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
  expect(project.read('reports/junit.xml')).toMatch(/tests="2" failures="1"[\s\S]*&#60;MILK&#62;/);

  expect((await replay(project, ['--update'], changed)).code).toBe(0);
  expect(project.read('case.yaml')).toMatch(/^# Keep me[\s\S]*id: \$\{noteId\}\n\s+text: <MILK>/);
  expect((await replay(project, [], changed)).code).toBe(0);
});

test('--update lets a new time follow the clock, and leaves ignored values alone', async () => {
  const project = written(
    'steps: [{ server: notes, tool: create, arguments: { text: a }, expect: { equals: { id: old, text: a }, ignore: id } }]',
  );
  expect((await replay(project, ['--update'])).code).toBe(0);
  expect((await parseTest(project.read('case.yaml'))).test.steps[0].expect).toMatchObject({
    equals: { id: 'old' },
    ignore: ['id'],
    savedAt: expect.any(String),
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

test('an id that the server failed to make is not saved, unless the step sent that word', async () => {
  const s = await scripted({ tools: [plainTool('make')] });
  const ids = ['exp_7', 'undefined-name', '', 'exp_undefined'];
  const answers = ids.map((id) => said(JSON.stringify({ id })));
  s.answer = () => answers.shift();
  const project = testProject();
  project.writeServers({ s: s.entry });
  const steps = ids.map((_, index) => ({
    ...{ server: 's', tool: 'make', arguments: { title: index === 1 ? 'Undefined name' : 'Taxi' } },
    ...{ save: { made: 'id' }, expect: { equals: { id: '${made}' } } },
  }));
  project.write('case.yaml', JSON.stringify({ steps }));
  const [{ steps: results }] = JSON.parse((await replay(project, ['--json'])).stdout).tests;
  expect(results.map(({ status }) => status)).toEqual(['passed', 'passed', 'failed', 'failed']);
  expect(JSON.stringify(results[3].failures)).toContain('in place of an id');
});

test('a date that a step sent and got back may not follow the clock, though others of that day may', async () => {
  const [then, now] = [Date.now() - 70 * 86_400_000, Date.now()].map((ms) => new Date(ms).toISOString());
  const [sent, moved] = [then, now].map((time) => time.slice(0, 10));
  const cases = [
    [{ date: sent, created: sent }, { date: sent, created: moved }, 'passed'],
    [{ date: sent, created: sent }, { date: moved, created: moved }, 'failed'],
    [{ match: { date: sent } }, { match: { date: moved } }, 'failed'],
    [{ date: sent, log: { date: sent } }, { date: sent, log: { date: moved } }, 'passed'],
    ...['T00:00:00.000Z', 'T08:00+08:00'].flatMap((clock) => [
      [{ date: sent + clock, created: sent + clock }, { date: sent + clock, created: moved + clock }, 'passed'],
      [{ date: sent + clock }, { date: moved + clock }, 'failed'],
    ]),
    [{ date: Date.parse(sent) }, { date: Date.parse(moved) }, 'failed'],
    [{ date: then }, { date: now }, 'passed'],
  ];
  const s = await scripted({ tools: [plainTool('schedule')] });
  const answers = cases.map(([, answer]) => said(JSON.stringify(answer)));
  s.answer = () => answers.shift();
  const project = testProject();
  project.writeServers({ s: s.entry });
  const call = { server: 's', tool: 'schedule', arguments: { date: sent } };
  const steps = cases.map(([equals]) => ({ ...call, expect: { equals, savedAt: then } }));
  project.write('case.yaml', JSON.stringify({ steps }));
  const [{ steps: results }] = JSON.parse((await replay(project, ['--json'])).stdout).tests;
  expect(results.map(({ status }) => status)).toEqual(cases.map(([, , status]) => status));
});

test('a day that was fed forward is still held to the clock in results, also after --update', async () => {
  const s = await scripted({ tools: [plainTool('sow')] });
  const workspace = testWorkspace({ s: s.entry });
  const { project } = workspace;
  const day = (ms) => new Date(ms).toISOString().slice(0, 10);
  const sown = (ms, more = {}) => said(JSON.stringify({ on: day(ms), at: new Date(ms).toISOString(), ...more }));
  const at = Date.now() - 70.3 * 86_400_000;
  const call = { server: 's', kind: 'tool', name: 'sow', result: sown(at), at };
  const calls = [{}, { day: day(at) }].map((given) => ({ ...call, arguments: given }));
  project.write('case.yaml', (await recordTest(workspace, { name: 'Case', calls })).yaml);
  s.answer = () => sown(Date.now());
  expect((await replay(project)).code).toBe(0);
  s.answer = () => sown(Date.now(), { crop: 'kale' });
  expect((await replay(project, ['--update'])).code).toBe(0);
  expect(project.read('case.yaml').match(/\$\{day\}/g)).toHaveLength(1);
});

test('a saved value is no part of a time in a result, though it may be of one that is sent', () => {
  const known = new KnownValues();
  known.set('month', '2027-01');
  const text = 'Report 2027-01, made on 2027-01-05';
  expect(known.toExpected(text)).toBe('Report ${month}, made on 2027-01-05');
  expect(known.toTemplate(text)).toBe('Report ${month}, made on ${month}-05');
});

test.each([
  ['log_watering', 'kept'],
  ['get_weather', 'new'],
])('--update after a call of %s that has begun to fail leaves the next result %s', async (tool, expected) => {
  const s = await scripted({ tools: [plainTool(tool), plainTool('list')] });
  let calls = 0;
  s.answer = () => (calls++ % 3 === 1 ? { ...said('Refused'), isError: true } : said('new'));
  const project = testProject();
  project.writeServers({ s: s.entry });
  const step = (name, equals) => ({ server: 's', tool: name, expect: { equals } });
  project.write(
    'case.yaml',
    JSON.stringify({ steps: [step('list', 'old'), step(tool, 'Done'), step('list', 'kept')] }),
  );
  expect((await replay(project, ['--update'])).code).toBe(1);
  const { steps } = (await parseTest(project.read('case.yaml'))).test;
  expect(steps.map((each) => each.expect.equals)).toEqual(['new', 'Done', expected]);
});
