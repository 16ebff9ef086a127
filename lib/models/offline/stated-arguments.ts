import { isJsonObject, type Json, tryParseJson } from '../../contract/values/json';
import { HAN, splitWords, squashed } from '../words/words';
import { FITTING_LITERALS, type Filling, itemFrom } from './filling';
import { NEGATIONS, NO, spelledNumber } from './grammar';
import { withoutClosing } from './implied-arguments';
import { isLiteral, isVerb, type Token } from './tokens';
import { closeness, type Field } from './tool-profile';

/** Arguments whose field the person named: as JSON, as `name=value`, or in words like "with title Hello". */

const SIGN = /^[=＝:：]$/;
const NAMING = /^(?:is|as|of|be|为|是|叫)$/;
const CALLED = /^(?:called|named|titled|名为|叫做|叫)$/;
const CONTAINING = /^(?:containing|saying|says)$/;

export function takeJson(filling: Filling): void {
  const names = new Set(filling.tool.fields.map((field) => field.path[0]));
  for (const token of filling.freeTokens) {
    const json = token.kind === 'json' ? tryParseJson(token.text) : undefined;
    if (!isJsonObject(json) || !Object.keys(json).every((name) => names.has(name) || !names.size)) continue;
    for (const [name, value] of Object.entries(json)) filling.given.set(name, value);
    filling.use([token]);
  }
}

interface Label {
  /** A field, or the name of an argument that has fields inside it. */
  target: Field | string;
  start: number;
  /** Where its value starts. */
  end: number;
  /** Written with `=` or a colon. */
  signed: boolean;
}

function labelAt(start: number, filling: Filling): Label | undefined {
  const { tokens } = filling.clause;
  const { tool, open } = filling;
  const token = tokens[start];
  if (!token || token.kind === 'quoted' || token.kind === 'mark') return undefined;
  for (const length of [3, 2, 1]) {
    const spelling = tokens.slice(start, start + length);
    if (spelling.some(({ kind }) => kind === 'mark')) continue;
    const typed = squashed(spelling.map(({ text }) => text).join(''));
    const next = tokens[start + length];
    const signed = SIGN.test(next?.lower ?? '');
    const linked = signed || NAMING.test(next?.lower ?? '');
    const end = start + length + Number(linked);
    const translated = (field: Field) =>
      length === 1 &&
      linked &&
      HAN.test(typed) &&
      field.nameTerms.length === 1 &&
      closeness(token.term, field.nameTerms) > 0;
    const field = open.find(({ name }) => squashed(name) === typed) ?? open.find(translated);
    // In "add a note about cats" the word is part of the request, though it is also a field's name.
    const inRequest = length === 1 && (token.stop || isVerb(token) || closeness(token.term, tool.nameTerms) === 1);
    const assigned = /^[=＝]$/.test(next?.lower ?? '');
    if (field && next && (assigned || (signed && (!inRequest || token.stop)) || !inRequest))
      return { target: field, start, end, signed };
    const outer = tool.fields.find(({ path }) => path.length > 1 && squashed(String(path[0])) === typed);
    if (outer && signed && tokens[end]?.kind === 'json') return { target: String(outer.path[0]), start, end, signed };
  }
  const fitting = CALLED.test(token.lower)
    ? open.find(({ name }) => /^(?:title|name|subject|summary)$/i.test(name))
    : CONTAINING.test(token.lower) && open.find(({ name }) => /content|body|text|message/i.test(name));
  return fitting ? { target: fitting, start, end: start + 1, signed: false } : undefined;
}

function labelsOf(filling: Filling): Label[] {
  const labels: Label[] = [];
  for (let at = 0; at < filling.clause.tokens.length; ) {
    const label = labelAt(at, filling);
    const last = labels.at(-1);
    // Inside a value, only a sign or a joining word starts the next one.
    const joined = /^(?:[,，;；\n]|and|with)$/.test(filling.clause.tokens[at - 1]?.lower ?? '');
    const inValue = last && (last.end === at || (last.signed && !joined));
    const fresh = label && !labels.some(({ target }) => target === label.target) && (label.signed || !inValue);
    if (fresh) labels.push(label);
    at = fresh ? label.end : at + 1;
  }
  return labels;
}

/** The part of what follows a label that is its value. */
function labelledValue(following: Token[], field: Field, signed: boolean): Token[] {
  const [first] = following;
  if (!first) return [];
  const all = withoutClosing(
    following.slice(0, following.findLastIndex(({ lower }) => !/^(?:and|with|the|a)$/.test(lower)) + 1),
  );
  if (first.kind === 'json' || (first.kind === 'quoted' && !field.list)) return [first];
  if (field.list || field.kind === 'text') return signed || field.required || !field.list ? all : [];
  const wordEnd = all.findIndex(
    (token, index) => index > 0 && (token.start > (all[index - 1]?.end ?? 0) || /^[,，;；?？]$/.test(token.lower)),
  );
  const word = wordEnd < 0 ? all : all.slice(0, wordEnd);
  if (field.kind === 'name' || field.kind === 'choice') {
    const end = all.findIndex(
      (token, index) => index >= (signed ? word.length : 0) && (token.stop || token.kind === 'mark'),
    );
    return end < 0 ? all : all.slice(0, end);
  }
  if (signed) return field.kind === 'sql' ? all : isLiteral(first) && HAN.test(word[1]?.text ?? '') ? [first] : word;
  return FITTING_LITERALS[field.kind]?.some((kind) => kind === first.kind) ? [first] : [];
}

