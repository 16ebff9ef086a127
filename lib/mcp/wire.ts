import { setTimeout as sleep } from 'node:timers/promises';
import type { JSONRPCMessage, Transport, TransportSendOptions } from '@modelcontextprotocol/client';
import { PlugboardError } from '../contract/errors';
import { type ReplyFlaw, replyFlaw } from '../contract/reply-flaw';
import { depthFault, isJsonObject, type JsonObject, objectOr, stringifyJson } from '../contract/values/json';
import type { Call } from './calls/call';
import { ServerFailure } from './diagnosis/server-failure';
import { errorFromServer, INTERNAL_ERROR, isRequestId, parseMessages, type RequestId } from './json-rpc';
import { messages } from './messages';
import type { Observation } from './traffic';

type WithoutServer<Each> = Each extends unknown ? Omit<Each, 'server'> : never;
export type Observe = (observation: WithoutServer<Observation>) => void;

/** What carries messages out: a process, or one of the SDK's HTTP transports. */
export interface Carrier {
  send(message: JsonObject, text: string, options: TransportSendOptions): Promise<void>;
  setProtocolVersion?(version: string): void;
  hasPerRequestStream?: boolean;
}

interface Pending {
  id: RequestId;
  call?: Call;
  /** Set for a request that does not come from the SDK's client. */
  onReply?(reply: JsonObject): void;
  /** Takes the reply that was found in stray output, unless a proper one has come since. */
  takeHeldReply?(): void;
  /** Lets go of its response stream, where the SDK's client would not. */
  stream?: AbortController;
  done(): void;
  fail(error: unknown): void;
}

/** The client keeps track of these itself. Other notifications skip its schemas, as they may come in floods. */
const FOR_THE_CLIENT = new Set(['notifications/cancelled', 'notifications/subscriptions/acknowledged']);
const MOST_REPLIES_ON_THEIR_WAY = 200;
/** Long enough for the trace to show how the server takes a cancellation. */
const CANCELLED_STREAM_MS = 1000;
/** Long enough for a reply to follow the log line that quotes it. */
const QUOTED_REPLY_MS = 100;
const QUIET_MS = 2000;
const QUIET_STEP_MS = 10;

/** The SDK drops a reply that is not exactly in shape, which would leave its call waiting. */
function wellFormedReply({ id = null, result, error }: JsonObject): JsonObject {
  if (error == null && (result === null || isJsonObject(result))) {
    const { _meta, ...rest } = objectOr(result);
    return { jsonrpc: '2.0', id, result: isJsonObject(_meta) ? objectOr(result) : rest };
  }
  const { code, message, data } = objectOr(error);
  const words = error == null ? messages.resultNotObject.en : (message ?? error);
  return {
    jsonrpc: '2.0',
    id,
    error: {
      code: Number.isSafeInteger(code) ? Number(code) : INTERNAL_ERROR,
      message: typeof words === 'string' ? words : stringifyJson(words),
      ...(data !== undefined && { data }),
    },
  };
}

/** Sits between a carrier and the SDK's client: reports every frame, and knows which call each belongs to. */
export class Wire {
  readonly observe: Observe;
  onNotification?: (method: string, params: JsonObject) => void;
  /** Set in 2026-07-28, where a result must say its type. One that does not is taken as complete. */
  onUntypedResult?: () => void;
  /** Why the carrier is gone, once it is. */
  failure: unknown;
  readonly #carrier: Carrier;
  readonly #pending = new Map<string, Pending>();
  readonly #causes = new Map<RequestId, Call>();
  readonly #failListeners: ((failure: unknown) => void)[] = [];
  #client?: Transport;
  #sending?: Call;
  #repliesOnTheirWay = 0;

  constructor(carrier: Carrier, observe: Observe) {
    this.#carrier = carrier;
    this.observe = observe;
  }

  /** A transport for one SDK client. Closing it leaves the carrier alone, so that another client can take over. */
  attach(): Transport {
    const client: Transport = {
      hasPerRequestStream: this.#carrier.hasPerRequestStream,
      setProtocolVersion: (version) => this.#carrier.setProtocolVersion?.(version),
      start: async () => {},
      send: (message, options) => this.send(message as JsonObject, options),
      close: async () => client.onclose?.(),
    };
    this.#client = client;
    return client;
  }

