import {
  type JSONRPCMessage,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { createFetch } from '../../config/network';
import type { RemoteLaunch } from '../../config/server-spec';
import { isPlugboardError } from '../../contract/errors';
import { stringifyJson } from '../../contract/json';
import {
  diagnoseRemote,
  droppedDiagnosis,
  type Exchange,
  forgottenDiagnosis,
  neverArrived,
  signInDiagnosis,
} from '../diagnosis/remote';
import { ServerFailure } from '../diagnosis/server-failure';
import { findings } from '../findings';
import type { Attempt, CreateClient, Link } from '../link';
import { within } from '../waiting';
import { Wire } from '../wire';
import { RECEIPT_ID } from './bodies';
import { wiredFetch } from './wired-fetch';

const GOODBYE_MS = 500;
/** What a server of the older transport answers to a POST at the address of its stream. */
const MAY_BE_SSE = new Set([400, 404, 405]);

/** The specification says 404, but many servers answer 400 and name the session. */
function isSessionGone({ hadSession = false, status, body = '' }: Exchange): boolean {
  return hadSession && (status === 404 || (status === 400 && /session|not initiali[sz]ed/i.test(body)));
}

/** One of the SDK's HTTP transports behind a wire. */
class Remote {
  readonly wire: Wire;
  /** The latest exchange that can explain a failure to connect. */
  last?: Exchange;
  connected = false;
  readonly #attempt: Attempt;
  readonly #launch: RemoteLaunch;
  readonly #kind: 'http' | 'sse';
  #transport?: Transport;
  #hadStream = false;

  constructor(attempt: Attempt, launch: RemoteLaunch, kind: 'http' | 'sse') {
    this.#attempt = attempt;
    this.#launch = launch;
    this.#kind = kind;
    this.wire = new Wire(
      {
        hasPerRequestStream: kind === 'http',
        setProtocolVersion: (version) => this.#transport?.setProtocolVersion?.(version),
        send: async (message, _, options) =>
          this.#transport?.send(message as JSONRPCMessage, options).catch((error) => {
            throw this.connected ? this.#explain(error) : error;
          }),
      },
      attempt.observe,
    );
  }

  async start(send: typeof fetch): Promise<void> {
    const [attempt, { wire }] = [this.#attempt, this];
    const onExchange = (exchange: Exchange) => this.#note(exchange);
    // Left alone, legacy SSE would reconnect into a session that has not shaken hands.
    const onStreamEnd = () => this.#kind === 'sse' && wire.fail(new ServerFailure(droppedDiagnosis, 'reconnect'));
    const wired = wiredFetch({ attempt, transport: this.#kind, wire, send, onExchange, onStreamEnd });
    const authorized = await attempt.context.authorizations.prepare(attempt.spec, wired);
    attempt.signal.throwIfAborted();
    const SdkTransport = this.#kind === 'http' ? StreamableHTTPClientTransport : SSEClientTransport;
    const { url, headers } = this.#launch;
    const transport: Transport = new SdkTransport(new URL(url), { ...authorized, requestInit: { headers } });
    // What is left for the transport to deliver is an error in the body of a refusal.
    transport.onmessage = (message) =>
      'id' in message && message.id !== RECEIPT_ID && wire.receive(stringifyJson(message));
    this.#transport = transport;
    attempt.defer(() => this.close());
    await transport.start();
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    const saysGoodbye = this.connected && !(this.wire.failure instanceof ServerFailure);
    this.#transport = undefined;
    this.connected = false;
    if (saysGoodbye && transport instanceof StreamableHTTPClientTransport) {
      await within(
        GOODBYE_MS,
        transport.terminateSession().catch(() => {}),
      );
    }
    await transport?.close();
  }

  /** Why connecting failed. */
  failure(error: unknown): ServerFailure {
    if (error instanceof UnauthorizedError) return new ServerFailure(signInDiagnosis(this.#attempt), 'sign_in');
    return new ServerFailure(diagnoseRemote(this.#attempt, this.#launch, this.last ?? {}, error));
  }

  #note(exchange: Exchange): void {
    const { method, status, error } = exchange;
    const isOptionalStream = method === 'GET' && this.#kind === 'http';
    if (!isOptionalStream && method !== 'DELETE') this.last = exchange;
    // A stream that was never granted says nothing about the server: it is optional.
    if (!isOptionalStream || !this.connected) return;
    if (status === 200) this.#hadStream = true;
    else if (this.#hadStream && (error || isSessionGone(exchange))) {
      this.wire.fail(new ServerFailure(droppedDiagnosis, 'reconnect'));
    }
  }

  /** The error for a request that failed on a live connection, which some faults end. */
  #explain(error: unknown): unknown {
    if (isPlugboardError(error)) return error;
    const refusal = error instanceof SdkHttpError ? { status: error.status, body: String(error.data.text ?? '') } : {};
    let failure: ServerFailure;
    if (error instanceof UnauthorizedError) failure = this.failure(error);
    else if (isSessionGone({ ...refusal, hadSession: this.#transport?.sessionId !== undefined })) {
      // Other requests are left to get their own refusals: only those show that a call has not run.
      return new ServerFailure(forgottenDiagnosis(refusal), 'new_session');
    } else {
      const exchange = this.last?.error === error || this.last?.status !== 200 ? this.last : undefined;
      const diagnosis = diagnoseRemote(this.#attempt, this.#launch, exchange ?? {}, error);
      if (!neverArrived(error)) return new ServerFailure(diagnosis);
      failure = new ServerFailure(diagnosis, 'reconnect');
    }
    this.wire.fail(failure);
    return failure;
  }
}

/** A legacy server may crash on `server/discover`, or never answer it. */
function mayBeTheProbe(error: unknown, last: Exchange | undefined): boolean {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  return (
    code === SdkErrorCode.RequestTimeout || (code === SdkErrorCode.EraNegotiationFailed && !neverArrived(last?.error))
  );
}

export async function connectRemote(attempt: Attempt, launch: RemoteLaunch, createClient: CreateClient): Promise<Link> {
  const send = createFetch(attempt.context.env, launch.caFile);

  async function connect(transport: 'http' | 'sse'): Promise<Link> {
    const remote = new Remote(attempt, launch, transport);
    const { wire } = remote;
    const open = async (legacy: boolean) => (await createClient(wire)).open(legacy ? { kind: 'legacy' } : undefined);
    try {
      await remote.start(send);
      const client = await open(transport === 'sse').catch((error) => {
        if (attempt.spec.protocolVersion || !mayBeTheProbe(error, remote.last)) throw error;
        return open(true);
      });
      remote.connected = true;
      return { transport, wire, client };
    } catch (error) {
      await remote.close();
      const failure = remote.failure(error);
      if (transport === 'sse' || launch.transport !== 'auto' || !MAY_BE_SSE.has(remote.last?.status ?? 0))
        throw failure;
      // If that fails too, the first answer is the one that explains why, unless it asks for a sign-in.
      return connect('sse').catch((second: ServerFailure) => {
        throw second.remedy === 'sign_in' ? second : failure;
      });
    }
  }

  const link = await connect(launch.transport === 'sse' ? 'sse' : 'http');
  if (link.transport === 'sse') attempt.onFinding(findings.legacySse);
  return link;
}
