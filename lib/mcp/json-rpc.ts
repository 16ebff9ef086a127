import { errorInfo, PlugboardError } from '../contract/errors';
import { isJsonObject, type Json, type JsonObject, objectOr, tryParseJson } from '../contract/values/json';
import { messages } from './messages';

export const MAX_MESSAGE_MB = 128;
export const MAX_MESSAGE_BYTES = MAX_MESSAGE_MB * 1024 * 1024;

export const METHOD_NOT_FOUND = -32601;
export const INTERNAL_ERROR = -32603;

export type RequestId = string | number;

export function isRequestId(value: unknown): value is RequestId {
  return typeof value === 'string' || typeof value === 'number';
}

/** A JSON log line may well have a `method` or an `id`, so without `jsonrpc` only a whole reply counts. */
function isMessage(value: Json): value is JsonObject {
  if (!isJsonObject(value)) return false;
  const isReply = 'result' in value || 'error' in value;
  return 'jsonrpc' in value ? isReply || typeof value.method === 'string' : isReply && 'id' in value;
}

/** The messages in a piece of text: one, several for a batch, or none if it is not JSON-RPC. */
export function parseMessages(text: string): JsonObject[] {
  if (!/^\s*[[{]/.test(text)) return [];
  return [tryParseJson(text) ?? null].flat().filter(isMessage);
}

/** A JSON-RPC error, as the server sent it. */
export interface RpcError {
  code: number;
  message: string;
  data?: Json;
}

/** An error for people, whose details are the server's JSON-RPC error. */
export function errorFromServer(error: unknown): PlugboardError {
  const { code, message, data } = Object(error);
  const details: RpcError = { code: Number(code), message: String(message), data };
  // The v1 SDK starts its messages with the code, which ours end with.
  const words = details.message.replaceAll(`MCP error ${code}: `, '');
  return new PlugboardError('upstream', messages.serverError(details.code, words), { details });
}

/** The JSON-RPC error behind a failed request, unless it failed for another reason. */
export function rpcErrorOf(error: unknown): RpcError | undefined {
  const { details } = errorInfo(error);
  return typeof objectOr(details).code === 'number' ? (details as RpcError) : undefined;
}
