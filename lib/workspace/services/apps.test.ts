import { once } from 'node:events';
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { fixtureServer } from '../../testing/project';
import { testWorkspace } from '../../testing/workspace';

async function testApp() {
  const workspace = testWorkspace({ app: fixtureServer('app') });
  const connection = workspace.hub.connection('app');
  await connection.listed();
  const act = (name, body) => workspace.act(`apps/${name}`, { server: 'app', callId: 'call_1', ...body });
  /** Asks as a view does, and gives the person's `decision` if there is one and the call needs it. */
  async function call({ decision, ...body }) {
    const answer = await act('callTool', body);
    if (!answer.asks || !decision) return answer;
    return act('callTool', { ...body, approval: { decision, fingerprint: answer.asks.fingerprint } });
  }
  const add = (body) => call({ name: 'add', arguments: { by: 1 }, ...body });
  return { ...workspace, connection, act, call, add, chat: (settings) => workspace.agent.create(settings).id };
}

test('the second origin serves a view under its policy, and nothing else', async () => {
  const { act, connection } = await testApp();
  expect((await connection.callTool('client')).structuredContent.extensions['io.modelcontextprotocol/ui']).toEqual({
    mimeTypes: ['text/html;profile=mcp-app'],
  });
  expect((await act('tools')).map(({ tool }) => tool)).toEqual(['show', 'hang', 'plain']);
  await expect(act('open', { tool: 'plain' })).rejects.toThrow('text/html;profile=mcp-app');

  const { url } = await act('open', { tool: 'show' });
  const view = await fetch(`${url}view`);
  expect(await view.text()).toContain('<button>计数</button>');
  expect(view.headers.get('content-security-policy')).toMatch(/^default-src 'none';.* connect-src 'none';/);
  expect((await fetch(new URL('/api/servers', url))).status).toBe(404);
  const [rebound] = await once(get(url, { headers: { host: `rebound.test:${new URL(url).port}` } }), 'response');
  expect(rebound.resume().statusCode).toBe(403);
});

test('a view’s calls obey visibility, rules and approvals', async () => {
  const { act, add, chat } = await testApp();
  const allowing = chat({ allowedTools: ['mcp__app'] });
  const denying = chat({ disallowedTools: ['mcp__app'] });
  const asking = chat({ permissions: [{ server: 'app', permission: 'ask' }] });
  const counted = (count) => ({ result: { structuredContent: { count } } });
  const asks = { asks: { arguments: { by: 1 }, insists: false, fingerprint: expect.any(String) } };

  expect(await add()).toEqual(asks);
  expect(await add({ decision: 'once' })).toMatchObject(counted(1));
  expect(await add()).toEqual(asks);
  expect(await add({ chatId: allowing })).toMatchObject(counted(2));
  await expect(add({ chatId: denying, decision: 'always' })).rejects.toThrow('disallowedTools hides it');
  await expect(act('readResource', { chatId: denying, uri: 'notes://farewell' })).rejects.toThrow('switched off');
  await expect(add({ chatId: allowing, name: 'reset', decision: 'once' })).rejects.toThrow('visibility');
  await expect(add({ name: 'unlisted', decision: 'once' })).rejects.toThrow('no tool named unlisted');

  expect(await add({ chatId: asking })).toEqual(asks);
  expect(await add({ chatId: asking, decision: 'always' })).toMatchObject(counted(3));
  expect(await add({ chatId: asking })).toMatchObject(counted(4));
  expect(await add()).toMatchObject(counted(5));
});

test('a view gets its server’s values unmasked, and cannot turn a mask into a secret', async () => {
  const { call, secrets } = await testApp();
  const echo = (password, decision) => call({ name: 'echo', arguments: { password }, decision });
  secrets.learn('correct-horse-9', 'PASSWORD');
  const mask = secrets.maskOf('correct-horse-9');

  expect((await echo('correct-horse-9')).asks.arguments).toEqual({ password: mask });
  expect((await echo('correct-horse-9', 'once')).result.structuredContent).toEqual({ password: 'correct-horse-9' });
  await expect(echo(mask, 'once')).rejects.toThrow('Type the real value');
});

test('each view’s requests are paired with their own replies in the trace', async () => {
  const { act, traffic } = await testApp();
  const record = (viewId, direction, message) => act('record', { viewId, frames: [{ direction, message }] });
  await record('first', 'in', { id: 0, method: 'ui/initialize' });
  await record('second', 'in', { id: 0, method: 'ping' });
  await record('first', 'out', { id: 0, result: {} });
  expect((await traffic.window({ group: 'apps' }, 10)).rows).toMatchObject([
    { app: true, method: 'ui/initialize', status: 'ok', callId: 'call_1' },
    { app: true, method: 'ping', status: 'pending' },
    { app: true, method: 'ui/initialize', kind: 'reply' },
  ]);
});
