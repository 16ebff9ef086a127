import fc from 'fast-check';
import { digest } from '../../config/launch/digest';
import { FORMAT_EXAMPLES } from '../../contract/schema/keywords';
import { validateValue } from '../../contract/schema/validate';
import type { Json } from '../../contract/values/json';
import { listOr } from '../../contract/values/json';
import type { Shape } from './shapes';

/** The texts and numbers that the probe sends: what people and models send by mistake, and nothing that attacks. */

export interface Variant<Value = Json> {
  value: Value;
  /** The schema may refuse it, but a server that takes it does no wrong: `null` for "not given", or a loose format. */
  isTolerable?: boolean;
}

const LONG_TEXT = 5000;
const LONGEST_TEXT = 100_000;
const PATTERN_SAMPLES = 30;
/** Generators write the limits of a machine's integers into schemas. No author chose those. */
const MACHINE_LIMIT = 2 ** 31 - 1;

const ORDINARY_TEXTS = [
  '',
  ' ',
  'a',
  'Two words',
  '你好，世界',
  '🙂👍🏽',
  'Zoë’s café (50% off)',
  'C++ is hard :(',
  'one\ntwo',
  '007',
];

/** Made-up addresses are under `.invalid`, which leads nowhere. */
const FORMATS = new Map([
  ...[...FORMAT_EXAMPLES].map(([format, text]) => [format, text.replace('example.com', 'example.invalid')] as const),
  ['url', 'https://example.invalid/page'],
]);
const FORMAT_BY_NAME: [RegExp, string][] = [
  [/(?:^|_)(?:url|uri|link)s?$/, 'uri'],
  [/(?:^|_)e?mails?$/, 'email'],
  [/(?:^|_)host(?:name)?$/, 'hostname'],
  [/(?:^|_)(?:date|day|due|since|until)$/, 'date'],
  [/(?:_at|timestamp|datetime)$/, 'date-time'],
];
const EXAMPLE_IN_WORDS =
  /(?:\be\.g\.|\bsuch as|\bfor example|\bexample:|例如)[,:：\s]*(?:["'`“]([^"'`”]{1,80})["'`”]|([\w./:@-]*\w))/i;

const boundOf = (value: Json | undefined) =>
  typeof value === 'number' && Math.abs(value) < MACHINE_LIMIT ? value : undefined;

const fitsShape = (shape: Shape, value: Json) => validateValue(shape, value).problems.length === 0;

export function countsOf(least: Json | undefined, most: Json | undefined): { least: number; most?: number } {
  return { least: boundOf(least) ?? 0, most: boundOf(most) };
}

/** Of the texts that a pattern allows, one with as few symbols as can be found. */
function textMatching(shape: Shape, seed: number): string[] {
  const symbols = (text: string) => text.replace(/[a-z\d]/gi, '').length;
  try {
    return fc
      .sample(fc.stringMatching(new RegExp(String(shape.pattern))), { seed, numRuns: PATTERN_SAMPLES })
      .filter((text) => text !== '')
      .sort((a, b) => symbols(a) - symbols(b) || a.length - b.length);
  } catch {
    // Lookarounds, for one, cannot be generated.
    return [];
  }
}

export function typicalText(shape: Shape, name: string, seed: number): string {
  const words = name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
  const format = shape.format ?? FORMAT_BY_NAME.find(([sign]) => sign.test(words))?.[1];
  const [, quoted, bare] = EXAMPLE_IN_WORDS.exec(String(shape.description ?? '')) ?? [];
  // A bare word after "such as" is more often prose than a value.
  const described = quoted ?? (/[\d_/-]/.test(bare ?? '') ? bare : undefined);
  const { least, most } = countsOf(shape.minLength, shape.maxLength);
  const plain = 'probe'.padEnd(Math.min(least, LONG_TEXT), 'e').slice(0, most);
  const fits = (text: string | undefined) => text !== undefined && fitsShape(shape, text);
  return (
    [FORMATS.get(String(format)), described, plain].find(fits) ??
    (shape.pattern ? [...FORMATS.values(), ...textMatching(shape, seed)].find(fits) : undefined) ??
    plain
  );
}

/**
 * A valid text that only this tool is sent, if one can be made. Another tool may have created a thing under each of the
 * other texts, and then this is the only one that names nothing.
 */
function unknownText(shape: Shape, tool: string): string[] {
  const hex = digest(tool, 30);
  const word = `probe${hex.slice(0, 6)}`;
  const { least, most = Infinity } = countsOf(shape.minLength, shape.maxLength);
  const fits = (text: string) => fitsShape(shape, text);
  const made = [
    word.padEnd(Math.min(least, LONG_TEXT), 'e').slice(-most),
    `${word}@example.invalid`,
    `https://example.invalid/${word}`,
    hex.replace(/(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-8$4-'),
  ].find(fits);
  if (made !== undefined) return [made];
  // A random date or address could reach further than the probe means to.
  if (!shape.pattern || [...FORMATS.values()].some(fits)) return [];
  return textMatching(shape, Number.parseInt(hex.slice(0, 6), 16))
    .filter(fits)
    .slice(-1);
}

export function textVariants(shape: Shape, tool: string): Variant[] {
  const { least, most } = countsOf(shape.minLength, shape.maxLength);
  const lengths = [least - 1, least, ...(most === undefined ? [LONG_TEXT] : [most, most + 1])];
  const runs = lengths.filter((length) => length > 0 && length <= LONGEST_TEXT).map((length) => 'a'.repeat(length));
  // Cutting text by bytes or by UTF-16 units goes wrong only where it is long enough to be cut.
  const wide = '界'.repeat(Math.min(most ?? Infinity, 300));
  return [...ORDINARY_TEXTS, ...runs, wide, ...unknownText(shape, tool)].map((value) => ({
    value,
    isTolerable: shape.format !== undefined,
  }));
}

function rangeOf(shape: Shape): { least?: number; most?: number; step: number } {
  const step = boundOf(shape.multipleOf) ?? 1;
  const margin = shape.type === 'integer' || shape.multipleOf ? step : 0.001;
  const [above, below] = [boundOf(shape.exclusiveMinimum), boundOf(shape.exclusiveMaximum)];
  return {
    least: above === undefined ? boundOf(shape.minimum) : above + margin,
    most: below === undefined ? boundOf(shape.maximum) : below - margin,
    step,
  };
}

export function typicalNumber(shape: Shape): number {
  const { least = -Infinity, most = Infinity, step } = rangeOf(shape);
  const nearest = Math.min(Math.max(step, least), most);
  return [Math.ceil(nearest / step) * step, nearest].find((value) => fitsShape(shape, value)) ?? nearest;
}

/** `large` stands in for a missing maximum. */
export function numberVariants(shape: Shape, large: number): Variant[] {
  const { least, most, step } = rangeOf(shape);
  const low = least === undefined ? [] : [least, boundOf(shape.exclusiveMinimum) ?? least - step];
  const high = most === undefined ? [large] : [most, boundOf(shape.exclusiveMaximum) ?? most + step];
  return [0, -1, 2, typicalNumber(shape) + 0.5, ...low, ...high].map((value) => ({ value }));
}

/** The values that the schema itself names, the author's own examples first. */
export function namedValues(shape: Shape): Json[] {
  const named = [shape.const, ...listOr(shape.examples), shape.example, shape.default ?? undefined];
  return [...named.filter((value) => value !== undefined), ...listOr(shape.enum)];
}

/** A value of another type that no lenient parser would take for the right one. */
export function wrongTypes(type: string): Variant[] {
  switch (type) {
    case 'string':
      return [{ value: 42, isTolerable: true }, { value: [42] }];
    case 'array':
    case 'object':
      return [{ value: 'probe' }, { value: type === 'array' ? {} : [] }];
    default:
      return [{ value: 'probe' }];
  }
}
