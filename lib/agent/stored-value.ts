import type { Database } from '../store/database';

/** Something that is read from the database and kept, as the same object, until it may have changed. */
export class StoredValue<Value> {
  readonly #database: Database;
  readonly #read: () => Value;
  #kept?: { value: Value; version: unknown };

  constructor(database: Database, read: () => Value) {
    this.#database = database;
    this.#read = read;
  }

  get(): Value {
    // SQLite moves this on when another process writes, such as a second Plugboard on the project.
    const version = this.#database.get<{ data_version: number }>('PRAGMA data_version')?.data_version;
    if (!this.#kept || this.#kept.version !== version) this.#kept = { value: this.#read(), version };
    return this.#kept.value;
  }

  /** To be called after this process has changed it. */
  forget(): void {
    this.#kept = undefined;
  }
}
