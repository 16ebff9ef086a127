import { dereference, format, type Schema, validate } from '@cfworker/json-schema';
import type { Text } from '../text';
import { literalPattern } from '../values/escape';
import { exactDigits, isJsonObject, type Json, type JsonObject, objectOr } from '../values/json';
import { childOf, formatPath, pointerSegments } from '../values/path';
import { FORMAT_EXAMPLES } from './keywords';
import { messages } from './messages';
import { compilePattern, type Spend } from './pattern';
import { type SchemaProblem, toProblems } from './problems';

const INTEGER = /^-?\d+$/;

/**
 * Doubles to stand in for long numbers in a validator. Long integers that would round to the same double are moved
 * apart, so that they keep their order and stay distinct.
 */
function standInNumbers(marked: Iterable<string>): Map<string, number> {
  const standIns = new Map<string, number>();
  const integers: [string, bigint][] = [];
  for (const value of marked) {
    const digits = exactDigits(value) ?? '';
    if (INTEGER.test(digits)) integers.push([value, BigInt(digits)]);
    else standIns.set(value, Number(digits));
  }
  for (const sign of [1n, -1n]) {
    let previous = 0;
    const side = integers.filter(([, exact]) => exact * sign > 0n).sort(([, a], [, b]) => Number((a - b) * sign));
    for (const [value, exact] of side) {
      previous = Math.min(Math.max(Number(exact * sign), previous * (1 + Number.EPSILON)), Number.MAX_VALUE);
      standIns.set(value, previous * Number(sign));
    }
  }
  return standIns;
}

export type { SchemaProblem };

export interface Validation {
  /** At most one for each place in the value. Empty if the value fits, as far as it was checked. */
  problems: SchemaProblem[];
  /** Why some or all of the schema could not be applied. */
  unchecked?: Text;
}

const MOST_PROBLEMS = 100;
// In a larger value, checking stops at the first fault of each object or list.
const MOST_VALUES_CHECKED_IN_FULL = 5000;
// The validator compares every item with every other.
const LONGEST_UNIQUE_LIST = 2000;
const LONGEST_MATCHED_TEXT = 10_000;
const WORK_ALLOWED = 1_000_000;
const WORK_PER_VALUE = 200;
const WORK_PER_CHARACTER = 10;
const WORK_PER_SUBSCHEMA = 10;
const KNOWN_DRAFT = /^https?:\/\/json-schema\.org\/draft(?:-07|\/2019-09)\/schema#?$/;
const BASE = new URL('plugboard://schema/');
const TOO_COSTLY = Symbol('too costly');

interface Survey {
  values: number;
  characters: number;
  longestList: number;
  names: Set<string>;
  longNumbers: Set<string>;
}

function survey(
  value: unknown,
  found: Survey = { values: 0, characters: 0, longestList: 0, names: new Set(), longNumbers: new Set() },
) {
  found.values++;
  if (Array.isArray(value)) {
    found.longestList = Math.max(found.longestList, value.length);
    for (const item of value) survey(item, found);
  } else if (isJsonObject(value)) {
    for (const name of Object.keys(value)) survey(value[name], found).names.add(name);
  } else if (exactDigits(value)) found.longNumbers.add(value as string);
  else if (typeof value === 'string' && value.length <= LONGEST_MATCHED_TEXT) found.characters += value.length;
  return found;
}

/** A pattern that cannot backtrack and that matches the same `names` as `test` does. */
function patternForNames(names: string[], test: (name: string) => boolean): string {
  const anyOf = (some: string[]) => `(?:${['[]', ...some.map(literalPattern)].join('|')})$`;
  const matching = new Set(names.filter(test));
  if (matching.size <= names.length / 2) return `^${anyOf([...matching])}`;
  return `^(?!${anyOf(names.filter((name) => !matching.has(name)))})`;
}

