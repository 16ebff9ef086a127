import { setTimeout as pause } from 'node:timers/promises';
import type { RunEnding } from '../../contract/chat/events';
import type { ChatSettings } from '../../contract/chat/settings';
import type { ModelCapabilities, ModelFailure, ModelRequest } from '../../contract/models/model';
import type { Text } from '../../contract/text';
import type { Model } from '../../models/model';
import type { ChatLog } from '../chats/chat-log';
import type { ForModel } from '../chats/history';
import { textBlock } from '../content/model-content';
import { messages } from '../messages';
import type { ServerTool } from '../tools/server-tool';
import type { Toolbox } from '../tools/toolbox';
import { type CompletedCall, recordResult, withoutResult } from './call-results';
import { compact, needsCompaction } from './compaction';
import { limitReached, MOST_REPEATS, RepeatedFailures, retryDelay, withLongWait } from './limits';
import { type Reply, ReplyRecorder, type RequestedCall } from './reply';
import { buildRequest, prepareHistory, requestParts } from './request';

export interface LoopTools {
  /** What a model with these capabilities is offered now. */
  offer(capabilities: ModelCapabilities): Toolbox;
  /** Stops offering a tool that the model API refused. False if too many have gone that way already. */
  withdraw(tool: ServerTool, reason: Text): boolean;
  /** Takes a call through approval and execution. A denial or a failure is a result, not an exception. */
  call(call: RequestedCall, capabilities: ModelCapabilities): Promise<CompletedCall>;
  /** Resolves once the tool lists show what these calls changed in them. */
  refresh(calls: RequestedCall[]): Promise<unknown>;
}

/** All that the loop knows. The model and the settings are functions, because the person may change them during a run. */
export interface Loop {
  model(): Promise<Model>;
  settings(): ChatSettings;
  tools: LoopTools;
  log: ChatLog;
  signal: AbortSignal;
  /** How many characters at the end of this text may be the start of a secret. */
  partialSecretLength(text: string): number;
  /** Ends the run for an error that arose in a timer, where nothing could catch it. */
  fail(error: unknown): void;
}

type RoundOutcome = ({ type: 'reply' } & Reply) | { type: 'failure'; failure: ModelFailure } | { type: 'aborted' };

/** Content filters also answer with 403 or 451, and a local server whose template fails on a message with 500. */
const CONTENT_STATUSES = [400, 403, 413, 422, 451, 500];

const warn = (log: ChatLog, text: Text) => log.append({ type: 'notice', level: 'warning', text });

/** Asks the model and runs its calls, round after round, until it has answered or a limit is reached. */
export async function runLoop(loop: Loop): Promise<RunEnding> {
  const { tools, log, signal } = loop;
  const failures = new RepeatedFailures();
  let overflowed = false;

  for (let round = 1; ; ) {
    const limit = limitReached(loop.settings(), round, log.runUsage);
    if (limit) return limit;
    const model = await loop.model();
    const { capabilities } = model;
    if (overflowed || needsCompaction(log.history, tools.offer(capabilities), capabilities.contextTokens)) {
      const failure = await compact({ model, log, signal, keepRequest: true });
      // The summary is a request too, and may have used up the budget.
      const ending = failure ? endingFor(failure, log) : limitReached(loop.settings(), round, log.runUsage);
      if (ending) return ending;
    }
    signal.throwIfAborted();

    const outcome = await askModel(loop, model, round);
    if (outcome.type === 'aborted') return { status: 'stopped' };
    if (outcome.type === 'failure') {
      const { failure } = outcome;
      const canCompact = failure.kind === 'context_overflow' && !overflowed && log.history.messages.length > 1;
      if (!canCompact) return endingFor(failure, log);
      overflowed = true;
      continue;
    }
    overflowed = false;
    round++;

    const stuckTool = await executeToolCalls(loop, capabilities, outcome, failures);
    const ending = endingAfter(outcome, log);
    if (ending) return ending;
    await tools.refresh(outcome.calls);
    if (stuckTool) return { status: 'repeated_failure', reason: messages.keepsFailing(stuckTool, MOST_REPEATS) };
  }
}

