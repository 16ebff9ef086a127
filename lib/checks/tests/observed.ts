import { createHash } from 'node:crypto';
import {
  isJsonObject,
  type Json,
  type JsonObject,
  mapValues,
  objectOr,
  stringifyJson,
  tryParseJson,
} from '../../contract/values/json';

/** A result as a test sees it. */
export interface Observed {
  isError: boolean;
  /** The structured content; or the one text, parsed if it is JSON; or else the list of parts. */
  value: Json;
  text: string;
  /** The text parts alone. Some clients give their model nothing else. */
  ownText: string;
}

export function mapLeaves(value: Json, change: (leaf: Json, path: string[]) => Json, path: string[] = []): Json {
  if (Array.isArray(value)) return value.map((item, index) => mapLeaves(item, change, [...path, String(index)]));
  if (!isJsonObject(value)) return change(value, path);
  return mapValues(value, (item, name) => mapLeaves(item, change, [...path, name]));
}

export function leavesOf(value: Json): { leaf: Json; path: string[] }[] {
  const leaves: { leaf: Json; path: string[] }[] = [];
  mapLeaves(value, (leaf, path) => leaves.push({ leaf, path }));
  return leaves;
}

/** A place in a list, which may change, or a name that a path cannot spell. */
export const isLooseStep = (step: string) => /^\d+$|[.[\]]/.test(step);

function parsedIfJson(text: string): Json {
  return (/^\s*[[{]/.test(text) && tryParseJson(text)) || text;
}

function digestOfBinary(leaf: Json, path: string[]): Json {
  const isBinary = typeof leaf === 'string' && ['data', 'blob'].includes(path.at(-1) ?? '');
  return isBinary ? `sha256:${createHash('sha256').update(leaf, 'base64').digest('hex')}` : leaf;
}

export function observe(result: JsonObject): Observed {
  const parts = [result.content ?? result.contents ?? result.messages ?? []].flat();
  const texts = leavesOf(parts).flatMap(({ leaf, path }) =>
    path.at(-1) === 'text' && typeof leaf === 'string' ? leaf : [],
  );
  const only = parts.length === 1 ? objectOr(parts[0]).text : undefined;
  const value =
    result.structuredContent ?? (typeof only === 'string' ? parsedIfJson(only) : mapLeaves(parts, digestOfBinary));
  const ownText = texts.join('\n');
  return { isError: result.isError === true, value, text: texts.length > 0 ? ownText : stringifyJson(value), ownText };
}

/** What a step's `text` is held against. */
export const textValueOf = ({ ownText }: Observed) => parsedIfJson(ownText);

/** A test makes no difference between a JSON-RPC error and a tool's own. */
export function refusalAsResult(message: string): JsonObject {
  return { isError: true, content: [{ type: 'text', text: message }] };
}
