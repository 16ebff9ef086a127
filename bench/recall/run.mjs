// Measures how often tool search puts a right tool among its first five. `--misses` lists the tuning set's misses.
// Each line of a .tsv is a query and the tools that would serve it. Queries and labels are model-written.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { createJiti } from 'jiti';
import { publishedTools } from './servers.mjs';

/** @type {typeof import('../../lib/models/tool-index')} */
const { ToolIndex } = await createJiti(import.meta.url).import('../../lib/models/tool-index.ts');

const [folder = join(envPaths('plugboard', { suffix: '' }).cache, 'recall')] = process.argv
  .slice(2)
  .filter((argument) => !argument.startsWith('--'));
const tools = await publishedTools(folder);
const index = new ToolIndex(tools);

/** @param {{ server: string, name: string }} tool */
const labelOf = ({ server, name }) => `${server}/${name}`;
const labels = new Set(tools.map(labelOf));

/** @param {string} set */
function measure(set) {
  const lines = readFileSync(new URL(`${set}.tsv`, import.meta.url), 'utf8')
    .trim()
    .split(/\r?\n/);
  return lines.map((line) => {
    const [query = '', listed = ''] = line.split('\t');
    const right = listed.split(' ');
    if (!right.every((label) => labels.has(label))) throw new Error(`No server has the tool in: ${line}`);
    const found = index.search(query, 5).map(labelOf);
    return { query, found, rank: found.findIndex((label) => right.includes(label)) };
  });
}

/** @param {ReturnType<typeof measure>} results @param {number} depth */
function recall(results, depth) {
  const hits = results.filter(({ rank }) => rank >= 0 && rank < depth).length;
  return `${((100 * hits) / results.length).toFixed(1)}% (${hits}/${results.length})`;
}

console.log(`${tools.length} tools of ${new Set(tools.map(({ server }) => server)).size} servers`);
for (const set of process.argv.includes('--misses') ? ['tuning'] : ['tuning', 'held-out', 'other-servers']) {
  const results = measure(set);
  const chinese = results.filter(({ query }) => /\p{Script=Han}/u.test(query));
  console.log(
    `${set}: recall@5 ${recall(results, 5)}, in Chinese ${recall(chinese, 5)}; recall@1 ${recall(results, 1)}`,
  );
  if (!process.argv.includes('--misses')) continue;
  for (const { query, found, rank } of results) if (rank < 0) console.log(`  ${query} → ${found.join(', ')}`);
}
