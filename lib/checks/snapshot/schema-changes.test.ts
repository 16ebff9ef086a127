import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { parseJson } from '../../contract/values/json';
import { schemaChanges } from './schema-changes';

const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const [text, integer] = [{ type: 'string' }, { type: 'integer' }];
const judged = (side, before, after) =>
  schemaChanges(side, before, after).map(({ kind, code, path }) => [kind, code, path].filter(Boolean).join(' '));

test.each([
  ['type_narrowed', 'type_widened', { type: 'number' }, integer],
  ['type_narrowed', 'type_widened', { anyOf: [text, { type: 'null' }] }, text],
  ['type_narrowed', 'type_widened', { type: 'string', nullable: true }, text],
  ['type_narrowed', 'type_widened', true, text],
  ['values_removed', 'values_added', { enum: ['a', 'b'] }, { const: 'a' }],
  ['values_removed', 'values_added', { oneOf: [{ const: 1 }, { const: 2 }] }, { enum: [2] }],
  ['limit_tightened', 'limit_loosened', text, { type: 'string', enum: ['a'] }],
  ['limit_tightened', 'limit_loosened', { ...text, maxLength: 9 }, { ...text, maxLength: 8 }],
  ['limit_tightened', 'limit_loosened', text, { ...text, format: 'email' }],
  ['limit_tightened', 'limit_loosened', { type: 'number', minimum: 0 }, { type: 'number', exclusiveMinimum: 0 }],
  ['limit_tightened', 'limit_loosened', { ...integer, multipleOf: 2 }, { ...integer, multipleOf: 4 }],
  ['limit_tightened', 'limit_loosened', { type: 'array' }, { type: 'array', uniqueItems: true }],
  [
    'limit_tightened',
    'limit_loosened',
    parseJson('{"type":"integer","maximum":9223372036854775807}'),
    parseJson('{"type":"integer","maximum":9223372036854775806}'),
  ],
])('%s breaks an input, and %s an output: %j', (narrowed, widened, wide, narrow) => {
  const [before, after] = [object({ x: wide }), object({ x: narrow })];
  expect(judged('input', before, after)).toEqual([`breaking input_${narrowed} x`]);
  expect(judged('input', after, before)).toEqual([`compatible input_${widened} x`]);
  expect(judged('output', before, after)).toEqual([`compatible output_${narrowed} x`]);
  expect(judged('output', after, before)).toEqual([`breaking output_${widened} x`]);
});

