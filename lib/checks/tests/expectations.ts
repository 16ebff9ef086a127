import { PlugboardError } from '../../contract/errors';
import type { Failure } from '../../contract/saved-tests';
import { describeProblem, validateValue } from '../../contract/schema/validate';
import { type Text, verbatim } from '../../contract/text';
import {
  asText,
  exactDigits,
  isJsonObject,
  isSameJson,
  type Json,
  objectOr,
  sortedKeys,
} from '../../contract/values/json';
import { childOf, valueAt } from '../../contract/values/path';
import { shorten } from '../../contract/values/shorten';
import { cutOffAfter } from '../../mcp/cut-off';
import type { Redaction } from '../../secrets/redaction';
import { messages } from './messages';
import { isLooseStep, type Observed, textValueOf } from './observed';
import { isIdField } from './references';
import { type Expectation, printYaml, type Step } from './test-format';
import { ANY_SECRET, isLostId, isTime } from './wildcards';

const MONTH_S = 31 * 86_400;
const YEAR_S = 365 * 86_400;
const YEAR_2020_S = Date.UTC(2020) / 1000;
const PER_SECOND = [1, 1e3, 1e6, 1e9];
const PATTERN_TIME_MS = 2000;
const MOST_SHOWN_CHARACTERS = 200_000;
const MOST_SHOWN_WHOLE = 20_000;
const CONTEXT_CHARACTERS = 200;
const MOST_QUOTED_CHARACTERS = 500;

/** A failure whose two sides are still values. */
export interface Mismatch {
  summary: Text;
  expected?: Json;
  actual?: Json;
}

