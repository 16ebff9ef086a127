import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { errorInfo, PlugboardError } from '../../contract/errors';
import { verbatim } from '../../contract/text';
import { depthFault, stringifyJson, tryParseJson } from '../../contract/values/json';
import { pace } from '../../mcp/waiting';
import { messages } from '../messages';
import { type About, BUDGET, recordingsFolder, type TapEvent } from './files';
import { RecordingWriter } from './writer';

const MOST_SERVERS = 50;
/** A short trace is often copied out of a bug report. */
const CODE_FENCE = /^```\w*$/;
const CHARACTERS_IN_A_WRITE = 200_000;
/** The limit on the file is the only one, so nothing is dropped from its middle. */
const WHOLE = { ...BUDGET, segments: Infinity };

const texts = z.record(z.string(), z.string());
const items = z.array(z.looseObject({})).optional();
const entry = z.object({
  type: z.enum(['stdio', 'http', 'sse']).optional(),
  command: z.string().optional(),
  args: z.array(z.string()).optional(),
  env: texts.optional(),
  cwd: z.string().optional(),
  url: z.string().optional(),
  headers: texts.optional(),
});
const exportedLine = z.object({
  time: z.iso.datetime({ offset: true }),
  server: z.string().min(1).max(1000),
  kind: z.enum(['request', 'reply', 'notification', 'log', 'stderr', 'stdout', 'http', 'lifecycle']),
  id: z.number().optional(),
  direction: z.enum(['in', 'out']).optional(),
  app: z.boolean().optional(),
  method: z.string().optional(),
  pairId: z.number().optional(),
  durationMs: z.number().min(0).max(1e10).optional(),
  message: z.unknown().optional(),
  text: z.string().optional(),
  http: z
    .object({
      method: z.string(),
      url: z.string(),
      requestHeaders: texts,
      durationMs: z.number(),
      status: z.number().optional(),
      responseHeaders: texts.optional(),
      error: z.string().optional(),
    })
    .optional(),
  setup: z
    .object({
      entry: entry.optional(),
      takenOut: z.array(z.string()).optional(),
      definitions: z.object({ tools: items, resources: items, resourceTemplates: items, prompts: items }).optional(),
    })
    .optional(),
});
type Line = z.infer<typeof exportedLine>;

function parseLine(json: string, number: number): Line {
  const value = tryParseJson(json);
  const parsed = depthFault(value) ? undefined : exportedLine.safeParse(value);
  if (parsed?.success) return parsed.data;
  const field = parsed?.error.issues[0]?.path.join('.');
  throw new PlugboardError('bad_request', field ? messages.badTraceField(number, field) : messages.notATrace(number));
}

const phases = z.enum(['starting', 'connected', 'closed', 'failed']).catch('connected');

/** `isAnswered` says whether an earlier request has its reply further down. */
function eventOf({ kind, direction, app, method, message, text = '', http }: Line, isAnswered: boolean): TapEvent {
  if (kind === 'stderr' || kind === 'stdout') return { kind, text };
  if (kind === 'lifecycle') {
    const phase = phases.parse(method);
    return { kind, phase, text: verbatim(text), staysOpen: isAnswered || phase === 'connected' };
  }
  if (http) return { kind: 'http', ...http };
  if (!direction || message === undefined)
    return { kind: 'lifecycle', phase: 'connected', text: messages.leftOutOfExport };
  return { kind: 'frame', direction, text: stringifyJson(message), view: app ? 'app' : undefined };
}

/** One server's part of the file. */
class Part {
  readonly writer: RecordingWriter;
  /** The times of the requests that have a reply further down, by their entries. */
  readonly #asked = new Map<number | undefined, number>();

  constructor(dataDir: string, about: About) {
    this.writer = new RecordingWriter(Promise.resolve({ dataDir, about }), { budget: WHOLE });
  }

  add(line: Line): void {
    const { kind, id, pairId, durationMs, setup } = line;
    const askedAt = kind === 'reply' ? this.#asked.get(pairId) : undefined;
    // A line's time is in whole milliseconds, and its duration is finer.
    const time = askedAt !== undefined && durationMs !== undefined ? askedAt + durationMs : Date.parse(line.time);
    if (kind === 'reply') this.#asked.delete(pairId);
    else if (kind === 'request' && pairId !== undefined) this.#asked.set(id, time);
    if (setup?.definitions) this.writer.event({ kind: 'definitions', definitions: setup.definitions as never }, time);
    const event = eventOf(line, this.#asked.size > 0);
    // As the tap stores it. Inside an event it would be quoted, and parsed twice.
    if (event.kind === 'frame' && !event.view)
      this.writer.add(event.direction === 'out' ? 'client' : 'server', Buffer.from(`${event.text}\n`), time);
    else this.writer.event(event, time);
  }
}

export type TextPieces = AsyncIterable<string> | string[];

/** The lines of a text that arrives in pieces, so that a large one is never held or searched whole. */
async function* linesOf(pieces: TextPieces): AsyncGenerator<string> {
  let [begun, isAfterReturn] = ['', false];
  for await (const piece of pieces) {
    const lines = (isAfterReturn ? piece.replace(/^\n/, '') : piece).split(/\r\n?|\n/);
    isAfterReturn = piece.endsWith('\r');
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? '';
    yield* lines;
  }
  yield begun;
}

/** Stores an exported trace as one recording for each of its servers, and gives their ids. It starts nothing. */
export async function importTrace(dataDir: string, project: string, text: TextPieces): Promise<string[]> {
  const parts = new Map<string, Part>();
  const writers = () => [...parts.values()].map(({ writer }) => writer);
  let failure: unknown;
  async function flush(): Promise<void> {
    await Promise.all(writers().map((writer) => writer.flush()));
    const cause = writers().find((writer) => writer.failure)?.failure;
    if (cause) throw new PlugboardError('internal', messages.notImported(errorInfo(cause).message), { cause });
  }

  try {
    let [characters, number] = [0, 0];
    for await (const written of linesOf(text)) {
      await pace();
      number++;
      // Trimming also takes off a byte order mark.
      const json = written.trim();
      if (json === '' || CODE_FENCE.test(json)) continue;
      const line = parseLine(json, number);
      const { server: name, time, setup } = line;
      if (!parts.has(name)) {
        if (parts.size === MOST_SERVERS) throw new PlugboardError('too_large', messages.tooManyServers(MOST_SERVERS));
        const { entry, takenOut } = setup ?? {};
        const about: About = { source: 'import', startedAt: Date.parse(time), name, entry, takenOut, project };
        parts.set(name, new Part(dataDir, about));
      }
      parts.get(name)?.add(line);
      characters += json.length;
      if (characters < CHARACTERS_IN_A_WRITE) continue;
      characters = 0;
      await flush();
    }
    if (parts.size === 0) throw new PlugboardError('bad_request', messages.emptyTrace);
    await flush();
  } catch (error) {
    failure = error;
  }
  await Promise.all(writers().map((writer) => writer.close()));
  const ids = writers().map(({ id }) => id);
  if (!failure) return ids;
  await Promise.all(ids.map((id) => rm(join(recordingsFolder(dataDir), id), { recursive: true, force: true })));
  throw failure;
}
