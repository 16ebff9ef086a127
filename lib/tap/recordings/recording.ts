import type { Tool } from '@modelcontextprotocol/client';
import { type ListedServer, listedCall } from '../../agent/profiles/profiles';
import { worstFirst } from '../../checks/doctor/doctor';
import { type Fate, measuredClientNamed } from '../../contract/clients';
import { PlugboardError } from '../../contract/errors';
import { estimateTokens } from '../../contract/models/tokens';
import type {
  CallFilter,
  CallWindow,
  RecordedCallView,
  RecordingDetails,
  RecordingSummary,
} from '../../contract/recordings';
import { replyFlaw } from '../../contract/reply-flaw';
import type { ServerEntry } from '../../contract/servers/config';
import type { Catalogue } from '../../contract/servers/servers';
import { type Json, type JsonObject, objectOr, stringifyJson, tryParseJson } from '../../contract/values/json';
import type { Packed } from '../../contract/values/payload';
import { findings as serverFindings } from '../../mcp/findings';
import { isModern } from '../../mcp/identity';
import { errorFromServer, rpcErrorOf } from '../../mcp/json-rpc';
import type { Entry } from '../../mcp/trace/entry';
import { TRACE_LIMITS } from '../../mcp/trace/entry-log';
import { Traffic } from '../../mcp/traffic';
import { mapInSlices } from '../../mcp/waiting';
import type { Secrets } from '../../secrets/secrets';
import { Changes } from '../../store/open-store';
import type { Payloads } from '../../store/payloads/payloads';
import { findings, messages } from '../messages';
import { type Call, Calls } from './calls';
import { ClientLosses } from './client-losses';
import { Conversation } from './conversation';
import { extentOf } from './files';
import { type ReadEvent, RecordingReader, readFingerprints } from './reader';

/** Enough for every large message that fits a recording. */
const HELD_TEXTS = 1000;

/** A call with its values whole, for running it again or saving it as a test. */
export interface WholeCall extends Omit<RecordedCallView, 'arguments' | 'result' | 'rpcError' | 'tokens'> {
  arguments: JsonObject;
  result?: JsonObject;
  rpcError?: Json;
  /** Not if the tap answered it, or if the server asked what this client cannot answer and Plugboard can. */
  isRepeatable: boolean;
}

const namedTools = new WeakMap<Tool[], Tool[]>();

/** The part of a call's last reply that holds its `result` or its `error`. */
const outcomeIn = (reply: JsonObject, { isInTask }: Call) => (isInTask ? objectOr(reply.result) : reply);

/** Of a result's text and links. Media are not paid for by the length of their base64, so alone they have no estimate. */
function tokensOf({ content, contents, messages, structuredContent }: JsonObject): number | undefined {
  const texts: string[] = [];
  const links: string[] = [];
  let hasMedia = false;
  JSON.stringify(content ?? contents ?? messages ?? null, (name, value) => {
    if (name === 'text' && typeof value === 'string') texts.push(value);
    if (value?.type === 'resource_link')
      links.push([value.name, value.uri, value.description].filter((part) => typeof part === 'string').join(' '));
    hasMedia ||= name === 'data' || name === 'blob';
    return value;
  });
  if (texts.length === 0 && structuredContent) texts.push(stringifyJson(structuredContent));
  const tokens = estimateTokens([...texts, ...links].join('\n'));
  return tokens === 0 && hasMedia ? undefined : tokens;
}

/** One recording in memory. Its values are real, so whatever shows them masks them. */
export class Recording {
  /** Its frames, with the same `window`, `detail` and `export` as the workspace's own. */
  readonly traffic: Traffic;
  readonly takenOut?: string[];
  readonly #folder: string;
  readonly #summary: RecordingSummary;
  readonly #entry?: ServerEntry;
  readonly #payloads: Payloads;
  readonly #secrets: Secrets;
  readonly #reader: RecordingReader;
  readonly #conversation = new Conversation();
  readonly #calls = new Calls();
  /** Large values that were put in files for the page, by their call and part. */
  readonly #packed = new Map<string, Packed>();
  /** Of the calls that have ended and are too large to parse each time that they are shown. */
  readonly #largeViews = new WeakMap<Call, RecordedCallView>();
  readonly #losses = new ClientLosses();
  /** Of the calls whose results `#losses` has seen. */
  readonly #fates = new WeakMap<Call, Fate>();
  #reading: Promise<void> = Promise.resolve();

