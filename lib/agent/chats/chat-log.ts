import { randomBytes } from 'node:crypto';
import { addUsage, type ChatEvent, type ChatEventBody, noUsage } from '../../contract/chat/events';
import type { ChatSettings } from '../../contract/chat/settings';
import { pace } from '../../mcp/waiting';
import type { ChatStore } from '../../store/chats/chat-store';
import { PAGE_EVENTS, type StoredEvent } from '../../store/chats/event-store';
import type { ChatParts } from '../../store/chats/request-parts';
import type { Payloads } from '../../store/payloads/payloads';
import { type ForModel, History } from './history';

/** The group that keeps a chat out of the list until all of it is stored. */
const UNFINISHED = 'unfinished-imports';
/** No import or fork takes this long, so the process that made one was killed. */
const ABANDONED_MS = 600_000;

/** All of a chat's events, read a page at a time. */
export async function eventsOf(chats: ChatStore, chatId: string): Promise<ChatEvent[]> {
  const events: ChatEvent[] = [];
  for (;;) {
    const page = chats.events.after(chatId, events.at(-1)?.seq ?? 0, PAGE_EVENTS);
    events.push(...page);
    if (page.length < PAGE_EVENTS) return events;
    await pace();
  }
}

/** Finishes the deletion of chats, also one that an earlier process began. */
export async function eraseDeleted(chats: ChatStore): Promise<void> {
  while (chats.eraseSome()) await pace();
}

export async function deleteChat(chats: ChatStore, chatId: string): Promise<void> {
  chats.delete(chatId);
  await eraseDeleted(chats);
}

/** Makes a chat that stays out of the list until `fill` has stored all of it, and is deleted if that fails. */
export async function createFilled(chats: ChatStore, settings: ChatSettings, fill: (id: string) => Promise<void>) {
  for (const left of chats.unlistedIn(UNFINISHED))
    if (Date.now() - chats.get(left).createdAt > ABANDONED_MS) chats.delete(left);
  const id = chats.create(settings, UNFINISHED);
  try {
    await eraseDeleted(chats);
    await fill(id);
  } catch (error) {
    await deleteChat(chats, id);
    throw error;
  }
  chats.relist(id);
  chats.announce(id);
  return id;
}

/** Yields wherever the reading may pause. */
function* historySteps(chats: ChatStore, chatId: string, upTo: number): Generator<undefined, History> {
  const pages: StoredEvent<ForModel>[][] = [];
  for (const page of chats.events.forModel<ForModel>(chatId, upTo)) if (pages.push(page) > 1) yield;
  const history = new History(pages.flat().flatMap(({ forModel }) => forModel?.omit ?? []));
  for (const [index, page] of pages.entries()) {
    if (index > 0) yield;
    for (const { event, forModel } of page) history.apply(event, forModel ?? {});
  }
  return history;
}

/** The model's history as it was at this `seq`. */
export async function readHistory(chats: ChatStore, chatId: string, upTo: number): Promise<History> {
  const steps = historySteps(chats, chatId, upTo);
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await pace();
  }
}

/** The writing end of one chat's log. It keeps the model's history in step, so that no round has to read it back. */
export class ChatLog {
  readonly chatId: string;
  /** Where events keep their large values. */
  readonly payloads: Payloads;
  /** Where requests keep their system prompt and tools. */
  readonly parts: ChatParts;
  /** The tokens of the latest run that was started through this log. */
  runUsage = noUsage;
  readonly #chats: ChatStore;
  #seq: number;
  #history?: History;
  #loading?: Promise<void>;
  #deltas: number[] = [];
  readonly #progress = new Map<string, number>();

  constructor(chats: ChatStore, chatId: string) {
    this.chatId = chatId;
    this.payloads = chats.payloads;
    this.parts = chats.parts;
    this.#chats = chats;
    this.#seq = chats.events.lastSeq(chatId);
  }

  /** Reads it in one piece, unless `loadHistory` has come first. */
  get history(): History {
    if (this.#history) return this.#history;
    const steps = historySteps(this.#chats, this.chatId, this.#seq);
    let step = steps.next();
    while (!step.done) step = steps.next();
    this.#history = step.value;
    return step.value;
  }

  /** Reads the history of a long chat while the process goes on answering other requests. */
  async loadHistory(): Promise<void> {
    if (this.#history) return;
    const seq = this.#seq;
    this.#loading ??= readHistory(this.#chats, this.chatId, seq)
      .then((history) => {
        if (seq === this.#seq) this.#history ??= history;
      })
      .finally(() => {
        this.#loading = undefined;
      });
    await this.#loading;
  }

  /** False once another process has written to the chat. */
  get isCurrent(): boolean {
    return this.#seq === this.#chats.events.lastSeq(this.chatId);
  }

  newCallId(): string {
    return `${this.chatId}.${randomBytes(6).toString('hex')}`;
  }

  append(body: ChatEventBody, forModel?: ForModel, at = Date.now()): ChatEvent {
    const event = { seq: this.#seq + 1, at, ...body };
    this.#chats.events.append(this.chatId, { event, forModel }, this.#replacedBy(event));
    this.#seq = event.seq;
    if (event.type === 'compacted') this.#history = new History();
    if (forModel) this.#history?.apply(event, forModel);
    if (event.type === 'run_started') this.runUsage = noUsage;
    if (event.type === 'reply' || event.type === 'compacted') this.runUsage = addUsage(this.runUsage, event.usage);
    if (event.type === 'round_started') this.#chats.announceContext(this.chatId);
    return event;
  }

  /** Takes these events out of the model's history, which is then read again as if it had never held them. */
  drop(seqs: number[]): void {
    this.append({ type: 'dropped', seqs }, { omit: seqs });
    this.#history = undefined;
  }

  /** The deltas or the progress that this event makes needless. */
  #replacedBy(event: ChatEvent): number[] {
    if (event.type === 'delta') this.#deltas.push(event.seq);
    if (event.type === 'reply' || event.type === 'retry') return this.#deltas.splice(0);
    if (event.type !== 'progress' && event.type !== 'result') return [];
    const earlier = this.#progress.get(event.callId);
    if (event.type === 'progress') this.#progress.set(event.callId, event.seq);
    else this.#progress.delete(event.callId);
    return earlier ? [earlier] : [];
  }
}
