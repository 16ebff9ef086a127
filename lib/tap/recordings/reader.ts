import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { depthFault, type JsonObject, stringifyJson, tryParseJson } from '../../contract/values/json';
import { MAX_MESSAGE_BYTES, MAX_MESSAGE_MB, parseMessages } from '../../mcp/json-rpc';
import { lacksVersion } from '../../mcp/stdio/framing';
import { LineSplitter } from '../../mcp/stdio/line-splitter';
import { decodeStderr } from '../../mcp/stdio/stderr';
import type { Fingerprint } from '../../secrets/fingerprints';
import { messages } from '../messages';
import { type Channel, type Extent, FILES, recordsIn, type StoredRecord, segmentFile, type TapEvent } from './files';

/** A block is decoded in one turn, so this also bounds how long other work waits. */
const BLOCK_BYTES = 256_000;
const LONGEST_STDERR_LINE = 1024 * 1024;

export type Frame = Extract<TapEvent, { kind: 'frame' }> & { message: JsonObject };
export type ReadEvent = Frame | Exclude<TapEvent, { kind: 'frame' }>;

export async function readFingerprints(folder: string): Promise<[string, Fingerprint][]> {
  const lines = (await readFile(join(folder, FILES.secrets), 'utf8')).split('\n');
  return lines.flatMap((line) => (tryParseJson(line) ?? []) as never);
}

/** Reads a recording's files into messages and events, each time from where it stopped before. */
export class RecordingReader {
  readonly #folder: string;
  readonly #onEvent: (event: ReadEvent, time: number) => void;
  /** A stream is missing here from a gap until its next line begins. */
  readonly #lines = new Map<Channel, LineSplitter>();
  #segment = 0;
  #offset = 0;
  #time = 0;
  #isInGap = false;

  constructor(folder: string, onEvent: (event: ReadEvent, time: number) => void) {
    this.#folder = folder;
    this.#onEvent = onEvent;
  }

  async readTo({ segments }: Pick<Extent, 'segments'>): Promise<void> {
    for (const { number, bytes } of segments) {
      if (number < this.#segment) continue;
      const hasLostItsPlace = !segments.some((each) => each.number === this.#segment);
      if (number > this.#segment + 1 || hasLostItsPlace) this.#gap();
      if (number > this.#segment) [this.#segment, this.#offset] = [number, 0];
      if (bytes > this.#offset) await this.#readSegment(bytes);
    }
  }

  async #readSegment(end: number): Promise<void> {
    // The tap may just have dropped it to stay within its budget.
    const file = await open(segmentFile(this.#folder, this.#segment)).catch(() => this.#gap());
    if (!file) return;
    try {
      for (let needed = 1; this.#offset + needed <= end; ) {
        const block = Buffer.allocUnsafe(Math.min(Math.max(needed, BLOCK_BYTES), end - this.#offset));
        const { bytesRead } = await file.read(block, 0, block.length, this.#offset);
        if (bytesRead < block.length) return;
        const { records, used, nextSize } = recordsIn(block);
        this.#offset += used;
        needed = nextSize;
        for (const record of records) this.#decode(record);
      }
    } finally {
      await file.close();
    }
  }

  #decode({ channel, time, startsLine, bytes }: StoredRecord): void {
    this.#time = time;
    if (channel === 'event') {
      const event = parseEvent(bytes);
      // A server's last words may lack their line break.
      if (event.kind === 'lifecycle' && event.phase !== 'connected') this.#endLines(event.staysOpen);
      if (event.kind === 'frame') this.#frames(event);
      else if (event.kind === 'gap') this.#gap();
      else this.#emit(event);
      return;
    }
    const lines = this.#lines.get(channel);
    const start = lines || startsLine ? 0 : bytes.indexOf(0x0a);
    if (start !== -1) (lines ?? this.#startLines(channel)).push(bytes.subarray(start));
  }

  #endLines(staysOpen: boolean | undefined): void {
    for (const [channel, lines] of this.#lines) if (channel === 'stderr' || !staysOpen) lines.flush();
  }

  #startLines(channel: Exclude<Channel, 'event'>): LineSplitter {
    const direction = channel === 'client' ? 'out' : 'in';
    const lines = new LineSplitter(channel === 'stderr' ? LONGEST_STDERR_LINE : MAX_MESSAGE_BYTES, {
      decode: channel === 'stderr' ? decodeStderr : undefined,
      onLine: (text) => {
        if (channel === 'stderr') this.#emit({ kind: 'stderr', text });
        else if (direction === 'in' && lacksVersion(text)) this.#emit({ kind: 'stdout', text });
        else this.#frames({ kind: 'frame', direction, text });
      },
      onOverflow: () =>
        this.#emit({
          kind: 'lifecycle',
          phase: 'connected',
          text: messages.longLine(channel === 'stderr' ? 1 : MAX_MESSAGE_MB),
        }),
    });
    this.#lines.set(channel, lines);
    return lines;
  }

  #frames(event: Omit<Frame, 'message'>): void {
    const found = parseMessages(event.text).filter((message) => !depthFault(message));
    const isBatch = found.length > 1 || /^\s*\[/.test(event.text);
    for (const message of found) this.#emit({ ...event, text: isBatch ? stringifyJson(message) : event.text, message });
    if (found.length > 0) return;
    if (event.direction === 'in') this.#emit({ kind: 'stdout', text: event.text });
    else this.#emit({ ...event, message: { method: '(not JSON-RPC)' } });
  }

  #gap(): undefined {
    this.#lines.clear();
    if (!this.#isInGap) this.#emit({ kind: 'gap' });
  }

  #emit(event: ReadEvent): void {
    this.#isInGap = event.kind === 'gap';
    this.#onEvent(event, this.#time);
  }
}

function parseEvent(bytes: Buffer): TapEvent {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return { kind: 'gap' };
  }
}
