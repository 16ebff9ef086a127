import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Masker } from '../config/masker';
import { parseJson, stringifyJson } from '../contract/json';
import { testProject } from '../testing/workspace';
import { Payloads } from './payloads';

const SECRET = 'sk-live/0123456789&abcdefghijklmnopqrstuvwxyz';
const textResult = (text) => ({ content: [{ type: 'text', text }] });
const TEXT = ['content', 0, 'text'];

function open() {
  const masker = new Masker('key');
  masker.add(SECRET);
  return { masker, payloads: new Payloads(join(testProject().dir, 'payloads'), masker) };
}

test('a small value travels whole', () => {
  expect(open().payloads.pack({ city: '上海' })).toEqual({ value: { city: '上海' }, bytes: 17 });
});

test('a large value comes back exact and unmasked, from a file for its owner, until it is removed', () => {
  const { payloads } = open();
  const json = `{"id":9007199254740995,"__proto__":{"password":"hunter2"},"text":"${SECRET}${'x'.repeat(100_000)}"}`;
  const packed = payloads.pack(parseJson(json));
  expect(stringifyJson(payloads.unpack(packed))).toBe(json);
  expect(stringifyJson(packed.value)).toMatch(
    /^{"id":9007199254740995,"__proto__":{"password":"••••\w+"},"text":"••••/,
  );
  const [file] = readdirSync(payloads.folder);
  if (process.platform !== 'win32') expect(statSync(join(payloads.folder, file)).mode & 0o077).toBe(0);

  payloads.open({ id: packed.id, path: ['text'] });
  payloads.remove(packed.id);
  expect(readdirSync(payloads.folder)).toEqual([]);
  expect(() => payloads.open({ id: packed.id, path: ['text'] })).toThrow('no longer kept');
  expect(() => payloads.read('../plugboard')).toThrow('no longer kept');
});

test.each([
  ['many blocks', { content: Array.from({ length: 9000 }, () => ({ type: 'text', text: 'word '.repeat(9) })) }],
  ['many fields', { structuredContent: Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [`f${n}`, n])) }],
  ['long texts', { content: Array.from({ length: 30 }, () => ({ text: '😀'.repeat(9000), type: 'text' })) }],
])('the preview of %s is small, says where it is cut, and keeps the error flag', (_, value) => {
  const packed = open().payloads.pack({ ...value, isError: true });
  expect(JSON.stringify(packed).length).toBeLessThan(30_000);
  expect(JSON.stringify(packed)).not.toMatch(/\\ud83d/);
  expect(packed.cuts.length).toBeGreaterThan(0);
  expect(packed.value.isError).toBe(true);
  expect((packed.value.content ?? []).filter((block) => block.type !== 'text')).toEqual([]);
});

test('a preview is never cut inside a secret', () => {
  const { payloads } = open();
  for (const tail of [SECRET, '{"password": "sk-live-and-unknown-to-us"}']) {
    for (let lead = 3960; lead <= 4000; lead += 4) {
      const packed = payloads.pack(textResult(`${'x'.repeat(lead)}${tail}${'y'.repeat(60_000)}`));
      expect(packed.value.content[0].text).not.toContain('sk');
    }
  }
  const shrinking = payloads.pack(textResult(SECRET.repeat(5000)));
  expect(shrinking.value.content[0].text).not.toContain('sk');
});

test('no page, search or form of a large text shows a secret', () => {
  const { payloads } = open();
  const disguised = SECRET.replace('/', '\\/').replace('&', '\\u0026');
  const record = `{"note":"${SECRET} ${disguised}","password":"hun\\"ter2","order":9007199254740995}`;
  const { id } = payloads.pack(textResult(`[${Array(2000).fill(record)}]`));
  for (const part of [{ path: TEXT }, { path: TEXT, formatted: true }]) {
    const paged = payloads.open({ id, ...part });
    expect(paged.text).not.toMatch(/sk-live|ter2/);
    expect(paged.find(40, 'sk-live', 0).count).toBe(0);
    expect(paged.find(40, '9007199254740995', 0).count).toBe(2000);
  }
  expect(payloads.open({ id, path: [] }).text).not.toMatch(/ter2|0123456789&/);
});

test('a held text moves to a file that has no name, and can still be read', async () => {
  const { payloads } = open();
  const id = payloads.hold('上海'.repeat(1000));
  await vi.waitFor(() => expect(readdirSync(payloads.folder)).toEqual([]), { timeout: 20_000 });
  expect(payloads.read(id)).toBe('上海'.repeat(1000));
  payloads.remove(id);
  expect(() => payloads.read(id)).toThrow('no longer kept');
});
