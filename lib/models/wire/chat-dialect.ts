import type OpenAI from 'openai';
import type { ToolUseBlock } from '../../contract/models/model';
import { isJsonObject, type Json, type JsonObject, listOr, objectOr, stringifyJson } from '../../contract/values/json';
import { readArguments } from './call-arguments';
import { CONTENT_PART, chatCompletionRequest, REASONING_FIELDS } from './chat-request';
import { type Dialect, openAiClient, openAiLookups } from './dialect';
import { countOf, ErrorInReply, objectsOf, otherFields, textOf } from './event-stream';
import type { Part, ReplyBuilder } from './reply-builder';

const MESSAGE_FIELDS = ['role', 'content', 'refusal', 'tool_calls', 'function_call', 'index', ...REASONING_FIELDS];
const CALL_FIELDS = ['index', 'id', 'type', 'function'];

/** OpenRouter streams each entry of `reasoning_details` in pieces, and needs it back whole. */
function addEntry(list: Json[], entry: Json): void {
  const last = list.at(-1);
  const field = isJsonObject(entry) && /^reasoning\.(text|summary)$/.exec(textOf(entry.type))?.[1];
  if (field && isJsonObject(last) && last.type === entry.type && last.index === entry.index && !last.signature) {
    Object.assign(last, otherFields(entry, []), { [field]: textOf(last[field]) + textOf(entry[field]) });
  } else list.push(entry);
}

/** Adds one delta's unknown fields to those of the earlier deltas. */
function mergeFields(earlier: JsonObject, later: JsonObject): JsonObject {
  const merged = Object.entries(later).map(([name, value]): [string, Json] => {
    const before = earlier[name];
    if (isJsonObject(value)) return [name, mergeFields(objectOr(before), value)];
    if (!Array.isArray(value)) return [name, value];
    const list = listOr(before);
    for (const entry of value) addEntry(list, entry);
    return [name, list];
  });
  return { ...earlier, ...Object.fromEntries(merged) };
}

interface Call {
  index: Json | undefined;
  part: Part<ToolUseBlock>;
}

interface CallDelta {
  index: Json | undefined;
  id: string;
  name: string;
  json: string;
}

const isWholeObject = (json: string) => json.trimEnd().endsWith('}') && readArguments(json) !== undefined;

/** Whether a delta that has a name, and this call's index, is the start of another call. */
function startsAnother({ part: { block, written } }: Call, { id, name, json }: CallDelta): boolean {
  if (!block.name || (id && id === block.id && name === block.name)) return false;
  const hasOtherId = Boolean(id && block.id && id !== block.id);
  if (name !== block.name) return hasOtherId || written !== '';
  // Some servers repeat the name in every delta, and some of those make up a new id each time.
  if (hasOtherId && (json === '' || isWholeObject(json))) return true;
  return json.trimStart().startsWith('{') && isWholeObject(written);
}

/** Sorts the deltas of one choice into blocks. */
class ChoiceReader {
  readonly #reply: ReplyBuilder;
  readonly #calls: Call[] = [];
  #prose?: Part;

  constructor(reply: ReplyBuilder) {
    this.#reply = reply;
  }

  read(delta: JsonObject): void {
    // Some servers send the same thinking in two fields.
    const field = REASONING_FIELDS.find((name) => textOf(delta[name]));
    if (field) this.#write('thinking', textOf(delta[field]), field);
    this.#write('text', textOf(delta.content) + textOf(delta.refusal));
    for (const part of objectsOf(delta.content)) {
      const thought =
        textOf(part.thinking) +
        objectsOf(part.thinking)
          .map(({ text }) => textOf(text))
          .join('');
      this.#write('thinking', thought, CONTENT_PART);
      this.#write('text', textOf(part.text));
    }
    this.#reply.isRefusal ||= textOf(delta.refusal) !== '';

    const legacy = objectsOf(delta.function_call).map((called) => ({ function: called }));
    const calls = objectsOf(delta.tool_calls);
    for (const call of calls.length > 0 ? calls : legacy) this.#readCall(call);

    // DeepSeek needs even empty reasoning back.
    const empty = delta.reasoning_content === '' && { reasoning_content: '' };
    const fields = { ...empty, ...otherFields(delta, MESSAGE_FIELDS) };
    this.#reply.messageFields = mergeFields(this.#reply.messageFields, fields);
  }

