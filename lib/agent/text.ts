import { createHash } from 'node:crypto';
import { estimateTokens } from '../contract/tokens';

export function digest(text: string, length = 24): string {
  // UTF-16 keeps apart names that differ only in a lone surrogate.
  return createHash('sha256').update(text, 'utf16le').digest('hex').slice(0, length);
}

/** At most this many UTF-16 units, never half of a pair. */
export function startOf(text: string, length: number): string {
  const start = text.slice(0, length);
  return length < text.length && /[\uD800-\uDBFF]$/.test(start) ? start.slice(0, -1) : start;
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${startOf(text, length - 1)}…` : text;
}

/** The longest start of the text that is estimated to fit. */
export function startWithin(text: string, tokens: number): string {
  let start = startOf(text, Math.max(0, tokens * 4));
  for (let size = estimateTokens(start); start && size > tokens; size = estimateTokens(start)) {
    start = startOf(start, Math.floor((start.length * tokens) / size));
  }
  return start;
}

/** Model APIs refuse JSON that holds a lone surrogate. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\uFFFD');
}
