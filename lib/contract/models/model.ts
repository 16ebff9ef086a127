/** What is said to and by every model, in the shape of Anthropic's Messages API. Adapters translate for the others. */

import type { Text } from '../text';
import type { JsonObject } from '../values/json';

/** Fields that a provider put on a block of its reply. They go back to it unchanged, and to no other. */
export interface Attached {
  /** The provider's id and the wire format, as in `gemini/openai`. */
  by: string;
  fields: JsonObject;
}

export interface TextBlock {
  type: 'text';
  text: string;
  attached?: Attached;
}

export const imageMediaTypes = ['image/jpeg', 'image/png', 'image/gif', 'image/webp'] as const;

export interface ImageBlock {
  type: 'image';
  source: { type: 'base64'; media_type: (typeof imageMediaTypes)[number]; data: string };
}

/** Replay it unchanged. The signature also says which provider wrote it, so that no other one is sent it. */
export interface ThinkingBlock {
  type: 'thinking';
  thinking: string;
  signature: string;
  attached?: Attached;
}

export interface RedactedThinkingBlock {
  type: 'redacted_thinking';
  data: string;
}

export interface ToolUseBlock {
  type: 'tool_use';
  id: string;
  name: string;
  input: JsonObject;
  /** What the model wrote, if that is not one JSON object. `input` is then empty, and the call must not run. */
  unreadableInput?: string;
  attached?: Attached;
}

/** Loads a deferred tool. It cannot share a result with other kinds of block. */
export interface ToolReferenceBlock {
  type: 'tool_reference';
  tool_name: string;
}

export interface ToolResultBlock {
  type: 'tool_result';
  tool_use_id: string;
  content: (TextBlock | ImageBlock | ToolReferenceBlock)[];
  is_error?: boolean;
}

export type UserBlock = TextBlock | ImageBlock | ToolResultBlock;
export type AssistantBlock = TextBlock | ThinkingBlock | RedactedThinkingBlock | ToolUseBlock;
export type ModelMessage = { role: 'user'; content: UserBlock[] } | { role: 'assistant'; content: AssistantBlock[] };

export interface ModelTool {
  name: string;
  description?: string;
  input_schema: JsonObject;
  /** Only for a model with `deferredTools`. */
  defer_loading?: boolean;
}

export const efforts = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof efforts)[number];

/** Options that a model does not support are left out on the wire, and images become a note. */
export interface ModelRequest {
  system?: string;
  messages: ModelMessage[];
  tools?: ModelTool[];
  /** `none` keeps the tools defined, and so the cache and thinking valid, but forbids calls. */
  toolChoice?: 'auto' | 'none';
  /** By default the provider's output limit, if the person set one. */
  maxTokens?: number;
  /** On by default. Some models always think. */
  thinking?: boolean;
  effort?: Effort;
}

/** `index` is the block's place in the reply. */
export type ModelDelta =
  | { type: 'text'; index: number; text: string }
  | { type: 'thinking'; index: number; text: string }
  | { type: 'tool_start'; index: number; name: string }
  | { type: 'tool_input'; index: number; json: string };

/** Run tools only on `tool_use`: after any other reason their input may be incomplete. */
export type StopReason =
  | 'end_turn'
  | 'tool_use'
  | 'max_tokens'
  | 'stop_sequence'
  | 'pause_turn'
  | 'refusal'
  | 'model_context_window_exceeded'
  | 'schema_enforcement_failed';

/** The whole input is `inputTokens` plus both cache counters. */
export interface Usage {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
}

export interface ModelReply {
  /** May be empty, but holds no blank text block. */
  content: AssistantBlock[];
  stopReason: StopReason;
  usage: Usage;
  /** What the person should know about how the reply was obtained. */
  notice?: Text;
  /** The workarounds that its request was sent with, for `Model.wireRequest`. */
  sentWith?: object;
}

export type FailureCause =
  /** A rate limit, an overload, or a stream that broke or ended early. `delayMs` is the wait that the API asked for. */
  | { kind: 'retryable'; delayMs?: number }
  /** Send the conversation again with no thinking blocks, and keep those out. */
  | { kind: 'thinking_mismatch' }
  /** `index` is into the request's `tools`. */
  | { kind: 'bad_tool'; index: number }
  | { kind: 'bad_image' }
  | { kind: 'context_overflow' }
  | { kind: 'bad_key' }
  | { kind: 'no_credit' }
  /** Retired, or never existed. */
  | { kind: 'unknown_model' }
  /** The API could not be reached at all. */
  | { kind: 'network' }
  | { kind: 'rejected' };

/** `text` says what happened and what to do, and quotes the API. */
export type ModelFailure = FailureCause & { text: Text; status?: number };

export type ModelOutcome =
  { type: 'reply'; reply: ModelReply } | { type: 'failure'; failure: ModelFailure } | { type: 'aborted' };

export interface ModelCapabilities {
  contextTokens: number;
  outputTokens: number;
  images: boolean;
  /** `always` cannot be switched off; `budget` is the older kind, with a fixed allowance. */
  thinking: 'none' | 'budget' | 'adaptive' | 'always';
  /** Empty if effort cannot be chosen. */
  efforts: Effort[];
  /** Takes `defer_loading` and `tool_reference`. */
  deferredTools: boolean;
  promptCaching: boolean;
  /** The most tools that one request may define, if the API has such a limit. */
  maxTools?: number;
}

export const OFFLINE_MODEL = 'offline';

export interface ModelInfo {
  /** What `--model` takes: `offline`, an Anthropic id such as `claude-sonnet-5-6`, or `provider:id`. */
  reference: string;
  label: Text;
  /** The provider's name, for people. */
  provider: string;
  /** The scheme and host that its requests go to. Absent for the offline model. */
  origin?: string;
  capabilities: ModelCapabilities;
}

/** A request as it is sent, without its credentials. Write `body` with `stringifyJson`. */
export interface WireRequest {
  /** Absent for the offline model, which sends nothing. */
  url?: string;
  body: JsonObject;
}
