/**
 * Runs the programs from Get code whose libraries are not among the project's packages, with no network. That for
 * the Agent SDK runs under `npm run clients`.
 * Options: --only plain,langchain,python  --python PATH (an interpreter that has `anthropic` and `mcp`)
 */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { literal } from '../../lib/codegen/literal';
import { MASKING_IN_PYTHON } from '../../lib/codegen/masking';
import { anyLiteral } from '../../lib/testing/literals';
import { MASKED_TEXTS, SECRET_VARIABLES } from '../../lib/testing/masked-texts';
import { checkProgram } from '../../lib/testing/programs';
import { installOutside } from '../../scripts/outside.mjs';
import { root } from '../../scripts/project.mjs';
import { installClients } from '../clients/install';
import { runWithoutNetwork } from '../clients/real-clients';

const LANGCHAIN = [
  'langchain@1.6.16',
  '@langchain/anthropic@1.6.12',
  '@langchain/core@1.5.7',
  '@langchain/langgraph@1.8.2',
];

const { values: options } = parseArgs({
  options: {
    only: { type: 'string', default: 'plain,langchain,python' },
    python: { type: 'string', default: 'python3' },
    // Set by this script for the run of itself that has no network.
    modules: { type: 'string', multiple: true },
  },
});
const { python, modules } = options;
const flavours = options.only.split(',');

/** Each pair is an expression in Python and the value that it must have after `start`. */
function checkInPython(start: string, pairs: [string, unknown][]): void {
  const input = ['import json', start, ...pairs.map(([code]) => `print(json.dumps(${code}))`)].join('\n');
  const printed = execFileSync(python, ['-W', 'error', '-'], { input, encoding: 'utf8', maxBuffer: 2 ** 26 });
  assert.deepEqual(
    printed.split('\n', pairs.length).map((line) => JSON.parse(line)),
    pairs.map(([, expected]) => expected),
  );
}

function checkPythonLiterals(): void {
  const pairs = fc.sample(anyLiteral, { seed: 19, numRuns: 2000 });
  checkInPython(
    'env = lambda *given: "=".join(given)',
    pairs.map(([value, expected]) => [literal(value, 'python'), expected]),
  );
}

function checkPythonMasks(): void {
  const given = `import re\nfrom urllib.parse import unquote\nSECRETS = ${literal(SECRET_VARIABLES, 'python')}\nenv = SECRETS.get`;
  checkInPython(
    `${given}\n${MASKING_IN_PYTHON}`,
    MASKED_TEXTS.map(([value, expected]) => [`masked(${literal(value, 'python')})`, expected]),
  );
}

async function report(title: string, check: () => unknown): Promise<void> {
  try {
    await check();
    console.log(`✓ ${title}`);
  } catch (error) {
    console.log(`✗ ${title}\n`, error);
    process.exitCode = 1;
  }
}

if (modules) {
  for (const flavour of flavours) await report(flavour, () => checkProgram(flavour, { modules, python }));
  if (flavours.includes('python')) {
    await report('Any text stays text in Python', checkPythonLiterals);
    await report('Python masks what a chat masks', checkPythonMasks);
  }
} else if (flavours.includes('python') && spawnSync(python, ['-c', 'import anthropic, mcp']).status !== 0) {
  console.error(`${python} cannot import anthropic and mcp (version 1). Install them, or name another with --python.`);
  process.exitCode = 2;
} else {
  // Custom tools import the Agent SDK, whichever library their program uses.
  const folders = [installOutside('programs', LANGCHAIN), installClients().modules];
  const args = [...process.argv.slice(2), ...folders.flatMap((folder) => ['--modules', folder])];
  process.exitCode = runWithoutNetwork(join(root, 'e2e/programs/run.ts'), args);
}
