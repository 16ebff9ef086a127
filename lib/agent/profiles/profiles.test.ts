import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import confirmed from '../../../e2e/clients/confirmed.json';
import { CORPUS } from '../../../e2e/clients/corpus';
import { fits, mismatch, predict, summarize } from '../../../e2e/clients/predictions';
import { CLIENTS, MEASURED_CLIENTS } from '../../contract/clients';
import { ofResult, ofTool } from './differences';
import { compareResult, compareServer, PROFILES } from './profiles';

const facts = { server: 's', modern: false };
const toolWith = (properties) => ({ name: 't', inputSchema: { type: 'object', properties } });
const compare = (client, properties) => compareServer(client, { ...facts, tools: [toolWith(properties)] }).tools[0];
const passed = (client, result) => compareResult(client, { result }, { ...facts, tool: toolWith({}), arguments: {} });

describe.each(MEASURED_CLIENTS)('%s', (client) => {
  test('is predicted to do what the real client did; after a change, run npm run clients -- --record', () => {
    expect(PROFILES[client].measuredOn).toBe(confirmed[client].version);
    expect(summarize(predict(client, CORPUS))).toEqual(confirmed[client].cases);
  });
});

test('the fix for removed keywords asks for a type only where one is missing', () => {
  const fixOf = (schema) =>
    compare('codex', { id: schema }).differences.find(({ code }) => code === 'keywords_removed').fix.en;
  expect(fixOf({ type: 'integer', minimum: 1 })).not.toContain('type');
  expect(fixOf({ default: 3 })).toContain('a type');
});

test('a pattern that only spells out its format need not be repeated for Codex', () => {
  const lossOf = (schema) =>
    compare('codex', { at: z.toJSONSchema(schema) }).differences.find(({ code }) => code === 'keywords_removed')
      ?.message.en;
  expect(lossOf(z.iso.date().describe('The date, as YYYY-MM-DD'))).toBeUndefined();
  expect(lossOf(z.email().describe('An email address'))).toBeUndefined();
  expect(lossOf(z.uuid())).toBe('The model does not get at.format.');
  const narrower = z.string().meta({ format: 'date', pattern: '^2027-', description: 'The date' });
  expect(lossOf(narrower)).toBe('The model does not get at.pattern.');
  const unnamed = z.string().regex(z.regexes.date);
  expect(lossOf(unnamed)).toBe('The model does not get at.pattern.');
});

test('Codex loses the allowed keys of a record, unless its model learns them elsewhere', () => {
  const salts = z.enum(['gypsum', 'chalk']);
  const fateOf = (schema) => compare('codex', { grams: z.toJSONSchema(schema) }).fate;
  expect(fateOf(z.partialRecord(salts, z.number()))).toBe('changed');
  expect(fateOf(z.record(z.string().regex(/^B-/), z.number()))).toBe('changed');
  expect(fateOf(z.partialRecord(salts, z.number()).describe('Of gypsum or chalk'))).toBe('whole');
  expect(fateOf(z.record(salts, z.number()))).toBe('whole');
  expect(fateOf(z.record(z.string(), z.number()))).toBe('whole');

  const referring = (description) => {
    const tool = toolWith({ grams: { type: 'object', propertyNames: { $ref: '#/$defs/Salt' }, description } });
    tool.inputSchema.$defs = { Salt: { title: 'Salt', type: 'string', enum: salts.options } };
    return compareServer('codex', { ...facts, tools: [tool] }).tools[0].fate;
  };
  expect([referring('By salt'), referring('Of gypsum or chalk')]).toEqual(['changed', 'whole']);
});

test.each([
  ['contentEncoding', 'base64'],
  ['contentMediaType', 'text/csv'],
  ['contentSchema', { required: ['id'] }],
  ['example', 'B-1'],
  ['unevaluatedItems', { type: 'number' }],
  ['unevaluatedProperties', { type: 'number' }],
])('Codex loses what %s says', (keyword, value) => {
  const { differences } = compare('codex', { file: { type: 'string', [keyword]: value } });
  expect(differences[0].message.en).toBe(`The model does not get file.${keyword}.`);
});

test('a closed tuple of numbers is reported as one that Codex calls strings', () => {
  const guessOf = (type) =>
    compare('codex', { at: { type: 'array', prefixItems: [{ type }, { type }], items: false } }).differences.find(
      ({ code }) => code === 'type_guessed',
    );
  expect(guessOf('number')?.message.en).toContain('at[] must be a string');
  expect(guessOf('number').fix.en).toContain('tuple');
  expect(guessOf('string')).toBeUndefined();
});

