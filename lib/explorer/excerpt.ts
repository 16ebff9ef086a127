import type { Masker } from '../config/masker';

/** The start of a text, masked before it is cut. It ends neither inside a character nor inside a mask. */
export function cut(text: string, length: number, masker: Masker): string {
  const masked = masker.maskText(text);
  if (masked.length <= length) return masked;
  return `${masked.slice(0, length).replace(/\p{Cs}$|•{1,4}[0-9a-f]{0,7}$/u, '')}…`;
}

/** The same on one line. */
export function excerpt(text: string, length: number, masker: Masker): string {
  return cut(text.trim(), length, masker).replace(/\s+/g, ' ');
}
