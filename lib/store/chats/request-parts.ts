import { createHash } from 'node:crypto';
import type { Database } from '../sqlite/database';

/** The pieces that many model requests share, such as a list of tools. Each is stored once for all chats. */
export class ChatParts {
  readonly #database: Database;
  readonly #ids = new WeakMap<object, string>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** The id for `read`. The value must not change afterwards. */
  keep(chatId: string, value: object): string {
    const database = this.#database;
    const id = this.idOf(value);
    database.transaction(() => {
      database.run('INSERT OR IGNORE INTO chat_part_uses VALUES (?, ?)', [chatId, id]);
      if (database.get('SELECT 1 FROM chat_parts WHERE id = ?', [id])) return;
      database.run('INSERT INTO chat_parts VALUES (?, ?)', [id, JSON.stringify(value)]);
    });
    return id;
  }

  /** Keeps one chat's parts for as long as another is there. */
  share(from: string, to: string): void {
    this.#database.run('INSERT INTO chat_part_uses SELECT ?, part_id FROM chat_part_uses WHERE chat_id = ?', [
      to,
      from,
    ]);
  }

  idOf(value: object): string {
    const id = this.#ids.get(value) ?? createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 24);
    this.#ids.set(value, id);
    return id;
  }

  read<Value>(id: string): Value {
    const row = this.#database.get<{ value: string }>('SELECT value FROM chat_parts WHERE id = ?', [id]);
    return this.#database.parse(row?.value ?? 'null');
  }

  /** Deletes the parts that no other chat uses. */
  release(chatId: string): void {
    this.#database.run('DELETE FROM chat_part_uses WHERE chat_id = ?', [chatId]);
    this.#database.run('DELETE FROM chat_parts WHERE id NOT IN (SELECT part_id FROM chat_part_uses)');
  }
}
