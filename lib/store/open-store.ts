import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { errorInfo, isPlugboardError, PlugboardError } from '../contract/errors';
import type { Topic } from '../contract/stream';
import { projectDataDir, writingTo } from './data-dir';
import { Documents } from './documents';
import { messages } from './messages';
import { Owners } from './owners';
import { Payloads } from './payloads/payloads';
import { Database } from './sqlite/database';
import { migrate } from './sqlite/migrations';

/** Says that something changed, not how: whoever cares reads it again. */
export class Changes {
  readonly #listeners = new Set<(topic: Topic) => void>();
  readonly #due = new Set<Topic>();

  publish(topic: Topic): void {
    for (const listener of this.#listeners) listener(topic);
  }

  /** For progress, which comes faster than anyone reads: all that is said meanwhile is published as one. */
  publishWithin(topic: Topic, ms: number): void {
    if (this.#due.has(topic)) return;
    this.#due.add(topic);
    setTimeout(() => {
      this.#due.delete(topic);
      this.publish(topic);
    }, ms).unref();
  }

  subscribe(listener: (topic: Topic) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export type Store = ReturnType<typeof openStore>;

function openDatabase(file: string): Database {
  // SQLite gives its journal files the mode of this one.
  writingTo(file, () => closeSync(openSync(file, 'a', 0o600)));
  try {
    const database = new Database(file);
    migrate(database);
    return database;
  } catch (cause) {
    if (isPlugboardError(cause)) throw cause;
    throw new PlugboardError('internal', messages.cannotOpen(file, errorInfo(cause).message), { cause });
  }
}

/** Everything that Plugboard keeps for one project. */
export function openStore(dataDir: string, projectDir: string) {
  const folder = projectDataDir(dataDir, projectDir);
  const database = openDatabase(join(folder, 'plugboard.db'));
  return {
    folder,
    database,
    documents: new Documents(database),
    payloads: new Payloads(join(folder, 'payloads')),
    owners: new Owners(join(folder, 'owners')),
    changes: new Changes(),
    /** Work that stores something in the background, which closing waits for. */
    unfinished: new Set<Promise<unknown>>(),
  };
}
