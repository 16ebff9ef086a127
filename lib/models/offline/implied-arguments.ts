/** Arguments whose field follows from their form or their place in the sentence. */
import type { Field } from './fields';
import type { Filling } from './filling';
import { freeText, withoutClosing } from './free-text';
import { LIST_WORDS, PREPOSITIONS, SOURCE_MARKS, spelledNumber, TARGET_MARKS } from './grammar';
import { type Name, namesIn } from './names';
import { isColon, PATH_LIKE, runsOf, type Token } from './tokens';
import { closeness, describesTool } from './tool-profile';
import { FITTING_LITERALS, isListMark } from './values';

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
