import type { ReadyServer, ServerSpec } from '../config/launch/server-spec';
import { errorInfo, PlugboardError } from '../contract/errors';
import { onFirstUse } from '../contract/on-first-use';
import type { Diagnosis, Finding, ServerStatus } from '../contract/servers/servers';
import type { Text } from '../contract/text';
import type { Attempt, Context, CreateClient } from './attempt';
import { diagnoseSilence } from './diagnosis/process';
import { describe, ServerFailure } from './diagnosis/server-failure';
import type { LiveEvents, LiveServer } from './live-server';
import { messages } from './messages';
import { connectStdio } from './stdio/connect';
import { backoffMs, Deadline, unlessAborted } from './waiting';
import type { Observe } from './wire';

const DEFAULT_START_TIMEOUT_MS = 120_000;
/** A connection that lasts this long starts its backoff afresh. */
const STEADY_MS = 10_000;

export interface State {
  status: ServerStatus;
  /** Only while connected. */
  live?: LiveServer;
  diagnosis?: Diagnosis;
  startedAt?: number;
  connectMs?: number;
  retryAt?: number;
  stderr?: string[];
}

interface LifecycleEvents extends LiveEvents {
  onState(): void;
  onStderr(line: string): void;
  onFinding(finding: Finding): void;
}

/** Loads what the first connection needs, for a process that has time to spare and is sure to make one. */
export async function loadClient(): Promise<void> {
  await Promise.all([import('./live-server'), import('./remote/connect')]);
}

async function open(attempt: Attempt, events: LiveEvents): Promise<LiveServer> {
  const { launch } = attempt.spec;
  // Loaded only once the process is starting, so that the two overlap.
  const load = onFirstUse(async () => (await import('./live-server')).prepare(attempt));
  const createClient: CreateClient = async (wire) => (await load()).createClient(wire);
  const link =
    launch.transport === 'stdio'
      ? await connectStdio(attempt, launch, createClient)
      : await (await import('./remote/connect')).connectRemote(attempt, launch, createClient);
  const live = (await load()).begin(link, events);
  attempt.defer(async () => link.wire.fail(attempt.signal.reason));
  await live.load();
  if (link.wire.failure) throw link.wire.failure;
  return live;
}

function asFailure(error: unknown, { spec, stderr }: Attempt): ServerFailure {
  if (error instanceof ServerFailure) return error;
  const summary = messages.handshakeFailed(errorInfo(error).text);
  const fix = spec.protocolVersion ? messages.pinnedFix(spec.protocolVersion) : undefined;
  return new ServerFailure({ code: 'handshake_failed', summary, fix, stderr: [...stderr] });
}

/** One server's life: starting, failing, coming back and stopping. A process is never restarted unasked. */
export class Lifecycle {
  state: State = { status: 'disabled' };
  readonly #context: Context;
  readonly #events: LifecycleEvents;
  readonly #observe: Observe;
  #spec?: ServerSpec;
  /** Ends the present attempt, with the error for whatever is still running in it. */
  #end?: (reason: PlugboardError) => void;
  #released: Promise<unknown> = Promise.resolve();
  #starting: Promise<void> = Promise.resolve();
  #retry?: NodeJS.Timeout;
  /** Failures in a row since a remote connection dropped; absent if it has not. */
  #drops?: number;

