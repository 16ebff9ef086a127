import { textStart } from '../contract/payload';

/** What the store needs of the masker, which lives beside it and not below it. */
export interface Masking {
  maskText(text: string): string;
  mask<Value>(value: Value): Value;
}

/** Longer than any key, token or certificate in use. */
const LONGEST_SECRET = 16_000;
const NEEDLESS_ESCAPE = /\\\\|\\\/|\\u(?!00[01]|0022|005c|d[89a-f])[\da-f]{4}/gi;

/** Masks text that may be JSON from an encoder that disguises a secret, as with `\/` for `/` or `\u0026` for `&`. */
export function maskEncoded(masker: Masking, text: string): string {
  if (!text.includes('\\u') && !text.includes('\\/')) return masker.maskText(text);
  const plain = text.replace(NEEDLESS_ESCAPE, (escaped) => {
    if (escaped === '\\\\') return escaped;
    return escaped === '\\/' ? '/' : String.fromCharCode(Number.parseInt(escaped.slice(2), 16));
  });
  const masked = masker.maskText(plain);
  return masked === plain ? masker.maskText(text) : masked;
}

/** The start of a text, masked before it is cut, at a cost that does not depend on the rest. */
export function maskedStart(text: string, length: number, mask: (text: string) => string): string {
  const read = text.slice(0, length + LONGEST_SECRET);
  const masked = mask(read);
  // The end of what was read may be half a secret, and masks that are shorter than their secrets pull it closer.
  const safe = read.length < text.length ? Math.min(length, masked.length - LONGEST_SECRET) : length;
  // A slice would keep the whole text alive.
  return structuredClone(textStart(masked, safe));
}
