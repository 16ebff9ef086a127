import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

// This file is two folders deep both as source (lib/config) and bundled (dist/cli).
export const packageRoot = resolve(import.meta.dirname, '../..');

/** The bundle of a `NAME.child.ts` file, which runs as a process of its own. */
export function childScript(name: string): string {
  return join(packageRoot, 'dist/cli', `${name}.child.mjs`);
}

export function exampleScript(name: string): string {
  return join(packageRoot, 'examples', `${name}.mjs`);
}

/** The way from a folder to a path, with the slashes that every platform reads. */
export const pathFrom = (folder: string, path: string) => relative(folder, path).replaceAll(sep, '/') || '.';

/** A folder is inside itself. Links are not followed. */
export function isInside(folder: string, path: string): boolean {
  const way = pathFrom(folder, path);
  return !isAbsolute(way) && way.split('/')[0] !== '..';
}

/** False for any word that is no path at all, such as one of a command's arguments. */
export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** A path with its links followed, as far as it exists. */
export function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}
