import { textStart } from '../contract/payload';
import { estimateTokens } from '../contract/tokens';

const LONGEST_WORD = 500;

/** Cuts before a word rather than in it, since half a key can no longer be recognised and masked. */
function wholeWords(text: string, length: number): string {
  const start = textStart(text, length);
  if (!/[!#-~]/.test(text.charAt(start.length))) return start;
  const cutWord = /[^!#-~]([!#-~]*)$/.exec(start.slice(-LONGEST_WORD))?.[1] ?? '';
  return start.slice(0, start.length - cutWord.length);
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${wholeWords(text, length - 1)}…` : text;
}

/** The longest start of the text that is estimated to fit. */
export function startWithin(text: string, tokens: number): string {
  let start = textStart(text, Math.max(0, tokens * 4));
  for (let size = estimateTokens(start); start && size > tokens; size = estimateTokens(start)) {
    start = textStart(start, Math.floor((start.length * tokens) / size));
  }
  return wholeWords(text, start.length);
}

/** Model APIs refuse JSON that holds a lone surrogate. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\uFFFD');
}

/** The same for every string and key of a JSON value. */
export function wellFormedJson<Value>(value: Value): Value {
  const json = JSON.stringify(value);
  // `JSON.stringify` escapes only the surrogates that are alone.
  const mended = json.replace(/\\(?:\\|ud[89a-f]..)/g, (escaped) => (escaped.length > 2 ? '\uFFFD' : escaped));
  return mended === json ? value : JSON.parse(mended);
}
