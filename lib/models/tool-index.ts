import { isJsonObject, objectOr } from '../contract/values/json';
import { HAN, relatedTerms, squashed, termsOf } from './words/words';

export interface SearchableTool {
  name: string;
  server?: string;
  description?: string;
  inputSchema?: unknown;
  searchHint?: string;
}

interface Match {
  value: number;
  /** How much of a word of the tool's name it accounts for. */
  inName: number;
}

/** How much a term counts, by the most telling place in which a tool has it. */
const WEIGHTS = { name: 3, hint: 2.5, server: 2, summary: 1.6, description: 0.8, parameter: 0.6, parameterText: 0.35 };
const SYNONYM_WEIGHT = 0.65;
const TRANSLATION_WEIGHT = 0.85;
const PARTIAL_WEIGHT = 0.5;
const NAMED_BONUS = 10_000;
const LONGEST_TEXT = 2000;
const MOST_QUERY_TERMS = 64;
const SENTENCE_END = /\.\s|[。\n]/;

/** The first sentence, and the first Chinese one if the description goes on in Chinese. */
export function summaryOf(description: string): string {
  const sentences = description.trim().slice(0, LONGEST_TEXT).split(SENTENCE_END);
  return [...new Set([sentences[0], sentences.find((sentence) => HAN.test(sentence))])].join(' ').trim();
}

function weighTerms({ name, server = '', description = '', inputSchema, searchHint = '' }: SearchableTool) {
  const weights = new Map<string, number>();
  const add = (text: unknown, weight: number) => {
    if (typeof text !== 'string') return;
    for (const term of termsOf(text.slice(0, LONGEST_TEXT))) if (!weights.has(term)) weights.set(term, weight);
  };
  add(name, WEIGHTS.name);
  add(searchHint, WEIGHTS.hint);
  add(server, WEIGHTS.server);
  add(typeof description === 'string' && summaryOf(description), WEIGHTS.summary);
  add(description, WEIGHTS.description);
  const properties = objectOr(objectOr(inputSchema).properties);
  add(Object.keys(properties).join(' '), WEIGHTS.parameter);
  for (const property of Object.values(properties).filter(isJsonObject)) {
    add(Array.isArray(property.enum) && property.enum.join(' '), WEIGHTS.parameter);
    add(property.description, WEIGHTS.parameterText);
  }
  return weights;
}

/** Ranks tools for a query by the words that they share, rare words and words in names counting most. */
export class ToolIndex<Tool extends SearchableTool> {
  readonly #tools: readonly Tool[];
  /** For each term: a tool's place, its weight there, the next tool's place, and so on. */
  readonly #postings = new Map<string, number[]>();
  readonly #nameLengths: number[];
  readonly #placesByName = new Map<string, number[]>();

