import { type Json, type JsonObject, objectOr, tryParseJson } from '../../contract/values/json';
import { termsOf } from '../words/words';
import { LIST_WORDS, NO, NOTHING, spelledNumber, YES } from './grammar';
import { type Clause, isLiteral, type LiteralKind, runsOf, type Token, tokenize, typedText } from './tokens';
import { closeness, type Field, type FieldKind, type ToolProfile } from './tool-profile';

/** The literals that can only be meant for a field of each kind. */
export const FITTING_LITERALS: Partial<Record<FieldKind, LiteralKind[]>> = {
  number: ['number'],
  json: ['json'],
  url: ['url'],
  email: ['email'],
  date: ['date'],
  path: ['path'],
  glob: ['glob'],
  sql: ['sql'],
  id: ['number', 'code'],
};

export const isListMark = (token: Token) => LIST_WORDS.has(token.lower) || /^[,，]$/.test(token.lower);

function numberFrom(text: string, field: Field): Json | undefined {
  const digits = text
    .normalize('NFKC')
    .replace(/,(?=\d{3})/g, '')
    .replace(/^(-?)0+(?=\d)/, '$1');
  const value = /^-?\d/.test(digits) ? tryParseJson(digits) : spelledNumber(text.toLowerCase());
  return field.integer && typeof value === 'number' && !Number.isInteger(value) ? undefined : value;
}

function choiceFrom(text: string, field: Field): Json | undefined {
  const lower = text.toLowerCase();
  const exact =
    field.options.find((option) => String(option) === text) ??
    field.options.find((option) => String(option).toLowerCase() === lower);
  const [term = '', ...more] = termsOf(text);
  const near = field.options.filter((option) => {
    const terms = termsOf(String(option));
    return !more.length && terms.length === 1 && closeness(term, terms) > 0;
  });
  return exact ?? (near.length === 1 ? near[0] : undefined);
}

/** One value of the field's type. The type comes from the schema, never from the look of the text. */
export function itemFrom(text: string, field: Field): Json | undefined {
  if (field.kind === 'number') return numberFrom(text, field);
  if (field.kind === 'choice') return choiceFrom(text, field);
  if (field.kind === 'json') return tryParseJson(text);
  if (field.kind !== 'boolean') return text;
  return YES.has(text.toLowerCase()) ? true : NO.has(text.toLowerCase()) ? false : undefined;
}

/** A value for each group of tokens. Where a list is wanted, a lone `101,205` is that list, and not one large number. */
function itemsFrom(message: string, groups: Token[][], field: Field): Json[] | undefined {
  const texts = groups.map((group) => typedText(message, group));
  const isList = field.list && groups[0]?.[0]?.kind === 'number' && /^-?\d+(?:,[1-9]\d\d)+$/.test(texts.join(' '));
  const items = (isList ? texts.join().split(',') : texts).map((text) => itemFrom(text, field));
  return items.length && items.every((item) => item !== undefined) ? items : undefined;
}

/** The field's whole value from text that is known to be meant for it. */
export function valueFrom(text: string, field: Field): Json | undefined {
  if (!field.list) return itemFrom(text, field);
  const json = tryParseJson(text);
  if (Array.isArray(json)) return json;
  if (NOTHING.test(text)) return [];
  const tokens = tokenize(text);
  const inItem = (token: Token) => !isListMark(token) && !/^[[\]]$/.test(token.lower);
  const groups = tokens.every(isLiteral) ? tokens.map((token) => [token]) : runsOf(tokens, inItem);
  return itemsFrom(text, groups, field);
}

/** The arguments of one request as they are found, and the tokens that they have used up. */
export class Filling {
  readonly tool: ToolProfile;
  readonly clause: Clause;
  readonly values = new Map<Field, Json>();
  /** Arguments that were written as JSON, whole. */
  readonly given = new Map<string, Json>();
  /** Further values for one field, each of which makes a call of its own, as in "Beijing and Shanghai". */
  repeats: { field: Field; values: Json[] } | undefined;
  /** What the request said besides, which keeps the call from being made. */
  unread: string[] = [];
  readonly #used = new Set<Token>();

  constructor(tool: ToolProfile, clause: Clause) {
    this.tool = tool;
    this.clause = clause;
  }

  readonly isFree = (token: Token): boolean => !this.#used.has(token);

  get freeTokens(): Token[] {
    return this.clause.tokens.filter(this.isFree);
  }

  /** The fields that have no value yet, the required ones first. */
  get open(): Field[] {
    const open = this.tool.fields.filter((field) => !this.values.has(field) && !this.given.has(String(field.path[0])));
    return open.sort((a, b) => Number(b.required) - Number(a.required));
  }

  get missing(): Field[] {
    return this.open.filter((field) => field.required);
  }

  use(tokens: Token[]): void {
    for (const token of tokens) this.#used.add(token);
  }

  set(field: Field, value: Json | undefined, tokens: Token[]): boolean {
    if (value === undefined) return false;
    this.values.set(field, value);
    this.use(tokens);
    return true;
  }

  /** Gives these tokens to the field, if they make a value of its type. */
  take(field: Field, tokens: Token[]): boolean {
    if (!tokens.length) return false;
    const text = typedText(this.clause.message, tokens);
    const oneItem = field.list && tokens.length === 1 && tokens[0]?.kind === 'quoted';
    return oneItem ? this.takeEach(field, [tokens]) : this.set(field, valueFrom(text, field), tokens);
  }

  /** Gives several values to the field: as its list, or as one call each. */
  takeEach(field: Field, groups: Token[][]): boolean {
    const items = itemsFrom(this.clause.message, groups, field);
    if (!items) return false;
    if (!field.list && items.length > 1) this.repeats = { field, values: items.slice(1) };
    return this.set(field, field.list ? items : items[0], groups.flat());
  }

  /** The input of each call. */
  inputs(): JsonObject[] {
    const { field, values = [] } = this.repeats ?? {};
    const variants = field ? values.map((value) => new Map([...this.values, [field, value]])) : [];
    return [this.values, ...variants].map((found) => {
      const input = assemble([...found].map(([{ path }, value]) => [path, value]));
      return { ...objectOr(input), ...Object.fromEntries(this.given) };
    });
  }
}

function assemble(entries: [Field['path'], Json][]): Json {
  const [path, value = null] = entries[0] ?? [];
  if (path?.length === 0) return value;
  const under = (step: unknown) =>
    assemble(entries.filter(([[first]]) => first === step).map(([steps, leaf]) => [steps.slice(1), leaf]));
  if (path?.[0] === 0) return [under(0)];
  return Object.fromEntries([...new Set(entries.map(([[first]]) => first))].map((name) => [name, under(name)]));
}
