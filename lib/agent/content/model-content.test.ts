import { expect, test } from 'vitest';
import { parseJson } from '../../contract/values/json';
import { shorten } from '../../contract/values/shorten';
import { png } from '../../testing/chat';
import { resultForModel, startWithin, withinTokens } from './model-content';

const base64 = (text) => Buffer.from(text).toString('base64');
const withPart = (item) => ({ content: [item] });

test.each([
  [{ content: [] }, /no content/],
  [withPart({ type: 'text', text: ' \n' }), /no content/],
  [parseJson('{"content": [], "structuredContent": {"id": 9007199254740995}}'), /^{"id":9007199254740995}$/],
  [
    { ...withPart({ type: 'text', text: 'Found 2.' }), structuredContent: { ids: [4, 5] } },
    /^Found 2\.\n{"ids":\[4,5\]}$/,
  ],
  [{ ...withPart({ type: 'text', text: '{ "a": 1 }' }), structuredContent: { a: 1 } }, /^{ "a": 1 }$/],
  [{ ...withPart({ type: 'text', text: 'Two\nlines' }), structuredContent: { content: 'Two\nlines' } }, /^Two\nlines$/],
  [{ ...withPart({ type: 'text', text: '{"b":2,"a":1}' }), structuredContent: { a: 1, b: 2 } }, /^{"b":2,"a":1}$/],
  [{ content: ['1', '2'].map((text) => ({ type: 'text', text })), structuredContent: { result: [1, 2] } }, /^1\n2$/],
  [{ ...withPart({ type: 'text', text: '{"a":"b c"}' }), structuredContent: { a: 'bc' } }, /\n{"a":"bc"}$/],
  [withPart({ type: 'audio', mimeType: 'audio/wav', data: 'AAEC' }), /Audio \(audio\/wav, 3 bytes\)/],
  [withPart({ type: 'image', mimeType: 'image/png', data: png(9000, 2) }), /9000×2 px.*8000 px/],
  [withPart({ type: 'image', mimeType: 'image/png', data: 'AAEC' }), /cannot be passed/],
  [withPart({ type: 'image', mimeType: 'image/svg+xml', data: base64('<svg/>') }), /^<svg\/>$/],
  [withPart({ type: 'image', mimeType: 'image/jpeg', data: png() }), /^image\/png$/],
  [withPart({ type: 'resource_link', uri: 'memo://a', name: 'A' }), /link: memo:\/\/a, A/],
  [withPart({ type: 'resource', resource: { uri: 'memo://a', text: 'Words' } }), /memo:\/\/a]\nWords$/],
  [withPart({ type: 'resource', resource: { uri: 'memo://a', blob: base64('{"a":1}') } }), /memo:\/\/a]\n{"a":1}$/],
  [withPart({ type: 'hologram', depth: 3 }), /"depth":3/],
])('%j reaches the model', (result, expected) => {
  expect(
    resultForModel(result)
      .map((block) => block.text ?? block.source.media_type)
      .join('\n'),
  ).toMatch(expected);
});

test('a cut is marked, and falls between characters', () => {
  for (const limit of [100, 101, 102]) {
    const { content, cut } = withinTokens([{ type: 'text', text: `a${'😀'.repeat(1000)}` }], limit);
    expect(content.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^a😀{100,}$/u),
      expect.stringContaining('truncated'),
    ]);
    expect(cut.keptTokens).toBe(limit);
  }
});

const key = 'sk-live-0123456789abcdef';

test('a cut leaves a key whole or leaves it out, wherever it falls', () => {
  const text = `The key is "${key}", or ${key} again.`;
  for (let length = 1; length <= text.length; length++) {
    for (const start of [shorten(text, length), startWithin(text, length)]) {
      expect(start.replaceAll(key, '')).not.toContain('sk');
    }
  }
  expect(shorten(text, 30)).toBe('The key is "…');
});

test('text with no break between words is cut at the limit, between characters', () => {
  expect(shorten('x'.repeat(2000), 1000)).toHaveLength(1000);
  expect(shorten('天气很好今天', 4)).toBe('天气很…');
  expect(shorten('😀😀😀', 4)).toBe('😀…');
});
