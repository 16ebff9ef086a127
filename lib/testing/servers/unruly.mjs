// A server that overdoes things on request, over stdio or, if PORT is set, over HTTP.
//   unruly.mjs [--journal FILE] [--stubborn] [--tools FILE] [--endless-pages]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text as readText } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parseArgs } from 'node:util';

const [string, boolean] = [{ type: 'string' }, { type: 'boolean' }];
const { values: flags } = parseArgs({
  options: { journal: string, tools: string, stubborn: boolean, 'endless-pages': boolean },
});

if (flags.stubborn) {
  // Neither it nor its child leaves when asked to. The journal's path lets a test find both.
  process.on('SIGTERM', () => {});
  spawn('sh', ['-c', 'trap "" TERM; sleep 600; :', flags.journal], { stdio: 'ignore' });
}

const framed = (json) => (process.env.PORT ? `data: ${json}\n\n` : `${json}\n`);
const line = (fields) => framed(JSON.stringify({ jsonrpc: '2.0', ...fields }));
const said = (text) => JSON.stringify({ content: [{ type: 'text', text }] });
const nested = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;

const floods = {
  logs: (n) => line({ method: 'notifications/message', params: { level: 'info', data: `line ${n}` } }),
  large: (n) => (n % 500 ? '' : floods.logs('word '.repeat(200_000))),
  progress: (n, progressToken) => line({ method: 'notifications/progress', params: { progressToken, progress: n } }),
  changes: () => line({ method: 'notifications/tools/list_changed' }),
  requests: (n) => line({ id: `ping-${n}`, method: 'ping' }),
  stray: (n) => `not a message ${n}\n`,
  stderr: (n) => `warning ${n}\n`,
  unended: () => 'x'.repeat(1000),
};

/** Each gives its result as JSON text. */
const tools = {
  echo({ text = '', bytes = 0 }) {
    if (flags.journal) appendFileSync(flags.journal, `${text}\n`);
    return said(`${text} `.padEnd(bytes, 'lorem ipsum\n'));
  },
  deep: ({ depth }) => `{"content":[],"structuredContent":${nested(depth)}}`,
  deep_text: ({ depth }) => said(nested(depth)),
  /** Never ends, and reads nothing more. */
  async flood({ kind }, progressToken, output) {
    const stream = kind === 'stderr' ? process.stderr : output;
    process.stdin.pause();
    for (let n = 0; ; n += 500) {
      const burst = Array.from({ length: 500 }, (_, index) => floods[kind](n + index, progressToken)).join('');
      await (stream.write(burst) ? nextTurn() : once(stream, 'drain'));
    }
  },
};

function listTools({ cursor = '0' }) {
  if (flags.tools) return `{"tools":${readFileSync(flags.tools, 'utf8')}}`;
  const names = cursor === '0' ? Object.keys(tools) : [`tool_${cursor}`];
  return JSON.stringify({
    tools: names.map((name) => ({ name, inputSchema: { type: 'object' } })),
    nextCursor: flags['endless-pages'] && String(Number(cursor) + 1),
  });
}

const methods = {
  initialize: () =>
    '{"protocolVersion":"2025-11-25","capabilities":{"tools":{"listChanged":true}},"serverInfo":{"name":"unruly","version":"1"}}',
  ping: () => '{}',
  'tools/list': listTools,
  'tools/call': ({ name, arguments: args, _meta }, output) =>
    tools[name]?.(args, _meta?.progressToken, output) ?? JSON.stringify({ content: [], structuredContent: args }),
};

async function answer({ id, method, params = {} }, output) {
  if (id === undefined || method === undefined) return;
  if (!methods[method]) return output.write(line({ id, error: { code: -32601, message: 'No such method' } }));
  output.write(
    framed(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${await methods[method](params, output)}}`),
  );
}

if (process.env.PORT) {
  createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = JSON.parse(await readText(request).catch(() => '{}'));
    response.writeHead(message.method && 'id' in message ? 200 : 202, { 'content-type': 'text/event-stream' });
    await answer(message, response);
    response.end();
  }).listen(process.env.PORT);
} else createInterface(process.stdin).on('line', (text) => answer(JSON.parse(text), process.stdout));
