import { ToolIndex } from '../tool-index';
import { HAN, relatedTerms, squashed, termsOf } from '../words/words';
import { Filling } from './filling';
import { ACTIONS, type Action, ASIDES, CONTENT_WORDS, PROHIBITION, QUESTION_WORDS } from './grammar';
import { takeAfterColon, takeDefaults, takeLiterals, takeNames, takeProse, takeQuotations } from './implied-arguments';
import { takeChoices, takeDescribedNumbers, takeJson, takeLabelled, takeSwitches } from './stated-arguments';
import { type Clause, isColon, isLiteral, PATH_LIKE, type Token, typedText } from './tokens';
import { closeness, type OfferedTool, profileOf, type ToolProfile } from './tool-profile';

const MOST_WORDS = 40;

/** What a literal says about the tool that it is for. */
function impliedWords({ kind, text, term }: Token): string {
  if (kind === 'path' || (kind === 'quoted' && PATH_LIKE.test(text)))
    return /\.\w+$/.test(text) ? 'file' : 'directory file';
  if (kind === 'code' && /^[A-Za-z-]+$/.test(text)) return relatedTerms(term).size > 1 ? term : text;
  if (kind === 'url' && !/^https?:/.test(text)) return 'resource uri';
  return { glob: 'file pattern', sql: 'sql query', url: 'url', email: 'email' }[kind as string] ?? '';
}

/** The tokens that say which tool is meant: those before a colon, without the values of `name=value`. */
function headOf({ tokens }: Clause): Token[] {
  const end = tokens.findIndex((token, at) => at > 0 && (isColon(token) || tokens[at + 1]?.lower === '='));
  const sql = tokens.slice(end).filter(({ kind }) => kind === 'sql');
  return end < 0 ? tokens : [...tokens.slice(0, end), ...sql];
}

function isQuestion(head: Token[]): boolean {
  return head.some((token, at) => QUESTION_WORDS.has(token.lower) && (at === 0 || HAN.test(token.text)));
}

/** "What does it say?" asks for it to be read. */
function unspokenWords(head: Token[]): string {
  return isQuestion(head) && head.some(({ lower }) => CONTENT_WORDS.has(lower)) ? 'read content' : '';
}

export function searchText(clause: Clause): string {
  const head = headOf(clause);
  return head
    .slice(0, MOST_WORDS)
    .map((token) => (token.kind === 'word' || token.kind === 'code' ? token.text : impliedWords(token) || token.term))
    .concat(unspokenWords(head))
    .filter(Boolean)
    .join(' ');
}

/** What a clause asks for, apart from its values. */
export interface Intent {
  terms: string[];
  verb?: string;
  action?: Action;
  question: boolean;
}

export function intentOf(clause: Clause): Intent {
  const head = headOf(clause);
  const words = head.filter((token) => !token.stop && !ASIDES.has(token.lower));
  const verbs = words.filter((token, at) => ACTIONS.has(token.term) && (at === 0 || HAN.test(token.text)));
  // After 把 the object comes first and the verb last.
  const inverted = head.some(({ lower }) => lower === '把' || lower === '将');
  const verb = (inverted ? verbs.at(-1) : verbs[0])?.term;
  const question = isQuestion(head);
  const ordered = inverted ? words.toReversed() : words;
  const terms = ordered.flatMap((token) =>
    token.kind === 'mark' ? token.term : termsOf(isLiteral(token) ? impliedWords(token) : token.text),
  );
  return {
    terms: [...new Set([...termsOf(unspokenWords(head)), ...terms])].slice(0, MOST_WORDS),
    verb,
    action: question ? undefined : ACTIONS.get(verb ?? ''),
    question,
  };
}

const CALLING = /^(?:use|call|run|使用|调用|运行)$/;
const BY_MEANS_OF = /^(?:with|using|via|用)$/;
const AROUND_A_NAME = /^(?:please|use|call|run|the|tool|with|on|工具|请)$/;
const IDENTIFIER = /[_-]|[a-z][A-Z]/;

/** A dot cannot be part of the name under which a tool is offered. */
const asOffered = (text: string) => text.replaceAll('.', '_');

/** The tools that the clause calls by name. A name that is an ordinary word must follow "use" or the like. */
export function namedTools(clause: Clause, tools: OfferedTool[]): OfferedTool[] {
  const { message, tokens } = clause;
  const first = tokens.findIndex(({ stop }) => !stop);
  const words = headOf(clause).flatMap((token, at) => {
    const [word = ''] =
      /^[\w.-]*\w/.exec(message.slice(token.start + Number(token.kind === 'quoted'), token.end + 100)) ?? [];
    const framed = tokens[at - 1]?.lower === 'the' && tokens[at + 1]?.lower === 'tool';
    const before = tokens[at - (framed ? 2 : 1)]?.lower ?? '';
    const called = CALLING.test(before) || (IDENTIFIER.test(word) && (at <= first || BY_MEANS_OF.test(before)));
    // A tool named `hello` or `help` has no other word by which it could be found.
    return called || (at === 0 && token.stop) ? asOffered(word) : [];
  });
  const spoken = new Set(words);
  return tools.filter(({ name, definition }) => spoken.has(name) || spoken.has(definition.name));
}

