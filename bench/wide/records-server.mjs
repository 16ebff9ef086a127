// A stdio server that lists the tools in a JSON file, and answers each call with records that follow from its arguments.
//   node records-server.mjs TOOLS_FILE
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const TOOLS_ON_A_PAGE = 500;
const TITLES = [
  'Checkout fails on Safari',
  '订单导出缺少最后一行',
  'Rotate the "staging" token',
  'Füge Größen hinzu 📦',
];

/**
 * One to eight records, as JSON text, as prose or as structured content.
 * @param {unknown} given
 */
export function resultFor(given) {
  const hash = createHash('sha256').update(JSON.stringify(given ?? {}));
  const hex = hash.digest('hex');
  const number = Number.parseInt(hex.slice(0, 6), 16);
  const records = Array.from({ length: 1 + (number % 8) }, (_, index) => ({
    id: `rec_${hex.slice(index * 4, index * 4 + 12)}`,
    title: TITLES[(number + index) % TITLES.length],
    url: `https://example.com/projects/${number % 97}/records/${number + index}`,
    updatedAt: new Date(1.7e12 + number * 1000).toISOString(),
    labels: ['bug', 'billing', 'p2'].slice(index % 3),
  }));
  const prose = records.map(({ id, title, url }) => `- ${title} (id: ${id})\n  ${url}`).join('\n');
  const content = [{ type: 'text', text: number % 3 === 0 ? prose : JSON.stringify({ records }, null, 2) }];
  return { content, structuredContent: number % 3 === 1 ? { records } : undefined };
}

/** @param {number} megabytes */
function largeResult(megabytes) {
  const some = Array.from({ length: 100 }, (_, page) => resultFor({ page }).content[0]?.text).join('\n');
  return { content: [{ type: 'text', text: some.repeat((megabytes * 1e6) / some.length) }] };
}

/** @param {string} file */
function serve(file) {
  const tools = JSON.parse(readFileSync(file, 'utf8'));
  /** @type {Record<string, (params: { cursor?: string, arguments?: { megabytes?: number } }) => object>} */
  const methods = {
    initialize: () => ({
      protocolVersion: '2025-11-25',
      capabilities: { tools: {} },
      serverInfo: { name: 'records', version: '1.0.0' },
    }),
    ping: () => ({}),
    'tools/list'({ cursor }) {
      const end = Number(cursor ?? 0) + TOOLS_ON_A_PAGE;
      return { tools: tools.slice(end - TOOLS_ON_A_PAGE, end), nextCursor: end < tools.length ? `${end}` : undefined };
    },
    'tools/call': ({ arguments: given }) => (given?.megabytes ? largeResult(given.megabytes) : resultFor(given)),
  };
  createInterface(process.stdin).on('line', (line) => {
    const { id, method, params = {} } = JSON.parse(line);
    if (id === undefined) return;
    const result = methods[method]?.(params);
    const reply = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...reply })}\n`);
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) serve(process.argv[2] ?? '');
