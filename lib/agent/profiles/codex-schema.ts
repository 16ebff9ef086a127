/** Codex reads a schema into a smaller language of its own, and makes a large one smaller still. */
import * as z from 'zod';
import type { Difference } from '../../contract/clients';
import { SCHEMA_TYPES } from '../../contract/schema/keywords';
import type { Text } from '../../contract/text';
import {
  asText,
  isJsonObject,
  isSameJson,
  type Json,
  type JsonObject,
  mapValues,
  objectOr,
  stringifyJson,
} from '../../contract/values/json';
import { pointerSegments } from '../../contract/values/path';
import { ofTool } from './differences';
import { found } from './profile';
import { isCount, isString, isStringList } from './shapes';

const LARGEST_BYTES = 5000;
const DEEPEST_KEPT = 3;
const UNIONS = ['anyOf', 'oneOf', 'allOf'];
const TABLES = ['$defs', 'definitions'];
const STRING = { type: 'string' };

/** A schema without a type gets the first of these for which it has a keyword. */
const GUESSES = Object.entries({
  object: ['properties', 'required', 'additionalProperties'],
  array: ['items', 'prefixItems'],
  string: ['enum', 'format'],
  number: ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
});

/** The keywords that are copied. Any other value for one of them costs the tool. */
const COPIED = new Map<string, (value: Json) => boolean>([
  ['$ref', isString],
  ['description', isString],
  ['enum', Array.isArray],
  ['required', isStringList],
  ['minItems', isCount],
  ['encrypted', (value) => value === false],
]);

/** The removed keywords that tell a model which values to send. */
const INFORMATIVE = new Set(
  `description default examples format pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum
  multipleOf minItems maxItems uniqueItems prefixItems contains minProperties maxProperties patternProperties
  dependentRequired dependentSchemas dependencies not if nullable deprecated propertyNames example
  contentEncoding contentMediaType contentSchema unevaluatedItems unevaluatedProperties`.split(/\s+/),
);

const NUMBER_FORMATS: Json[] = ['int32', 'int64', 'float', 'double'];

let zodFormats: { format?: string; pattern?: string }[] | undefined;

/** Zod writes a long pattern beside a format, which tells a model nothing that the format does not. */
function spellsOutFormat({ format, pattern }: JsonObject): boolean {
  zodFormats ??= [
    z.iso.date(),
    z.iso.datetime(),
    z.iso.datetime({ offset: true }),
    z.iso.duration(),
    z.email(),
    z.uuid(),
    z.guid(),
    z.ipv4(),
    z.ipv6(),
  ].map((type) => z.toJSONSchema(type));
  return zodFormats.some((known) => known.format === format && known.pattern === pattern);
}

class Unreadable extends Error {}

/** A copy of a simplified schema, with each schema directly inside it changed. */
function mapChildren(schema: JsonObject, change: (child: JsonObject) => JsonObject): JsonObject {
  const each = (child: Json) => (isJsonObject(child) ? change(child) : child);
  return mapValues(schema, (value, keyword) => {
    if (keyword === 'properties' || TABLES.includes(keyword)) return mapValues(objectOr(value), each);
    if (UNIONS.includes(keyword)) return (value as Json[]).map(each);
    return keyword === 'items' || keyword === 'additionalProperties' ? each(value) : value;
  });
}

/** The table and the name that a reference leads into. */
function definitionOf({ $ref }: JsonObject): [string, string] | undefined {
  const [table = '', name] = isString($ref) && $ref.startsWith('#/') ? pointerSegments($ref) : [];
  return TABLES.includes(table) && name !== undefined ? [table, name] : undefined;
}

/** Whether losing a keyword costs nothing: its value says next to nothing, or the description has it. */
function isHarmless(keyword: string, value: Json, description: Json | undefined): boolean {
  if (value === null || value === false || value === '') return true;
  if (keyword === 'minLength' ? Number(value) <= 1 : keyword === 'format' && NUMBER_FORMATS.includes(value))
    return true;
  if (typeof value === 'number' && Math.abs(value) >= Number.MAX_SAFE_INTEGER) return true;
  if (!isString(description)) return false;
  if (typeof value === 'number')
    return description.match(/-?\d+(?:\.\d+)?/g)?.some((n) => Math.abs(+n) === Math.abs(value)) ?? false;
  return [value].flat().every((each) => description.toLowerCase().includes(asText(each).toLowerCase()));
}

