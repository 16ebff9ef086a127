import Anthropic from '@anthropic-ai/sdk';
import { afterAll, expect, test } from 'vitest';
import { startOpenAiStandIn, startStandIn, thinking, toolUse } from '.';

const api = await startStandIn({ replies: () => [thinking('Hm'), toolUse('lookup')] });
const openai = await startOpenAiStandIn({ replies: () => 'Hi' });
afterAll(() => Promise.all([api.close(), openai.close()]));

const client = new Anthropic({ baseURL: api.url, apiKey: api.key, maxRetries: 0 });
const lookup = { name: 'lookup', description: 'Looks up', input_schema: { type: 'object' } };
const user = (...content) => ({ role: 'user', content });
const assistant = (...content) => ({ role: 'assistant', content });
const text = (words) => ({ type: 'text', text: words });
const call = (id) => ({ type: 'tool_use', id, name: 'lookup', input: {} });
const result = (id, ...content) => ({ type: 'tool_result', tool_use_id: id, content });
const reference = (name) => ({ type: 'tool_reference', tool_name: name });
const hello = user(text('Hello'));
const valid = { model: 'claude-sonnet-5-6', max_tokens: 100, tools: [lookup], messages: [hello] };
const send = (changes) => client.messages.stream({ ...valid, ...changes }).finalMessage();
const withSchema = (schema) => ({ tools: [{ ...lookup, input_schema: { type: 'object', ...schema } }] });
const afterCall = (...content) => ({ messages: [hello, assistant(call('a')), user(...content)] });

function png(side, mediaType = 'image/png') {
  const header = Buffer.from('89504e470d0a1a0a0000000d4948445200000000000000010806000000', 'hex');
  header.writeUInt32BE(side, 16);
  return { type: 'image', source: { type: 'base64', media_type: mediaType, data: header.toString('base64') } };
}

test('accepts a conversation at the edge of the rules', async () => {
  const tools = [lookup, { ...lookup, name: 'x'.repeat(64), defer_loading: true }];
  const { messages } = afterCall(result('a', reference(tools[1].name)), png(8000), text('More'));
  expect((await send({ tools, messages })).stop_reason).toBe('tool_use');
});

test.each([
  [/temperature/, { temperature: 0 }],
  [/model: claude-3-haiku/, { model: 'claude-3-haiku' }],
  [/max_tokens/, { max_tokens: 128_001 }],
  [/thinking.type/, { thinking: { type: 'disabled' } }],
  [/effort/, { model: 'claude-haiku-4-5', output_config: { effort: 'low' } }],
  [/forced/, { tool_choice: { type: 'any' } }],
  [/tools.0.custom.name/, { tools: [{ ...lookup, name: 'files.read' }] }],
  [/tools.1.custom.name/, { tools: [lookup, { ...lookup, name: 'x'.repeat(65) }] }],
  [/unique/, { tools: [lookup, lookup] }],
  [/input_schema.type/, withSchema({ type: undefined })],
  [/top level/, withSchema({ anyOf: [{}] })],
  [/Property keys/, withSchema({ properties: { a: { properties: { 'ids[]': {} } } } })],
  [/2020-12/, withSchema({ properties: { a: { type: 'number', exclusiveMinimum: true } } })],
  [/at least one tool/, { tools: [{ ...lookup, defer_loading: true }] }],
  [/prefill/, { messages: [hello, assistant(text('Well'))] }],
  [/non-empty/, { messages: [hello, assistant(), hello] }],
  [/non-whitespace/, { messages: [user(text(' '))] }],
  [/surrogate/, { messages: [user(text('\ud83d'))] }],
  [/citations/, { messages: [user({ ...text('Hi'), citations: [] })] }],
  [/without `tool_result`/, afterCall(text('Hi'))],
  [/without `tool_result`/, afterCall(text('Hi'), result('a'))],
  [/unexpected `tool_use_id`/, afterCall(result('a'), result('b'))],
  [/audio block/, afterCall(result('a', { type: 'audio' }))],
  [/not found/, afterCall(result('a', reference('gone')))],
  [/cannot be mixed/, afterCall(result('a', reference('lookup'), text('Found')))],
  [/exceed 8000/, { messages: [user(png(8001))] }],
  [/exceed 2000/, { messages: [user(...Array(21).fill(png(2001)))] }],
  [/Could not process image/, { messages: [user(png(1, 'image/jpeg'))] }],
  [/too long/, { model: 'claude-haiku-4-5', messages: [user(text('word '.repeat(170_000)))] }],
])('refuses, saying %s', async (words, changes) => {
  await expect(send(changes)).rejects.toThrow(words);
  expect(api.refusals.at(-1)).toMatch(words);
});

test('refuses another key', async () => {
  await expect(client.withOptions({ apiKey: 'other' }).models.list()).rejects.toMatchObject({ status: 401 });
});

test('binds thinking to the system prompt, the tools and the messages before it', async () => {
  const messages = [hello];
  for (let round = 0; round < 3; round++) {
    const { content } = await send({ messages });
    messages.push(assistant(...content), user(result(content[1].id, text('Done'))));
  }
  const without = (...places) => messages.map((turn, at) => (places.includes(at) ? assistant(turn.content[1]) : turn));
  const bound = /bound to a different conversation/;
  await expect(send({ messages, system: 'New' })).rejects.toThrow(bound);
  await expect(send({ messages, tools: [{ ...lookup, description: 'Reworded' }] })).rejects.toThrow(bound);
  await expect(send({ messages: messages.with(0, user(text('Edited'))) })).rejects.toThrow(bound);
  await expect(send({ messages: without(3) })).rejects.toThrow(bound);
  const reworded = assistant({ ...messages[1].content[0], thinking: 'Other' }, messages[1].content[1]);
  await expect(send({ messages: messages.with(1, reworded) })).rejects.toThrow(/Invalid `signature`/);

  await send({ messages: without(1) });
  await send({ messages: without(5) });
  await send({ messages: without(1, 3, 5), system: 'New' });
  await send({
    messages,
    model: 'claude-opus-5-6',
    tools: [lookup, { ...lookup, name: 'unseen', defer_loading: true }],
  });
});

const asked = { role: 'user', content: 'Hi' };
const calling = (id) => ({ role: 'assistant', tool_calls: [{ id, function: { name: 'a', arguments: '{}' } }] });
const imageUrl = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };

test.each([
  [/thinking/, { thinking: {} }],
  [/1 to 128/, { tools: [] }],
  [/must be followed by tool messages/, { messages: [asked, calling('a'), asked] }],
  [/too long/, { messages: [asked, calling('a'.repeat(41))] }],
  [/image URLs/, { messages: [asked, calling('a'), { role: 'tool', tool_call_id: 'a', content: [imageUrl] }] }],
])('the OpenAI stand-in refuses, saying %s', async (words, changes) => {
  const body = JSON.stringify({ model: 'chat-model', stream: true, messages: [asked], ...changes });
  const headers = { authorization: `Bearer ${openai.key}` };
  const response = await fetch(`${openai.url}/chat/completions`, { method: 'POST', headers, body });
  expect([response.status, (await response.json()).error.message]).toEqual([400, expect.stringMatching(words)]);
});
