import { setTimeout as sleep } from 'node:timers/promises';
import { type Implementation, isSpecType, ProtocolError, type ServerCapabilities } from '@modelcontextprotocol/client';
import { errorInfo, isPlugboardError, PlugboardError } from '../contract/errors';
import type { LogLevel } from '../contract/servers/servers';
import { type JsonObject, objectOr } from '../contract/values/json';
import type { Attempt, Link } from './attempt';
import { Call, type CallOptions } from './calls/call';
import { ServerRequests } from './calls/server-requests';
import { reportTask } from './calls/tasks';
import { LiveCatalogue } from './catalogue/live-catalogue';
import { LenientClient } from './client';
import { findings } from './findings';
import { envelope } from './identity';
import { errorFromServer, METHOD_NOT_FOUND, rpcErrorOf } from './json-rpc';
import { messages } from './messages';
import { listenToLists, watchResource } from './subscriptions';
import { unlessAborted, within } from './waiting';
import type { Wire } from './wire';

export const DEFAULT_CALL_TIMEOUT_MS = 10 * 60_000;
const MOST_ROUNDS = 100;
/** A round with nothing to answer only asks to be repeated. */
const EMPTY_ROUND_PAUSE_MS = 250;
const URL_ELICITATION_REQUIRED = -32042;
const LISTEN_WAIT_MS = 1000;
const NO_COMPLETIONS = { completion: { values: [] } };

type Headers = Record<string, string>;

