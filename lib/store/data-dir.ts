import { createHash, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import envPaths from 'env-paths';
import writeFileAtomic from 'write-file-atomic';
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

/** Whose data a folder holds. Version 0.1.0 wrote no such record, and is known by the name of its folder alone. */
const RECORD = 'project.json';

interface DataFolder {
  folder: string;
  /** Empty for data that was set aside. */
  path?: string;
  identity?: string;
}

/** Windows spells one drive as `c:` or `C:`, depending on what started the shell. */
function spellingsOf(path: string): string[] {
  return /^[a-z]:\\/i.test(path)
    ? [path.charAt(0).toUpperCase(), path.charAt(0).toLowerCase()].map((drive) => drive + path.slice(1))
    : [path];
}

/**
 * What a folder keeps through a rename or a move on its disk, and what no copy or clone has. The number alone would
 * not do, since a deleted folder's number is given out again.
 */
function identityOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats?.ino && stats.birthtimeNs ? `${stats.ino}-${stats.birthtimeNs}` : undefined;
}

function readRecord(folder: string): DataFolder {
  try {
    const { path, identity } = JSON.parse(readFileSync(join(folder, RECORD), 'utf8'));
    return { folder, path: String(path), identity };
  } catch {
    return { folder };
  }
}

function writeRecord({ folder, ...record }: DataFolder): void {
  makePrivateFolder(folder);
  const file = join(folder, RECORD);
  writingTo(file, () => writeFileAtomic.sync(file, JSON.stringify(record), { mode: 0o600 }));
}

function namedAfter(dataDir: string, projectDir: string): string {
  const digest = createHash('sha256').update(projectDir).digest('hex').slice(0, 16);
  const readableName = basename(projectDir)
    .replace(/[^\w-]/g, '_')
    .slice(0, 40);
  return join(dataDir, 'projects', `${readableName}-${digest}`);
}

function allDataFolders(dataDir: string): DataFolder[] {
  const projects = join(dataDir, 'projects');
  return existsSync(projects) ? readdirSync(projects).map((name) => readRecord(join(projects, name))) : [];
}

function dataFolderAt(dataDir: string, projectDir: string): DataFolder | undefined {
  const spellings = spellingsOf(projectDir);
  const named = [projectDir, ...spellings]
    .map((path) => namedAfter(dataDir, path))
    .filter((folder) => existsSync(folder));
  return (
    named.map(readRecord).find(({ path = projectDir }) => spellings.includes(path)) ??
    allDataFolders(dataDir).find(({ path = '' }) => spellings.includes(path))
  );
}

/**
 * Finds or creates the folder that holds one project's data, for its owner's eyes only. A project is known by its path,
 * and after a move by its identity. The data never moves, since another process may have it open.
 */
export function projectDataDir(dataDir: string, projectDir: string): string {
  const identity = identityOf(projectDir);
  const found =
    dataFolderAt(dataDir, projectDir) ?? allDataFolders(dataDir).find((each) => identity && each.identity === identity);
  let folder = found?.folder ?? namedAfter(dataDir, projectDir);
  // The usual name may be that of a project that has moved away from this path.
  while (!found && (readRecord(folder).path ?? projectDir) !== projectDir) folder += '+';
  if (found?.path !== projectDir || found.identity !== identity) writeRecord({ folder, path: projectDir, identity });
  return folder;
}

/** Folders of the same name that had data and are gone. This project may be one of them, moved from another disk. */
export function formerPlaces(dataDir: string, projectDir: string): string[] {
  return allDataFolders(dataDir).flatMap(({ path }) =>
    path && basename(path) === basename(projectDir) && !existsSync(path) ? path : [],
  );
}

/** Gives a project the data of the folder that it used to be. Gives the folder of any data that this sets aside. */
export function adoptData(dataDir: string, projectDir: string, formerDir: string): string | undefined {
  const [former, present] = [formerDir, projectDir].map((path) => dataFolderAt(dataDir, path));
  if (!former) throw new PlugboardError('not_found', messages.noDataFor(formerDir));
  if (former.folder === present?.folder) return undefined;
  if (present) writeRecord({ folder: present.folder, path: '' });
  writeRecord({ folder: former.folder, path: projectDir, identity: identityOf(projectDir) });
  return present?.folder;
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

/** The key from which masks and fingerprints are made. The tap and every project of a data directory share it. */
export const maskKeyIn = (dataDir: string) => keptRandom(join(dataDir, 'mask-key'));
