import { format, type OutputUnit } from '@cfworker/json-schema';
import { type Text, verbatim } from '../text';
import { exactDigits, isJsonObject, type Json, type JsonObject, listOr, stringifyJson } from '../values/json';
import { childOf, type Path, pointerSegments } from '../values/path';
import { FORMAT_EXAMPLES } from './keywords';
import { messages, typeNames } from './messages';

export interface SchemaProblem {
  /** Where in the value. A missing field has the path that it would have. */
  path: Path;
  /** The keyword that is not met; `required` for every missing field. */
  keyword: string;
  message: Text;
}

/** A problem with what is needed to choose between variants. */
interface Candidate extends SchemaProblem {
  types?: Json[];
  values?: Json[];
}

/** Gives the subschema that holds an error's keyword, as the server wrote it. */
type SchemaAt = (keywordLocation: string) => JsonObject;

const SHOWN_VALUES = 8;

function wrongType(path: Path, types: Json[]): Candidate {
  const names = [...new Set(types.map(String))].map((type) =>
    Object.hasOwn(typeNames, type) ? typeNames[type as keyof typeof typeNames] : verbatim(type),
  );
  return { path, keyword: 'type', types, message: messages.type(names) };
}

function wrongValue(path: Path, values: Json[]): Candidate {
  const shown = values.slice(0, SHOWN_VALUES).map((value) => stringifyJson(value));
  const list = shown.join(', ') + (values.length > SHOWN_VALUES ? ', …' : '');
  return { path, keyword: 'enum', values, message: values.length === 1 ? messages.const(list) : messages.enum(list) };
}

function isMultiple(value: Json | undefined, step: Json): boolean {
  const digits = exactDigits(value);
  if (!digits) return false;
  // The validator saw a rounded number. Only whole numbers can be checked again exactly.
  return !/^-?\d+$/.test(digits) || !Number.isSafeInteger(step) || BigInt(digits) % BigInt(Number(step)) === 0n;
}

function describe(error: OutputUnit, schema: JsonObject, path: Path, value: Json | undefined): Candidate[] {
  const { keyword } = error;
  const rule = schema[keyword] ?? null;
  const here = (message: Text) => [{ path, keyword, message }];
  const missing = (name: string, message: Text) => [{ path: [...path, name], keyword: 'required', message }];
  switch (keyword) {
    case 'type':
      return [wrongType(path, [rule].flat())];
    case 'const':
      return [wrongValue(path, [rule])];
    case 'enum':
      return [wrongValue(path, listOr(rule))];
    case 'required':
      return missing(/"(.*)"/s.exec(error.error)?.[1] ?? '', messages.required);
    case 'dependentRequired':
    case 'dependencies': {
      const [, present = '', absent] = /has "(.*)" but does not have "(.*)"/s.exec(error.error) ?? [];
      return absent === undefined ? [] : missing(absent, messages.requiredWith(present));
    }
    case 'multipleOf':
      return isMultiple(value, rule) ? [] : here(messages.multipleOf(stringifyJson(rule)));
    case 'minimum':
    case 'maximum':
    case 'exclusiveMinimum':
    case 'exclusiveMaximum':
      return here(messages[keyword](stringifyJson(rule)));
    case 'minLength':
    case 'maxLength':
    case 'minItems':
    case 'maxItems':
    case 'minProperties':
    case 'maxProperties':
      return here(messages[keyword](Number(rule)));
    case 'uniqueItems':
      return here(messages.uniqueItems);
    case 'format': {
      // Patterns are checked as formats. Where both fail, the format is the one that a person can read.
      const example = FORMAT_EXAMPLES.get(String(rule));
      return example && !format[String(rule)]?.(String(value))
        ? here(messages.format(String(rule), example))
        : [{ path, keyword: 'pattern', message: messages.pattern(String(schema.pattern)) }];
    }
    case 'false':
    case 'not':
      return here(messages.notAllowed);
    case 'contains':
    case 'minContains':
    case 'maxContains':
      return here(messages.contains);
    default:
      // Keywords such as `properties` only announce the errors that follow them.
      return [];
  }
}

