import Libsql from 'libsql';

export type SqlValue = string | number | null;

/**
 * SQLite behind the few calls that Plugboard needs. libsql aborts the process when it is handed a boolean, and cuts
 * a string at its first NUL, so only `SqlValue`s are bound and foreign text is stored as JSON.
 */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();

  constructor(file: string) {
    this.#connection = new Libsql(file);
    // NORMAL in WAL mode loses nothing when the process is killed; only a power cut can drop the newest commits.
    this.exec('PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    this.exec('PRAGMA foreign_keys = ON');
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  run(sql: string, values: SqlValue[] = []): { changes: number; lastRowId: number } {
    const { changes, lastInsertRowid } = this.#prepare(sql).run(checked(values));
    return { changes, lastRowId: Number(lastInsertRowid) };
  }

  all<Row>(sql: string, values: SqlValue[] = []): Row[] {
    return this.#prepare(sql).all(checked(values)) as Row[];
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