/** `items[0].id`, `items.0.id` and `$.items[0].id` are the same path. */
function segmentsOf(path: string): string[] {
  return path
    .replace(/^\$(?=[.[]|$)/, '')
    .split(/[.[\]]+/)
    .filter(Boolean);
}

/** A pattern that backtracks is cut off, since the test may run inside the app. */
export function search(pattern: string, text: string): RegExpExecArray | null {
  try {
    return cutOffAfter(PATTERN_TIME_MS, () => new RegExp(pattern, 'm').exec(text));
  } catch (cause) {
    throw new PlugboardError('timeout', messages.slowPattern(pattern), { cause });
  }
}

function kindOf(value: Json | undefined): string {
  return value === null ? 'null' : Array.isArray(value) ? 'list' : exactDigits(value) ? 'number' : typeof value;
}

/** Whether a number that was a time when its test was saved is now in January 1970, or a time in another unit. */
function isLostClockReading(expected: string, actual: string): boolean {
  const unitOf = (digits: string) =>
    PER_SECOND.find(
      (unit) => Number(digits) / unit > YEAR_2020_S && Number(digits) / unit < Date.now() / 1000 + YEAR_S,
    );
  const unit = unitOf(expected);
  return unit !== undefined && (Math.abs(Number(actual)) / unit < MONTH_S || (unitOf(actual) ?? unit) !== unit);
}

/** Where a time lands if it is null, or in seconds where milliseconds were meant. */
const isEpoch = (time: Json | undefined) => /^(?:1970-01|1969-12-31)/.test(String(time));

/**
 * The actual value with the expected one at each ignored path, unless that has gone, is now of another type, or is no
 * longer a time or an id. `*` in a path stands for any field or item, and `**` for any depth.
 */
function withIgnoredPaths(paths: string[][], expected: Json | undefined, actual: Json | undefined): Json | undefined {
  if (paths.some((path) => path.length === 0)) {
    const isAlike = isTime(expected)
      ? isTime(actual) && (isEpoch(expected) || !isEpoch(actual))
      : kindOf(expected) === kindOf(actual) &&
        !(kindOf(expected) === 'number' && isLostClockReading(asText(expected ?? null), asText(actual ?? null)));
    return expected == null || isAlike ? expected : actual;
  }
  if (typeof actual !== 'object' || actual === null || paths.length === 0) return actual;
  const here = paths.flatMap((path) => (path[0] === '**' ? [path, path.slice(1)] : [path]));
  const names = new Set([...Object.keys(actual), ...Object.keys(objectOr(expected))]);
  const kept = [...names].flatMap((name): [string, Json][] => {
    const below = here.flatMap((path) =>
      path[0] === '**' ? [path] : path[0] === '*' || path[0] === name ? [path.slice(1)] : [],
    );
    const [wanted, found] = [childOf(expected, name), childOf(actual, name)];
    const isLost = typeof wanted === 'string' && isIdField([name]) && isLostId(found, wanted);
    const item = isLost ? found : withIgnoredPaths(below, wanted, found);
    return item === undefined ? [] : [[name, item]];
  });
  return isJsonObject(actual) ? Object.fromEntries(kept) : kept.map(([, item]) => item);
}

function difference(summary: Text, expected: Json, actual: Json): Mismatch[] {
  return isSameJson(expected, actual) ? [] : [{ summary, expected, actual }];
}

/** Two long texts without the start and the end that they share, so that what differs is never cut off. */
function aroundDifference(first: string, second: string): [string, string] {
  const shorter = Math.min(first.length, second.length);
  let [start, end] = [0, 0];
  while (start < shorter && first[start] === second[start]) start++;
  while (end < shorter - start && first.at(-1 - end) === second.at(-1 - end)) end++;
  const [head, tail] = [Math.max(0, start - CONTEXT_CHARACTERS), Math.max(0, end - CONTEXT_CHARACTERS)];
  const middle = (text: string) => `${head ? '…' : ''}${text.slice(head, text.length - tail)}${tail ? '…' : ''}`;
  return [middle(first), middle(second)];
}

/** Both sides as text, in a form that makes their difference short. */
function asFailure({ summary, ...sides }: Mismatch): Failure {
  const areTexts = Object.values(sides).every((side) => side === undefined || kindOf(side) === 'string');
  const texts = [sides.expected, sides.actual].map((side) =>
    side === undefined ? undefined : areTexts ? String(side) : printYaml(sortedKeys(side)),
  );
  const [first = '', second = ''] = texts;
  const isLong = first && second && Math.max(first.length, second.length) > MOST_SHOWN_WHOLE;
  const [expected, actual] = (isLong ? aroundDifference(first, second) : texts).map(
    (text) => text && shorten(text, MOST_SHOWN_CHARACTERS),
  );
  return { summary, expected, actual };
}

/** A failure without its secrets. Two sides that differ only in one get a variable for each, so that the difference shows. */
export function reportedFailure(redaction: Redaction, mismatch: Mismatch): Failure {
  const concealed = redaction.conceal(mismatch, ANY_SECRET);
  const { expected, actual = null } = concealed;
  return asFailure(expected !== undefined && isSameJson(expected, actual) ? redaction.apply(mismatch) : concealed);
}

/** The value that a step's `save` picks out of its result, if it is there. */
export function pick(source: NonNullable<Step['save']>[string], { value, text }: Observed): Json | undefined {
  if (typeof source === 'string') return segmentsOf(source).reduce<Json | undefined>(childOf, value);
  const match = search(source.pattern, text);
  return match?.[1] ?? match?.[0];
}

/** Whether the item of a list, or the line of a text, from which a step saves a value is not the one that it expects there. */
export function isOtherItem(source: NonNullable<Step['save']>[string], expected: Expectation, observed: Observed) {
  const { equals, text = equals } = expected;
  if (typeof source !== 'string') {
    const saved = asText(pick(source, observed) ?? '');
    const line = observed.text.split('\n').find((each) => each.includes(saved)) ?? '';
    return typeof text === 'string' && !text.includes(line);
  }
  const path = segmentsOf(source);
  if (equals === undefined || !path.some(isLooseStep)) return false;
  const [was, is] = [equals, asCompared(expected, observed.value)].map((value) => valueAt(value, path.slice(0, -1)));
  // A field that was added or removed says nothing about which item this is.
  if (!isJsonObject(was) || !isJsonObject(is)) return !isSameJson(was, is);
  return Object.keys(was).some((name) => Object.hasOwn(is, name) && !isSameJson(was[name], is[name]));
}

/** A value as `equals` is held against it. */
export function asCompared({ equals, ignore = [] }: Expectation, value: Json): Json {
  return withIgnoredPaths(ignore.map(segmentsOf), equals, value) ?? null;
}

export function equalityFailures(expected: Expectation, value: Json): Mismatch[] {
  const { equals } = expected;
  return equals === undefined ? [] : difference(messages.differs, equals, asCompared(expected, value));
}

/** How the value, and the text beside it, differ from what is expected. */
export function differences(expected: Expectation, observed: Observed): Mismatch[] {
  const { text, textRepeatsValue, ignore } = expected;
  const wanted = textRepeatsValue ? observed.value : text;
  const inText = wanted === undefined ? [] : equalityFailures({ equals: wanted, ignore }, textValueOf(observed));
  return [
    ...equalityFailures(expected, observed.value),
    ...inText.map((mismatch) => ({ ...mismatch, summary: messages.textDiffers })),
  ];
}

export function endsAsExpected({ error = false }: Expectation, { isError }: Observed): boolean {
  return error === 'allowed' || error === isError;
}

/** Every way in which a result falls short. `tokens` are those of what a model would get of it. */
export function unmet(expected: Expectation, observed: Observed, tokens: number): Mismatch[] {
  const { isError, value, text } = observed;
  const actual = shorten(text, MOST_QUOTED_CHARACTERS);
  if (!endsAsExpected(expected, observed)) {
    return [
      isError ? { summary: messages.unexpectedError(verbatim(actual)) } : { summary: messages.expectedError, actual },
    ];
  }
  const { contains = [], matches, schema, maxTokens = tokens } = expected;
  const { problems = [], unchecked } = schema ? validateValue(schema, value) : {};
  return [
    ...differences(expected, observed),
    ...(tokens > maxTokens ? [{ summary: messages.tooManyTokens(tokens, maxTokens) }] : []),
    ...contains
      .filter((wanted) => !text.includes(asText(wanted)))
      .map((wanted) => ({ summary: messages.lacksText(wanted), actual })),
    ...(matches !== undefined && !search(matches, text) ? [{ summary: messages.missesPattern(matches), actual }] : []),
    ...[...problems.map(describeProblem), ...(unchecked ? [unchecked] : [])].map((problem) => ({
      summary: messages.missesSchema(problem),
    })),
  ];
}
