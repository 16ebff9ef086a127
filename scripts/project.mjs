// Used before anything is installed, so it imports only from Node.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '..');

const BUILD_INPUTS = [
  'app',
  'components',
  'examples',
  'lib',
  'public',
  'scripts',
  'instrumentation-client.ts',
  'next.config.mjs',
  'proxy.ts',
  'package-lock.json',
];
const NOT_BUILD_INPUT = /\.test\.ts$|lib[\\/]testing|examples[\\/].*\.mjs$/;

/**
 * Runs one of this project's own commands, and exits if it fails. Its output goes to stderr, which leaves stdout
 * to the address that `npm start` prints.
 * @param {string} commandLine
 */
export function run(commandLine) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
  const { status } = spawnSync(commandLine, { cwd: root, env, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string[]} paths */
function fingerprint(paths) {
  const hash = createHash('sha256');
  for (const path of paths.map((name) => join(root, name))) {
    const names = statSync(path).isDirectory() ? readdirSync(path, { recursive: true, encoding: 'utf8' }) : [''];
    for (const file of names.sort().map((name) => join(path, name))) {
      if (statSync(file).isFile() && !NOT_BUILD_INPUT.test(file))
        hash.update(file.slice(root.length)).update(readFileSync(file));
    }
  }
  return hash.digest('hex');
}

/** @param {string} stampFile @param {string[]} inputs */
function stamp(stampFile, inputs) {
  const file = join(root, stampFile);
  return {
    isCurrent: () => existsSync(file) && readFileSync(file, 'utf8') === fingerprint(inputs),
    renew: () => writeFileSync(file, fingerprint(inputs)),
  };
}

export const buildStamp = stamp('dist/sources.sha256', BUILD_INPUTS);

export function install() {
  console.error('Installing dependencies, which takes up to a minute…');
  run('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund');
}

export function installIfNeeded() {
  // npm writes this file last, so it is missing after an install that broke off.
  const installed = statSync(join(root, 'node_modules/.package-lock.json'), { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= statSync(join(root, 'package-lock.json')).mtimeMs) return;
  install();
}

export function buildIfNeeded() {
  if (!buildStamp.isCurrent()) run('npm run build');
}
