/**
 * JSON that keeps every digit. A number that a double would alter, such as 9007199254740995, travels inside
 * Plugboard as a marked string, so it survives the SDKs, zod and SQLite, and becomes a number again at the edges:
 * the wire, the screen, the model and a command's output. A real string that looks like a marked one travels with an
 * escape character at its end, which it loses at the same edges.
 */

import { PlugboardError } from '../errors';

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

const DEEPEST = 1000;
// Unicode noncharacters, which the standard reserves for a program's internal use. Stored data holds both.
const MARK = '\uFDD0';
const ESCAPE = '\uFDD1';
const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?`;
/** Sixteen digits, an exponent, or a negative zero. A double holds every other number. */
const MAY_NOT_FIT = /\d(?:\.?\d){15}|(?:\d[eE][+-]?\d+|-0(?:\.0+)?)(?![^\s,\]}])/;
const MARK_IN_JSON = /\uFDD0|\\u[fF][dD][dD]0/;
const MARKED_VALUE = new RegExp(`^${MARK}(${NUMBER})$`);
const LOOKS_MARKED = new RegExp(`^${MARK}${NUMBER}${ESCAPE}*$`);
const MARKED_IN_JSON = new RegExp(String.raw`(?<!\\)"${MARK}(${NUMBER})(${ESCAPE}*)"(?!\s*:)`, 'g');

/** `1.50`, `15e-1` and `0.15E1` all give the same parts. */
function decimalOf(digits: string): { sign: number; magnitude: number; significant: string } {
  const [mantissa = '', exponent = '0'] = digits.split(/[eE]/);
  const [whole = '', fraction = ''] = mantissa.split('.');
  const found = /[1-9](?:\d*[1-9])?/.exec(whole + fraction);
  if (!found) return { sign: 0, magnitude: 0, significant: '' };
  const magnitude = Number(exponent) + whole.length - found.index;
  return { sign: whole.startsWith('-') ? -1 : 1, magnitude, significant: found[0] };
}

/** Orders two numbers that are written in decimal, to their last digit. */
export function compareDigits(first: string, second: string): number {
  const [a, b] = [decimalOf(first), decimalOf(second)];
  const byDigits = Number(a.significant > b.significant) - Number(a.significant < b.significant);
  return a.sign - b.sign || a.sign * (a.magnitude - b.magnitude || byDigits);
}

/** Whether the nearest double is written out as the same value, and reads back as a double again. */
function survivesDouble(digits: string): boolean {
  const double = Number(digits);
  const written = String(double);
  const isUnsafeInteger = (text: string) => /^-?\d+$/.test(text) && !Number.isSafeInteger(double);
  if (!Number.isFinite(double) || Object.is(double, -0) || isUnsafeInteger(digits) || isUnsafeInteger(written)) {
    return false;
  }
  return written === digits || compareDigits(written, digits) === 0;
}

/** The value for a text that did not come through `parseJson`, such as a typed one. `asText` is the reverse. */
export function fromText(text: string): string {
  return LOOKS_MARKED.test(text) ? text + ESCAPE : text;
}

export function endOfString(json: string, opening: number): number {
  for (let quote = json.indexOf('"', opening + 1); quote !== -1; quote = json.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (json[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return json.length;
}

/** Rewrites JSON text so that `JSON.parse` alters no number, and gives no string that would be taken for one. */
function protectNumbers(json: string): string {
  const hasMark = MARK_IN_JSON.test(json);
  if (!hasMark && !MAY_NOT_FIT.test(json)) return json;
  const token = /"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
  const colon = /\s*:/y;
  let rewritten = '';
  let copied = 0;
  function replace(start: number, replacement: string): void {
    colon.lastIndex = token.lastIndex;
    // A name is never a number, and a number in a name's place must stay a syntax error.
    if (colon.test(json)) return;
    rewritten += json.slice(copied, start) + replacement;
    copied = token.lastIndex;
  }
  for (let match = token.exec(json); match; match = token.exec(json)) {
    if (match[0] === '"') {
      token.lastIndex = endOfString(json, match.index);
      const quoted = hasMark ? json.slice(match.index, token.lastIndex) : '';
      if (MARK_IN_JSON.test(quoted.slice(0, 7))) replace(match.index, JSON.stringify(fromText(JSON.parse(quoted))));
    } else if (MAY_NOT_FIT.test(match[0]) && !survivesDouble(match[0])) replace(match.index, `"${MARK}${match[0]}"`);
  }
  return rewritten + json.slice(copied);
}

/** The reverse of `protectNumbers`, for text that came from `JSON.stringify`. */
export function restoreNumbers(json: string): string {
  if (!json.includes(MARK)) return json;
  return json.replace(MARKED_IN_JSON, (_, digits: string, escapes: string) =>
    escapes ? `"${MARK}${digits}${escapes.slice(1)}"` : digits,
  );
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
  if (typeof value !== 'string' || exactDigits(value)) return stringifyJson(value);
  return LOOKS_MARKED.test(value) ? value.slice(0, -1) : value;
}

/** Whether two values say the same, whatever the order of their fields and however their numbers are spelled. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (isJsonNumber(a) && isJsonNumber(b)) return compareDigits(stringifyJson(a), stringifyJson(b)) === 0;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => isSameJson(item, b[index]));
  }
  if (!isJsonObject(a) || !isJsonObject(b)) return false;
  const names = Object.keys(a);
  return (
    names.length === Object.keys(b).length &&
    names.every((name) => Object.hasOwn(b, name) && isSameJson(a[name], b[name]))
  );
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

/** For a value that should be a list, and may not be. */
export function listOr(value: unknown): Json[] {
  return Array.isArray(value) ? value : [];
}

/** For a value that should be text, and may be empty or anything else. */
export function textOr(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function mapValues<From, To>(
  object: Record<string, From>,
  change: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));
}

export function sortedKeys(value: Json): Json {
  if (Array.isArray(value)) return value.map(sortedKeys);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((name) => [name, sortedKeys(value[name] ?? null)]),
  );
}
