import { createParser } from 'eventsource-parser';
import {
  asText,
  isJsonObject,
  type Json,
  type JsonObject,
  tryParseJson,
  withinDepth,
} from '../../contract/values/json';

/** The SDKs wait this long for a response to begin. */
const LONGEST_SILENCE_MS = 10 * 60_000;
/** A response that is read to its end leaves its connection free for the next request. */
const CLOSING_MS = 1000;

/** The answer was a success, but no reply: a web page, or another kind of API. */
export class NotAReply extends Error {}

/** An error that came with HTTP 200. It has its body where the SDKs' errors have theirs. */
export class ErrorInReply extends Error {
  readonly error: Json;

  constructor(body: Json) {
    super('The reply held an error.');
    this.error = body;
  }
}

/** A field of an event that should be text, and may be anything. */
export const textOf = (value: unknown): string => (typeof value === 'string' ? asText(value) : '');
export const countOf = (value: unknown): number => (typeof value === 'number' && value > 0 ? Math.round(value) : 0);
export const objectsOf = (value: unknown): JsonObject[] => [value].flat().filter(isJsonObject);

/** The fields of an object that are not among the known ones and say something. */
export function otherFields(object: JsonObject, known: string[]): JsonObject {
  const isBlank = (value: Json) => !value || (typeof value === 'object' && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(object).filter(([name, value]) => !known.includes(name) && !isBlank(value)));
}

/** OpenAI and Anthropic, and the envelopes of MiniMax and GLM. */
function isError({ error, type, object, base_resp: miniMax, success }: JsonObject): boolean {
  const hasError = isJsonObject(error) ? Object.values(error).some(Boolean) : Boolean(error);
  const hasCode = isJsonObject(miniMax) && Boolean(miniMax.status_code);
  return hasError || hasCode || type === 'error' || object === 'error' || success === false;
}

/** An event's values. It has several if the server left out the blank lines between events. */
function valuesIn(data: string): Json[] {
  const whole = tryParseJson(data);
  if (whole !== undefined) return [whole];
  return data.split('\n').map((line) => {
    const value = tryParseJson(line);
    if (value === undefined && line.trimStart().startsWith('{')) throw new SyntaxError('An event is not whole JSON.');
    return value ?? line.trim();
  });
}

async function release(reader: ReadableStreamDefaultReader): Promise<void> {
  const timer = setTimeout(() => reader.cancel().catch(() => {}), CLOSING_MS).unref();
  while (!(await reader.read()).done);
  clearTimeout(timer);
}

/**
 * Passes on a response's events until the reply has ended, whatever its content type. A body that is one JSON value is
 * one event. The SDKs' own readers skip events that have no name, hide `[DONE]` and round large numbers.
 */
export async function readEvents(
  response: Response,
  signal: AbortSignal,
  reply: { hasEnded: boolean },
  read: (event: JsonObject) => void,
): Promise<void> {
  if (!response.body) throw new NotAReply();
  /** The body so far, until it turns out to be an event stream. */
  let plainBody: string | undefined = '';

  function take(value: Json, name?: string): void {
    if (reply.hasEnded) return;
    if (name === 'error') throw new ErrorInReply(value);
    if (value === '[DONE]') reply.hasEnded = true;
    for (const event of objectsOf(withinDepth(value))) {
      if (isError(event)) throw new ErrorInReply(event);
      read(name ? { type: name, ...event } : event);
    }
  }
  const parser = createParser({
    onEvent({ event, data }) {
      plainBody = undefined;
      for (const value of valuesIn(data)) take(value, event);
    },
  });

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const cancel = () => void reader.cancel().catch(() => {});
  const silence = setTimeout(cancel, LONGEST_SILENCE_MS);
  signal.addEventListener('abort', cancel);
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      silence.refresh();
      if (plainBody !== undefined) plainBody += chunk.value;
      parser.feed(chunk.value);
      if (reply.hasEnded) return void release(reader).catch(() => {});
    }
    parser.feed('\n\n');
    if (!plainBody?.trim() || /^\s*(?::|event\b|data\b)/.test(plainBody)) return;
    const whole = tryParseJson(plainBody);
    if (whole !== undefined) take(whole);
    if (!objectsOf(whole).some((body) => body.choices ?? body.content ?? body.output)) throw new NotAReply();
  } catch (error) {
    cancel();
    throw error;
  } finally {
    clearTimeout(silence);
    signal.removeEventListener('abort', cancel);
  }
}
