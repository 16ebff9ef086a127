import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import Database from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { exampleServer } from '../lib/testing/project';
import { testProject } from '../lib/testing/workspace';

// The SDK's own client, since the examples must work in any client.
async function connect(transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = (name, args = {}) => client.callTool({ name, arguments: args });
  return { client, call, text: async (name, args) => (await call(name, args)).content[0].text };
}

const start = (...command) => connect(new StdioClientTransport(exampleServer(...command)));

test('weather says that it is simulated', async () => {
  expect(await (await start('weather')).text('get_weather', { city: '北京' })).toMatch(/^北京: .*°C.*simulated/);
});

test('todo keeps a list, with statistics and a prompt', async () => {
  const { client, call } = await start('todo');
  await call('add_todo', { text: 'milk' });
  await call('add_todo', { text: 'tea' });
  await call('complete_todo', { id: 1 });
  expect((await call('list_todos')).structuredContent.todos.map((todo) => todo.done)).toEqual([true, false]);
  expect((await call('complete_todo', { id: 9 })).isError).toBe(true);
  expect((await client.readResource({ uri: 'todo://stats' })).contents[0].text).toBe('{"total":2,"done":1,"open":1}');
  expect((await client.getPrompt({ name: 'plan_day', arguments: {} })).messages[0].content.text).toMatch(/:\n- tea$/);
});

test('users answers over stdio and over HTTP', async () => {
  const { command, args } = exampleServer('users', '--http', '0');
  const child = spawn(command, args);
  onTestFinished(() => child.kill());
  const url = new URL(/http:\S+/.exec(await once(child.stderr, 'data'))[0]);
  for (const { client, text } of [await start('users'), await connect(new StreamableHTTPClientTransport(url))]) {
    expect(JSON.parse(await text('query_user', { userId: '2' })).role).toBe('editor');
    expect((await client.readResource({ uri: 'users://guide' })).contents[0].text).toContain('query_user');
  }
});

test('sqlite reads, and neither writes nor reaches other files', async () => {
  const project = testProject();
  const file = project.path('my logs #1.db');
  new Database(file).exec(
    "CREATE TABLE errors (id INTEGER, body BLOB); INSERT INTO errors VALUES (9007199254740995, x'01ff')",
  );
  const { call, text } = await start('sqlite', file);
  expect(await text('list_tables')).toContain('CREATE TABLE errors');
  expect(await text('query', { sql: 'SELECT * FROM errors; ' })).toBe(`[{"id":"9007199254740995","body":"x'01ff'"}]`);
  expect(await text('query', { sql: 'DELETE FROM errors' })).toContain('read-only');
  for (const sql of [
    '/* tidy */ DELETE FROM errors',
    `VACUUM INTO '${project.path('copy.db')}'`,
    'SELECT 1); DELETE FROM errors; --',
  ]) {
    await call('query', { sql });
  }
  expect(await text('query', { sql: 'SELECT count(*) AS n FROM errors' })).toBe('[{"n":1}]');
  expect(existsSync(project.path('copy.db'))).toBe(false);
});
