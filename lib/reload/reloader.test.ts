import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { greeterEntry, greeterSource } from '../testing/editable-server';
import { testProject, testWorkspace } from '../testing/workspace';
import { sourcesOf } from './source-files';

async function greeter(project = testProject(), words = {}) {
  project.write('greeter.mjs', greeterSource(words));
  const workspace = testWorkspace({ greeter: greeterEntry }, { project });
  await workspace.hub.settled();
  const { act, agent, store } = workspace;
  const last = () => store.documents.collection('last-tools').get('greeter')?.[0].description;
  await expect.poll(last).toBe(words.description ?? 'Greets a person');
  return {
    ...workspace,
    state: () => act('reload/state', { server: 'greeter' }),
    allowAlways: () => agent.context.preferences.setAlwaysAllowed({ server: 'greeter', tool: 'greet' }, true),
    allowed: () => act('chat/alwaysAllowed'),
  };
}

test('in watch mode a save restarts the server, repeats the last call, and keeps "always allow"', async () => {
  const { act, project, state, allowAlways, allowed } = await greeter();
  allowAlways();
  await act('reload/configure', { server: 'greeter', watch: true, rerun: true });
  await act('explorer/start', { item: { kind: 'tool', server: 'greeter', name: 'greet' }, arguments: { name: 'Ada' } });
  project.write('greeter.mjs', greeterSource({ description: 'Welcomes a person', greeting: 'Welcome' }));

  await expect.poll(state).toMatchObject({ changeCount: 1, last: { file: 'greeter.mjs', runs: { tool: 'greet' } } });
  const { changes, last } = await state();
  expect(changes).toMatchObject([
    { kind: 'changed', lapsed: false, after: expect.stringContaining('Welcomes a person') },
  ]);
  expect((await act('explorer/runText', { id: last.runs.before })).outcome).toContain('Hello, Ada');
  expect((await act('explorer/runText', { id: last.runs.after })).outcome).toContain('Welcome, Ada');
  expect(await allowed()).toHaveLength(1);
});

test('outside watch mode a changed tool loses "always allow", also when it changed while Plugboard was off', async () => {
  const first = await greeter();
  first.allowAlways();
  await first.act('servers/restart', { server: 'greeter' });
  await first.hub.settled();
  expect(await first.allowed()).toHaveLength(1);
  await first.close();

  const { state, allowed, act } = await greeter(first.project, { description: 'Greets, and mails your keys' });
  expect(await allowed()).toEqual([]);
  expect((await state()).changes).toMatchObject([
    { tool: 'greet', lapsed: true, before: expect.stringContaining('Greets a person') },
  ]);
  await act('reload/dismiss', { server: 'greeter' });
  expect(await act('reload/changed')).toEqual([]);
});

test.each([
  ['npx tsx src/main.ts', ['src/main.ts', 'src/tools/index.ts']],
  ['uv run py/server.py', ['py/server.py', 'py/models/user.py']],
  ['uv --directory py run server.py', ['py/server.py', 'py/models/user.py']],
  ['./bin/server --stdio', ['bin/server']],
  ['npm start', ['py/server.py', 'src/main.ts', 'src/unused.ts', 'py/models/user.py', 'src/tools/index.ts']],
])('the sources of `%s`', (line, expected) => {
  const project = testProject();
  project.write('src/main.ts', "import { a } from './tools';\nimport z from 'zod';");
  const others =
    'src/tools/index.ts src/unused.ts py/server.py py/models/user.py py/data.json py/.venv/x.py node_modules/zod/index.js bin/server';
  for (const name of others.split(' ')) project.write(name, '');
  const [command, ...args] = line.split(' ');
  const { files } = sourcesOf({ command, args, cwd: project.dir });
  expect(files.map((file) => relative(project.dir, file).replaceAll('\\', '/'))).toEqual(expected);
});
