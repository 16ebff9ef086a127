import type { spawn } from 'node:child_process';
import type { Text } from '../../contract/text';
import { type Json, type JsonObject, objectOr, stringifyJson } from '../../contract/values/json';
import { spawnerFor } from '../../mcp/stdio/process-tree';
import { within } from '../../mcp/waiting';
import { isDataFile, SourceWatch } from '../../reload/source-watch';
import { findings, messages } from '../messages';
import { isHandshake, isRequest, LISTS, metaOf } from '../protocol';
import { preciseNow, type RecordingWriter } from '../recordings/writer';
import {
  type Ending,
  endingEvent,
  exitAs,
  onClientGone,
  onSignals,
  type ServerCommand,
  say,
  startRecording,
} from '../server-process';
import { concealer, type TapOptions } from '../tapped-secrets';
import { ACKNOWLEDGED, ClientSession, LISTEN, type ListKind } from './client-session';
import { messageReader, WatchedServer } from './watched-server';

/** How long calls that are under way get to finish before a restart. */
const DRAIN_MS = 10_000;
const LIST_AGAIN_MS = 3000;
const MOST_HELD = 1000;
const MOST_NAMED = 8;
const CANCELLED = 'notifications/cancelled';

/** What a model reads, so that a coding agent can mend the server that it is calling. */
const FOR_MODEL = {
  broken: 'The server cannot start, so this request did not run. Save a fix and try again: it restarts by itself.',
  crashed: 'The server ended during this request, which may have run and is not repeated. The next one restarts it.',
  restarted:
    'The server was restarted during this request, as its code was saved. The request may have run, and is not repeated.',
};

interface Line {
  line: string;
  message: JsonObject;
}

/** Requests that do no harm if two processes get them. */
const isRepeatable = ({ method }: JsonObject) => method === 'ping' || isHandshake(method) || LISTS.has(method);

/** Restarts the server on save behind a client that stays connected. */
class WatchingTap {
  readonly #spawn: typeof spawn;
  readonly #command: ServerCommand;
  readonly #watch: SourceWatch;
  readonly #recording: RecordingWriter;
  readonly #session = new ClientSession();
  #server: WatchedServer;
  /** While `draining`, calls finish and the old process ends. While `starting`, the new one is being restored. */
  #state: 'running' | 'draining' | 'starting' | 'down' = 'running';
  #isOutdated = false;
  #onDrained?: () => void;
  #hasInputEnded = false;
  #isEnding = false;
  #held: Line[] = [];
  /** The client's requests that the server has, by id. */
  readonly #sent = new Map<string, Line>();
  /** The server's requests that the client has, by the id that it knows. Each process numbers its own from the start. */
  readonly #questions = new Map<string, { id: Json; from: WatchedServer }>();
  #aliases = 0;
  readonly #awaitedLists = new Map<ListKind, NodeJS.Timeout>();

