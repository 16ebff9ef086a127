import { expect, test } from 'vitest';
import { png, scripted, testChat } from '../../testing/chat';
import { publishedServer } from '../../testing/project';
import { toolUse } from '../../testing/stand-in';

const file = (name, bytes) => ({ kind: 'file', name, data: Buffer.from(bytes).toString('base64') });
const words = (blocks) => blocks.map((block) => block.text ?? block.type).join('\n');

test('files, resources and prompts go to the model with a message', async () => {
  const { chat, lastTurn } = await testChat({ servers: { e: publishedServer('everything') }, replies: ['Seen.'] });
  await chat.say('Look', [
    { kind: 'file', name: 'dot.jpg', data: png() },
    file('笔记.txt', '\uFEFF你好'),
    { kind: 'resource', server: 'e', uri: 'demo://resource/dynamic/text/1' },
    { kind: 'prompt', server: 'e', name: 'args-prompt', arguments: { city: 'Oslo' } },
  ]);
  expect(words(lastTurn())).toMatch(/dot.jpg.*image.*笔记.txt.*\n你好.*Resource 1.*Oslo.*Look$/s);
  expect(lastTurn()[1].source.media_type).toBe('image/png');
  expect(chat.events('message')[0].attachments.map(({ kind }) => kind)).toEqual(['file', 'file', 'resource', 'prompt']);
});

test('the person is told when the model gets a mask in place of a secret that they typed or attached', async () => {
  const { api, chat, lastTurn } = await testChat({ replies: ['Hello.', 'Seen.', 'Read.', 'Read.'] });
  await chat.say('Hello');
  await chat.say(`Sign in with ${api.key}`);
  expect(words(lastTurn())).toMatch(/^Sign in with ••••\w{8}$/);
  expect(chat.events('notice').map(({ text }) => text.en)).toEqual([expect.stringContaining('only its mask')]);
  await chat.say('Read', [file('plain.txt', 'No key')]);
  await chat.say('Read', [file('keys.txt', `Key: ${api.key}`)]);
  expect(chat.events('notice').slice(1)).toMatchObject([{ text: { en: expect.stringMatching(/^keys.txt holds a/) } }]);
});

test('a message that cannot be sent is refused, and nothing is stored', async () => {
  const { chat } = await testChat({ servers: { s: await scripted() } });
  await expect(chat.send('Hi', [file('gbk.txt', [0xc4, 0xe3, 0xba, 0xc3])])).rejects.toThrow(
    /gbk.txt.*save it as UTF-8/,
  );
  await expect(chat.send('Hi', [{ kind: 'file', name: 'wide.png', data: png(9000) }])).rejects.toThrow(/8000 px/);
  await expect(chat.send('Hi', [{ kind: 'resource', server: 's', uri: 'memo://none' }])).rejects.toThrow(
    /memo:\/\/none/,
  );
  await expect(chat.send('文'.repeat(1_000_000))).rejects.toThrow(/Shorten it/);
  await expect(chat.send(' ')).rejects.toThrow(/empty/);
  expect(chat.events()).toEqual([]);
});

test('a pinned resource is sent whenever it has changed', async () => {
  const s = await scripted({ resources: { 'memo://a': 'First' } });
  const { chat, lastTurn } = await testChat({
    servers: { s },
    settings: { pinnedResources: [{ server: 's', uri: 'memo://a' }] },
    otherwise: 'Ok.',
  });
  for (const resources of [s.resources, s.resources, { 'memo://a': 'Second' }, {}]) {
    s.resources = resources;
    await chat.say('Hi');
  }
  expect([0, 1, 2, 3].map((index) => words(lastTurn(index)))).toEqual([
    expect.stringContaining('First'),
    'Hi',
    expect.stringContaining('Second'),
    'Hi',
  ]);
  expect(chat.events('notice')).toMatchObject([
    { text: { en: expect.stringContaining('memo://a could not be read') } },
  ]);
});

test("the model gets a server's instructions and resources, as far as it is permitted", async () => {
  const [open, asks, off] = await Promise.all(
    ['open', 'asks', 'off'].map((name) =>
      scripted({ instructions: `Rules of ${name}.`, resources: { [`memo://${name}`]: `Text of ${name}` } }),
    ),
  );
  const read = (server) => toolUse('read_resource', { server, uri: `memo://${server}` });
  const { chat, api, lastTurn } = await testChat({
    servers: { open, asks, off },
    settings: { allowedTools: ['mcp__open__*'], disallowedTools: ['mcp__off'] },
    replies: [[toolUse('list_resources'), read('open'), read('asks'), read('off')], 'Done.'],
  });
  await chat.send('Read');
  const [{ callId }] = await chat.until('approval_asked');
  expect(callId).toBe(chat.calls()[2].callId);
  await chat.act('decide', { callId, decision: 'once' });
  await chat.ended();
  expect(api.requests[0].system).toMatch(/Rules of open.*Rules of asks\.$/s);
  expect(lastTurn().map(({ content }) => words(content))).toEqual([
    expect.stringMatching(/^.*memo:\/\/open.*\n.*memo:\/\/asks.*$/),
    expect.stringContaining('Text of open'),
    expect.stringContaining('Text of asks'),
    expect.stringContaining('no server off'),
  ]);
});