  constructor(name: string, context: Context, events: LifecycleEvents) {
    this.#context = context;
    this.#events = events;
    this.#observe = (observation) => {
      context.traffic?.record({ ...observation, server: context.check?.traceName ?? name });
      context.check?.observe?.(observation);
    };
  }

  start(spec: ServerSpec): void {
    this.#spec = spec;
    this.#drops = undefined;
    this.#close(spec.state === 'ready' ? messages.restarted : messages.stopped);
    if (spec.state === 'ready') this.#starting = this.#connect(spec);
    else this.#set(spec.state === 'invalid' ? { status: 'failed', diagnosis: spec.diagnosis } : { status: spec.state });
  }

  /** Connects again at once, keeping count of the failures. */
  reconnect(): void {
    if (this.#spec?.state !== 'ready') return;
    this.#close(messages.restarted);
    this.#starting = this.#connect(this.#spec);
  }

  async stop(): Promise<void> {
    const wasRunning = this.#end !== undefined || this.state.retryAt !== undefined;
    this.#close(messages.stopped);
    if (wasRunning) this.#set({ status: 'failed', diagnosis: { code: 'stopped', summary: messages.stopped } });
    await this.#released;
  }

  async settled(): Promise<void> {
    while (this.state.status === 'connecting') await this.#starting;
  }

  async #connect(spec: ReadyServer): Promise<void> {
    const abort = new AbortController();
    const releases: (() => Promise<void>)[] = [];
    const earlier = this.#released;
    const end = (reason: PlugboardError) => {
      this.#end = undefined;
      abort.abort(reason);
      this.#released = Promise.allSettled([earlier, ...releases.reverse().map((release) => release())]);
    };
    this.#end = end;
    const { onFinding, onStderr } = this.#events;
    const attempt: Attempt = {
      ...{ spec, context: this.#context, signal: abort.signal, observe: this.#observe, stderr: [], onStderr },
      onFinding: (finding) => abort.signal.aborted || onFinding(finding),
      defer: (release) => void (abort.signal.aborted ? release() : releases.push(release)),
    };
    const fail = (error: unknown) => abort.signal.aborted || this.#fail(asFailure(error, attempt));

    const startedAt = Date.now();
    const { launch } = spec;
    const target = launch.transport === 'stdio' ? [launch.command, ...launch.args].join(' ') : launch.url;
    this.#set({ status: 'connecting', startedAt, stderr: attempt.stderr });
    this.#observe({ kind: 'lifecycle', phase: 'starting', text: messages.starting(target) });
    const timeoutMs = spec.startTimeoutMs ?? (Number(this.#context.env.MCP_TIMEOUT) || DEFAULT_START_TIMEOUT_MS);
    const onTimeout = () => fail(new ServerFailure(diagnoseSilence(timeoutMs, attempt.stderr)));
    const deadline = new Deadline(timeoutMs, onTimeout);
    try {
      // The process before this one may hold a port or a lock.
      const live = await unlessAborted(
        earlier.then(() => open(attempt, this.#events)),
        abort.signal,
      );
      abort.signal.throwIfAborted();
      const { link, protocolVersion } = live;
      this.#observe({
        kind: 'lifecycle',
        phase: 'connected',
        text: messages.connected(link.transport, protocolVersion),
      });
      this.#set({ status: 'connected', live, startedAt, connectMs: Date.now() - startedAt });
      link.wire.onFail(fail);
    } catch (error) {
      fail(error);
    } finally {
      deadline.clear();
    }
  }

  #fail(failure: ServerFailure): void {
    const { diagnosis, remedy } = failure;
    const { status, startedAt = 0 } = this.state;
    this.#end?.(failure);
    this.#observe({ kind: 'lifecycle', phase: 'failed', text: describe({ ...diagnosis, stderr: [] }) });
    const isFreshDrop = this.#drops === undefined || Date.now() - startedAt > STEADY_MS;
    if (remedy === 'sign_in') this.#drops = undefined;
    else if (remedy && status === 'connected' && isFreshDrop) this.#drops = 0;
    const delay = this.#drops === undefined ? undefined : backoffMs(this.#drops++);
    if (delay) this.#retry = setTimeout(() => this.reconnect(), delay).unref();
    this.#set({
      status: remedy === 'sign_in' ? 'needs_auth' : 'failed',
      diagnosis,
      retryAt: delay && Date.now() + delay,
    });
  }

  #close(why: Text): void {
    clearTimeout(this.#retry);
    if (!this.#end) return;
    this.#end(new PlugboardError('conflict', why));
    this.#observe({ kind: 'lifecycle', phase: 'closed', text: why });
  }

  #set(state: State): void {
    this.state = state;
    this.#events.onState();
  }
}
