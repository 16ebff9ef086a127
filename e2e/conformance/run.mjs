import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundleScript } from '../../scripts/bundle.mjs';
import { installOutside, NEWER_NODE, newerNodeIn } from '../../scripts/outside.mjs';
import { root } from '../../scripts/project.mjs';

const REVISIONS = ['2025-11-25', '2026-07-28'];
const CLIENT = 'test-results/conformance/client.mjs';
const SLOTS = 'test-results/conformance/slots';
const COMMAND = `node e2e/conformance/in-turn.mjs ${CLIENT} ${SLOTS}`;

// The suite needs Node 22 or later. Our client still runs on the Node that runs this script.
const modules = installOutside('conformance', ['@modelcontextprotocol/conformance@0.2.0-alpha.12', NEWER_NODE]);
const suite = join(modules, '@modelcontextprotocol/conformance/dist/index.js');
await bundleScript('e2e/conformance/client.ts', CLIENT);

const given = process.argv.slice(2);
for (const selection of given.length > 0 ? [given] : REVISIONS.map((revision) => ['--requirements', revision])) {
  rmSync(join(root, SLOTS), { recursive: true, force: true });
  mkdirSync(join(root, SLOTS));
  const args = [suite, 'client', '--command', COMMAND, '--timeout', '120000', ...selection];
  if (spawnSync(newerNodeIn(modules), args, { cwd: root, stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
