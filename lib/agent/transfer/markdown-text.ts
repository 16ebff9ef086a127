import { fromMarkdown } from 'mdast-util-from-markdown';

/** Longer prose is not parsed, since some texts take a parser far more than linear time. */
const LONGEST_PROSE = 30_000;

type Node = ReturnType<typeof fromMarkdown> | ReturnType<typeof fromMarkdown>['children'][number];

const escaped = (text: string) => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');

function backticksAround(text: string, fewest: number): string {
  let longest = fewest - 1;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return '`'.repeat(longest + 1);
}

/** Any text as a code block, which nothing in the text can close. */
export function fenced(text: string, language = 'text'): string {
  const fence = backticksAround(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function codeSpan(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  const ticks = backticksAround(line, 1);
  return ticks.length > 1 || line === '' ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}

/** Words for a heading, with no markup. */
export function plainLine(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&#~]/g, '\\$&');
}

/** Where a viewer would run HTML, fetch an image, or link to something other than the web. */
function activeParts(node: Node): [start: number, end: number][] {
  const isActive =
    ['html', 'image', 'imageReference', 'definition'].includes(node.type) ||
    (node.type === 'link' && !/^https?:\/\//i.test(node.url));
  if (isActive) return [[node.position?.start.offset ?? 0, node.position?.end.offset ?? 0]];
  return 'children' in node ? node.children.flatMap(activeParts) : [];
}

/** A model's Markdown with its active parts turned into text. The quote ends whatever it leaves open. */
export function quoted(markdown: string): string {
  if (markdown.length > LONGEST_PROSE) return fenced(markdown);
  const quote = `> ${markdown.trimEnd().replace(/\r\n?|\n/g, '\n> ')}`;
  const parts = activeParts(fromMarkdown(quote));
  if (parts.length === 0) return quote;
  let [safe, copied] = ['', 0];
  for (const [start, end] of parts) {
    safe += quote.slice(copied, start) + quote.slice(start, end).split('\n> ').map(escaped).join('\n> ');
    copied = end;
  }
  safe += quote.slice(copied);
  return activeParts(fromMarkdown(safe)).length === 0 ? safe : fenced(markdown);
}
