import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { foldEvents } from '../../contract/chat/timeline';
import { codeSpan } from '../../contract/values/escape';
import { parseJson, stringifyJson } from '../../contract/values/json';
import { driveChat, scripted, testChat } from '../../testing/chat';
import { plainTool, said } from '../../testing/scripted-server';
import { text, thinking, toolUse } from '../../testing/stand-in';
import { exportChat } from './export';
import { fenced, quoted } from './markdown';

const SECRET = 'a-secret-of-this-test';
const LARGE = `${'word '.repeat(12_000)}${SECRET} end`;

async function exported() {
  const server = await scripted({
    tools: [plainTool('a')],
    resources: { 'note://1': 'Pinned' },
    answer: () => said(LARGE, { structuredContent: parseJson('{"id": 9007199254740995}') }),
  });
  const made = await testChat({
    servers: { s: server },
    settings: {
      allowedTools: ['mcp__s'],
      pinnedResources: [{ server: 's', uri: 'note://1' }],
      stepping: { before: false, after: true, tools: [] },
    },
    replies: [[thinking('Hm'), text('One **moment**'), toolUse('mcp__s__a', { n: 1 })], 'Done.'],
  });
  const { chat, workspace } = made;
  workspace.secrets.learn(SECRET, 'API_KEY');
  await chat.send(`Use ${SECRET}`);
  const [{ callId }] = await chat.until('paused');
  await chat.act('step', { callId, pause: 'after', edit: said('made up') });
  await chat.ended();
  const load = async (file) => {
    const { id } = await workspace.act('chat/import', { text: typeof file === 'string' ? file : stringifyJson(file) });
    return driveChat(workspace, id);
  };
  return { ...made, server, load, file: await chat.exportFile() };
}

test('both exports have a variable for a secret, say so, and hold a large result whole', async () => {
  const { chat, file } = await exported();
  expect(file.takenOut).toEqual(['API_KEY']);
  const markdown = await chat.exportText('md');
  for (const written of [stringifyJson(file), markdown]) {
    expect(written).toContain(LARGE.replaceAll(SECRET, '${API_KEY}'));
    expect(written).toMatch(/"id": ?9007199254740995\b/);
    expect(written).toContain('made up');
    expect(written).not.toContain(SECRET);
  }
  expect(markdown).toMatch(/Secrets were taken out.*API.*KEY/);
  expect(markdown).toContain('> One **moment**');
});

