import { HAN, relatedTerms } from '../words/words';
import { FITTING_LITERALS, type Filling, isListMark } from './filling';
import { ASIDES, LINKS, LIST_WORDS, PREPOSITIONS, SOURCE_MARKS, spelledNumber, TARGET_MARKS } from './grammar';
import { isColon, isLiteral, isVerb, PATH_LIKE, runsOf, type Token } from './tokens';
import { closeness, describesTool, type Field, type ToolProfile } from './tool-profile';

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
function freeText(runs: Token[][], tool: ToolProfile): Token[] {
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
function namesIn(tokens: Token[], free: (token: Token) => boolean, tool: ToolProfile): Name[] {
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

/** Arguments whose field follows from their form or their place in the sentence. */

const isString = ({ kind }: Field) => !['number', 'boolean', 'choice', 'json'].includes(kind);

function wordBefore(token: Token | undefined, { clause }: Filling): Token | undefined {
  return token && clause.tokens[clause.tokens.indexOf(token) - 1];
}

function fitsRole(field: Field, before: string | undefined): boolean {
  return field.role !== undefined && (field.role === 'source' ? SOURCE_MARKS : TARGET_MARKS).has(before ?? '');
}

/** What follows a colon is the text, whatever it looks like. */
export function takeAfterColon(filling: Filling): void {
  const { tokens } = filling.clause;
  const colon = tokens.findIndex((token) => isColon(token) && filling.isFree(token));
  const field = filling.missing.findLast(({ kind }) => kind === 'text' || kind === 'sql');
  const [payload = []] = colon < 0 ? [] : runsOf(tokens.slice(colon + 1), filling.isFree);
  if (field && filling.take(field, withoutClosing(payload))) filling.use(tokens.slice(colon, colon + 1));
}

/** Shares values among fields: by "from" and "to" where those are there, and otherwise in order. */
function share(filling: Filling, fields: Field[], tokens: Token[]): void {
  for (const field of fields) {
    const marked = tokens.find((token) => filling.isFree(token) && fitsRole(field, wordBefore(token, filling)?.lower));
    if (marked) filling.take(field, [marked]);
  }
  const rest = fields.filter((field) => !filling.values.has(field));
  for (const field of rest) {
    const free = tokens.filter(filling.isFree);
    const last = field === rest.findLast(({ required }) => required || !field.required);
    const listed = free.filter((token, at) => at === 0 || field.list || isListed(token, filling));
    const many = last && (field.list || fields.length === 1);
    filling.takeEach(
      field,
      (many ? listed : free.slice(0, 1)).map((token) => [token]),
    );
  }
}

function isListed(token: Token, filling: Filling): boolean {
  const before = wordBefore(token, filling);
  const beyond = before && (before.stop || describesTool(before.term, filling.tool)) && wordBefore(before, filling);
  return [before, beyond].some((word) => word && isListMark(word));
}

export function takeLiterals(filling: Filling): void {
  for (const [kind, literals] of Object.entries(FITTING_LITERALS)) {
    const fields = filling.open.filter((field) => field.kind === kind);
    const typed = filling.freeTokens.filter((token) => literals.some((literal) => literal === token.kind));
    const needed = fields.filter(({ required }) => required);
    const spelled = kind === 'number' && needed.length > typed.length;
    const tokens = spelled
      ? filling.freeTokens.filter((token) => typed.includes(token) || isSpelledNumber(token, filling))
      : typed;
    // A number in prose belongs to the prose, and an optional field must be the only place that a value could go.
    const prose = filling.missing.some((field) => field.kind === 'text') && (kind === 'number' || kind === 'id');
    const spare = fields.length === 1 && !prose && !filling.missing.some((field) => field.kind === 'id');
    share(filling, needed.length || !spare ? needed : fields, tokens);
  }
  // A path or an address also suits a field that says no more than "source" or "to".
  const addresses = filling.freeTokens.filter(({ kind }) => kind === 'path' || kind === 'url' || kind === 'email');
  const vague = filling.missing.filter(
    ({ kind, role }) => (kind === 'name' && role) || kind === 'url' || kind === 'glob',
  );
  share(filling, vague, addresses);
  takeSlashed(filling);
}

/** 一个 is an article, except in 第一个. */
function isSpelledNumber(token: Token, filling: Filling): boolean {
  return (!token.stop || wordBefore(token, filling)?.lower === '第') && spelledNumber(token.lower) !== undefined;
}

/** `owner/repo`: one word for two neighbouring fields. */
function takeSlashed(filling: Filling): void {
  const [first, second] = filling.missing.filter(({ kind, role }) => kind === 'name' && !role);
  const token = filling.freeTokens.find(({ kind, text }) => kind === 'path' && /^[\w.-]+\/[\w.-]+$/.test(text));
  if (!first || !second || !token) return;
  const [before, after] = token.text.split('/');
  filling.set(first, before, [token]);
  filling.set(second, after, [token]);
}

export function takeQuotations(filling: Filling): void {
  const quoted = filling.freeTokens.filter(({ kind }) => kind === 'quoted');
  const strings = filling.open.filter(isString);
  const needed = strings.filter(({ required }) => required);
  for (const field of needed.filter(({ kind }) => kind === 'path')) {
    const path = quoted.find((token) => PATH_LIKE.test(token.text) && filling.isFree(token));
    if (path && !field.list) filling.take(field, [path]);
  }
  const open = needed.filter((field) => !filling.values.has(field));
  const prose = open.filter(({ kind }) => kind === 'text');
  // A quotation inside longer prose is part of that prose.
  const [only] = prose;
  if (only && open.length === 1 && quoted.length === 1 && !only.list) {
    const text = freeText(runsOf(filling.clause.tokens, filling.isFree), filling.tool);
    if (text.filter((token) => !token.stop && !describesTool(token.term, filling.tool)).length > 2) return;
  }
  share(filling, quoted.length < open.length && prose.length ? prose : open, quoted);
  share(filling, strings.filter((field) => !field.required && field.kind === 'text').slice(0, 1), quoted);
}

function takeName(filling: Filling, field: Field, names: Name[], name: Name): void {
  const at = names.indexOf(name);
  const from = names.findLastIndex((other, index) => index <= at && !other.listed);
  const until = names.findIndex((other, index) => index > at && !other.listed);
  const group = names.slice(Math.max(0, from), until < 0 ? undefined : until).map(({ tokens }) => tokens);
  const { tokens } = filling.clause;
  const span = tokens.filter(
    ({ start }) => start >= (group[0]?.[0]?.start ?? 0) && start < (group.at(-1)?.at(-1)?.end ?? 0),
  );
  const alone = filling.missing.filter(({ kind }) => kind === field.kind).length <= 1;
  // Commas alone qualify a name, as in "Paris, France".
  if (field.list || (alone && span.some(({ lower }) => LIST_WORDS.has(lower)))) filling.takeEach(field, group);
  else filling.take(field, alone ? span : name.tokens);
}

export function takeNames(filling: Filling): void {
  const { tool, clause } = filling;
  const wanted = filling.missing.filter(({ kind }) => ['name', 'id', 'path'].includes(kind));
  const optional = tool.fields.every(({ required }) => !required)
    ? filling.open.filter(({ kind }) => kind === 'name')
    : [];
  const hasProse = filling.missing.some(({ kind }) => kind === 'text');
  for (const field of wanted.length
    ? wanted.toSorted((a, b) => Number(!a.role) - Number(!b.role))
    : optional.slice(0, 1)) {
    const names = namesIn(clause.tokens, filling.isFree, tool);
    const besideLabel = (name: Name) => closeness(wordBefore(name.tokens[0], filling)?.term ?? '', field.nameTerms) > 0;
    const plausible = names.filter((name) => {
      const introduced = PREPOSITIONS.has(name.after) || /^(?:called|named|叫)$/.test(name.after);
      if (field.kind === 'id') return name.tokens.length === 1 && (besideLabel(name) || introduced);
      if (hasProse || !field.required) return name.likelihood >= 2 || besideLabel(name);
      return name.likelihood >= (field.kind === 'path' ? -2 : -1) || besideLabel(name);
    });
    const inOrder = filling.missing.filter(({ kind }) => kind === 'name').length > 1;
    const best =
      plausible.find((name) => fitsRole(field, name.after)) ??
      (inOrder ? plausible[0] : plausible.toSorted((a, b) => b.likelihood - a.likelihood)[0]);
    if (!best) continue;
    // Prose may follow a name directly, as in "tell Bob hello", so only its capitalised start is taken.
    const proper = hasProse ? runsOf(best.tokens, (token) => /^\P{Ll}/u.test(token.text))[0] : undefined;
    if (hasProse) filling.take(field, proper?.[0] === best.tokens[0] && proper ? proper : best.tokens.slice(0, 1));
    else takeName(filling, field, names, best);
  }
}

/** Some servers require a field and also give it a default. */
export function takeDefaults(filling: Filling): void {
  for (const field of filling.missing) filling.set(field, field.fallback, []);
}

export function takeProse(filling: Filling): void {
  const [required] = filling.missing.filter(({ kind }) => kind === 'text' || kind === 'glob');
  const { fields } = filling.tool;
  const searched = fields.some((field) => field.required)
    ? undefined
    : filling.open.find(({ name }) => /^(?:q|query|keywords?)$/.test(name));
  const field = required ?? searched;
  if (field) filling.take(field, freeText(runsOf(filling.clause.tokens, filling.isFree), filling.tool));
}
