import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeSyntaxProblem, findSyntaxProblem } from './json-syntax';

test.each([
  ['{\r\n  “a”: 1}', 'Line 2, column 3: “ is a curly quote'],
  ['{"a": "b”}', '” is a curly quote'],
  ['{"a"：1}', 'column 5: "：" is full-width punctuation. JSON needs the plain ":"'],
  ['[true，false]', '"，" is full-width punctuation. JSON needs the plain ","'],
  ['{\u3000"a": 1}', 'U+3000'],
  ['{\u00a0"a": 1}', 'U+00A0'],
  ["{'a': 1}", 'double quotes, not single'],
  ['{a: 1}', 'a is not a JSON value'],
  ['[True]', 'True as true'],
  ['{"a": 1,}', 'Remove the comma'],
  ['{"a": 1 "b": 2}', 'comma is missing'],
  ['{"a": [1}', '} does not match'],
  ['{"a": 007}', 'starts with 0'],
  ['"C:\\Users"', 'must be doubled'],
  ['{"a": 1', 'ends early'],
  ['{} // note', 'no comments'],
  ['{}}', 'more text after the end'],
  [' ', 'no JSON here'],
])('%j is explained', (text, words) => {
  expect(describeSyntaxProblem(findSyntaxProblem(text)).en).toContain(words);
});

test('comments and trailing commas can be allowed, and punctuation inside text is fine', () => {
  expect(findSyntaxProblem('{"a": "“你好”，", // note\n}', true)).toBeUndefined();
});

test('finds a problem exactly when JSON.parse does', () => {
  const piece = fc.constantFrom(...'{}[],:"\\ \n\t\f0-.e，', '"a"', '1', 'null', '//');
  const parses = (text) => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  };
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 6 }), (text) => !findSyntaxProblem(text) === parses(text)),
    { seed: 3, numRuns: 5000 },
  );
});