test('a real client has confirmed every rule', () => {
  const seen = new Set(
    Object.values(confirmed).flatMap(({ cases }) => Object.values(cases).flatMap((line) => line.split(' '))),
  );
  const { repaired: _ownRule, ...rules } = { ...ofTool, ...ofResult };
  const source = Object.values(rules).map((rule) => rule.code ?? String(rule));
  const codes = source.flatMap((text) => text.match(/(?<=^|["'])[a-z]+(?:_[a-z]+)+(?=$|["'])/g) ?? []);
  expect(codes.length).toBeGreaterThan(25);
  expect(codes.filter((code) => !seen.has(code))).toEqual([]);
});

test('a difference says what happens, how to mend it, and on which version that was seen', () => {
  expect(compare('claude-code', { 城市: { type: 'string' } })).toEqual({
    tool: 't',
    fate: 'lost',
    differences: [
      {
        code: 'property_name',
        fate: 'lost',
        message: { en: expect.stringContaining('"城市"'), zh: expect.stringContaining('"城市"') },
        fix: { en: expect.stringContaining('ASCII'), zh: expect.any(String) },
        measuredOn: confirmed['claude-code'].version,
      },
    ],
  });
});

test('a refused parameter is named as the server spells it', () => {
  const { differences } = compare('claude-code', { 'volume_\u00b5l': { type: 'number' } });
  expect(differences[0].message.en).toContain('"volume_\u00b5l"');
});

test.each(['claude-code', 'codex', 'gemini-cli'])('%s ignores a reply behind other text on its line', (client) => {
  const call = { server: 's', tool: { name: 't', inputSchema: { type: 'object' } }, arguments: {} };
  expect(compareResult(client, { result: { content: [] }, flaw: 'afterText' }, call).differences).toMatchObject([
    { code: 'reply_ignored', fix: { en: expect.stringContaining('stderr') } },
  ]);
});

test('a malformed result is refused by the place of its fault', () => {
  const dated = { type: 'text', text: 'Two', annotations: { lastModified: '2024-05-01 10:00:00' } };
  const { differences } = passed('claude-code', { content: [{ type: 'text', text: 'One' }, dated] });
  expect(differences[0].message.en).toContain('its content.1.annotations.lastModified is malformed');
});

test.each([
  [{ type: 'number' }, 'one', 'data/a must be number', { $async: true }],
  [{ type: 'number', multipleOf: 0.01 }, 19.99, 'data/a must be multiple of 0.01'],
  [{ type: 'string', pattern: '^(a+)+$' }, `${'a'.repeat(60)}!`, 'timed out'],
])('a result that fails a client’s check against %j says why', (schema, a, reason, more = {}) => {
  const tool = { ...toolWith({}), outputSchema: { type: 'object', properties: { a: schema }, ...more } };
  const answer = { result: { content: [], structuredContent: { a } } };
  const { differences } = compareResult('gemini-cli', answer, { ...facts, tool, arguments: {} });
  expect(differences[0].message.en).toContain(reason);
});

test('a limit that Codex removes costs nothing once the description has it', () => {
  const limit = { type: 'integer', minimum: 1, maximum: 10 };
  const { fate, differences } = compare('codex', { limit: { ...limit, description: 'At most 100.' } });
  expect([fate, differences[0].message.en]).toEqual([
    'changed',
    'The model does not get limit.minimum, limit.maximum.',
  ]);
  expect(compare('codex', { limit: { ...limit, description: '1-10' } }).fate).toBe('whole');
});

test('losing the text or the data is a change unless the other has all its words', () => {
  const fates = (text, structuredContent) =>
    MEASURED_CLIENTS.map((client) => passed(client, { content: [{ type: 'text', text }], structuredContent }).fate);
  expect(fates('{ "tempC": 21.5 }', { tempC: 21.5 })).toEqual(['whole', 'whole', 'whole']);
  expect(fates('Oslo: 21.50', { city: 'Oslo', temp: 21.5 })).toEqual(['whole', 'whole', 'whole']);
  expect(fates('1, 2, and 250 more', { ids: [1, 2] })).toEqual(['changed', 'changed', 'whole']);
  expect(fates('结果不完整，请缩小范围', { ids: [] })).toEqual(['changed', 'changed', 'whole']);
  expect(fates('Not deleted', { id: 7 })).toEqual(['changed', 'changed', 'changed']);
});

test('Codex writes a priority as a float, and leaves other numbers alone', () => {
  const link = { type: 'resource_link', uri: 'a:b', name: 'a', _meta: { priority: 1 }, annotations: { priority: 1 } };
  expect(passed('codex', { content: [link] }).content[1].text).toContain(
    '{"priority":1},"annotations":{"priority":1.0}',
  );
});

test("Gemini CLI loses a link's description, unless a text repeats it", () => {
  const link = { type: 'resource_link', uri: 'list://1', name: 'list', description: 'Expires in 1 hour' };
  const fates = (...content) => MEASURED_CLIENTS.map((client) => passed(client, { content }).fate);
  expect(fates(link)).toEqual(['whole', 'whole', 'changed']);
  expect(fates({ type: 'text', text: 'Expires in 1 hour.' }, link)).toEqual(['whole', 'whole', 'whole']);
});

test('no tool and no result, however malformed, breaks a profile', () => {
  const keyword = fc.constantFrom(
    ...'type properties items anyOf allOf required $ref $defs enum const content text resource data isError'.split(' '),
    ...'structuredContent description inputSchema outputSchema _meta __proto__ constructor'.split(' '),
  );
  const { json, object } = fc.letrec((tie) => ({
    object: fc.dictionary(keyword, tie('json'), { maxKeys: 4 }),
    json: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('object', 'text', 'image', 'resource', '#', '#/$defs/type', null, true, 1),
      tie('object'),
      fc.array(tie('json'), { maxLength: 2 }),
    ),
  }));
  fc.assert(
    fc.property(object, object, object, json, (fields, schema, result, block) => {
      const tool = { name: 't', inputSchema: { ...schema, type: 'object' }, ...fields };
      for (const client of CLIENTS) {
        const [{ fate, forModel }] = compareServer(client, { ...facts, tools: [tool] }).tools;
        expect(forModel === undefined).toBe(fate === 'lost');
        const answer = { result: { content: [block], ...result } };
        expect(compareResult(client, answer, { ...facts, tool, arguments: {} }).content).not.toEqual([]);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('the comparison with a real client lets only the gaps of a prediction vary', () => {
  expect(fits('Saved to ‹file› in ‹n› s', 'Saved to /a/b.txt in 0.5 s')).toBe(true);
  expect(fits('Saved to ‹file› in ‹n› s', 'Saved to nowhere in 0.5 s')).toBe(false);
  expect(fits('a‹…›z', 'abc')).toBe(false);
  expect(mismatch({ a: { b: 1 } }, { a: { b: 1, c: 2 } })).toBe('.a.c: predicted undefined, saw 2');
});