/** Whether an object's description and required keys say all that its `propertyNames` does. */
function namesItsKeys({ propertyNames, description, required }: JsonObject, root: JsonObject): boolean {
  const [table, name = ''] = definitionOf(objectOr(propertyNames)) ?? [];
  const keys = objectOr(table ? objectOr(root[table])[name] : propertyNames);
  const known = [description, required].flat().filter(isString).join(' ');
  return Object.entries(keys).every(
    ([keyword, value]) => ['type', 'title', 'description'].includes(keyword) || isHarmless(keyword, value, known),
  );
}

function referencesIn(value: Json): [string, string][] {
  if (typeof value !== 'object' || value === null) return [];
  const own = isJsonObject(value) ? definitionOf(value) : undefined;
  return [...(own ? [own] : []), ...Object.values(value).flatMap(referencesIn)];
}

function simplifyRoot(root: JsonObject) {
  const removed: string[] = [];
  const guessed: string[] = [];
  const references: [string, string][] = [];
  let isInDefinition = false;
  let lacksType = false;

  function readKeyword(keyword: string, value: Json, place: string): Json | undefined {
    const here = place ? `${place}.${keyword}` : keyword;
    const inside = (step: string) => (place ? `${place}.${step}` : step);
    const demand = (condition: boolean) => {
      if (!condition) throw new Unreadable(here);
    };
    if (value === null) return undefined;
    if (keyword === 'items') return simplify(value, `${place}[]`);
    if (keyword === 'additionalProperties') return typeof value === 'boolean' ? value : simplify(value, inside('*'));
    if (UNIONS.includes(keyword)) {
      demand(Array.isArray(value));
      return (value as Json[]).map((branch) => simplify(branch, place));
    }
    if (keyword === 'properties') demand(isJsonObject(value));
    if (keyword === 'properties' || TABLES.includes(keyword)) {
      return isJsonObject(value) ? mapValues(value, (child, name) => simplify(child, inside(name))) : undefined;
    }
    const isReadable = COPIED.get(keyword);
    if (isReadable) demand(isReadable(value));
    return isReadable && value;
  }

  function simplify(source: Json, place: string): JsonObject {
    if (typeof source === 'boolean') {
      if (source) guessed.push(place);
      return STRING;
    }
    if (!isJsonObject(source)) throw new Unreadable(place);
    const { type, ...schema }: JsonObject = 'const' in source ? { ...source, enum: [source.const ?? null] } : source;
    const has = (keyword: string) => keyword in schema;
    const declared = [type ?? []].flat().filter((name) => SCHEMA_TYPES.includes(name));
    const standsAlone = ['$ref', ...UNIONS].some(has);
    if (standsAlone && !declared.length && type !== undefined && type !== null) throw new Unreadable(`${place}.type`);
    const guess = declared.length || standsAlone ? undefined : GUESSES.find(([, keywords]) => keywords.some(has))?.[0];
    const types = guess ? [guess] : declared;
    if (guess === 'string' && Array.isArray(schema.enum) && !schema.enum.every(isString)) guessed.push(place);
    // Codex removes "prefixItems" and reads "items": false as strings, so a closed tuple becomes a list of strings.
    const members = schema.items === false && Array.isArray(schema.prefixItems) ? schema.prefixItems : [];
    if (members.some((member) => objectOr(member).type !== 'string')) guessed.push(`${place}[]`);

    const simple: JsonObject = types.length ? { type: types.length > 1 ? types : (types[0] as Json) } : {};
    if (types.includes('object') && !has('properties')) schema.properties = {};
    if (types.includes('array') && !has('items')) schema.items = true;
    for (const [keyword, value] of Object.entries(schema)) {
      const kept = types.length || standsAlone ? readKeyword(keyword, value, place) : undefined;
      // In a definition, even a reference under a removed keyword keeps its target.
      if (kept === undefined && isInDefinition && (types.length || standsAlone))
        references.push(...referencesIn(value));
      if (kept !== undefined) simple[keyword] = kept;
      else if (
        INFORMATIVE.has(keyword) &&
        !(keyword === 'pattern' && isString(schema.format) && spellsOutFormat(schema)) &&
        !(keyword === 'propertyNames' && types.length && namesItsKeys(schema, root)) &&
        !isHarmless(keyword, value, types.length || standsAlone ? schema.description : '')
      ) {
        removed.push(place ? `${place}.${keyword}` : keyword);
        lacksType ||= !types.length && !standsAlone;
      }
    }
    const reference = definitionOf(simple);
    if (reference) references.push(reference);
    return simple;
  }

  const { $defs: _defs, definitions: _definitions, ...own } = root;
  const schema = simplify({ ...own, properties: own.properties ?? {} }, '');
  isInDefinition = true;
  const tables = new Map<string, Map<string, Json>>();
  // Only the definitions that something leads to are read. Reading one may add references to this loop.
  for (const [table, name] of references) {
    const [all, kept] = [objectOr(root[table]), tables.get(table) ?? new Map()];
    if (!Object.hasOwn(all, name) || kept.has(name)) continue;
    tables.set(table, kept.set(name, simplify(all[name] as Json, name)));
  }
  for (const [table, kept] of tables) schema[table] = Object.fromEntries(kept);
  return { schema, removed, lacksType, guessed };
}

