import { literalPattern } from '../../contract/values/escape';
import { asText, isJsonNumber, isJsonObject, type Json, tryParseJson } from '../../contract/values/json';
import { holdsNoSecret } from '../../secrets/names-and-shapes';
import { fieldName } from '../../secrets/scan';
import { type Observed, textValueOf } from './observed';
import type { Expectation } from './test-format';

/** Stands in a test where a secret was, so that the test holds none and passes with anybody's key. */
export const ANY_SECRET = '<secret>';

const WEEKDAY = '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}';
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}';
const DATE = String.raw`(?:\d{4}-\d\d-\d\d|\d{4}/\d\d?/\d\d?|\d\d?[/.]\d\d?[/.]\d{4}|(?:${WEEKDAY},? )?(?:\d\d? ${MONTH}|${MONTH} \d\d?),? \d{4})`;
const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s[AP]M)?`;
const ZONE = String.raw`(?:Z| GMT| UTC)?(?: ?[+-]\d{4}|[+-]\d\d:\d\d)?(?: \([A-Z][\w ]{1,40} Time\))?`;

/**
 * What JavaScript writes into a text in place of a value that is missing. It may follow a prefix or padding, as in
 * `INV0NaN`, but not small letters, since a random id may happen to end in `NaN`.
 */
const MISSING = String.raw`(?<=(?<![A-Za-z\d])[A-Z\d]{0,12})(?:undefined|NaN|\[object \w{1,40}\])(?![A-Za-z\d])`;
const LOST_ID = new RegExp(`^(?:|null|None)$|${MISSING}`);
const NOTHING_AFTER_PREFIX = /(?<=[-_])(?:null|None|)$/;
/** A prefix such as `INV-2027-` or `gp_`. It is short and in one case, since a random id may end in `-` or `_` too. */
const PLAIN_PREFIX = /^(?:[A-Z]{1,4}|[a-z]{1,4})(?:[-_]\d+){0,3}[-_]$/;

/**
 * Whether a text shows that the server failed to make an id. `source` is the id that the test has in its place, or what
 * the step sent. A word that `source` has too is meant, as in a slug.
 */
export function isLostId(id: Json | undefined, source: string): boolean {
  if (typeof id !== 'string') return false;
  const isMeant = (word: string) => word !== '' && source.toLowerCase().includes(word.toLowerCase());
  const sign = LOST_ID.exec(id)?.[0];
  if (sign !== undefined) return !isMeant(sign);
  const rest = NOTHING_AFTER_PREFIX.exec(id);
  if (!rest || id === source) return false;
  const prefix = id.slice(0, rest.index);
  return (PLAIN_PREFIX.test(prefix) || source.startsWith(prefix)) && !isMeant(rest[0] || `"${id}"`);
}

/** What `${any:KIND}` stands for in an expected text. */
export const ANY = {
  uuid: '[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}',
  time: `(?:${DATE}(?:T|,? | at ))?${CLOCK}${ZONE}`,
  date: DATE,
  number: String.raw`-?\d+(?:\.\d+)?`,
  id: String.raw`(?![\w-]{0,100}${MISSING})[\w-]{1,500}`,
};

const TIME = new RegExp(`^${ANY.time}$`);

export const isTime = (value: Json | undefined) => typeof value === 'string' && TIME.test(value);

export const any = (kind: keyof typeof ANY) => `\${any:${kind}}`;

const WILDCARDS = new RegExp(String.raw`(${ANY_SECRET}|\$\{any:(?:${Object.keys(ANY).join('|')})\})`, 'g');
/** This much of the text that follows a wildcard tells where it ends. */
const LOOKAHEAD = 40;

/** The values that `<secret>` may stand for in one text. `name` is that of its field. */
export type SecretsIn = (text: string, name: string) => string[];

const KEY_IN_TEXT = /(?:key|token)\\*["']?\s?[:=]\s?\\*["']?([^\s"'\\&]+)/gi;

/** Tests of format 1 may also have `<secret>` for a value whose name only ends in `key` or `token`. */
export function keysAndTokensIn(text: string, name: string): string[] {
  const values = /(?:key|token)s?(?:_\d+)?$/i.test(name)
    ? [text]
    : [...text.matchAll(KEY_IN_TEXT)].map(([, value = '']) => value);
  return values.filter((value) => !holdsNoSecret(value));
}

/** A part of an expected text that a result may fill with something else. */
export interface Gap {
  start: number;
  written: string;
  /** What belongs there, if that is known and is not what is written. */
  shown?: string;
  pattern: string;
  takes?(found: string): boolean;
}

/** How a result may differ from what a test says. `name` is that of the text's field. */
export interface Leeway {
  secretsIn: SecretsIn;
  gapsIn?(expected: string, name: string): Gap[];
}

/** Each wildcard also stands for itself, since a result may hold those very characters. */
function patternOf(wildcard: string, secrets: () => string[]): string {
  const kind = wildcard.slice('${any:'.length, -1) as keyof typeof ANY;
  const options =
    wildcard === ANY_SECRET
      ? secrets()
          .toSorted((a, b) => b.length - a.length)
          .map(literalPattern)
      : [ANY[kind]];
  return `(?:${[literalPattern(wildcard), ...options].join('|')})`;
}

/** From left to right. Of two that overlap, the earlier or else the longer stays. */
function gapsOf(expected: string, actual: string, { secretsIn, gapsIn }: Leeway, name: string): Gap[] {
  let secrets: string[] | undefined;
  const wildcards = Array.from(expected.matchAll(WILDCARDS), ({ index, 0: written }) => ({
    start: index,
    written,
    pattern: patternOf(written, () => (secrets ??= secretsIn(actual, name))),
  }));
  let end = 0;
  return [...wildcards, ...(gapsIn?.(expected, name) ?? [])]
    .sort((a, b) => a.start - b.start || b.written.length - a.written.length)
    .filter(({ start, written }) => {
      if (start < end) return false;
      end = start + written.length;
      return true;
    });
}

/**
 * The expected text with what the actual one has from `start` on in each gap that it fits. It never goes back, so it
 * takes linear time.
 */
function withGapsFilled(expected: string, gaps: Gap[], actual: string, start = 0): string {
  let filled = expected.slice(0, gaps[0]?.start);
  let at = actual.startsWith(filled, start) ? start + filled.length : -1;
  for (const [index, gap] of gaps.entries()) {
    const next = expected.slice(gap.start + gap.written.length, gaps[index + 1]?.start);
    const found = at === -1 ? undefined : foundAt(actual, at, gap.pattern, next);
    const fits = found !== undefined && (gap.takes?.(found) ?? true);
    filled += (fits ? found : (gap.shown ?? gap.written)) + next;
    at = found !== undefined && actual.startsWith(next, at + found.length) ? at + found.length + next.length : -1;
  }
  return filled;
}

function foundAt(text: string, at: number, pattern: string, next: string): string | undefined {
  const sticky = new RegExp(`(?:${pattern})(?=${literalPattern(next.slice(0, LOOKAHEAD))})`, 'y');
  sticky.lastIndex = at;
  return sticky.exec(text)?.[0];
}

/** The actual text if the expected one stands for it. Otherwise line by line, so that a diff shows only what differs. */
function filledText(expected: string, actual: string, leeway: Leeway, name: string): string {
  const gaps = gapsOf(expected, actual, leeway, name);
  const filled = withGapsFilled(expected, gaps, actual);
  if (gaps.length === 0 || filled === actual || !expected.includes('\n')) return filled;
  const lines = actual.split('\n');
  return expected
    .split('\n')
    .map((line, index) => filledText(line, lines[index] ?? '', leeway, name))
    .join('\n');
}

/** The part of the text that the wanted one stands for, or else the wanted one as it is. */
function foundIn(text: string, wanted: string, secretsIn: SecretsIn): string {
  const gaps = gapsOf(wanted, text, { secretsIn }, '');
  if (!gaps[0]) return wanted;
  const first = literalPattern(wanted.slice(0, Math.min(gaps[0].start, LOOKAHEAD))) || gaps[0].pattern;
  for (const { index } of text.matchAll(new RegExp(first, 'g'))) {
    const filled = withGapsFilled(wanted, gaps, text, index);
    if (text.startsWith(filled, index)) return filled;
  }
  return wanted;
}

/** The expected value with what the actual one has in each gap that it fits. */
export function withWildcardsFilled(expected: Json, actual: Json | undefined, leeway: Leeway, name = ''): Json {
  if (actual === undefined) return expected;
  if (isJsonNumber(expected)) {
    const filled = isJsonNumber(actual) && filledText(asText(expected), asText(actual), leeway, name);
    return !filled ? expected : filled === asText(actual) ? actual : (tryParseJson(filled) ?? expected);
  }
  if (typeof expected === 'string')
    return typeof actual === 'string' && !isJsonNumber(actual) ? filledText(expected, actual, leeway, name) : expected;
  if (Array.isArray(expected) && Array.isArray(actual)) {
    return expected.map((item, index) => withWildcardsFilled(item, actual[index], leeway, name));
  }
  if (!isJsonObject(expected) || !isJsonObject(actual)) return expected;
  const keys = Object.keys(actual);
  const realKey = (key: string, place: number) =>
    (key.search(WILDCARDS) === -1 ? keys.slice(place, place + 1) : keys).find(
      (real) => real === key || filledText(key, real, leeway, '') === real,
    );
  return Object.fromEntries(
    Object.entries(expected).map(([written, item], place) => {
      const key = realKey(written, place) ?? written;
      return [key, withWildcardsFilled(item, actual[key], leeway, fieldName(actual, key))];
    }),
  );
}

/** The same for every part of a step's expectation, which can then be compared with the result as it is. */
export function realExpectation(expected: Expectation, observed: Observed, leeway: Leeway): Expectation {
  const { equals, text, contains, matches } = expected;
  const { secretsIn } = leeway;
  return {
    ...expected,
    equals: equals === undefined ? undefined : withWildcardsFilled(equals, observed.value, leeway),
    text: text === undefined ? undefined : withWildcardsFilled(text, textValueOf(observed), leeway),
    contains: contains?.map((wanted) => foundIn(observed.text, wanted, secretsIn)),
    matches: matches?.replaceAll(ANY_SECRET, () => patternOf(ANY_SECRET, () => secretsIn(observed.text, ''))),
  };
}
