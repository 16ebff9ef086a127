import { errorInfo, isPlugboardError, PlugboardError } from '../../contract/errors';
import type { Answer } from '../../contract/questions';
import type { ReplyFlaw } from '../../contract/reply-flaw';
import type { Diagnosis, Finding } from '../../contract/servers/servers';
import { type JsonObject, listOr, objectOr, textOr } from '../../contract/values/json';
import { type RpcError, rpcErrorOf } from '../json-rpc';

/** What a call asks of a server. A `raw` request is sent as it is, whether or not the protocol has its method. */
export interface CallRequest {
  kind: 'tool' | 'prompt' | 'resource' | 'raw';
  /** The tool's or prompt's name, the resource's URI, or the method. */
  name: string;
  arguments?: JsonObject;
}

/** What every call brings, however it ends. */
export interface CallRecord {
  /** Without the wait for the server to start, and for the person to answer its questions. */
  ms: number;
  /** The time in which its questions waited for the person, which `ms` leaves out. */
  waitedMs?: number;
  /** What is wrong with the result, or with the way the server behaved. */
  findings: Finding[];
  /** What was wrong with the reply around the result or error. */
  flaw?: ReplyFlaw;
  /** How many questions the server asked. */
  questions: number;
  /** The answers to them, in order, unless they are too long to keep. */
  answers?: Answer[];
  /** What the server's process wrote meanwhile, also if that was for another call. A flood loses its middle. */
  stderr: string[];
}

type FailureStatus =
  /** The server stayed silent for too long, and was told to cancel. */
  | 'timeout'
  | 'cancelled'
  /** The server died, was stopped or dropped the connection during the call, which may have had its effect. */
  | 'disconnected'
  /** The server is unknown or not connected, or the arguments hold a mask. */
  | 'not_sent'
  /** The server is still there, but no usable reply came: an HTTP error, a cut stream, a reply that is too large. */
  | 'failed';

type Ending =
  /** `tool_error` is a result with `isError`. A result is as the server sent it, and may be malformed. */
  | { status: 'ok' | 'tool_error'; result: JsonObject; error?: undefined; rpcError?: undefined }
  /** The server answered with a JSON-RPC error. */
  | { status: 'protocol_error'; error: PlugboardError; rpcError: RpcError; result?: undefined }
  | { status: FailureStatus; error: PlugboardError; diagnosis?: Diagnosis; result?: undefined; rpcError?: undefined };

/** How a call ended. It has either a `result` or an `error`. */
export type CallOutcome = CallRecord & Ending;

export function endedWith(result: JsonObject): Ending {
  return { status: result.isError === true ? 'tool_error' : 'ok', result };
}

/** `otherwise` is the status unless the error itself tells of a timeout, a cancel or the server's refusal. */
export function endedBy(cause: unknown, otherwise: 'disconnected' | 'not_sent' | 'failed'): Ending {
  const error = isPlugboardError(cause) ? cause : new PlugboardError('internal', errorInfo(cause).text, { cause });
  if (error.code === 'timeout' || error.code === 'cancelled') return { status: error.code, error };
  const rpcError = rpcErrorOf(error);
  if (rpcError) return { status: 'protocol_error', error, rpcError };
  return { status: otherwise, error, diagnosis: objectOr(error.details).diagnosis as Diagnosis | undefined };
}

export function notSent(cause: unknown): CallOutcome {
  return { ...endedBy(cause, 'not_sent'), ms: 0, findings: [], questions: 0, stderr: [] };
}

/** For a caller to whom every failure is the same: the result, which may be a tool's error, or else a throw. */
export function resultOf(outcome: CallOutcome): JsonObject {
  if (outcome.error) throw outcome.error;
  return outcome.result;
}

/** The error's message or the tool's own words, unless the call went well. */
export function whatWentWrong({ status, error, result }: CallOutcome): string | undefined {
  if (error) return error.message;
  if (status === 'ok') return undefined;
  return (
    listOr(result.content)
      .map((block) => textOr(objectOr(block).text))
      .find(Boolean) ?? 'isError'
  );
}
