import { randomUUID } from 'node:crypto';
import type {
  AssistantBlock,
  ModelDelta,
  ModelOutcome,
  ModelRequest,
  StopReason,
  ThinkingBlock,
  ToolUseBlock,
  Usage,
} from '../../contract/models/model';
import type { Text } from '../../contract/text';
import type { JsonObject } from '../../contract/values/json';
import { shorten } from '../../contract/values/shorten';
import { messages } from '../messages';
import { readArguments } from './call-arguments';
import type { Target } from './dialect';
import { attachedBy, markSignature, PORTABLE_ID } from './portable-history';
import { ThinkTags } from './think-tags';

export const newToolUseId = () => `toolu_${randomUUID().replaceAll('-', '')}`;

/** Every API's words for each reason. Any other word means that the reply failed. */
const STOP_REASONS: Record<StopReason, string[]> = {
  end_turn: ['stop', 'eos', 'eos_token', 'end', 'completed', 'tool_calls', 'tool_call', 'function_call', 'tool_use'],
  tool_use: [],
  max_tokens: ['length', 'model_length', 'max_output_tokens'],
  stop_sequence: [],
  pause_turn: [],
  refusal: ['content_filter', 'sensitive', 'safety', 'recitation', 'prohibited_content'],
  model_context_window_exceeded: [],
  schema_enforcement_failed: [],
};

function stopReasonOf(word: string): StopReason | undefined {
  const reasons = Object.keys(STOP_REASONS) as StopReason[];
  return reasons.find((reason) => [reason, ...STOP_REASONS[reason]].includes(word.toLowerCase()));
}

const retryable = (text: Text): ModelOutcome => ({ type: 'failure', failure: { kind: 'retryable', text } });

/** A block while it streams. */
export interface Part<Block extends AssistantBlock = AssistantBlock> {
  readonly block: Block;
  /** All that has been appended: text, thinking, or a call's arguments. */
  written: string;
  /** What the provider put on the block. */
  fields: JsonObject;
}

