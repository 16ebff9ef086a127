import { digest } from '../../config/launch/digest';
import {
  isJsonObject,
  isSameJson,
  type Json,
  type JsonObject,
  sortedKeys,
  stringifyJson,
} from '../../contract/values/json';
import { pointedAt, valueAt } from '../../contract/values/path';

/** A schema with its `$ref`s followed, so it may hold itself, and with one spelling for what drafts spell differently. */
export interface SchemaNode {
  id: number;
  /** The keywords that limit a value and hold no schema. */
  rules: JsonObject;
  /** Those that only describe it. */
  notes: JsonObject;
  /** Subschemas by keyword, and then by name or position. A keyword's only one has the name ''. */
  children: Map<string, Map<string, SchemaNode>>;
}

export const JSON_TYPES = ['null', 'boolean', 'number', 'string', 'array', 'object'];

const keywords = (list: string) => new Set(list.split(' '));
const ONE_SCHEMA = keywords(
  'items additionalProperties propertyNames contains not if then else unevaluatedItems unevaluatedProperties',
);
const SCHEMA_LIST = keywords('allOf anyOf oneOf prefixItems');
const SCHEMA_MAP = keywords('properties patternProperties dependentSchemas dependencies');
const NOTES = keywords(
  'title description markdownDescription default example examples deprecated readOnly writeOnly $comment enumNames enumDescriptions',
);
const BOOKKEEPING = keywords('$schema $id $defs definitions discriminator nullable additionalItems');
/** With one of these below the root, a `$ref` may mean something other than a path from the root. */
const OPENS_SCOPE = /"\$(?:id|anchor|(?:dynamic|recursive)(?:Anchor|Ref))":["t]/;
const REFERENCES = ['$ref', '$dynamicRef', '$recursiveRef'];

let nextId = 0;

/** The same text for values that are the same, whatever the order of their fields. */
export function canonical(value: Json): string {
  return stringifyJson(sortedKeys(value));
}

function asSet(values: Json[]): Json[] {
  const byText = new Map(values.map((value) => [canonical(value), value]));
  return [...byText.keys()].sort().map((text) => byText.get(text) ?? null);
}

/** Rewrites the spellings of draft 4, draft 7 and OpenAPI as those of 2020-12. */
function modernised(written: JsonObject): JsonObject {
  const schema = { ...written };
  // Go writes `false` this way.
  if (schema.not === true || isSameJson(schema.not, {})) return { type: [] };
  if (schema.type !== undefined) schema.type = asSet([schema.type, schema.nullable === true ? 'null' : []].flat());
  if (schema.const !== undefined && schema.enum === undefined) {
    schema.enum = [schema.const];
    delete schema.const;
  }
  if (Array.isArray(schema.enum)) schema.enum = asSet(schema.enum);
  // Pydantic leaves a tag that has a default out of `required`, but refuses a value without it.
  const tag = valueAt(schema, ['discriminator', 'propertyName']);
  const required = [schema.required ?? [], typeof tag === 'string' ? tag : []].flat();
  if (required.length > 0) schema.required = asSet(required);
  else delete schema.required;
  for (const [bound, exclusive] of [
    ['minimum', 'exclusiveMinimum'],
    ['maximum', 'exclusiveMaximum'],
  ] as const) {
    if (typeof schema[exclusive] !== 'boolean') continue;
    const limit = schema[exclusive] ? schema[bound] : undefined;
    delete schema[limit === undefined ? exclusive : bound];
    if (limit !== undefined) schema[exclusive] = limit;
  }
  if (Array.isArray(schema.items))
    return { ...schema, prefixItems: schema.items, items: schema.additionalItems ?? true };
  return schema;
}

export function readSchema(root: Json): SchemaNode {
  const nodes = new Map<Json, SchemaNode>();
  const text = JSON.stringify(isJsonObject(root) ? { ...root, $id: undefined } : root);
  // Such a reference is not followed, so it counts as changed when anything in the schema has.
  const scope = OPENS_SCOPE.test(text) ? digest(canonical(root)) : undefined;

  function target(reference: Json): Json | undefined {
    return scope === undefined && typeof reference === 'string' ? pointedAt(root, reference) : undefined;
  }

  function subschemas(keyword: string, value: Json): [string, Json][] | undefined {
    if (ONE_SCHEMA.has(keyword)) return [['', value]];
    if (SCHEMA_LIST.has(keyword) && Array.isArray(value)) return Object.entries(value);
    if (SCHEMA_MAP.has(keyword) && isJsonObject(value)) return Object.entries(value);
    const referred = keyword === '$ref' ? target(value) : undefined;
    return referred === undefined ? undefined : [['', referred]];
  }

  function nodeFor(schema: Json): SchemaNode {
    const node = nodes.get(schema) ?? { id: nextId++, rules: Object.create(null), notes: {}, children: new Map() };
    nodes.set(schema, node);
    return node;
  }

  const top = nodeFor(root);
  // The map grows as it is read, so a long chain of references needs no deep stack.
  for (const [schema, node] of nodes) {
    if (schema === true) continue;
    const fields = isJsonObject(schema) ? modernised(schema) : schema === false ? { type: [] } : { schema };
    for (const [keyword, value] of Object.entries(fields)) {
      const inside = subschemas(keyword, value);
      if (inside) node.children.set(keyword, new Map(inside.map(([name, each]) => [name, nodeFor(each)])));
      else if (NOTES.has(keyword) || keyword.startsWith('x-')) node.notes[keyword] = value;
      else if (REFERENCES.includes(keyword)) node.rules[keyword] = [value, scope ?? null];
      else if (!BOOKKEEPING.has(keyword)) node.rules[keyword] = value;
    }
  }
  return top;
}

export function childrenOf(node: SchemaNode, keyword: string): SchemaNode[] {
  return [...(node.children.get(keyword)?.values() ?? [])];
}

export function keywordsOf({ rules, children }: SchemaNode): string[] {
  return [...Object.keys(rules), ...children.keys()];
}

/** Whether two schemas, or just these keywords of theirs, are written alike but for their notes. */
export function isWrittenAlike(first: SchemaNode, second: SchemaNode, spend: () => void, only?: string[]): boolean {
  const seen = new Set<string>();
  const pairs: [SchemaNode, SchemaNode, string[]?][] = [[first, second, only]];
  for (const [a, b, compared = [...keywordsOf(a), ...keywordsOf(b)]] of pairs) {
    for (const keyword of new Set(compared)) {
      const [ours, theirs] = [a.children.get(keyword), b.children.get(keyword)];
      if (!isSameJson(a.rules[keyword], b.rules[keyword]) || ours?.size !== theirs?.size) return false;
      for (const [name, child] of ours ?? []) {
        spend();
        const other = theirs?.get(name);
        if (!other) return false;
        if (!seen.has(`${child.id} ${other.id}`)) pairs.push([child, other]);
        seen.add(`${child.id} ${other.id}`);
      }
    }
  }
  return true;
}
