import type { Environment } from '../../config/launch/server-spec';
import { type ChatCallOutcome, type RunEnding, totalTokens } from '../../contract/chat/events';
import type { ChatSettings } from '../../contract/chat/settings';
import { PlugboardError } from '../../contract/errors';
import type { ModelFailure, Usage } from '../../contract/models/model';
import { sentences } from '../../contract/text';
import { messages } from '../messages';
import type { ServerTool } from '../tools/server-tool';
import type { RequestedCall } from './reply';

const DEFAULT_RESULT_TOKENS = 25_000;
const MOST_REQUESTED_CHARACTERS = 500_000;
const CHARACTERS_PER_TOKEN = 3;
export const MOST_RETRIES = 4;
const FIRST_RETRY_MS = 500;
const JITTER = 0.25;
const LONGEST_WAIT_MS = 120_000;
const FAILED: ChatCallOutcome[] = ['tool_error', 'failed', 'not_run'];

export const MOST_REPEATS = 4;

/** How the run ends if it may not start this round. */
export function limitReached(
  { maxRounds, tokenBudget }: ChatSettings,
  round: number,
  usage: Usage,
): RunEnding | undefined {
  if (round > maxRounds) return { status: 'max_iterations', reason: messages.roundLimit(maxRounds) };
  if (tokenBudget === null || totalTokens(usage) < tokenBudget) return undefined;
  return { status: 'token_budget', reason: messages.budgetSpent(totalTokens(usage), tokenBudget) };
}

/** How long to wait before trying again, or undefined if that is no use. */
export function retryDelay(failure: ModelFailure, retries: number): number | undefined {
  if (failure.kind !== 'retryable' || retries >= MOST_RETRIES) return undefined;
  // Chats that were refused together should not all come back together.
  const delay = failure.delayMs ?? Math.round(FIRST_RETRY_MS * 2 ** retries * (1 - Math.random() * JITTER));
  return delay <= LONGEST_WAIT_MS ? delay : undefined;
}

/** A wait that is too long to sit out is left to the person, who must then know of it. */
export function withLongWait(failure: ModelFailure): ModelFailure {
  const waitMs = (failure.kind === 'retryable' && failure.delayMs) || 0;
  if (waitMs <= LONGEST_WAIT_MS) return failure;
  return { ...failure, text: sentences([messages.longWait(Math.ceil(waitMs / 60_000)), failure.text]) };
}

export function configuredResultLimit(env: Environment): number {
  const value = env.MAX_MCP_OUTPUT_TOKENS?.trim();
  if (!value) return DEFAULT_RESULT_TOKENS;
  if (!/^[1-9]\d*$/.test(value)) throw new PlugboardError('bad_request', messages.badResultLimit(value));
  return Number(value);
}

/** How many tokens of a result the model gets. A tool may ask for more, unless the person has set the limit. */
export function resultLimit(env: Environment, contextTokens: number, tool?: ServerTool): number {
  const requested = env.MAX_MCP_OUTPUT_TOKENS ? 0 : Number(tool?.source._meta?.['anthropic/maxResultSizeChars']) || 0;
  const wanted = Math.min(requested, MOST_REQUESTED_CHARACTERS) / CHARACTERS_PER_TOKEN;
  return Math.floor(Math.min(Math.max(configuredResultLimit(env), wanted), contextTokens / 2));
}

/** Counts for how many rounds in a row the same call has failed. */
export class RepeatedFailures {
  #before = new Map<string, number>();
  #now = new Map<string, number>();

  count({ name, arguments: args }: RequestedCall, outcome: ChatCallOutcome): number {
    if (!FAILED.includes(outcome)) return 0;
    const call = JSON.stringify([name, Object.entries(args).sort(([a], [b]) => (a < b ? -1 : 1))]);
    const count = (this.#before.get(call) ?? 0) + 1;
    this.#now.set(call, count);
    return count;
  }

  nextRound(): void {
    this.#before = this.#now;
    this.#now = new Map();
  }
}
