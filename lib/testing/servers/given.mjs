// A stdio server that sends exactly what the JSON file in its first argument holds: `{ tools, results, instructions,
// modern, pageSize, logged }`. It asks for roots, and appends every message that it receives to that file's name plus `.received`.
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [file] = process.argv.slice(2);
const {
  tools = [],
  results = {},
  instructions,
  modern = false,
  pageSize = Infinity,
  logged,
} = JSON.parse(readFileSync(file, 'utf8'));
const serverInfo = { name: 'given', version: '1.0.0' };
const about = { capabilities: { tools: {} }, instructions };
const cached = { ttlMs: 0, cacheScope: 'private' };

/** A number with too many digits for a double stands in the file as a marked string, as it does inside Plugboard. */
function send({ textBefore = '', ...message }) {
  console.log(textBefore + JSON.stringify({ jsonrpc: '2.0', ...message }).replace(/"\uFDD0([^"]+)"/g, '$1'));
}

function answer({ method, params }) {
  const isModern = modern && params?._meta?.['io.modelcontextprotocol/protocolVersion'] !== undefined;
  const complete = (result, extra) => ({ result: isModern ? { resultType: 'complete', ...extra, ...result } : result });
  if (method === 'initialize' && modern !== 'only')
    return complete({ protocolVersion: params.protocolVersion, serverInfo, ...about });
  if (method === 'server/discover' && modern) {
    const _meta = { 'io.modelcontextprotocol/serverInfo': serverInfo };
    return complete({ supportedVersions: ['2026-07-28'], ...about, _meta }, cached);
  }
  if (method === 'ping') return complete({});
  if (method === 'tools/list') {
    const start = Number(params?.cursor ?? 0);
    const end = start + pageSize;
    return complete({ tools: tools.slice(start, end), ...(end < tools.length && { nextCursor: `${end}` }) }, cached);
  }
  if (method !== 'tools/call') return { error: { code: -32601, message: 'Method not found' } };
  if (logged) console.log(logged);
  const given = results[params.name] ?? { content: [{ type: 'text', text: `Ran ${params.name}` }] };
  if (given.reply) return given.reply;
  return given.rpcError ? { error: given.rpcError } : complete(given);
}

for await (const line of createInterface({ input: process.stdin })) {
  appendFileSync(`${file}.received`, `${line}\n`);
  const message = JSON.parse(line);
  if (message.method === 'notifications/initialized') send({ id: 'roots', method: 'roots/list' });
  if (message.method && message.id !== undefined) send({ id: message.id, ...answer(message) });
}