/** One round's request, with as many attempts as it takes. The reply is stored, also if it broke off. */
async function askModel(loop: Loop, model: Model, round: number): Promise<RoundOutcome> {
  const { tools, log, signal } = loop;
  let toolbox = tools.offer(model.capabilities);
  let parts = requestParts(model, loop.settings(), toolbox, log.history);
  const isNewPrompt = log.history.setup?.prompt !== log.parts.idOf(parts.prompt);
  if (toolbox.masksPrompt && isNewPrompt) warn(log, messages.secretInSystemPrompt);
  const toolCount = parts.tools.length + parts.loaded.length;
  log.append(
    { type: 'round_started', number: round, model: model.reference, toolCount },
    prepareHistory(log, model, parts),
  );

  for (let attempt = 1, retries = 0; ; attempt++) {
    const request = buildRequest(log.history, parts);
    const recorder = new ReplyRecorder(loop, toolbox);
    const outcome = await model.stream(request, { signal, onDelta: (delta) => recorder.add(delta) });
    recorder.stop();
    if (outcome.type === 'reply') return { type: 'reply', ...recorder.recordWhole(outcome.reply) };

    const failure = outcome.type === 'failure' && !signal.aborted ? outcome.failure : undefined;
    const repair = failure && repairFor(loop, toolbox, request, failure);
    const delay = repair ? 0 : failure && retryDelay(failure, retries++);
    if (!failure || delay === undefined) {
      recorder.recordPartial();
      return failure ? { type: 'failure', failure: withLongWait(failure) } : { type: 'aborted' };
    }
    toolbox = tools.offer(model.capabilities);
    parts = requestParts(model, loop.settings(), toolbox, log.history);
    log.append(
      { type: 'retry', attempt, retryAt: Date.now() + delay, reason: failure.text },
      { ...prepareHistory(log, model, parts), ...repair },
    );
    // After Stop, the next attempt ends at once.
    await pause(delay, undefined, { signal }).catch(() => {});
  }
}

/** The change to the history that lets a refused request through, or undefined if there is none. */
function repairFor(
  { tools, log }: Loop,
  toolbox: Toolbox,
  request: ModelRequest,
  failure: ModelFailure,
): ForModel | undefined {
  if (failure.kind === 'thinking_mismatch' && log.history.hasThinking) return { drop: 'thinking' };
  if (failure.kind === 'bad_image' && log.history.imageSizes.length > 0) {
    warn(log, messages.imagesDropped(failure.text));
    return { drop: 'images' };
  }
  const tool = failure.kind === 'bad_tool' && toolbox.byName.get(request.tools?.[failure.index]?.name ?? '');
  if (!tool || !tools.withdraw(tool, failure.text)) return undefined;
  warn(log, messages.toolRejected(tool.server, tool.source.name, failure.text));
  return {};
}

/** Runs a reply's calls, and stores each result. Gives the name of a tool whose call keeps failing. */
async function executeToolCalls(
  { tools, log }: Loop,
  capabilities: ModelCapabilities,
  { calls, stopReason }: Reply,
  failures: RepeatedFailures,
): Promise<string | undefined> {
  let stuckTool: string | undefined;
  const running = calls.map(async (call) => {
    const result =
      stopReason !== 'tool_use'
        ? withoutResult('not_run', messages.replyCutShort(stopReason))
        : call.unreadable !== undefined
          ? withoutResult('not_run', messages.unreadableArguments(call.unreadable))
          : await tools.call(call, capabilities);
    const count = failures.count(call, result.outcome);
    if (count >= MOST_REPEATS) stuckTool = call.name;
    if (count > 1) {
      const advice = 'Do not repeat it: change the arguments, try another way, or tell the user.';
      result.content.push(textBlock(`[This same call has now failed ${count} times in a row. ${advice}]`));
    }
    recordResult(log, call.callId, result);
  });
  // Even if one result cannot be stored, the run does not end while another call is still going.
  await Promise.allSettled(running);
  await Promise.all(running);
  failures.nextRound();
  return stuckTool;
}

/** Sending the same again would fail again, so the ending names what the person can drop. */
function refusal(reason: Text, log: ChatLog): RunEnding {
  return { status: 'error', reason, droppable: [...log.history.unanswered] };
}

/** APIs share no way of saying that they object to the content, so any failure that leaves it open is taken for that. */
function endingFor({ kind, status, text }: ModelFailure, log: ChatLog): RunEnding {
  const isAccess = kind === 'bad_key' || kind === 'no_credit' || kind === 'unknown_model' || kind === 'network';
  const mayBeContent = status === undefined ? kind !== 'retryable' : CONTENT_STATUSES.includes(status);
  return mayBeContent && !isAccess ? refusal(text, log) : { status: 'error', reason: text };
}

/** How the run ends after this reply, or undefined if it goes on. */
function endingAfter({ stopReason, calls, isEmpty }: Reply, log: ChatLog): RunEnding | undefined {
  if (stopReason === 'refusal') return refusal(messages.refused, log);
  if (stopReason === 'schema_enforcement_failed') return { status: 'error', reason: messages.replyDiscarded };
  if (calls.length > 0 || stopReason === 'pause_turn') return undefined;
  if (stopReason === 'max_tokens' || stopReason === 'model_context_window_exceeded') warn(log, messages.replyTooLong);
  else if (isEmpty) warn(log, messages.emptyReply);
  return { status: 'done' };
}
