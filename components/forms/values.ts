import {
  isJsonNumber,
  isJsonObject,
  type Json,
  type JsonObject,
  listOr,
  objectOr,
  parseJson,
  stringifyJson,
} from '@/lib/contract/values/json';
import { childOf, type Path } from '@/lib/contract/values/path';

/** Undefined is a field that is left out. */
export type Value = Json | undefined;

export const isText = (value: Value): value is string => typeof value === 'string' && !isJsonNumber(value);

export function isSame(a: Value, b: Value): boolean {
  return a === b || (typeof a === 'object' && typeof b === 'object' && stringifyJson(a) === stringifyJson(b));
}

/** A value for a label or a hint: text as it is, anything else as JSON. */
export function plainText(value: Json): string {
  return isText(value) && value ? value : stringifyJson(value);
}

export function toJsonText(value: Value): string {
  return stringifyJson(value === undefined ? {} : value, 2);
}

/** A copy with the value at the path replaced, or removed if it is undefined. All else keeps its identity. */
export function withValueAt(root: Value, [step, ...rest]: Path, value: Value): Value {
  if (step === undefined) return value;
  const child = withValueAt(childOf(root, step), rest, value);
  if (typeof step === 'number') {
    return listOr(root).toSpliced(step, 1, ...(child === undefined ? [] : [child]));
  }
  const { [step]: _, ...others } = objectOr(root);
  return child === undefined ? others : { ...(isJsonObject(root) && root), [step]: child };
}

export function withFieldRenamed(object: JsonObject, from: string, to: string): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name === from ? to : name, value]));
}

export function withItemMoved(list: Json[], from: number, to: number): Json[] {
  return list.toSpliced(from, 1).toSpliced(to, 0, ...list.slice(from, from + 1));
}

/** The number that was typed, with every digit, or else the text as it stands. */
export function fromNumberText(text: string): Json {
  // An input method may produce full-width digits, and a full stop for the decimal point.
  const ascii = text.replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC')).replace('。', '.');
  const [, sign, whole, fraction, exponent = ''] =
    /^([+-]?)(0|[1-9]\d*)?(?:\.(\d*))?([eE][+-]?\d+)?$/.exec(ascii.trim()) ?? [];
  if (!whole && !fraction) return text;
  const digits = `${sign === '-' ? '-' : ''}${whole ?? 0}${fraction ? `.${fraction}` : ''}${exponent}`;
  return Number.isFinite(Number(digits)) ? parseJson(digits) : text;
}

/** A text box holds only line feeds, so text that had Windows line ends gets them back. */
export function keepingLineEnds(typed: string, before: Value): string {
  return isText(before) && before.includes('\r\n') ? typed.replace(/\r?\n/g, '\r\n') : typed;
}
