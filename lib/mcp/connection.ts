import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type {
  CallToolResult,
  CompleteRequestParams,
  CompleteResult,
  GetPromptResult,
  ReadResourceResult,
} from '@modelcontextprotocol/client';
import type { ServerSpec } from '../config/launch/server-spec';
import type { OtherClient, WiderRoots } from '../contract/clients';
import { PlugboardError } from '../contract/errors';
import type {
  Catalogue,
  Finding,
  LogLevel,
  ServerDetails,
  ServerStatus,
  ServerSummary,
} from '../contract/servers/servers';
import type { JsonObject } from '../contract/values/json';
import type { Context } from './attempt';
import type { Call, CallOptions } from './calls/call';
import { callTool } from './calls/call-tool';
import { type CallOutcome, type CallRequest, endedBy, endedWith, notSent, resultOf } from './calls/outcome';
import { describe, ServerFailure } from './diagnosis/server-failure';
import { githubMistake } from './diagnosis/variables';
import { findings, WIDER_ROOTS } from './findings';
import { Lifecycle } from './lifecycle';
import type { LiveServer } from './live-server';
import { messages } from './messages';
import { widerRoots } from './roots';
import { StderrLines } from './stdio/stderr';
import { unlessAborted } from './waiting';

const NOTHING: Catalogue = { tools: [], resources: [], resourceTemplates: [], prompts: [] };
const STDERR_LINES_WHILE_CONNECTING = 5;
const MOST_FINDINGS = 200;
/** For requests that a server should answer at once. */
const QUICK_MS = 15_000;

type UpdateListener = (uri: string) => void;

function perform(live: LiveServer, call: Call, { kind, name, arguments: args }: CallRequest): Promise<JsonObject> {
  switch (kind) {
    case 'tool':
      return callTool(live, call, name, args ?? {});
    case 'prompt':
      return live.converse(call, 'prompts/get', { name, arguments: args ?? {} });
    case 'resource':
      return live.converse(call, 'resources/read', { uri: name });
    case 'raw':
      return live.sendRaw(call, name, args);
  }
}

/**
 * One configured server, across restarts and edits. Results are as the server sent them, so their types say what a
 * server should send. Every method but `call` throws a `PlugboardError` when it gets no result.
 */
export class Connection {
  readonly name: string;
  spec?: ServerSpec;
  readonly #context: Context;
  readonly #life: Lifecycle;
  readonly #findings = new Map<string, Finding>();
  readonly #subscribers = new Map<string, Set<UpdateListener>>();
  readonly #stderrOfCalls = new Set<StderrLines>();
  #logLevel?: LogLevel;
  #published = NOTHING;

  constructor(name: string, context: Context) {
    this.name = name;
    // `widenRoots` changes it for this connection alone.
    this.#context = { ...context };
    this.#life = new Lifecycle(name, this.#context, {
      onState: () => this.#stateChanged(),
      // The first lists show only once it is connected.
      onCatalogue: () => this.status === 'connected' && this.#publish(),
      onStderr: (line) => {
        for (const stderr of this.#stderrOfCalls) stderr.add(line);
        if (this.status === 'connecting') this.#publish();
      },
      onFinding: (finding) => this.#note(finding),
      onResourceUpdated: (uri) => {
        for (const listener of this.#subscribers.get(uri) ?? []) listener(uri);
      },
    });
  }

  get status(): ServerStatus {
    return this.#life.state.status;
  }

  get actingAs(): OtherClient | undefined {
    return this.#context.actingAs;
  }

  get modern(): boolean {
    return this.#life.state.live?.modern ?? false;
  }

