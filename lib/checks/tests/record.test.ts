import { expect, test } from 'vitest';
import { fixtureServer, publishedServer } from '../../testing/project';
import { record, replay, testedServers, written } from '../../testing/saved-tests';
import { testWorkspace } from '../../testing/workspace';
import { recordTest } from './record';
import { parseTest } from './test-format';

test('a recording passes on a fresh server, with ids fed forward from JSON and from words', async () => {
  const project = await record(
    () => ['create', { text: 'costs ${price}' }],
    ([created]) => ['read', { noteId: JSON.parse(created).id }],
    () => ['jot', { text: 'second' }],
    (texts) => ['read', { noteId: texts[2].slice('Saved as '.length, -1) }],
    () => ['views', {}],
  );
  const yaml = project.read('case.yaml');
  expect(yaml).not.toMatch(/noteId: [0-9a-f]{8}-[0-9a-f]{4}/);
  expect(yaml).toContain('views: 9007199254740995\n');
  expect(await replay(project)).toMatchObject({ code: 0, stdout: expect.stringContaining('1 of 1 test passed') });

  project.write('case.yaml', yaml.replace('9007199254740995', '9007199254740996'));
  expect((await replay(project)).stdout).toContain('+views: 9007199254740995');
});

test('ask --save-test writes a test that passes with no model', async () => {
  const project = written('');
  const asking = ['ask', 'Add a todo "buy milk"', '--allowed-tools', 'mcp__todo__*', '--save-test', 'case.yaml'];
  expect((await project.run([...asking, '--config', project.configFile])).code).toBe(0);
  expect((await parseTest(project.read('case.yaml'))).test.steps).toMatchObject([
    { tool: 'add_todo', arguments: { text: 'buy milk' } },
  ]);
  expect((await replay(project)).code).toBe(0);
  expect(project.read('mcp-tests/todo.snapshot.json')).toContain('add_todo');

  project.write('case.yaml', '# Mine');
  const again = await project.run([...asking, '--config', project.configFile]);
  expect(again).toMatchObject({ code: 1, stderr: expect.stringMatching(/^plugboard: .*already exists[^\n]*\n$/) });
  expect(project.read('case.yaml')).toBe('# Mine');
});

test('a question that ask declined is declined again in the replay', async () => {
  const project = written('');
  const asking = ['ask', 'Use rename', '--allowed-tools', 'mcp__notes', '--save-test', 'case.yaml'];
  expect((await project.run([...asking, '--config', project.configFile])).stderr).toContain('declined');
  expect((await parseTest(project.read('case.yaml'))).test.steps).toMatchObject([{ answers: [{ action: 'decline' }] }]);
  expect((await replay(project)).code).toBe(0);
});

test('a secret becomes a variable', async () => {
  const project = await record(() => ['log_in', { password: 'correct-horse' }]);
  expect(project.read('case.yaml')).not.toContain('correct-horse');
  expect((await replay(project)).code).toBe(0);
  const elsewhere = written(project.read('case.yaml'));
  expect(await replay(elsewhere)).toMatchObject({ code: 1, stdout: expect.stringContaining('PASSWORD is not set') });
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
  const { act, hub, project } = testWorkspace({ notes: testedServers.notes });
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

test('a field that the person cleared is not sent, then or by the saved test', async () => {
  const servers = { modern: fixtureServer('modern') };
  const { act, hub, project } = testWorkspace(servers);
  const item = { server: 'modern', kind: 'tool', name: 'ask_name' };
  const started = act('explorer/start', { item, arguments: {} });
  await expect.poll(() => hub.questions.pending().length).toBe(1);
  const [{ id, callId }] = hub.questions.pending();
  await act('servers/answer', { id, answer: { action: 'accept', content: { name: 'Ada' } } });
  await started;
  await expect.poll(async () => (await act('explorer/run', { id: callId })).status).toBe('ok');
  const yaml = project.read(`mcp-tests/${(await act('tests/saveRun', { id: callId })).file}`);
  expect(yaml).toContain('undefined, Ada!');
  const replayed = (text) =>
    project.run(['test', project.write('case.yaml', text), '--config', project.writeServers(servers)]);
  expect(await replayed(yaml)).toMatchObject({ code: 0 });

  const withDefaults = yaml.replace(/^ *defaults: false\n/m, '').replace('undefined, Ada!', 'Hello, Ada!');
  expect(await replayed(withDefaults)).toMatchObject({ code: 0 });
});

test("a test that names the project's files passes in a copy of the project", async () => {
  const [project, copy] = [written(''), written('')];
  for (const each of [project, copy]) {
    each.writeServers({ files: publishedServer('filesystem', '.') });
    each.write('plan.txt', `In ${each.dir}/docs, not in ${project.dir}-shared or https://example.com${project.dir}`);
  }
  const text = `call read_text_file ${JSON.stringify({ path: project.path('plan.txt') })}`;
  const saving = ['--allowed-tools', 'mcp__files', '--save-test', 'case.yaml', '--config', project.configFile];
  await project.run(['ask', text, ...saving]);
  copy.write('case.yaml', project.read('case.yaml'));
  expect(copy.read('case.yaml')).toContain('path: ${env:workspaceFolder}');
  expect(await replay(copy)).toMatchObject({ code: 0, stdout: expect.stringContaining('1 of 1 test passed') });
});

async function recordedSteps(...calls) {
  const made = calls.map(([given, answer]) => {
    const text = typeof answer === 'string' ? answer : JSON.stringify(answer);
    return { server: 's', kind: 'tool', name: 't', arguments: given, result: { content: [{ type: 'text', text }] } };
  });
  const { yaml } = await recordTest(testWorkspace({}), { name: 'Case', calls: made });
  return (await parseTest(yaml)).test.steps;
}

test('a short id is fed forward whatever its field is called, and stands for itself only as a whole word', async () => {
  const steps = await recordedSteps(
    [{}, { loan: 'L-1', shelves: ['S-1'] }],
    [{ loan: 'L-1', shelf: 'S-1' }, 'Fine F-2 is for L-1, not L-10 or XL-1.'],
    [{ fine: 'F-2' }, { paidFor: 'L-1' }],
  );
  expect(steps).toMatchObject([
    { save: { loan: 'loan' } },
    {
      arguments: { loan: '${loan}', shelf: 'S-1' },
      save: { fine: { pattern: expect.stringContaining('Fine') } },
      expect: { equals: 'Fine ${fine} is for ${loan}, not L-10 or XL-1.' },
    },
    { arguments: { fine: '${fine}' }, expect: { equals: { paidFor: '${loan}' } } },
  ]);
});
