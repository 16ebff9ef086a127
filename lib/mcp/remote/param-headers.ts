import { isHeaderName } from '../../contract/servers/http';
import { exactDigits, isJsonObject, type Json, type JsonObject, objectOr } from '../../contract/values/json';

const KEYWORD = 'x-mcp-header';
const MIRRORED_TYPES: unknown[] = ['string', 'integer', 'boolean'];
/** Keywords whose values are data or names, where the word declares nothing. */
const DATA_KEYWORDS = new Set(['const', 'default', 'enum', 'examples']);

interface Declaration {
  header: Json | undefined;
  type: Json | undefined;
  /** Absent when something other than `properties` leads to it. */
  path?: string[];
}

function* declarations(schema: Json | undefined, path: string[] | undefined): Generator<Declaration> {
  if (typeof schema !== 'object' || schema === null) return;
  if (isJsonObject(schema) && KEYWORD in schema) yield { header: schema[KEYWORD], type: schema.type, path };
  for (const [keyword, value] of Object.entries(schema)) {
    if (keyword === 'properties') {
      for (const [name, field] of Object.entries(objectOr(value))) yield* declarations(field, path && [...path, name]);
    } else if (!DATA_KEYWORDS.has(keyword)) yield* declarations(value, undefined);
  }
}

/** The first `x-mcp-header` that breaks the rules, if any does. A client must then leave the tool out. */
export function invalidHeader(inputSchema: Json | undefined): string | undefined {
  const seen = new Set<string>();
  for (const { header, type, path } of declarations(inputSchema, [])) {
    const isValid = typeof header === 'string' && isHeaderName(header) && MIRRORED_TYPES.includes(type);
    if (!isValid || !path?.length || seen.has(header.toLowerCase())) return JSON.stringify(header);
    seen.add(header.toLowerCase());
  }
}

function headerValue(text: string): string {
  const isPlain = /^[\t -~]+$/.test(text) && text === text.trim() && !/^=\?base64\?.*\?=$/.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

/** The arguments that 2026-07-28 also sends as HTTP headers. The SDK does so only with its strict lists and results. */
export function paramHeaders(inputSchema: Json | undefined, args: JsonObject): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const { header, path = [] } of declarations(inputSchema, [])) {
    const value = path.reduce<Json | undefined>((parent, name) => objectOr(parent)[name], args);
    if (['string', 'number', 'boolean'].includes(typeof value)) {
      headers[`Mcp-Param-${header}`] = headerValue(exactDigits(value) ?? String(value));
    }
  }
  return headers;
}
