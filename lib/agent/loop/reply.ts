import { type CallTarget, noUsage, type ReplyBlock } from '../../contract/chat/events';
import type { AssistantBlock, ModelDelta, ModelReply, StopReason } from '../../contract/models/model';
import type { JsonObject } from '../../contract/values/json';
import { textStart } from '../../contract/values/shorten';
import type { ChatLog } from '../chats/chat-log';
import { isThinking } from '../chats/history';
import { textBlock, wellFormedJson } from '../content/model-content';
import { restoreNames } from '../tools/schema';
import type { Toolbox } from '../tools/toolbox';
import type { Loop } from './loop';

const FLUSH_MS = 25;
/** A reply that stopped for one of these reasons is shown, but kept out of the model's history. */
export const DISCARDED_REPLIES = ['refusal', 'schema_enforcement_failed'];

export interface RequestedCall extends CallTarget {
  arguments: JsonObject;
  /** What the model wrote, if that could not be read as arguments. */
  unreadable?: string;
}

export interface Reply {
  stopReason: StopReason;
  calls: RequestedCall[];
  /** Nothing of it entered the model's history. */
  isEmpty: boolean;
}

interface StreamedBlock {
  kind: 'text' | 'thinking' | 'call';
  call?: CallTarget;
  whole: string;
  /** The end of `whole` that is not stored yet. */
  unsent: string;
  announced?: boolean;
}

/** The part of a reply that can be sent back: an API refuses a turn that is empty or that ends in thinking. */
function replayable({ content, stopReason }: ModelReply): AssistantBlock[] {
  if (DISCARDED_REPLIES.includes(stopReason)) return [];
  return content
    .slice(0, content.findLastIndex((block) => !isThinking(block)) + 1)
    .map((block) => (isThinking(block) ? block : wellFormedJson(block)));
}

/** Ends a round that got no whole reply. The model keeps the words that the person saw, and no half-written call. */
export function recordPartialReply(
  log: ChatLog,
  words: { type: 'text' | 'thinking'; text: string }[],
  times: { ms: number; firstTokenMs?: number },
): void {
  const assistant = words.filter(({ type, text }) => type === 'text' && text.trim()).map(({ text }) => textBlock(text));
  log.append(
    { type: 'reply', blocks: words, stopReason: 'aborted', usage: noUsage, ...times },
    assistant.length ? { assistant } : undefined,
  );
}

/**
 * Stores one attempt's reply: a few deltas at a time while it streams, and then the whole. Each delta is masked on its
 * own on the way to the page, so none may end inside a secret.
 */
export class ReplyRecorder {
  readonly #loop: Loop;
  readonly #toolbox: Toolbox;
  readonly #blocks = new Map<number, StreamedBlock>();
  readonly #startedAt = performance.now();
  #firstDeltaAt?: number;
  #timer?: NodeJS.Timeout;

  constructor(loop: Loop, toolbox: Toolbox) {
    this.#loop = loop;
    this.#toolbox = toolbox;
  }

  add(delta: ModelDelta): void {
    this.#firstDeltaAt ??= performance.now();
    const kind = delta.type === 'text' || delta.type === 'thinking' ? delta.type : 'call';
    const block = this.#blocks.get(delta.index) ?? { kind, whole: '', unsent: '' };
    this.#blocks.set(delta.index, block);
    if (delta.type === 'tool_start') block.call = this.#newTarget(delta.name);
    else {
      const text = delta.type === 'tool_input' ? delta.json : delta.text;
      block.whole += text;
      block.unsent += text;
    }
    this.#timer ??= setTimeout(() => this.#flush(), FLUSH_MS);
  }

  /** Stores no more deltas. */
  stop(): void {
    clearTimeout(this.#timer);
  }

  recordWhole(reply: ModelReply): Reply {
    const { log } = this.#loop;
    const streamedCalls = [...this.#blocks.values()].flatMap(({ call }) => call ?? []);
    const calls: RequestedCall[] = [];
    const blocks = reply.content.map((block): ReplyBlock => {
      if (block.type === 'text') return { type: 'text', text: block.text };
      if (block.type !== 'tool_use') return { type: 'thinking', text: block.type === 'thinking' ? block.thinking : '' };
      // A call keeps the id that its deltas had.
      const streamed = streamedCalls[calls.length];
      const target = streamed?.name === block.name ? streamed : this.#newTarget(block.name);
      const args = restoreNames(block.input, this.#toolbox.byName.get(block.name)?.realNames ?? new Map());
      calls.push({ ...target, arguments: args, unreadable: block.unreadableInput });
      return { type: 'call', ...target, arguments: log.payloads.pack(args) };
    });
    const { stopReason, usage } = reply;
    const assistant = replayable(reply);
    log.append(
      { type: 'reply', blocks, stopReason, usage, ...this.#timings() },
      {
        ...(assistant.length && { assistant }),
        ...(assistant.length < reply.content.length && { received: reply.content }),
        sentWith: reply.sentWith,
      },
    );
    if (reply.notice) log.append({ type: 'notice', level: 'info', text: reply.notice });
    return { stopReason, calls, isEmpty: assistant.length === 0 };
  }

  /** Stores the text and thinking that came before the reply broke off. */
  recordPartial(): void {
    const words = [...this.#blocks.values()].flatMap(({ kind, whole }) =>
      kind === 'call' ? [] : [{ type: kind, text: whole.slice(0, this.#safeLength(whole)) }],
    );
    recordPartialReply(this.#loop.log, words, this.#timings());
  }

  #timings() {
    const since = (time: number) => Math.round(time - this.#startedAt);
    return { ms: since(performance.now()), firstTokenMs: this.#firstDeltaAt && since(this.#firstDeltaAt) };
  }

  #newTarget(name: string): CallTarget {
    const tool = this.#toolbox.byName.get(name);
    return { callId: this.#loop.log.newCallId(), name, ...(tool && { server: tool.server, tool: tool.source.name }) };
  }

  #safeLength(text: string): number {
    return text.length - this.#loop.partialSecretLength(text);
  }

  #flush(): void {
    this.#timer = undefined;
    try {
      for (const [index, block] of this.#blocks) {
        const text = textStart(block.unsent, this.#safeLength(block.unsent));
        block.unsent = block.unsent.slice(text.length);
        if (!text && (block.announced || !block.call)) continue;
        block.announced = true;
        this.#loop.log.append({ type: 'delta', block: index, kind: block.kind, text, call: block.call });
      }
    } catch (error) {
      this.#loop.fail(error);
    }
  }
}