/** An update may name a part of the resource that was subscribed to. */
function isWithin(updated: string, watched: string): boolean {
  return updated.startsWith(watched) && (watched.endsWith('/') || /^(?:$|[/?#])/.test(updated.slice(watched.length)));
}

export interface LiveEvents {
  onCatalogue(): void;
  onResourceUpdated(uri: string): void;
}

/** The part of a connection that needs the SDK: made before the handshake, and of use after `begin`. */
export function prepare(attempt: Attempt) {
  const requests = new ServerRequests(attempt);
  return {
    createClient: (wire: Wire) =>
      new LenientClient({
        wire,
        identity: attempt.context,
        pinned: attempt.spec.protocolVersion,
        onRequest: (request, signal) => requests.answerRequest(wire, request, signal),
      }),
    begin: (link: Link, events: LiveEvents) => new LiveServer(attempt, link, requests, events),
  };
}

/** A server that has shaken hands, in either era: requests to it, its catalogue, and what is being watched. */
export class LiveServer {
  readonly link: Link;
  readonly attempt: Attempt;
  readonly modern: boolean;
  readonly protocolVersion: string;
  readonly capabilities: ServerCapabilities;
  readonly serverInfo?: Implementation;
  readonly instructions?: string;
  readonly requests: ServerRequests;
  readonly catalogue: LiveCatalogue;
  /** In 2026-07-28 this travels with each request. */
  logLevel?: LogLevel;
  readonly #events: LiveEvents;
  readonly #watches = new Map<string, ReturnType<typeof watchResource>>();
  #hearsOfTools = false;
  #rawRequests = 0;

  constructor(attempt: Attempt, link: Link, requests: ServerRequests, events: LiveEvents) {
    this.attempt = attempt;
    this.link = link;
    this.requests = requests;
    this.#events = events;
    this.catalogue = new LiveCatalogue(this, events.onCatalogue);
    this.modern = link.client.getProtocolEra() === 'modern';
    this.protocolVersion = link.client.getNegotiatedProtocolVersion() ?? '';
    this.capabilities = objectOr(link.client.getServerCapabilities());
    const [serverInfo, instructions] = [link.client.getServerVersion(), link.client.getInstructions()];
    if (typeof instructions === 'string') this.instructions = instructions;
    if (isSpecType.Implementation(serverInfo)) this.serverInfo = serverInfo;
    else if (!this.modern) attempt.onFinding(findings.badServerInfo);
    if (this.modern) link.wire.onUntypedResult = () => attempt.onFinding(findings.missingResultType);
    link.wire.onNotification = (method, params) => this.#notified(method, params);
  }

  get mirrorsHeaders(): boolean {
    return this.modern && this.link.transport === 'http';
  }

  /** Does some work as one call, and turns whatever goes wrong into an error for people. */
  async run<Value>(options: CallOptions, work: (call: Call) => Promise<Value>): Promise<Value> {
    const { name, callTimeoutMs = DEFAULT_CALL_TIMEOUT_MS } = this.attempt.spec;
    const call = new Call(name, Math.min(callTimeoutMs, options.timeoutMs ?? callTimeoutMs), options);
    try {
      return await work(call);
    } catch (error) {
      throw this.#explain(call, error);
    } finally {
      call.end();
    }
  }

  /** One request and its result. */
  async send(call: Call, method: string, params?: JsonObject, headers?: Headers): Promise<JsonObject> {
    try {
      return await this.link.client.send(call, method, params, headers);
    } catch (error) {
      throw this.#explain(call, error);
    }
  }

  /** A request during which the server may report progress and ask for input. */
  async converse(call: Call, method: string, params: JsonObject, headers?: Headers): Promise<JsonObject> {
    this.requests.watch(call);
    const level = this.modern && this.logLevel && { 'io.modelcontextprotocol/logLevel': this.logLevel };
    const request = { ...params, _meta: { progressToken: call.progressToken, ...level } };
    let result = await this.send(call, method, request, headers).catch(async (error) => {
      if (!(await this.#visitRequiredUrls(call, error))) throw error;
      return this.send(call, method, request, headers);
    });
    for (let round = 1; this.modern && result.resultType === 'input_required'; round++) {
      if (round > MOST_ROUNDS) throw new PlugboardError('upstream', messages.tooManyRounds(MOST_ROUNDS));
      const { inputRequests, requestState } = result;
      const isEmpty = Object.keys(objectOr(inputRequests)).length === 0;
      if (isEmpty) await sleep(EMPTY_ROUND_PAUSE_MS, undefined, { signal: call.signal });
      const answers = !isEmpty && { inputResponses: await this.requests.answerRound(call, objectOr(inputRequests)) };
      const state = requestState !== undefined && { requestState };
      result = await this.send(call, method, { ...request, ...answers, ...state }, headers);
    }
    return result;
  }

  /** Sends any method, whether or not the protocol has it. A notification has no result. */
  async sendRaw(call: Call, method: string, params?: JsonObject): Promise<JsonObject> {
    const { wire } = this.link;
    const meta = this.modern && {
      _meta: { ...envelope(this.attempt.context, this.protocolVersion), ...objectOr(params?._meta) },
    };
    const message = { jsonrpc: '2.0', method, ...((params || meta) && { params: { ...params, ...meta } }) };
    if (method.startsWith('notifications/')) return wire.onBehalfOf(call, () => wire.send(message)).then(() => ({}));

    this.requests.watch(call);
    const id = `raw-${++this.#rawRequests}`;
    const requestSignal = this.mirrorsHeaders ? call.signal : undefined;
    const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } };
    if (!requestSignal) call.signal.addEventListener('abort', () => wire.send(cancel).catch(() => {}));
    const sent = wire.onBehalfOf(call, () => wire.exchange({ ...message, id }, { requestSignal }));
    const { result, error } = await unlessAborted(sent, call.signal);
    if (error) throw errorFromServer(error);
    return objectOr(result);
  }

  async load(): Promise<void> {
    const { catalogue, attempt } = this;
    // A 2026-07-28 server sends no logs unless asked, and the trace is there to show them.
    if (this.modern && this.capabilities.logging && attempt.context.traffic) this.logLevel = 'debug';
    if (!attempt.context.lists) return;
    const listening = listenToLists(this, () => void catalogue.reloadAll())
      .then((honoured) => {
        this.#hearsOfTools = honoured.toolsListChanged === true;
      })
      .catch(() => {});
    await Promise.all([within(LISTEN_WAIT_MS, listening), catalogue.loadFirst()]);
  }

  /** A 2026-07-28 server that announces no changes says for how long its list holds. */
  async renewTools(): Promise<void> {
    if (this.modern && !this.#hearsOfTools && this.catalogue.hasExpired('tools')) await this.catalogue.reload('tools');
  }

  /** A server that offers no completions has none to give. In 2024-11-05, only asking tells. */
  async complete(call: Call, params: JsonObject): Promise<JsonObject> {
    const { capabilities, protocolVersion } = this;
    if (!capabilities.completions && protocolVersion !== '2024-11-05') return NO_COMPLETIONS;
    return this.send(call, 'completion/complete', params).catch((error) => {
      if (capabilities.completions || rpcErrorOf(error)?.code !== METHOD_NOT_FOUND) throw error;
      return NO_COMPLETIONS;
    });
  }

  async setLogLevel(call: Call, level: LogLevel): Promise<void> {
    if (!this.modern) await this.send(call, 'logging/setLevel', { level });
    this.logLevel = level;
  }

  async watch(uri: string): Promise<void> {
    const watch = this.#watches.get(uri) ?? watchResource(this, uri, () => this.#events.onResourceUpdated(uri));
    this.#watches.set(uri, watch);
    await watch.catch((error) => {
      this.#watches.delete(uri);
      throw error;
    });
  }

  async unwatch(uri: string): Promise<void> {
    const watch = this.#watches.get(uri);
    this.#watches.delete(uri);
    await (await watch)?.();
  }

  #notified(method: string, params: JsonObject): void {
    const { requests } = this;
    if (method === 'notifications/progress') {
      const { progressToken, progress, total, message } = params;
      requests.running
        .find((call) => String(call.progressToken) === String(progressToken))
        ?.report({
          progress: Number(progress) || 0,
          total: typeof total === 'number' ? total : undefined,
          message: typeof message === 'string' ? message : undefined,
        });
    } else if (method === 'notifications/resources/updated') {
      for (const uri of this.#watches.keys())
        if (isWithin(String(params.uri), uri)) this.#events.onResourceUpdated(uri);
    } else if (method === 'notifications/tasks/status') {
      const call = requests.running.find(({ task }) => task && task.id === params.taskId);
      if (call) reportTask(call, params);
    } else if (method.endsWith('/list_changed')) {
      this.catalogue.changed(method.split('/')[1] ?? '');
    }
  }

  /** Before 2026-07-28, a server refuses a request until the person has been to some addresses. */
  async #visitRequiredUrls(call: Call, error: unknown): Promise<boolean> {
    const { code, data } = rpcErrorOf(error) ?? {};
    const { elicitations } = objectOr(data);
    if (code !== URL_ELICITATION_REQUIRED || !Array.isArray(elicitations)) return false;
    const asked = elicitations.map((params, index) => [index, { method: 'elicitation/create', params }]);
    const answers = await this.requests.answerRound(call, Object.fromEntries(asked));
    return Object.values(answers).every((answer) => objectOr(answer).action === 'accept');
  }

  #explain(call: Call, error: unknown): unknown {
    if (call.signal.aborted) return call.signal.reason;
    if (isPlugboardError(error)) return error;
    if (error instanceof ProtocolError) return errorFromServer(error);
    return this.link.wire.failure ?? new PlugboardError('upstream', errorInfo(error).text, { cause: error });
  }
}
