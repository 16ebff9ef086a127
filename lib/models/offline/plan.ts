import { termsOf } from '../words/words';
import { type Chooser, fill, intentOf } from './choose-tool';
import { type Filling, valueFrom } from './filling';
import {
  ACTIONS,
  ASIDES,
  CONDITIONS,
  FOLLOW_UP,
  IDLE_WORDS,
  NEGATIONS,
  PREPOSITIONS,
  QUESTION_WORDS,
  SEQUENCE_WORDS,
} from './grammar';
import { withoutClosing } from './implied-arguments';
import { type Clause, isColon, isJoint, isVerb, runsOf, type Token, tokenize, typedText } from './tokens';
import { closeness, describesTool, type ToolProfile } from './tool-profile';

function asksForTool(token: Token, tool: ToolProfile): boolean {
  // "Not" is in many a description, and must not pass for one of the tool's own words.
  if (token.stop) return false;
  const action = ACTIONS.get(token.term);
  // Verbs that create are much alike, but "reopen" and "complete" are both changes.
  if (action && action !== 'change' && (action === tool.action || (action === 'read' && !tool.action))) return true;
  const inFields = tool.fields.some(({ descriptionTerms }) => closeness(token.term, descriptionTerms) === 1);
  const terms = token.kind === 'code' && !token.term ? termsOf(token.text) : [token.term];
  return inFields || (terms.length > 0 && terms.every((term) => describesTool(term, tool)));
}

/**
 * The parts of a request that neither ask for the tool nor became an argument, such as "not" in "mark it as not done".
 * Any of them may turn its meaning around. A tool that only reads may be tried all the same.
 */
function unreadParts(step: Filling, tokens = step.clause.tokens): string[] {
  if (step.tool.action === 'read') return [];
  // A tool such as `weather` does not say that it reads, but a question to it may have a question's small words.
  const isQuestion = !step.tool.action && intentOf(step.clause).question;
  const isSmall = ({ stop, lower }: Token) => (stop || ASIDES.has(lower)) && !NEGATIONS.has(lower);
  const isIdle = (token: Token) =>
    token.kind === 'mark' ||
    IDLE_WORDS.has(token.lower) ||
    PREPOSITIONS.has(token.lower) ||
    (isQuestion && isSmall(token));
  const isUnread = (token: Token) => step.isFree(token) && !isIdle(token) && !asksForTool(token, step.tool);
  return runsOf(tokens, isUnread).map((run) => typedText(step.clause.message, run));
}

/** Whether no word asks for what the tool does. Prose takes any words, so "uncheck todo 1" would do as a new todo. */
function lacksVerb({ tool, clause, freeTokens }: Filling): boolean {
  if (!tool.verb || tool.action === 'read' || clause.tokens.some(isColon)) return false;
  const verbs = [tool.verb];
  return !freeTokens.some((token) => isVerb(token) || closeness(token.term, verbs) > 0);
}

/** A condition in a request that reads may be meant for a later one that acts. */
function holdBackForConditions(steps: Filling[]): void {
  const conditions = steps.flatMap((step) => step.freeTokens.filter(({ lower }) => CONDITIONS.has(lower)));
  for (const step of steps) {
    if (step.tool.action !== 'read' && !step.unread.length) step.unread = conditions.map(({ text }) => text);
  }
}

export interface Plan {
  /** One for each request, in order. */
  steps: Filling[];
  /** Requests that no tool suits. */
  unmatched: string[];
}

const MOST_FRAGMENTS = 16;

/** A stretch between two places where a new request might start. */
interface Fragment {
  tokens: Token[];
  /** The separator before it. */
  joint: Token[];
}

const endsSentence = (token: Token, next: Token | undefined) =>
  /^[;；。？！\n]$/.test(token.lower) || (/^[.?!]$/.test(token.lower) && (next?.start ?? 0) > token.end);

function fragmentsOf(tokens: Token[]): Fragment[] {
  const fragments: Fragment[] = [{ tokens: [], joint: [] }];
  for (const [at, token] of tokens.entries()) {
    const last = fragments.at(-1) as Fragment;
    const separates = endsSentence(token, tokens[at + 1]) || isJoint(token);
    const numbersLine =
      token.kind === 'number' && /^[.、)]$/.test(tokens[at + 1]?.lower ?? '') && at + 2 < tokens.length;
    const opens = separates || numbersLine || /^(?:first|先|首先|[-*.)])$/.test(token.lower);
    if (
      !last.tokens.length &&
      opens &&
      (separates || !last.joint.length || last.joint.some(({ lower }) => lower === '\n'))
    )
      last.joint.push(token);
    else if (separates && fragments.length < MOST_FRAGMENTS) fragments.push({ tokens: [], joint: [token] });
    else last.tokens.push(token);
  }
  return fragments;
}

/** The parts of a message that might each be a request. */
export function possibleRequests(message: string): Clause[] {
  const clauses = fragmentsOf(tokenize(message)).map(({ tokens }) => ({ message, tokens }));
  return clauses.filter(({ tokens }) => tokens.some((token) => !token.stop));
}

const isTelling = (token: Token) => !token.stop && !ASIDES.has(token.lower);
const takesProse = ({ tool }: Filling) => tool.fields.some(({ kind, required }) => kind === 'text' && required);

function startsLikeRequest(tokens: Token[]): boolean {
  const first = tokens.find((token) => !token.stop || QUESTION_WORDS.has(token.lower));
  const asks = tokens.some(({ lower }) => /^(?:tell|give|use|call|run|使用|调用|告诉我|把|怎么样|如何)$/.test(lower));
  return asks || (first !== undefined && (ACTIONS.has(first.term) || QUESTION_WORDS.has(first.lower)));
}

