import { PlugboardError } from '../../contract/errors';
import type { ReplyFlaw } from '../../contract/reply-flaw';
import { MAX_MESSAGE_BYTES, MAX_MESSAGE_MB, parseMessages } from '../json-rpc';
import { messages } from '../messages';
import type { Wire } from '../wire';
import { LineSplitter } from './line-splitter';

const MESSAGE_START = /\{\s*"(?:jsonrpc|id|result|error|method|params)"\s*:/g;
const MOST_STARTS_TRIED = 4;
const ID_FIRST = /^\s*\{(?:\s*"jsonrpc"\s*:\s*"2\.0"\s*,)?\s*"id"\s*:\s*"?([\w:-]+)/;
const ID_LAST = /"id"\s*:\s*"?([\w:-]+)"?\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$/;

/** Where a message starts in a line, when output without a newline came before it. */
function startOfMessage(line: string): number | undefined {
  let tried = 0;
  for (const { index } of line.matchAll(MESSAGE_START)) {
    if (index > 0 && parseMessages(line.slice(index)).length > 0) return index;
    if (++tried === MOST_STARTS_TRIED) return undefined;
  }
}

/** A logged record may have an `id` and a `result` too, and other clients take no such line for a reply. */
export const lacksVersion = (line: string) => !line.includes('"jsonrpc"');

/** What looks like a message in a line of stray output, and why it is not a proper one. */
export function messageInStray(line: string): { start: number; flaw: ReplyFlaw } | undefined {
  if (parseMessages(line).length > 0) return { start: 0, flaw: 'version' };
  const start = startOfMessage(line);
  return start === undefined ? undefined : { start, flaw: 'afterText' };
}

/** Feeds a server's stdout to the wire, and hands whatever is not a message to `onStray`. */
export function stdoutReader(wire: Wire, onStray: (text: string) => void, limit = MAX_MESSAGE_BYTES): LineSplitter {
  function read(line: string): void {
    if (!lacksVersion(line) && wire.receive(line).length > 0) return;
    const found = messageInStray(line);
    // Trimming also takes off a byte order mark.
    const stray = (found?.start ? line.slice(0, found.start) : line).trimEnd();
    if (stray) onStray(stray);
    if (!found) return;
    if (stray) wire.receiveFromStray(line.slice(found.start), found.flaw);
    else wire.receive(line.slice(found.start));
  }
  return new LineSplitter(limit, {
    onLine(line) {
      try {
        read(line);
      } catch (error) {
        // Thrown from a stream's listener, this would end Plugboard.
        wire.failRequest(undefined, error);
      }
    },
    onOverflow(head, tail) {
      const text = messages.tooLarge(MAX_MESSAGE_MB);
      onStray(text.en);
      wire.failRequest((ID_FIRST.exec(head) ?? ID_LAST.exec(tail))?.[1], new PlugboardError('too_large', text));
    },
  });
}
