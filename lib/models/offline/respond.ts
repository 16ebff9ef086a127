import type {
  AssistantBlock,
  ModelMessage,
  ModelRequest,
  ToolResultBlock,
  ToolUseBlock,
} from '../../contract/models/model';
import type { Locale } from '../../contract/text';
import { codeSpan } from '../../contract/values/escape';
import type { JsonObject } from '../../contract/values/json';
import { newToolUseId } from '../wire/reply-builder';
import { HAN, relatedTerms } from '../words/words';
import { Chooser, namedTools, searchText } from './choose-tool';
import type { Filling } from './filling';
import { CANCELLATION } from './grammar';
import { messages } from './messages';
import { type Plan, planFor, possibleRequests, takeMissingValue } from './plan';
import { askFor, askWhetherMeant, help, question, report } from './replies';
import { tokenize } from './tokens';
import { offeredTool, profileOf } from './tool-profile';

export interface Exchange {
  call: ToolUseBlock;
  result: ToolResultBlock;
}

/** One message of the person's, and all that followed it. */
export interface Turn {
  message: string;
  exchanges: Exchange[];
  reply: string;
}

/** Attachments and the loop's own notes come in tags. */
const TAGGED = /^\s*<([a-z][\w-]*)[\s>][\s\S]*<\/\1>\s*$/;

function turnsOf(messages: ModelMessage[]): Turn[] {
  const turns: Turn[] = [];
  const calls = new Map<string, ToolUseBlock>();
  for (const { role, content } of messages) {
    const turn = turns.at(-1);
    for (const block of content) {
      if (block.type === 'tool_use') calls.set(block.id, block);
      const call = block.type === 'tool_result' && calls.get(block.tool_use_id);
      if (call) turn?.exchanges.push({ call, result: block });
    }
    const text = content
      .flatMap((block) => (block.type === 'text' && !TAGGED.test(block.text) ? block.text : []))
      .at(-1);
    if (role === 'assistant' && turn) turn.reply = text ?? '';
    const silent = role === 'user' && !content.some((block) => block.type === 'tool_result');
    if (role === 'user' && (text || silent)) turns.push({ message: text?.trim() ?? '', exchanges: [], reply: '' });
  }
  return turns;
}

/** The language of the sentence, not of the names in it. Undefined for a bare name or number. */
function languageOf(message: string): Locale | undefined {
  const words = tokenize(message.slice(0, 500)).filter(({ kind }) => kind === 'word');
  const known = words.filter(({ stop, term }) => stop || relatedTerms(term).size > 1);
  if (!known.length) return words.some(({ text }) => HAN.test(text)) ? 'zh' : undefined;
  const chinese = known.filter(({ text }) => HAN.test(text)).length;
  return HAN.test(known[0]?.text ?? '') || chinese * 2 > known.length ? 'zh' : 'en';
}

const TOOL_SEARCH = 'tool_search';
const LONGEST_MESSAGE = 20_000;
const MOST_SEARCHES = 5;
const ASKED = /I need `.*`\. What should it be\?|还需要 `.*`，请问/;

interface Call {
  step: Filling;
  input: JsonObject;
}

const toolUse = (name: string, input: JsonObject): ToolUseBlock => ({
  type: 'tool_use',
  id: newToolUseId(),
  name,
  input,
});
const say = (...paragraphs: string[]): AssistantBlock[] => [{ type: 'text', text: paragraphs.join('\n\n') }];
const toolExchanges = (turn: Turn) => turn.exchanges.filter(({ call }) => call.name !== TOOL_SEARCH);

/** The calls that can be made before a question must be asked, and the steps from that question on. */
function divide({ steps }: Plan): { calls: Call[]; waiting: Filling[] } {
  const blocked = steps.findIndex((step) => step.missing.length > 0 || step.unread.length > 0);
  const ready = blocked < 0 ? steps : steps.slice(0, blocked);
  return {
    calls: ready.flatMap((step) => step.inputs().map((input) => ({ step, input }))),
    waiting: steps.slice(ready.length),
  };
}

/** Only reads run together: anything else may depend on what comes before it. */
function nextRound(calls: Call[]): Call[] {
  const reads = ({ step }: Call) => step.tool.action === 'read';
  const firstOther = calls.findIndex((call) => !reads(call));
  return firstOther < 0 ? calls : calls.slice(0, Math.max(1, firstOther));
}

class Conversation {
  readonly #turns: Turn[];
  readonly #request: ModelRequest;
  readonly #tools;
  readonly #chooser: Chooser;

