import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { parseJson, stringifyJson } from '../../contract/values/json';
import { testWorkspace } from '../../testing/workspace';

const SECRET = 'sk-live/0123456789&abcdefghijklmnopqrstuvwxyz';
const textResult = (text) => ({ content: [{ type: 'text', text }] });
const TEXT = ['content', 0, 'text'];

function open() {
  const { secrets, store } = testWorkspace();
  secrets.learn(SECRET, 'KEY');
  return { secrets, payloads: store.payloads };
}

test('a small value travels whole', () => {
  expect(open().payloads.pack({ city: '上海' })).toEqual({ value: { city: '上海' }, bytes: 17 });
});

test('a large value comes back exact, from a file for its owner, until it is removed', () => {
  const { payloads } = open();
  const json = `{"id":9007199254740995,"__proto__":{"password":"hunter2"},"text":"${SECRET}${'x'.repeat(100_000)}"}`;
  const packed = payloads.pack(parseJson(json));
  expect(stringifyJson(payloads.unpack(packed))).toBe(json);
  expect(stringifyJson(packed.value)).toMatch(
    /^{"id":9007199254740995,"__proto__":{"password":"hunter2"},"text":"sk-live.*x…"}$/,
  );
  const [file] = readdirSync(payloads.folder);
  if (process.platform !== 'win32') expect(statSync(join(payloads.folder, file)).mode & 0o077).toBe(0);

  payloads.open({ id: packed.id, path: ['text'] }, String);
  payloads.remove(packed.id);
  expect(readdirSync(payloads.folder)).toEqual([]);
  expect(() => payloads.open({ id: packed.id, path: ['text'] }, String)).toThrow('no longer kept');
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

test('a secret that a preview cuts in two is masked all the same', () => {
  const { payloads, secrets } = open();
  for (let lead = 3950; lead <= 4000; lead++) {
    const packed = payloads.pack(textResult(`${'x'.repeat(lead)}${SECRET}${'y'.repeat(60_000)}`));
    expect(secrets.mask(packed).value.content[0].text).not.toContain('sk-l');
  }
  const shrinking = payloads.pack(textResult(SECRET.repeat(5000)));
  expect(secrets.mask(shrinking).value.content[0].text).not.toContain('sk-l');
});

test('no page, search or form of a large text shows a secret', () => {
  const { payloads, secrets } = open();
  const disguised = SECRET.replace('/', '\\/').replace('&', '\\u0026');
  const record = `{"note":"${SECRET} ${disguised}","order":9007199254740995}`;
  const { id } = payloads.pack(textResult(`[${Array(2000).fill(record)}]`));
  for (const part of [{ path: TEXT }, { path: TEXT, formatted: true }]) {
    const paged = payloads.open({ id, ...part }, secrets.mask);
    expect(paged.text).not.toMatch(/sk-live/);
    expect(paged.find(40, 'sk-live', 0).count).toBe(0);
    expect(paged.find(40, '9007199254740995', 0).count).toBe(2000);
  }
  expect(payloads.open({ id, path: [] }, secrets.mask).text).not.toMatch(/0123456789&/);
});

test('a held text moves to a file that has no name, and can still be read', async () => {
  const { payloads } = open();
  // It is written in pieces, and each would end inside a pair of surrogates.
  const text = `上${'📦'.repeat(1_100_000)}`;
  const id = payloads.hold(text);
  await vi.waitFor(() => expect(readdirSync(payloads.folder)).toEqual([]), { timeout: 20_000 });
  for (let turn = 0; turn < 6; turn++, await nextTurn()) expect(payloads.read(id) === text).toBe(true);
  payloads.remove(id);
  expect(() => payloads.read(id)).toThrow('no longer kept');
});
