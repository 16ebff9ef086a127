import { tryParseJson } from '../../contract/values/json';
import { splitWords, termsOf } from '../words/words';
import { ACTIONS, JOINING_WORDS, LIST_WORDS, PHRASAL_VERBS, SEQUENCE_WORDS } from './grammar';

export type LiteralKind = 'quoted' | 'json' | 'sql' | 'url' | 'email' | 'date' | 'glob' | 'path' | 'code' | 'number';

/** A word, a punctuation mark, or a literal: something whose form shows that it is a value. */
export interface Token {
  kind: LiteralKind | 'word' | 'mark';
  /** Without its quotes. */
  text: string;
  /** Lower case for words and marks, and empty for literals, which are never grammar. */
  lower: string;
  term: string;
  stop: boolean;
  start: number;
  end: number;
}

/** A stretch of a message. */
export interface Clause {
  message: string;
  tokens: Token[];
}

const PART = String.raw`[\w.@~+%-]`;
// A name may be Chinese only where something else bounds it, since Chinese prose has no spaces.
const HAN_NAME = String.raw`[\p{L}\p{N}_.@~+%-]{1,100}`;
const EXTENSION = String.raw`\.[A-Za-z][A-Za-z\d]{0,7}\b`;
const LITERALS: [LiteralKind, string][] = [
  ['quoted', '```(?:\\w*\\n)?([^]*?)\\n?```|`([^`]*)`'],
  ['quoted', String.raw`"([^"]*)"|“([^“”]*)”|‘([^‘’]*)’|「([^「」]*)」|《([^《》]*)》|(?<!\w)'([^']*)'(?!\w)`],
  [
    'sql',
    String.raw`\b(?:SELECT\s|select\s(?=\*|\d|count\(|[\w, ]{1,200}\sfrom\s(?!the\b))|WITH\s\w+\sAS\b|INSERT INTO\b)[^;\n]*`,
  ],
  ['url', String.raw`\b[A-Za-z][\w+.-]{0,20}://[^\s"'<>，。；！？、）]*[^\s"'<>，。；！？、）.,;!?)]`],
  ['email', String.raw`\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+`],
  ['date', String.raw`\b\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d)?)?|\b\d\d?:\d\d\b`],
  ['glob', String.raw`(?<![\w*/.])(?=[\w*/.-]{0,200}[A-Za-z])[\w/.-]{0,200}\*[\w*/.{},-]*(?<![.,])`],
  [
    'path',
    String.raw`(?<!${PART})(?![\d/.]+(?![\w/.]))(?:[A-Za-z]:)?${PART}{0,200}(?:[/\\]${HAN_NAME}(?=[/\\]))*[/\\](?:${HAN_NAME}?${EXTENSION}(?!${PART}\w)|${PART}*(?<!\.))(?<!\s/)`,
  ],
  [
    'path',
    String.raw`(?<=^|\s)(?:\p{Script=Han}{1,4}(?<=\s\S+)${EXTENSION}|\.\.?(?=\s|$)|\.[a-z][\w.]*\w)|\b\w${PART}{0,200}${EXTENSION}`,
  ],
  ['number', String.raw`(?<![\w.])-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[+-]?\d+)?(?![\w-]|\.\d)|[０-９]+`],
  ['code', String.raw`(?<![\w-])(?:(?=[\w-]{0,100}[\d_])\w+(?:[-.]\w+)*|[A-Za-z]+(?:-[A-Za-z]+)+)`],
];
const LITERAL = new RegExp(LITERALS.map(([, source], index) => `(?<k${index}>${source})`).join('|'), 'gu');
const OPERATORS = new Map(Object.entries({ '+': 'plus', '*': 'times', '×': 'times', '÷': 'divide', '/': 'divide' }));

const literal = (kind: LiteralKind, text: string, start: number, end: number): Token => ({
  kind,
  text,
  lower: '',
  // A hyphen may also be a way to spell a word, as in to-do.
  term:
    kind === 'code' && /^[A-Za-z]+-[A-Za-z]+$/.test(text) ? termsOf(text.replace('-', '').toLowerCase()).join('') : '',
  stop: false,
  start,
  end,
});