  constructor(request: ModelRequest) {
    this.#request = request;
    this.#turns = turnsOf(request.messages);
    this.#tools = (request.tools ?? []).filter(({ name }) => name !== TOOL_SEARCH).map(offeredTool);
    this.#chooser = new Chooser(this.#tools);
  }

  reply(): AssistantBlock[] {
    const at = this.#turns.length - 1;
    const turn = this.#turns[at];
    const language = this.#language(at);
    const { tools, toolChoice } = this.#request;
    if (!turn || !tools?.length || toolChoice === 'none') return say(messages.noTools[language]);
    if (turn.message.length > LONGEST_MESSAGE) return say(messages.tooLong(LONGEST_MESSAGE)[language]);
    if (this.#asked(at - 1) && CANCELLATION.test(turn.message)) return say(messages.cancelled[language]);

    const resumed = this.#resumedPlan(at);
    const searches = resumed || turn.exchanges.length ? [] : this.#searches(turn);
    return searches.length ? searches : this.#carryOut(resumed ?? this.#freshPlan(at), turn, language);
  }

  #carryOut(plan: Plan, turn: Turn, language: Locale): AssistantBlock[] {
    const done = toolExchanges(turn);
    const { calls, waiting } = divide(plan);
    const left = calls.slice(done.length);
    const failed = done.some(({ result }) => result.is_error);
    if (left.length && !failed)
      return nextRound(left).map(({ step, input }) => toolUse(step.tool.definition.name, input));
    if (!done.length && !waiting.length) return say(help(this.#tools, this.#canSearch, language));

    const paragraphs = done.map((exchange) =>
      report(exchange, offeredTool({ name: exchange.call.name, input_schema: {} }).name, language),
    );
    paragraphs.push(...plan.unmatched.map((request) => messages.noToolFor(codeSpan(request))[language]));
    const dropped = new Set([...left.map(({ step }) => step), ...waiting].map(({ tool }) => codeSpan(tool.name)));
    const [step] = waiting;
    const field = step?.missing[0];
    if (failed && dropped.size) paragraphs.push(messages.skipped([...dropped].join(', '))[language]);
    else if (step?.unread.length) paragraphs.push(askWhetherMeant(step, language));
    else if (step && field) paragraphs.push(askFor(step, field, language));
    return say(...paragraphs);
  }

  #searches({ message }: Turn): ToolUseBlock[] {
    if (!this.#canSearch) return [];
    const unnamed = possibleRequests(message).filter((clause) => !namedTools(clause, this.#tools).length);
    const queries = [...new Set(unnamed.map(searchText))].filter(Boolean);
    return queries.slice(0, MOST_SEARCHES).map((query) => toolUse(TOOL_SEARCH, { query }));
  }

  #freshPlan(at: number): Plan {
    const before = this.#turns[at - 1];
    const lastName = before && toolExchanges(before).at(-1)?.call.name;
    const last = this.#tools.find(({ definition }) => definition.name === lastName);
    return planFor(this.#turns[at]?.message ?? '', this.#chooser, last && profileOf(last));
  }

  /** If this turn answers a question: the plan that raised it, worked out again, with the answer in it. */
  #resumedPlan(at: number): Plan | undefined {
    if (!this.#asked(at - 1)) return undefined;
    const { waiting } = divide(this.#resumedPlan(at - 1) ?? this.#freshPlan(at - 1));
    const [step] = waiting;
    const field = step?.missing[0];
    const reply = this.#turns[at - 1]?.reply ?? '';
    const sameQuestion = step && field && Object.values(question(step, field)).some((words) => reply.includes(words));
    const answered = sameQuestion && takeMissingValue(step, this.#turns[at]?.message ?? '', this.#chooser);
    return answered ? { steps: waiting, unmatched: [] } : undefined;
  }

  get #canSearch(): boolean {
    return this.#tools.length < (this.#request.tools?.length ?? 0);
  }

  #asked(at: number): boolean {
    return ASKED.test(this.#turns[at]?.reply ?? '');
  }

  /** An answer is often a bare name, so it goes on in the language of the request. */
  #language(at: number): Locale {
    const turn = this.#turns[at];
    if (!turn) return 'en';
    return (this.#asked(at - 1) ? undefined : languageOf(turn.message)) ?? this.#language(at - 1);
  }
}

/** The offline model's next reply. */
export function respond(request: ModelRequest): AssistantBlock[] {
  return new Conversation(request).reply();
}
