// Tools with schemas that forms often get wrong. No SDK reads the wire here, so each tool answers with the very
// text of its arguments, which it also writes to received.json.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';

const orNull = (schema) => ({ anyOf: [schema, { type: 'null' }], default: null });
const object = (properties, rest) => ({ type: 'object', properties, ...rest });
const text = { type: 'string' };
const pet = (kind, properties) => object({ kind: { const: kind }, ...properties }, { required: ['kind'] });

const schemas = {
  scalars: object(
    {
      a: text,
      untouched: { type: 'integer', default: 5 },
      note: orNull(text),
      blank: orNull(text),
      id: { type: ['integer', 'null'] },
      price: { type: 'number' },
      confirmed: { type: 'boolean' },
      retries: { type: 'integer', default: 0, maximum: 3 },
      unit: { $ref: '#/$defs/Unit' },
    },
    { required: ['confirmed', 'retries'], $defs: { Unit: { enum: ['celsius', 'fahrenheit'] } } },
  ),
  nested: object(
    {
      a: text,
      rows: orNull({
        type: 'array',
        items: { allOf: [object({ name: text }), object({ size: orNull({ type: 'number' }) })] },
      }),
      tree: { $ref: '#/$defs/Node' },
      pet: { oneOf: [pet('cat', { lives: { type: 'integer' } }), pet('dog', { good: { type: 'boolean' } })] },
      labels: { type: 'object', additionalProperties: { type: 'integer' } },
    },
    { $defs: { Node: object({ name: text, child: { $ref: '#/$defs/Node' } }) } },
  ),
  either: {
    type: 'object',
    oneOf: [
      object({ city: text }, { title: 'By city', required: ['city'] }),
      object(
        { point: { prefixItems: [{ type: 'number' }, { type: 'number' }] } },
        { title: 'By point', required: ['point'] },
      ),
    ],
  },
};

function resultFor({ method, params }, line) {
  if (method === 'initialize') {
    const serverInfo = { name: 'awkward-schemas', version: '1.0.0' };
    return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo };
  }
  if (method === 'tools/list')
    return { tools: Object.entries(schemas).map(([name, inputSchema]) => ({ name, inputSchema })) };
  if (method !== 'tools/call') return undefined;
  const { offset, length } = findNodeAtLocation(parseTree(line), ['params', 'arguments']);
  const received = line.slice(offset, offset + length);
  writeFileSync('received.json', received);
  return { content: [{ type: 'text', text: `Received ${received}` }] };
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request.id === undefined) continue;
  const result = resultFor(request, line);
  const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id: request.id, ...outcome }));
}
