import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { foldEvents } from '../contract/chat/timeline';
import { driveChat, scripted, testChat } from '../testing/chat';
import { plainTool, said, silence } from '../testing/scripted-server';
import { gate, text, toolUse } from '../testing/stand-in';
import { testWorkspace } from '../testing/workspace';
import { ChatLog } from './chats/chat-log';

const run = toolUse('mcp__s__run');
const allowed = { allowedTools: ['mcp__s'] };

test('lists, searches, renames and deletes chats', async () => {
  const s = await scripted({ tools: [plainTool('run')], answer: () => said('x'.repeat(100_000)) });
  const { chat, newChat, workspace } = await testChat({
    servers: { s },
    settings: allowed,
    replies: [run, '今天北京天气晴朗。', 'Two Umbrellas.'],
  });
  await chat.say('What about\n the capital?');
  const other = await newChat();
  await other.say('100% "rain"');
  const found = async (query) => (await workspace.act('chat/list', { query })).chats;
  const titles = async (query) => (await found(query)).map(({ title }) => title);
  expect(await titles('')).toEqual(['100% "rain"', 'What about the capital?']);
  expect(await found('北京')).toMatchObject([{ id: chat.id, excerpt: '今天北京天气晴朗。' }]);
  expect([await titles('京北'), await titles('北京 umbrella'), await titles('OR *')]).toEqual([[], [], []]);
  for (const query of ['umbrell', '"rain', '%']) expect(await titles(query)).toEqual(['100% "rain"']);
  await other.act('rename', { title: '雨伞' });
  expect(await titles('雨')).toEqual(['雨伞']);

  expect(readdirSync(workspace.store.payloads.folder)).toHaveLength(1);
  await chat.act('exchange', { round: chat.events('round_started')[1].seq });
  await chat.act('delete');
  expect([await titles('北京'), chat.events(), readdirSync(workspace.store.payloads.folder)]).toEqual([[], [], []]);
  await expect(chat.act('get')).rejects.toThrow(/no such chat/);
});

/** A chat of several pages of events. */
async function longChat() {
  const s = await scripted({ tools: [plainTool('run')] });
  const settings = { ...allowed, maxRounds: 25 };
  const made = await testChat({ servers: { s }, settings, otherwise: Array(10).fill(run) });
  await made.chat.say('Go');
  return made;
}

test('a long chat opens on a page, and its pages fold to the whole', async () => {
  const { chat } = await longChat();
  let page = await chat.act('events');
  expect(page.events.length).toBeLessThan(250);
  let entries = foldEvents(page.events);
  while (page.hasEarlier) {
    page = await chat.act('events', { before: page.events[0].seq });
    entries = [...foldEvents(page.events), ...entries];
  }
  expect(entries).toEqual(foldEvents(chat.events()));
});

test('a long chat’s history is read in pages, and a deletion that was cut short is finished at the next start', async () => {
  const { chat, newChat, workspace } = await longChat();
  const { chats } = workspace.agent.context;
  const { messages } = workspace.agent.open(chat.id).log.history;
  const [loaded, unloaded] = [new ChatLog(chats, chat.id), new ChatLog(chats, chat.id)];
  await loaded.loadHistory();
  expect([...chats.events.forModel(chat.id, Infinity)].length).toBeGreaterThan(1);
  for (const log of [loaded, unloaded]) expect(log.history.messages).toEqual(JSON.parse(JSON.stringify(messages)));

  const other = await newChat();
  chats.delete(chat.id);
  expect(chat.events()).not.toEqual([]);
  await expect(chat.act('get')).rejects.toThrow(/no such chat/);
  expect(() => loaded.append({ type: 'notice', level: 'info', text: { en: 'a', zh: 'a' } })).toThrow(/FOREIGN KEY/);
  await workspace.close();

  const { store, act } = testWorkspace({}, { project: workspace.project });
  const count = (table) => store.database.get(`SELECT count(*) AS rows FROM ${table}`).rows;
  await expect.poll(() => ['chat_events', 'chat_words', 'chat_parts'].map(count)).toEqual([0, 0, 0]);
  expect((await act('chat/list')).chats).toMatchObject([{ id: other.id }]);
});

