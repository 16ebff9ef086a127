import fc from 'fast-check';
import { digest } from '../../config/launch/digest';
import { type SchemaProblem, validateValue } from '../../contract/schema/validate';
import { isJsonObject, type Json, type JsonObject, listOr, objectOr, stringifyJson } from '../../contract/values/json';
import { childOf } from '../../contract/values/path';
import { mapInSlices, pace } from '../../mcp/waiting';
import { type Shape, type ShapesOf, shapeReader, typeOfShape, typeOfValue } from './shapes';
import {
  countsOf,
  namedValues,
  numberVariants,
  textVariants,
  typicalNumber,
  typicalText,
  type Variant,
  wrongTypes,
} from './values';

/** One call to make. */
export interface Input {
  arguments: JsonObject;
  /** The parameter in which it differs from the first call, if it is only one. */
  field?: string;
  isTolerable?: boolean;
}

export interface InputOptions {
  tool: string;
  seed: number;
  /** Calls that are known to succeed, the best first. */
  known: JsonObject[];
  /** A tool that changes things is not asked to do so a million times. */
  isReadOnly: boolean;
  /** A tool that deletes gets no blank path or pattern, which may stand for a whole folder. */
  deletes?: boolean;
}

const MOST_INPUTS = 200;
const MIXED_INPUTS = 12;
const MOST_FIELDS = 60;
const MOST_NAMED_VALUES = 12;
const DEEPEST_VARIED = 4;
const DEEPEST_FILLED = 10;
/** Bounds the work on a schema that is wide, deep or recursive. */
const MOST_VALUES_MADE = 3000;
const LONGEST_LIST = 1000;
const MOST_LIST_CHARACTERS = 50_000;
const NAMES_A_PLACE = /path|dir|folder|file|glob|pattern|prefix/i;

const requiredOf = (shape: Shape) => listOr(shape.required).map(String);
const without = (object: JsonObject, name: string) =>
  Object.fromEntries(Object.entries(object).filter(([other]) => other !== name));

/** The fields that are varied, the required ones first. */
function fieldsOf(shape: Shape): [name: string, schema: Json | undefined][] {
  const names = new Set([...requiredOf(shape), ...Object.keys(objectOr(shape.properties))]);
  return [...names].slice(0, MOST_FIELDS).map((name) => [name, childOf(shape.properties, name)]);
}

/** Makes values for the parts of one schema. An awkward one takes seconds, so it pauses for other requests. */
class ValueMaker {
  readonly shapesOf: ShapesOf;
  readonly #options: InputOptions;
  readonly #beingFilled: unknown[] = [];
  #allowance = MOST_VALUES_MADE;

  constructor(schema: Json, options: InputOptions) {
    this.shapesOf = shapeReader(schema);
    this.#options = options;
  }

