import { isDeepStrictEqual } from 'node:util';
import { digest } from '../../config/launch/digest';
import { isJsonObject, type Json, type JsonObject, objectOr } from '../../contract/values/json';
import { pointedAt } from '../../contract/values/path';
import { propertyName } from './names';
import { modernKeywords } from './schema-keywords';
import { flattenRoot, hasRootUnion } from './schema-root';

export type SchemaChange = 'keywords' | 'references' | 'rootUnion' | 'rootType';

export interface ModelSchema {
  schema: JsonObject;
  /** The server's name for each property that was renamed. */
  realNames: Map<string, string>;
  changes: Set<SchemaChange>;
  /** The keywords that had to be respelled or left out. */
  invalidKeywords: Set<string>;
}

const DEEPEST = 64;
const HOLDS_ONE = new Set(
  'items additionalProperties unevaluatedProperties unevaluatedItems propertyNames contains not if then else'.split(
    ' ',
  ),
);
const HOLDS_LIST = new Set(['anyOf', 'oneOf', 'allOf', 'prefixItems']);
const HOLDS_MAP = new Set(['$defs', 'definitions', 'patternProperties']);

function mapEntries(object: Json, change: (name: string, value: Json) => [string, Json]): JsonObject {
  return Object.fromEntries(Object.entries(object as JsonObject).map(([name, value]) => change(name, value)));
}

/** Rewrites any input schema, however faulty, into one that model APIs accept. */
export function schemaForModel(original: unknown): ModelSchema {
  const root = objectOr(original);
  const realNames = new Map<string, string>();
  const changes = new Set<SchemaChange>();
  const invalidKeywords = new Set<string>();
  const hoisted = new Map<string, Json>();

  function rename(name: string): string {
    const legal = propertyName(name);
    if (legal !== name) realNames.set(legal, name);
    return legal;
  }

  function renameAll(names: Json): string[] {
    return [...new Set([names].flat().filter((name) => typeof name === 'string'))].map(rename);
  }

  function property(name: string, schema: Json, depth: number): [string, Json] {
    const [legal, rewritten] = [rename(name), rewrite(schema, depth)];
    if (legal === name || !isJsonObject(rewritten)) return [legal, rewritten];
    return [legal, { ...rewritten, description: `${JSON.stringify(name)}. ${rewritten.description ?? ''}`.trim() }];
  }

  /** A pointer into the middle of the schema may not survive the rewriting, so its target moves to `$defs`. */
  function reference(pointer: string): string | undefined {
    const target = pointedAt(root, pointer);
    const isSchema = isJsonObject(target) || typeof target === 'boolean';
    if (isSchema && /^#(?:\/(?:\$defs|definitions)\/[^/]+)?$/.test(pointer)) return pointer;
    changes.add('references');
    if (!isSchema) return undefined;
    const name = `ref_${digest(pointer, 8)}`;
    if (!hoisted.has(name)) hoisted.set(name, target);
    return `#/$defs/${name}`;
  }

  function keyword(name: string, value: Json, depth: number): Json | undefined {
    if (HOLDS_ONE.has(name)) return rewrite(value, depth);
    if (HOLDS_LIST.has(name)) return (value as Json[]).map((part) => rewrite(part, depth));
    if (HOLDS_MAP.has(name)) return mapEntries(value, (key, part) => [key, rewrite(part, depth)]);
    if (name === 'properties') return mapEntries(value, (key, part) => property(key, part, depth));
    if (name === 'dependentSchemas') return mapEntries(value, (key, part) => [rename(key), rewrite(part, depth)]);
    if (name === 'dependentRequired') return mapEntries(value, (key, names) => [rename(key), renameAll(names)]);
    if (name === 'required') return renameAll(value);
    if (name === '$ref') return reference(value as string);
    return name === '$schema' || name === '$id' ? undefined : value;
  }

  function rewrite(schema: Json, depth: number): Json {
    if (typeof schema === 'boolean') return schema;
    const modern = isJsonObject(schema) && depth < DEEPEST ? modernKeywords(schema) : {};
    if (!isDeepStrictEqual(modern, schema)) {
      changes.add('keywords');
      for (const [name, value] of Object.entries(objectOr(schema)))
        if (!isDeepStrictEqual(modern[name], value)) invalidKeywords.add(name);
    }
    const entries = Object.entries(modern).map(([name, value]) => [name, keyword(name, value, depth + 1)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  let schema = rewrite(root, 0) as JsonObject;
  // Rewriting a target may hoist more, which this loop then also visits.
  for (const [name, target] of hoisted) hoisted.set(name, rewrite(target, 1));
  if (hoisted.size) schema.$defs = { ...(schema.$defs as JsonObject), ...Object.fromEntries(hoisted) };
  if (hasRootUnion(schema)) {
    changes.add('rootUnion');
    schema = flattenRoot(schema);
  }
  if (schema.type !== 'object') changes.add('rootType');
  return {
    schema: { ...schema, type: 'object', properties: schema.properties ?? {} },
    realNames,
    changes,
    invalidKeywords,
  };
}

/** The model's arguments under the server's names. A changed name holds a digest, so no other key is mistaken for it. */
export function restoreNames<Value extends Json>(value: Value, realNames: Map<string, string>): Value {
  if (realNames.size === 0 || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => restoreNames(item, realNames)) as Value;
  return mapEntries(value, (name, item) => [realNames.get(name) ?? name, restoreNames(item, realNames)]) as Value;
}