  #write(type: 'text' | 'thinking', text: string, signature?: string): void {
    if (!text) return;
    if (this.#prose?.block.type !== type) {
      this.#prose = type === 'text' ? this.#reply.openText() : this.#reply.openThinking(signature);
    }
    this.#reply.append(this.#prose, text);
  }

  #readCall(call: JsonObject): void {
    const { name, arguments: written } = objectOr(call.function);
    const json = isJsonObject(written) ? stringifyJson(written) : textOf(written);
    const delta = { index: call.index ?? undefined, id: textOf(call.id), name: textOf(name), json };
    const { part } = this.#callFor(delta);
    // A name may come in pieces too.
    if (part.block.name && delta.name !== part.block.name) part.block.name += delta.name;
    this.#reply.identify(part, delta.id, delta.name);
    this.#reply.append(part, json);
    part.fields = mergeFields(part.fields, otherFields(call, CALL_FIELDS));
  }

  /** Indexes may be missing, reused or counted per delta, and ids missing, shared or changing, so neither decides alone. */
  #callFor(delta: CallDelta): Call {
    const { index, id, name, json } = delta;
    const atIndex = this.#calls.filter((call) => index === undefined || call.index === index);
    const hasId = (call: Call) => id !== '' && call.part.block.id === id;
    let known = atIndex.findLast(hasId) ?? (name ? undefined : this.#calls.findLast(hasId)) ?? atIndex.at(-1);
    const continuesLast = !name && !id && json !== '' && !json.trimStart().startsWith('{');
    if (continuesLast) known ??= this.#calls.at(-1);
    if (known && !(name && startsAnother(known, delta))) return known;
    const call = { index, part: this.#reply.openCall() };
    this.#calls.push(call);
    return call;
  }
}

function countUsage(counts: JsonObject, { usage }: ReplyBuilder): void {
  const prompt = countOf(counts.prompt_tokens);
  if (!prompt && !counts.completion_tokens) return;
  const details = objectOr(counts.prompt_tokens_details);
  usage.cacheReadTokens = countOf(details.cached_tokens ?? counts.prompt_cache_hit_tokens ?? counts.cached_tokens);
  usage.cacheWriteTokens = countOf(details.cache_write_tokens);
  usage.inputTokens = countOf(prompt - usage.cacheReadTokens - usage.cacheWriteTokens);
  // Gemini and xAI count thinking only in the total.
  usage.outputTokens = Math.max(countOf(counts.completion_tokens), countOf(counts.total_tokens) - prompt);
}

function chatReader(reply: ReplyBuilder) {
  const reader = new ChoiceReader(reply);
  let hasDeltas = false;
  return (chunk: JsonObject) => {
    const [choice = {}] = objectsOf(chunk.choices);
    if (choice.error) throw new ErrorInReply(choice.error);
    hasDeltas ||= isJsonObject(choice.delta);
    // A server that does not stream sends the whole message. Others repeat it after its deltas.
    reader.read(objectOr(hasDeltas ? choice.delta : choice.message));
    const word = textOf(choice.finish_reason);
    // A `stop` in the closing chunk must not hide an earlier `length`.
    if (word && word !== 'null' && (word !== 'stop' || !reply.stopWord)) reply.stopWord = word;
    countUsage(objectOr(chunk.usage ?? choice.usage), reply);
  };
}

export const chatDialect: Dialect = {
  ...openAiLookups,
  wireRequest: chatCompletionRequest,
  async post(connection, body) {
    const params = body as unknown as OpenAI.ChatCompletionCreateParamsStreaming;
    return (await openAiClient(connection)).chat.completions.create(params, { signal: connection.signal }).asResponse();
  },
  reader: chatReader,
};
