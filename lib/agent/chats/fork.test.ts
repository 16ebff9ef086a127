import { expect, test } from 'vitest';
import { driveChat, scripted, testChat } from '../../testing/chat';
import { plainTool, said } from '../../testing/scripted-server';
import { listedModel, toolUse } from '../../testing/stand-in';

const LARGE = 'word '.repeat(12_000);

async function withOneCall() {
  const server = await scripted({
    tools: [plainTool('a')],
    resources: { 'note://1': 'First' },
    answer: () => said(LARGE),
  });
  const made = await testChat({
    servers: { s: server },
    settings: { allowedTools: ['mcp__s'] },
    models: [
      listedModel('claude-sonnet-5-6'),
      listedModel('other'),
      listedModel('small', { max_input_tokens: 20_000 }),
    ],
    replies: (_, index) => (index === 0 ? [toolUse('mcp__s__a', {})] : 'Done.'),
  });
  await made.chat.say('Go', [{ kind: 'resource', server: 's', uri: 'note://1' }]);
  async function fork(source, request) {
    const branch = driveChat(made.workspace, (await source.act('fork', request)).id);
    await branch.ended();
    return branch;
  }
  return { ...made, server, fork };
}

test('a branch from a round runs no earlier call again, and outlives its source', async () => {
  const { chat, fork, server, api, toolNames, workspace } = await withOneCall();
  const [first, second] = chat.events('round_started');
  const settings = { model: 'other', systemPrompt: 'Be brief', permissions: [{ server: 's', permission: 'off' }] };
  const branch = await fork(chat, { at: second.seq, settings });
  expect(server.calls).toHaveLength(1);
  expect(api.requests[2].model).toBe('other');
  expect(api.requests[2].messages).toEqual(api.requests[1].messages);
  expect(toolNames()).toEqual([]);
  expect(branch.events('forked')).toMatchObject([{ from: chat.id, changed: ['model', 'systemPrompt', 'tools'] }]);

  const [{ callId: ranAs }] = chat.calls();
  await chat.act('delete');
  const [call] = branch.calls();
  expect(call.ranAs).toBe(ranAs);
  expect(await branch.act('findCall', { callId: call.callId })).toEqual({ id: branch.id });
  expect(workspace.store.payloads.read(call.result.result.id)).toEqual(said(LARGE));
  const { request } = await branch.act('exchange', { round: first.seq });
  expect(request.value.tools.map(({ name }) => name)).toContain('mcp__s__a');
});

test('a reworded message keeps its attachments as they were read', async () => {
  const { chat, fork, server, api } = await withOneCall();
  server.resources['note://1'] = 'Second';
  const branch = await fork(chat, { at: 1, text: 'Halt' });
  const [{ content }, ...later] = api.requests.at(-1).messages;
  expect([content.map(({ text }) => text), later]).toEqual([[expect.stringContaining('First'), 'Halt'], []]);
  expect(await branch.act('get')).toMatchObject({ branch: 2, title: 'Halt note://1' });
  await expect(chat.act('fork', { at: chat.events('reply')[0].seq })).rejects.toMatchObject({ code: 'bad_request' });
});

test('chats part at the first fork that they do not share', async () => {
  const { chat, fork, newChat } = await withOneCall();
  const [, round] = chat.events('round_started');
  const late = await fork(chat, {});
  const early = await fork(late, { at: round.seq });
  const parting = async (...chats) => (await chat.act('parting', { ids: chats.map(({ id }) => id) })).seq;
  expect(await parting(chat, late)).toBe(chat.events().at(-1).seq + 1);
  expect([await parting(late, early), await parting(chat, late, early)]).toEqual([round.seq, round.seq]);
  expect(await parting(chat, await newChat())).toBe(0);
  expect((await early.act('family')).map(({ branch }) => branch)).toEqual([1, 2, 3]);
});

test('a message goes to all of several chats, or to none', async () => {
  const { chat, fork, api } = await withOneCall();
  const [other, small] = [
    await fork(chat, { settings: { model: 'other' } }),
    await fork(chat, { settings: { model: 'small' } }),
  ];
  const send = (text, ...beside) => chat.act('send', { message: { text }, alsoIn: beside.map(({ id }) => id) });
  await expect(send(LARGE.repeat(3), other, small)).rejects.toMatchObject({ code: 'too_large' });
  expect(api.requests).toHaveLength(2);
  await send('Again', other);
  await Promise.all([chat.ended(), other.ended()]);
  expect(
    api.requests
      .slice(2)
      .map(({ model }) => model)
      .sort(),
  ).toEqual(['claude-sonnet-5-6', 'other']);
});

test('a branch whose source is deleted while it is copied leaves nothing behind', async () => {
  const { chat, workspace } = await withOneCall();
  const { chats } = workspace.agent.context;
  const { log } = workspace.agent.open(chat.id);
  for (let count = 0; count < 100; count++) log.append({ type: 'notice', level: 'info', text: { en: 'a', zh: 'a' } });
  const stop = chats.events.subscribe(() => {
    stop();
    queueMicrotask(() => chats.delete(chat.id));
  });
  const rows = (table) => workspace.store.database.all(`SELECT 1 FROM ${table}`);
  await expect(chat.act('fork')).rejects.toThrow(/no such chat/);
  expect([rows('chats'), rows('chat_events')]).toEqual([[], []]);
});
