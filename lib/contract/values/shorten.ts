const LONGEST_WORD = 500;

/** The first characters of a text, never ending in half of one. */
export function textStart(text: string, length: number): string {
  return text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : Math.max(0, length));
}

/** The start of a text, cut before a word rather than in it: half of a number, an address or a key misleads. */
export function wholeWords(text: string, length: number): string {
  const start = textStart(text, length);
  const rest = /^[!#-~]*/.exec(text.slice(start.length, start.length + LONGEST_WORD))?.[0] ?? '';
  if (rest.length === 0 || rest.length === LONGEST_WORD) return start;
  const cutWord = /[^!#-~]([!#-~]*)$/.exec(start.slice(-LONGEST_WORD))?.[1] ?? '';
  return start.slice(0, start.length - cutWord.length);
}

/** At most this many characters, of which the last is an ellipsis if any were left out. */
export function shorten(text: string, length: number): string {
  // A slice would keep the whole text alive.
  return text.length > length ? structuredClone(`${wholeWords(text, length - 1)}…`) : text;
}

/** The same on one line. */
export function excerpt(text: string, length: number): string {
  return shorten(text.trim(), length).replace(/\s+/g, ' ');
}

/** Writes a long run of one letter, such as the probe sends, as its start and its length. */
export function foldRuns(text: string, lengthInWords: (length: number) => string): string {
  return text.replace(/(\p{L})\1{19,}/gu, (run, letter) => `${letter.repeat(3)}… (${lengthInWords([...run].length)})`);
}
