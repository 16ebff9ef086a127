import { expect, test } from 'vitest';
import { inputsFor, problemsOf } from './inputs';
import { shrinkArguments } from './shrink';

const options = { tool: 'find', seed: 1, known: [], isReadOnly: true };
const schema = {
  type: 'object',
  required: ['id', 'owner', 'limit'],
  properties: {
    id: { type: 'string', pattern: '^ISS-\\d{3}$' },
    owner: { $ref: '#/$defs/person' },
    limit: { type: 'integer', exclusiveMinimum: 4, maximum: 50 },
    state: { anyOf: [{ type: 'null' }, { enum: ['open', 'closed'] }] },
    labels: { type: 'array', items: { type: 'string', maxLength: 8 }, minItems: 2, uniqueItems: true },
  },
  $defs: {
    person: {
      type: 'object',
      required: ['email'],
      properties: { email: { type: 'string', format: 'email' }, boss: { $ref: '#/$defs/person' } },
    },
  },
};
const argumentsFor = async (...given) => (await inputsFor(...given)).map((input) => input.arguments);
const inputs = await argumentsFor(schema, options);
const valid = inputs.filter((values) => problemsOf(schema, values).length === 0);

test('the first call is valid, and names no real address', () => {
  expect(valid[0]).toBe(inputs[0]);
  expect(inputs[0]).toEqual({ id: expect.any(String), owner: { email: 'name@example.invalid' }, limit: 5 });
});

test('reaches each bound from both sides, through references, unions and lists', () => {
  expect(valid.map(({ limit }) => limit)).toEqual(expect.arrayContaining([5, 50]));
  expect(inputs.map(({ limit }) => limit)).toEqual(expect.arrayContaining([4, 51, null, undefined, 'probe']));
  expect(new Set(valid.map(({ state }) => state))).toEqual(new Set([undefined, null, 'open', 'closed']));
  expect(valid.map(({ labels }) => labels?.[0])).toEqual(expect.arrayContaining(['', 'aaaaaaaa', '你好，世界']));
  expect(valid.some(({ owner }) => owner.boss)).toBe(true);
});

test('a tool that deletes gets no blank path', async () => {
  const paths = async (deletes) =>
    (await argumentsFor({ properties: { path: { type: 'string' } } }, { ...options, deletes })).map(({ path }) => path);
  expect(await paths(false)).toContain('');
  expect((await paths(true)).filter((path) => path?.trim?.() === '')).toEqual([]);
});

test.each([
  {},
  { maxLength: 4 },
  { minLength: 30 },
  { format: 'email' },
  { format: 'uuid' },
  { pattern: '^[A-Z]+-\\d+$' },
])('each tool gets a valid text that another does not, for %j', async (rules) => {
  const named = { type: 'object', required: ['key'], properties: { key: { type: 'string', ...rules } } };
  const keysOf = async (tool) =>
    (await argumentsFor(named, { ...options, tool }))
      .filter((values) => problemsOf(named, values).length === 0)
      .map(({ key }) => key);
  const created = await keysOf('create');
  expect((await keysOf('find')).filter((key) => !created.includes(key))).toHaveLength(1);
});

test('a seed decides the calls', async () => {
  expect(await argumentsFor(schema, options)).toEqual(inputs);
  expect(await argumentsFor(schema, { ...options, seed: 2 })).not.toEqual(inputs);
});

test.each([
  ['endless', { properties: { a: { $ref: '#' }, b: { $ref: '#' } }, required: ['a', 'b'] }],
  ['wide', { properties: Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`f${n}`, { type: 'string' }])) }],
  ['huge', { properties: { a: { type: 'array', minItems: 1e9, items: { minLength: 1e9 } } }, required: ['a'] }],
  ['broken', { properties: { a: 7, b: { type: 'str', pattern: '(' }, c: { $ref: '#/no' } }, required: 'a' }],
])('a schema that is %s gives a bounded number of small calls', async (_, odd) => {
  const made = await inputsFor({ type: 'object', ...odd }, options);
  expect(made.length).toBeGreaterThan(1);
  expect(made.length).toBeLessThanOrEqual(200);
  expect(JSON.stringify(made).length).toBeLessThan(20e6);
});

test('other work gets its turns while a very wide schema is planned', async () => {
  const required = Array.from({ length: 500 }, (_, n) => `f${n}`);
  let turns = 0;
  const counter = setInterval(() => turns++);
  const made = await inputsFor({ type: 'object', required }, options).finally(() => clearInterval(counter));
  expect(Object.keys(made[0].arguments)).toEqual(required);
  expect(turns).toBeGreaterThan(0);
});

test('shrinking drops and lowers what does not matter, and never cuts a path or an id', async () => {
  const start = { path: '/notes/today.txt', id: 42 };
  const tried = [];
  let smallest = {};
  await shrinkArguments({ ...start, size: 1000, items: [{ a: 1 }, { a: null }, { a: 1 }] }, start, async (values) => {
    tried.push(values);
    const fails = values.path && values.id && values.size >= 300 && values.items?.some((item) => item?.a === null);
    if (fails) smallest = values;
    return Boolean(fails);
  });
  expect(smallest).toEqual({ ...start, size: 300, items: [{ a: null }] });
  expect(new Set(tried.flatMap(({ path, id }) => [path, id]))).toEqual(new Set([undefined, start.path, start.id]));
});
