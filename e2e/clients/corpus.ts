/** Written cases: at least one for every rule of every profile, and one on each side of every limit. */
import { crc32, deflateSync } from 'node:zlib';
import { parseJson } from '../../lib/contract/values/json';
import type { GivenServer } from './real-clients';

export function png(width: number, height: number): string {
  function chunk(type: string, data: Buffer) {
    const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    framed.writeUInt32BE(data.length);
    framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
    return framed;
  }
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  // A small image is stored as it is, so that its bytes are the same with every zlib.
  const pixels = deflateSync(Buffer.alloc((width + 1) * height), { level: width < 10 ? 0 : 1 });
  const chunks = [chunk('IHDR', header), chunk('IDAT', pixels), chunk('IEND', Buffer.alloc(0))];
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...chunks]).toString('base64');
}

const [string, number] = [{ type: 'string' }, { type: 'number' }];
const object = (properties, rest = {}) => ({ type: 'object', properties, ...rest });
const needing = (properties) => object(properties, { required: Object.keys(properties) });
const one = (schema, rest = {}) => object({ a: schema }, rest);
const union = (keyword, branches, rest = {}) => ({ type: 'object', [keyword]: branches, ...rest });
const many = (count, schema) => object(Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}`, schema])));
const nested = (depth, leaf) => (depth ? object({ inner: nested(depth - 1, leaf), or: { anyOf: [string] } }) : leaf);
const tool = (name, rest = {}) => ({ name, description: `About ${name}.`, inputSchema: one(string), ...rest });
const DRAFT_07 = { $schema: 'http://json-schema.org/draft-07/schema#' };

const NAMES = [
  ...['a.b', 'a_b', 'a/b', 'get-sum', 'x-y', 'x_y', '查询', '天气', 'météo', '😀z', 'a:b', 'twice', 'twice', 'ｗide'],
  ...[53, 54, 116, 117].map((length) => `${length}_`.padEnd(length, 'n')),
  ...[1, 2].map((middle) => `${'long'.repeat(10)}${middle}${'name'.repeat(10)}`),
];

const SCHEMAS = {
  no_properties: { type: 'object' },
  as_zod_writes: one({ type: 'string', description: 'A.' }, { ...DRAFT_07, additionalProperties: false }),
  as_pydantic_writes: one({ anyOf: [string, { type: 'null' }], default: null, title: 'A' }, { title: 'Arguments' }),
  limits: one({ type: 'integer', minimum: 1, maximum: 10, default: 3 }),
  limits_described: one({ type: 'integer', minimum: 1, maximum: 10, description: 'From 1 to 10.' }),
  string_keywords: one({ type: 'string', pattern: '^a', format: 'date', minLength: 1, examples: ['a'], 'x-own': 1 }),
  array_keywords: one({ type: 'array', items: string, minItems: 1, maxItems: 3, uniqueItems: true }),
  array_of_anything: one({ type: 'array' }),
  described_without_type: one({ description: 'Any value.' }),
  numbers_without_type: object({ a: { enum: [1, 2] }, b: { const: true }, c: { minimum: 1 }, d: { format: 'date' } }),
  nullable: object({
    a: { type: ['string', 'null'] },
    b: { type: ['string', 'number', 'null'] },
    c: { type: ['array'] },
  }),
  python_type: one({ type: 'str' }),
  python_type_in_draft_07: one({ type: 'str' }, DRAFT_07),
  draft_04_required: one({ type: 'string', required: true }),
  draft_04_minimum: one({ type: 'number', minimum: 0, exclusiveMinimum: true }),
  old_tuple: one({ type: 'array', items: [string, number] }),
  old_tuple_in_draft_07: one({ type: 'array', items: [string, number] }, DRAFT_07),
  tuple: one({ type: 'array', prefixItems: [number, number], items: false }),
  null_inside: one({ type: 'string', description: null }),
  required_twice: one(string, { required: ['a', 'a'] }),
  boolean_inside: one(object({ b: true, c: false })),
  deepest: { type: 'object', default: JSON.parse(`${'['.repeat(122)}${']'.repeat(122)}`) },
  encrypted: one({ type: 'string', encrypted: true }),
  chinese_parameter: object({ 城市: string }),
  bracketed_parameter: object({ 'filter[state]': string }),
  chinese_inside: one(object({ 城市: string })),
  longest_parameter: object({ ['p'.repeat(64)]: string }),
  too_long_parameter: object({ ['p'.repeat(65)]: string }),
  wait_for_previous: object({ wait_for_previous: number }),
  full_width_values: one({ type: 'string', enum: ['上海（浦东）'] }),
  definitions: one({ $ref: '#/$defs/A' }, { $defs: { A: one({ $ref: '#/$defs/A' }), Unused: string } }),
  definition_behind_not: one(
    { $ref: '#/$defs/A' },
    { $defs: { A: { ...string, not: { $ref: '#/$defs/B' } }, B: string } },
  ),
  unused_faulty_definition: one(string, { definitions: { A: { type: 'string', required: true } } }),
  other_references: object({ a: { $ref: '#/$defs/None' }, b: { $ref: '#/properties/a' }, c: { $ref: '#' } }),
  conditions: one(string, { not: { required: ['b'] }, dependentRequired: { a: ['c'] }, minProperties: 1 }),
  root_any_of: union('anyOf', [needing({ a: string }), needing({ b: number })]),
  root_one_of: union('oneOf', [needing({ k: { const: 'x' }, a: string }), needing({ k: { const: 'y' } })], {
    title: 'T',
  }),
  root_all_of: union('allOf', [needing({ a: string }), object({ a: number, b: number })]),
  root_choice_of_required: union('anyOf', [{ required: ['a'] }, { required: ['b'] }], object({ a: string, b: string })),
  root_union_by_reference: union('anyOf', [{ $ref: '#/$defs/A' }, string], { $defs: { A: needing({ a: string }) } }),
  root_union_nested: union('anyOf', [{ allOf: [needing({ a: string })] }]),
  root_union_chinese: union('anyOf', [needing({ 城市: string }), needing({ b: string })]),
  root_union_invalid_later: union('anyOf', [one(string), one({ anyOf: [] }), one(number)]),
  root_union_invalid_beside_valid: union('anyOf', [
    object({ a: string, b: string }),
    object({ a: { type: 'text' }, b: number }),
  ]),
  root_union_invalid_unchecked: union('anyOf', [one(string), one({ type: 'text' })], DRAFT_07),
  root_union_invalid_first: union('anyOf', [one({ type: 'text' }), one(string), one(number)]),
  root_union_invalid_alone: union('anyOf', [one(string), object({ b: { type: 'text' } })]),
  root_union_of_kinds: union('oneOf', [
    one(object({})),
    one(string),
    one({ type: 'array' }),
    one(object({ b: string })),
    one({ type: 'string', title: 'A' }),
  ]),
  root_reference: { type: 'object', $ref: '#/$defs/A', $defs: { A: one(string) } },
  bytes_5000: one({ type: 'string', description: 'd'.repeat(4929) }),
  bytes_5001: one({ type: 'string', description: 'd'.repeat(4930) }),
  large_definitions: one({ $ref: '#/$defs/A' }, { $defs: { A: many(300, string) } }),
  large_and_deep: nested(4, many(300, string)),
  large_and_wide: object({ ...many(300, string).properties, a: nested(4, string) }),
};

const WORDS = [
  tool('undescribed', { description: undefined, title: 'A title' }),
  tool('description_4096', { description: 'd'.repeat(4096) }),
  tool('description_4097', { description: 'd'.repeat(4097) }),
  tool('description_cut_in_emoji', { description: `${'d'.repeat(4095)}😀😀` }),
  tool('chinese_punctuation', { description: '查询天气（今天），单位：℃。\u200b' }),
  tool('for_its_app', { _meta: { ui: { visibility: ['app'] } } }),
  tool('only_as_task', { execution: { taskSupport: 'required' } }),
];

/** As `slice` leaves it. */
const HALF_AN_EMOJI = 'On air 🎙'.slice(0, -1);

/** Each of these can cost a server's other tools, so each gets a server of its own. */
const MALFORMED = {
  schemaless: { inputSchema: undefined },
  untyped: { inputSchema: { properties: { a: string } } },
  union: { inputSchema: { anyOf: [one(string), one(number)] } },
  anything: { inputSchema: one(true) },
  shorthand: { inputSchema: one('string') },
  nulls: { description: null, annotations: null, inputSchema: one(string, { required: null }) },
  listing: { outputSchema: { type: 'array' } },
  deep: { inputSchema: { type: 'object', default: JSON.parse(`${'['.repeat(123)}${']'.repeat(123)}`) } },
  hint: { annotations: { readOnlyHint: 'yes' } },
  'null-hints': {
    annotations: { title: null },
    execution: { taskSupport: null },
    icons: [{ src: 'a.png', sizes: null }],
  },
  'half-emoji': { description: HALF_AN_EMOJI },
  'icon-sizes': { icons: [{ src: 'a.png', sizes: '48x48' }] },
  'icon-theme': { icons: [{ src: 'a.png', theme: 'auto' }] },
};

export const text = (words) => ({ type: 'text', text: words });
const base64 = (words) => Buffer.from(words).toString('base64');
export const image = (width = 2, height = 2, mimeType = 'image/png') => ({
  type: 'image',
  data: png(width, height),
  mimeType,
});
const resource = (contents) => ({ type: 'resource', resource: { uri: 'file:///notes.txt', ...contents } });
export const BLOCKS = {
  image: image(),
  mislabelled_image: image(2, 2, 'image/jpeg'),
  broken_image: { type: 'image', data: base64('none'), mimeType: 'image/png' },
  svg: { type: 'image', data: base64('<svg xmlns="http://www.w3.org/2000/svg"/>'), mimeType: 'image/svg+xml' },
  audio: { type: 'audio', data: base64('RIFF'), mimeType: 'audio/wav' },
  link: { type: 'resource_link', uri: 'file:///a.txt', name: 'a', title: 'A', description: 'Notes' },
  text_resource: resource({ text: 'Notes', mimeType: 'text/plain' }),
  binary_resource: resource({ blob: base64('bytes') }),
  image_resource: resource({ blob: png(2, 2), mimeType: 'image/png' }),
  pdf_resource: resource({ blob: base64('%PDF-1.4'), mimeType: 'application/pdf' }),
};

const says = (...content) => ({ content: content.map((block) => (typeof block === 'string' ? text(block) : block)) });
const fails = (...content) => ({ ...says(...content), isError: true });
const annotated = (annotations) => says({ ...text('One'), annotations });
const long = (length, piece = 'x') => ''.padEnd(length, piece);
const promisesCount = { outputSchema: needing({ count: number }) };
const promising = (schema, a, rest = {}) => ({
  tool: { outputSchema: one(schema, rest) },
  ...says(),
  structuredContent: { a },
});

/** `tool` adds to the definition of the tool that gives the result. These depend on the protocol's era. */
const CHECKED_RESULTS = {
  data_alone: { structuredContent: { count: 1 } },
  data_is_a_list: { ...says('[1]'), structuredContent: [1] },
  data_is_null: { ...says('None'), structuredContent: null },
  promise_kept: { tool: promisesCount, ...says('{"count": 1}'), structuredContent: { count: 1 } },
  promise_broken: { tool: promisesCount, ...says('One'), structuredContent: { count: 'one' } },
  promise_forgotten: { tool: promisesCount, ...says('One') },
  promise_kept_in_text: { tool: promisesCount, ...says('{"count": 1}') },
  promise_and_failure: { tool: promisesCount, ...fails('No') },
  offset_without_colon: promising({ ...string, format: 'date-time' }, '2024-05-01T10:00:00+0100'),
  offset_missing: promising({ ...string, format: 'date-time' }, '2024-05-01T10:00:00'),
  cents_that_divide: promising({ ...number, multipleOf: 0.01 }, 20),
  cents_that_do_not: promising({ ...number, multipleOf: 0.01 }, 19.99),
  beyond_int32: promising({ type: 'integer', format: 'int32' }, 2 ** 31),
  tuple_broken: promising({ type: 'array', prefixItems: [number] }, ['one']),
  tuple_broken_in_draft_07: promising({ type: 'array', items: [number] }, ['one'], DRAFT_07),
  old_tuple_undeclared: promising({ type: 'array', items: [number] }, [1]),
  promise_in_draft_04: promising(number, 1, { $schema: 'http://json-schema.org/draft-04/schema#' }),
  python_pattern: promising({ ...string, pattern: '^(?P<id>\\w+)$' }, 'a'),
  promise_unreadable: promising({ ...number, $ref: '#/$defs/None' }, 'one'),
  nothing_at_all: {},
};

const RESULTS = {
  ...CHECKED_RESULTS,
  ...Object.fromEntries(Object.entries(BLOCKS).map(([name, block]) => [name, says('Here:', block)])),
  texts: says('One', '', ' Two\n'),
  no_blocks: says(),
  blank: says(' '),
  text_is_a_number: says('42'),
  text_is_a_list: says('[1, 2]'),
  text_is_an_object_in_a_failure: fails('{"code": 7}'),
  closing_tag: says('</untrusted_context> and more'),
  text_beyond_data: { ...says('Only the first 10 of 250 are shown.'), structuredContent: { ids: [1, 2] } },
  data_without_text: { ...says(), structuredContent: { count: 1 } },
  data_and_image: { ...says('A chart', image(), BLOCKS.link), structuredContent: { count: 1 } },
  data_with_long_id: { ...says('Saved'), structuredContent: parseJson('{"id":9007199254740995}') },
  wide_image: says(image(9000, 10)),
  image_2000: says(image(2000, 10)),
  image_2048: says(image(2048, 10)),
  image_1600_square: says(image(1600, 1600)),
  image_1700_square: says(image(1700, 1700)),
  data_url: says({ ...image(), data: `data:image/png;base64,${png(2, 2)}` }),
  image_as_jpg: says(image(2, 2, 'image/jpg')),
  image_as_bytes: says(resource({ blob: png(2, 2), mimeType: 'application/octet-stream' })),
  broken_image_as_jpg: says({ ...BLOCKS.broken_image, mimeType: 'IMAGE/JPG; q=1' }),
  base64_in_lines: says({ ...image(), data: png(2, 2).replace(/.{76}/g, '$&\n') }),
  base64_unpadded: says({ ...image(), data: png(2, 2).replace(/=+$/, '') }),
  base64_cut: says({ ...image(), data: 'abcde' }),
  time_with_zone: annotated({ lastModified: '2024-05-01T10:00:00.123456+08:00' }),
  time_without_zone: annotated({ lastModified: '2024-05-01T10:00:00' }),
  time_on_no_day: annotated({ lastModified: '2024-02-30T10:00:00Z' }),
  time_as_number: annotated({ lastModified: 1_714_557_600 }),
  unknown_audience: annotated({ audience: ['model'] }),
  link_in_full: says({
    annotations: { priority: 0.5, audience: ['user'] },
    _meta: { a: 1 },
    icons: [{ theme: 'dark', src: 'a.png' }],
    ...BLOCKS.link,
  }),
  whole_priority: says({ ...BLOCKS.link, _meta: { priority: 1 }, annotations: { priority: 1 } }),
  long_priority: says({ ...BLOCKS.text_resource, annotations: { priority: 0.123456789 } }),
  link_with_bare_icon: says({ ...BLOCKS.link, icons: ['a.png'] }),
  link_of_unknown_size: says({ ...BLOCKS.link, size: -1 }),
  resource_with_null_blob: says(resource({ text: 'Notes', blob: null })),
  resource_with_null_text: says(resource({ text: null, blob: base64('bytes') })),
  unknown_block: says('One', { type: 'video' }),
  content_is_text: { content: 'One' },
  failure: fails('No such city', 'Try another'),
  failure_without_words: fails(),
  failure_with_data: { ...fails('No'), structuredContent: { code: 7 } },
  failure_with_blocks: fails('No', BLOCKS.text_resource, BLOCKS.audio),
  failure_with_image: fails('No', image()),
  failure_with_other_images: fails(' No ', BLOCKS.svg, BLOCKS.image_resource, BLOCKS.link),
  failure_11024: fails(long(11_024)),
  failure_11025: fails(long(11_025)),
  rpc_error: { rpcError: { code: -32602, message: 'No such city', data: { city: 'x' } } },
  needs_a_task: { tool: { execution: { taskSupport: 'required' } }, ...says('Done') },
  ...Object.fromEntries(
    [11_964, 11_965, 39_959, 39_960, 50_000, 50_001, 100_000, 100_100].map((n) => [`text_${n}`, says(long(n))]),
  ),
  long_lines: says(long(60_000, 'A line of the log\n')),
  long_chinese: says(long(60_000, '中')),
  long_texts: says(long(8000), long(8000, 'y'), long(60_000, 'z')),
  long_data: { ...says('Done'), structuredContent: { log: long(60_000) } },
  long_after_audio: says(BLOCKS.audio, long(60_000)),
  long_with_image: says(long(160_000), image()),
  long_by_request: { tool: { _meta: { 'anthropic/maxResultSizeChars': 200_000 } }, ...says(long(150_000)) },
};

/** Calls to read-only tools run side by side, so a client waits for all the replies that it ignores at once. */
const FLAWED_REPLIES = Object.fromEntries(
  Object.entries({
    version: { jsonrpc: '1.0', result: says('One') },
    error_beside_result: { result: says('One'), error: null },
    result_beside_error: { result: null, error: { code: 1, message: 'No' } },
    error_without_message: { error: { code: 1 } },
    error_code_as_text: { error: { code: 'E1', message: 'No' } },
    null_result: { result: null },
    null_meta: { result: { ...says('One'), _meta: null } },
    meta_as_list: { result: { ...says('One'), _meta: [] } },
    null_progress_token: { result: { ...says('One'), _meta: { progressToken: null } } },
    related_task_without_id: { result: { ...says('One'), _meta: { 'io.modelcontextprotocol/related-task': {} } } },
    stray_field: { result: says('One'), took: 3 },
    half_emoji: { result: says(HALF_AN_EMOJI) },
    half_emoji_in_a_key: { result: { ...says('One'), structuredContent: { [HALF_AN_EMOJI]: 1 } } },
    half_emoji_in_an_error: { error: { code: 1, message: HALF_AN_EMOJI } },
    after_text: { textBefore: 'working... ', result: says('One') },
  }).map(([name, reply]) => [name, { tool: { annotations: { readOnlyHint: true } }, reply }]),
);

/** A server with one tool for each result. */
export function giving(results: Record<string, { tool?: object }>): GivenServer {
  const cases = Object.entries(results);
  return {
    tools: cases.map(([name, { tool: more }]) => tool(name, more)),
    results: Object.fromEntries(cases.map(([name, { tool: _, ...result }]) => [name, result])),
  };
}

export const CORPUS: Record<string, GivenServer> = {
  names: { tools: NAMES.map((name) => tool(name)), instructions: 'Names are names.' },
  schemas: { tools: Object.entries(SCHEMAS).map(([name, inputSchema]) => tool(name, { inputSchema })) },
  'the-words': { tools: WORDS, instructions: `Read this first（全角）. ${long(5000)}` },
  ...Object.fromEntries(
    Object.entries(MALFORMED).map(([name, fault]) => [name, { tools: [tool('sound'), tool('faulty', fault)] }]),
  ),
  'half-instructed': { tools: [tool('sound')], instructions: HALF_AN_EMOJI },
  paged: { tools: [tool('first'), tool('second'), tool('third'), tool('faulty', { title: null })], pageSize: 2 },
  results: giving(RESULTS),
  replies: { ...giving(FLAWED_REPLIES), patienceSeconds: 15 },
  'modern-replies': { ...giving(FLAWED_REPLIES), patienceSeconds: 15, modern: true },
  modern: { ...giving(CHECKED_RESULTS), modern: true },
};
