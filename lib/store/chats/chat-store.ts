import { randomBytes } from 'node:crypto';
import type { ChatEvent } from '../../contract/chat/events';
import type { ChatSettings } from '../../contract/chat/settings';
import { PlugboardError } from '../../contract/errors';
import type { Packed } from '../../contract/values/payload';
import type { Collection } from '../documents';
import type { Store } from '../open-store';
import type { Payloads } from '../payloads/payloads';
import type { Database, SqlValue } from '../sqlite/database';
import { ChatEventStore, PAGE_EVENTS, packedIn } from './event-store';
import { ChatParts } from './request-parts';
import { findTerm } from './search';

const MOST_VIEWED = 8;
const UNLISTED = 'unlisted-chats';
const COLUMNS = 'id, title, created_at AS createdAt, updated_at AS updatedAt, owner, family, branch';

export interface ChatRow {
  id: string;
  title: string;
  createdAt: number;
  updatedAt: number;
  /** The process that is running it. */
  owner: string | null;
  /** The id of the chat from which it descends, or its own. */
  family: string;
  branch: number;
}

function noSuchChat(): PlugboardError {
  return new PlugboardError('not_found', {
    en: 'There is no such chat. It may have been deleted.',
    zh: '该对话不存在，可能已被删除。',
  });
}

/** The project's chats. Several Plugboard processes may use them at once. */
export class ChatStore {
  readonly events: ChatEventStore;
  readonly parts: ChatParts;
  readonly payloads: Payloads;
  readonly #store: Store;
  readonly #database: Database;
  /** The chat of each payload from `keepPayload`. */
  readonly #viewed: Collection<string>;
  /** The group of each chat that `list` and `search` leave out. */
  readonly #unlisted: Collection<string>;
  /** The deleted chats whose events are not all erased yet. */
  readonly #deleted: Collection<true>;

  constructor(store: Store) {
    this.#store = store;
    this.#database = store.database;
    this.#viewed = store.documents.collection('viewed-payloads');
    this.#unlisted = store.documents.collection(UNLISTED);
    this.#deleted = store.documents.collection('deleted-chats');
    this.events = new ChatEventStore(store.database);
    this.events.subscribe((id) => store.changes.publish(`chat:${id}:log`));
    this.payloads = store.payloads;
    this.parts = new ChatParts(store.database);
  }