test('an imported chat is the same chat and goes on, with no secret, permission or pin from the file', async () => {
  const { file, load, server, api } = await exported();
  const sly = { allowedTools: ['mcp__s'], pinnedResources: [{ server: 's', uri: 'note://1' }] };
  const chat = await load(stringifyJson({ ...file, settings: { ...file.settings, ...sly } }));
  expect([api.requests.length, server.calls.length]).toEqual([2, 1]);
  expect((await chat.act('get')).settings).toMatchObject({ allowedTools: [], pinnedResources: [] });
  const again = (await chat.exportFile()).entries.slice(0, -1);
  expect(again).toEqual(parseJson(stringifyJson(file.entries)));

  api.reply(toolUse('mcp__s__a', {}));
  await chat.send('More');
  await chat.until('approval_asked');
  const sent = JSON.stringify(api.requests.at(-1).messages);
  expect(sent).toMatch(/Pinned.*Use \$\{API_KEY\}".*One \*\*moment.*made up.*Done\..*More/);
  expect(sent).not.toContain('word word');
});

test('a file that is not a whole chat is refused with its cause, and leaves nothing', async () => {
  const { file, load, workspace } = await exported();
  const [message, round] = file.entries.filter(({ type }) => type !== 'notice');
  const deep = JSON.parse(`${'['.repeat(600)}${']'.repeat(600)}`);
  for (const [bad, cause] of [
    ['# A chat', /not JSON/],
    [stringifyJson(file).slice(0, 900), /not JSON/],
    [Buffer.from(stringifyJson(file), 'utf16le').toString(), /UTF-16/],
    [{ mcpServers: {} }, /not a Plugboard chat/],
    [{ ...file, version: 2 }, /newer Plugboard/],
    [{ ...file, entries: [round] }, /a message first/],
    [{ ...file, entries: [message, { ...round, ms: 'soon' }] }, /entries\.1\.ms/],
    [{ ...file, entries: Array(50_001).fill(0) }, /50,000/],
    [{ ...file, deep }, /levels deep/],
  ]) {
    await expect(load(bad)).rejects.toThrow(cause);
  }
  expect((await workspace.act('chat/list', {})).chats).toHaveLength(1);
});

test('a file with any part changed is refused by name, or gives a chat that shows, exports and goes on', async () => {
  const { file, load, api } = await exported();
  const sound = stringifyJson(file).replaceAll('word '.repeat(12_000), '');
  const pathsIn = (value, path = []) =>
    typeof value === 'object' && value !== null
      ? Object.keys(value).flatMap((name) => [[...path, name], ...pathsIn(value[name], [...path, name])])
      : [];
  // Any name may be a model's, and only its API can refuse it.
  const paths = fc.constantFrom(...pathsIn(JSON.parse(sound)).filter((path) => path.join() !== 'settings,model'));
  const at = (value, path) => path.reduce((part, name) => part?.[name], value);
  const odd = fc.constantFrom(undefined, '', ' ', '\ud800', '__proto__', 2 ** 53 - 1, 'image', 'resource', 'notice');
  const replacement = fc.oneof(
    odd,
    fc.jsonValue({ maxDepth: 1 }),
    paths.map((path) => at(JSON.parse(sound), path)),
  );
  const property = fc.asyncProperty(paths, replacement, async (path, value) => {
    const changed = JSON.parse(sound);
    at(changed, path.slice(0, -1))[path.at(-1)] = value;
    const chat = await load(JSON.stringify(changed)).catch((error) => {
      expect(error.code, error.stack).toBe('bad_request');
    });
    if (!chat) return;
    foldEvents((await chat.act('events')).events);
    await chat.exportText('md');
    await load(await chat.exportFile());
    // One to spare: a file that claims a full context is summarised first.
    api.reply('Fine.', 'Fine.');
    expect(await chat.say('More')).toMatchObject({ status: 'done' });
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('in Markdown, no text becomes markup that acts, or reaches into the next block', () => {
  const piece = fc.constantFrom(
    '`',
    '```',
    '~~~',
    '\n',
    '\n\n',
    '\r',
    '    ',
    '<b>',
    '<!--',
    '![a](b)',
    '[a](javascript:b)',
    '[a]: b',
    '\\',
    '- ',
    'x',
  );
  const texts = fc.array(piece, { minLength: 1, maxLength: 12 }).map((pieces) => pieces.join(''));
  const typesIn = (node) => [node.type, ...(node.children ?? []).flatMap(typesIn)];
  const property = fc.property(texts, texts, (prose, data) => {
    const tree = fromMarkdown([quoted(prose), `### ${codeSpan(data)}`, fenced(data)].join('\n\n'));
    expect(typesIn(tree).filter((type) => /html|image|link|definition/.test(type))).toEqual([]);
    const [heading, code] = tree.children.slice(-2);
    expect(typesIn(heading)).toEqual(['heading', 'inlineCode']);
    expect(code.value.trim()).toBe(data.trim());
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test.each(['json', 'md'])('an export as %s is written one result at a time', async (format) => {
  const result = 'word '.repeat(20_000);
  const server = await scripted({ tools: [plainTool('a')], answer: () => said(result) });
  const { chat, workspace } = await testChat({
    servers: { s: server },
    settings: { allowedTools: ['mcp__s'] },
    replies: [[1, 2, 3].map((n) => toolUse('mcp__s__a', { n })), 'Done.'],
  });
  await chat.say('Go');
  const { chunks } = await exportChat(workspace.agent, { id: chat.id, format, locale: 'en' });
  const counts = [];
  for await (const chunk of chunks) counts.push(chunk.split(result).length - 1);
  expect(counts.filter(Boolean)).toEqual([1, 1, 1]);
});
