import { SEVERE_LEVELS, type TraceFilter, type TraceGroup } from '../../contract/trace';
import { literalPattern, unicodeEscape } from '../../contract/values/escape';
import type { Entry } from './entry';
import type { EntryLog } from './entry-log';

const LONGEST_REPEAT = 4000;

const groups: Record<TraceGroup, (entry: Entry) => boolean> = {
  calls: ({ kind }) => kind === 'request' || kind === 'reply',
  notifications: ({ kind }) => kind === 'notification',
  logs: ({ kind }) => kind === 'log',
  output: ({ kind }) => kind === 'stderr' || kind === 'stdout',
  http: ({ kind }) => kind === 'http',
  connection: ({ kind }) => kind === 'lifecycle',
  apps: ({ app }) => app === true,
  // Not requests, whose status changes after they have been filtered: their replies stand for them.
  problems: ({ kind, status, level = '' }) =>
    kind === 'stdout' || SEVERE_LEVELS.has(level) || (kind !== 'request' && status === 'error'),
};

/** Finds the words as they are typed and as JSON may spell them. */
function searchPattern(search: string): RegExp {
  const quoted = JSON.stringify(search).slice(1, -1);
  const ascii = quoted.replace(/[^ -~]/g, unicodeEscape);
  return new RegExp([...new Set([search, quoted, ascii])].map(literalPattern).join('|'), 'i');
}

function searcher(search: string): (entry: Entry) => boolean {
  const pattern = searchPattern(search);
  return ({ kind, server, method, subject, text, summary, http }) =>
    [server, method, subject, text, typeof summary === 'object' && summary.zh].some(
      (part) => part && pattern.test(part),
    ) ||
    (kind === 'http' && pattern.test(JSON.stringify(http ?? '')));
}

export function matcher({ server, callId, group, search }: TraceFilter) {
  const inGroup = group ? groups[group] : (entry: Entry) => !entry.folded || !!search;
  const isFound = search ? searcher(search) : () => true;
  return (entry: Entry) =>
    (server === undefined || entry.server === server) &&
    (callId === undefined || entry.callId === callId) &&
    inGroup(entry) &&
    isFound(entry);
}

/** Equal for entries that repeat each other. Digits are left out, as ids, counters and times always differ. */
function likeness({ id, server, callId, kind, direction, code, text }: Entry): string {
  if (text.length > LONGEST_REPEAT) return String(id);
  return `${server} ${callId} ${kind} ${direction} ${code} ${text.replace(/\d+/g, '0')}`;
}

/** The rows that match one filter. Each entry is looked at once, however often the view is read. */
export class View {
  /** For each row, the id of its newest entry and how many entries it stands for. */
  ids: number[] = [];
  repeats: number[] = [];
  shifted = 0;
  /** The newest entry that has been looked at. */
  seenId = 0;
  readonly #filter: TraceFilter;
  readonly #matches: (entry: Entry) => boolean;
  #firstId = 0;
  /** The likenesses of the last two rows: a request and its reply repeat in turn. */
  #recent: string[] = [];

  constructor(filter: TraceFilter) {
    this.#filter = filter;
    this.#matches = matcher(filter);
  }

  /** Looks at `most` of the new entries, and says whether that was all of them. */
  catchUp(log: EntryLog, most: number): boolean {
    this.#dropBefore(log.firstId);
    const lastId = Math.min(log.lastId, this.#filter.until ?? Infinity);
    const firstId = Math.max(this.seenId + 1, log.firstId);
    this.seenId = Math.min(lastId, firstId + most - 1);
    for (let id = firstId; id <= this.seenId; id++) {
      const entry = log.at(id);
      if (entry && this.#matches(entry)) this.#add(entry);
    }
    return this.seenId === lastId;
  }

  #add(entry: Entry): void {
    if (this.#filter.collapse) {
      const like = likeness(entry);
      const recent = this.#recent.indexOf(like);
      if (recent !== -1) {
        const row = this.ids.length - 1 - recent;
        this.ids[row] = entry.id;
        this.repeats[row] = (this.repeats[row] ?? 1) + 1;
        return;
      }
      this.#recent = [like, ...this.#recent.slice(0, 1)];
    }
    this.ids.push(entry.id);
    this.repeats.push(1);
  }

  #dropBefore(firstId: number): void {
    if (firstId === this.#firstId) return;
    this.#firstId = firstId;
    const isKept = (_: number, row: number) => (this.ids[row] ?? 0) >= firstId;
    const ids = this.ids.filter(isKept);
    if (!this.ids.slice(-2).every((id) => id >= firstId)) this.#recent = [];
    this.repeats = this.repeats.filter(isKept);
    this.shifted += this.ids.length - ids.length;
    this.ids = ids;
  }
}