function withoutDescriptions({ description: _, ...schema }: JsonObject): JsonObject {
  return mapChildren(schema, withoutDescriptions);
}

function withoutDefinitions({ $defs: _defs, definitions: _definitions, ...root }: JsonObject): JsonObject {
  const unlinked = (schema: JsonObject): JsonObject => (definitionOf(schema) ? {} : mapChildren(schema, unlinked));
  return unlinked(root);
}

function withoutDepth(schema: JsonObject, depth = 0): JsonObject {
  const isNested = ['properties', 'items', 'additionalProperties', '$ref', ...UNIONS].some((name) => name in schema);
  return depth >= DEEPEST_KEPT && isNested ? {} : mapChildren(schema, (child) => withoutDepth(child, depth + 1));
}

function withoutUnions(schema: JsonObject): JsonObject {
  return UNIONS.some((keyword) => keyword in schema) ? {} : mapChildren(schema, withoutUnions);
}

/** Taken in turn, for as long as the schema is too large. */
const COMPACTIONS: [(schema: JsonObject) => JsonObject, Text][] = [
  [withoutDescriptions, { en: 'every description', zh: '所有描述' }],
  [withoutDefinitions, { en: 'its $defs', zh: '$defs' }],
  [withoutDepth, { en: 'what is nested three levels deep', zh: '嵌套三层及以上的内容' }],
  [withoutUnions, { en: 'its unions', zh: '联合类型' }],
];

/** There is no `schema` if Codex cannot read it. */
export function codexSchema(source: JsonObject): { schema?: JsonObject; differences: Difference[] } {
  try {
    const { removed, lacksType, guessed, ...simple } = simplifyRoot(source);
    let { schema } = simple;
    const steps: Text[] = [];
    for (const [compact, words] of COMPACTIONS) {
      if (Buffer.byteLength(stringifyJson(schema)) <= LARGEST_BYTES) break;
      const smaller = compact(schema);
      if (!isSameJson(smaller, schema)) steps.push(words);
      schema = smaller;
    }
    const differences = found(
      steps.length > 0 && ofTool.schemaCompacted(LARGEST_BYTES, steps),
      guessed.length > 0 && ofTool.typeGuessed(guessed),
      removed.length > 0 && ofTool.keywordsRemoved(removed, lacksType),
    );
    return {
      schema,
      differences: differences.length || isSameJson(schema, source) ? differences : [ofTool.schemaRespelled],
    };
  } catch (error) {
    if (error instanceof Unreadable) return { differences: [ofTool.invalidSchema(error.message)] };
    throw error;
  }
}
