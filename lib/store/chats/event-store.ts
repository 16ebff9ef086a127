import type { EventPage } from '../../contract/chat/chat';
import type { ChatEvent, EventOf } from '../../contract/chat/events';
import type { Packed } from '../../contract/values/payload';
import type { Database, SqlValue } from '../sqlite/database';
import { indexEvent, unindexEvents } from './search';

/** The values in an event that may be kept in files. Each chat has files of its own. */
export function packedIn(event: ChatEvent): (Packed | undefined)[] {
  switch (event.type) {
    case 'message':
      return event.attachments.map((attachment) => attachment.content);
    case 'reply':
      return event.blocks.map((block) => (block.type === 'call' ? block.arguments : undefined));
    case 'approval':
    case 'resumed':
      return [event.arguments];
    case 'paused':
      return [event.answer?.result, event.answer?.errorData];
    case 'result':
      return [event.result, event.errorData];
    case 'run_started':
    case 'round_started':
    case 'delta':
    case 'retry':
    case 'approval_asked':
    case 'call_started':
    case 'progress':
    case 'forked':
    case 'notice':
    case 'compacted':
    case 'dropped':
    case 'run_ended':
      return [];
  }
}

/** A page starts at a round or a message, once it has about this many events. */
export const PAGE_EVENTS = 200;

type EventType = ChatEvent['type'];

/** An event, with what it adds to the model's history. That part never goes to the page. */
export interface StoredEvent<ForModel> {
  event: ChatEvent;
  forModel?: ForModel;
}

/** Each chat's log. */
export class ChatEventStore {
  readonly #database: Database;
  readonly #listeners = new Set<(chatId: string) => void>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** `replaces` are the `seq`s of deltas or progress that this event makes needless. */
  append(chatId: string, { event, forModel }: StoredEvent<unknown>, replaces: number[] = []): void {
    const database = this.#database;
    database.transaction(() => {
      const { lastRowId } = database.run(
        'INSERT INTO chat_events (chat_id, seq, type, event, for_model) VALUES (?, ?, ?, ?, ?)',
        [chatId, event.seq, event.type, JSON.stringify(event), forModel ? JSON.stringify(forModel) : null],
      );
      indexEvent(database, lastRowId, event);
      for (const seq of replaces) database.run('DELETE FROM chat_events WHERE chat_id = ? AND seq = ?', [chatId, seq]);
    });
    for (const listener of this.#listeners) listener(chatId);
  }

  /** Calls back after each event that this process stores. */
  subscribe(listener: (chatId: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  after(chatId: string, seq: number, limit = -1): ChatEvent[] {
    return this.#events('chat_id = ? AND seq > ? ORDER BY seq LIMIT ?', [chatId, seq, limit]);
  }

  page(chatId: string, before = Number.MAX_SAFE_INTEGER): EventPage {
    const wanted = this.#database.get<{ seq: number }>(
      'SELECT seq FROM chat_events WHERE chat_id = ? AND seq < ? ORDER BY seq DESC LIMIT 1 OFFSET ?',
      [chatId, before, PAGE_EVENTS],
    );
    const start = wanted ? this.lastSeq(chatId, ['message', 'round_started'], wanted.seq) : 0;
    const events = this.#events('chat_id = ? AND seq >= ? AND seq < ? ORDER BY seq', [chatId, start, before]);
    return { events, hasEarlier: start > 1 };
  }

  /** The newest event's `seq`, or that of the newest of these types; 0 if there is none. */
  lastSeq(chatId: string, types?: EventType[], upTo = Number.MAX_SAFE_INTEGER): number {
    const ofType = types ? `AND type IN (${types.map(() => '?').join()})` : '';
    const sql = `SELECT seq FROM chat_events WHERE chat_id = ? AND seq <= ? ${ofType} ORDER BY seq DESC LIMIT 1`;
    return this.#database.get<{ seq: number }>(sql, [chatId, upTo, ...(types ?? [])])?.seq ?? 0;
  }

  /** All that shaped the model's history at `upTo`, a page at a time. A compaction replaces whatever came before it. */
  forModel<ForModel>(chatId: string, upTo: number): Iterable<StoredEvent<ForModel>[]> {
    return this.#pages(chatId, this.lastSeq(chatId, ['compacted'], upTo), upTo, 'AND for_model IS NOT NULL');
  }

  /** A page at a time. */
  upTo<ForModel>(chatId: string, seq: number): Iterable<StoredEvent<ForModel>[]> {
    return this.#pages(chatId, 0, seq);
  }

  ofType<Type extends EventType>(chatId: string, type: Type): EventOf<Type>[] {
    return this.#events('chat_id = ? AND type = ? ORDER BY seq', [chatId, type]) as EventOf<Type>[];
  }

  /** The first event of this type after `seq`. */
  next<ForModel>(chatId: string, type: EventType, seq: number): StoredEvent<ForModel> | undefined {
    return this.#stored<ForModel>('chat_id = ? AND seq > ? AND type = ? ORDER BY seq LIMIT 1', [chatId, seq, type])[0];
  }

  /** Deletes a page of a chat's first events, and gives them. */
  deleteFirst(chatId: string): ChatEvent[] {
    return this.#database.transaction(() => {
      const events = this.after(chatId, 0, PAGE_EVENTS);
      const upTo = events.at(-1)?.seq ?? 0;
      unindexEvents(this.#database, chatId, upTo);
      this.#database.run('DELETE FROM chat_events WHERE chat_id = ? AND seq <= ?', [chatId, upTo]);
      return events;
    });
  }

  *#pages<ForModel>(chatId: string, from: number, upTo: number, condition = ''): Generator<StoredEvent<ForModel>[]> {
    const where = `chat_id = ? AND seq BETWEEN ? AND ? ${condition} ORDER BY seq LIMIT ?`;
    for (let first = from; ; ) {
      const page = this.#stored<ForModel>(where, [chatId, first, upTo, PAGE_EVENTS]);
      yield page;
      const last = page[PAGE_EVENTS - 1];
      if (!last) return;
      first = last.event.seq + 1;
    }
  }

  #stored<ForModel>(where: string, values: SqlValue[]): StoredEvent<ForModel>[] {
    return this.#database
      .all<{ event: string; for_model: string | null }>(
        `SELECT event, for_model FROM chat_events WHERE ${where}`,
        values,
      )
      .map((row) => ({
        event: this.#database.parse<ChatEvent>(row.event),
        forModel: row.for_model ? this.#database.parse<ForModel>(row.for_model) : undefined,
      }));
  }

  #events(where: string, values: SqlValue[]): ChatEvent[] {
    return this.#database
      .all<{ event: string }>(`SELECT event FROM chat_events WHERE ${where}`, values)
      .map((row) => this.#database.parse(row.event));
  }
}
