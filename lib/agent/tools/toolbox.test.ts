import { expect, test } from 'vitest';
import { scripted, testChat } from '../../testing/chat';
import { plainTool } from '../../testing/scripted-server';
import { listedModel, startOpenAiStandIn, thinking, toolUse } from '../../testing/stand-in';

const inputSchema = { type: 'object', properties: { id: { type: 'string', description: 'Which record to work on.' } } };
const forecast = plainTool('getForecast', { description: '查询城市的天气预报' });
const crowd = (count, words = 12) => [
  forecast,
  ...Array.from({ length: count - 1 }, (_, n) => ({
    name: `edit_record_${n}`,
    description: 'Changes a stored record. '.repeat(words),
    inputSchema,
  })),
];
const settings = { allowedTools: ['mcp__s'] };
const searchAndCall = [
  [thinking('Search.'), toolUse('tool_search', { query: '天气' })],
  [thinking('Call.'), toolUse('mcp__s__getForecast')],
  'Sunny.',
];

test('with 1,000 tools the first request is at least 95% smaller', async () => {
  const { chat, newChat, api } = await testChat({
    servers: { s: await scripted({ tools: crowd(1000) }) },
    otherwise: 'Hi.',
  });
  await chat.say('Hello');
  await (await newChat({ toolSearch: 'false' })).say('Hello');
  const [searching, whole] = api.requests.map((request) => JSON.stringify(request).length);
  expect(api.requests.map(({ tools }) => tools.length)).toEqual([1, 1000]);
  expect(searching / whole).toBeLessThan(0.05);
});

test.each([
  ['true', 1],
  ['false', 100],
  ['auto', 100],
  ['auto:1', 1],
  ['auto:5', 100],
])('ENABLE_TOOL_SEARCH=%s offers %i of 100 tools', async (mode, count) => {
  const s = await scripted({ tools: crowd(100) });
  const { chat, toolNames } = await testChat({ servers: { s }, env: { ENABLE_TOOL_SEARCH: mode }, replies: ['Hi.'] });
  await chat.say('Hello');
  expect(toolNames()).toHaveLength(count);
});

test('an entry with alwaysLoad keeps its tools out of the search', async () => {
  const [s, kept] = [await scripted({ tools: crowd(3) }), await scripted({ tools: [plainTool('ever')] })];
  kept.entry.alwaysLoad = true;
  const { chat, toolNames } = await testChat({
    servers: { s, kept },
    env: { ENABLE_TOOL_SEARCH: 'true' },
    replies: ['Hi.'],
  });
  await chat.say('Hello');
  expect(toolNames()).toEqual(['mcp__kept__ever', 'tool_search']);
});

test('a mode that does not exist is named', async () => {
  const { chat } = await testChat({ env: { ENABLE_TOOL_SEARCH: 'sometimes' } });
  expect((await chat.say('Hello')).reason.en).toContain('ENABLE_TOOL_SEARCH is "sometimes"');
});

test('where the API defers, a search loads by reference and thinking stays', async () => {
  const s = await scripted({ tools: [...crowd(20), plainTool('ever', { _meta: { 'anthropic/alwaysLoad': true } })] });
  const { chat, api, lastTurn, toolNames } = await testChat({
    servers: { s },
    settings: { ...settings, toolSearch: 'true' },
    replies: searchAndCall,
  });
  await chat.say('Weather?');
  expect(toolNames(0)).toEqual(['mcp__s__ever', 'tool_search']);
  expect(lastTurn(1)[0].content).toEqual([{ type: 'tool_reference', tool_name: 'mcp__s__getForecast' }]);
  expect(api.requests[2].tools.at(-1)).toMatchObject({ name: 'mcp__s__getForecast', defer_loading: true });
  expect(api.requests[2].messages[1].content[0].type).toBe('thinking');
  expect(chat.outcomes()).toEqual(['ok', 'ok']);
  expect((await chat.act('tools')).servers[0].tools.slice(0, 2)).toMatchObject([
    { visibility: 'visible' },
    { visibility: 'deferred' },
  ]);
});

test('elsewhere a search adds to the tools, and never one that is off', async () => {
  const { chat, api, toolNames } = await testChat({
    servers: { s: await scripted({ tools: [...crowd(20), { ...forecast, name: 'hidden' }] }) },
    settings: { ...settings, toolSearch: 'true', disallowedTools: ['mcp__s__hidden'] },
    models: [listedModel('claude-sonnet-5-6', { capabilities: null })],
    replies: searchAndCall.map((reply) => [reply].flat().at(-1)),
  });
  expect((await chat.say('Weather?')).status).toBe('done');
  expect(toolNames(1)).toEqual(['tool_search', 'mcp__s__getForecast']);
  expect(JSON.stringify(api.requests)).not.toMatch(/defer_loading|tool_reference/);
});

test('more tools than an OpenAI-compatible API takes are searched', async () => {
  const { chat, api } = await testChat({
    start: startOpenAiStandIn,
    servers: { s: await scripted({ tools: crowd(200, 0) }) },
    settings: { ...settings, toolSearch: 'false', model: 'openai:chat-model' },
    replies: searchAndCall.map((reply) => [reply].flat().at(-1)),
  });
  expect(await chat.say('Weather?')).toMatchObject({ status: 'done' });
  expect([api.requests.map(({ tools }) => tools.length), chat.outcomes()]).toEqual([
    [1, 2, 2],
    ['ok', 'ok'],
  ]);
});

test('the offline model searches too', async () => {
  const s = await scripted({ tools: crowd(20) });
  const { chat } = await testChat({ servers: { s }, settings: { ...settings, toolSearch: 'true', model: 'offline' } });
  await chat.say('天气预报');
  expect(chat.calls().map(({ name }) => name)).toEqual(['tool_search', 'mcp__s__getForecast']);
});