  constructor(spawnServer: typeof spawn, command: ServerCommand, options: TapOptions) {
    this.#spawn = spawnServer;
    this.#command = command;
    onSignals((signal, asksForEnd) => {
      this.#server.signal(signal);
      if (asksForEnd) void this.#end(true);
    });
    this.#watch = new SourceWatch({ ...command, cwd: process.cwd() }, (files) => this.#onSave(files));
    this.#server = this.#start();
    this.#recording = startRecording(options, command);
    const { names } = this.#watch;
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
    say(
      names.length > 0
        ? `Watching ${names.slice(0, MOST_NAMED).join(', ')}${more}.`
        : 'No source file was found to watch.',
    );

    const input = messageReader((line, message) => this.#fromClient(line, message));
    process.stdin.on('data', (chunk) => {
      this.#recording.add('client', chunk);
      input.push(chunk);
      this.#pace();
    });
    const onInputEnd = () => {
      input.flush();
      this.#hasInputEnded = true;
      this.#passOnInputEnd();
    };
    process.stdin.on('end', onInputEnd).on('error', onInputEnd);
    onClientGone(() => {
      void this.#end(true);
      void this.#server.stop();
    });
  }

  #start(): WatchedServer {
    const server: WatchedServer = new WatchedServer(this.#spawn, this.#command, {
      onLine: (line, message) => this.#fromServer(server, line, message),
      onStderr: (chunk) => {
        process.stderr.write(chunk);
        this.#recording.add('stderr', chunk);
      },
    });
    server.child.stdin.on('drain', () => this.#pace());
    void server.ended.then((ending) => {
      if (this.#state === 'draining') this.#onDrained?.();
      if (this.#state !== 'running' || server !== this.#server || this.#isEnding) return;
      this.#state = 'down';
      this.#failSent(this.#noteFailure(ending));
      this.#passOnInputEnd();
      this.#pace();
    });
    return server;
  }

  /** Stops reading from the client while what it has sent has nowhere to go. */
  #pace(): void {
    const isServerBehind = this.#state === 'running' && this.#server.child.stdin.writableNeedDrain;
    if (isServerBehind || this.#held.length > MOST_HELD) process.stdin.pause();
    else process.stdin.resume();
  }

  #passOnInputEnd(): void {
    if (!this.#hasInputEnded) return;
    if (this.#state === 'running') this.#server.child.stdin.end();
    if (this.#state === 'running' || this.#state === 'down') void this.#end(false);
  }

  async #end(wasAsked: boolean): Promise<void> {
    if (this.#isEnding) return;
    this.#isEnding = true;
    this.#watch.close();
    const ending = await this.#server.ended;
    if (this.#state !== 'down') {
      if (!wasAsked && ending.code !== 0) this.#failSent(this.#explain(ending).explanation);
      this.#recording.event(endingEvent(ending, wasAsked));
    }
    await exitAs(ending, this.#recording);
  }

  #fromClient(line: string, message: JsonObject | undefined): void {
    if (!message) {
      if (this.#state === 'running') this.#server.send(line);
    } else if (message.method === undefined) this.#answerQuestion(line, message);
    else if (message.method === CANCELLED) this.#cancel(line, String(objectOr(message.params).requestId));
    else if (message.method === 'ping' && this.#state !== 'running') this.#tell(this.#session.standIn(message, ''));
    else {
      // An agent saves and calls at once, sooner than the next poll.
      if (isRequest(message)) this.#watch.check();
      if (isRequest(message) && this.#state === 'down') void this.#restart();
      this.#dispatch({ line, message });
    }
  }

  #dispatch(item: Line, failure = ''): void {
    const { line, message } = item;
    if (this.#state === 'draining' || this.#state === 'starting') {
      this.#held.push(item);
      return;
    }
    const id = String(message.id);
    const list = LISTS.get(message.method)?.capability;
    if (list) clearTimeout(this.#awaitedLists.get(list));
    if (message.method === 'notifications/initialized') this.#session.isInitialized = true;
    if (message.method === LISTEN) this.#session.listens.set(id, { request: message, isAcknowledged: false });
    if (this.#state === 'running') {
      if (isRequest(message) && message.method !== LISTEN) this.#sent.set(id, item);
      this.#server.send(line);
    } else if (message.method === LISTEN) this.#tell(this.#session.acknowledge(id));
    else if (isRequest(message)) this.#tell(this.#session.standIn(message, `${FOR_MODEL.broken}\n\n${failure}`));
  }

  #cancel(line: string, id: string): void {
    this.#held = this.#held.filter(({ message }) => !isRequest(message) || String(message.id) !== id);
    this.#session.listens.delete(id);
    this.#server.send(line);
    this.#settle(id);
  }

  #settle(id: string): void {
    this.#sent.delete(id);
    if (this.#sent.size === 0) this.#onDrained?.();
  }

  #answerQuestion(line: string, reply: JsonObject): void {
    const question = this.#questions.get(String(reply.id));
    this.#questions.delete(String(reply.id));
    question?.from.send(question.id === reply.id ? line : { ...reply, id: question.id });
  }

  #fromServer(server: WatchedServer, line: string, message: JsonObject | undefined): void {
    const arrivedAt = preciseNow();
    const changed = message && this.#forClient(server, message);
    if (message && !changed) return;
    const bytes = Buffer.from(`${changed === message ? line : stringifyJson(changed)}\n`);
    process.stdout.write(bytes);
    this.#recording.add('server', bytes, arrivedAt);
  }

  /** A server's message as the client is to get it, if it is to. */
  #forClient(server: WatchedServer, message: JsonObject): JsonObject | undefined {
    const id = String(message.id);
    const params = objectOr(message.params);
    if (isRequest(message)) {
      const alias = this.#questions.has(id) ? `plugboard-tap-${++this.#aliases}` : undefined;
      this.#questions.set(alias ?? id, { id: message.id ?? null, from: server });
      return alias ? { ...message, id: alias } : message;
    }
    if (message.method === CANCELLED) {
      const [known] =
        [...this.#questions].find(([, each]) => each.from === server && each.id === params.requestId) ?? [];
      const isAlias = known !== undefined && known !== String(params.requestId);
      return isAlias ? { ...message, params: { ...params, requestId: known } } : message;
    }
    if (message.method === ACKNOWLEDGED)
      return this.#session.acknowledge(metaOf(params, 'subscriptionId'), objectOr(params.notifications));
    if (message.method !== undefined) return message;
    // A listen outlives the processes that end it or refuse it, because the tap has changes of its own to announce.
    if (this.#session.listens.has(id)) return this.#isEnding ? message : this.#session.acknowledge(id);
    const request = this.#sent.get(id)?.message;
    this.#settle(id);
    return request ? this.#session.noteReply(request, message) : message;
  }

  /** Sends the client a message of the tap's own. */
  #tell(message: JsonObject | undefined): void {
    if (!message) return;
    const text = stringifyJson(message);
    process.stdout.write(`${text}\n`);
    this.#recording.event({ kind: 'frame', direction: 'in', text, byTap: true });
  }

  #report(phase: 'starting' | 'connected' | 'failed', text: Text, said = text.en): void {
    say(said);
    this.#recording.event({ kind: 'lifecycle', phase, text, staysOpen: true });
  }

  #explain(ending: Ending): { cause: string; explanation: string } {
    const { cause, stderr } = this.#server.explain(ending, concealer(this.#command));
    return { cause, explanation: stderr ? `${cause}\n\nIts stderr:\n${stderr}` : cause };
  }

  #noteFailure(ending: Ending): string {
    const { cause, explanation } = this.#explain(ending);
    this.#report('failed', ending.text, cause);
    return explanation;
  }

  /** Answers what an ended process has left open. `failure` is why it ended, unless the tap ended it. */
  #failSent(failure?: string): void {
    const left = [...this.#sent.values()];
    this.#sent.clear();
    const willRestart = this.#state === 'draining';
    if (willRestart) this.#held.unshift(...left.filter(({ message }) => isRepeatable(message)));
    for (const { message } of left.filter((item) => !willRestart || !isRepeatable(item.message))) {
      const what = isRepeatable(message) ? FOR_MODEL.broken : FOR_MODEL.crashed;
      this.#tell(this.#session.standIn(message, failure === undefined ? FOR_MODEL.restarted : `${what}\n\n${failure}`));
    }
    for (const id of this.#session.listens.keys()) this.#tell(this.#session.acknowledge(id));
    for (const [known, { id, from }] of this.#questions) {
      const requestId = known === String(id) ? id : known;
      if (from === this.#server) this.#tell({ jsonrpc: '2.0', method: CANCELLED, params: { requestId } });
    }
  }

  #onSave(files: string[]): void {
    const code = files.find((file) => !isDataFile(file));
    // A server that writes its own data as it starts would never get to serve.
    if (code === undefined && this.#state === 'starting') return;
    this.#report('starting', messages.restarting(this.#watch.nameOf(code ?? files[0] ?? '')));
    this.#isOutdated = true;
    if (this.#state === 'starting') void this.#server.stop();
    else if (this.#state !== 'draining') void this.#restart();
  }

  async #restart(): Promise<void> {
    const wasRunning = this.#state === 'running';
    this.#state = 'draining';
    if (wasRunning) await this.#retire();
    let failure: string | undefined;
    do {
      if (this.#isEnding) return;
      this.#isOutdated = false;
      failure = await this.#startAgain();
    } while (this.#isOutdated);

    this.#state = failure === undefined ? 'running' : 'down';
    if (failure === undefined) this.#report('connected', messages.restarted);
    for (const item of this.#held.splice(0)) this.#dispatch(item, failure);
    if (failure === undefined && !this.#hasInputEnded) void this.#announceChanges();
    this.#passOnInputEnd();
    this.#pace();
  }

  /** The old process ends before the new one starts, as it may hold a port or a lock. */
  async #retire(): Promise<void> {
    const server = this.#server;
    if (this.#sent.size > 0 && !server.hasExited) {
      const drained = new Promise<void>((resolve) => {
        this.#onDrained = resolve;
      });
      await within(DRAIN_MS, drained);
    }
    const hasCrashed = server.hasExited;
    const ending = await server.stop();
    this.#failSent(hasCrashed ? this.#explain(ending).explanation : undefined);
  }

  /** Gives what went wrong, if the new process cannot serve. */
  async #startAgain(): Promise<string | undefined> {
    this.#state = 'starting';
    const server = this.#start();
    this.#server = server;
    const refusal = await this.#session.restore(server.ask, server.send);
    this.#watch.check();
    if (refusal === undefined && !server.hasExited && !this.#isOutdated) return undefined;
    const hasFailed = server.hasExited;
    const ending = await server.stop();
    if (this.#isOutdated || this.#isEnding) return '';
    return this.#noteFailure(hasFailed ? ending : { ...ending, text: messages.handshakeNotRepeated(refusal ?? '') });
  }

  async #announceChanges(): Promise<void> {
    for (const kind of await this.#session.changedLists(this.#server.ask)) {
      this.#recording.event({ kind: 'outdated', list: kind });
      for (const message of this.#session.announcements(kind)) this.#tell(message);
      const { summary, fix } = findings.notListedAgain(kind);
      clearTimeout(this.#awaitedLists.get(kind));
      this.#awaitedLists.set(kind, setTimeout(() => say(`${summary.en} ${fix?.en}`), LIST_AGAIN_MS).unref());
    }
  }
}

export async function tapAndWatch(command: ServerCommand, options: TapOptions): Promise<void> {
  new WatchingTap(await spawnerFor(process.platform), command, options);
}