/** Reports the variant that the value was most likely meant to be, instead of the faults of all of them. */
function likeliestVariant(path: Path, variants: Candidate[][]): Candidate[] {
  const own = (candidates: Candidate[]) => candidates.filter((candidate) => candidate.path.length === path.length);
  const fitting = variants.filter((candidates) => !own(candidates).some((candidate) => candidate.types));
  if (variants.length === 0) return [{ path, keyword: 'anyOf', message: messages.noVariant }];
  if (fitting.length === 0) {
    const types = own(variants.flat()).flatMap((candidate) => candidate.types ?? []);
    return [wrongType(path, types)];
  }
  const tags = fitting.map((candidates) =>
    candidates.find((candidate) => candidate.values && candidate.path.length <= path.length + 1),
  );
  const tagPath = tags[0]?.path;
  if (fitting.length > 1 && tagPath && tags.every((tag) => String(tag?.path) === String(tagPath))) {
    const values = tags.flatMap((tag) => tag?.values ?? []);
    return [wrongValue(tagPath, values)];
  }
  const distance = (candidates: Candidate[]) =>
    candidates.reduce(
      (sum, { values, path: at }) => sum + (values?.length === 1 && at.length <= path.length + 1 ? 100 : 1),
      0,
    );
  return fitting.reduce((best, candidates) => (distance(candidates) < distance(best) ? candidates : best));
}

function locate(root: Json, pointer: string): { path: Path; value: Json | undefined } {
  const path: (string | number)[] = [];
  let value: Json | undefined = root;
  for (const segment of pointerSegments(pointer)) {
    path.push(isJsonObject(value) ? segment : Number(segment));
    value = childOf(value, segment);
  }
  return { path, value };
}

/** Turns the validator's flattened tree of errors into one plain problem for each place. */
export function toProblems(errors: OutputUnit[], root: Json, schemaAt: SchemaAt): SchemaProblem[] {
  let next = 0;

  function readUnder(prefix: string): Candidate[] {
    const candidates: Candidate[][] = [];
    // The error of a `false` schema has no place in the schema: it belongs with the error before it.
    const belongs = (error: OutputUnit) => error.keyword === 'false' || `${error.keywordLocation}/`.startsWith(prefix);
    for (let error = errors[next]; error && belongs(error); error = errors[next]) {
      next++;
      candidates.push(read(error));
    }
    return candidates.flat();
  }

  function read(error: OutputUnit): Candidate[] {
    const { keyword, keywordLocation } = error;
    const { path, value } = locate(root, error.instanceLocation);
    const schema = keyword === 'false' ? {} : schemaAt(keywordLocation);
    if (keyword === 'propertyNames') {
      return readUnder(`${keywordLocation}/`).map(({ path, message }) => ({
        path,
        keyword,
        message: messages.badName(message),
      }));
    }
    if (/^(?:min|max)?contains$/i.test(keyword)) readUnder(keywordLocation.replace(/\w+$/, 'contains/'));
    if (keyword !== 'anyOf' && keyword !== 'oneOf') return describe(error, schema, path, value);
    const variants = [schema[keyword]].flat().map((_, index) => readUnder(`${keywordLocation}/${index}/`));
    if (keyword === 'oneOf' && !error.error.includes('(0 ')) return [{ path, keyword, message: messages.manyVariants }];
    return likeliestVariant(
      path,
      variants.filter((candidates) => candidates.length > 0),
    );
  }

  const byPlace = new Map<string, SchemaProblem>();
  for (const { path, keyword, message } of readUnder('#')) {
    const place = JSON.stringify(path);
    if (!byPlace.has(place)) byPlace.set(place, { path, keyword, message });
  }
  return [...byPlace.values()];
}
