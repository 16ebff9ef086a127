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
  const roots = rootsFor({ transport: 'stdio', command, args, cwd: project.dir }, project.dir, project.dir);
  expect(roots.map(({ name }) => name)).toEqual(names);
});