  constructor(tools: readonly Tool[]) {
    this.#tools = tools;
    this.#nameLengths = tools.map(({ name }) => new Set(termsOf(name)).size);
    const file = (table: Map<string, number[]>, key: string, ...values: number[]) =>
      table.get(key)?.push(...values) ?? table.set(key, values);
    for (const [place, tool] of tools.entries()) {
      for (const [term, weight] of weighTerms(tool)) file(this.#postings, term, place, weight);
      const { name, server = '' } = tool;
      for (const form of [name, server + name, `mcp${server}${name}`]) file(this.#placesByName, squashed(form), place);
    }
  }

  /** The best matches first. A tool that shares nothing with the query is not among them. */
  search(query: string, limit: number): Tool[] {
    const concepts = this.#concepts(termsOf(query.slice(0, LONGEST_TEXT)).slice(0, MOST_QUERY_TERMS));
    const totals = new Map<number, Match & { concepts: number }>();
    for (const variants of concepts) {
      for (const [place, { value, inName }] of this.#matches(variants)) {
        const total = totals.get(place) ?? { value: 0, inName: 0, concepts: 0 };
        totals.set(place, { value: total.value + value, inName: total.inName + inName, concepts: total.concepts + 1 });
      }
    }
    const scores = new Map<number, number>();
    for (const [place, total] of totals) {
      const ofName = Math.min(1, total.inName / (this.#nameLengths[place] || 1));
      const ofQuery = total.concepts / concepts.length;
      scores.set(place, total.value * (1 + ofName / 2) * (1 + ofQuery));
    }
    for (const place of this.#namedIn(query)) scores.set(place, (scores.get(place) ?? 0) + NAMED_BONUS);
    const best = [...scores].sort(([a, aScore], [b, bScore]) => bScore - aScore || a - b).slice(0, limit);
    return best.flatMap(([place]) => this.#tools[place] ?? []);
  }

  /** Each tool's best match for one word of the query. */
  #matches(variants: Map<string, number>): Map<number, Match> {
    const matches = new Map<number, Match>();
    // A rare synonym of a common idea is no better evidence than the idea itself.
    const ideaRarity = this.#rarity([...variants.keys()]);
    for (const [term, closeness] of variants) {
      const postings = this.#postings.get(term) ?? [];
      const rarity = closeness === 1 ? this.#rarity([term]) : ideaRarity;
      for (let at = 0; at < postings.length; at += 2) {
        const [place = 0, weight = 0] = postings.slice(at, at + 2);
        const value = closeness * rarity * weight;
        const inName = weight === WEIGHTS.name ? closeness : 0;
        if (value > (matches.get(place)?.value ?? 0)) matches.set(place, { value, inName });
      }
    }
    return matches;
  }

  /** Tools whose name is the whole query, or an identifier in it. */
  #namedIn(query: string): Set<number> {
    const identifiers = query.split(/[^\w./-]+/).filter((word) => /\w[_./-]\w|[a-z][A-Z]/.test(word));
    return new Set(
      [query, ...identifiers].flatMap((name) => (squashed(name) && this.#placesByName.get(squashed(name))) || []),
    );
  }

  #rarity(terms: string[]): number {
    const holders = terms.reduce((sum, term) => sum + (this.#postings.get(term)?.length ?? 0) / 2, 0);
    return Math.log(1 + (this.#tools.length + 1) / (holders + 1));
  }

  /** For each word of the query, the terms that may match it, and how closely. */
  #concepts(terms: string[]): Map<string, number>[] {
    const joined = terms.slice(1).map((term, at) => terms[at] + term);
    const all = [...terms.flatMap((term) => this.#halves(term)), ...joined.filter((term) => this.#postings.has(term))];
    return [...new Set(all)].map((term) => {
      const variants = new Map([[term, 1]]);
      for (const related of relatedTerms(term)) {
        if (related !== term)
          variants.set(related, HAN.test(related) === HAN.test(term) ? SYNONYM_WEIGHT : TRANSLATION_WEIGHT);
      }
      if (variants.size === 1 && !this.#postings.has(term)) {
        for (const partial of this.#overlapping(term)) variants.set(partial, PARTIAL_WEIGHT);
      }
      return variants;
    });
  }

  /** An unknown compound such as `webpage`, as the known words that it is made of. */
  #halves(term: string): string[] {
    if (this.#postings.has(term) || relatedTerms(term).size > 1) return [term];
    const bare = term.replace(/^(?:un|re|de)(?=.{4})/, '');
    if (this.#postings.has(bare)) return [bare];
    for (let cut = 3; cut <= term.length - 3; cut++) {
      const halves = [...termsOf(term.slice(0, cut)), term.slice(cut)];
      if (halves.length === 2 && halves.every((half) => this.#postings.has(half))) return halves;
    }
    return [term];
  }

  /** Terms that begin like this one or, in Chinese, contain it or are part of it. */
  #overlapping(term: string): string[] {
    const chinese = HAN.test(term);
    const shortest = chinese ? 2 : 5;
    if (term.length < shortest) return [];
    const within = (part: string, whole: string) => (chinese ? whole.includes(part) : whole.startsWith(part));
    return [...this.#postings.keys()].filter(
      (known) => known.length >= shortest && (within(term, known) || within(known, term)),
    );
  }
}
