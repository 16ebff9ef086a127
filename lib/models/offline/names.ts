import { HAN, relatedTerms } from '../words/words';
import { ASIDES, LINKS, LIST_WORDS, PREPOSITIONS } from './grammar';
import { isLiteral, isVerb, runsOf, type Token } from './tokens';
import { closeness, describesTool, type ToolProfile } from './tool-profile';
import { isListMark } from './values';

const CONTRACTION = /^(?:s|t|d|m|ll|re|ve)$/;

export interface Name {
  tokens: Token[];
  /** The word before it, articles aside. */
  after: string;
  /** Whether it continues a list of names. */
  listed: boolean;
  likelihood: number;
}

const isCapitalised = (token: Token | undefined) => /^\p{Lu}/u.test(token?.text ?? '');

/** The apostrophe of Xi'an, but not that of Tokyo's. */
function joinsName(tokens: Token[], index: number): boolean {
  const [before, mark, next] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (!before || !mark || !next || !/^['’·]$/.test(mark.lower)) return false;
  return before.end === mark.start && mark.end === next.start && !CONTRACTION.test(next.lower);
}

/** An ordinary word that capitals make part of a name: New York, in Reading, The Hague, Mexico City. */
function isProper(tokens: Token[], index: number, tool: ToolProfile): boolean {
  const [before, token, next] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (!token || !isCapitalised(token) || token.text.length < 2 || tool.nameTerms.includes(token.term)) return false;
  if (token.stop) return token.text === 'The' && index > 0 && isCapitalised(next);
  if (index === 0) return isCapitalised(next) && !isVerb(token);
  const endsName =
    isCapitalised(before) && !before?.stop && tool.fields.some(({ nameTerms }) => nameTerms.includes(token.term));
  return isCapitalised(next) || PREPOSITIONS.has(before?.lower ?? '') || endsName;
}

function isNameWord(tokens: Token[], index: number, tool: ToolProfile): boolean {
  const [before, token, next] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (!token) return false;
  if (isLiteral(token) || joinsName(tokens, index) || joinsName(tokens, index - 1)) return true;
  if (token.kind === 'mark') return token.text === '.' && /^(?:St|Mt|Ft)$/.test(before?.text ?? '');
  if (isProper(tokens, index, tool)) return true;
  if (token.stop) return false;
  // A closing "in docs" names a place, though the word is also a synonym of one of the tool's.
  if (before?.lower === 'in' && !next) return closeness(token.term, [...tool.nameTerms, ...tool.summaryTerms]) < 1;
  const grammar = [ASIDES, LIST_WORDS, LINKS, PREPOSITIONS].some((words) => words.has(token.lower));
  return !grammar && !isVerb(token) && !describesTool(token.term, tool);
}

/** The phrases that might be names, in their order. `free` says which tokens no other field has taken. */
export function namesIn(tokens: Token[], free: (token: Token) => boolean, tool: ToolProfile): Name[] {
  const runs = runsOf(tokens, (token, index) => free(token) && isNameWord(tokens, index, tool));
  const places = new Map(tokens.map((token, index) => [token, index]));
  const placeOf = (token: Token | undefined) => (token && places.get(token)) ?? -1;
  return runs.map((run, order) => {
    const start = placeOf(run[0]);
    const after =
      tokens.slice(Math.max(0, start - 3), start).findLast((token) => !/^(?:the|a|an)$/.test(token.lower))?.lower ?? '';
    const gap = order > 0 ? tokens.slice(placeOf(runs[order - 1]?.at(-1)) + 1, start) : [];
    const listed = gap.some(isListMark) && gap.every((token) => isListMark(token) || PREPOSITIONS.has(token.lower));
    const everyday = run.every((token) => token.kind === 'word' && relatedTerms(token.term).size > 1);
    const introduced = /^(?:in|at|for|of|to|near|called|named|在|去|到|叫|:|：)$/.test(after);
    const likelihood =
      Number(introduced) * 2 +
      Number(isCapitalised(run[0])) * (start > 0 ? 2 : 1) +
      Number(run.some((token) => token.kind === 'quoted')) * 5 -
      Number(everyday) * 2 -
      Number(run.length === 1 && (run[0]?.text.length === 1 || run[0]?.kind === 'number')) * 3;
    // In 去杭州出差 the place is followed at once by what is done there.
    const goesOn = /^[去到]$/.test(after) && run.every(({ text }) => HAN.test(text) && text.length > 1);
    return { tokens: goesOn ? run.slice(0, 1) : run, after, listed, likelihood };
  });
}
