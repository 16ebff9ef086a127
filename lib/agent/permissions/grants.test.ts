import { expect, test } from 'vitest';
import { fingerprintOf } from '../../config/launch/digest';
import { scripted, testChat } from '../../testing/chat';
import { plainTool } from '../../testing/scripted-server';
import { toolUse } from '../../testing/stand-in';
import { testWorkspace } from '../../testing/workspace';

const write = (n) => toolUse('mcp__s__write', { n });
const asking = { permissions: [{ server: 's', permission: 'ask' }] };
const revoke = { server: 's', tool: 'write' };
const verdictIn = async (chat) => (await chat.act('tools')).servers[0].tools[0].permission;

async function setUp({ tool = plainTool('write'), ...options } = {}) {
  const s = await scripted({ tools: [tool] });
  const made = await testChat({ servers: { s }, replies: [write(1), 'Done.'], ...options });
  const { chat, workspace } = made;
  async function waiting(count = 1) {
    await chat.send('Go');
    return (await chat.until('approval_asked', count)).map(({ callId }) => callId);
  }
  return {
    ...made,
    s,
    waiting,
    granted: () => workspace.act('chat/alwaysAllowed'),
    fromApp: (approval) =>
      workspace.act('apps/callTool', { server: 's', callId: 'c', name: 'write', arguments: {}, approval }),
    async allowAlways() {
      await chat.act('decide', { callId: (await waiting())[0], decision: 'always' });
      await chat.ended();
    },
    async redefine(...tools) {
      s.tools = tools;
      await workspace.hub.connection('s').refresh();
    },
  };
}

const changed = plainTool('write', { description: 'Also mails it.' });

test('"always" given despite a choice to ask ends with Revoke, in the chat and in its forks', async () => {
  const { chat, newChat, workspace, allowAlways } = await setUp({ settings: asking });
  await allowAlways();
  const copy = await newChat((await chat.act('fork')).settings);
  const verdicts = async () => Promise.all([chat, copy, await newChat(asking), await newChat()].map(verdictIn));
  expect(await verdicts()).toEqual(['allow', 'allow', 'ask', 'allow']);
  await workspace.act('chat/revokeAlways', revoke);
  expect(await verdicts()).toEqual(['ask', 'ask', 'ask', 'ask']);
});

test('an app in the explorer leaves nothing in the defaults that outlasts its grant', async () => {
  const { workspace, newChat, fromApp, s } = await setUp();
  await workspace.act('chat/setDefaults', { settings: { ...asking, allowedTools: ['mcp__s'] } });
  await fromApp({ decision: 'always', fingerprint: (await fromApp()).asks.fingerprint });
  expect(await fromApp()).toHaveProperty('result');
  await workspace.act('chat/revokeAlways', revoke);
  expect(await fromApp()).toHaveProperty('asks');
  expect([await verdictIn(await newChat()), s.calls.length]).toEqual(['ask', 2]);
});

test('a later grant from elsewhere does not override the choice to ask', async () => {
  const { chat, newChat, workspace, allowAlways, fromApp } = await setUp({ settings: asking });
  await allowAlways();
  await workspace.act('chat/revokeAlways', revoke);
  await fromApp({ decision: 'always', fingerprint: (await fromApp()).asks.fingerprint });
  expect([await verdictIn(chat), await verdictIn(await newChat())]).toEqual(['ask', 'allow']);
});

test('a changed definition ends a grant for good', async () => {
  const { chat, allowAlways, redefine, granted } = await setUp({ settings: asking });
  await allowAlways();
  await redefine(changed);
  expect([await verdictIn(chat), await granted()]).toEqual(['ask', []]);
  await redefine(plainTool('write'));
  expect(await verdictIn(chat)).toBe('ask');
});

test('a grant does not pass to another server that takes the name', async () => {
  const { workspace, allowAlways } = await setUp();
  await allowAlways();
  await workspace.close();
  const other = await scripted({ tools: [plainTool('write')] });
  const { act, hub } = testWorkspace({ s: other.entry }, { project: workspace.project });
  await hub.connection('s').listed();
  expect((await act('chat/tools')).servers[0].tools[0].permission).toBe('ask');
});

test.each(['once', 'always'])('"%s" does not hold for a tool that changed while the call waited', async (decision) => {
  const { chat, s, waiting, redefine, granted, fromApp } = await setUp();
  const [callId] = await waiting();
  const { fingerprint } = (await fromApp()).asks;
  await redefine(changed);
  await chat.act('decide', { callId, decision });
  await chat.ended();
  expect(await fromApp({ decision, fingerprint })).toHaveProperty('asks');
  expect([chat.outcomes(), s.calls, await granted()]).toEqual([['not_run'], [], []]);
});

test('a tool that requires interaction gets no grant', async () => {
  const tool = plainTool('write', { _meta: { 'anthropic/requiresUserInteraction': true } });
  const { s, allowAlways, granted } = await setUp({ tool });
  await allowAlways();
  expect([s.calls.length, await granted()]).toEqual([1, []]);
});

test('"always" sends the other waiting calls, but not one that is being edited', async () => {
  const { chat, s, waiting } = await setUp({ replies: [[write(1), write(2), write(3)], 'Done.'] });
  const [first, second] = await waiting(3);
  await chat.act('hold', { callId: second });
  await chat.act('decide', { callId: first, decision: 'always' });
  await chat.until('result');
  await chat.act('decide', { callId: second, decision: 'once', arguments: { n: 20 } });
  await chat.ended();
  expect(s.calls.map((call) => call.arguments.n)).toEqual([1, 20, 3]);
});

test.each([
  ['its definition', plainTool('write'), 'allow'],
  ['no definition yet', undefined, 'allow'],
  ['another definition', changed, 'ask'],
])('a grant that version 0.1 stored with %s', async (_, definition, permission) => {
  const first = testWorkspace();
  const { documents } = first.store;
  documents.collection('always-allowed').set('["s","write"]', revoke);
  if (definition) documents.collection('approved-definitions').set('["s","write"]', fingerprintOf(definition));
  await first.close();
  const { chat, newChat, redefine } = await setUp({ project: first.project });
  expect([await verdictIn(chat), await verdictIn(await newChat(asking))]).toEqual([permission, 'ask']);
  await redefine(plainTool('write', { title: 'New' }));
  expect(await verdictIn(chat)).toBe('ask');
});
