import { createHash, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { errorInfo, PlugboardError } from '../contract/errors';
import { messages } from './messages';

export function defaultDataDir(): string {
  return envPaths('plugboard', { suffix: '' }).data;
}

/** Says what to do if a write to the data directory fails. */
export function writingTo(path: string, write: () => unknown): void {
  try {
    write();
  } catch (cause) {
    const { message } = errorInfo(cause);
    const text = message.startsWith('ENOSPC') ? messages.diskFull(path) : messages.cannotWrite(path, message);
    throw new PlugboardError('internal', text, { cause });
  }
}

function makePrivateFolder(folder: string): void {
  writingTo(folder, () => mkdirSync(folder, { recursive: true, mode: 0o700 }));
}

/** Creates the folder that holds one project's data, for its owner's eyes only. */
export function projectDataDir(dataDir: string, projectDir: string): string {
  const digest = createHash('sha256').update(projectDir).digest('hex').slice(0, 16);
  const readableName = basename(projectDir)
    .replace(/[^\w-]/g, '_')
    .slice(0, 40);
  const folder = join(dataDir, 'projects', `${readableName}-${digest}`);
  makePrivateFolder(folder);
  return folder;
}

/** A random value that is made on first use and kept in a file. */
export function keptRandom(file: string): string {
  // A power cut can leave a new file empty.
  if (statSync(file, { throwIfNoEntry: false })?.size === 0) writingTo(file, () => rmSync(file, { force: true }));
  if (!existsSync(file)) {
    // A link appears whole or not at all, and never replaces the file of a process that got there first.
    const draft = `${file}.${process.pid}`;
    makePrivateFolder(dirname(file));
    writingTo(file, () => writeFileSync(draft, randomBytes(24).toString('base64url'), { mode: 0o600 }));
    try {
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(file)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(file, 'utf8').trim();
}