  /** Requests that `send` sends before it returns belong to this call. */
  onBehalfOf<Value>(call: Call, send: () => Value): Value {
    this.#sending = call;
    try {
      return send();
    } finally {
      this.#sending = undefined;
    }
  }

  isAwaited(id: RequestId): boolean {
    return this.#pending.has(String(id));
  }

  callOf(id: unknown): Call | undefined {
    return this.#pending.get(String(id))?.call;
  }

  /** The call on whose stream a server's request arrived, where the transport tells. */
  takeCause(id: RequestId): Call | undefined {
    const call = this.#causes.get(id);
    this.#causes.delete(id);
    return call;
  }

  /** For a request, settles only with its reply, so that a fault of the transport can still reach the sender. */
  send(message: JsonObject, options: TransportSendOptions = {}, onReply?: Pending['onReply']): Promise<void> {
    if (this.failure) return Promise.reject(this.failure);
    const text = stringifyJson(message);
    const cancelled = message.method === 'notifications/cancelled' ? objectOr(message.params).requestId : undefined;
    const call = this.#sending ?? this.callOf(cancelled);
    this.observe({ kind: 'frame', direction: 'out', text, message, callId: call?.options.callId });
    if (cancelled !== undefined) this.#forgetCancelled(String(cancelled));
    const { id } = message;
    if (message.method === undefined) return this.#sendReply(message, text, options);
    if (!isRequestId(id)) return this.#carrier.send(message, text, options);

    return new Promise((done, fail) => {
      const stream = this.#carrier.hasPerRequestStream && !options.requestSignal ? new AbortController() : undefined;
      const requestSignal = options.requestSignal ?? stream?.signal;
      this.#pending.set(String(id), { id, call, onReply, stream, done, fail });
      options.requestSignal?.addEventListener('abort', () => this.#abandon(id, 'cancelled'));
      const onRequestStreamEnd = () => {
        options.onRequestStreamEnd?.();
        this.failRequest(id, new PlugboardError('upstream', messages.streamEnded));
      };
      this.#carrier
        .send(message, text, { ...options, requestSignal, onRequestStreamEnd })
        .catch((e) => this.failRequest(id, e));
    });
  }

  /** Sends a request past the SDK's client, and gives the whole reply. */
  exchange(request: JsonObject, options?: TransportSendOptions): Promise<JsonObject> {
    return new Promise((resolve, reject) => this.send({ jsonrpc: '2.0', ...request }, options, resolve).catch(reject));
  }

  /** Takes text from the server, and gives the messages that it held. `stream` is the request that it came back on. */
  receive(text: string, stream?: RequestId, flaw?: ReplyFlaw): JsonObject[] {
    const received = parseMessages(text);
    const cause = this.callOf(stream);
    for (const message of received) {
      if (this.#refuseIfTooDeep(message, stream)) continue;
      const frame = received.length === 1 ? text : stringifyJson(message);
      const callId = (cause ?? this.#progressOf(message))?.options.callId;
      this.observe({ kind: 'frame', direction: 'in', text: frame, message, callId });
      if (typeof message.method === 'string') this.#receiveMethod(message.method, message, cause);
      else this.#receiveReply({ ...message, id: message.id ?? stream ?? null }, flaw);
    }
    return received;
  }

  /** Takes a message that was found in stray output. A reply there may be only a log, with the real one to follow. */
  receiveFromStray(text: string, flaw: ReplyFlaw): void {
    const [{ id, method } = {}] = parseMessages(text);
    const pending = method === undefined && isRequestId(id) && this.#pending.get(String(id));
    if (!pending) return void this.receive(text);
    if (pending.takeHeldReply) return;
    pending.takeHeldReply = () => {
      if (this.#pending.get(String(id)) === pending) this.receive(text, undefined, flaw);
    };
    setTimeout(pending.takeHeldReply, QUOTED_REPLY_MS);
  }

  /** Fails one request, or all when it is not known which. */
  failRequest(id: RequestId | undefined, error: unknown): void {
    const failed = id === undefined ? [...this.#pending.values()] : [this.#pending.get(String(id))];
    for (const pending of failed) {
      if (!pending) continue;
      pending.fail(error);
      this.#abandon(pending.id, 'unanswered');
    }
  }

  /** Resolves once the calls that are on their way have been answered or refused, or after a moment. */
  async quiet(): Promise<void> {
    const isBusy = () => [...this.#pending.values()].some(({ call }) => call);
    for (let waited = 0; waited < QUIET_MS && isBusy(); waited += QUIET_STEP_MS) await sleep(QUIET_STEP_MS);
  }

  onFail(listener: (failure: unknown) => void): void {
    if (this.failure) listener(this.failure);
    else this.#failListeners.push(listener);
  }

  /** The carrier is gone for good. */
  fail(failure: unknown): void {
    if (this.failure) return;
    this.failure = failure;
    for (const pending of [...this.#pending.values()]) pending.takeHeldReply?.();
    this.failRequest(undefined, failure);
    for (const listener of this.#failListeners) listener(failure);
    void this.#client?.close();
  }

  /** A server that asks faster than it takes replies would have them pile up, over HTTP with a socket each. */
  async #sendReply(message: JsonObject, text: string, options: TransportSendOptions): Promise<void> {
    if (this.#repliesOnTheirWay === MOST_REPLIES_ON_THEIR_WAY) {
      return this.fail(
        new ServerFailure({ code: 'request_flood', summary: messages.requestFlood, fix: messages.requestFloodFix }),
      );
    }
    this.#repliesOnTheirWay++;
    await this.#carrier.send(message, text, options).finally(() => this.#repliesOnTheirWay--);
  }

  #refuseIfTooDeep(message: JsonObject, stream: RequestId | undefined): boolean {
    const fault = depthFault(message);
    if (!fault) return false;
    this.observe({ kind: 'stdout', text: fault.message });
    if (message.method === undefined) this.failRequest(isRequestId(message.id) ? message.id : stream, fault);
    return true;
  }

  /** A server need not answer a cancelled request, and many then hold its stream open for good. */
  #forgetCancelled(id: string): void {
    const stream = this.#pending.get(id)?.stream;
    this.#pending.delete(id);
    if (stream) setTimeout(() => stream.abort(), CANCELLED_STREAM_MS).unref();
  }

  #abandon(requestId: RequestId, status: 'cancelled' | 'unanswered'): void {
    if (this.#pending.delete(String(requestId))) this.observe({ kind: 'abandoned', requestId, status });
  }

  #progressOf({ method, params }: JsonObject): Call | undefined {
    if (method !== 'notifications/progress') return undefined;
    const token = objectOr(params).progressToken;
    for (const { call } of this.#pending.values()) if (call?.progressToken === token) return call;
  }

  #receiveMethod(method: string, { id, params }: JsonObject, cause: Call | undefined): void {
    const message = { jsonrpc: '2.0', method, params: objectOr(params) };
    if (isRequestId(id)) {
      if (cause) this.#causes.set(id, cause);
      this.#client?.onmessage?.({ ...message, id } as JSONRPCMessage);
    } else if (FOR_THE_CLIENT.has(method)) this.#client?.onmessage?.(message as JSONRPCMessage);
    else this.onNotification?.(method, message.params);
  }

  #receiveReply(message: JsonObject, flaw: ReplyFlaw | undefined): void {
    const pending = isRequestId(message.id) && this.#pending.get(String(message.id));
    if (!pending) return;
    this.#pending.delete(String(message.id));
    if (pending.call) pending.call.flaw ??= flaw ?? replyFlaw(message);
    const reply = wellFormedReply(message);
    if (isJsonObject(reply.error) && pending.call && !pending.onReply) {
      // The SDK would rebuild the errors that it knows, turning -32002 into -32602 and dropping parts of `data`.
      pending.fail(errorFromServer(reply.error));
      return;
    }
    pending.done();
    if (this.onUntypedResult && isJsonObject(reply.result) && reply.result.resultType === undefined) {
      reply.result = { ...reply.result, resultType: 'complete' };
      this.onUntypedResult();
    }
    if (pending.onReply) pending.onReply(reply);
    else this.#client?.onmessage?.(reply as JSONRPCMessage);
  }
}
