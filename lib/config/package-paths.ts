import { join, resolve } from 'node:path';

// This file is two folders deep both as source (lib/config) and bundled (dist/cli).
export const packageRoot = resolve(import.meta.dirname, '../..');

/** The bundle of a `NAME.child.ts` file, which runs as a process of its own. */
export function childScript(name: string): string {
  return join(packageRoot, 'dist/cli', `${name}.child.mjs`);
}

export function exampleScript(name: string): string {
  return join(packageRoot, 'examples', `${name}.mjs`);
}
