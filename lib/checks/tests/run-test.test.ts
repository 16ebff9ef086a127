import { expect, test } from 'vitest';
import { fixtureServer } from '../../testing/project';
import { testWorkspace } from '../../testing/workspace';
import { loadTest } from './load-test';
import { recordTest, writeNewTest } from './record';
import { runTest } from './run-test';

/** A project whose one server can be switched to its new style. */
function fickleProject() {
  const entry = (style) => ({ fickle: { ...fixtureServer('fickle'), env: { FICKLE_STYLE: style } } });
  const workspace = testWorkspace(entry('old'), { env: { WHO: 'Ada' } });
  const { project, hub } = workspace;
  const path = project.path('case.yaml');
  return {
    ...project,
    change: () => project.writeServers(entry('new')),
    async record(name) {
      const result = await hub.connection('fickle').callTool(name, {});
      const calls = [{ server: 'fickle', kind: 'tool', name, arguments: {}, result }];
      await writeNewTest(path, await recordTest(workspace, { name, calls }));
    },
    steps: (...steps) =>
      project.write('case.yaml', `steps:\n${steps.map((step) => `  - { server: fickle, ${step} }\n`).join('')}`),
    expectation: async () => (await loadTest(path)).test.steps[0].expect,
    run: (update) => runTest(path, 'case.yaml', { ...workspace, signal: new AbortController().signal, update }),
  };
}

const said = ({ failures }) => failures.map(({ summary }) => summary.en).join('\n');

test('a crash just after a reply fails that step and no other, also when it is the last', async () => {
  const project = fickleProject();
  project.steps('tool: upload', 'tool: crash_soon', 'tool: upload');
  const { steps } = await project.run();
  expect(steps.map(({ status }) => status)).toEqual(['passed', 'failed', 'skipped']);
  expect(said(steps[1])).toMatch(/answered, and then went down[\s\S]*The cache is gone/);
  project.steps('tool: crash_soon, expect: { error: allowed }');
  expect((await project.run()).status).toBe('failed');
});

test('a refusal is an error that a step can expect, and an unhandled exception is not', async () => {
  const project = fickleProject();
  const cases = [true, 'allowed'].flatMap((error) =>
    ['known', 'refused', 'other'].map(
      (key) => `tool: look_up, arguments: { key: ${key} }, expect: { error: ${error} }`,
    ),
  );
  project.steps(...cases);
  const { steps } = await project.run();
  expect(steps.map(({ status }) => status)).toEqual(['failed', 'passed', 'failed', 'passed', 'passed', 'failed']);
  expect(said(steps[2])).toMatch(/unhandled exception.*Cannot read properties of undefined/);
  expect(steps[2].stderr).toEqual(['Looking up other']);
});

test('maxTokens bounds what a model would get, and contains compares text as it is written', async () => {
  const project = fickleProject();
  project.change();
  const checks = ['maxTokens: 15', 'maxTokens: 14', 'contains: 1.15', 'contains: 1.10'];
  project.steps(...checks.map((check) => `tool: greet, arguments: { name: Ada }, expect: { ${check} }`));
  const { steps } = await project.run();
  expect(steps.map(({ status }) => status)).toEqual(['passed', 'failed', 'passed', 'failed']);
  expect(said(steps[1])).toBe('The model would get about 15 tokens, and the test allows 14.');
});

test('clock readings and ids inside texts may differ, and the text around them may not', async () => {
  const project = fickleProject();
  await project.record('upload');
  expect(await project.expectation()).toMatchObject({
    equals: {
      note: expect.stringMatching(/^Stored at \d/),
    },
    made: [expect.any(String), expect.stringMatching(/^a1b2/)],
    uptime: expect.any(Number),
  });
  expect((await project.run()).status).toBe('passed');
  project.change();
  expect((await project.run()).status).toBe('failed');
});

test('--update runs the test again, and stops checking only what differs between the two runs', async () => {
  const project = fickleProject();
  project.steps('tool: measure, expect: { equals: {} }');
  expect(await project.run(true)).toMatchObject({ status: 'passed', updated: true, steps: [{ loosened: true }] });
  expect(await project.expectation()).toMatchObject({
    equals: { note: 'Process ${any:number} is well' },
    ignore: ['pid'],
  });
  expect((await project.run()).status).toBe('passed');
});

