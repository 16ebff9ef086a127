import { HAN } from '../words/words';
import { LINKS, PREPOSITIONS } from './grammar';
import { isVerb, type Token } from './tokens';
import { describesTool, type ToolProfile } from './tool-profile';

const CLOSING = /^(?:[.。,，;；\n]|please|thanks|吧|谢谢)$/;
const CHINESE_OPENING = /^(?:请|帮我?|帮忙|麻烦|把|将|给我|我想|我要)$/;
const INTRODUCES_TEXT = /^(?:to|that|saying|containing|called|named|titled|about|:|：)$/;
/** Words that say nothing about a tool, but are worth sending to one. */
const PLEASANTRY = /^(?:hello|hi|hey|你好|thanks|yes|no)$/;

const isFiller = (token: Token) => token.stop || token.kind === 'mark';

function continuesRequest(token: Token, earlier: Token[], tool: ToolProfile): boolean {
  // After "add a todo", another verb starts the text.
  if (isVerb(token) && earlier.some(isVerb) && !earlier.every(isVerb)) return false;
  return describesTool(token.term, tool) || (earlier.length === 0 && isVerb(token) && !HAN.test(token.text));
}

/** How many tokens at the start are the request itself, as in "please add a todo to", and whether they name a thing. */
function leadOf(tokens: Token[], tool: ToolProfile): { length: number; hasNoun: boolean } {
  const seen: Token[] = [];
  let length = 0;
  for (const [index, token] of tokens.entries()) {
    if (seen.length && INTRODUCES_TEXT.test(token.lower)) break;
    if (isFiller(token)) continue;
    if (!continuesRequest(token, seen, tool)) break;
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
    const pleasantry = lead.length > 0 && text.some((token) => PLEASANTRY.test(token.lower));
    return ownWords || pleasantry ? text : [];
  });
  return texts.reduce((longest, text) => (text.length > longest.length ? text : longest), []);
}