  /** Set once the server has asked for roots, if the client that this acts as would offer more than Plugboard does. */
  get widerRoots(): WiderRoots | undefined {
    const hasAsked = [...this.#findings.values()].some(({ code }) => code === WIDER_ROOTS);
    const isOpen = hasAsked || this.#context.widenRoots;
    return isOpen && this.spec?.state === 'ready' ? widerRoots(this.spec, this.#context) : undefined;
  }

  widenRoots(agreed: boolean): void {
    this.#context.widenRoots = agreed;
    this.restart();
  }

  /** Empty unless connected. It and each list keep their identity until they change. */
  get catalogue(): Catalogue {
    const listed = this.#life.state.live?.catalogue.current;
    return listed ? (this.#context.amendCatalogue?.(this.name, listed) ?? listed) : NOTHING;
  }

  /** It changes only together with the list of tools. */
  get toolsOnLaterPages(): ReadonlySet<string> | undefined {
    return this.#life.state.live?.catalogue.onLaterPages('tools');
  }

  summary(): ServerSummary {
    const { live, stderr, ...state } = this.#life.state;
    const { tools, resources, resourceTemplates, prompts } = this.catalogue;
    const untrusted = state.status === 'untrusted' ? messages.untrusted.en : undefined;
    return {
      name: this.name,
      ...state,
      error: state.diagnosis ? describe(state.diagnosis).en : untrusted,
      stderr: stderr?.slice(-STDERR_LINES_WHILE_CONNECTING),
      transport: live?.link.transport,
      protocolVersion: live?.protocolVersion,
      counts: {
        tools: tools.length,
        resources: resources.length,
        resourceTemplates: resourceTemplates.length,
        prompts: prompts.length,
      },
      toolTokens: live?.catalogue.toolTokens ?? 0,
    };
  }

  details(): ServerDetails {
    const { live } = this.#life.state;
    return {
      ...this.summary(),
      serverInfo: live?.serverInfo,
      capabilities: live?.capabilities,
      instructions: live?.instructions,
      modern: live?.modern,
      logLevel: live?.logLevel,
      findings: [...this.#findings.values(), ...(live?.catalogue.findings ?? [])],
    };
  }

  configure(spec: ServerSpec): void {
    // What the person agreed to was for the server as it was.
    if (this.spec && !isDeepStrictEqual(this.spec, spec)) this.#context.widenRoots = false;
    this.spec = spec;
    this.restart();
  }

  restart(): void {
    this.#context.onTurn?.(this.name, 'start');
    if (this.spec) this.#life.start(this.spec);
  }

  /** Also cancels a start. Resolves once the process has ended. */
  stop(): Promise<void> {
    this.#context.onTurn?.(this.name, 'stop');
    return this.#life.stop();
  }

  /** Throws, with the reason, unless it is connected. */
  assertConnected(): void {
    this.#live();
  }

  /** Closes a stdio server's input, on which it should exit. */
  endInput(): void {
    this.#life.state.live?.link.endInput?.();
  }

  /** Resolves once it is no longer connecting, however that went. */
  settled(): Promise<void> {
    return this.#life.settled();
  }

  /** The same, and then waits for lists that are slow or have changed: for these, or for all. */
  async listed(lists?: (keyof Catalogue)[]): Promise<void> {
    await this.settled();
    await this.#life.state.live?.catalogue.caughtUp(lists);
  }

  /** Reads the tools again if the server said that they would be out of date by now. */
  async renewTools(): Promise<void> {
    await this.#life.state.live?.renewTools();
  }

  async refresh(): Promise<void> {
    // A list's failure is only a finding, so a ping goes first to renew a session that has expired.
    if (this.summary().transport === 'http') await this.ping().catch(() => {});
    await (await this.#connected()).catalogue.reloadAll();
  }

  /**
   * Makes one call, for the chat, the explorer, an app, a test or a command. It waits while the server is connecting,
   * and never throws: a failure is an outcome too.
   */
  async call(request: CallRequest, options: CallOptions = {}): Promise<CallOutcome> {
    const stderr = new StderrLines();
    let sent: { live: LiveServer; call: Call } | undefined;
    const start = async () => {
      this.#context.secrets.refuseMasks([request.name, request.arguments]);
      return this.#run(options, (live, call) => {
        sent = { live, call };
        this.#stderrOfCalls.add(stderr);
        return perform(live, call, request);
      });
    };
    const ending = await start().then(endedWith, (error) =>
      endedBy(error, sent?.live.link.wire.failure ? 'disconnected' : 'failed'),
    );
    if (!sent) return notSent(ending.error);
    // Stderr has a pipe of its own, so what was written before the reply may be read just after it.
    await (ending.status !== 'ok' && options.stderrWaitMs ? sleep(options.stderrWaitMs) : nextTurn());
    this.#stderrOfCalls.delete(stderr);
    return { ...ending, ...sent.call.record, stderr: stderr.lines };
  }

  async callTool(name: string, args?: JsonObject, options?: CallOptions): Promise<CallToolResult> {
    return resultOf(await this.call({ kind: 'tool', name, arguments: args }, options)) as CallToolResult;
  }

  async readResource(uri: string, options?: CallOptions): Promise<ReadResourceResult> {
    return resultOf(await this.call({ kind: 'resource', name: uri }, options)) as ReadResourceResult;
  }

  async getPrompt(name: string, args?: JsonObject, options?: CallOptions): Promise<GetPromptResult> {
    return resultOf(await this.call({ kind: 'prompt', name, arguments: args }, options)) as GetPromptResult;
  }

  async sendRaw(method: string, params?: JsonObject, options?: CallOptions): Promise<JsonObject> {
    return resultOf(await this.call({ kind: 'raw', name: method, arguments: params }, options));
  }

  /** A tool's definition, for which the tools are listed if they have not been. */
  async lookUpTool(name: string, signal?: AbortSignal): Promise<JsonObject | undefined> {
    return this.#run({ signal }, (live, call) => unlessAborted(live.catalogue.lookUpTool(name), call.signal));
  }

  complete(params: CompleteRequestParams, options: CallOptions = {}): Promise<CompleteResult> {
    return this.#run({ timeoutMs: QUICK_MS, ...options }, (live, call) =>
      live.complete(call, params as JsonObject),
    ) as Promise<CompleteResult>;
  }

  /** Lasts across restarts, until `unsubscribe`. */
  async subscribe(uri: string, onUpdate: UpdateListener): Promise<void> {
    await this.#run({}, (live) => live.watch(uri));
    this.#subscribers.set(uri, (this.#subscribers.get(uri) ?? new Set()).add(onUpdate));
  }

  /** Ends one listener's subscription, or everyone's. */
  async unsubscribe(uri: string, onUpdate?: UpdateListener): Promise<void> {
    const listeners = this.#subscribers.get(uri);
    if (onUpdate) listeners?.delete(onUpdate);
    if (onUpdate && listeners?.size) return;
    this.#subscribers.delete(uri);
    await this.#life.state.live?.unwatch(uri);
  }

  /** The round trip in milliseconds. 2026-07-28 has no `ping`, so `server/discover` stands in. */
  ping(options: CallOptions = {}): Promise<number> {
    return this.#run({ timeoutMs: QUICK_MS, ...options }, async (live, call) => {
      await live.send(call, live.modern ? 'server/discover' : 'ping');
      return performance.now() - call.startedAt;
    });
  }