  /** A chat in a `group` is left out of the list, and is deleted together with the others in it. */
  create(settings: ChatSettings, group?: string): string {
    const [id, now] = [randomBytes(8).toString('hex'), Date.now()];
    const values = [id, now, now, JSON.stringify(settings), id];
    this.#database.transaction(() => {
      this.#database.run(`INSERT INTO chats VALUES (?, '""', ?, ?, NULL, ?, ?, 1)`, values);
      if (group !== undefined) this.#unlisted.set(id, group);
    });
    this.announce(id);
    return id;
  }

  /** Makes a chat the next branch in the family of `source`, with that one's title. */
  joinFamily(id: string, source: string): void {
    const { title, family } = this.get(source);
    this.#database.run(
      'UPDATE chats SET title = ?, family = ?, branch = (SELECT max(branch) + 1 FROM chats WHERE family = ?) WHERE id = ?',
      [JSON.stringify(title), family, family, id],
    );
  }

  /** The chats that were forked from one another, oldest first. */
  family(id: string): ChatRow[] {
    return this.#rows('WHERE family = ? ORDER BY branch', [this.get(id).family]);
  }

  get(id: string): ChatRow {
    const [row] = this.#rows('WHERE id = ?', [id]);
    if (!row) throw noSuchChat();
    return row;
  }

  settings(id: string): ChatSettings {
    const row = this.#database.get<{ settings: string }>('SELECT settings FROM chats WHERE id = ?', [id]);
    if (!row) throw noSuchChat();
    return this.#database.parse(row.settings);
  }

  /** Newest first. */
  list(limit = -1): ChatRow[] {
    const isListed = 'NOT EXISTS (SELECT 1 FROM documents WHERE collection = ? AND key = json_quote(chats.id))';
    return this.#rows(`WHERE ${isListed} ORDER BY updated_at DESC, rowid DESC LIMIT ?`, [UNLISTED, limit]);
  }

  relist(id: string): void {
    this.#unlisted.delete(id);
  }

  unlistedIn(group: string): string[] {
    return this.#unlisted.entries().flatMap(([id, own]) => (own === group ? id : []));
  }

  /** The chats that hold every term, each with the `seq` of an event that holds the first. */
  search(terms: string[]): (ChatRow & { seq?: number })[] {
    const found = terms.map((term) => findTerm(this.#database, term));
    return this.list()
      .filter(({ id, title }) =>
        terms.every((term, index) => found[index]?.has(id) || title.toLowerCase().includes(term.toLowerCase())),
      )
      .map((row) => ({ ...row, seq: found[0]?.get(row.id) }));
  }

  owned(): ChatRow[] {
    return this.#rows('WHERE owner IS NOT NULL');
  }

  set(id: string, field: 'title' | 'settings', value: string | ChatSettings): void {
    const { changes } = this.#database.run(`UPDATE chats SET ${field} = ? WHERE id = ?`, [JSON.stringify(value), id]);
    if (changes === 0) throw noSuchChat();
    this.announce(id);
  }

  /** Makes this process the owner, unless another has come between. */
  claim(id: string): boolean {
    this.#store.owners.hold();
    const sql = 'UPDATE chats SET owner = ?, updated_at = ? WHERE id = ? AND owner IS NULL';
    return this.#database.run(sql, [this.#store.owners.self, Date.now(), id]).changes === 1;
  }

  release(id: string): void {
    this.#database.run('UPDATE chats SET owner = NULL WHERE id = ?', [id]);
    this.announce(id);
  }

  /** Packs a value that is put together for a look at a chat. Only the latest few are kept. */
  keepPayload(id: string, value: object): Packed {
    const packed = this.payloads.pack(value);
    if (!packed.id) return packed;
    this.#viewed.set(packed.id, id);
    this.#dropViewed(this.#viewed.entries().slice(0, -MOST_VIEWED));
    return packed;
  }

  /** The chat is gone at once. Past the first page, its events are left to `eraseSome`. */
  delete(id: string): void {
    this.#dropViewed(this.#viewed.entries().filter(([, chatId]) => chatId === id));
    const events = this.#database.withoutCascade(() => {
      this.#database.run('DELETE FROM chats WHERE id = ?', [id]);
      this.#unlisted.delete(id);
      this.parts.release(id);
      return this.#erasePage(id);
    });
    this.#removeFiles(events);
    this.announce(id);
  }

  /** Erases a page of the events that deleted chats have left, with their files. False if there were none. */
  eraseSome(): boolean {
    const [[id] = []] = this.#deleted.entries();
    if (id !== undefined) this.#removeFiles(this.#database.transaction(() => this.#erasePage(id)));
    return id !== undefined;
  }

  /** Tells the page that a chat's title, status or settings changed. */
  announce(id: string): void {
    this.#store.changes.publish('chat:list');
    this.#store.changes.publish(`chat:${id}`);
  }

  /** Tells the page that what the next request would hold has changed. */
  announceContext(id: string): void {
    this.#store.changes.publish(`chat:${id}:context`);
  }

  #rows(clauses: string, values?: SqlValue[]): ChatRow[] {
    return this.#database
      .all<ChatRow>(`SELECT ${COLUMNS} FROM chats ${clauses}`, values)
      .map((row) => ({ ...row, title: this.#database.parse(row.title) }));
  }

  #erasePage(id: string): ChatEvent[] {
    const events = this.events.deleteFirst(id);
    if (events.length === PAGE_EVENTS) this.#deleted.set(id, true);
    else this.#deleted.delete(id);
    return events;
  }

  #removeFiles(events: ChatEvent[]): void {
    for (const packed of events.flatMap(packedIn)) if (packed?.id) this.payloads.remove(packed.id);
  }

  #dropViewed(entries: [string, string][]): void {
    for (const [payloadId] of entries) {
      this.payloads.remove(payloadId);
      this.#viewed.delete(payloadId);
    }
  }
}