/** Whether a fragment that suits a tool is a request of its own, rather than more of the one before. */
function standsAlone(fragment: Fragment, own: Filling, current: Filling): boolean {
  const explicit = fragment.joint.some(({ lower }) => SEQUENCE_WORDS.has(lower) || /^[;；\n]$/.test(lower));
  const inProse = takesProse(current) && current.clause.tokens.at(-1)?.kind !== 'quoted';
  const leadsWithName = own.tool.nameTerms.includes(fragment.tokens.find((token) => !token.stop)?.term ?? '');
  const complete = own.missing.length === 0;
  const request =
    startsLikeRequest(fragment.tokens) ||
    (leadsWithName && complete) ||
    own.clause.tokens.length < fragment.tokens.length;
  const onlyValues = fragment.tokens.every(({ kind, stop }) => stop || (kind !== 'word' && kind !== 'code'));
  if (onlyValues || fragment.tokens[1]?.lower === '=') return false;
  if (inProse) return request && (complete || (explicit && !current.clause.tokens.some(isColon)));
  return explicit || request || (complete && own.values.size > 0 && current.missing.length === 0);
}

export function planFor(message: string, chooser: Chooser, lastTool?: ToolProfile): Plan {
  const described = chooser.describedBy(message);
  if (described) return { steps: [described], unmatched: [] };

  const plan: Plan = { steps: [], unmatched: [] };
  let tokens: Token[] = [];
  let current: Filling | undefined;
  /** What came before a request that suits a tool only without it, as in "Do not, please, add it". */
  let passedOver: Token[] = [];
  const finish = () => {
    if (current) {
      const unread = unreadParts(current, [...passedOver, ...current.clause.tokens]);
      // The clause of a tool that was called by its name has lost those words.
      const unasked = !unread.length && current.clause.tokens.length === tokens.length && lacksVerb(current);
      current.unread = unasked ? [typedText(message, tokens)] : unread;
      plan.steps.push(current);
    } else if (tokens.some((token) => !token.stop)) plan.unmatched.push(typedText(message, withoutClosing(tokens)));
  };
  for (const fragment of fragmentsOf(tokenize(message))) {
    const own = fragment.tokens.length ? chooser.choose({ message, tokens: fragment.tokens }) : undefined;
    const sequenced = fragment.joint.some(({ lower }) => SEQUENCE_WORDS.has(lower));
    const stray =
      current &&
      !own &&
      fragment.tokens.some(isTelling) &&
      startsLikeRequest(fragment.tokens) &&
      (sequenced || !takesProse(current));
    const afterStray = !current && own && startsLikeRequest(tokens) && startsLikeRequest(fragment.tokens);
    if (stray || afterStray || (current && own && standsAlone(fragment, own, current))) {
      finish();
      passedOver = [];
      tokens = fragment.tokens;
      current = own;
    } else if (tokens.some(isTelling)) {
      const earlier = tokens;
      tokens = [...tokens, ...fragment.joint, ...fragment.tokens];
      const whole = chooser.choose({ message, tokens });
      passedOver = whole ? [] : earlier;
      current = whole ?? own;
    } else {
      passedOver = [...passedOver, ...tokens];
      tokens = fragment.tokens;
      current = own;
    }
  }
  finish();
  holdBackForConditions(plan.steps);
  const again = !plan.steps.length && lastTool && FOLLOW_UP.test(message) && followUp(message, lastTool);
  return again ? { steps: [again], unmatched: [] } : plan;
}

/** The last call again, for "Shanghai" in "And Shanghai?". Anything longer than a name is not a follow-up. */
function followUp(message: string, tool: ToolProfile): Filling | undefined {
  const tokens = tokenize(message);
  const telling = (token: Token) => isTelling(token) && !SEQUENCE_WORDS.has(token.lower);
  const value = tokens.slice(tokens.findIndex(telling), tokens.findLastIndex(telling) + 1);
  if (value.length > 4 || startsLikeRequest(value)) return undefined;
  const step = fill(tool, { message, tokens: value });
  step.unread = unreadParts(step, tokens);
  return step.values.size > 0 && !step.missing.length ? step : undefined;
}

/** Takes a message as the answer to the question about a step's first missing field. False if it is something else. */
export function takeMissingValue(step: Filling, message: string, chooser: Chooser): boolean {
  const [field] = step.missing;
  if (!field) return false;
  const tokens = withoutClosing(tokenize(message));
  const other = chooser.choose({ message, tokens });
  const free = field.kind === 'text' || field.kind === 'sql';
  const newRequest =
    other &&
    startsLikeRequest(tokens) &&
    (!free ||
      (other.missing.length === 0 && other.tool.server === step.tool.server && other.tool.name !== step.tool.name));
  if (newRequest) return false;

  const read = fill({ ...step.tool, fields: step.open }, { message, tokens });
  const stated =
    tokens.some(({ lower, kind }) => lower === '=' || kind === 'json') && read.values.size + read.given.size > 0;
  // Prose is taken whole; for anything else, "in Paris, please" is read as a request would be.
  if (stated || (!free && read.values.has(field))) {
    for (const [found, value] of read.values) step.set(found, value, []);
    for (const [name, value] of read.given) step.given.set(name, value);
    step.repeats ??= read.repeats;
    step.unread.push(...unreadParts(read));
  } else if (tokens.length) step.set(field, valueFrom(typedText(message, tokens), field), []);
  return true;
}
