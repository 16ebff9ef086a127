import { expect, onTestFinished, test, vi } from 'vitest';
import { scripted, testChat } from '../../testing/chat';
import { quirkyHttp } from '../../testing/quirky';
import { plainTool, said } from '../../testing/scripted-server';
import { gate, text, toolUse } from '../../testing/stand-in';

const settings = { allowedTools: ['mcp__s'] };

test('the next round does not wait for a list of resources that is slow', async () => {
  let stalls = false;
  const s = await quirkyHttp({ intercept: (_request, _response, body) => stalls && body.includes('resources/list') });
  const { chat, workspace, toolNames } = await testChat({
    servers: { s: { type: 'http', url: s.url } },
    settings,
    replies: [toolUse('mcp__s__grow'), 'Done.'],
  });
  stalls = true;
  void workspace.hub.connection('s').refresh();
  await vi.waitFor(() => expect(s.requests.filter(({ body }) => body.includes('resources/list'))).toHaveLength(2));
  // With the clock stopped, a wait for that list would never run out.
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  expect((await chat.say('Go')).status).toBe('done');
  expect(toolNames()).toContain('mcp__s__added0');
});

test('a secret in the system prompt is masked, and the chat says so once for each such prompt', async () => {
  const { api, chat } = await testChat({ replies: ['One.', 'Two.', 'Three.'] });
  await chat.say('Go');
  await chat.act('configure', { settings: { systemPrompt: `Use ${api.key}.` } });
  await chat.say('Again');
  await chat.say('Once more');
  expect(JSON.stringify(api.requests.at(-1).system)).toMatch(/Use ••••\w{8}\./);
  expect(chat.events('notice').map(({ text }) => text.en)).toEqual([expect.stringMatching(/^The system prompt holds/)]);
});

test('the context meter is told to read again at each round', async () => {
  const secondRound = gate();
  const { chat, workspace } = await testChat({
    servers: { s: await scripted({ tools: [plainTool('run')], answer: () => said('word '.repeat(1000)) }) },
    settings,
    replies: [toolUse('mcp__s__run'), [secondRound, text('Done.')]],
  });
  const readings = [];
  workspace.store.changes.subscribe(
    (topic) => topic === `chat:${chat.id}:context` && readings.push(chat.act('context')),
  );
  await chat.send('Go');
  await secondRound.reached;
  expect((await Promise.all(readings)).map(({ history }) => history > 1000)).toEqual([false, true]);
  secondRound.open();
  await chat.ended();
});
