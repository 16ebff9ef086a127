import { expect, test } from 'vitest';
import { recordingOfChat } from '../../checks/tests/recordings';
import { scripted, testChat } from '../../testing/chat';
import { plainTool, said } from '../../testing/scripted-server';
import { toolUse } from '../../testing/stand-in';
import { closeBrokenRun } from './run';

const both = { before: true, after: true, tools: [] };

async function stepped(stepping, replies, settings = {}) {
  const server = await scripted({
    tools: [plainTool('a'), plainTool('b')],
    answer: (call) => said(`real ${call.arguments.n}`),
  });
  const made = await testChat({
    servers: { s: server },
    settings: { allowedTools: ['mcp__s'], stepping, ...settings },
    replies,
  });
  return { ...made, server };
}

test('the server gets the edited arguments and the model the edited result, but a test records the real one', async () => {
  const { chat, server, lastTurn, workspace } = await stepped(both, [[toolUse('mcp__s__a', { n: 1 })], 'Done.']);
  await chat.send('Go');
  const [{ callId }] = await chat.until('paused');
  expect([(await chat.act('get')).status, server.calls]).toEqual(['waiting', []]);
  await chat.act('step', { callId, pause: 'before', edit: { n: 2 } });
  await chat.until('paused', 2);
  await expect(chat.act('step', { callId, pause: 'before' })).rejects.toMatchObject({ code: 'conflict' });
  await chat.act('step', { callId, pause: 'after', edit: said('made up', { isError: true }) });
  await chat.ended();

  expect(server.calls).toEqual([{ name: 'a', arguments: { n: 2 } }]);
  expect(lastTurn()[0]).toMatchObject({
    is_error: true,
    content: [{ text: 'made up' }, { text: expect.stringContaining('{"n":2}') }],
  });
  expect(chat.calls()).toMatchObject([
    { arguments: { value: { n: 1 } }, answer: { outcome: 'ok' }, result: { outcome: 'tool_error', edited: true } },
  ]);
  expect((await recordingOfChat(workspace.agent, chat.id)).calls).toMatchObject([
    { arguments: { n: 2 }, result: said('real 2') },
  ]);
});

test('only the chosen tools pause, and Stop in a pause keeps an answer that has come', async () => {
  const { chat, lastTurn } = await stepped({ before: false, after: true, tools: [{ server: 's', tool: 'b' }] }, [
    [toolUse('mcp__s__a', { n: 1 }), toolUse('mcp__s__b', { n: 2 })],
    'Done.',
  ]);
  await chat.send('Go');
  await Promise.all([chat.until('paused'), chat.until('result')]);
  expect(chat.calls().map(({ state }) => state)).toEqual(['ended', 'paused_after']);
  await chat.act('stop');
  expect((await chat.ended()).status).toBe('stopped');
  expect((await chat.say('And?')).status).toBe('done');
  expect(lastTurn()[1].content).toEqual([{ type: 'text', text: 'real 2' }]);
});

test('a run that broke off in its pauses keeps the answer that had come, and runs nothing', async () => {
  const { chat, newChat, workspace, server, lastTurn } = await stepped(both, [
    [toolUse('mcp__s__a', { n: 1 }), toolUse('mcp__s__b', { n: 2 })],
    'Done.',
  ]);
  await chat.send('Go');
  const [{ callId }] = await chat.until('paused', 2);
  await chat.act('step', { callId, pause: 'before' });
  const { seq } = (await chat.until('paused', 3)).at(-1);

  // What a crash at this moment leaves in the store.
  const { chats } = workspace.agent.context;
  const crashed = await newChat();
  for (const stored of [...chats.events.upTo(chat.id, seq)].flat()) chats.events.append(crashed.id, stored);
  closeBrokenRun(chats, crashed.id, { status: 'interrupted' });
  expect(crashed.outcomes()).toEqual(['ok', 'interrupted']);
  expect((await crashed.say('And?')).status).toBe('done');
  expect(lastTurn()[0].content).toEqual([{ type: 'text', text: 'real 1' }]);
  expect(server.calls).toHaveLength(1);
});

test('an approval is the pause before its call, and "always" lets no other call slip past one', async () => {
  const calls = [toolUse('mcp__s__a', { n: 1 }), toolUse('mcp__s__a', { n: 2 })];
  const { chat } = await stepped({ ...both, after: false }, [calls, 'Done.'], { allowedTools: [] });
  await chat.send('Go');
  const [{ callId }] = await chat.until('approval_asked', 2);
  await chat.act('decide', { callId, decision: 'always' });
  await chat.until('result');
  expect(chat.calls().map(({ state }) => state)).toEqual(['ended', 'approval']);
});

test('defaults never pause, so neither do commands and live tests', async () => {
  const { workspace } = await testChat();
  await workspace.act('chat/setDefaults', { settings: { stepping: both } });
  expect(workspace.agent.create().settings.stepping).toEqual({ before: false, after: false, tools: [] });
});
