import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, type Json, type JsonObject, listOr } from '../../contract/values/json';
import { pointedAt } from '../../contract/values/path';

interface Fields {
  properties: Map<string, Json>;
  required: string[];
  /** The required fields of each alternative. */
  choices: string[][];
}

function mergeProperties(parts: Fields[], combiner: 'allOf' | 'anyOf'): Map<string, Json> {
  const versions = new Map<string, Json[]>();
  for (const [name, schema] of parts.flatMap((part) => [...part.properties])) {
    const known = versions.get(name) ?? [];
    if (!known.some((other) => isDeepStrictEqual(other, schema))) versions.set(name, [...known, schema]);
  }
  return new Map([...versions].map(([name, all]) => [name, all.length > 1 ? { [combiner]: all } : (all[0] ?? {})]));
}

function oneOfFields(variants: Fields[]): Fields {
  const required = variants[0]?.required.filter((name) => variants.every((other) => other.required.includes(name)));
  return {
    properties: mergeProperties(variants, 'anyOf'),
    required: required ?? [],
    choices: variants.map((variant) => variant.required),
  };
}

function fieldsOf(schema: Json | undefined, root: JsonObject, found: Map<Json, Fields>): Fields {
  const none: Fields = { properties: new Map(), required: [], choices: [] };
  if (!isJsonObject(schema)) return none;
  const known = found.get(schema);
  if (known) return known;
  // A reference back to a schema that is still being read adds nothing.
  found.set(schema, none);
  const fieldsOfEach = (list: Json | undefined) => listOr(list).map((part) => fieldsOf(part, root, found));
  const parts: Fields[] = [
    {
      properties: new Map(Object.entries(schema.properties ?? {})),
      required: (schema.required ?? []) as string[],
      choices: [],
    },
    fieldsOf(typeof schema.$ref === 'string' ? pointedAt(root, schema.$ref) : undefined, root, found),
    ...fieldsOfEach(schema.allOf),
    oneOfFields(fieldsOfEach(schema.anyOf)),
    oneOfFields(fieldsOfEach(schema.oneOf)),
  ];
  const fields = {
    properties: mergeProperties(parts, 'allOf'),
    required: [...new Set(parts.flatMap((part) => part.required))],
    choices: [...new Set(parts.flatMap((part) => part.choices))],
  };
  found.set(schema, fields);
  return fields;
}

export function hasRootUnion(schema: JsonObject): boolean {
  return ['anyOf', 'oneOf', 'allOf', '$ref'].some((keyword) => keyword in schema);
}

/** One object with the fields of every part. Its description says what the alternatives were. */
export function flattenRoot(schema: JsonObject): JsonObject {
  const { anyOf: _any, oneOf: _one, allOf: _all, $ref: _ref, ...flat } = schema;
  const { properties, required, choices } = fieldsOf(schema, schema, new Map());
  const sets = [...new Set(choices.map((names) => `(${names.join(', ')})`))];
  const hint = sets.length > 1 ? `Give the fields of one of these sets: ${sets.join(' or ')}.` : '';
  const description = [flat.description, hint].filter(Boolean).join(' ');
  return { ...flat, ...(description && { description }), properties: Object.fromEntries(properties), required };
}
