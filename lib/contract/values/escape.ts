/** Ways to keep a text from being read as the syntax of what it is put into. */

/** A pattern source that matches exactly these characters. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** One UTF-16 unit as JSON and JavaScript spell it, such as `\u001b`. */
export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function backticksAround(text: string, fewest: number): string {
  let longest = fewest - 1;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return '`'.repeat(longest + 1);
}

export function codeSpan(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  const ticks = backticksAround(line, 1);
  return ticks.length > 1 || line === '' ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}