const closed = { additionalProperties: false };
test.each([
  ['input', { type: 'object' }, object({ a: text }), ['compatible input_field_added a']],
  ['input', object({ a: text }), { type: 'object' }, ['breaking input_field_removed a']],
  [
    'input',
    object({ id: text }, { required: ['id'] }),
    object({ key: text }, { required: ['key'] }),
    ['breaking input_required_field_added key', 'breaking input_field_removed id'],
  ],
  ['input', object({ a: text }), object({ a: text }, { required: ['a'] }), ['breaking input_now_required a']],
  ['output', object({ a: text }, { required: ['a'] }), object({ a: text }), ['breaking output_now_optional a']],
  ['input', object({}), object({}, closed), ['breaking input_extra_fields_refused']],
  ['output', object({}, closed), object({}), ['compatible output_extra_fields_allowed']],
  [
    'output',
    object({}, closed),
    object({ a: text }, { ...closed, required: ['a'] }),
    ['compatible output_field_added a'],
  ],
  ['output', object({ a: text }, { required: ['a'] }), object({}), ['breaking output_field_removed a']],
  [
    'input',
    object({ labels: { type: 'object' } }),
    object({ labels: object({ team: text }) }),
    ['breaking input_type_narrowed labels.team'],
  ],
  ['input', object({ a: text }), object({ a: integer }), ['breaking input_type_changed a']],
  ['input', object({ a: { pattern: 'a' } }), object({ a: { pattern: 'b' } }), ['breaking input_limit_changed a']],
  ['input', object({ a: { default: 1 } }), object({ a: { default: 2 } }), ['breaking input_default_changed a']],
  ['input', object({ a: { title: 'A' } }), object({ a: { description: 'An a' } }), ['wording input_reworded a']],
  ['input', object({ title: text }), object({ title: integer }), ['breaking input_type_changed title']],
  ['input', object({ a: { enum: [1, 2] } }, { required: [] }), object({ a: { enum: [2, 1] } }), []],
  [
    'input',
    object({ a: { ...integer, exclusiveMinimum: 0 } }),
    object({ a: { ...integer, minimum: 1 } }),
    ['compatible input_rewritten'],
  ],
  ['input', object({ a: { not: text } }), object({ a: { not: integer } }), ['breaking input_not_judged a']],
  ['input', object({ a: { not: text } }), object({ a: { not: text }, b: text }), ['compatible input_field_added b']],
  [
    'input',
    object({ a: text }),
    object({ a: { $ref: 'https://example.com/a' } }),
    ['breaking input_not_judged a', 'compatible input_type_widened a'],
  ],
  [
    'input',
    object({ a: { oneOf: [integer] } }),
    object({ a: { oneOf: [integer, { type: 'number' }] } }),
    ['breaking input_not_judged a', 'compatible input_type_widened a'],
  ],
  [
    'input',
    object({ a: { $ref: '#a' } }, { $defs: { a: { $anchor: 'a', ...text } } }),
    object({ a: { $ref: '#a' } }, { $defs: { a: { $anchor: 'a', ...integer } } }),
    ['breaking input_not_judged a'],
  ],
  ['input', object({}), { allOf: [{ $ref: '#' }] }, ['breaking input_not_judged']],
])('%s: %j to %j', (side, before, after, changes) => {
  expect(judged(side, before, after)).toEqual(changes);
});

describe('as generators write schemas', () => {
  test('zod: a recursive filter with a discriminated union', () => {
    const filter = (operators, extra = []) => {
      const leaf = z.object({ kind: z.literal('leaf'), op: z.enum(operators), range: z.tuple([z.int(), z.int()]) });
      const tree = z.lazy(() =>
        z.discriminatedUnion('kind', [leaf, z.object({ kind: z.literal('all'), of: z.array(tree) }), ...extra]),
      );
      return z.toJSONSchema(z.object({ where: tree, tags: z.record(z.string(), z.string()).nullish() }));
    };
    const before = filter(['eq', 'lt']);
    expect(judged('input', before, filter(['eq']))).toEqual(['breaking input_values_removed where.op']);
    const more = filter(['eq', 'lt'], [z.object({ kind: z.literal('none') })]);
    expect(schemaChanges('input', before, more).map(({ kind }) => kind)).toEqual(['compatible', 'compatible']);
    expect(schemaChanges('output', before, more)[0]).toMatchObject({
      kind: 'breaking',
      summary: { en: 'The output field "where" can now also be kind: "none".' },
    });
  });

  test('pydantic: a renamed model, and a tagged union whose tags have defaults', () => {
    const pet = (kind) => object({ kind: { const: kind, default: kind, type: 'string', title: 'Kind' } });
    const schema = (...names) =>
      object(
        {
          pet: {
            anyOf: [
              { oneOf: names.map((name) => ({ $ref: `#/$defs/${name}` })), discriminator: { propertyName: 'kind' } },
              { type: 'null' },
            ],
            default: null,
          },
        },
        { $defs: Object.fromEntries(names.map((name) => [name, pet(name.slice(0, 3))])) },
      );
    expect(judged('input', schema('cat', 'dog'), schema('catModel', 'dog'))).toEqual([]);
    expect(judged('input', schema('cat', 'dog'), schema('cat', 'dog', 'fox'))).toEqual([
      'compatible input_variant_added pet',
    ]);
    expect(judged('input', schema('cat', 'dog'), schema('cat'))).toEqual(['breaking input_variant_removed pet']);
  });

  test('Go: a root that is a reference, closed with "not"', () => {
    const schema = (properties) => ({
      $id: 'https://example.com/args',
      $ref: '#/$defs/Args',
      $defs: { Args: object(properties, { additionalProperties: { not: {} } }) },
    });
    const ids = (items) => ({ type: ['null', 'array'], items });
    expect(judged('input', schema({ ids: ids(text) }), schema({ ids: ids(integer), all: true }))).toEqual([
      'breaking input_type_changed ids[]',
      'compatible input_field_added all',
    ]);
  });

  test('.NET: recursion by a pointer into the properties', () => {
    const schema = (name) =>
      object({
        node: object({ name, children: { type: ['array', 'null'], items: { $ref: '#/properties/node' } } }),
      });
    expect(judged('input', schema({ type: ['string', 'null'] }), schema(text))).toEqual([
      'breaking input_type_narrowed node.name',
    ]);
  });
});

