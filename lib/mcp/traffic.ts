import { mapSlots } from '../config/variables/entry-slots';
import { PlugboardError } from '../contract/errors';
import type { TraceDetail, TraceEntry, TraceFilter, TraceSetup, TraceWindow } from '../contract/trace';
import { stringifyJson } from '../contract/values/json';
import { Redaction } from '../secrets/redaction';
import type { Secrets } from '../secrets/secrets';
import { replaceFound } from '../secrets/spellings';
import type { Store } from '../store/open-store';
import type { Entry, Observation } from './trace/entry';
import { EntryLog, TRACE_LIMITS, type TraceLimits } from './trace/entry-log';
import { Recorder } from './trace/recorder';
import { detailOf, exportedLine, rowOf } from './trace/rows';
import { matcher, View } from './trace/view';
import { inPieces, mapInSlices, pace } from './waiting';

export type { Observation };

/** The page hears of new entries this late, so that a result is drawn before its trace and a flood in few steps. */
const ANNOUNCE_AFTER_MS = 100;
const VIEWS_KEPT = 6;
const ENTRIES_AT_ONCE = 500;

/** An entry's secrets go by their place, which also finds those that are too ordinary to be searched for. */
function withoutSecrets(setup: TraceSetup, secrets: Secrets, redaction: Redaction): TraceSetup {
  const entry =
    setup.entry &&
    mapSlots(setup.entry, (text, { label }) =>
      replaceFound(
        text,
        (part) => secrets.inSetting(part, label),
        (span) => `\${${redaction.variableFor(span)}}`,
      ),
    );
  return redaction.apply({ ...setup, entry });
}

function* linesOf(entries: Entry[], lineOf: (entry: Entry) => string): Generator<string> {
  for (const entry of entries) yield lineOf(entry);
}

/** Everything exchanged with every server. */
export class Traffic {
  /** What an export says about a server besides its messages. */
  setupOf: (server: string) => TraceSetup | undefined = () => undefined;
  onRecord?: (observation: Observation) => void;
  readonly #store: Pick<Store, 'payloads' | 'changes'>;
  readonly #log: EntryLog;
  readonly #recorder: Recorder;
  readonly #views = new Map<string, View>();
  #announcing = false;

  constructor(store: Pick<Store, 'payloads' | 'changes'>, limits: TraceLimits = TRACE_LIMITS) {
    this.#store = store;
    this.#log = new EntryLog(store.payloads, limits);
    this.#recorder = new Recorder(this.#log, store.payloads);
  }

  /** Gives the newest entry, which is that of the observation if it made one. */
  record(observation: Observation): Entry | undefined {
    this.#recorder.record(observation);
    this.onRecord?.(observation);
    if (!this.#announcing) this.#announceSoon();
    return this.#log.entries.at(-1);
  }

  /** The oldest entry that is still kept. */
  get firstId(): number {
    return this.#log.firstId;
  }

  /** The text of an entry as it was on the wire, unless it was too large to keep. */
  wholeText({ cut, text, payloadId }: Entry): string | undefined {
    if (!cut) return text;
    return payloadId === undefined ? undefined : String(this.#store.payloads.read(payloadId));
  }

  /** `count` of the rows that match, from a position or at the end. The entries are looked through in turns. */
  async window(filter: TraceFilter, count: number, from = Infinity): Promise<TraceWindow> {
    const log = this.#log;
    const view = this.#view(filter);
    // A flood can add more in each pause than a turn looks at. What comes meanwhile is announced, and asked for next.
    const askedAtId = log.lastId;
    while (!view.catchUp(log, ENTRIES_AT_ONCE) && view.seenId < askedAtId) await pace();
    const { ids, repeats, shifted } = view;
    const start = Math.max(0, Math.min(from, ids.length - count));
    const rows = ids.slice(start, start + count).flatMap((id, index) => {
      const [entry, times = 1] = [log.at(id), repeats[start + index]];
      return entry ? { ...rowOf(entry), repeats: times > 1 ? times : undefined } : [];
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
    return { entry: detailOf(entry), pair: pair && detailOf(pair), http };
  }

  /** The server's reply to the last request of a call. */
  replyTo(callId: string): TraceEntry | undefined {
    const isIt = (entry: Entry) => entry.callId === callId && entry.kind === 'reply' && entry.direction === 'in';
    const reply = this.#log.entries.findLast(isIt);
    return reply && detailOf(reply);
  }

  /** What has passed between Plugboard and one server, as far as it is still in memory. */
  exchangedWith(server: string): unknown[] {
    return this.#log.entries.filter((entry) => entry.server === server).map(({ text }) => text);
  }

  /** The entries that match as JSON Lines, in pieces, with every repeat and HTTP exchange, and without secrets. */
  async export(filter: TraceFilter, secrets: Secrets): Promise<{ lines: AsyncIterable<string>; takenOut: string[] }> {
    const redaction = new Redaction(secrets);
    const entries = [...this.#log.entries];
    // An entry that the filter leaves out may be the only one to name a credential that the others repeat.
    await mapInSlices(entries, (entry) =>
      redaction[entry.direction === 'out' ? 'noteSent' : 'note'](this.#line(entry)),
    );
    const matches = matcher(filter);
    const wanted: Entry[] = [];
    await mapInSlices(entries, (entry) => {
      if (entry.id <= (filter.until ?? Infinity) && matches({ ...entry, folded: false })) wanted.push(entry);
    });
    // The list goes ahead of the lines, which may be too large to keep until it is known.
    const withSecrets = new Set<Entry>();
    await mapInSlices(wanted, (entry) => {
      const line = this.#line(entry);
      if (redaction.apply(line) !== line) withSecrets.add(entry);
    });
    const inMessages = redaction.takenOut;
    const setups = new Map<string, TraceSetup>();
    for (const server of new Set(wanted.map((entry) => entry.server))) {
      const setup = this.setupOf(server);
      if (!setup) continue;
      const takenOut = [...new Set([...(setup.takenOut ?? []), ...inMessages])];
      setups.set(server, { ...withoutSecrets(setup, secrets, redaction), ...(takenOut.length > 0 && { takenOut }) });
    }
    const lineOf = (entry: Entry) => {
      const line = withSecrets.has(entry) ? redaction.apply(this.#line(entry)) : this.#line(entry);
      // A server's first line carries its setup, so that every line is an entry.
      const setup = setups.get(entry.server);
      setups.delete(entry.server);
      return `${stringifyJson(setup ? { ...line, setup } : line)}\n`;
    };
    return { lines: inPieces(linesOf(wanted, lineOf)), takenOut: redaction.takenOut };
  }

  clear(): void {
    this.#log.clear();
    this.#views.clear();
    this.#store.changes.publish('trace');
  }

  #line(entry: Entry): object {
    return exportedLine(entry, this.wholeText(entry));
  }

  #view(filter: TraceFilter): View {
    const name = JSON.stringify(filter);
    const view = this.#views.get(name) ?? new View(filter);
    this.#views.delete(name);
    this.#views.set(name, view);
    for (const old of [...this.#views.keys()].slice(0, -VIEWS_KEPT)) this.#views.delete(old);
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