export function takeLabelled(filling: Filling): void {
  const { tokens } = filling.clause;
  const labels = labelsOf(filling);
  for (const [order, { target, start, end, signed }] of labels.entries()) {
    const following = tokens.slice(end, labels[order + 1]?.start).filter(filling.isFree);
    if (typeof target === 'string') {
      filling.given.set(target, tryParseJson(following[0]?.text ?? '') ?? null);
      filling.use(tokens.slice(start, end + 1));
      continue;
    }
    // "The message hello to Bob": with no sign or quotes, prose is found better once the other fields are known.
    const loose =
      !signed && end - start === 1 && target.kind === 'text' && target.required && following[0]?.kind !== 'quoted';
    if (loose && filling.missing.filter(({ kind }) => kind === 'text').length === 1) continue;
    if (filling.take(target, labelledValue(following, target, signed))) filling.use(tokens.slice(start, end));
  }
}

/** Arguments that a word of the schema points to: an option's name, a switch's name, or a number's unit. */

function spanOf(option: Json, tokens: Token[]): Token[] {
  const whole = tokens.find(({ text }) => text.toLowerCase() === String(option).toLowerCase());
  if (whole) return [whole];
  const terms = splitWords(String(option)).map(({ term }) => term);
  const at = tokens.findIndex((_, start) => terms.every((term, step) => tokens[start + step]?.term === term));
  return at < 0 ? [] : tokens.slice(at, at + terms.length);
}

/** The options that the clause mentions, in its order. */
function mentionedOptions(field: Field, filling: Filling) {
  // In "list issues" the words ask for the tool, even if an optional field has them among its options.
  const inRequest = (token: Token) => token.stop || filling.tool.nameTerms.includes(token.term);
  // Options may differ only by case, as Mb and MB do.
  const spellsAnother = (span: Token[], option: Json) =>
    span.length === 1 && span.some(({ text }) => text !== option && field.options.includes(text));
  return field.options
    .map((option) => ({ option, span: spanOf(option, filling.freeTokens) }))
    .filter(({ option, span }) => !spellsAnother(span, option))
    .filter(({ span }) => span.length > 0 && (field.required || !span.every(inRequest)))
    .sort((a, b) => (a.span[0]?.start ?? 0) - (b.span[0]?.start ?? 0));
}

function takeUnmentionedChoice(field: Field, filling: Filling): void {
  const [only, other] = field.options;
  if (field.required && other === undefined) {
    filling.set(field, field.list ? field.options : only, []);
    return;
  }
  const scheme = field.options.find((option) => filling.freeTokens.some(({ text }) => text.startsWith(`${option}://`)));
  if (field.required && !field.list && filling.set(field, scheme, [])) return;
  const spare = (token: Token) => !isVerb(token) && !closeness(token.term, filling.tool.nameTerms);
  const synonym = filling.freeTokens.find(
    (token) => !token.stop && (field.required || spare(token)) && itemFrom(token.text, field) !== undefined,
  );
  if (synonym) filling.take(field, [synonym]);
}

export function takeChoices(filling: Filling): void {
  for (const field of filling.open.filter(({ kind }) => kind === 'choice')) {
    const found = mentionedOptions(field, filling);
    const [longest] = found.toSorted((a, b) => b.span.length - a.span.length);
    const best = field.role ? found.at(field.role === 'source' ? 0 : -1) : longest;
    const options = found.map(({ option }) => option);
    const spans = found.flatMap(({ span }) => span);
    if (!best) takeUnmentionedChoice(field, filling);
    else if (field.list) filling.set(field, options, spans);
    else filling.set(field, best.option, best.span);
  }
}

export function takeSwitches(filling: Filling): void {
  const { tokens } = filling.clause;
  const switches = filling.open.filter(({ kind }) => kind === 'boolean');
  for (const field of switches) {
    const term = field.nameTerms.findLast(
      (candidate) => !filling.tool.nameTerms.includes(candidate) && !/^(?:includ|enabl|run)/.test(candidate),
    );
    const at = tokens.findIndex(
      (token) => filling.isFree(token) && term && closeness(token.term, [term]) >= (HAN.test(token.text) ? 0.5 : 1),
    );
    const mention = tokens[at];
    if (mention) {
      const negated = tokens.slice(Math.max(0, at - 3), at).some(({ lower }) => NEGATIONS.has(lower));
      filling.set(field, !negated && !NO.has(tokens[at + 1]?.lower ?? ''), [mention]);
    } else if (field.required && switches.length === 1) {
      const answer = filling.freeTokens.findLast(({ text }) => text !== '是' && itemFrom(text, field) !== undefined);
      if (answer) filling.take(field, [answer]);
    }
  }
}

/** "3 steps", "the last 5 lines": a number beside a word that only one field has. */
export function takeDescribedNumbers(filling: Filling): void {
  const { tokens } = filling.clause;
  const numeric = filling.tool.fields.filter(({ kind, list }) => kind === 'number' && !list);
  const mentions = (field: Field, term: string) => closeness(term, [...field.nameTerms, ...field.descriptionTerms]) > 0;
  for (const [at, token] of tokens.entries()) {
    if (!filling.isFree(token) || (token.kind !== 'number' && spelledNumber(token.lower) === undefined)) continue;
    if (token.kind === 'word' && (token.stop || /^(?:first|second)$/.test(token.lower))) continue;
    for (const beside of [tokens[at + 1], tokens[at - 1], tokens[at + 2]]) {
      if (!beside || beside.stop || !filling.isFree(beside) || isVerb(beside)) continue;
      const [field, rival] = numeric.filter((candidate) => mentions(candidate, beside.term));
      const telling = field && !rival && !filling.values.has(field) && !(field.required && numeric.length === 1);
      if (telling && filling.take(field, [token])) {
        if (closeness(beside.term, filling.tool.nameTerms) === 0) filling.use([beside]);
        break;
      }
    }
  }
}
