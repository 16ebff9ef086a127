import { isJsonObject } from '../contract/json';
import { HAN, relatedTerms, squashed, termsOf } from './words/words';

export interface SearchableTool {
  name: string;
  server?: string;
  description?: string;
  inputSchema?: unknown;
  searchHint?: string;
}

/** How much a term counts, by the most telling place in which a tool has it. */
const WEIGHTS = { name: 3, hint: 2.5, server: 2, summary: 1.6, description: 0.8, parameter: 0.6, parameterText: 0.35 };
const SYNONYM_WEIGHT = 0.65;
const TRANSLATION_WEIGHT = 0.85;
const PARTIAL_WEIGHT = 0.5;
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
  const properties = isJsonObject(inputSchema) && isJsonObject(inputSchema.properties) ? inputSchema.properties : {};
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
    const count = this.#tools.length;
    const scores = new Float64Array(count);
    const nameHits = new Float64Array(count);
    const terms = termsOf(query.slice(0, LONGEST_TEXT)).slice(0, MOST_QUERY_TERMS);
    for (const variants of this.#concepts(terms)) {
      const best = new Float64Array(count);
      const inName = new Float64Array(count);
      const own = this.#rarity(variants.keys().next().value ?? '');
      for (const [term, closeness] of variants) {
        const postings = this.#postings.get(term) ?? [];
        // A rare synonym of a common word is no better evidence than the word itself.
        const value = closeness * Math.min(own, this.#rarity(term));
        for (let at = 0; at < postings.length; at += 2) {
          const place = postings[at] ?? 0;
          const weight = postings[at + 1] ?? 0;
          best[place] = Math.max(best[place] ?? 0, value * weight);
          if (weight === WEIGHTS.name) inName[place] = Math.max(inName[place] ?? 0, closeness);
        }
      }
      for (let place = 0; place < count; place++) {
        scores[place] = (scores[place] ?? 0) + (best[place] ?? 0);
        nameHits[place] = (nameHits[place] ?? 0) + (inName[place] ?? 0);
      }
    }
    const named = this.#namedIn(query);
    const ranked = this.#tools.flatMap((tool, place) => {
      const covered = Math.min(1, (nameHits[place] ?? 0) / (this.#nameLengths[place] || 1));
      const score = (scores[place] ?? 0) * (1 + covered / 2) + (named.has(place) ? 1000 : 0);
      return score > 0 ? { tool, score } : [];
    });
    return ranked
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
      .map(({ tool }) => tool);
  }

  /** Tools whose name is the whole query, or an identifier in it. */
  #namedIn(query: string): Set<number> {
    const identifiers = query.split(/[^\w./-]+/).filter((word) => /\w[_./-]\w|[a-z][A-Z]/.test(word));
    return new Set(
      [query, ...identifiers].flatMap((name) => (squashed(name) && this.#placesByName.get(squashed(name))) || []),
    );
  }

  #rarity(term: string): number {
    const holders = (this.#postings.get(term)?.length ?? 0) / 2;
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

  /** An unknown compound such as `webpage`, as the two known words that it is made of. */
  #halves(term: string): string[] {
    if (this.#postings.has(term) || relatedTerms(term).size > 1) return [term];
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
