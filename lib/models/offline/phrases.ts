import { HAN, relatedTerms } from '../words/words';
import { ACTIONS, ASIDES, LINKS, LIST_WORDS, PREPOSITIONS } from './grammar';
import { isLiteral, runsOf, type Token } from './tokens';
import { describesTool, type ToolProfile } from './tool-profile';
import { isListMark } from './values';

const CLOSING = /^(?:[.。,，;；\n]|please|thanks|吧|谢谢)$/;
const CHINESE_OPENING = /^(?:请|帮我?|帮忙|麻烦|把|将|给我|我想|我要)$/;
const CONTRACTION = /^(?:s|t|d|m|ll|re|ve)$/;
const isVerb = (token: Token) => ACTIONS.has(token.term);
const isFiller = (token: Token) => token.stop || token.kind === 'mark';

/** How many tokens at the start are the request itself, as in "please add a todo to", and whether they name a thing. */
function leadOf(tokens: Token[], tool: ToolProfile): { length: number; hasNoun: boolean } {
  const seen: Token[] = [];
  let length = 0;
  for (const [index, token] of tokens.entries()) {
    if (seen.length && /^(?:to|that|saying|called|named|titled|about|:|：)$/.test(token.lower)) break;
    if (isFiller(token)) continue;
    const repeats = isVerb(token) && seen.some(isVerb) && seen.some((earlier) => !isVerb(earlier));
    const named = token.text === tool.name || token.text === tool.definition.name;
    const opensRequest =
      isVerb(token) && seen.length === 0 && !HAN.test(token.text) && ACTIONS.get(token.term) === tool.action;
    if (
      repeats ||
      !(
        named ||
        opensRequest ||
        describesTool(token.term, tool) ||
        (/^(?:call|run)$/.test(seen.length ? '' : token.lower) && tokens[index + 1]?.text === tool.name)
      )
    )
      break;
    seen.push(token);
    length = index + 1;
  }
  const skipped = (token: Token | undefined) => token && (LINKS.has(token.lower) || CHINESE_OPENING.test(token.lower));
  while (skipped(tokens[length])) length++;
  return { length, hasNoun: seen.some((token) => !isVerb(token)) };
}

/** Where an ending such as "to my todo list" or "加到待办里" starts. */
function tailStart(tokens: Token[], tool: ToolProfile, leadHasNoun: boolean): number {
  let start = tokens.findLastIndex((token) => !isFiller(token) && !describesTool(token.term, tool)) + 1;
  const opens = (token: Token) => PREPOSITIONS.has(token.lower) || (HAN.test(token.text) && isVerb(token));
  const opening = tokens.findIndex((token, index) => index >= start && opens(token));
  if (opening >= 0) start = opening;
  const tail = tokens.slice(start);
  const dangling = tail.length > 0 && tail.every((token) => PREPOSITIONS.has(token.lower) || token.kind === 'mark');
  const aboutTool = tail.some((token) => !isFiller(token)) && (opening >= 0 || !leadHasNoun);
  return start > 0 && (aboutTool || (dangling && opening >= 0)) ? start : tokens.length;
}

export function withoutClosing(tokens: Token[]): Token[] {
  return tokens.slice(0, tokens.findLastIndex((token) => !CLOSING.test(token.lower)) + 1);
}

/** The prose that a request carries: what is left once the words that ask for the tool are taken from both ends. */
export function freeText(runs: Token[][], tool: ToolProfile): Token[] {
  const texts = runs.map((run) => {
    const lead = leadOf(run, tool);
    const rest = run.slice(lead.length);
    const text = withoutClosing(rest.slice(0, tailStart(rest, tool, lead.hasNoun)));
    const ownWords = text.some((token) => !isFiller(token) && !describesTool(token.term, tool));
    const onlyWords =
      runs.length === 1 &&
      lead.length > 0 &&
      text.some((token) => /^(?:hello|hi|hey|你好|thanks|yes|no)$/.test(token.lower));
    return ownWords || onlyWords ? text : [];
  });
  return texts.reduce((longest, text) => (text.length > longest.length ? text : longest), []);
}

export interface Name {
  tokens: Token[];
  /** The word before it, articles aside. */
  after: string;
  /** Whether it continues a list of names. */
  listed: boolean;
  likelihood: number;
}

const isCapitalised = (token: Token | undefined) => /^\p{Lu}/u.test(token?.text ?? '');

function isNameWord(tokens: Token[], index: number, tool: ToolProfile): boolean {
  const [before, token, next] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (!token || token.text === tool.name || token.text === tool.definition.name) return false;
  if (isLiteral(token)) return true;
  // Xi'an, St. Louis and "Paris, France".
  if (token.kind === 'mark') {
    const glued = before?.end === token.start && next?.start === token.end && !CONTRACTION.test(next.lower);
    return (/^['’·]$/.test(token.text) && glued) || (token.text === '.' && /^(?:St|Mt|Ft)$/.test(before?.text ?? ''));
  }
  if (/^['’]$/.test(before?.text ?? '') && before?.end === token.start && tokens[index - 2]?.end === before.start)
    return !CONTRACTION.test(token.lower);
  const partOfProperName =
    isCapitalised(token) && (isCapitalised(next) || (index > 1 && PREPOSITIONS.has(before?.lower ?? '')));
  if (
    partOfProperName &&
    !token.stop &&
    token.text.length > 1 &&
    !tool.nameTerms.includes(token.term) &&
    (index > 0 || !isVerb(token))
  )
    return true;
  if (token.stop || ASIDES.has(token.lower) || describesTool(token.term, tool)) return false;
  return !isVerb(token) && !LIST_WORDS.has(token.lower) && !LINKS.has(token.lower) && !PREPOSITIONS.has(token.lower);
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
