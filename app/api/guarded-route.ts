import { Readable } from 'node:stream';
import type { ReadableStream as BodyStream } from 'node:stream/web';
import { errorInfo, httpStatus, PlugboardError } from '@/lib/contract/errors';
import { parseJson, stringifyJson, withinDepth } from '@/lib/contract/values/json';
import { type ServedWorkspace, servedWorkspace } from '@/lib/workspace/route-workspace';
import { guard } from './guard';

const MAX_REQUEST_MB = 64;

interface RouteContext<Params> {
  workspace: ServedWorkspace;
  request: Request;
  params: Params;
}

function json(value: unknown, status = 200): Response {
  return new Response(stringifyJson(value), {
    status,
    headers: { 'content-type': 'application/json', 'cache-control': 'no-store, no-transform' },
  });
}

/** A file that is sent as it is made. A header lists the variables that stand in place of its secrets. */
export function exportResponse(chunks: Iterable<string> | AsyncIterable<string>, type: string, takenOut: string[]) {
  const body = Readable.toWeb(Readable.from(chunks, { objectMode: false }), { strategy: { highWaterMark: 1 } });
  return new Response(body as ReadableStream<Uint8Array>, {
    headers: { 'content-type': type, 'x-taken-out': takenOut.slice(0, 100).join() },
  });
}

/** Wraps a handler in the guard. It answers with a `Response`, or with a value that is sent as JSON. */
export function guardedRoute<Params = unknown>(handle: (context: RouteContext<Params>) => unknown) {
  return async (request: Request, context: { params: Promise<Params> }): Promise<Response> => {
    const workspace = servedWorkspace();
    try {
      guard(request, workspace.token);
      const answer = await handle({ workspace, request, params: await context.params });
      return answer instanceof Response ? answer : json(answer);
    } catch (thrown) {
      const error = errorInfo(thrown);
      if (error.code === 'internal' && thrown instanceof Error) {
        console.error(workspace.secrets.maskForTerminal(thrown.stack ?? thrown.message));
      }
      return json({ error: workspace.secrets.mask(error) }, httpStatus(error.code));
    }
  };
}

function refuseIfTooLarge(bytes: number): void {
  if (bytes <= MAX_REQUEST_MB * 1024 * 1024) return;
  throw new PlugboardError('too_large', {
    en: `A request may be ${MAX_REQUEST_MB} MB at most.`,
    zh: `请求不能超过 ${MAX_REQUEST_MB} MB。`,
  });
}

/**
 * The request's body as it arrives. If the reader stops early, the rest is read and dropped: a client that is still
 * sending would otherwise see a broken connection, and never the refusal.
 */
export async function* textOf(request: Request, refuseSize: (bytes: number) => void): AsyncGenerator<string> {
  const body = request.body as BodyStream<Uint8Array> | null;
  if (!body) return;
  const decoder = new TextDecoder();
  let bytes = 0;
  let isWhole = false;
  try {
    refuseSize(Number(request.headers.get('content-length') ?? 0));
    for await (const chunk of body.values({ preventCancel: true })) {
      bytes += chunk.length;
      refuseSize(bytes);
      yield decoder.decode(chunk, { stream: true });
    }
    isWhole = true;
    yield decoder.decode();
  } finally {
    if (!isWhole) body.pipeTo(new WritableStream()).catch(() => {});
  }
}

/** The request's JSON body. An empty body is `{}`. */
export async function readBody(request: Request): Promise<unknown> {
  let text = '';
  for await (const piece of textOf(request, refuseIfTooLarge)) text += piece;
  return withinDepth(parseBody(text));
}

function parseBody(text: string): unknown {
  try {
    return parseJson(text || '{}');
  } catch (cause) {
    const { message } = errorInfo(cause);
    throw new PlugboardError('bad_request', {
      en: `The body is not JSON: ${message}`,
      zh: `请求体不是 JSON：${message}`,
    });
  }
}
