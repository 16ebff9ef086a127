import { expect, onTestFinished, test } from 'vitest';
import { replay, written } from '../../testing/saved-tests';
import { startStandIn, toolUse } from '../../testing/stand-in';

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
