import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { isArrayBuffer } from 'node:util/types';
import { errorInfo, PlugboardError } from '../../contract/errors';
import { messages } from '../messages';
import { type Connection, connect, type Statement } from './libsql';

const damageNoteOf = (file: string) => `${file}.damaged`;

/** Nothing writes to a damaged file, so another stamp means that someone has repaired or replaced it. */
function stampOf(file: string): string {
  const { size, mtimeMs } = statSync(file);
  return `${size} ${mtimeMs}`;
}

/** Notes beside the database that it is damaged, so that the next start knows before it writes. */
function rememberDamage(file: string): void {
  try {
    writeFileSync(damageNoteOf(file), stampOf(file), { mode: 0o600 });
  } catch {
    // On a full disk, the next start meets the damage anew.
  }
}

function isKnownDamaged(file: string): boolean {
  return existsSync(damageNoteOf(file)) && readFileSync(damageNoteOf(file), 'utf8') === stampOf(file);
}

export type SqlValue = string | number | null;

const BUSY_MS = 5000;
// libsql gives some errors no code, so they are told apart by their words.
const DAMAGED = /malformed|is not a database|file format|vtable constructor|not valid for encoding/;
const LOCKED = /database is locked/;
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/**
 * SQLite behind the few calls that Plugboard needs. libsql aborts the process when it is handed a boolean or reads
 * text that is not UTF-8, and cuts a string at its first NUL. So only `SqlValue`s are bound, text is read as bytes,
 * and foreign text is stored as JSON.
 */
export class Database {
  readonly #connection: Connection;
  readonly #statements = new Map<string, Statement>();
  readonly #file: string;
  #damage?: PlugboardError;

  constructor(file: string) {
    this.#file = file;
    this.#connection = connect(file);
    this.exec(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON`);
    if (isKnownDamaged(file)) this.#damaged();
    else this.#explained(() => this.#useWal());
  }

  exec(sql: string): void {
    this.#explained(() => this.#connection.exec(sql));
  }

  run(sql: string, values: SqlValue[] = []): { changes: number; lastRowId: number } {
    const { changes, lastInsertRowid } = this.#explained(() => this.#prepare(sql).run(checked(values)));
    return { changes, lastRowId: Number(lastInsertRowid) };
  }

  all<Row>(sql: string, values: SqlValue[] = []): Row[] {
    return this.#explained(() => {
      const rows = this.#prepare(sql).all(checked(values)) as Record<string, unknown>[];
      for (const row of rows) {
        for (const name in row) if (isArrayBuffer(row[name])) row[name] = utf8.decode(row[name]);
      }
      return rows as Row[];
    });
  }

  get<Row>(sql: string, values: SqlValue[] = []): Row | undefined {
    return this.all<Row>(sql, values)[0];
  }

  /** Moves on when another process writes, such as a command or a second Plugboard on the project. */
  dataVersion(): number | undefined {
    return this.get<{ data_version: number }>('PRAGMA data_version')?.data_version;
  }

  /** A column that was stored as JSON. SQLite itself does not notice damage inside a value. */
  parse<Value>(json: string): Value {
    try {
      return JSON.parse(json);
    } catch (cause) {
      throw this.#damaged(cause);
    }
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

  /** A transaction in which deleting a row leaves the rows that refer to it. Not for use inside another. */
  withoutCascade<Result>(work: () => Result): Result {
    this.exec('PRAGMA foreign_keys = OFF');
    try {
      return this.transaction(work);
    } finally {
      this.exec('PRAGMA foreign_keys = ON');
    }
  }

  /** `secure_delete` overwrites a deleted row, but the write-ahead log holds its earlier pages until it is emptied. */
  emptyLog(): void {
    this.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  close(): void {
    this.#connection.close();
  }

  /** NORMAL in WAL mode loses nothing when the process is killed; only a power cut can drop the newest commits. */
  #useWal(): void {
    // Of two processes that switch a new file at the same moment, SQLite refuses one without waiting.
    for (const deadline = Date.now() + BUSY_MS; ; ) {
      try {
        this.#connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
        return;
      } catch (error) {
        if (Date.now() > deadline || !LOCKED.test(errorInfo(error).message)) throw error;
      }
    }
  }

  #explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (cause) {
      const { message } = errorInfo(cause);
      if (DAMAGED.test(message)) throw this.#damaged(cause);
      if (LOCKED.test(message)) throw new PlugboardError('conflict', messages.locked(this.#file), { cause });
      if (/disk is full/.test(message)) throw new PlugboardError('internal', messages.diskFull(this.#file), { cause });
      if (!/readonly database|disk I\/O/.test(message)) throw cause;
      throw this.#damage ?? new PlugboardError('internal', messages.cannotWrite(this.#file, message), { cause });
    }
  }

  /** Once damage shows, the file is only read, so that what is left of it can be recovered. */
  #damaged(cause?: unknown): PlugboardError {
    if (this.#damage) return this.#damage;
    this.#damage = new PlugboardError('internal', messages.damaged(this.#file), { cause });
    this.#connection.exec('PRAGMA query_only = ON');
    rememberDamage(this.#file);
    return this.#damage;
  }

  #prepare(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(this.#withTextAsBytes(sql));
    this.#statements.set(sql, statement);
    return statement;
  }

  #withTextAsBytes(sql: string): string {
    if (!/^\s*SELECT/.test(sql)) return sql;
    const columns = this.#connection
      .prepare(sql)
      .columns()
      .map(({ name }) => `iif(typeof("${name}") = 'text', CAST("${name}" AS BLOB), "${name}") AS "${name}"`);
    // A query over nothing but a subquery keeps that one's order.
    return `SELECT ${columns.join()} FROM (${sql})`;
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
