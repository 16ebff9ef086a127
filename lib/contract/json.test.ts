import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exactDigits, parseJson, stringifyJson, withPlainNumbers } from './json';

test.each([
  '9007199254740995',
  '{"id":-9007199254740995,"list":[18446744073709551615,1]}',
  '[0.12345678901234567890123,1e999,-1E-999]',
  '{"text":"9007199254740995 stays a string","quote":"\\\\","n":9007199254740995}',
])('keeps every digit of %s', (json) => {
  expect(stringifyJson(parseJson(json))).toBe(json);
});

test('leaves numbers that a double holds as numbers', () => {
  expect(parseJson('[9007199254740991,0.30000000000000004,1700000000000.125]')).toEqual([
    9007199254740991, 0.30000000000000004, 1700000000000.125,
  ]);
});

test('gives the digits for drawing, and a double for comparing', () => {
  const value = parseJson('9007199254740995');
  expect(exactDigits(value)).toBe('9007199254740995');
  expect(exactDigits('9007199254740995')).toBeUndefined();
  expect(withPlainNumbers({ value })).toEqual({ value: 9007199254740996 });
});

test('any JSON around any integer comes back as the same text', () => {
  fc.assert(
    fc.property(
      fc.jsonValue(),
      fc.bigInt(),
      fc.string({ unit: fc.constantFrom('"', '\\', '1234567890') }),
      (value, integer, text) => {
        const json = `[${JSON.stringify(text)},${integer},${JSON.stringify(value)}]`;
        expect(stringifyJson(parseJson(json))).toBe(json);
      },
    ),
    { seed: 7, numRuns: 500 },
  );
});
