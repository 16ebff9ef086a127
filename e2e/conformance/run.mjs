import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { bundleScript } from '../../scripts/bundle.mjs';
import { installOutside, NEWER_NODE, newerNodeIn } from '../../scripts/outside.mjs';
import { root } from '../../scripts/project.mjs';

const REVISIONS = ['2025-11-25', '2026-07-28'];
const CLIENT = 'test-results/conformance/client.mjs';

// The suite needs Node 22 or later. Our client still runs on the Node that runs this script.
const modules = installOutside('conformance', ['@modelcontextprotocol/conformance@0.2.0-alpha.12', NEWER_NODE]);
const suite = join(modules, '@modelcontextprotocol/conformance/dist/index.js');
await bundleScript('e2e/conformance/client.ts', CLIENT);

const given = process.argv.slice(2);
for (const selection of given.length > 0 ? [given] : REVISIONS.map((revision) => ['--requirements', revision])) {
  const args = [suite, 'client', '--command', `node ${CLIENT}`, '--timeout', '120000', ...selection];
  if (spawnSync(newerNodeIn(modules), args, { cwd: root, stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