test('definitions that all refer to each other are judged, and unions that multiply are given up on', () => {
  const names = Array.from({ length: 40 }, (_, index) => `t${index}`);
  const links = Object.fromEntries(names.map((name) => [name, { $ref: `#/$defs/${name}` }]));
  const web = (last) => ({
    $ref: '#/$defs/t0',
    $defs: Object.fromEntries(names.map((name) => [name, object({ ...links, id: name === 't39' ? last : text })])),
  });
  expect(judged('input', web(text), web(integer))).toEqual(['breaking input_type_changed t39.id']);
  const product = (type) => ({ type, allOf: names.map((name) => ({ anyOf: [{ required: [name] }, closed] })) });
  expect(judged('input', product('object'), product(['object', 'null']))).toEqual(['breaking input_not_judged']);
});

describe('soundness', () => {
  const NAMES = ['a', 'b'];
  const SCALARS = [null, true, false, 0, 1, 2, 3, 1.5, -1, '', 'a', 'ab', 'abc'];
  const some = (keywords) => fc.record(keywords, { requiredKeys: [] });
  const small = fc.nat(3);
  const typed = (type, keywords) => some(keywords).map((rest) => ({ type, ...rest }));
  const { schema } = fc.letrec((tie) => {
    const inner = tie('schema');
    const branches = fc.array(inner, { minLength: 1, maxLength: 2 });
    const required = fc.subarray(NAMES);
    return {
      schema: fc.oneof(
        { maxDepth: 2, depthSize: 'xlarge' },
        fc.oneof(
          fc.constantFrom({}, { type: 'null' }, { type: 'boolean' }, { type: ['string', 'null'] }),
          fc.subarray(SCALARS, { minLength: 1 }).map((values) => ({ enum: values })),
          typed('string', { minLength: small, maxLength: small, pattern: fc.constantFrom('^a', 'c$') }),
          typed('integer', { exclusiveMinimum: small, maximum: small, multipleOf: fc.constantFrom(1, 2) }),
          typed('number', { minimum: small, exclusiveMaximum: small }),
        ),
        typed('array', { items: fc.oneof(inner, fc.constant({ $ref: '#' })), prefixItems: branches, maxItems: small }),
        typed('object', {
          properties: some({ a: inner, b: fc.oneof(inner, fc.constant({ $ref: '#' })) }),
          required,
          additionalProperties: fc.oneof(fc.boolean(), inner),
        }),
        fc.record({ anyOf: branches }),
        fc.record({ oneOf: branches }),
        fc.record({ allOf: branches }),
        fc.record({ not: inner }),
      ),
    };
  });

  const isSchema = (path) => ['a', 'b', 'items', 'not'].includes(path.at(-1)) || /Of$|^prefix/.test(path.at(-2) ?? '');
  function placesIn(part, path = []) {
    if (typeof part !== 'object' || part === null) return [];
    return Object.keys(part).flatMap((key) => [[...path, key], ...placesIn(part[key], [...path, key])]);
  }
  /** Two schemas picked apart would seldom be compatible, so the second is the first after one edit. */
  function edited(before, choice, other, how) {
    const after = structuredClone(before);
    const places = placesIn(after).filter((path) => path.length > 1 && path.at(-1) !== '$ref');
    const path = places[choice % places.length];
    const [parent, key] = [path.slice(0, -1).reduce((part, step) => part[step], after), path.at(-1)];
    if (isSchema(path) && how > 0) {
      const here = parent[key];
      parent[key] = [other, { anyOf: [here, other] }, { oneOf: [other, here] }, { ...other, ...here }][how - 1];
    } else if (typeof parent[key] === 'number' && key !== 'multipleOf') parent[key] += how % 2 ? 1 : -1;
    else if (!Array.isArray(parent)) delete parent[key];
    else if (parent.length > 1) parent.splice(Number(key), 1);
    return after;
  }

  const leaves = [...SCALARS, [], {}, { x: 1 }, { x: 'a' }];
  const pairs = [null, 0, 2, 'a', 'abc', {}].flatMap((a) => [1, 1.5, 'a', true].flatMap((b) => [{ a, b }, [a, b]]));
  const values = [...leaves, ...leaves.flatMap((leaf) => [[leaf], { a: leaf }, { b: leaf }]), ...pairs];

  /** Callers send no name that an object does not list, unless it invites others or lists none. */
  function asUsed(part) {
    if (Array.isArray(part)) return part.map(asUsed);
    if (typeof part !== 'object' || part === null) return part;
    const {
      oneOf,
      not: _,
      ...rest
    } = Object.fromEntries(Object.entries(part).map(([key, item]) => [key, asUsed(item)]));
    return { ...(rest.properties && closed), ...rest, ...(oneOf && { anyOf: oneOf }) };
  }
  function accepts(json) {
    const validator = new Validator(structuredClone(json), '2020-12');
    return (value) => validator.validate(value).valid;
  }

  test('an input change that is not breaking accepts every value that the old schema did', () => {
    let [compatible, tried] = [0, 0];
    fc.assert(
      fc.property(schema, fc.nat(), schema, fc.nat(4), fc.boolean(), (x, choice, other, how, isReversed) => {
        const first = JSON.parse(JSON.stringify(object({ x })));
        const second = JSON.parse(JSON.stringify(edited(first, choice, other, how)));
        const [before, after] = isReversed ? [second, first] : [first, second];
        const changes = schemaChanges('input', before, after);
        if (changes.some(({ kind }) => kind === 'breaking')) return;
        compatible += Math.sign(changes.length);
        const [old, used, present] = [before, asUsed(before), after].map(accepts);
        const accepted = values.map((value) => ({ x: value })).filter((value) => used(value) && old(value));
        tried += accepted.length;
        expect(accepted.filter((value) => !present(value))).toEqual([]);
      }),
      { seed: 16, numRuns: 1000 },
    );
    expect(compatible).toBeGreaterThan(200);
    expect(tried).toBeGreaterThan(3000);
  });
});

test('a format that joins another in a union is not said to replace it', () => {
  const [one, both] = [z.iso.date(), z.union([z.iso.date(), z.iso.datetime()])].map((on) =>
    z.toJSONSchema(z.object({ on })),
  );
  expect(judged('input', one, both)).toEqual(['compatible input_variant_added on']);
  expect(judged('input', both, one)).toEqual(['breaking input_variant_removed on']);
  expect(judged('output', one, both)).toEqual(['breaking output_variant_added on']);
  expect(schemaChanges('input', one, both)[0].summary.en).toContain('can now also be string (format "date-time"');
});

test('a long pattern that changed is shown', () => {
  const [utc, zoned] = [false, true].map((offset) => z.toJSONSchema(z.object({ at: z.iso.datetime({ offset }) })));
  expect(schemaChanges('input', utc, zoned)[0].summary.en).toContain(JSON.stringify(zoned.properties.at.pattern));
});