  async setLogLevel(level: LogLevel): Promise<void> {
    await this.#run({ timeoutMs: QUICK_MS }, (live, call) => live.setLogLevel(call, level));
    this.#logLevel = level;
    this.#publish();
  }

  async #run<Value>(
    options: CallOptions,
    work: (live: LiveServer, call: Call) => Promise<Value>,
    mayRetry = true,
  ): Promise<Value> {
    const live = await this.#connected(options.signal);
    let requests = 0;
    try {
      return await live.run(options, (call) =>
        work(live, call).finally(() => {
          requests = call.requests;
        }),
      );
    } catch (error) {
      if (!(error instanceof ServerFailure && error.remedy === 'new_session')) throw error;
      await live.link.wire.quiet();
      if (this.#life.state.live === live) this.#life.reconnect();
      // Only a refusal of its very first request shows that a call has not run.
      if (!mayRetry || requests > 1) throw error;
      return this.#run(options, work, false);
    }
  }

  async #connected(signal?: AbortSignal): Promise<LiveServer> {
    // Someone who wants the server now need not wait out the backoff.
    if (this.#life.state.retryAt) this.#life.reconnect();
    if (this.status === 'connecting') {
      await unlessAborted(this.settled(), signal).catch(() => {
        throw new PlugboardError('cancelled', messages.cancelled);
      });
    }
    return this.#live();
  }

  #live(): LiveServer {
    const { live, status, diagnosis } = this.#life.state;
    if (live) return live;
    const why = diagnosis ? describe(diagnosis) : status === 'untrusted' ? messages.untrusted : messages.disabled;
    throw new PlugboardError('conflict', messages.notConnected(this.name, why), { details: { status, diagnosis } });
  }

  #stateChanged(): void {
    const { status, live } = this.#life.state;
    if (status === 'connecting') this.#findings.clear();
    if (live) {
      const mistake = githubMistake(live.attempt.spec);
      if (mistake) this.#note(findings.credentials(mistake.code, mistake.fix));
      // What the person chose outlives the process. A server that now refuses it shows that in the trace.
      if (this.#logLevel) this.setLogLevel(this.#logLevel).catch(() => {});
      for (const uri of this.#subscribers.keys()) live.watch(uri).catch(() => {});
    }
    this.#publish();
  }

  #note(finding: Finding): void {
    const key = `${finding.code} ${finding.tool}`;
    const known = this.#findings.get(key);
    if (known ? known.summary.en === finding.summary.en : this.#findings.size >= MOST_FINDINGS) return;
    this.#findings.set(key, finding);
    this.#context.onFinding?.(this.name, finding);
    this.#publish();
  }

  #publish(): void {
    const { changes } = this.#context.store;
    changes.publish('servers');
    if (this.#published === this.catalogue) return;
    this.#published = this.catalogue;
    changes.publish('servers:catalogue');
  }
}
