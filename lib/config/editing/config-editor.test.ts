import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { testConfig } from '../../testing/config';
import { canLinkFiles } from '../../testing/platform';
import { testProject } from '../../testing/workspace';

const two = { a: { command: 'a' }, b: { command: 'b' } };

async function draftOf(act, server, changes = {}) {
  const { entry, revision } = await act('entry', { server });
  return { name: server, entry: { ...entry, ...changes }, previous: { name: server, revision }, storeSecrets: true };
}

test('saving one entry trusts that one only', async () => {
  const { act, states } = testConfig(two);
  await act('save', { ...(await draftOf(act, 'a')), name: 'renamed' });
  expect(states()).toEqual(['renamed ready', 'b untrusted']);
});

test('a path into the project that is typed in the form holds wherever the project is', async () => {
  const { project, act, saved, spec } = testConfig();
  const entry = { command: 'node', args: [`${project.dir}/server.mjs`], cwd: project.dir };
  await act('save', { name: 'own', entry, storeSecrets: true });
  expect(saved().own).toMatchObject({ args: ['${CLAUDE_PROJECT_DIR:-.}/server.mjs'], cwd: '${CLAUDE_PROJECT_DIR:-.}' });
  expect(spec('own').launch).toMatchObject(entry);
});

test('a type that was only guessed is guessed again for a corrected URL', async () => {
  const { act, saved, spec } = testConfig();
  await act('save', { name: 'web', entry: { url: 'http://localhost:8000' }, storeSecrets: true });
  await act('save', await draftOf(act, 'web', { url: 'http://localhost:8000/sse' }));
  expect([saved().web.type, spec('web').launch.transport]).toEqual(['sse', 'auto']);
});

test('switching, pinning and copying neither grant trust nor lose it', async () => {
  const { act, states, spec } = testConfig(two);
  await act('save', await draftOf(act, 'a'));
  for (const server of ['a', 'b']) {
    await act('switch', { server, on: false });
    await act('pinProtocol', { server, version: '2025-06-18' });
    expect(spec(server).state).toBe('disabled');
    await act('switch', { server, on: true });
    await act('duplicate', { server });
  }
  expect(states()).toEqual(['a ready', 'b untrusted', 'a-2 ready', 'b-2 untrusted']);
  expect(spec('a').protocolVersion).toBe('2025-06-18');
});

test('saving the whole file trusts what was written, and keeps its mark and line breaks', async () => {
  const { project, act, states } = testConfig();
  const before = `\uFEFF${JSON.stringify({ mcpServers: two }, null, '\t').replaceAll('\n', '\r\n')}`;
  project.write('.mcp.json', before);
  const { text, revision } = await act('text');
  await expect(act('saveText', { text: text.replace('mcpServers', 'servers'), revision })).rejects.toThrow(
    /Claude Code/,
  );
  await act('saveText', { text: text.replace('"command": "a"', '"command": "c"'), revision });
  expect(project.read('.mcp.json')).toBe(before.replace('"command": "a"', '"command": "c"'));
  expect(states()).toEqual(['a ready', 'b untrusted']);
  await expect(act('saveText', { text, revision })).rejects.toThrow(/changed elsewhere/);
});

test('a stale save is refused, but a change to another entry is no obstacle', async () => {
  const { act, saved } = testConfig(two);
  const drafts = await Promise.all([
    draftOf(act, 'a', { cwd: '1' }),
    draftOf(act, 'a', { cwd: '2' }),
    draftOf(act, 'b', { cwd: '3' }),
  ]);
  const outcomes = await Promise.allSettled(drafts.map((draft) => act('save', draft)));
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(saved()).toEqual({ a: { command: 'a', cwd: '1' }, b: { command: 'b', cwd: '3' } });
  await expect(act('save', { ...(await draftOf(act, 'a')), name: 'b' })).rejects.toThrow(/already a server/);
});

test.each([
  ['does not parse', Buffer.from('{"mcpServers": {'), /cannot be read/],
  ['is not UTF-8', Buffer.from('{"é": 1}', 'latin1'), /not UTF-8/],
  ['is another client’s', Buffer.from('{"servers": {"a": {"command": "a"}}}'), /only reads/],
])('a file that %s is never overwritten', async (_, bytes, message) => {
  const { project, act } = testConfig();
  project.write('.mcp.json', bytes);
  await expect(act('addExamples')).rejects.toThrow(message);
  expect(readFileSync(project.configFile)).toEqual(bytes);
});

test('repairing a file trusts nothing, and text that does not parse is not saved', async () => {
  const { project, act, states } = testConfig();
  project.write('.mcp.json', JSON.stringify({ mcpServers: two }).slice(0, -1));
  const { text, revision } = await act('text');
  await expect(act('saveText', { text: `${text},`, revision })).rejects.toThrow(/Line 1/);
  await act('saveText', { text: `${text}}`, revision });
  expect(states()).toEqual(['a untrusted', 'b untrusted']);
});

if (canLinkFiles()) {
  test('a linked file stays a link, with its mode', async () => {
    const project = testProject();
    const target = project.write('shared.json', '{}');
    chmodSync(target, 0o600);
    symlinkSync(target, project.configFile);
    const { mode } = statSync(target);
    const { act, states } = testConfig(undefined, { project });
    await act('addExamples');
    await act('addExamples');
    expect(states()).toEqual(['weather ready', 'todo ready', 'users ready']);
    expect([lstatSync(project.configFile).isSymbolicLink(), statSync(target).mode]).toEqual([true, mode]);
  });
}

test('a typed key is stored under a name that means nothing else, unless the person declines', async () => {
  const { act, saved, spec } = testConfig(
    { waiting: { command: 'x', args: ['${SKY_TOKEN_2}'] } },
    { env: { SKY_TOKEN: 'the-shells' } },
  );
  const entry = { command: 'x', env: { SKY_TOKEN: 'typed-in' } };
  expect((await act('entrySecrets', { name: 'a', text: JSON.stringify(entry) })).moves).toMatchObject([
    { variable: 'SKY_TOKEN_3' },
  ]);
  await act('save', { name: 'a', entry, storeSecrets: true });
  await act('save', { name: 'b', entry, storeSecrets: false });
  expect(saved()).toMatchObject({ a: { env: { SKY_TOKEN: '${SKY_TOKEN_3}' } }, b: entry });
  expect(spec('a').launch.env).toEqual(entry.env);
});

test('a URL is saved with a type for Claude Code, and both transports are still tried', async () => {
  const { act, saved, spec } = testConfig();
  const url = 'https://example.com/mcp';
  await act('save', { name: '', entry: { url }, storeSecrets: true });
  expect(saved()).toEqual({ example: { type: 'http', url } });
  expect(spec('example').launch.transport).toBe('auto');
  await act('save', await draftOf(act, 'example', { type: 'sse' }));
  expect(spec('example').launch.transport).toBe('sse');
});

test('a server from the command line is taken word for word, and trusts no other', async () => {
  const { act, states, spec } = testConfig(two, { unsaved: { command: 'node', args: ['notes.js', '${A}'] } });
  expect(states()).toEqual(['notes ready', 'a untrusted', 'b untrusted']);
  expect(spec('notes').launch.args).toEqual(['notes.js', '${A}']);
  await act('remove', { server: 'notes' });
  expect(states()).toHaveLength(2);
});
