// A server whose tools each hide a fault behind some input. With --mended, they refuse that input instead.
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const isMended = process.argv.includes('--mended');
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const says = (text, more) => ({ content: [{ type: 'text', text }], ...more });
const string = { type: 'string' };
const isTexts = (value) => Array.isArray(value) && value.every((item) => typeof item === 'string');
const notes = new Map();
const owners = new Map();
let onAnswer;

function refuse(why) {
  throw new Error(why);
}

function ask(message) {
  send({
    id: 'question',
    method: 'elicitation/create',
    params: { message, requestedSchema: { type: 'object', properties: {} } },
  });
  return new Promise((resolve) => {
    onAnswer = resolve;
  });
}

function check(schema, values) {
  for (const name of schema.required ?? []) if (values[name] === undefined) refuse(`${name} is required.`);
  for (const [name, { type, maximum = Infinity }] of Object.entries(schema.properties)) {
    const value = values[name];
    const fits = { integer: Number.isInteger, array: isTexts }[type]?.(value) ?? typeof value === type;
    if (value !== undefined && (!fits || value > maximum)) refuse(`${name} must be a fitting ${type}.`);
  }
}

const tool = (properties, required, run, more) => ({
  inputSchema: { type: 'object', properties, required },
  annotations: { readOnlyHint: true },
  run,
  ...more,
});
const writes = { annotations: { destructiveHint: false } };

const notebook = {
  sound: tool({ name: string }, ['name'], ({ name }) => (name.trim() ? says(name) : refuse('The name is blank.'))),
  greet: tool({ name: string, title: string }, ['name'], ({ name, title }) =>
    says(`${isMended ? title : title.trim()} ${name}`),
  ),
  pad: tool({ text: string, loud: { type: 'boolean' } }, ['text'], ({ text }) =>
    says(' '.repeat(isMended ? 0 : 100 - text.length) + text),
  ),
  late: tool({ count: { type: 'integer' } }, ['count'], ({ count }) => {
    if (count < 0 && !isMended) setTimeout(() => undefined.length, 30);
    return says('ok');
  }),
  stuck: tool({ text: string }, ['text'], ({ text }) =>
    text === '' && !isMended ? new Promise(() => {}) : says(text),
  ),
  half: tool(
    { count: { type: 'integer' } },
    ['count'],
    ({ count }) => says('', { structuredContent: { half: isMended ? count >> 1 : count / 2 } }),
    { outputSchema: { type: 'object', properties: { half: { type: 'integer' } } } },
  ),
  length: tool({ text: string }, ['text'], ({ text }) => says(isMended || text ? text : 0)),
  lax: tool({ limit: { type: 'integer', maximum: 10 } }, [], () => says('ok'), { isUnchecked: !isMended }),
  add_note: tool(
    { text: string },
    ['text'],
    ({ text }) => says(`Added N-${notes.set(`N-${notes.size + 1}`, text).size}`),
    writes,
  ),
  get_note: tool({ id: string, words: { type: 'integer' } }, ['id'], ({ id, words = 1 }) => {
    const text = notes.get(id) ?? refuse('There is no such note.');
    return says(isMended ? text : text.split(' ').slice(0, words).at(-1).trim());
  }),
  unlock: tool({ code: string, tags: { type: 'array', items: string } }, ['code'], ({ code, tags = ['a'] }) => {
    if (code !== 'open-sesame') refuse('That is not the code.');
    return says(isMended ? 'ok' : String(tags.map(String)[0].length));
  }),
  confirm: tool({ text: string }, ['text'], async ({ text }) => {
    if (text === '' && isMended) refuse('The text is empty.');
    await ask('Really?');
    return says(text[0].toUpperCase());
  }),
  assign_note: tool(
    { id: string, owner: string },
    ['id', 'owner'],
    ({ id, owner }) => says(notes.has(id) ? String(owners.set(id, owner).size) : refuse('There is no such note.')),
    writes,
  ),
  archive_note: tool(
    { id: string },
    ['id'],
    ({ id }) => {
      if (!notes.has(id)) refuse('There is no such note.');
      return says(isMended ? 'ok' : owners.get(id).toLowerCase());
    },
    writes,
  ),
  set_volume: tool({ level: { type: 'boolean' } }, ['level'], () => says('ok'), { ...writes, isUnchecked: !isMended }),
  chatty: tool({ text: string }, ['text'], ({ text }) => {
    if (text === '' && !isMended) console.log('No text was given');
    return says('ok');
  }),
  search: tool({ query: string }, ['query'], ({ query }) =>
    says(isMended ? 'ok' : String(new RegExp(query).test('notes'))),
  ),
  drop_notes: tool({}, [], () => says(String(notes.clear()))),
};

