import { literalPattern } from '../../contract/values/escape';
import { asText, type Json } from '../../contract/values/json';
import { mapInSlices, pace } from '../../mcp/waiting';
import { looksRandom } from '../../secrets/names-and-shapes';
import type { Redaction } from '../../secrets/redaction';
import { isLooseStep, leavesOf, type Observed } from './observed';
import { isDistinctive, isIdField, isPrefixedId, TextFinder } from './references';
import type { Step } from './test-format';

type Saves = NonNullable<Step['save']>;

const LOOKS_GENERATED = /^(?=.*\d)[\w-]{6,}$/;
const ID_IN_TEXT = String.raw`([\w-]+)`;
const TOKEN_IN_TEXT = String.raw`([\w.~+/=-]*[\w=-])`;

const LONGEST_CHAINED = 10_000;

/** A value that a call was given. */
interface Given {
  /** The first call that had it. */
  step: number;
  field: string;
  isToken: boolean;
  isGenerated: boolean;
}

async function givenValues(sent: Json[], redaction: Redaction): Promise<Map<Json, Given>> {
  const given = new Map<Json, Given>();
  for (const [step, values] of sent.entries()) {
    await pace();
    for (const { leaf: whole, path } of leavesOf(values)) {
      // A token may come with a scheme, as in `Bearer …`.
      const secret = typeof whole === 'string' ? redaction.find(whole, path.at(-1))[0]?.value : undefined;
      const leaf = secret ?? whole;
      const text = asText(leaf);
      if (given.has(leaf) || !(isIdField(path) || isDistinctive(text)) || text.length > LONGEST_CHAINED) continue;
      const isToken = secret !== undefined || (looksRandom(text) && !LOOKS_GENERATED.test(text) && !/\s/.test(text));
      const field = /^[A-Za-z]\w*$/.exec(path.at(-1) ?? '')?.[0] ?? 'value';
      given.set(leaf, { step, field, isToken, isGenerated: isToken || LOOKS_GENERATED.test(text) });
    }
  }
  return given;
}

/** A pattern that picks the value out of a text, by the words that lead up to it. */
export function patternFor(text: string, start: number, wanted: string, isToken = false): Saves[string] | undefined {
  const lead = /[^\n\d]{0,30}$/.exec(text.slice(Math.max(0, start - 30), start))?.[0] ?? '';
  const pattern = (literalPattern(lead) || '^') + (isToken ? TOKEN_IN_TEXT : ID_IN_TEXT);
  return new RegExp(pattern, 'm').exec(text)?.[1] === wanted ? { pattern } : undefined;
}

/** Finds the ids and tokens that one call returned and a later one was given. It reads each result once. */
export async function chainIds(sent: Json[], results: Observed[], redaction: Redaction) {
  const waiting = await givenValues(sent, redaction);
  const finder = new TextFinder();
  for (const [leaf, { isGenerated }] of waiting)
    if (typeof leaf === 'string' && (isGenerated || isPrefixedId(leaf))) finder.add(leaf);
  const names = new Set<string>();

  return mapInSlices(results, ({ value, text }, origin) => {
    const chained = { save: {} as Saves, values: new Map<string, Json>(), tokens: new Set<Json>() };
    const laterUse = (leaf: Json) => ((waiting.get(leaf)?.step ?? 0) > origin ? waiting.get(leaf) : undefined);
    function chain(leaf: Json, { field, isToken }: Given, source: Saves[string] | undefined): void {
      if (source === undefined) return;
      const name = names.has(field) ? `${field}_${names.size + 1}` : field;
      names.add(name);
      chained.save[name] = source;
      chained.values.set(name, leaf);
      if (isToken) chained.tokens.add(leaf);
      waiting.delete(leaf);
    }
    for (const { leaf, path } of leavesOf(value)) {
      const given = path.length > 0 ? laterUse(leaf) : undefined;
      const isId = isIdField(path) || isPrefixedId(asText(leaf));
      // An id in a list was looked up, not made: its position may change while it does not.
      if (given && (given.isGenerated || (isId && !path.some(isLooseStep)))) chain(leaf, given, path.join('.'));
    }
    for (const { start, found } of finder.findIn(text)) {
      const given = laterUse(found);
      if (given && (given.isGenerated || typeof value === 'string'))
        chain(found, given, patternFor(text, start, found, given.isToken));
    }
    return chained;
  });
}
