import { rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { policyFor } from '../agent/permissions/policy';
import { digest } from '../config/launch/digest';
import { initialSettings } from '../contract/chat/settings';
import { greeterEntry, greeterSource } from '../testing/editable-server';
import { testProject, testWorkspace } from '../testing/workspace';
import { sourcesOf } from './source-files';

const greet = { kind: 'tool', server: 'greeter', name: 'greet' };

async function greeter(project = testProject(), words = {}) {
  project.write('greeter.mjs', greeterSource(words));
  const workspace = testWorkspace({ greeter: greeterEntry }, { project });
  await workspace.hub.settled();
  const { act, agent, store } = workspace;
  const file = join(store.folder, 'last-tools', `${digest('greeter')}.json`);
  const last = async () => JSON.parse(await readFile(file, 'utf8'))[0].description;
  await expect.poll(last).toBe(words.description ?? 'Greets a person');
  return {
    ...workspace,
    state: () => act('reload/state', { server: 'greeter' }),
    allowAlways() {
      const policy = policyFor(agent.context, initialSettings);
      agent.context.grants.give(policy.subject('greeter', policy.findTool('greeter', 'greet')));
    },
    allowed: () => act('chat/alwaysAllowed'),
  };
}

test('in watch mode a save restarts the server, repeats the last call, and keeps "always allow"', async () => {
  const { act, project, state, allowAlways, allowed } = await greeter();
  allowAlways();
  await act('reload/configure', { server: 'greeter', watch: true, rerun: true });
  await act('explorer/start', { item: greet, arguments: { name: 'Ada' } });
  project.write('greeter.mjs', greeterSource({ description: 'Welcomes a person', greeting: 'Welcome' }));

  await expect.poll(state).toMatchObject({ changeCount: 1, last: { file: 'greeter.mjs', runs: { tool: 'greet' } } });
  const { changes, last } = await state();
  expect(changes).toMatchObject([
    {
      kind: 'changed',
      changes: [{ kind: 'wording' }],
      lapsed: false,
      after: expect.stringContaining('Welcomes a person'),
    },
  ]);
  expect((await act('explorer/runText', { id: last.runs.before })).outcome).toContain('Hello, Ada');
  expect((await act('explorer/runText', { id: last.runs.after })).outcome).toContain('Welcome, Ada');
  expect(await allowed()).toHaveLength(1);
});

test("a formatter's save keeps what the save before it changed", async () => {
  const { act, project, state } = await greeter();
  await act('reload/configure', { server: 'greeter', watch: true, rerun: true });
  const { id } = await act('explorer/start', { item: greet, arguments: { name: 'Ada' } });
  const source = greeterSource({ description: 'Welcomes a person', greeting: 'Welcome' });
  project.write('greeter.mjs', source);
  await expect.poll(state).toMatchObject({ files: ['greeter.mjs'], changeCount: 1, last: { runs: { before: id } } });
  const { after } = (await state()).last.runs;
  project.write('greeter.mjs', `${source}\n`);
  await expect.poll(async () => (await state()).last.runs?.after ?? after).not.toBe(after);
  expect((await state()).last.runs.before).toBe(id);
  // The next restart takes note of the tools at once.
  const { at } = (await state()).last;
  project.write('greeter.mjs', `${source}\n\n`);
  await expect.poll(async () => (await state()).last.at).not.toBe(at);
  expect((await state()).changeCount).toBe(1);
});

test('a server that runs built code follows the build, and comes back after its output was removed', async () => {
  const project = testProject();
  project.write('package.json', JSON.stringify({ type: 'module', scripts: { start: 'node dist/index.js' } }));
  project.write('src/index.ts', '');
  project.write('dist/index.js', greeterSource());
  const { act, hub } = testWorkspace({ greeter: { command: 'npm', args: ['start', '--silent'] } }, { project });
  await hub.settled();
  await act('reload/configure', { server: 'greeter', watch: true });
  rmSync(project.path('dist/index.js'));
  await expect.poll(() => hub.connection('greeter').status).toBe('failed');
  project.write('dist/index.js', greeterSource({ description: 'Built again' }));
  await expect.poll(() => hub.connection('greeter').catalogue.tools[0]?.description).toBe('Built again');
});

/** A greeter whose every call adds to a file that it imports. `writes()` counts the calls. */
async function writer(file) {
  const made = await greeter();
  const { act, project, hub, state } = made;
  const save = (greeting) =>
    project.write(
      'greeter.mjs',
      `import { appendFileSync } from 'node:fs';\nconst load = () => import('./${file}');\n${greeterSource({
        greeting: `' + (appendFileSync('${file}', ' ') ?? '${greeting}') + '`,
      })}`,
    );
  /** Resolves once the server is up again after a change to this file, and whatever followed from it has begun. */
  async function reloadedFor(name, since) {
    await expect.poll(async () => (await state()).last).toSatisfy((last) => last?.file === name && last.at > since);
    await hub.connection('greeter').listed();
    return act('explorer/history', { item: greet });
  }
  project.write(file, '');
  save('Hello');
  await act('servers/restart', { server: 'greeter' });
  await act('reload/configure', { server: 'greeter', watch: true, rerun: true });
  return { ...made, save, reloadedFor, writes: () => project.read(file).length };
}

test('a call that writes JSON which its server imports is repeated only for a save of the code', async () => {
  const { act, state, save, reloadedFor, writes } = await writer('data.json');
  const { id } = await act('explorer/start', { item: greet, arguments: { name: 'Ada' } });
  expect([(await reloadedFor('data.json', 0)).length, writes()]).toEqual([1, 1]);

  await act('explorer/saveRun', { id, saved: { name: 'A saved run is still the last call' } });
  const { at } = (await state()).last;
  save('Welcome');
  expect([(await reloadedFor('data.json', at)).length, writes()]).toEqual([2, 2]);
  expect((await state()).last.runs).toMatchObject({ before: id });
});

test('a repeated call that writes code is not repeated for that', async () => {
  const { act, state, reloadedFor, writes } = await writer('made.mjs');
  await act('explorer/start', { item: greet, arguments: { name: 'Ada' } });
  await expect.poll(writes).toBe(2);
  const [{ startedAt }] = await act('explorer/history', { item: greet });
  expect(await reloadedFor('made.mjs', startedAt - 1)).toHaveLength(2);
  expect([writes(), (await state()).last.runs.tool]).toEqual([2, 'greet']);
});

test('the tools that version 0.1.0 kept in its database are compared with, and then move to a file', async () => {
  const earlier = testWorkspace();
  earlier.store.documents.collection('last-tools').set('greeter', [{ name: 'wave', inputSchema: { type: 'object' } }]);
  await earlier.close();
  const { state, store } = await greeter(earlier.project);
  expect((await state()).changes).toMatchObject([
    { tool: 'wave', kind: 'removed' },
    { tool: 'greet', kind: 'added' },
  ]);
  await expect.poll(() => store.documents.collection('last-tools').entries()).toEqual([]);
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
  ['./bin/not-built-yet', ['bin/not-built-yet']],
  ['node server.mjs --config app.config.js --out made.js', ['server.mjs', 'app.config.js', 'used.mjs']],
  ['node --import ./app.config.js --no-warnings server.mjs', ['app.config.js', 'server.mjs', 'used.mjs']],
  ['node node_modules/tsx/cli.mjs src/main.ts', ['src/main.ts', 'src/tools/index.ts']],
  ['npm --prefix app start', ['app/lib/index.js']],
  ['pnpm -C app run logged', ['app/lib/index.js']],
  ['yarn --cwd app fresh', ['app/src/index.ts']],
  ['node app', ['app/lib/index.js']],
])('the sources of `%s`', (line, expected) => {
  const project = testProject();
  project.write('src/main.ts', "import { a } from './tools';\nimport z from 'zod';");
  const others =
    'src/tools/index.ts src/unused.ts py/server.py py/models/user.py py/data.json py/.venv/x.py node_modules/zod/index.js bin/server';
  for (const name of others.split(' ')) project.write(name, '');
  if (line.includes('server.mjs')) {
    const lines = [
      "// import './old.mjs';",
      "/* import './old.mjs' */",
      "f('http://a', 'b/*'); import './used.mjs'; /* */",
    ];
    project.write('server.mjs', lines.join('\n'));
    for (const name of ['app.config.js', 'made.js', 'old.mjs', 'used.mjs']) project.write(name, '');
  }
  if (/ app( |$)/.test(line)) {
    const scripts = {
      start: 'node lib/index.js',
      logged: 'cd lib && A=1 node index.js 2> log.js',
      fresh: 'tsc && npm start',
    };
    project.write('app/package.json', JSON.stringify({ main: 'lib/index.js', scripts }));
    for (const name of ['app/lib/index.js', 'app/src/index.ts']) project.write(name, '');
  }
  const [command, ...args] = line.split(' ');
  const { files } = sourcesOf({ command, args, cwd: project.dir });
  expect(files.map((file) => relative(project.dir, file).replaceAll('\\', '/'))).toEqual(expected);
});
