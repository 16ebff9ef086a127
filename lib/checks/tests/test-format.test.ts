import { expect, test } from 'vitest';
import { parseTest } from './test-format';

const withArguments = (yaml) => `steps:\n  - server: a\n    tool: b\n    arguments: ${yaml}`;

test.each([
  ['a repeated key', '{ a: 1,\n      "a": 2 }', /Line 5: "a" is given twice/],
  ['many aliases', `{ a: &a 1, b: [${'*a,'.repeat(101)}] }`, /100 aliases/],
  ['deep nesting', `{ a: ${'['.repeat(20_000)} }`, /too deeply/],
  ['a list without bound', `{ a: [${'1,'.repeat(300_000)}] }`, /600,000/],
])('%s is refused by name', (_, yaml, cause) => {
  expect(() => parseTest(withArguments(yaml))).toThrow(cause);
});

test('a code fence that was copied along is named', () => {
  expect(() => parseTest(`\`\`\`yaml\n${withArguments('{}')}\n\`\`\``)).toThrow('Remove the ```');
});