test('closing ends a run, and the chat goes on after reopening', async () => {
  const midway = gate();
  const { chat, workspace, api } = await testChat({ replies: [[text('So far ', midway)], 'Hello again.'] });
  await chat.send('Go');
  await chat.until('delta');
  await workspace.close();
  const reopened = driveChat(testWorkspace({}, { project: workspace.project, env: api.env }), chat.id);
  expect(reopened.events('run_ended')).toMatchObject([{ status: 'interrupted' }]);
  expect((await reopened.say('More')).status).toBe('done');
  expect(api.requests[1].messages[1].content).toEqual([{ type: 'text', text: 'So far ' }]);
});

test("another process's run is left alone while it lives, and closed once it is killed", async () => {
  const s = await scripted({
    tools: [plainTool('run'), plainTool('quick')],
    answer: ({ name }) => (name === 'run' ? silence() : said('kept')),
  });
  const { workspace, api, lastTurn } = await testChat({
    servers: { s },
    replies: [[toolUse('mcp__s__quick'), run], 'Back.'],
  });
  const { project } = workspace;
  const child = project.spawn(['ask', 'Go', '--config', project.configFile, '--allowed-tools', 'mcp__s'], api.env);
  onTestFinished(() => void child.kill('SIGKILL'));
  await vi.waitFor(() => expect(s.calls).toHaveLength(2), 20_000);
  const chat = driveChat(workspace, (await workspace.act('chat/list', { query: 'Go' })).chats[0].id);
  await vi.waitFor(() => expect(chat.outcomes()).toEqual(['ok']), 10_000);
  expect((await chat.act('get')).status).toBe('running');
  await expect(chat.send('Mine')).rejects.toThrow(/still working/);

  child.kill('SIGKILL');
  await once(child, 'exit');
  expect((await chat.act('get')).status).toBe('idle');
  expect(chat.outcomes()).toEqual(['ok', 'interrupted']);
  expect((await chat.say('And now?')).status).toBe('done');
  expect(lastTurn()).toMatchObject([{ content: [{ text: 'kept' }] }, { is_error: true }, { text: 'And now?' }]);
  expect(s.calls).toHaveLength(2);
});

test('the stored requests are exact, and storage grows linearly', async () => {
  const tools = Array.from({ length: 50 }, (_, n) =>
    plainTool(n ? `other_${n}` : 'run', { description: 'Words. '.repeat(20) }),
  );
  const s = await scripted({ tools, answer: () => said('result '.repeat(50)) });
  const { chat, workspace, api } = await testChat({
    servers: { s },
    settings: { ...allowed, maxRounds: 15 },
    otherwise: run,
  });
  const stored = () =>
    workspace.store.database.get(
      'SELECT (SELECT sum(length(event) + ifnull(length(for_model), 0)) FROM chat_events) + (SELECT sum(length(value)) FROM chat_parts) AS bytes',
    ).bytes;
  await chat.say('Go');
  const first = stored();
  await chat.act('configure', { settings: { systemPrompt: 'Changed.' } });
  await chat.say('Go');
  expect(stored()).toBeLessThan(2 * first);
  for (const index of [0, 14, 15, 29]) {
    const { request, response } = await chat.act('exchange', { round: chat.events('round_started')[index].seq });
    expect(workspace.store.payloads.unpack(request)).toEqual(api.requests[index]);
    expect(response.value).toMatchObject({ stopReason: 'tool_use', content: [{ name: 'mcp__s__run' }] });
  }
  const meter = await chat.act('context');
  expect(meter).toMatchObject({ limit: 1_000_000, servers: [{ server: 's', toolCount: 50 }] });
  expect(meter.total / meter.lastMeasured).toBeCloseTo(1, 0);
});

test('a call keeps what is wrong with its result, for its card', async () => {
  const outputSchema = { type: 'object', properties: { n: { type: 'number' } } };
  const s = await scripted({
    tools: [{ ...plainTool('run'), outputSchema }],
    answer: () => ({ ...said('1'), structuredContent: { n: '1' } }),
  });
  const { chat } = await testChat({ servers: { s }, settings: allowed, replies: [run, 'Done.'] });
  await chat.say('Run');
  expect(chat.calls()[0].answer).toMatchObject({ outcome: 'ok', findings: [{ severity: 'error', tool: 'run' }] });
});
