import { isJsonObject, type Json, type JsonObject, listOr, stringifyJson, textOr } from '@/lib/contract/values/json';
import { childOf, pointerSegments } from '@/lib/contract/values/path';
import type { Notes } from './shape';

/** Schemas that all apply to one value, the most specific first. */
export type Parts = JsonObject[];

export type Resolve = (reference: string) => Json | undefined;

export function keyword(parts: Parts, name: string): Json | undefined {
  return parts.find((part) => part[name] !== undefined)?.[name];
}

function namedSchemas(root: Json): Map<string, Json> {
  const named = new Map<string, Json>();
  const pending = [root];
  for (const part of pending) {
    if (typeof part !== 'object' || part === null) continue;
    for (const child of Object.values(part)) pending.push(child);
    if (Array.isArray(part)) continue;
    if (typeof part.$id === 'string') named.set(part.$id, part);
    const anchor = textOr(part.$anchor ?? part.$dynamicAnchor);
    if (anchor) named.set(`#${anchor}`, part);
  }
  return named;
}

/** Follows pointers, anchors and ids inside the schema. Anything else is unknown, and never fetched. */
export function resolver(root: Json): Resolve {
  let named: Map<string, Json> | undefined;
  const byName = (name: string) => {
    named ??= namedSchemas(root);
    return named.get(name);
  };
  return (reference) => {
    const [base, fragment = ''] = reference.split('#');
    if (fragment && !fragment.startsWith('/')) return byName(`#${fragment}`);
    return pointerSegments(fragment).reduce(childOf, base ? byName(base) : root);
  };
}

/** The schemas with all that they bring in through `$ref` and `allOf`, each once. */
export function gather(schemas: (Json | undefined)[], resolve: Resolve): Parts {
  const parts = new Set<JsonObject>();
  const pending = schemas.toReversed();
  while (pending.length > 0) {
    const schema = pending.pop();
    if (!isJsonObject(schema) || parts.has(schema)) continue;
    parts.add(schema);
    for (const included of listOr(schema.allOf).toReversed()) pending.push(included);
    const reference = textOr(schema.$ref ?? schema.$dynamicRef ?? schema.$recursiveRef);
    if (reference) pending.push(resolve(reference));
  }
  return [...parts];
}

const LIMITS = {
  minimum: '≥ #',
  exclusiveMinimum: '> #',
  maximum: '≤ #',
  exclusiveMaximum: '< #',
  minLength: 'length ≥ #',
  maxLength: 'length ≤ #',
  minItems: 'length ≥ #',
  maxItems: 'length ≤ #',
};

function limitsOf(parts: Parts): string[] {
  return Object.entries(LIMITS).flatMap(([name, notation]) => {
    const limit = keyword(parts, name);
    // Zod gives every integer the bounds of a double, which tell a person nothing.
    const telling = typeof limit === 'number' && Math.abs(limit) < Number.MAX_SAFE_INTEGER;
    return telling ? [notation.replace('#', stringifyJson(limit))] : [];
  });
}

export function notesOf(parts: Parts): Notes {
  const reference = textOr(keyword(parts, '$ref'));
  const example = keyword(parts, 'example');
  return {
    // The title of a definition names the type, not the field that uses it.
    title: textOr(parts[0]?.title),
    typeName:
      reference && /\/(?:\$defs|definitions)\/[^/]+$/.test(reference) ? pointerSegments(reference).at(-1) : undefined,
    description: textOr(keyword(parts, 'description')),
    default: keyword(parts, 'default'),
    examples: example === undefined ? listOr(keyword(parts, 'examples')) : [example],
    limits: limitsOf(parts),
    nullable: keyword(parts, 'nullable') === true,
    deprecated: keyword(parts, 'deprecated') === true,
  };
}
