import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson, stringifyJson } from '../contract/values/json';
import { mapStrings } from '../secrets/scan';
import { testProject } from '../testing/workspace';
import { changeInSlices, parseInSlices, parsePieces, printedParts, writeInSlices } from './json-in-slices';

const awkward = String.raw`{"__proto__":[{"a":9007199254740995}],"b":[["]\\"],{"\"{":[0]},[],7]}`;

test('JSON that is read and written in slices is the same as in one piece', async () => {
  await fc.assert(
    fc.asyncProperty(fc.json(), fc.nat(3), async (text, depth) => {
      const value = parseJson(text);
      expect(stringifyJson(await parseInSlices(text, depth))).toBe(stringifyJson(value));
      expect([...printedParts(value, depth)].join('')).toBe(stringifyJson(value, 2));
    }),
    { seed: 5, numRuns: 300, examples: [0, 1, 2, 3].map((depth) => [awkward, depth]) },
  );
});

test('JSON is read the same wherever its pieces end', async () => {
  await fc.assert(
    fc.asyncProperty(fc.json(), fc.nat(3), fc.integer({ min: 1, max: 9 }), async (text, depth, size) => {
      const pieces = text.match(new RegExp(`.{1,${size}}`, 'gs'));
      expect(stringifyJson(await parsePieces(pieces, depth))).toBe(stringifyJson(parseJson(text)));
    }),
    { seed: 6, numRuns: 300, examples: [1, 2, 3].map((size) => [awkward, 2, size]) },
  );
});

test('a text with a character missing is read or refused as it is in one piece', async () => {
  for (let at = 0; at < awkward.length; at++) {
    const text = awkward.slice(0, at) + awkward.slice(at + 1);
    const whole = await Promise.resolve(text).then(parseJson).then(stringifyJson, String);
    expect(await parseInSlices(text, 2).then(stringifyJson, String)).toBe(whole);
  }
});

test('a change in slices reaches every string and name, in a long list and beside it', async () => {
  const rows = Array.from({ length: 1201 }, (_, index) => (index % 2 ? [`a${index}`] : { name: 'b', index }));
  const answer = [{ server: 'c', rows, none: null }, 'd'];
  const change = (part) => mapStrings(part, (text) => text.toUpperCase());
  expect(await changeInSlices(answer, change)).toEqual(change(answer));
});

test('a file that is written in slices is replaced whole, or stays as it was', async () => {
  const project = testProject();
  const file = project.write('out/list.json', 'old');
  const rows = Array.from({ length: 5000 }, (_, index) => ({ index, title: '订单 📦'.repeat(9) }));
  const whole = `${stringifyJson({ rows }, 2)}\n`;
  function refuse(bytes) {
    throw new Error(`${bytes} bytes beside ${project.read('out/list.json')}`);
  }
  await expect(writeInSlices(file, { rows }, 2, { check: refuse })).rejects.toThrow(
    `${Buffer.byteLength(whole)} bytes beside old`,
  );
  expect([readdirSync(project.path('out')), project.read('out/list.json')]).toEqual([['list.json'], 'old']);
  await writeInSlices(file, { rows }, 2);
  expect(project.read('out/list.json')).toBe(whole);
});
