import { looksLikeCredential } from './secret-names';

/** The end of a likely name, up to the quote that opens its value. The backslashes say how deeply the JSON is quoted. */
const FIELD =
  /(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|auth(?:orization)?|credentials?|cookie|pat|assertion|verifier)(?:_[a-z\d]{1,20})?(\\{0,7})(["'])\s{0,9}:\s{0,9}(\[\s{0,99})?\1\2/gi;
const LONGEST_NAME = 80;

/** Where the closing quote starts, or the end of a line or text that was cut short. */
function endOfValue(text: string, start: number, escapes: string, quote: string): number {
  let backslashes = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '\n') return at;
    if (character === quote && backslashes % (2 * escapes.length + 2) === escapes.length) return at - escapes.length;
    backslashes = character === '\\' ? backslashes + 1 : 0;
  }
  return text.length;
}

/** Replaces the credentials in JSON that is still text, such as a tool's answer, also when it is quoted in other JSON. */
export function replaceJsonSecrets(text: string, replace: (secret: string) => string): string {
  let replaced = '';
  let copied = 0;
  FIELD.lastIndex = 0;
  for (let field = FIELD.exec(text); field; field = FIELD.exec(text)) {
    const [whole, escapes = '', quote = '', list] = field;
    const nameEnd = field.index + whole.indexOf(escapes + quote);
    const before = text.slice(Math.max(0, nameEnd - LONGEST_NAME), nameEnd);
    const name = before.slice(before.lastIndexOf(quote) + 1);
    const nextItem = list && new RegExp(String.raw`\\*${quote}\s*,\s*\\*${quote}`, 'y');
    for (let start = FIELD.lastIndex; start > 0; ) {
      const end = endOfValue(text, start, escapes, quote);
      const value = text.slice(start, end);
      if (looksLikeCredential(name, value)) {
        replaced += text.slice(copied, start) + replace(value);
        copied = end;
      }
      FIELD.lastIndex = end;
      if (!nextItem) break;
      nextItem.lastIndex = end;
      start = nextItem.test(text) ? nextItem.lastIndex : 0;
    }
  }
  return replaced + text.slice(copied);
}