function prose(message: string, from: number, to: number): Token[] {
  const text = message.slice(from, to);
  const words = splitWords(text).map((word): Token => ({ ...word, kind: 'word', lower: word.text.toLowerCase() }));
  const marks = Array.from(text.matchAll(/[^\p{L}\p{M}\p{N}\s]|\n/gu), ({ 0: mark, index }): Token => {
    const term = splitWords(OPERATORS.get(mark) ?? '')[0]?.term ?? '';
    return { kind: 'mark', text: mark, lower: mark, term, stop: !term, start: index, end: index + mark.length };
  });
  return [...words, ...marks]
    .map((token) => ({ ...token, start: token.start + from, end: token.end + from }))
    .sort((a, b) => a.start - b.start);
}

function withLiterals(message: string, from: number, to: number): Token[] {
  const tokens: Token[] = [];
  let at = from;
  for (const match of message.slice(from, to).matchAll(LITERAL)) {
    const [kind = 'code'] = LITERALS.find((_, index) => match.groups?.[`k${index}`] !== undefined) ?? [];
    const start = from + match.index;
    const innermost = match.findLast((group) => group !== undefined) ?? '';
    const text = kind === 'number' ? innermost.normalize('NFKC').replaceAll(',', '') : innermost;
    tokens.push(...prose(message, at, start), literal(kind, text, start, start + match[0].length));
    at = start + match[0].length;
  }
  return [...tokens, ...prose(message, at, to)];
}

/** Where the outermost brackets are. Brackets in quoted text do not count. */
function* bracketed(message: string): Generator<[number, number]> {
  let depth = 0;
  let start = 0;
  for (const { 0: piece, index } of message.matchAll(/"(?:[^"\\]|\\.)*"|`[^`]+`|[[\]{}]/g)) {
    if ((piece === '{' || piece === '[') && depth++ === 0) start = index;
    if ((piece === '}' || piece === ']') && depth > 0 && --depth === 0) yield [start, index + 1];
  }
}

/** Gives a phrasal verb that opens a request, and its particle, the meaning of the plain verb. */
function withPlainVerbs(tokens: Token[]): Token[] {
  const last = tokens.findLast(({ kind }) => kind !== 'mark');
  let opens = true;
  for (const [at, token] of tokens.entries()) {
    for (const particle of opens ? [tokens[at + 1], last] : []) {
      const verb = PHRASAL_VERBS.get(`${token.lower} ${particle?.lower}`);
      if (!verb) continue;
      for (const part of [token, particle]) Object.assign(part ?? {}, { text: verb, term: termsOf(verb)[0] });
      break;
    }
    opens = isJoint(token) || (opens && token.stop);
  }
  return tokens;
}

export function tokenize(message: string): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  for (const [start, end] of bracketed(message)) {
    const json = message.slice(start, end);
    if (tryParseJson(json) === undefined) continue;
    tokens.push(...withLiterals(message, at, start), literal('json', json, start, end));
    at = end;
  }
  return withPlainVerbs([...tokens, ...withLiterals(message, at, message.length)]);
}

/** For quoted text, which may be a path with spaces in it. */
export const PATH_LIKE = /^(?:[.~]*|[A-Za-z]:)[/\\]|^[^\n]{1,200}\.[A-Za-z]\w{0,7}$/;

export const isLiteral = (token: Token) => token.kind !== 'word' && token.kind !== 'mark';
export const isJoint = ({ lower }: Token) => [SEQUENCE_WORDS, LIST_WORDS, JOINING_WORDS].some((set) => set.has(lower));
export const isVerb = (token: Token) => ACTIONS.has(token.term);
export const isColon = (token: Token) => token.lower === ':' || token.lower === '：';

/** These tokens as they were typed. A lone quotation comes without its quotes. */
export function typedText(message: string, tokens: Token[]): string {
  const [first] = tokens;
  return tokens.length === 1 && first?.kind === 'quoted'
    ? first.text
    : message.slice(first?.start, tokens.at(-1)?.end ?? 0);
}

/** The runs of neighbouring tokens that pass the test. */
export function runsOf(tokens: Token[], test: (token: Token, index: number) => boolean): Token[][] {
  const runs: Token[][] = [[]];
  for (const [index, token] of tokens.entries()) {
    if (test(token, index)) runs.at(-1)?.push(token);
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}