/** Gathers a streamed reply, in whatever order its pieces come, and passes its deltas on. */
export class ReplyBuilder {
  readonly usage: Usage = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };
  /** The API's own word for why the reply is over. */
  stopWord = '';
  /** Whether the API has said that nothing more will come. */
  hasEnded = false;
  /** Whether the model declined in so many words, whatever `stopWord` says. */
  isRefusal = false;
  /** What the provider put on the message as a whole. */
  messageFields: JsonObject = {};
  readonly #parts: Part[] = [];
  readonly #target: Target;
  readonly #request: ModelRequest;
  readonly #onDelta: (delta: ModelDelta) => void;
  #firstText?: { part: Part; tags: ThinkTags; thinking?: Part<ThinkingBlock> };

  constructor(target: Target, request: ModelRequest, onDelta: (delta: ModelDelta) => void = () => {}) {
    this.#target = target;
    this.#request = request;
    this.#onDelta = onDelta;
  }

  get isEmpty(): boolean {
    return this.#parts.length === 0;
  }

  /** Starts a block. Text takes its place in the reply with its first words. */
  open<Block extends AssistantBlock>(block: Block): Part<Block> {
    const part = { block, written: '', fields: {} };
    if (block.type !== 'text') this.#parts.push(part);
    return part;
  }

  openText = () => this.open({ type: 'text', text: '' });
  openThinking = (signature = '') => this.open<ThinkingBlock>({ type: 'thinking', thinking: '', signature });
  openCall = () => this.open<ToolUseBlock>({ type: 'tool_use', id: '', name: '', input: {} });

  /** Gives a call its id and its name, which may come after its arguments. */
  identify(part: Part<ToolUseBlock>, id: string, name: string): void {
    const { block, written } = part;
    block.id ||= id;
    if (block.name || !name) return;
    block.name = name;
    const index = this.#parts.indexOf(part);
    this.#onDelta({ type: 'tool_start', index, name });
    if (written) this.#onDelta({ type: 'tool_input', index, json: written });
  }

  append(part: Part, text: string): void {
    if (!text) return;
    part.written += text;
    const { block } = part;
    if (block.type === 'text' && this.isEmpty) this.#firstText ??= { part, tags: new ThinkTags() };
    if (part === this.#firstText?.part) this.#addFirstText(this.#firstText.tags.add(text));
    else if (block.type !== 'tool_use') this.#addWords(part, text);
    else if (block.name) this.#onDelta({ type: 'tool_input', index: this.#parts.indexOf(part), json: text });
  }

  finish(): ModelOutcome {
    if (this.#firstText) this.#addFirstText(this.#firstText.tags.end());
    const { name } = this.#target.provider;
    const word = this.stopWord || (this.hasEnded && !this.isEmpty ? 'stop' : '');
    if (!word) return retryable(messages.brokeOff(name));
    const said = stopReasonOf(word);
    if (!said) return retryable(messages.stoppedOddly(name, shorten(word, 200)));
    const content = this.#content();
    if (said === 'model_context_window_exceeded' && content.length === 0) {
      return { type: 'failure', failure: { kind: 'context_overflow', text: messages.contextOverflow } };
    }
    // Whether there are calls counts, rather than what is said: servers get that wrong in both directions.
    const ended = content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn';
    const stopReason = this.isRefusal ? 'refusal' : said === 'end_turn' ? ended : said;
    return { type: 'reply', reply: { content, stopReason, usage: this.usage } };
  }

  #addFirstText({ thinking, answer }: ReturnType<ThinkTags['add']>): void {
    const first = this.#firstText;
    if (!first) return;
    if (thinking) first.thinking ??= this.openThinking();
    if (first.thinking) {
      first.thinking.block.signature = first.tags.closing;
      this.#addWords(first.thinking, thinking);
    }
    this.#addWords(first.part, answer);
  }

  #addWords(part: Part, text: string | undefined): void {
    const { block } = part;
    if (!text || (block.type !== 'text' && block.type !== 'thinking')) return;
    if (block.type === 'text' && !block.text) this.#parts.push(part);
    if (block.type === 'text') block.text += text;
    else block.thinking += text;
    this.#onDelta({ type: block.type, index: this.#parts.lastIndexOf(part), text });
  }

  /** The message's fields are kept with its thinking, so that they are dropped when that is. */
  #attachMessageFields(): void {
    const fields = this.messageFields;
    if (Object.keys(fields).length === 0 || this.isEmpty) return;
    const [first] = this.#parts;
    if (first?.block.type === 'thinking') first.fields = fields;
    else this.#parts.unshift({ block: { type: 'thinking', thinking: '', signature: '' }, written: '', fields });
  }

  #content(): AssistantBlock[] {
    this.#attachMessageFields();
    const { provider } = this.#target;
    const earlier = this.#request.messages.flatMap(({ content }) => content.map((block) => 'id' in block && block.id));
    const usedIds = new Set(earlier);
    return this.#parts.flatMap(({ block, written, fields }): AssistantBlock[] => {
      const attached = { by: attachedBy(this.#target), fields };
      const extras = Object.keys(fields).length > 0 && { attached };
      switch (block.type) {
        case 'text':
          return block.text.trim() ? [{ ...block, ...extras }] : [];
        case 'thinking':
          return [{ ...block, signature: markSignature(provider, block.signature), ...extras }];
        case 'redacted_thinking':
          return [{ ...block, data: markSignature(provider, block.data) }];
        case 'tool_use': {
          if (!block.id && !block.name && !written) return [];
          // Some local servers give no id, or number the calls of every reply from zero.
          const id = block.id && !usedIds.has(block.id) ? block.id : newToolUseId();
          usedIds.add(id);
          const input = written.trim() ? readArguments(written) : block.input;
          // `attached` also says whose id this is. Kimi needs its own back, which other APIs would refuse.
          const owned = !PORTABLE_ID.test(id) && { attached };
          return [
            { ...block, id, input: input ?? {}, ...(!input && { unreadableInput: written }), ...owned, ...extras },
          ];
        }
        default:
          return block satisfies never;
      }
    });
  }
}
