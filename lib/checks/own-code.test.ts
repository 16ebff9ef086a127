import { expect, test } from 'vitest';
import { exampleServer } from '../testing/project';
import { testProject, testWorkspace } from '../testing/workspace';
import { specsToCheck } from './servers-to-check';

test('every check refuses a checkout whose config leads back to the original folder', async () => {
  const [original, checkout] = [testProject(), testProject()];
  const { command, args } = exampleServer('todo');
  for (const each of [original, checkout]) {
    each.write('setup.cjs', each === original ? '' : 'throw new Error("broken")');
    const todo = { command, args: ['--require', original.path('setup.cjs'), ...args] };
    each.write('.mcp.json', JSON.stringify({ mcpServers: { todo } }));
  }
  const check = (project) => project.run(['check', '--config', project.path('.mcp.json')]);
  const [there, here] = await Promise.all([check(original), check(checkout)]);
  expect(there.code).toBe(0);
  expect(here).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`points into ${original.dir}, which is another`),
  });
  for (const command of [['doctor'], ['probe', 'todo', '--read-only']]) {
    const { code, stdout, stderr } = await checkout.run([...command, '--config', checkout.path('.mcp.json')]);
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('another copy')]);
  }
});

test.each([
  ['a working folder', (dir) => ({ command: 'npm', cwd: dir }), 'server.js', 'invalid'],
  ['a flag', (dir) => ({ command: 'uv', args: [`--directory=${dir}`] }), 'server.js', 'invalid'],
  ['a shell line', (dir) => ({ command: 'sh', args: ['-c', `node "${dir}/server.js"`] }), 'server.js', 'invalid'],
  ['a file not built here', (dir) => ({ command: 'node', args: [`${dir}/dist/a.js`] }), 'server.js', 'invalid'],
  ['a neighbour’s server', (dir) => ({ command: 'node', args: [`${dir}/server.js`] }), 'agent.js', 'ready'],
])('an absolute path as %s', (_, entryFor, ownFile, state) => {
  const original = testProject();
  original.write('server.js', '');
  const servers = { own: entryFor(original.dir) };
  original.writeServers(servers);
  const workspace = testWorkspace(servers);
  workspace.project.write(ownFile, '');
  expect(specsToCheck(workspace)).toMatchObject([{ state }]);
});
