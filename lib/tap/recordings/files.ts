/**
 * A recording is a folder that one process appends to, and that any number read without a lock:
 *
 *   about.json      who was tapped, and when
 *   secrets.jsonl   fingerprints of the server's secrets, each written before any message that could repeat it
 *   running         the tap's process id, touched for as long as it runs
 *   0.log, 1.log…   records: a channel, a time, a length, and that many bytes
 *
 * Stdio is stored in the chunks in which it came, so the tap parses nothing.
 */

import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ServerEntry } from '../../contract/servers/config';
import type { Catalogue } from '../../contract/servers/servers';
import type { Text } from '../../contract/text';
import type { HttpExchange } from '../../contract/trace';

export interface Budget {
  segmentBytes: number;
  /** Of one recording: the first, which holds the handshake and the lists, and the newest. */
  segments: number;
  totalBytes: number;
  recordings: number;
}

export const BUDGET: Budget = { segmentBytes: 8_000_000, segments: 16, totalBytes: 1_000_000_000, recordings: 200 };
export const HEARTBEAT_MS = 5000;
export const FILES = { about: 'about.json', secrets: 'secrets.jsonl', running: 'running' };

export interface About {
  source: 'tap' | 'import';
  startedAt: number;
  /** The server's name, if one was given. */
  name?: string;
  entry?: ServerEntry;
  /** The variables that stand in an imported trace in place of secrets. */
  takenOut?: string[];
  watch?: boolean;
  /** The project that was named for it, which alone lists it. */
  project?: string;
  /** The folder that the client started the tap in, if that is a project. */
  startedIn?: string;
}

/** The bytes of a stream, or an `event`, which is a `TapEvent` as JSON. */
const CHANNELS = ['client', 'server', 'stderr', 'event'] as const;
export type Channel = (typeof CHANNELS)[number];

export type TapEvent =
  | { kind: 'frame'; direction: 'in' | 'out'; text: string; scope?: string; view?: string; byTap?: boolean }
  | ({ kind: 'http'; body?: string } & HttpExchange)
  | { kind: 'stderr' | 'stdout'; text: string }
  | { kind: 'lifecycle'; phase: 'starting' | 'connected' | 'closed' | 'failed'; text: Text; staysOpen?: boolean }
  | { kind: 'abandoned'; requestId: string | number; status: 'cancelled' | 'unanswered' }
  | { kind: 'definitions'; definitions: Partial<Catalogue> }
  /** A restart has changed a list that the client had asked for. */
  | { kind: 'outdated'; list: string }
  /** Records were left out here. */
  | { kind: 'gap' };

export interface StoredRecord {
  channel: Channel;
  time: number;
  /** The chunk before it ended a line. After a gap, a chunk that does not is the rest of a lost line. */
  startsLine: boolean;
  bytes: Buffer;
}

export const HEAD_BYTES = 13;
const STARTS_LINE = 0x80;

export function headOf({ channel, time, startsLine, bytes }: StoredRecord): Buffer {
  const head = Buffer.allocUnsafe(HEAD_BYTES);
  head[0] = CHANNELS.indexOf(channel) | (startsLine ? STARTS_LINE : 0);
  head.writeDoubleLE(time, 1);
  head.writeUInt32LE(bytes.length, 9);
  return head;
}

/** The whole records at the start of a block, the bytes that they take, and the size of the one that was cut off. */
export function recordsIn(block: Buffer): { records: StoredRecord[]; used: number; nextSize: number } {
  const records: StoredRecord[] = [];
  let used = 0;
  while (used + HEAD_BYTES <= block.length) {
    const size = HEAD_BYTES + block.readUInt32LE(used + 9);
    const [flags, time] = [block.readUInt8(used), block.readDoubleLE(used + 1)];
    const channel = CHANNELS[flags & ~STARTS_LINE];
    // After a power cut, a file may end in zeros or in anything else.
    if (!channel || size === HEAD_BYTES || Number.isNaN(new Date(time).getTime()))
      return { records, used, nextSize: Infinity };
    if (used + size > block.length) return { records, used, nextSize: size };
    records.push({
      channel,
      time,
      startsLine: flags >= STARTS_LINE,
      bytes: block.subarray(used + HEAD_BYTES, used + size),
    });
    used += size;
  }
  return { records, used, nextSize: HEAD_BYTES };
}

export const recordingsFolder = (dataDir: string) => join(dataDir, 'recordings');
export const segmentFile = (folder: string, number: number) => join(folder, `${number}.log`);

const ID = /^\d{8}-\d{6}-[\da-z]{6}$/;
export const isRecordingId = (id: string) => ID.test(id);

/** Such as `20270104-154622-k3f9qa`. Ids sort by the time at which their recordings were made. */
export function newRecordingId(): string {
  const now = new Date();
  const [date = '', time = ''] = now.toISOString().replace(/[-:]/g, '').split(/[T.]/);
  // The milliseconds come first, so that ids from one second sort by time too.
  const rest = now.getMilliseconds() * 36 ** 4 + Math.floor(Math.random() * 36 ** 4);
  return `${date}-${time}-${rest.toString(36).padStart(6, '0')}`;
}

/** Newest first. */
export async function recordingIds(dataDir: string): Promise<string[]> {
  const names = await readdir(recordingsFolder(dataDir)).catch(() => []);
  return names.filter(isRecordingId).sort().reverse();
}

/** Ids of processes are reused, so a tap must also have been heard from. One on a sleeping machine is `silent`. */
async function stateOf(folder: string): Promise<'running' | 'silent' | 'ended'> {
  try {
    const file = join(folder, FILES.running);
    const [pid, { mtimeMs }] = await Promise.all([readFile(file, 'utf8'), stat(file)]);
    if (pid !== '') process.kill(Number(pid), 0);
    return Date.now() - mtimeMs < 4 * HEARTBEAT_MS ? 'running' : 'silent';
  } catch {
    return 'ended';
  }
}

export interface Extent {
  live: boolean;
  /** It will not grow again. */
  hasEnded: boolean;
  /** In order. */
  segments: { number: number; bytes: number }[];
  bytes: number;
}

/** How far a recording has got. */
export async function extentOf(folder: string): Promise<Extent> {
  const state = await stateOf(folder);
  const names = await readdir(folder).catch(() => []);
  const numbers = names.filter((name) => /^\d+\.log$/.test(name)).map((name) => Number.parseInt(name, 10));
  const segments = await Promise.all(
    numbers
      .sort((a, b) => a - b)
      .map(async (number) => ({ number, bytes: (await stat(segmentFile(folder, number)).catch(() => {}))?.size ?? 0 })),
  );
  const bytes = segments.reduce((sum, segment) => sum + segment.bytes, 0);
  return { live: state === 'running', hasEnded: state === 'ended', segments, bytes };
}

/** Removes the oldest recordings that have ended, until the rest fit the budget. */
export async function keepToBudget(dataDir: string, budget: Budget): Promise<void> {
  let total = 0;
  for (const [position, id] of (await recordingIds(dataDir)).entries()) {
    const folder = join(recordingsFolder(dataDir), id);
    const { live, bytes } = await extentOf(folder);
    total += bytes;
    if (!live && (total > budget.totalBytes || position >= budget.recordings))
      await rm(folder, { recursive: true, force: true });
  }
}
