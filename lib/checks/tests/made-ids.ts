import { asText, type Json, parseJson } from '../../contract/values/json';
import { looksRandom } from '../../secrets/names-and-shapes';
import { leavesOf, mapLeaves } from './observed';
import { isDistinctive, isIdField, isPrefixedId, TextFinder } from './references';
import { ANY, type Gap, isLostId } from './wildcards';

/** An id is data, unless the run made it. Then a replay may make another, which must take its place throughout. */

const WORDS = /[\w-]+/g;
const UUIDS = new RegExp(ANY.uuid, 'g');
const WHOLE_UUID = new RegExp(`^${ANY.uuid}$`);
const ADDRESSES = /\b[a-z][a-z+]{1,15}:\/\/[^\s"'<>)]+|(?<![\w/])\/[\w-]+\/[^\s"'<>)]+/g;
const LABEL = /(?:(?:\b|_)(?:id|ID)|Id)\b["']?[:=]? ?["']?$|#$/;
const AFTER_PREFIX = /^(?:[A-Za-z]+[-_]){1,2}([A-Za-z\d]{6,})$/;
const HEX = /^(?=.*\d)[\da-f]+$/;
const MEASURE = /^\d+[a-z]+\d*$/;
/** Where a person puts letters after a number: in a short part such as `14C`, in `1920x1080`, or as a unit. */
const SIZES =
  /(?:(?<![a-z\d])(?:\d{1,3}[a-z]{1,2}|\d{1,4}(?:x\d{1,4}){1,2})|\d(?:[km]?g|[cm]l|[cm]m|[gmt]b|oz|lbs?|grams|inch|pack|pcs))(?![a-z\d])/gi;
const LONGEST_ID = 10_000;

const isLabelled = (text: string, start: number) => LABEL.test(text.slice(Math.max(0, start - 8), start));

/** It is a long number, or has a letter after a digit. Names such as `sha256`, `room-3` and `RICE-1KG` do not count. */
export function looksGenerated(word: string): boolean {
  if (looksRandom(word) || /^\d{6,}$/.test(word)) return true;
  return word.length >= 6 && /\d[A-Za-z]/.test(word.replace(SIZES, ''));
}

/** An id such as `rep_1b71a9568e`, but not `img_1920x1080`. Without its prefix, it could as well be a checksum. */
function isRandomAfterPrefix(word: string): boolean {
  const rest = AFTER_PREFIX.exec(word)?.[1];
  return rest !== undefined && (HEX.test(rest) || (looksGenerated(rest) && !MEASURE.test(rest)));
}

/** What may be an id in a value, with the name of its field if it has one to itself. */
function idsIn(value: Json): { id: string; field?: string }[] {
  return leavesOf(value).flatMap(({ leaf, path }) => {
    if (leaf === null || typeof leaf === 'boolean') return [];
    const text = asText(leaf);
    if (isIdField(path) && text.length <= LONGEST_ID) return { id: text, field: path.at(-1) };
    const named = Array.from(text.matchAll(WORDS)).filter(
      ({ index, 0: word }) =>
        isRandomAfterPrefix(word) ||
        ((/\d/.test(word) || looksRandom(word)) && (isPrefixedId(word) || isLabelled(text, index))),
    );
    const inAddresses = (text.match(ADDRESSES) ?? []).flatMap((url) => url.match(/(?<=[/=])[\w-]+/g) ?? []);
    const ids = [...(text.match(UUIDS) ?? []), ...named.map(([word]) => word), ...inAddresses.filter(looksGenerated)];
    return ids.map((id) => ({ id }));
  });
}

/** Follows a run's calls, to tell which ids each has made. */
export class IdOrigins {
  readonly #seen = new Set<string>();
  #latestResult: Json = null;

  /** Whether the run had met this id before its latest result. */
  isOld(id: string): boolean {
    return isDistinctive(id) && this.#seen.has(id);
  }

  /** The ids that first appear in this result, if the call may change things or they look random. */
  madeBy(given: Json, result: Json, mayChange: boolean): string[] {
    this.#note(this.#latestResult);
    this.#note(given);
    const sent = new Set(idsIn(given).map(({ id }) => id));
    // Each kind of thing has its own number 1.
    const isNew = (id: string, field = 'id') =>
      isDistinctive(id) ? !this.#seen.has(id) : !sent.has(id) && (field === 'id' || !this.#seen.has(`${field} ${id}`));
    const ids = idsIn(result);
    // A short random id may happen to look like a word, which its neighbours in a list then give away.
    const randomKinds = new Set(ids.flatMap(({ id, field }) => (looksGenerated(id) ? `${field} ${id.length}` : [])));
    const made = ids.filter(
      ({ id, field }) =>
        !isLostId(id, '') && isNew(id, field) && (mayChange || randomKinds.has(`${field} ${id.length}`)),
    );
    this.#latestResult = result;
    return [...new Set(made.map(({ id }) => id))];
  }

  #note(value: Json): void {
    for (const { leaf, path } of leavesOf(value)) {
      const text = asText(leaf);
      if (isIdField(path)) this.#seen.add(text).add(`${path.at(-1)} ${text}`);
      for (const word of [...(text.match(WORDS) ?? []), ...(text.match(UUIDS) ?? [])]) this.#seen.add(word);
    }
  }
}

/** The ids that a template still spells out. A secret, which it does not, must not be listed beside it. */
export function stillIn(template: Json, ids: Iterable<string>): string[] {
  const texts = leavesOf(template).map(({ leaf }) => asText(leaf));
  const written = new Set(texts.flatMap((text) => [text, ...(text.match(WORDS) ?? []), ...(text.match(UUIDS) ?? [])]));
  return [...ids].filter((id) => written.has(id));
}

/** The ids of one replay, beside those that the test names under `made`. */
export class StandIns {
  readonly #finder = new TextFinder();
  /** A short id such as 1 may have several, since it may name several things, or be a mere number. */
  readonly #standIns = new Map<string, Set<string>>();
  readonly #written = new Map<string, string>();
  /** What the latest step makes, and has not yet shown. */
  #awaited = new Set<string>();
  /** The made ids that steps have saved, which the test writes as references. */
  readonly #claimed = new Set<string>();
  readonly #origins: IdOrigins;

  constructor(origins: IdOrigins) {
    this.#origins = origins;
  }

  /** Takes an id that the latest step has made and saved. False if it is not new. */
  claim(id: string): boolean {
    if (!isDistinctive(id)) return true;
    const isNew = this.#isNew(id);
    this.#claimed.add(id);
    return isNew;
  }

  /**
   * What to expect where a test refers to a saved value. When a counter has moved on, that value may be spelt like
   * another id of the test, and must not be taken for it.
   */
  keptApart(reference: string, value: Json): Json {
    if (typeof value !== 'string' || !isDistinctive(value) || !this.#standIns.has(value)) return value;
    this.#finder.add(reference);
    this.#standIns.set(reference, new Set([value]));
    this.#awaited.delete(reference);
    return reference;
  }

  #isNew(id: string): boolean {
    return !this.#written.has(id) && !this.#claimed.has(id) && !this.#origins.isOld(id);
  }

  noteCall(made: string[]): void {
    this.#awaited = new Set(made);
    for (const id of made) {
      this.#finder.add(id);
      if (isDistinctive(id) || !this.#standIns.has(id)) this.#standIns.set(id, new Set());
    }
  }

  /** The made ids in a text, which is the whole of the field `name`. */
  gapsIn(text: string, name: string): Gap[] {
    if (this.#standIns.size === 0) return [];
    if (this.#standIns.has(text))
      return isDistinctive(text) || isIdField([name]) ? [this.#gap(0, text, '.+', true)] : [];
    const long = Array.from(this.#finder.findIn(text), ({ start, found }) => {
      const pattern = WHOLE_UUID.test(found) ? ANY.uuid : /^[\w-]+$/.test(found) ? ANY.id : String.raw`[^\s"']+`;
      return /[A-Za-z\d]/.test(text.charAt(start + found.length)) ? [] : this.#gap(start, found, pattern, true);
    });
    const short = Array.from(text.matchAll(WORDS), ({ index, 0: word }) =>
      this.#standIns.has(word) && !isDistinctive(word) ? this.#gap(index, word, ANY.id, isLabelled(text, index)) : [],
    );
    return [...long, ...short].flat();
  }

  /** A value of this replay with the test's own ids put back, so that an updated step agrees with the others. */
  asWritten(value: Json): Json {
    return mapLeaves(value, (leaf, path) => {
      const whole = this.#written.get(asText(leaf));
      if (whole !== undefined && (isDistinctive(whole) || isIdField(path)))
        return leaf === asText(leaf) || !/^\d+$/.test(whole) ? whole : parseJson(whole);
      if (typeof leaf !== 'string') return leaf;
      return leaf.replace(WORDS, (word, start) =>
        isDistinctive(word) || isLabelled(leaf, start) ? (this.#written.get(word) ?? word) : word,
      );
    });
  }

  #gap(start: number, id: string, pattern: string, isSurelyId: boolean): Gap {
    const standIns = this.#standIns.get(id) as Set<string>;
    const isUnique = isDistinctive(id);
    const takes = (found: string) => {
      if (standIns.has(found) || (found === id && !isUnique)) return true;
      if (!isSurelyId || !this.#awaited.has(id) || isLostId(found, id)) return false;
      if ((isUnique && !this.#isNew(found)) || (WHOLE_UUID.test(id) && !WHOLE_UUID.test(found))) return false;
      if (isUnique) this.#awaited.delete(id);
      standIns.add(found);
      this.#written.set(found, id);
      return true;
    };
    return { start, written: id, shown: isUnique ? [...standIns][0] : undefined, pattern, takes };
  }
}
