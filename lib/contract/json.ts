/**
 * JSON that keeps every digit. A number that a double would alter, such as 9007199254740995, travels inside
 * Plugboard as a marked string, so it survives the SDKs, zod and SQLite, and becomes a number again at the edges:
 * the wire, the screen, the model and a command's output.
 */

import { PlugboardError } from './errors';

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

const DEEPEST = 1000;
// A Unicode noncharacter, which the standard reserves for a program's internal use.
const MARK = '\uFDD0';
const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const MAY_NOT_FIT = /\d(?:(?:\.?\d){15}|[eE][+-]?\d{3})/;
const MARKED_VALUE = new RegExp(`^${MARK}(${NUMBER})$`);
const MARKED_IN_JSON = new RegExp(String.raw`(?<!\\)"${MARK}(${NUMBER})"(?!\s*:)`, 'g');

function survivesDouble(digits: string): boolean {
  if (/^-?\d+$/.test(digits)) return Number.isSafeInteger(Number(digits));
  const significant = digits.replace(/[eE].*|\D/g, '').replace(/^0+|0+$/g, '');
  const double = Number(digits);
  return significant.length <= 17 && Number.isFinite(double) && (double !== 0 || significant === '');
}

function endOfString(json: string, opening: number): number {
  for (let quote = json.indexOf('"', opening + 1); quote !== -1; quote = json.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (json[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return json.length;
}

/** Rewrites JSON text so that `JSON.parse` alters no number. */
function protectNumbers(json: string): string {
  if (!MAY_NOT_FIT.test(json)) return json;
  const token = /"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
  let rewritten = '';
  let copied = 0;
  for (let match = token.exec(json); match; match = token.exec(json)) {
    if (match[0] === '"') token.lastIndex = endOfString(json, match.index);
    else if (MAY_NOT_FIT.test(match[0]) && !survivesDouble(match[0])) {
      rewritten += `${json.slice(copied, match.index)}"${MARK}${match[0]}"`;
      copied = token.lastIndex;
    }
  }
  return rewritten + json.slice(copied);
}

/** The reverse of `protectNumbers`, for text that came from `JSON.stringify`. */
export function restoreNumbers(json: string): string {
  return json.includes(MARK) ? json.replace(MARKED_IN_JSON, '$1') : json;
}

export function parseJson<Value = Json>(json: string): Value {
  return JSON.parse(protectNumbers(json));
}

/** Undefined for text that is not JSON. */
export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

export function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return (
    levels === 0 || (Array.isArray(value) ? value : Object.values(value)).some((item) => nestsDeeper(item, levels - 1))
  );
}

/** Every edge asks this of what comes in, so that the code inside may walk a value by recursion. */
export function depthFault(value: unknown): PlugboardError | undefined {
  if (!nestsDeeper(value, DEEPEST)) return undefined;
  return new PlugboardError('too_large', {
    en: `The JSON is nested more than ${DEEPEST} levels deep, which is the most that Plugboard accepts.`,
    zh: `JSON 嵌套超过 ${DEEPEST} 层，已超出 Plugboard 的上限。`,
  });
}

export function withinDepth<Value>(value: Value): Value {
  const fault = depthFault(value);
  if (fault) throw fault;
  return value;
}

export function stringifyJson(value: unknown, indent?: number): string {
  return restoreNumbers(JSON.stringify(value, null, indent) ?? 'null');
}

/** The digits of a marked number, or undefined for any other value. */
export function exactDigits(value: unknown): string | undefined {
  return typeof value === 'string' && value.startsWith(MARK) ? MARKED_VALUE.exec(value)?.[1] : undefined;
}

export function isJsonNumber(value: unknown): boolean {
  return typeof value === 'number' || exactDigits(value) !== undefined;
}

/** Text as it is, and anything else as JSON. */
export function asText(value: Json): string {
  return typeof value === 'string' && !exactDigits(value) ? value : stringifyJson(value);
}

/** A copy with the nearest doubles in place of marked numbers, for code that compares them, such as a validator. */
export function withPlainNumbers<Value>(value: Value): Value {
  return JSON.parse(stringifyJson(value));
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** For a value that should be an object, and may not be. */
export function objectOr(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}