  /** An unremarkable value, with only what is required in it. */
  async typical(schema: Json | undefined, name: string, depth: number): Promise<Json> {
    await pace();
    const [shape = {}] = this.shapesOf(schema);
    const [named] = namedValues(shape);
    if (named !== undefined) return named;
    if (depth > DEEPEST_FILLED || this.#allowance-- < 0) return null;
    switch (typeOfShape(shape)) {
      case 'object': {
        // An object that requires more of its own kind has no end, and its levels multiply.
        if (this.#beingFilled.filter((outer) => outer === shape.properties).length > 1 && depth > DEEPEST_VARIED)
          return null;
        this.#beingFilled.push(shape.properties);
        return this.filled(shape, requiredOf(shape), depth).finally(() => this.#beingFilled.pop());
      }
      case 'array': {
        const { least, most } = countsOf(shape.minItems, shape.maxItems);
        const wanted = Math.max(least, listOr(shape.prefixItems).length, Number(depth < DEEPEST_VARIED));
        return this.#list(shape, Math.min(wanted, most ?? LONGEST_LIST), name, depth);
      }
      case 'integer':
      case 'number':
        return typicalNumber(shape);
      case 'boolean':
        return false;
      case 'null':
        return null;
      default:
        return typicalText(shape, name, this.#options.seed);
    }
  }

  async filled(shape: Shape, names: string[], depth: number): Promise<JsonObject> {
    const fields: [string, Json][] = [];
    for (const name of names) fields.push([name, await this.typical(childOf(shape.properties, name), name, depth + 1)]);
    return Object.fromEntries(fields);
  }

  /** Copies of an object that each differ from it in one field. */
  async fieldVariants(shape: Shape, object: JsonObject, depth: number) {
    const copies: (Variant<JsonObject> & { field: string })[] = [];
    for (const [field, schema] of fieldsOf(shape)) {
      const isOptional = !requiredOf(shape).includes(field);
      const changed = [
        { value: null, isTolerable: isOptional },
        ...(await this.#variants(schema, object, field, depth + 1)),
      ];
      copies.push({ field, value: without(object, field) });
      for (const variant of changed) {
        copies.push({ ...variant, field, value: { ...object, [field]: variant.value } });
        await pace();
      }
    }
    return copies;
  }

  async #variants(schema: Json | undefined, parent: Json, name: string, depth: number, place: string | number = name) {
    const present = childOf(parent, place);
    const all: Variant[] = [];
    for (const [position, shape] of this.shapesOf(schema).entries()) {
      const type = typeOfShape(shape);
      if (type === 'null' || depth > DEEPEST_VARIED || this.#allowance < 0) continue;
      const isPresent = position === 0 && typeOfValue(present) === type.replace('integer', 'number');
      const value = isPresent ? (present as Json) : await this.typical(shape, name, depth);
      const named = namedValues(shape).slice(0, MOST_NAMED_VALUES);
      const variants = [
        ...[value, ...named].map((each) => ({ value: each })),
        ...(await this.#edges(shape, value, name, depth)),
        ...wrongTypes(type),
      ];
      this.#allowance -= variants.length;
      all.push(...variants);
    }
    return all;
  }

  async #edges(shape: Shape, value: Json, name: string, depth: number): Promise<Variant[]> {
    if (shape.enum || shape.const !== undefined) return [{ value: typeof value === 'number' ? -1 : 'probe' }];
    if (Array.isArray(value)) return this.#listEdges(shape, value, name, depth);
    if (isJsonObject(value)) return [{ value: {} }, ...(await this.fieldVariants(shape, value, depth))];
    if (typeof value === 'number') return numberVariants(shape, this.#options.isReadOnly ? 1_000_000 : 1000);
    if (typeof value === 'boolean') return [{ value: !value }];
    const sparesBlank = this.#options.deletes && NAMES_A_PLACE.test(name);
    return textVariants(shape, this.#options.tool).filter((text) => !sparesBlank || String(text.value).trim() !== '');
  }

  async #listEdges(shape: Shape, list: Json[], name: string, depth: number): Promise<Variant[]> {
    const { least, most } = countsOf(shape.minItems, shape.maxItems);
    const many = most === undefined ? [this.#options.isReadOnly ? 100 : 10] : [most, most + 1];
    const lengths = [0, least - 1, least, 2, ...many].filter((length) => length >= 0 && length <= LONGEST_LIST);
    const firsts = [{ value: null }, ...(await this.#variants(itemSchema(shape, 0), list, name, depth + 1, 0))];
    const resized: Variant[] = [];
    for (const length of lengths) resized.push({ value: await this.#list(shape, length, name, depth, list) });
    return [...resized, ...firsts.map((variant) => ({ ...variant, value: [variant.value, ...list.slice(1)] }))];
  }

  async #list(shape: Shape, length: number, name: string, depth: number, start: Json[] = []): Promise<Json[]> {
    const list = start.slice(0, length);
    let room = MOST_LIST_CHARACTERS;
    for (let index = list.length; index < length && room > 0; index++) {
      const schema = itemSchema(shape, index);
      const isLikeFirst = index > 0 && schema === itemSchema(shape, 0);
      const item = isLikeFirst ? (list[0] as Json) : await this.typical(schema, name, depth + 1);
      list.push(isLikeFirst && shape.uniqueItems ? another(item, this.shapesOf(schema)[0], index) : item);
      room -= stringifyJson(item).length;
    }
    return list;
  }
}

const itemSchema = (shape: Shape, index: number) => childOf(shape.prefixItems, index) ?? shape.items;

function another(item: Json, shape: Shape | undefined, index: number): Json {
  if (shape?.enum) return childOf(shape.enum, index) ?? item;
  return typeof item === 'number' ? item + index : typeof item === 'string' ? `${item}${index}` : item;
}

/** What the schema has against these arguments. Undefined where it cannot be applied. */
export function problemsOf(schema: unknown, values: JsonObject): SchemaProblem[] | undefined {
  const { problems, unchecked } = validateValue(schema, values);
  return unchecked && problems.length === 0 ? undefined : problems;
}

async function where(inputs: Input[], holds: (values: JsonObject) => unknown): Promise<Input[]> {
  return (await mapInSlices(inputs, (input) => (holds(input.arguments) ? [input] : []))).flat();
}

/** Valid calls that vary several fields at once, for faults that lie between two of them. */
async function mixtures(schema: Json, shape: Shape, singles: Input[], seed: number): Promise<Input[]> {
  const fits = (values: JsonObject) => problemsOf(schema, values)?.length === 0;
  const valid = await where(singles, fits);
  const choices = fieldsOf(shape).flatMap(([name]) => {
    const values = valid.flatMap((input) => (input.field === name ? [childOf(input.arguments, name)] : []));
    const present = values.filter((value) => value !== undefined);
    return present.length > 0 ? [[name, fc.constantFrom(...present)] as const] : [];
  });
  if (choices.length < 2) return [];
  const requiredKeys = choices.map(([name]) => name).filter((name) => requiredOf(shape).includes(name));
  const mixture = fc.record(Object.fromEntries(choices), { requiredKeys, noNullPrototype: true });
  const mixed = fc
    .sample(mixture, { seed, numRuns: MIXED_INPUTS })
    .map((values) => ({ arguments: values as JsonObject }));
  return where(mixed, fits);
}

function distinct(inputs: Input[], seen: Set<string>): Promise<Input[]> {
  return where(inputs, (values) => {
    const text = digest(stringifyJson(Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1))));
    return !seen.has(text) && seen.add(text);
  });
}

/** A call, with a made-up value for each required parameter that it lacks. */
export async function completed(schema: Json, values: JsonObject, seed: number): Promise<JsonObject> {
  if (!problemsOf(schema, values)?.length) return values;
  const maker = new ValueMaker(schema, { tool: '', seed, known: [], isReadOnly: false });
  const [shape = {}] = maker.shapesOf(schema);
  return { ...(await maker.filled(shape, requiredOf(shape), 0)), ...values };
}

/** The calls for one tool. The first is the likeliest to succeed, and most others differ from it in one place. */
export async function inputsFor(schema: Json, options: InputOptions): Promise<Input[]> {
  const { seed, known } = options;
  const maker = new ValueMaker(schema, options);
  const shapes = maker.shapesOf(schema);
  const wholes: JsonObject[] = [...known];
  const singles: Input[] = [];
  for (const [position, shape] of shapes.entries()) {
    const names = fieldsOf(shape).map(([name]) => name);
    const start = (position === 0 && known[0]) || (await maker.filled(shape, requiredOf(shape), 0));
    const full = { ...(await maker.filled(shape, names, 0)), ...start };
    const optional = names.filter((name) => !requiredOf(shape).includes(name));
    const least = optional.reduce(without, start);
    wholes.push(start, least, full, ...optional.map((name) => without(full, name)));
    for (const { value, ...variant } of await maker.fieldVariants(shape, start, 0)) {
      singles.push({ ...variant, arguments: value });
    }
  }
  const [first = {}] = wholes;
  const seen = new Set<string>();
  const opening = await distinct([{ arguments: first }], seen);
  const varied = await distinct(singles, seen);
  const withUnknownField = { arguments: { ...first, probe: true }, isTolerable: true };
  const others = (await distinct([...wholes.map((values) => ({ arguments: values })), withUnknownField], seen)).slice(
    0,
    MOST_INPUTS / 4,
  );
  const room = Math.min(varied.length, MOST_INPUTS - MIXED_INPUTS - others.length - 1);
  const [kept = []] = fc.sample(fc.subarray(varied, { minLength: room, maxLength: room }), { seed, numRuns: 1 });
  const mixed = await distinct(await mixtures(schema, shapes[0] ?? {}, [...kept, ...alone(first)], seed), seen);
  return [...opening, ...kept, ...others, ...mixed];
}

/** The first call's own values, as choices for a mixture. */
function alone(first: JsonObject): Input[] {
  return Object.keys(first)
    .slice(0, MOST_FIELDS)
    .map((field) => ({ field, arguments: first }));
}
