import { HAN, relatedTerms, termsOf } from '../words/words';
import { ACTIONS, type Action, ASIDES, CONTENT_WORDS, QUESTION_WORDS } from './grammar';
import { type Clause, isColon, isLiteral, PATH_LIKE, type Token } from './tokens';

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
export function headOf({ tokens }: Clause): Token[] {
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
export interface Wish {
  terms: string[];
  verb?: string;
  action?: Action;
  question: boolean;
}

export function wishOf(clause: Clause): Wish {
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
