import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { publishedServer } from '../testing/project';
import { settled } from '../testing/quirky';
import { testProject } from '../testing/workspace';
import { rootsFor } from './roots';

test('the filesystem server keeps to the folder that it was given', async () => {
  const project = testProject();
  const [note, secret] = [project.write('files/note.txt', 'Hello'), project.write('.env', 'A=1')];
  const { connection, observed } = await settled(publishedServer('filesystem', 'files'), { project });
  await expect.poll(() => observed('stderr').some(({ text }) => text.includes('from MCP roots'))).toBe(true);
  expect((await connection.callTool('read_text_file', { path: note })).content[0].text).toBe('Hello');
  expect((await connection.callTool('read_text_file', { path: secret })).isError).toBe(true);
});

test.each([
  ['a path', () => ['${FOLDER}']],
  ['an address', (project) => [{ uri: pathToFileURL(project.path('my drafts')).href, name: 'Drafts' }]],
])('a root in the entry, as %s, replaces the usual ones', async (_, rootsIn) => {
  const project = testProject();
  const [note, draft] = [project.write('files/note.txt', 'Hello'), project.write('my drafts/a.txt', 'Draft')];
  const entry = { ...publishedServer('filesystem', 'files'), roots: rootsIn(project) };
  const { connection, observed } = await settled(entry, { project, env: { FOLDER: 'my drafts' } });
  await expect.poll(() => observed('stderr').some(({ text }) => text.includes('from MCP roots'))).toBe(true);
  expect((await connection.callTool('read_text_file', { path: draft })).content[0].text).toBe('Draft');
  expect((await connection.callTool('read_text_file', { path: note })).isError).toBe(true);
});

test('a root that is no folder is named', async () => {
  const { connection } = await settled({ ...publishedServer('filesystem'), roots: ['https://far.test/docs'] });
  expect(connection.summary().error).toContain('The root https://far.test/docs is neither');
});

test.each([
  ['http://localhost:3000/mcp', undefined, ['project']],
  ['http://localhost:3000/mcp', [], []],
  ['https://far.test/mcp', undefined, []],
  ['https://far.test/mcp', ['/srv/shared'], ['shared']],
])('%s with the roots %j is offered %j', (url, roots, names) => {
  expect(rootsFor({ launch: { transport: 'http', url }, roots }, '/project').map(({ name }) => name)).toEqual(names);
});

test.each([
  ['npx -y @scope/server files ~/code', ['files', 'code']],
  ['server --root=files', ['files']],
  ['node server.js --directory files', ['files']],
  ['python3 -m code files', ['files']],
  ['uv --directory code run server.py', ['project']],
  ['uv run python -m code', ['project']],
  ['node code stdio', ['project']],
])('%s gets the roots %s', (line, names) => {
  const project = testProject();
  for (const folder of ['files', 'code']) project.write(`${folder}/a`, '');
  const [command, ...args] = line.split(' ');
  const roots = rootsFor({ launch: { transport: 'stdio', command, args, cwd: project.dir } }, project.dir, project.dir);
  expect(roots.map(({ name }) => name)).toEqual(names);
});
