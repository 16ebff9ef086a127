import type { CallToolResult, ContentBlock, PromptMessage } from '@modelcontextprotocol/client';
import type { OtherClient } from '../clients';
import type { Usage } from '../models/model';
import type { CallNotes } from '../questions';
import type { Progress } from '../servers/servers';
import type { Text } from '../text';
import type { JsonObject } from '../values/json';
import type { Packed } from '../values/payload';
import type { ChatSettings } from './settings';

/** What went to the model with a message, as it was read at that moment. */
export type Attachment =
  | { kind: 'file'; name: string; content: Packed<{ content: ContentBlock[] }> }
  | { kind: 'resource'; server: string; uri: string; pinned?: boolean; content: Packed<{ content: ContentBlock[] }> }
  | {
      kind: 'prompt';
      server: string;
      name: string;
      arguments: Record<string, string>;
      content: Packed<{ messages: PromptMessage[] }>;
    };

export interface CallTarget {
  /** Plugboard's id for the call. The trace and a server's questions carry the same one. */
  callId: string;
  /** What the model called it, such as `mcp__todo__add_todo`. */
  name: string;
  /** Absent for the agent's own tools, such as `tool_search`, and for a name that the model made up. */
  server?: string;
  /** The server's own name for the tool. */
  tool?: string;
}

export interface Call extends CallTarget {
  /** As the server would get them. */
  arguments: Packed<JsonObject>;
  /** In a branch's copy of a call: the id under which it ran, and which the trace knows. */
  ranAs?: string;
  /** It came from a file, and never ran here. */
  imported?: true;
}

export type ReplyBlock = { type: 'text' | 'thinking'; text: string } | ({ type: 'call' } & Call);

export type ChatCallOutcome =
  | 'ok'
  /** The tool ran and set `isError`. */
  | 'tool_error'
  /** No result came: a protocol error, a timeout, a server that died. */
  | 'failed'
  | 'denied'
  /** Never sent: the tool is off or unknown, or the model's reply was cut short. */
  | 'not_run'
  | 'cancelled'
  /** Plugboard ended in the middle. The call may have had its effect, and is never run again by itself. */
  | 'interrupted';

export interface CallEnd extends CallNotes {
  outcome: ChatCallOutcome;
  /** What the tool answered, whole. Set when the outcome is `ok` or `tool_error`. */
  result?: Packed<CallToolResult>;
  /** Why there is no result. */
  error?: Text;
  /** Set if the server answered with a JSON-RPC error: its message, or '' in place of a long one. */
  refusal?: string;
  /** The `data` of the server's JSON-RPC error. */
  errorData?: Packed;
  /** Without the time in which a server's question waited for the person. */
  ms?: number;
  /** That time, if there was any. */
  waitedMs?: number;
  /** An estimate for what the model got of the result. */
  tokens?: number;
  /** The client whose way with a result decided what the model got. */
  actedAs?: OtherClient;
  /** Set if the model got only the start. Both figures are estimates. */
  cut?: { tokens: number; keptTokens: number };
  /** The tools that a `tool_search` loaded, by the names that the model uses. */
  loaded?: string[];
}

export type BranchChange = 'message' | 'model' | 'systemPrompt' | 'tools';

export type RunStatus =
  'done' | 'max_iterations' | 'stopped' | 'error' | 'token_budget' | 'repeated_failure' | 'interrupted';

export interface RunEnding {
  status: RunStatus;
  /** Explains any status but `done` and `stopped`. */
  reason?: Text;
  /**
   * Set if the model API may have refused what the chat holds: the `seq` of each message, result or summary that it has
   * not answered yet. Dropping the one at fault lets the chat go on.
   */
  droppable?: number[];
}

/**
 * A run answers one message, or one Continue. It has rounds; a round is one model request and the calls in its reply:
 *
 *     message? run_started (round_started delta* retry* reply (approval_asked approval)? call_started progress* result)* run_ended
 *
 * A stepped call also has `paused resumed` before `call_started`, and `paused` before `result`. The events of a round's
 * calls interleave. Every call in a `reply` gets exactly one `result`, and every run a `run_ended`, unless a branch
 * parts from it between two rounds.
 */
export type ChatEventBody =
  | { type: 'message'; text: string; attachments: Attachment[] }
  | { type: 'run_started'; settings: ChatSettings }
  /** `number` counts from 1 in each run. The event's `seq` is the round's id. */
  | { type: 'round_started'; number: number; model: string; toolCount: number }
  /** More of block number `block` of the open round. For a call, `text` is a piece of its arguments' JSON. */
  | { type: 'delta'; block: number; kind: 'text' | 'thinking' | 'call'; text: string; call?: CallTarget }
  /** The request failed and is sent again at `retryAt`. The round's deltas so far are void. */
  | { type: 'retry'; attempt: number; retryAt: number; reason: Text }
  /** Replaces the round's deltas. After Stop or a failure it holds the text so far, with `stopReason: 'aborted'`. */
  | { type: 'reply'; blocks: ReplyBlock[]; stopReason: string; usage: Usage; ms: number; firstTokenMs?: number }
  | { type: 'approval_asked'; callId: string }
  /** `arguments` is set if the person edited them. */
  | {
      type: 'approval';
      callId: string;
      decision: 'once' | 'always' | 'deny';
      reason?: string;
      arguments?: Packed<JsonObject>;
    }
  | { type: 'call_started'; callId: string }
  | { type: 'progress'; callId: string; progress: Progress }
  /** Waits for the person: before the call or, with `answer`, after it and before the model is told. */
  | { type: 'paused'; callId: string; answer?: CallEnd }
  /** Ends a pause before a call. `arguments` is set if the person edited them. */
  | { type: 'resumed'; callId: string; arguments?: Packed<JsonObject> }
  /** If it is `edited`, this is what the model was told, and the real answer is in the call's `paused`. */
  | ({ type: 'result'; callId: string; edited?: true } & CallEnd)
  /** All before this is a copy from the chat `from`, which is number `fromBranch` in its family, made for the chat `to`. */
  | { type: 'forked'; from: string; fromBranch: number; to: string; changed: BranchChange[] }
  /** Something that the person should know, such as a refusal or a tool that the model API rejected. */
  | { type: 'notice'; level: 'info' | 'warning'; text: Text }
  /** The person took these messages, results or summaries, each by its `seq`, out of what the model gets. */
  | { type: 'dropped'; seqs: number[] }
  /** From here on the model gets `summary` in place of everything earlier. The figures are estimates. */
  | { type: 'compacted'; summary: string; tokensBefore: number; tokensAfter: number; usage: Usage }
  /** Continue works after every status but `done`. */
  | ({ type: 'run_ended'; usage: Usage } & RunEnding);

/**
 * `seq` rises within a chat. It has gaps, since a `reply` takes the place of its deltas and a `result` that of its
 * progress. `at` is in milliseconds since 1970.
 */
export type ChatEvent = ChatEventBody & { seq: number; at: number };

export type EventOf<Type extends ChatEvent['type']> = Extract<ChatEvent, { type: Type }>;

export const noUsage: Usage = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    cacheReadTokens: a.cacheReadTokens + b.cacheReadTokens,
    cacheWriteTokens: a.cacheWriteTokens + b.cacheWriteTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  };
}

/** Cached or not. */
export function totalInput(usage: Usage): number {
  return usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
}

export function totalTokens(usage: Usage): number {
  return totalInput(usage) + usage.outputTokens;
}

/** A chat's calls are named CHAT.CALL. Others belong to no chat. */
export function chatOfCall(callId: string): string | undefined {
  return /^([^.]+)\./.exec(callId)?.[1];
}
