import type { Masker } from '../config/masker';
import { PlugboardError } from '../contract/errors';
import type { TraceDetail, TraceEntry, TraceFilter, TraceWindow } from '../contract/trace';
import type { Store } from '../store/open-store';
import type { Entry } from './trace/entry';
import { EntryLog, TRACE_LIMITS, type TraceLimits } from './trace/entry-log';
import type { Observation } from './trace/observation';
import { Presenter } from './trace/presenter';
import { Recorder } from './trace/recorder';
import { matcher, View } from './trace/view';

export type { Observation };

/** The page hears of new entries this late, so that a result is drawn before its trace and a flood in few steps. */
const ANNOUNCE_AFTER_MS = 100;
const VIEWS_KEPT = 6;
const EXPORT_CHUNK_CHARACTERS = 200_000;

/** Everything exchanged with every server. What it gives out is masked. */
export class Traffic {
  readonly #store: Store;
  readonly #log: EntryLog;
  readonly #presenter: Presenter;
  readonly #recorder: Recorder;
  readonly #views = new Map<string, View>();
  #announcing = false;

  constructor(store: Store, masker: Masker, limits: TraceLimits = TRACE_LIMITS) {
    this.#store = store;
    this.#log = new EntryLog(store.payloads, limits);
    this.#presenter = new Presenter(masker);
    this.#recorder = new Recorder(this.#log, store.payloads, this.#presenter);
  }

  record(observation: Observation): void {
    this.#recorder.record(observation);
    if (!this.#announcing) this.#announceSoon();
  }

  /** `count` of the rows that match, from a position or at the end. */
  window(filter: TraceFilter, count: number, from = Infinity): TraceWindow {
    const log = this.#log;
    const { ids, repeats, shifted } = this.#view(filter);
    const start = Math.max(0, Math.min(from, ids.length - count));
    const rows = ids.slice(start, start + count).flatMap((id, index) => {
      const [entry, times = 1] = [log.at(id), repeats[start + index]];
      return entry ? { ...this.#presenter.row(entry), repeats: times > 1 ? times : undefined } : [];
    });
    const { dropped, lastId } = log;
    const { servers } = this.#recorder;
    return { rows, from: start, total: ids.length, shifted, kept: log.entries.length, dropped, lastId, servers };
  }

  detail(id: number): TraceDetail {
    const entry = this.#log.at(id);
    if (!entry) {
      throw new PlugboardError('not_found', { en: 'This entry is no longer kept.', zh: '此条目已不再保留。' });
    }
    const { pair } = entry;
    const http = entry.http ?? pair?.http;
    const presenter = this.#presenter;
    return { entry: presenter.entry(entry), pair: pair && presenter.entry(pair), http: http && presenter.http(http) };
  }

  /** The server's reply to the last request of a call. */
  replyTo(callId: string): TraceEntry | undefined {
    const isIt = (entry: Entry) => entry.callId === callId && entry.kind === 'reply' && entry.direction === 'in';
    const reply = this.#log.entries.findLast(isIt);
    return reply && this.#presenter.entry(reply);
  }

  /** The entries that match as JSON Lines, in pieces, with every repeat and HTTP exchange. */
  *export(filter: TraceFilter): Generator<string> {
    const matches = matcher(filter, this.#presenter);
    let lines = '';
    for (const entry of this.#log.entries.filter(({ id }) => id <= (filter.until ?? Infinity))) {
      if (!matches({ ...entry, folded: false })) continue;
      const whole = entry.payloadId === undefined ? undefined : String(this.#store.payloads.read(entry.payloadId));
      lines += this.#presenter.line(entry, whole);
      if (lines.length < EXPORT_CHUNK_CHARACTERS) continue;
      yield lines;
      lines = '';
    }
    yield lines;
  }

  clear(): void {
    this.#log.clear();
    this.#views.clear();
    this.#store.changes.publish('trace');
  }

  #view(filter: TraceFilter): View {
    const name = JSON.stringify(filter);
    const view = this.#views.get(name) ?? new View(filter, this.#presenter);
    this.#views.delete(name);
    this.#views.set(name, view);
    for (const old of [...this.#views.keys()].slice(0, -VIEWS_KEPT)) this.#views.delete(old);
    view.catchUp(this.#log);
    return view;
  }

  #announceSoon(): void {
    this.#announcing = true;
    setTimeout(() => {
      this.#announcing = false;
      this.#store.changes.publish('trace');
    }, ANNOUNCE_AFTER_MS).unref();
  }
}
