import { createParser } from 'eventsource-parser';
import { PlugboardError } from '../../contract/errors';
import { MAX_MESSAGE_BYTES, MAX_MESSAGE_MB, type RequestId } from '../json-rpc';
import { messages } from '../messages';
import type { Wire } from '../wire';

/**
 * Messages go from a response straight to the wire, which keeps their digits and forgives their faults. The SDK's
 * transport gets this in place of a reply, so that it knows not to resume the stream.
 */
export const RECEIPT_ID = 'plugboard-receipt';
const RECEIPT = JSON.stringify({ jsonrpc: '2.0', id: RECEIPT_ID, result: {} });

const tooLarge = () => new PlugboardError('too_large', messages.tooLarge(MAX_MESSAGE_MB));

/** Reads a body, but stops at the limit. */
export async function readUpTo(limit: number, response: Response): Promise<{ text: string; whole: boolean }> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > limit) break;
    chunks.push(chunk);
  }
  return { text: new TextDecoder().decode(Buffer.concat(chunks)), whole: bytes <= limit };
}

export async function receiveJson(response: Response, wire: Wire, request: RequestId): Promise<string> {
  const { text, whole } = await readUpTo(MAX_MESSAGE_BYTES, response);
  if (!whole) throw tooLarge();
  wire.receive(text, request);
  wire.failRequest(request, new PlugboardError('upstream', messages.notAReply));
  return RECEIPT;
}

/** Passes on what the transport needs of an event stream: ids, retry times and the endpoint of legacy SSE. */
export function receiveEvents(
  wire: Wire,
  request: RequestId | undefined,
  resumedFrom: string | undefined,
): TransformStream<Uint8Array, Uint8Array> {
  const decoder = new TextDecoder();
  let forTransport = '';
  let overflowed = false;
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onError({ type }) {
      overflowed ||= type === 'max-buffer-size-exceeded';
    },
    onRetry(ms) {
      forTransport += `retry: ${ms}\n\n`;
    },
    onEvent({ id, event = 'message', data }) {
      let passed = event === 'endpoint' ? data.trim() : '';
      if (event === 'message') {
        const received = wire.receive(data, request);
        if (received.some((message) => message.method === undefined)) passed = RECEIPT;
      }
      if (id !== undefined) forTransport += `id: ${id}\n`;
      if (passed || id !== undefined) forTransport += `event: ${passed ? event : 'seen'}\ndata: ${passed}\n\n`;
    },
  });
  return new TransformStream({
    start(controller) {
      // The transport would forget its place if this stream ended with no event of its own.
      if (resumedFrom) controller.enqueue(Buffer.from(`id: ${resumedFrom}\nevent: seen\ndata: \n\n`));
    },
    transform(chunk, controller) {
      parser.feed(decoder.decode(chunk, { stream: true }));
      if (overflowed) {
        wire.failRequest(request, tooLarge());
        // The receipt keeps the transport from asking for the same message again.
        controller.enqueue(Buffer.from(`data: ${RECEIPT}\n\n`));
        return controller.terminate();
      }
      if (forTransport) controller.enqueue(Buffer.from(forTransport));
      forTransport = '';
    },
  });
}