/** The clause without "use NAME with". */
function withoutName({ message, tokens }: Clause, tool: OfferedTool): Clause {
  const from = tokens[0]?.start ?? 0;
  const name = message.includes(tool.definition.name, from) ? tool.definition.name : tool.name;
  const start = asOffered(message).indexOf(name, from);
  const rest = tokens.filter((token, at) => {
    const introduces = token.kind === 'word' && token.end <= start && (tokens[at + 1]?.end ?? 0) > start;
    return !introduces && (token.end <= start || token.start >= start + name.length);
  });
  const firstKept = rest.findIndex(({ lower }) => !AROUND_A_NAME.test(lower));
  return { message, tokens: firstKept < 0 ? [] : rest.slice(firstKept) };
}

/** Whether the words name what the tool is about. A verb is not enough, unless it is the tool's whole name. */
function namesSubject({ nameTerms, summaryTerms, verb = '' }: ToolProfile, terms: string[]): boolean {
  const nouns = [
    ...nameTerms.filter((term) => ACTIONS.get(term) !== 'read'),
    ...summaryTerms.filter((term) => !ACTIONS.has(term)),
  ];
  const subjects = nouns.filter((term) => !closeness(term, [verb, 'list']));
  return terms.some((term) => closeness(term, subjects) > 0 || (nameTerms.length === 1 && nameTerms[0] === term));
}

/** A question, or a request with no verb, wants a tool that only reads. Undefined rules the tool out. */
function agreement(tool: ToolProfile, { verb = '', action, question }: Intent): number | undefined {
  const reads = tool.action === 'read' || !tool.action;
  if (question) return reads ? 0.5 : -2;
  if (!action) return reads ? 0.3 : 0;
  const verbFits = closeness(verb, [...tool.nameTerms, ...tool.summaryTerms]) > 0;
  const conflicts = action !== tool.action && !verbFits && (tool.action || action === 'delete');
  return conflicts ? undefined : Number(verbFits) * 0.5 + Number(action === tool.action) * 0.3;
}

/** The share of the tool's name that the words spell out. */
function nameCoverage(tool: ToolProfile, terms: string[]): number {
  const telling = tool.nameTerms.filter((term) => term !== 'get' && !termsOf(tool.server).includes(term));
  return telling.length ? telling.reduce((sum, term) => sum + closeness(term, terms), 0) / telling.length : 0.5;
}

/** How well the words suit the tool. Zero if they do not name what it is about, or ask for another kind of action. */
function wordScore(tool: ToolProfile, intent: Intent): number {
  const { terms } = intent;
  const agrees = agreement(tool, intent);
  if (agrees === undefined || !namesSubject(tool, terms)) return 0;
  const fieldTerms = tool.fields.flatMap((field) => [...field.nameTerms, ...termsOf(field.options.join(' '))]);
  const matched = terms.reduce((sum, term, at) => {
    const best = Math.max(
      closeness(term, tool.nameTerms),
      0.6 * closeness(term, tool.summaryTerms),
      0.4 * closeness(term, fieldTerms),
    );
    // Later words are more often values than the request.
    return sum + best / (1 + at * 0.15);
  }, 0);
  const deprecated = /\bdeprecated\b/i.test(tool.description) ? 1 : 0;
  return Math.max(0, matched + 1.5 * nameCoverage(tool, terms) + agrees - deprecated);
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

const SHORTLIST = 16;
const FINALISTS = 6;
const LOWEST_SCORE = 0.7;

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

  choose(clause: Clause): Filling | undefined {
    if (PROHIBITION.test(typedText(clause.message, clause.tokens))) return undefined;
    const named = namedTools(clause, this.#tools);
    const intent = intentOf(clause);
    const finalists = (named.length ? named : this.#index.search(searchText(clause), SHORTLIST))
      .map(profileOf)
      .map((tool) => ({ tool, score: wordScore(tool, intent) }))
      .filter(({ score }) => score > 0 || named.length)
      .sort((a, b) => b.score - a.score)
      .slice(0, FINALISTS);
    const [best] = finalists
      .map(({ tool, score }) => {
        const filling = fill(tool, named.length ? withoutName(clause, tool) : clause);
        return { filling, score: score + fitScore(filling) };
      })
      .sort((a, b) => b.score - a.score);
    return best && (named.length || best.score >= LOWEST_SCORE) ? best.filling : undefined;
  }
}
