import fc from 'fast-check';
import { expect, test } from 'vitest';
import { breakLine, formatJson, shiftLines, tokensOf } from './json-text';

function applied(text, { from, to, text: inserted, select: [, caret] }) {
  const next = text.slice(0, from) + inserted + text.slice(to);
  return `${next.slice(0, caret)}|${next.slice(caret)}`;
}

test('formatting keeps digits, comments and the order of names', () => {
  expect(formatJson('{"b":9007199254740995,"1":[1.50]// why\n}')).toBe(
    '{\n  "b": 9007199254740995,\n  "1": [\n    1.50\n  ] // why\n}',
  );
});

test('a megabyte is formatted', () => {
  const value = Array.from({ length: 50_000 }, (_, id) => ({ id, on: true }));
  expect(formatJson(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
});

test('a line break keeps the indentation and opens brackets', () => {
  expect(applied('  1,', breakLine('  1,', 4, 4))).toBe('  1,\n  |');
  expect(applied('{}', breakLine('{}', 1, 1))).toBe('{\n  |\n}');
});

test('lines shift in and out', () => {
  expect(applied('a\nb\nc', shiftLines('a\nb\nc', 0, 4, 'in'))).toBe('  a\n  b|\nc');
  expect(applied('a\n  bc', shiftLines('a\n  bc', 5, 5, 'out'))).toBe('a\nb|c');
});

test('the coloured pieces add up to the line', () => {
  expect(
    tokensOf('"a": "//", 1 // b')
      .filter(({ kind }) => kind !== 'plain')
      .map(({ kind }) => kind),
  ).toEqual(['name', 'string', 'number', 'comment']);
  const line = fc.string({ unit: fc.constantFrom(...'"\\:/* -1tn😀', 'true') });
  fc.assert(
    fc.property(
      line,
      (text) =>
        tokensOf(text)
          .map((token) => token.text)
          .join('') === text,
    ),
    { seed: 3 },
  );
});
