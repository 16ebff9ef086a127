import {
  asText,
  exactDigits,
  isJsonNumber,
  isJsonObject,
  isSameJson,
  type Json,
  objectOr,
} from '../../contract/values/json';
import { childOf } from '../../contract/values/path';
import { looksRandom } from '../../secrets/names-and-shapes';
import { isLooseStep, leavesOf, mapLeaves } from './observed';
import { isIdField } from './references';
import { ANY, any, isTime } from './wildcards';

/** What in a result will differ next time: times, and ids that the server made up. */

const MONTH_S = 31 * 86_400;
const YEAR_S = 365 * 86_400;
const YEAR_2020_S = Date.UTC(2020) / 1000;
const PER_SECOND = [1, 1e3, 1e6, 1e9];
/** More rows than this share one path with `*`, which keeps a test short and quick to compare. */
const MOST_ROWS_NAMED = 50;
/** A day this near was probably worked out from today, as a due date is. */
const NEAR_DAYS_MS = 100 * 86_400_000;
const TIMESTAMP = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;
const WHOLE_MINUTE = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::00(?:[.,]0+)?)?(?![\d:.,])/;
const UUID = new RegExp(`^${ANY.uuid}$`);
const REFERENCE = String.raw`\$\{[^}]{0,100}\}`;
const IN_TEXT = new RegExp(
  String.raw`${REFERENCE}|(${ANY.uuid})|(?<!\d)(?:(${ANY.time})|(${ANY.date})(?!\d))|(?<![\d.])(\d{10,19}(?:\.\d+)?)(?!\d)`,
  'g',
);
/** A whole segment of a URL's path, a value in its query, or a word that is called an id. */
const ID_PLACE = /(?<=[/=]|\b(?:id|ID|Id)\b["']?:? ?["']?)[\w-]+(?![\w-])/g;
const ADDRESS_OR_LABEL =
  /\b[a-z][a-z+]{1,15}:\/\/[^\s"'<>)]+|(?<![\w/])\/[\w-]+\/[^\s"'<>)]+|\b(?:id|ID|Id)\b["']?:? ?["']?[\w-]+/g;
const DATES = new RegExp(ANY.date, 'g');
const WORD = new RegExp(String.raw`(${REFERENCE}|${ANY.time}|\d+(?:\.\d+)?(?![\w-])|[\w-]+)`);

/** Seconds, milliseconds, microseconds or nanoseconds since 1970, within a year of now. */
function isClockReading(digits: string): boolean {
  return PER_SECOND.some((unit) => Math.abs(Number(digits) / unit - Date.now() / 1000) < YEAR_S);
}

/** Whether a number that was a time when its test was saved is now in January 1970, or a time in another unit. */
export function isLostClockReading(expected: string, actual: string): boolean {
  const unitOf = (digits: string) =>
    PER_SECOND.find(
      (unit) => Number(digits) / unit > YEAR_2020_S && Number(digits) / unit < Date.now() / 1000 + YEAR_S,
    );
  const unit = unitOf(expected);
  return unit !== undefined && (Math.abs(Number(actual)) / unit < MONTH_S || (unitOf(actual) ?? unit) !== unit);
}

/** An id has a letter after a digit, or is a long number. A name such as `sha256` or `2025-06-18` has neither. */
function looksGenerated(word: string): boolean {
  return looksRandom(word) || /^\d{6,}$/.test(word) || (word.length >= 6 && /\d[A-Za-z]/.test(word));
}

function generalPath(path: string[]): string {
  return path.map((step) => (isLooseStep(step) ? '*' : step)).join('.');
}

function rowPath(path: string[]): string {
  return path.map((step) => (isLooseStep(step) && !/^\d+$/.test(step) ? '*' : step)).join('.');
}

/** What a step sends, and the days and times that any step before it has named. A value that comes back is meant to. */
export class SentValues {
  readonly #days = new Set<string>();
  readonly #moments = new Set<number>();
  #latest = new Set<string>();

  noteStep(sent: Json): this {
    const texts = leavesOf(sent).map(({ leaf }) => asText(leaf));
    const inside = (text: string) => [...(text.match(IN_TEXT) ?? []), ...(text.match(/[\w-]{8,}/g) ?? [])];
    this.#latest = new Set([...texts, ...texts.flatMap(inside)]);
    for (const day of texts.flatMap((text) => text.match(DATES) ?? [])) this.#days.add(day);
    for (const text of this.#latest) if (WHOLE_MINUTE.test(text)) this.#moments.add(momentOf(text));
    return this;
  }

  has(text: string): boolean {
    return this.#latest.has(text) || this.#days.has(text) || this.#isScheduled(text);
  }

  /**
   * A time that a step named, or another on that day, such as the end of a booking. A reading of the clock seldom falls
   * on a whole minute, but it may be cut to one, so that today's other times prove nothing.
   */
  #isScheduled(text: string): boolean {
    if (!WHOLE_MINUTE.test(text)) return false;
    const day = text.slice(0, 10);
    return this.#moments.has(momentOf(text)) || (this.#days.has(day) && !isToday(day));
  }
}

/** Milliseconds since 1970, or NaN. Python writes a comma before the fraction of a second. */
const momentOf = (text: string) => Date.parse(text.replace(/(?<=\d),(?=\d)/, '.').replace(/ at |\s/g, ' '));

/** Servers write their times in UTC, or in this machine's zone. */
function isToday(day: string): boolean {
  const now = new Date();
  return now.toISOString().startsWith(day) || new Date(`${day}T12:00`).toDateString() === now.toDateString();
}

const isLongAgo = (text: string) => TIMESTAMP.test(text) && momentOf(text) < Date.now() - YEAR_S * 1000;

/** A thing that says it was created long ago did not get its id in this call. A random one may be drawn at each start. */
function isOldId(template: Json, leaf: Json, path: string[]): boolean {
  if (path.at(-1) !== 'id' || UUID.test(asText(leaf)) || looksGenerated(asText(leaf))) return false;
  const fields = Object.entries(objectOr(path.slice(0, -1).reduce<Json | undefined>(childOf, template)));
  return fields.some(([name, value]) => /^creat/i.test(name) && typeof value === 'string' && isLongAgo(value));
}

function isVolatileField(leaf: Json, path: string[], sent: SentValues): boolean {
  const text = asText(leaf);
  if (path.length === 0 || sent.has(text) || text.startsWith('${')) return false;
  const isMoment = isJsonNumber(leaf)
    ? isClockReading(text)
    : TIMESTAMP.test(text) && text.length <= 40 && !isLongAgo(text);
  return isIdField(path) || isMoment || UUID.test(text);
}

/** The fields to `ignore`: those whose whole value is a time or an id. Those of an old thing are data. */
export function volatilePaths(template: Json, sent: SentValues): string[] {
  const columns = new Map<string, { rows: string[][]; holdsData: boolean }>();
  for (const { leaf, path } of leavesOf(template)) {
    const general = generalPath(path);
    const column = columns.get(general) ?? { rows: [], holdsData: false };
    columns.set(general, column);
    if (isVolatileField(leaf, path, sent) && !isOldId(template, leaf, path)) column.rows.push(path);
    else column.holdsData = true;
  }
  // `*` would also let go of the rows that hold data there, such as an old time or null.
  const paths = [...columns].flatMap(([general, { rows, holdsData }]) =>
    holdsData && rows.length <= MOST_ROWS_NAMED ? rows.map(rowPath) : general,
  );
  return [...new Set(paths)];
}

/** What an updated result adds to `ignore`. A time or an id that was checked before is meant to be. */
export function newlyVolatilePaths(before: Json, ignored: string[], fresh: Json, sent: SentValues): string[] {
  const columnOf = (path: string) => generalPath(path.split('.'));
  const checked = volatilePaths(before, sent).filter((path) => !ignored.includes(path));
  const settled = new Set([...ignored, ...checked.map(columnOf)]);
  return volatilePaths(fresh, sent).filter((path) => !settled.has(columnOf(path)));
}

/** Puts a wildcard in place of each id and recent time in a text. An old date is data. */
export function withWildcards(template: Json, sent: SentValues): Json {
  const ids = new Set(
    leavesOf(template).flatMap(({ leaf, path }) => (isIdField(path) && !sent.has(asText(leaf)) ? asText(leaf) : [])),
  );
  const idOrWord = (word: string) => (!sent.has(word) && (ids.has(word) || looksGenerated(word)) ? any('id') : word);
  return mapLeaves(template, (leaf, path) => {
    if (typeof leaf !== 'string' || exactDigits(leaf) || isVolatileField(leaf, path, sent)) return leaf;
    return leaf
      .replace(IN_TEXT, (found, uuid, time, date, digits) => {
        if (sent.has(found)) return found;
        if (uuid) return any('uuid');
        if (time) return isClockReading(String(momentOf(time))) ? any('time') : found;
        if (date) return Math.abs(momentOf(date) - Date.now()) < NEAR_DAYS_MS ? any('date') : found;
        return isClockReading(digits) ? any('number') : found;
      })
      .replace(ADDRESS_OR_LABEL, (found) => found.replace(ID_PLACE, idOrWord));
  });
}

function loosenedText(first: string, second: string): string {
  const [ours, theirs] = [first.split(WORD), second.split(WORD)];
  if (ours.length !== theirs.length) return first;
  const loosen = (part: string, other = '') => {
    if (part === other || part === any('time') || part === any('date')) return part;
    if (isTime(part) && (isTime(other) || other === any('time'))) return any('time');
    return any([part, other].every((word) => /^[\d.]+$/.test(word)) ? 'number' : 'id');
  };
  return ours.map((part, index) => (index % 2 === 0 ? part : loosen(part, theirs[index]))).join('');
}

/** The first template, made to fit the second too as far as they differ only in times, numbers and single words. */
export function loosened(first: Json, second: Json): { equals: Json; ignore: string[] } {
  const ignore = new Set<string>();
  const equals = mapLeaves(first, (leaf, path) => {
    const other = path.reduce<Json | undefined>(childOf, second);
    if (isSameJson(leaf, other) || Array.isArray(other) || isJsonObject(other)) return leaf;
    if (isJsonNumber(leaf) && path.length > 0) ignore.add(generalPath(path));
    else if (typeof leaf === 'string' && typeof other === 'string') return loosenedText(leaf, other);
    return leaf;
  });
  return { equals, ignore: [...ignore] };
}
