import { format } from 'jsonc-parser';

const INDENT = '  ';

/** Text to put in place of a range, and the selection afterwards. */
export interface TextEdit {
  from: number;
  to: number;
  text: string;
  select: [number, number];
}

/** Changes only white space, so digits, comments and the order of names stay as they are. */
export function formatJson(text: string): string {
  // The library's own way to apply edits copies the whole text for each one.
  let formatted = '';
  let copied = 0;
  for (const { offset, length, content } of format(text, undefined, { insertSpaces: true, tabSize: INDENT.length })) {
    formatted += text.slice(copied, offset) + content;
    copied = offset + length;
  }
  return formatted + text.slice(copied);
}

function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** A line break that keeps the indentation, and opens up a pair of brackets. */
export function breakLine(text: string, from: number, to: number): TextEdit {
  const before = text.slice(lineStart(text, from), from);
  const indent = `\n${/^[ \t]*/.exec(before)?.[0]}`;
  const opens = /[[{]$/.test(before.trimEnd());
  const inserted = opens ? indent + INDENT : indent;
  const closes = opens && /[\]}]/.test(text[to] ?? '');
  const caret = from + inserted.length;
  return { from, to, text: closes ? inserted + indent : inserted, select: [caret, caret] };
}

export function shiftLines(text: string, start: number, end: number, direction: 'in' | 'out'): TextEdit {
  const from = lineStart(text, start);
  const lineEnd = text.indexOf('\n', Math.max(start, end - 1));
  const to = lineEnd === -1 ? text.length : lineEnd;
  const lines = text.slice(from, to);
  const shifted = direction === 'in' ? lines.replace(/^/gm, INDENT) : lines.replace(/^(?: {1,2}|\t)/gm, '');
  const caret = Math.max(from, end + shifted.length - lines.length);
  return { from, to, text: shifted, select: start === end ? [caret, caret] : [from, from + shifted.length] };
}

export type TokenKind = 'name' | 'string' | 'number' | 'literal' | 'comment' | 'plain';

const TOKEN =
  /(?<quoted>"(?:[^"\\]|\\.)*"?)(?<colon>\s*:)?|(?<comment>\/[/*].*|^\s*\*.*)|(?<number>-?\d[\d.eE+-]*)|(?<literal>true|false|null)|[^"/\dtfn-]+|./gs;

/** One line in pieces to colour. The line need not be valid, and the pieces add up to it. */
export function tokensOf(line: string): { kind: TokenKind; text: string; offset: number }[] {
  return [...line.matchAll(TOKEN)].flatMap(({ 0: text, index: offset, groups = {} }) => {
    const { quoted, colon } = groups;
    if (quoted && colon) {
      return [
        { kind: 'name' as const, text: quoted, offset },
        { kind: 'plain' as const, text: colon, offset: offset + quoted.length },
      ];
    }
    const kind = quoted ? 'string' : (['comment', 'number', 'literal'] as const).find((name) => groups[name]);
    return [{ kind: kind ?? ('plain' as TokenKind), text, offset }];
  });
}
