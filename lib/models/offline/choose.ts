import { ToolIndex } from '../tool-index';
import { HAN, termsOf } from '../words/words';
import { Filling } from './filling';
import { ACTIONS, type Action, ASIDES, PROHIBITION, QUESTION_WORDS } from './grammar';
import { takeAfterColon, takeDefaults, takeLiterals, takeNames, takeProse, takeQuotations } from './implied-arguments';
import { takeChoices, takeDescribedNumbers, takeJson, takeLabelled, takeSwitches } from './stated-arguments';
import { type Clause, isColon, isLiteral, PATH_LIKE, type Token, typedText } from './tokens';
import { closeness, type OfferedTool, profileOf, type ToolProfile } from './tool-profile';

const SHORTLIST = 16;
const MOST_WORDS = 40;

/** The surest evidence is read first, so that it is not mistaken for something vaguer. */
const READERS = [
  takeJson,
  takeLabelled,
  takeAfterColon,
  takeDescribedNumbers,
  takeChoices,
  takeSwitches,
  takeLiterals,
  takeQuotations,
  takeNames,
  takeProse,
  takeDefaults,
];

export function fill(tool: ToolProfile, clause: Clause): Filling {
  const filling = new Filling(tool, clause);
  for (const read of READERS) read(filling);
  return filling;
}

/** What a literal says about the tool that it is for. */
function impliedWords({ kind, text }: Token): string {
  if (kind === 'path' || (kind === 'quoted' && PATH_LIKE.test(text))) return /\.\w+$/.test(text) ? 'file' : 'directory';
  if (kind === 'code' && /^[A-Za-z-]+$/.test(text)) return /^to-dos?$/i.test(text) ? 'todo' : text;
  return { glob: 'file pattern', sql: 'sql query', url: 'url', email: 'email' }[kind as string] ?? '';
}

/** The tokens that say which tool is meant: those before a colon, without the values of `name=value`. */
function headOf({ tokens }: Clause): Token[] {
  const end = tokens.findIndex((token, at) => at > 0 && (isColon(token) || tokens[at + 1]?.lower === '='));
  const sql = tokens.slice(end).filter(({ kind }) => kind === 'sql');
  return end < 0 ? tokens : [...tokens.slice(0, end), ...sql];
}

export function searchText(clause: Clause): string {
  return headOf(clause)
    .slice(0, MOST_WORDS)
    .map((token) => (token.kind === 'word' || token.kind === 'code' ? token.text : impliedWords(token) || token.term))
    .filter(Boolean)
    .join(' ');
}

interface Wish {
  terms: string[];
  verb?: string;
  action?: Action;
  question: boolean;
}

function wishOf(clause: Clause): Wish {
  const head = headOf(clause);
  const words = head.filter((token) => !token.stop && !ASIDES.has(token.lower));
  const verbs = words.filter((token, at) => ACTIONS.has(token.term) && (at === 0 || HAN.test(token.text)));
  // After 把 the object comes first and the verb last.
  const inverted = head.some(({ lower }) => lower === '把' || lower === '将');
  const verb = (inverted ? verbs.at(-1) : verbs[0])?.term;
  const question = head.some((token, at) => QUESTION_WORDS.has(token.lower) && (at === 0 || HAN.test(token.text)));
  const ordered = inverted ? words.toReversed() : words;
  const terms = ordered.flatMap((token) =>
    token.kind === 'mark' ? token.term : termsOf(isLiteral(token) ? impliedWords(token) : token.text),
  );
  return { terms: [...new Set(terms)].slice(0, MOST_WORDS), verb, action: ACTIONS.get(verb ?? ''), question };
}

/** Whether the words name what the tool is about. A verb is not enough, unless it is the tool's whole name. */
function namesSubject({ nameTerms, summaryTerms, verb = '' }: ToolProfile, terms: string[]): boolean {
  const nouns = [
    ...nameTerms.filter((term) => ACTIONS.get(term) !== 'read'),
    ...summaryTerms.filter((term) => !ACTIONS.has(term)),
  ];
  const subjects = nouns.filter((term) => !closeness(term, [verb]));
  return terms.some((term) => closeness(term, subjects) > 0 || (nameTerms.length === 1 && nameTerms[0] === term));
}