function check(schema: Json, value: Json, customFormats: string[]): Validation {
  const found = survey(value);
  const standIns = standInNumbers(new Set([...found.longNumbers, ...survey(schema).longNumbers]));
  const plainCopy = (json: Json) => JSON.parse(JSON.stringify(json, (_, part) => standIns.get(part) ?? part));
  let unchecked: Text | undefined;
  let allowed = WORK_ALLOWED + found.values * WORK_PER_VALUE + found.characters * WORK_PER_CHARACTER;
  const spend: Spend = (work) => {
    allowed -= work;
    if (allowed < 0) throw TOO_COSTLY;
  };
  const matcher = (pattern: string) => {
    const test = compilePattern(pattern, spend);
    if (!test) unchecked ??= messages.unreadablePattern(pattern);
    return test ?? (() => true);
  };

  const root = plainCopy(schema);
  const declared = isJsonObject(root) && KNOWN_DRAFT.test(String(root.$schema));
  if (isJsonObject(root) && !declared) delete root.$schema;
  const lookup = dereference(root, undefined, BASE);
  // Messages quote the schema as it was written, with its own digits and patterns.
  const written = new Map<unknown, Json | undefined>();
  (function pair(copy: Json | undefined, original: Json | undefined) {
    if (typeof copy !== 'object' || copy === null) return;
    written.set(copy, original);
    for (const name of Object.keys(copy)) pair(childOf(copy, name), childOf(original, name));
  })(root, schema);

  for (const part of new Set(Object.values(lookup))) {
    if (typeof part === 'boolean') continue;
    const original = written.get(part) as JsonObject;
    modernise(part, original, written);
    if (part.uniqueItems && found.longestList > LONGEST_UNIQUE_LIST) {
      part.uniqueItems = false;
      unchecked ??= messages.longList(LONGEST_UNIQUE_LIST);
    }
    if (part.format !== undefined && !FORMAT_EXAMPLES.has(part.format)) delete part.format;
    if (typeof part.pattern === 'string') {
      // A custom format is the validator's one way to call other code.
      const { pattern } = part;
      const fitsFormat = part.format === undefined ? undefined : format[part.format];
      let test: ((text: string) => boolean) | undefined;
      part.format = `pattern-${customFormats.length}`;
      customFormats.push(part.format);
      format[part.format] = (text) => {
        test ??= matcher(pattern);
        if (fitsFormat?.(text) === false) return false;
        if (text.length <= LONGEST_MATCHED_TEXT) return test(text);
        unchecked ??= messages.longText(LONGEST_MATCHED_TEXT);
        return true;
      };
    }
    delete part.pattern;
    if (isJsonObject(part.patternProperties)) {
      part.patternProperties = Object.fromEntries(
        Object.entries(part.patternProperties).map(([pattern, subschema], index) => [
          `${patternForNames([...found.names], matcher(pattern))}(?<p${index}>)`,
          subschema as Schema,
        ]),
      );
    }
  }

  const metered = new Proxy(lookup, {
    get(known, uri) {
      spend(WORK_PER_SUBSCHEMA);
      if (typeof uri === 'symbol' || uri in known) return Reflect.get(known, uri);
      unchecked ??= messages.missingReference(uri.replace(BASE.href, ''));
      return true;
    },
  });
  const instance = found.longNumbers.size > 0 ? plainCopy(value) : value;
  const shortCircuit = found.values > MOST_VALUES_CHECKED_IN_FULL;
  const { errors } = validate(instance, root, undefined, metered, shortCircuit);

  const schemaAt = (keywordLocation: string): JsonObject => {
    let part = root;
    for (const step of pointerSegments(keywordLocation).slice(0, -1)) {
      const target = step === '$ref' ? part?.__absolute_ref__ : undefined;
      part = /^\$(?:recursive|dynamic)Ref$/.test(step) ? root : target ? lookup[target] : childOf(part, step);
    }
    const original = written.get(part);
    return objectOr(original);
  };
  return { problems: toProblems(errors, value, schemaAt).slice(0, MOST_PROBLEMS), unchecked };
}

/** Rewrites the spellings of draft 3, draft 4 and OpenAPI, which servers use without declaring them. */
function modernise(part: Schema, original: JsonObject, written: Map<unknown, Json | undefined>): void {
  const quoted = { ...original };
  if (!Array.isArray(part.required)) delete part.required;
  if (part.nullable === true && part.type) part.type = [part.type, 'null' as const].flat();
  for (const [bound, exclusive] of [
    ['minimum', 'exclusiveMinimum'],
    ['maximum', 'exclusiveMaximum'],
  ] as const) {
    if (part[exclusive] === true) {
      part[exclusive] = part[bound];
      quoted[exclusive] = original[bound] ?? null;
      delete part[bound];
    }
    if (typeof part[exclusive] !== 'number') delete part[exclusive];
    if (typeof part[bound] !== 'number') delete part[bound];
  }
  written.set(part, quoted);
}

/** Checks a value against a server's schema, of any draft. It never throws, fetches, or runs without bound. */
export function validateValue(schema: unknown, value: unknown): Validation {
  if (typeof schema !== 'boolean' && !isJsonObject(schema)) return { problems: [], unchecked: messages.brokenSchema };
  const customFormats: string[] = [];
  try {
    return check(schema, (value ?? null) as Json, customFormats);
  } catch (error) {
    if (error === TOO_COSTLY) return { problems: [], unchecked: messages.tooCostly };
    return { problems: [], unchecked: error instanceof RangeError ? messages.endless : messages.brokenSchema };
  } finally {
    for (const name of customFormats) delete format[name];
  }
}

/** A problem with its place, for where no field shows it: `items[2].name: Required.` */
export function describeProblem({ path, message }: SchemaProblem): Text {
  return path.length > 0 ? messages.located(formatPath(path), message) : message;
}
