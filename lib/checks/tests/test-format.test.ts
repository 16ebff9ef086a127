import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { isPlugboardError } from '../../contract/errors';
import { parseJson } from '../../contract/values/json';
import { fillIn, toTemplate } from './references';
import { parseTest, printTest, printYaml } from './test-format';

const withArguments = (yaml) => `steps:\n  - server: a\n    tool: b\n    arguments: ${yaml}`;

test.each([
  ['a repeated key', '{ a: 1,\n      "a": 2 }', /Line 5: "a" is given twice/],
  ['many aliases', `{ a: &a 1, b: [${'*a,'.repeat(101)}] }`, /100 aliases/],
  ['deep nesting', `{ a: ${'['.repeat(20_000)} }`, /too deeply/],
  ['a list without bound', `{ a: [${'1,'.repeat(300_000)}] }`, /600,000/],
])('%s is refused by name', async (_, yaml, cause) => {
  await expect(parseTest(withArguments(yaml))).rejects.toThrow(cause);
});

test('a code fence that was copied along is named', async () => {
  await expect(parseTest(`\`\`\`yaml\n${withArguments('{}')}\n\`\`\``)).rejects.toThrow('Remove the ```');
});

test.each([
  ['steps:\n  - server: a\n    tool: b\n    expects: {}', /^Line 4: steps.0.expects/],
  ['steps:\n  - server: a', /^Line 2: .*exactly one of/],
  ['steps:\n\t- server: a', /^Line 2: Tabs/],
  ['steps:\n  - { server: a, tool: b, arguments: { zip: 007 } }', /^Line 2: 007 could be a number or text/],
  ['steps:\n  - { server: a, tool: b, expect: { matches: "(" } }', /^Line 2: .*Invalid regular expression/],
  ['steps:\n  - { server: a, tool: b, arguments: &loop { again: *loop } }', /^Line 2: An alias/],
  ['steps: []\n---\nsteps: []', /^Line 2: A second YAML document/],
  ['', /^Line 1: A test needs "steps:"/],
  ['name:\u00a0a\nsteps: []', /^Line 1: U\+00A0 only looks like/],
  ['steps:\n  - server: a\n    tool：b', /^Line 3: ： only looks like/],
])('a faulty file is refused with its line: %j', async (yaml, message) => {
  await expect(parseTest(yaml)).rejects.toThrow(message);
});

test('a long test is read in pieces, with other work in between, and loses no step, comment or line number', async () => {
  const steps = Array.from(
    { length: 1500 },
    (_, n) => `${n % 7 ? '' : `\n  # before ${n}\n`}  - server: ${n ? '*s' : '&s a'}\n    tool: t${n} # beside\n`,
  ).map((step, n) => (n % 100 ? step.replace('*s', 'a') : step));
  const text = `# top\nname: long\nsteps:\n  # first\n${steps.join('')}  # last\n\nlive:\n  pass: 0.5\n`;
  let turns = 0;
  const counting = setInterval(() => turns++, 0);
  const { test: read, document } = await parseTest(text).finally(() => clearInterval(counting));
  expect(turns).toBeGreaterThan(0);
  expect(read.steps).toEqual(steps.map((_, n) => ({ server: 'a', tool: `t${n}` })));
  expect(printYaml(document)).toBe(printYaml(parseDocument(text)));

  const line = text.split('\n').indexOf('    tool: t30 # beside') + 1;
  await expect(parseTest(text.replace('tool: t30 #', 'tool: "\\q" #'))).rejects.toThrow(`Line ${line}: Invalid escape`);
});

test('old line endings and fields left blank are read', async () => {
  expect((await parseTest('name:\rprompt:\rsteps:\r  - server: a\r    tool: b\r')).test).toEqual({
    steps: [{ server: 'a', tool: 'b' }],
  });
});

test.each([
  ['expect: { error: maybe }', '无效选项'],
  ['expects: {}', '未知的键'],
])('a fault is named in Chinese too: %s', async (field, words) => {
  await expect(parseTest(`steps: [{ server: a, tool: b, ${field} }]`)).rejects.toThrow(
    expect.objectContaining({ text: expect.objectContaining({ zh: expect.stringContaining(words) }) }),
  );
});

test('any value survives being recorded, written, read and filled in', async () => {
  const text = fc.string({ unit: fc.constantFrom('$', '{', '}', 'a', '${', '\n', ' ', ':', '#', '007', '文') });
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.jsonValue(), text), async (generated) => {
      const value = parseJson(JSON.stringify({ value: generated }));
      const yaml = printYaml({ steps: [{ server: 's', tool: 't', arguments: toTemplate(value, new Map()) }] });
      expect(fillIn((await parseTest(yaml)).test.steps[0].arguments, () => 'a reference')).toEqual(value);
    }),
    { seed: 11, numRuns: 400, examples: [[' \n'], [{ '<<': 1 }]] },
  );
});

test('a damaged file is read or refused, and never crashes the reader', async () => {
  const sample =
    'name: a\nsteps:\n  - &s { server: a, tool: b, save: { id: id }, expect: { equals: [1, "x"] } }\n  - *s\n';
  await fc.assert(
    fc.asyncProperty(
      fc.nat(sample.length),
      fc.nat(8),
      fc.string({ unit: fc.constantFrom(...'&*!|>{}[]:-?\n "\'<%s1') }),
      async (at, cut, noise) => {
        try {
          expect(
            (await parseTest(sample.slice(0, at) + noise + sample.slice(at + cut))).test.steps.length,
          ).toBeGreaterThan(0);
        } catch (error) {
          expect(isPlugboardError(error), error.stack).toBe(true);
        }
      },
    ),
    { seed: 12, numRuns: 600 },
  );
});

test('a long test is printed in pieces as it is in one', async () => {
  const step = fc.constantFrom(
    '- { server: a, tool: b } # beside',
    '\n# before\n- server: a\n  tool: b\n  # after',
    '\n- server: a\n  tool: b\n  arguments: { id: 9007199254740995, again: *shared }',
    '- server: a\n  tool: b\n  arguments:\n    text: |+\n      kept\n\n',
    '- server: a\n  tool: b\n  arguments:\n    text: >-\n      folded\n\n      twice',
  );
  const ending = fc.constantFrom('', '\n# the end\n', '\n\nlive: { pass: 0.5 }\n');
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 19, maxLength: 45, size: 'max' }), ending, async (steps, end) => {
      const anchored = steps.toSpliced(
        0,
        0,
        '- { server: a, tool: b }',
        '- { server: a, tool: b, arguments: &shared {} }',
      );
      const { document } = await parseTest(`# top\nname: Long\n\nsteps: # all\n${anchored.join('\n')}${end}`);
      expect(await printTest(document)).toBe(printYaml(document));
    }),
    { seed: 8, numRuns: 40 },
  );
});
