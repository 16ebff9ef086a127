import type { CallToolResult } from '@modelcontextprotocol/client';
import type { CallEnd, ChatCallOutcome, ChatEvent } from '../../contract/chat/events';
import type { ComparedResult } from '../../contract/clients';
import type { ReplyFlaw } from '../../contract/reply-flaw';
import type { Finding } from '../../contract/servers/servers';
import type { Text } from '../../contract/text';
import { type JsonObject, stringifyJson } from '../../contract/values/json';
import { shorten } from '../../contract/values/shorten';
import type { Payloads } from '../../store/payloads/payloads';
import type { ChatLog } from '../chats/chat-log';
import type { ForModel } from '../chats/history';
import {
  type Content,
  partsForModel,
  resultForModel,
  textBlock,
  tokensIn,
  withinTokens,
} from '../content/model-content';

const LONGEST_NOTE = 8000;

/** A call that is over, in whatever way. */
export interface CompletedCall extends CallEnd {
  /** What goes to the model. */
  content: Content[];
  /** Whether the model is told that it failed. By default, it is unless the outcome is `ok`. */
  isError?: boolean;
  edited?: true;
}

export function withoutResult(outcome: ChatCallOutcome, error: Text): CompletedCall {
  return { outcome, error, content: [textBlock(shorten(error.en, LONGEST_NOTE).trim() || 'The call failed.')] };
}

/** What the model gets of an answer, within `limit` tokens. What the client did to it is among the findings. */
export function contentAndFindings({ content, isError, differences }: ComparedResult, limit: number) {
  const findings = differences.flatMap(({ code, fate, message, fix }): Finding[] =>
    fate === 'whole' ? [] : [{ code, severity: 'warning', summary: message, fix }],
  );
  return { ...withinTokens(partsForModel(content), limit), isError, ...(findings.length > 0 && { findings }) };
}

/** Without `passed`, the result is one of Plugboard's own tools. */
export function withResult(
  payloads: Payloads,
  result: CallToolResult | JsonObject,
  limit: number,
  passed?: ComparedResult,
  flaw?: ReplyFlaw,
): CompletedCall {
  return {
    outcome: result.isError === true ? 'tool_error' : 'ok',
    result: payloads.packResult(result as CallToolResult, flaw),
    ...(passed ? contentAndFindings(passed, limit) : withinTokens(resultForModel(result), limit)),
  };
}

export function withArgumentsNote(completed: CompletedCall, sent: JsonObject): CompletedCall {
  const note = `[The user changed the arguments to ${shorten(stringifyJson(sent), LONGEST_NOTE)}]`;
  return { ...completed, content: [...completed.content, textBlock(note)] };
}

/** What goes into the event, and what into the model's history. */
export function splitForLog({ content, isError, ...end }: CompletedCall): [Omit<CompletedCall, 'content'>, ForModel] {
  const references = end.loaded?.map((name) => ({ type: 'tool_reference' as const, tool_name: name }));
  return [
    end.result ? { ...end, tokens: tokensIn(content) } : end,
    { result: { content: references ?? content, ...((isError ?? end.outcome !== 'ok') && { is_error: true }) } },
  ];
}

export function recordResult(log: ChatLog, callId: string, completed: CompletedCall, at?: number): ChatEvent {
  const [end, forModel] = splitForLog(completed);
  return log.append({ type: 'result', callId, ...end }, forModel, at);
}
