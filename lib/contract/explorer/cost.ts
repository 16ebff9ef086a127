import type { Difference, Fate, ModelClient } from '../clients';
import type { TextBlock } from '../models/model';
import type { ReplyFlaw } from '../reply-flaw';

/** What one tool's definition adds to each model request. All counts of tokens are estimates. */
export interface ToolCost {
  tool: string;
  tokens: number;
  /** The input schema's share. The rest is the name and the description. */
  schemaTokens: number;
}

export interface ResultRequest {
  server: string;
  kind: 'tool' | 'resource' | 'prompt';
  /** A small result itself, or the id of a large one. */
  answer: { id: string } | { value: unknown };
  flaw?: ReplyFlaw;
  /** The call of a tool that it answers. */
  call?: { tool: string; arguments?: unknown };
  /** Where a chat has cut it, in tokens. */
  limit?: number;
  /** Whose model gets it. Only the result of a tool differs by client. */
  client?: ModelClient;
  /** The recording that it is from, which has the tool's definition. */
  recording?: string;
}

/** A result as a model gets it. */
export interface ResultForModel {
  parts: (TextBlock | { type: 'media'; mimeType: string })[];
  /** Of the whole, before any cut. */
  tokens: number;
  /** Set if the model gets only this much of it. */
  keptTokens?: number;
  isError: boolean;
  differences: Difference[];
  /** How it fares with each client, if one was named. A result over 1 MB is compared only for that one. */
  fates: Partial<Record<ModelClient, Fate>>;
}
