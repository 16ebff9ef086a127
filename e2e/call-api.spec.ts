import { fixtureServer } from '../lib/testing/project';
import { expect, test } from './support/fixtures';

test('a script lists the servers and calls one that is still connecting', async ({ serve, project }) => {
  const slow = fixtureServer('quirky', '{"gate":"go"}');
  const app = await serve({ servers: { '我的 server': slow, broken: { command: 'no-such-program' } } });
  const call = (tool, args = '{}') =>
    app.request('/api/call', `{"server":"我的 server","tool":"${tool}","arguments":${args}}`);

  const early = call('digits', '{"n":9007199254740995}');
  await expect
    .poll(() => app.json('/api/servers'))
    .toMatchObject({
      servers: [
        { name: '我的 server', status: 'connecting', stderr: ['Downloading…'] },
        { name: 'broken', status: 'failed', error: expect.stringContaining('no-such-program') },
      ],
    });
  project.write('go', '');
  expect(await (await early).text()).toContain('"structuredContent":{"n":9007199254740995}');

  expect((await (await call('ask')).json()).content[0].text).toBe('{"action":"decline"}');
  expect((await call('say', '{"result":{"isError":true,"content":[]}}')).status).toBe(200);
  expect((await call('echo', '[]')).status).toBe(400);
  expect((await app.request('/api/call', { server: 'broken', tool: 'echo', args: {} })).status).toBe(400);
  expect((await app.request('/api/chats', { disallowed_tools: ['mcp__*'] })).status).toBe(400);
  expect((await app.request('/api/call', { server: 'nobody', tool: 'echo' })).status).toBe(404);
  expect((await app.request('/api/call', { server: 'broken', tool: 'echo' })).status).toBe(409);
  const crashed = await call('crash', '{"words":"Out of cheese"}');
  expect([crashed.status, (await crashed.json()).error.message]).toEqual([
    502,
    expect.stringContaining('Out of cheese'),
  ]);
});