/** With --depot: no name says which tools make things, and each is listed before the one that it depends on. */
const bins = new Map([['main', ['box']]]);
const tickets = [];
const data = (value) => says(JSON.stringify(value));
const binOf = (id) => bins.get(id) ?? refuse('There is no such bin.');
const depot = {
  first_in_bin: tool({ bin: string }, ['bin'], ({ bin }) => says(binOf(bin)[0].trim())),
  weigh_parcel: tool({ parcel: string }, ['parcel'], ({ parcel }) =>
    [...bins.values()].flat().includes(parcel) ? says('2 kg') : refuse('There is no such parcel.'),
  ),
  receive: tool(
    { bin: string },
    ['bin'],
    ({ bin }) => data({ parcel: `P-${binOf(bin).push(`P-${binOf(bin).length + 1}`)}`, bin }),
    writes,
  ),
  register_bin: tool(
    {},
    [],
    () => {
      const id = randomUUID();
      bins.set(id, []);
      return data({ id });
    },
    writes,
  ),
  list_bins: tool({ cursor: string }, [], ({ cursor }) =>
    data(cursor ? JSON.parse(Buffer.from(cursor, 'base64')) : [{ bin: 'main' }]),
  ),
  retire_bin: tool(
    { bin: string },
    ['bin'],
    ({ bin }) => (binOf(bin).length > 0 ? refuse('The bin is in use.') : says('Retired.')),
    { annotations: { destructiveHint: true } },
  ),
  empty_bins: tool({}, [], () => says(String(bins.clear())), { annotations: { destructiveHint: true } }),
  open_desk: tool({}, [], () => data({ desk: 'D-1' }), writes),
  serve_customer: tool({}, [], () => data({ ticket: `T-${tickets.push(true)}` }), writes),
  close: tool({ desk: string, ticket: string }, ['desk', 'ticket'], () => refuse('It is not yours.'), writes),
};

/** With --shop: the caller names each new thing, and only an unknown name is mishandled. */
const products = new Map();
const shop = {
  create_product: tool({ sku: string }, ['sku'], ({ sku }) => data(products.set(sku, { stock: 0 }).size), writes),
  restock: tool({ sku: string }, ['sku'], ({ sku }) => data(++products.get(sku).stock), writes),
};
const tools = process.argv.includes('--depot') ? depot : process.argv.includes('--shop') ? shop : notebook;

async function call({ name, arguments: values }) {
  if (process.env.CALL_LOG) appendFileSync(process.env.CALL_LOG, `${JSON.stringify({ name, values })}\n`);
  const { inputSchema, isUnchecked, run } = tools[name];
  try {
    if (!isUnchecked) check(inputSchema, values);
    return await run(values);
  } catch (error) {
    return says(error.message, { isError: true });
  }
}

const methods = {
  initialize: () => ({
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'flawed', version: '1' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools: Object.entries(tools).map(([name, { isUnchecked, ...rest }]) => ({ name, ...rest })) }),
  'tools/call': call,
};

createInterface(process.stdin).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  if (method === undefined) return onAnswer();
  if (methods[method]) send({ id, result: await methods[method](params) });
  else send({ id, error: { code: -32601, message: 'Method not found' } });
});
