import { literalPattern } from '../../contract/values/escape';
import { isJsonObject, type Json } from '../../contract/values/json';
import { holdsNoSecret } from '../../secrets/names-and-shapes';
import { fieldName } from '../../secrets/scan';
import type { Observed } from './observed';
import type { Expectation } from './test-format';

/** Stands in a test where a secret was, so that the test holds none and passes with anybody's key. */
export const ANY_SECRET = '<secret>';

const WEEKDAY = '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}';
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}';
const DATE = String.raw`(?:\d{4}-\d\d-\d\d|\d{4}/\d\d?/\d\d?|\d\d?[/.]\d\d?[/.]\d{4}|(?:${WEEKDAY},? )?(?:\d\d? ${MONTH}|${MONTH} \d\d?),? \d{4})`;
const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s[AP]M)?`;
const ZONE = String.raw`(?:Z| GMT| UTC)?(?: ?[+-]\d{4}|[+-]\d\d:\d\d)?(?: \([A-Z][\w ]{1,40} Time\))?`;

/** What JavaScript writes into a text in place of a value that is missing. */
const MISSING = String.raw`(?<![A-Za-z\d])(?:undefined|NaN|\[object Object\])(?![A-Za-z\d])`;
const LOST_ID = new RegExp(`^(?:|null|None)$|${MISSING}`);

/** Whether a text shows that the server failed to make an id. A word that `source` has too is meant, as in a slug. */
export function isLostId(id: Json | undefined, source: string): boolean {
  const sign = typeof id === 'string' ? LOST_ID.exec(id)?.[0] : undefined;
  return sign === '' || (sign !== undefined && !source.toLowerCase().includes(sign.toLowerCase()));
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

const WILDCARD = new RegExp(String.raw`(${ANY_SECRET}|\$\{any:(?:${Object.keys(ANY).join('|')})\})`);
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

/** Each wildcard also stands for itself, since a result may hold those very characters. */
function patternOf(wildcard: string, secrets: string[]): string {
  const kind = wildcard.slice('${any:'.length, -1) as keyof typeof ANY;
  const options =
    wildcard === ANY_SECRET ? secrets.toSorted((a, b) => b.length - a.length).map(literalPattern) : [ANY[kind]];
  return `(?:${[literalPattern(wildcard), ...options].join('|')})`;
}

/** Where texts and wildcards, in turn, end if they start here. It never goes back, so it takes linear time. */
function endOfParts(parts: string[], text: string, start: number, secrets: string[]): number {
  let at = start;
  for (const [index, part] of parts.entries()) {
    if (index % 2 === 0) {
      if (!text.startsWith(part, at)) return -1;
      at += part.length;
      continue;
    }
    const next = literalPattern(parts[index + 1]?.slice(0, LOOKAHEAD) ?? '');
    const pattern = new RegExp(`${patternOf(part, secrets)}(?=${next})`, 'y');
    pattern.lastIndex = at;
    if (!pattern.test(text)) return -1;
    at = pattern.lastIndex;
  }
  return at;
}

/** The actual text if the expected one stands for it. Otherwise just the lines that do, so that a diff shows the rest. */
function filledText(expected: string, actual: string, secrets: string[]): string {
  if (endOfParts(expected.split(WILDCARD), actual, 0, secrets) === actual.length) return actual;
  const [wanted, lines] = [expected.split('\n'), actual.split('\n')];
  if (wanted.length === 1) return expected;
  return wanted.map((line, index) => filledText(line, lines[index] ?? '', secrets)).join('\n');
}

/** The part of the text that the wanted one stands for, or else the wanted one as it is. */
function foundIn(text: string, wanted: string, secrets: string[]): string {
  const parts = wanted.split(WILDCARD);
  const first = parts[0] ? literalPattern(parts[0].slice(0, LOOKAHEAD)) : patternOf(parts[1] ?? '', secrets);
  for (const { index } of text.matchAll(new RegExp(first, 'g'))) {
    const end = endOfParts(parts, text, index, secrets);
    if (end !== -1) return text.slice(index, end);
  }
  return wanted;
}

/** The expected value with what the actual one has in place of each wildcard that fits. */
export function withWildcardsFilled(expected: Json, actual: Json | undefined, secretsIn: SecretsIn, name = ''): Json {
  if (typeof expected === 'string') {
    if (typeof actual !== 'string' || !WILDCARD.test(expected)) return expected;
    return filledText(expected, actual, expected.includes(ANY_SECRET) ? secretsIn(actual, name) : []);
  }
  if (Array.isArray(expected) && Array.isArray(actual)) {
    return expected.map((item, index) => withWildcardsFilled(item, actual[index], secretsIn, name));
  }
  if (!isJsonObject(expected) || !isJsonObject(actual)) return expected;
  const realKey = (key: string) =>
    WILDCARD.test(key) ? Object.keys(actual).find((real) => withWildcardsFilled(key, real, secretsIn) === real) : key;
  return Object.fromEntries(
    Object.entries(expected).map(([written, item]) => {
      const key = realKey(written) ?? written;
      return [key, withWildcardsFilled(item, actual[key], secretsIn, fieldName(actual, key))];
    }),
  );
}

/** The same for every part of a step's expectation, which can then be compared with the result as it is. */
export function realExpectation(expected: Expectation, { value, text }: Observed, secretsIn: SecretsIn): Expectation {
  const { equals, contains, matches } = expected;
  return {
    ...expected,
    equals: equals === undefined ? undefined : withWildcardsFilled(equals, value, secretsIn),
    contains: contains?.map((wanted) => (WILDCARD.test(wanted) ? foundIn(text, wanted, secretsIn(text, '')) : wanted)),
    matches: matches?.replaceAll(ANY_SECRET, () => patternOf(ANY_SECRET, secretsIn(text, ''))),
  };
}