  constructor(
    found: { folder: string; summary: RecordingSummary; entry?: ServerEntry; takenOut?: string[] },
    { payloads, secrets }: { payloads: Payloads; secrets: Secrets },
  ) {
    this.#folder = found.folder;
    this.#summary = { ...found.summary };
    this.#entry = found.entry;
    this.takenOut = found.takenOut;
    this.#payloads = payloads;
    this.#secrets = secrets;
    this.#reader = new RecordingReader(found.folder, (event, time) => this.#note(event, time));
    this.traffic = new Traffic({ payloads, changes: new Changes() }, { ...TRACE_LIMITS, heldTexts: HELD_TEXTS });
    this.traffic.setupOf = () => ({ entry: this.#entry, definitions: this.catalogue, takenOut: this.takenOut });
  }

  /** What the client was last told that the server offers. */
  get catalogue(): Catalogue {
    return this.#conversation.catalogue;
  }

  /** The same, as a client's profile takes it. */
  get listed(): ListedServer {
    const { catalogue, declared, instructions, onLaterPages } = this.#conversation;
    // Nothing has checked a recorded list.
    const tools = namedTools.get(catalogue.tools) ?? catalogue.tools.filter((tool) => typeof tool?.name === 'string');
    namedTools.set(catalogue.tools, tools);
    const server = this.#summary.configuredAs ?? this.#summary.server;
    return { server, modern: isModern(declared.client.protocolVersion ?? ''), tools, instructions, onLaterPages };
  }

  /** Reads what the tap has added. The project may have gained or lost its server meanwhile. */
  catchUp(configuredAs: string | undefined): Promise<void> {
    this.#summary.configuredAs = configuredAs;
    const read = () => this.#read();
    this.#reading = this.#reading.then(read, read);
    return this.#reading;
  }

  details(): RecordingDetails {
    const { declared, catalogue } = this.#conversation;
    const { tools, resources, resourceTemplates, prompts } = catalogue;
    const dropped = this.traffic.firstId - 1;
    const troubled = new Map<string, Call>();
    for (const call of this.#calls.all) {
      const status = call.reply ? undefined : this.#statusOf(call);
      if (status === 'cancelled' || status === 'unanswered' || (status && call.strayReply))
        troubled.set(`${status} ${call.request.subject}`, call);
    }
    return {
      ...this.#summary,
      client: declared.client.name ?? this.#summary.client,
      entry: this.#entry,
      declared,
      counts: {
        tools: tools.length,
        resources: resources.length,
        resourceTemplates: resourceTemplates.length,
        prompts: prompts.length,
      },
      callCount: this.#calls.all.length,
      findings: [
        ...this.#conversation.findings,
        ...this.#losses.findings,
        ...[...troubled.values()].slice(0, 20).map((call) => this.#troubleWith(call)),
        ...(dropped > 0 ? [findings.dropped(dropped)] : []),
      ].sort(worstFirst),
    };
  }

  /** `count` of the calls that match, in the order of their making, from a position or at the end. */
  async calls(count: number, from = Infinity, { search = '', problems }: CallFilter = {}): Promise<CallWindow> {
    const wanted = search.toLowerCase();
    const fateOf = (call: Call) => this.#fates.get(call) ?? 'whole';
    const matches = (call: Call) =>
      (!problems || !['ok', 'running'].includes(this.#statusOf(call)) || call.isFaulty || fateOf(call) !== 'whole') &&
      (call.request.subject ?? '').toLowerCase().includes(wanted);
    const all = search || problems ? this.#calls.all.filter(matches) : this.#calls.all;
    const start = Math.max(0, Math.min(from, all.length - count));
    const calls = await mapInSlices(all.slice(start, start + count), (call) => ({
      ...this.#view(call),
      fate: fateOf(call),
    }));
    return { calls, from: start, total: all.length };
  }

  /** These calls, or all, in the order of their making. */
  async wholeCalls(ids?: string[]): Promise<WholeCall[]> {
    const wanted = ids && new Set(ids);
    const calls = this.#calls.all.filter(({ id }) => wanted?.has(id) ?? true);
    if (wanted && calls.length < wanted.size) throw new PlugboardError('not_found', messages.noSuchCall);
    return mapInSlices(calls, (call) => this.#whole(call));
  }

  /** Frees the files of its large values. */
  close(): void {
    this.traffic.clear();
    for (const { id } of this.#packed.values()) if (id) this.#payloads.remove(id);
    this.#packed.clear();
  }

  async #read(): Promise<void> {
    const extent = await extentOf(this.#folder);
    if (extent.bytes === 0 && !extent.live) this.#summary.live = false;
    if (extent.bytes === 0) return;
    // After the extent, so that the secrets of all that is about to be read are among them.
    this.#secrets.adopt(await readFingerprints(this.#folder));
    await this.#reader.readTo(extent);
    Object.assign(this.#summary, { live: extent.live, bytes: extent.bytes });
    await this.#findLosses();
  }

  async #findLosses(): Promise<void> {
    const client = measuredClientNamed(this.#conversation.declared.client.name ?? '');
    if (!client) return;
    const { listed } = this;
    await this.#losses.noteDefinitions(client, listed);
    const fresh = this.#calls.all.filter(
      (call) => call.kind === 'tool' && call.reply && !call.byTap && !this.#fates.has(call),
    );
    await mapInSlices(fresh, (call) => {
      const reply = this.#messageOf(call.reply);
      const { name, arguments: given, result = {}, rpcError } = this.#whole(call, reply);
      const error = rpcError ? rpcErrorOf(errorFromServer(rpcError)) : undefined;
      // The trace may no longer hold the reply's text.
      const isHeld = Object.keys(reply).length > 0;
      const answer = { ...(error ? { error } : { result }), flaw: replyFlaw(reply) };
      this.#fates.set(
        call,
        isHeld ? this.#losses.noteAnswer(client, answer, listedCall(listed, name, given)) : 'whole',
      );
    });
  }

  #note(event: ReadEvent, time: number): void {
    const { server } = this.#summary;
    let call: Call | undefined;
    if (event.kind === 'gap')
      this.traffic.record({ server, time, kind: 'lifecycle', phase: 'closed', text: messages.gap });
    else if (event.kind !== 'definitions' && event.kind !== 'outdated') {
      const entry = this.traffic.record({ ...event, server, time });
      if (entry && event.kind === 'frame' && !event.view) {
        call = this.#calls.note(event, entry, time);
        if (call?.kind === 'tool' && call.reply === entry)
          call.isFaulty = this.#conversation.noteOutcome(outcomeIn(event.message, call), call.request.subject ?? '');
      }
      if (event.kind === 'stdout') this.#calls.noteStray(event.text);
    }
    this.#conversation.note(event, call?.kind === 'tool' ? call.request.subject : undefined);
    this.#calls.dropBefore(this.traffic.firstId);
  }

  #statusOf({ reply, latest }: Call): RecordedCallView['status'] {
    if (reply) return reply.status !== 'error' ? 'ok' : reply.code === undefined ? 'error' : 'failed';
    if (latest.status === 'cancelled' || latest.method === 'tasks/cancel') return 'cancelled';
    if (latest.status === 'error') return 'failed';
    return latest.status !== 'unanswered' && this.#summary.live ? 'running' : 'unanswered';
  }

  #troubleWith(call: Call) {
    const name = call.request.subject ?? '';
    const noResult = this.#statusOf(call) === 'cancelled' ? findings.cancelled(name) : findings.unanswered(name);
    const finding = call.strayReply ? serverFindings.malformedReply(name, call.strayReply) : noResult;
    return { ...finding, tool: call.kind === 'tool' ? name : undefined };
  }

  #messageOf(entry: Entry | undefined): JsonObject {
    return objectOr(entry && tryParseJson(this.traffic.wholeText(entry) ?? ''));
  }

  #whole(call: Call, message = this.#messageOf(call.reply)): WholeCall {
    const { id, kind, request, reply, startedAt, ms, waitedMs, answers, byTap } = call;
    const { result, error } = outcomeIn(message, call);
    return {
      id,
      kind,
      name: request.subject ?? '',
      status: error ? 'failed' : objectOr(result).isError === true ? 'error' : this.#statusOf(call),
      startedAt,
      ms: reply && Math.round(ms * 100) / 100,
      waitedMs: reply && waitedMs ? Math.round(waitedMs * 100) / 100 : undefined,
      arguments: objectOr(objectOr(this.#messageOf(request).params).arguments),
      result: result == null ? undefined : objectOr(result),
      rpcError: error ?? undefined,
      answers,
      byTap,
      isRepeatable: !byTap && !call.hasUnsupportedQuestion,
    };
  }

  #view(call: Call): RecordedCallView {
    const kept = this.#largeViews.get(call);
    if (kept) return kept;
    const reply = this.#messageOf(call.reply);
    const { arguments: given, result, rpcError, isRepeatable: _, ...rest } = this.#whole(call, reply);
    const view = {
      ...rest,
      arguments: this.#pack(`${call.id} arguments`, given),
      result: result && { ...this.#pack(`${call.id} result`, result), flaw: replyFlaw(reply) },
      rpcError: rpcError === undefined ? undefined : this.#pack(`${call.id} error`, rpcError),
      tokens: result && tokensOf(result),
    };
    if (call.reply && (view.arguments.id || view.result?.id)) this.#largeViews.set(call, view);
    return view;
  }

  #pack<Value>(name: string, value: Value): Packed<Value> {
    const packed = (this.#packed.get(name) as Packed<Value> | undefined) ?? this.#payloads.pack(value);
    if (packed.id) this.#packed.set(name, packed);
    return packed;
  }
}