/** How well the words suit the tool. Zero if they do not name what it is about, or ask for another kind of action. */
function wordScore(tool: ToolProfile, { terms, verb = '', action, question }: Wish): number {
  const own = [...tool.nameTerms, ...tool.summaryTerms];
  if (!namesSubject(tool, terms)) return 0;
  const verbFits = closeness(verb, own) > 0;
  if (action && action !== tool.action && !verbFits && (tool.action || action === 'delete')) return 0;

  const fieldTerms = tool.fields.flatMap((field) => [...field.nameTerms, ...termsOf(field.options.join(' '))]);
  const matched = terms.reduce((sum, term, at) => {
    const best = Math.max(
      closeness(term, tool.nameTerms),
      0.6 * closeness(term, tool.summaryTerms),
      0.4 * closeness(term, fieldTerms),
    );
    return sum + best / (1 + at * 0.15);
  }, 0);
  const telling = tool.nameTerms.filter((term) => term !== 'get' && !termsOf(tool.server).includes(term));
  const covered = telling.length
    ? telling.reduce((sum, term) => sum + closeness(term, terms), 0) / telling.length
    : 0.5;
  const reads = tool.action === 'read' || !tool.action;
  const agreement = question
    ? reads
      ? 0.5
      : -2
    : action
      ? Number(verbFits) * 0.5 + Number(action === tool.action) * 0.3
      : Number(reads) * 0.3;
  const deprecated = /\bdeprecated\b/i.test(tool.description) ? 1 : 0;
  return Math.max(0, matched + 1.5 * covered + agreement - deprecated);
}

/** Arguments that fit speak for a tool, and values that it has no place for speak against it. */
function fitScore(filling: Filling): number {
  const { tokens } = filling.clause;
  const colon = tokens.findIndex(isColon);
  const values = tokens.filter(
    (token, at) => (isLiteral(token) && token.kind !== 'code') || (colon > 0 && at === colon + 1),
  );
  const unused = values.filter(filling.isFree).length;
  return (
    0.4 * Math.min(2, values.length - unused) -
    0.6 * Math.min(2, unused) -
    0.3 * Math.min(2, filling.missing.length) -
    (filling.repeats ? 0.5 : 0)
  );
}

const squashed = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const LOWEST_SCORE = 0.7;

/** Picks the tool for a clause. */
export class Chooser {
  readonly #tools: OfferedTool[];
  readonly #index: ToolIndex<OfferedTool>;

  constructor(tools: OfferedTool[]) {
    this.#tools = tools;
    this.#index = new ToolIndex(tools);
  }

  /** The tool whose description has this very sentence, as the suggestions of an empty chat do. */
  describedBy(message: string): Filling | undefined {
    const wanted = squashed(message);
    const sentences = ({ description }: OfferedTool) => description.split(/\.\s|[。\n]/).map(squashed);
    const tool = this.#index.search(message, SHORTLIST).find((candidate) => sentences(candidate).includes(wanted));
    return tool && termsOf(message).length > 2 ? fill(profileOf(tool), { message, tokens: [] }) : undefined;
  }

  /** The tools that the clause calls by name. A name that is an ordinary word must follow "use" or the like. */
  named(clause: Clause): OfferedTool[] {
    const { tokens } = clause;
    const words = headOf(clause).flatMap((token, at) => {
      const introduced = /^(?:use|call|run|使用|调用|运行)$/.test(tokens[at - 1]?.lower ?? '');
      const [whole = ''] =
        /^[\w.-]*\w/.exec(clause.message.slice(token.start + Number(token.kind === 'quoted'), token.end + 100)) ?? [];
      const leading = tokens.slice(0, at).every((before) => before.stop);
      return introduced ||
        (leading && /[_-]|[a-z][A-Z]/.test(whole)) ||
        (token.kind === 'code' && /^(?:with|using|via|用)$/.test(tokens[at - 1]?.lower ?? ''))
        ? whole
        : [];
    });
    const alias = (word: string) => word.replaceAll('.', '_');
    return this.#tools.filter(({ name, definition }) =>
      words.some((word) => alias(word) === name || word === definition.name),
    );
  }

  choose(clause: Clause): Filling | undefined {
    if (PROHIBITION.test(typedText(clause.message, clause.tokens))) return undefined;
    const named = this.named(clause);
    const wish = wishOf(clause);
    const candidates = named.length ? named : this.#index.search(searchText(clause), SHORTLIST);
    const scored = candidates.map(profileOf).flatMap((tool) => {
      const score = wordScore(tool, wish) + (named.length ? 10 : 0);
      if (score === 0) return [];
      const filling = fill(tool, named.length ? withoutName(clause, tool) : clause);
      return { filling, score: score + fitScore(filling) };
    });
    const [best] = scored.sort((a, b) => b.score - a.score);
    return best && best.score >= LOWEST_SCORE ? best.filling : undefined;
  }
}

/** The clause without "use NAME with". */
function withoutName({ message, tokens }: Clause, tool: ToolProfile): Clause {
  const from = tokens[0]?.start ?? 0;
  const name = message.includes(tool.definition.name, from) ? tool.definition.name : tool.name;
  const start = message.replaceAll('.', '_').indexOf(name, from);
  const rest = tokens.filter((token, at) => {
    const introduces = (tokens[at + 1]?.end ?? 0) > start && token.end <= start && token.kind === 'word';
    return !introduces && (token.end <= start || token.start >= start + name.length);
  });
  return {
    message,
    tokens: rest.slice(
      Math.max(
        0,
        rest.findIndex((token) => !/^(?:please|the|tool|with|on|工具|请)$/.test(token.lower)),
      ),
    ),
  };
}
