import { onFirstUse } from '../../contract/on-first-use';
import { ABBREVIATIONS, STOP_WORDS, SYNONYMS } from './vocabulary';

/** A word of a text, with its place. `term` is the form under which it is compared. */
export interface Word {
  text: string;
  term: string;
  start: number;
  end: number;
  stop: boolean;
}

export const HAN = /\p{Script=Han}/u;
const RUNS = /\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{M}])+|\p{N}+/gu;
const CAMEL_PARTS = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\P{Lu}+/gu;
/** Brands whose capitals are not word boundaries. */
const ONE_WORD = /^(?:git(?:hub|lab)|(?:java|type)script|youtube|(?:my|postgre)sql|sqlite|mongodb)$/i;

const dictionary = new Set([...STOP_WORDS, ...SYNONYMS.flat()].filter((word) => HAN.test(word)));
const PARTICLE = /^[我你请把]|[我的了吗呢下到个]$/;
const LONGEST_ENTRY = 4;
const segmenter = onFirstUse(() => new Intl.Segmenter('zh', { granularity: 'word' }));

/** Strips English endings. The result need not be a word, only the same for all forms of one. */
function stem(word: string): string {
  if (word.length < 3 || word === 'news') return word;
  const singular = word.replace(/(?<=..)ies$/, 'y').replace(/(?<=..[^sui])s$|(?<=^id)s$/, '');
  const bare = singular.replace(/(?<=[aeiouy].*)(?<=...)(?:ing|(?<!e)ed|ly)$/, '');
  const single = bare === singular ? bare : bare.replace(/(?<=..)([^lsaeiou])\1$/, '$1');
  return single.replace(/(?<=...)e$|(?<=...[ts])ion$/, '');
}

function unglued(word: string): string[] {
  // Two characters that are both words are usually a word themselves, like 成都.
  if (dictionary.has(word) || (word.length === 2 && !PARTICLE.test(word))) return [word];
  const cut = [2, 1, 3].find((length) => dictionary.has(word.slice(0, length)) && dictionary.has(word.slice(length)));
  return cut ? [word.slice(0, cut), word.slice(cut)] : [word];
}

/** The platform's segmenter, corrected by our dictionary: it cuts 文件夹 and 待办 in pieces, and glues 我想 to verbs. */
function chineseWords(run: string): string[] {
  const pieces = Array.from(segmenter().segment(run), ({ segment }) => segment);
  const words: string[] = [];
  for (let at = 0; at < pieces.length; ) {
    let count = Math.min(LONGEST_ENTRY, pieces.length - at);
    while (count > 1 && !dictionary.has(pieces.slice(at, at + count).join(''))) count--;
    const word = pieces.slice(at, at + count).join('');
    words.push(...unglued(word));
    at += count;
  }
  return words;
}

function partsOf(run: string): string[] {
  if (HAN.test(run)) return chineseWords(run);
  return ONE_WORD.test(run) ? [run] : (run.match(CAMEL_PARTS) ?? [run]);
}

function toTerm(part: string) {
  const lower = part.normalize('NFKC').toLowerCase();
  return { text: part, term: stem(lower), stop: STOP_WORDS.has(lower) };
}

const MOST_REMEMBERED = 50_000;
const splitRuns = new Map<string, ReturnType<typeof toTerm>[]>();

/** Tool lists repeat the same few thousand words, so each is worked out once. */
function splitRun(run: string) {
  let parts = splitRuns.get(run);
  if (!parts) {
    if (splitRuns.size >= MOST_REMEMBERED) splitRuns.clear();
    parts = partsOf(run).map(toTerm);
    splitRuns.set(run, parts);
  }
  return parts;
}

/** Splits prose, snake_case, camelCase and Chinese into words. */
export function splitWords(text: string): Word[] {
  const words: Word[] = [];
  for (const { 0: run, index } of text.matchAll(RUNS)) {
    let start = index;
    for (const part of splitRun(run)) {
      words.push({ ...part, start, end: start + part.text.length });
      start += part.text.length;
    }
  }
  return words;
}

/** The terms of a text that carry meaning. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const run of text.match(RUNS) ?? []) {
    for (const { text: word, term, stop } of splitRun(run)) {
      const longForm = word.length <= 5 && ABBREVIATIONS.get(word.toLowerCase());
      if (longForm) terms.push(...termsOf(longForm));
      else if (!stop) terms.push(term);
    }
  }
  return terms;
}

/** A name without case or separators, so that all its spellings are equal. */
export const squashed = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

const synonyms = new Map<string, Set<string>>();
for (const line of SYNONYMS) {
  const terms = line.map(stem);
  for (const term of terms) synonyms.set(term, new Set([...(synonyms.get(term) ?? []), ...terms]));
}

/** The terms that may stand in for this one, itself included. */
export function relatedTerms(term: string): ReadonlySet<string> {
  return synonyms.get(term) ?? new Set([term]);
}
