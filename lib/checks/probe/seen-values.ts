import type { ProbeCall } from '../../contract/probe';
import { asText, type Json, type JsonObject, objectOr, stringifyJson } from '../../contract/values/json';
import { nameSaysDestroys, thingCreatedBy } from '../../mcp/tool-effects';
import { patternFor } from '../tests/chain-ids';
import { isLooseStep, leavesOf, observe } from '../tests/observed';
import { isIdField, isPrefixedId } from '../tests/references';
import { problemsOf } from './inputs';
import type { Target } from './plan';

const LARGEST_READ = 200_000;
const LONGEST_VALUE = 200;
const MOST_TRIES = 4;
const ID_IN_TEXT = /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[A-Za-z]+[-_]\d+)\b|(?<=#|\bid:? )\d+\b/i;

interface Seen {
  name: string;
  value: Json;
  /** The tool that seems to have made the thing that it names. */
  madeBy?: Target;
}

type Leaf = ReturnType<typeof leavesOf>[number];

/** `loan`, `loan_id` and `loanId` all name a loan. */
function plainName(name: string): string {
  return name
    .replace(/(?<=.)[_-]id$|(?<=[a-z])I[dD]$/, '')
    .replace(/[_-]/g, '')
    .toLowerCase();
}

const nameOf = ({ path }: Leaf) => plainName(path.at(-1) ?? '');

/** An id that was read from a text may be asked for as a number, and the other way round. */
export const inTypeOf = (given: Json, id: Json) => (typeof given === 'number' ? Number(id) : String(id));

const placeOf = ({ path }: Leaf) => path.join('.');

/** Whether a tool with this effect may be given the value. A queue gives another id each time too, so seeming is not enough. */
const mayGoTo = (effect: Target['effect'], { madeBy }: Seen) => effect === 'reads' || madeBy?.creates === true;

/** What a call was given was there before it, as is the ticket that `add_label` returns. */
function notAmong(given: JsonObject): (each: Leaf) => boolean {
  const sent = new Set(leavesOf(given).map(({ leaf }) => asText(leaf)));
  return ({ leaf }) => !sent.has(asText(leaf));
}

/** The values in a result that could name something, the outermost first. */
function namesIn(result: JsonObject): Leaf[] {
  const { value, text } = observe(result);
  if (text.length > LARGEST_READ) return [];
  const inText = typeof value === 'string' && ID_IN_TEXT.exec(value)?.[0];
  return leavesOf(inText ? { id: inText } : value)
    .filter(({ leaf }) => typeof leaf === 'number' || (typeof leaf === 'string' && leaf.length <= LONGEST_VALUE))
    .sort((a, b) => a.path.length - b.path.length);
}

/**
 * The value that names what a tool has made, if the plan says that it makes things: its `id`, or else the field that is
 * named after the thing. The other fields, and those that repeat a parameter, may name things of the person's.
 */
function madeIn(leaves: Leaf[], { definition, creates }: Target): Leaf | undefined {
  if (!creates) return undefined;
  const thing = thingCreatedBy(definition);
  const given = Object.keys(objectOr(objectOr(definition.inputSchema).properties)).map(plainName);
  const isTheThing = (name: string) => thing && name.endsWith(thing) && plainName(definition.name).includes(name);
  const named = leaves.filter((each) => isTheThing(nameOf(each)) && !given.includes(nameOf(each)));
  return leaves.find(({ path }) => path.at(-1) === 'id') ?? named.find(({ path }) => isIdField(path)) ?? named[0];
}

/**
 * Ids and names from earlier results, for a tool that refuses made-up ones. A tool that changes things is given only
 * ids from the tools that make things according to the plan, to which the person has agreed.
 */
export class SeenValues {
  readonly #seen: Seen[] = [];

  /** Where each tool that has shown that it makes things puts their ids. */
  readonly #placesOfMade = new Map<string, string>();

  /** The ids in a result that the tool may have made up for a new thing, although it is not known where it puts one. */
  possiblyMade(target: Target, given: JsonObject, result: JsonObject): Leaf[] {
    const { effect, definition } = target;
    const leaves = namesIn(result);
    if (effect === 'reads' || nameSaysDestroys(definition) || madeIn(leaves, target)) return [];
    const isId = ({ leaf, path }: Leaf) => isIdField(path) || isPrefixedId(asText(leaf));
    return leaves.filter((each) => isId(each) && !each.path.some(isLooseStep)).filter(notAmong(given));
  }

  /** A tool that gives two ids for the same call seems to make things, whatever it is called. Says whether this one does. */
  noteRepeat(target: Target, given: JsonObject, first: JsonObject, second: JsonObject): boolean {
    const again = new Map(this.possiblyMade(target, given, second).map((each) => [placeOf(each), each.leaf]));
    const differs = (each: Leaf) => (again.get(placeOf(each)) ?? each.leaf) !== each.leaf;
    const made = this.possiblyMade(target, given, first).find(differs);
    if (!made) return false;
    this.#placesOfMade.set(target.tool, placeOf(made));
    this.note(target, given, first);
    return true;
  }

  #madeIn(leaves: Leaf[], target: Target, given: JsonObject): Leaf | undefined {
    const made = madeIn(leaves, target) ?? leaves.find((each) => placeOf(each) === this.#placesOfMade.get(target.tool));
    return made && notAmong(given)(made) ? made : undefined;
  }

  /** The id of what a call has made, and where a saved test would find it. */
  madeBy(target: Target, given: JsonObject, result: JsonObject): ProbeCall['made'] {
    const made = this.#madeIn(namesIn(result), target, given);
    if (!made) return undefined;
    const { value, text } = observe(result);
    const id = asText(made.leaf);
    const at = typeof value === 'string' ? patternFor(text, text.search(ID_IN_TEXT), id) : placeOf(made);
    return at === undefined ? undefined : { id: made.leaf, at };
  }

  note(target: Target, given: JsonObject, result: JsonObject): void {
    const leaves = namesIn(result);
    const made = this.#madeIn(leaves, target, given);
    const firsts = new Map(leaves.toReversed().map((each) => [each.path.at(-1), each]));
    for (const each of firsts.values())
      this.#seen.unshift({ name: nameOf(each), value: each.leaf, madeBy: each === made ? target : undefined });
    // What `create_loan` calls `id`, another tool may take as `loan`.
    const thing = thingCreatedBy(target.definition);
    if (made && thing && nameOf(made) !== thing) this.#seen.unshift({ name: thing, value: made.leaf, madeBy: target });
  }

  #fitting(field: string): Seen[] {
    const named = (wanted: string) => this.#seen.filter(({ name }) => name === wanted);
    return [...named(plainName(field)), ...(isIdField([field]) ? named('id') : [])];
  }

  /** The tool that made the thing that an argument names, if a tool with this effect may be given its ids. */
  makerOf(field: string, given: Json, effect: Target['effect']): string | undefined {
    const isIt = (each: Seen) => each.madeBy && mayGoTo(effect, each) && asText(each.value) === asText(given);
    return this.#fitting(field).find(isIt)?.madeBy?.tool;
  }

  /** Valid calls like the tool's first, with values that the server has named in place of the made-up ones. */
  startsFor({ definition, effect, startsFrom }: Target): JsonObject[] {
    const choices = Object.entries(startsFrom).map(([field, madeUp]) => {
      const fitting = this.#fitting(field).filter((each) => mayGoTo(effect, each));
      const values = new Set(
        fitting.map(({ value }) => inTypeOf(madeUp, value)).filter((value) => !Number.isNaN(value)),
      );
      return [field, [...values, madeUp]] as const;
    });
    const starts = Array.from({ length: MOST_TRIES }, (_, turn) =>
      Object.fromEntries(choices.map(([field, values]) => [field, values[turn] ?? values[0] ?? null])),
    );
    const distinct = new Map(starts.map((start) => [stringifyJson(start), start]));
    distinct.delete(stringifyJson(startsFrom));
    return [...distinct.values()].filter((start) => !problemsOf(definition.inputSchema, start)?.length);
  }
}