test('a large result is kept whole beside the test, shows its change, and can be updated', async () => {
  const project = fickleProject();
  await project.record('report');
  expect(project.read('case.yaml').length).toBeLessThan(200);
  project.change();
  const [failure] = (await project.run()).steps[0].failures;
  expect([failure.expected, failure.actual]).toEqual(
    ['fine', 'late'].map((word) => expect.stringContaining(`row 29000 is ${word}`)),
  );
  expect((await project.run(true)).status).toBe('passed');
  expect(project.read('case.results.json')).toContain('row 29000 is late');
  project.write('case.results.json', '{}');
  expect(said(await project.run())).toContain('"step-1" is missing from case.results.json');
});

test('--update keeps comments and variables, and refuses to edit what an anchor shares', async () => {
  const project = fickleProject();
  project.change();
  const step = '  - server: fickle\n    tool: greet\n    arguments: { name: "${env:WHO}" }\n    expect:';
  const fields = [
    '# Polite',
    'text: Hello, ${env:WHO} # to all',
    'name: ${env:WHO}',
    'old: true # for now',
    'version: "1.15"',
  ];
  project.write('case.yaml', `steps:\n${step}\n      equals:\n${fields.map((line) => `        ${line}\n`).join('')}`);
  expect((await project.run(true)).status).toBe('passed');
  expect((await project.expectation()).equals).toEqual({ text: 'Hi, ${env:WHO}', name: '${env:WHO}', version: '1.15' });
  for (const comment of ['# Polite', '# to all', '# for now']) expect(project.read('case.yaml')).toContain(comment);

  for (const [first, second] of [
    [' &same { equals: a }', ' *same'],
    [' { equals: { text: &same a } }', ' { equals: { name: *same } }'],
    [' &same { equals: a }', ' { <<: *same }'],
  ]) {
    const shared = `steps:\n${step}${first}\n${step}${second}\n`;
    project.write('case.yaml', shared);
    expect(said(await project.run(true))).toMatch(/steps\[0\].expect was not updated.*\n.*steps\[1\]/);
    expect(project.read('case.yaml')).toBe(shared);
  }
});

test('the tools of a test in format 1 fail it by a breaking change, and not by wording', async () => {
  const project = fickleProject();
  const withTool = (name, parameter) =>
    project.write(
      'case.yaml',
      `steps: [{ server: fickle, tool: upload }]
tools:
  - server: fickle
    name: ${name}
    description: Says hello
    inputSchema: { type: object, properties: { ${parameter}: { type: string } }, required: [${parameter}] }`,
    );
  withTool('greet', 'name');
  expect(await project.run()).toMatchObject({ status: 'passed', changes: [{ tool: 'greet', kind: 'wording' }] });
  withTool('wave', 'name');
  expect(said(await project.run())).toContain('no longer has the tool wave');
  withTool('greet', 'who');
  expect(said(await project.run())).toContain('The parameter "who" was removed.');
  expect((await project.run(true)).status).toBe('passed');
  expect(project.read('case.yaml')).not.toMatch(/who|Says hello/);
});

test('a chat of 3,000 calls makes a test that can be read back, with every id fed forward', async () => {
  const workspace = testWorkspace();
  const calls = Array.from({ length: 3000 }, (_, index) => {
    const rows = Array.from({ length: 20 }, (_, row) => ({ title: `Row ${row}`, done: false }));
    const text = JSON.stringify({ id: `item-${index}`, rows });
    const result = { content: [{ type: 'text', text }] };
    return { server: 's', kind: 'tool', name: 'next', arguments: { after: `item-${index - 1}` }, result };
  });
  const path = workspace.project.path('long.yaml');
  await writeNewTest(path, await recordTest(workspace, { name: 'Long', calls }));
  const [before, last] = (await loadTest(path)).test.steps.slice(-2);
  expect(last.arguments.after).toBe(`\${${Object.keys(before.save)[0]}}`);
  expect(last.expect.equals.rows).toHaveLength(20);
});
