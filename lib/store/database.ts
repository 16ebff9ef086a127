import Libsql from 'libsql';
import { PlugboardError } from '../contract/errors';
import { messages } from './messages';

export type SqlValue = string | number | null;

/**
 * SQLite behind the few calls that Plugboard needs. libsql aborts the process when it is handed a boolean, and cuts
 * a string at its first NUL, so only `SqlValue`s are bound and foreign text is stored as JSON.
 */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();
  readonly #file: string;
  #damage?: PlugboardError;

  constructor(file: string) {
    this.#file = file;
    this.#connection = new Libsql(file);
    // NORMAL in WAL mode loses nothing when the process is killed; only a power cut can drop the newest commits.
    this.exec('PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    this.exec('PRAGMA foreign_keys = ON');
  }

  exec(sql: string): void {
    this.#explained(() => this.#connection.exec(sql));
  }

  run(sql: string, values: SqlValue[] = []): { changes: number; lastRowId: number } {
    const { changes, lastInsertRowid } = this.#explained(() => this.#prepare(sql).run(checked(values)));
    return { changes, lastRowId: Number(lastInsertRowid) };
  }

  all<Row>(sql: string, values: SqlValue[] = []): Row[] {
    return this.#explained(() => this.#prepare(sql).all(checked(values))) as Row[];
  }

  get<Row>(sql: string, values: SqlValue[] = []): Row | undefined {
    return this.all<Row>(sql, values)[0];
  }

  /** Takes the write lock at once, so that another Plugboard process cannot come between a read and a write. */
  transaction<Result>(work: () => Result): Result {
    if (this.#connection.inTransaction) return work();
    this.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      // SQLite has already rolled back after some errors, such as a full disk.
      if (this.#connection.inTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.#connection.close();
  }

  /** Once damage shows, the file is only read, so that what is left of it can be recovered. */
  #explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (cause) {
      // libsql gives some errors no code.
      const said = cause instanceof Error ? cause.message : '';
      if (/disk is full/.test(said)) throw new PlugboardError('internal', messages.diskFull(this.#file), { cause });
      if (this.#damage && /readonly database/.test(said)) throw this.#damage;
      if (!/image is malformed|is not a database/.test(said)) throw cause;
      this.#damage = new PlugboardError('internal', messages.damaged(this.#file), { cause });
      this.#connection.exec('PRAGMA query_only = ON');
      throw this.#damage;
    }
  }

  #prepare(sql: string): Libsql.Statement {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

function checked(values: SqlValue[]): SqlValue[] {
  for (const value of values) {
    if (value !== null && typeof value !== 'string' && typeof value !== 'number') {
      throw new TypeError(`SQLite cannot bind a value of type ${typeof value}`);
    }
  }
  return values;
}
