import { isDeepStrictEqual } from 'node:util';
import type { ServerSpec } from '../config/launch/server-spec';
import type { OtherClient } from '../contract/clients';
import { PlugboardError } from '../contract/errors';
import { Changes } from '../store/open-store';
import type { Context, HubOptions } from './attempt';
import type { CallOptions } from './calls/call';
import { type CallOutcome, type CallRequest, notSent } from './calls/outcome';
import { Questions } from './calls/questions';
import { Connection } from './connection';
import type { Identity } from './identity';
import { messages } from './messages';
import { Authorizations } from './oauth/authorizations';
import type { Observe } from './wire';

/** All connections. */
export class Hub {
  readonly options: HubOptions;
  readonly questions: Questions;
  readonly authorizations: Authorizations;
  /** Hears how each `call` ended. */
  onOutcome?: (server: string, outcome: CallOutcome) => void;
  #connections = new Map<string, Connection>();
  readonly #leaving = new Set<Promise<void>>();
  readonly #lent = new Set<Connection>();
  /** By client: the same servers a second time, for the chats that act as it. */
  readonly #others = new Map<OtherClient, Hub>();
  readonly #lentHubs = new Set<Hub>();
  /** Set on a hub that reaches the servers of another a second time. */
  readonly #second?: { first: Hub; purpose: string };
  #closed = false;

  constructor(options: HubOptions, second?: { first: Hub; purpose: string }) {
    const first = second?.first;
    this.options = options;
    this.#second = second;
    this.questions =
      first && options.attended ? first.questions : new Questions(options.store.changes, options.attended);
    this.authorizations = first?.authorizations ?? new Authorizations(options, (name) => this.find(name)?.restart());
  }

  /** Makes the connections match these specs, leaving unchanged ones alone. */
  sync(specs: ServerSpec[], { lists = true } = {}): void {
    if (this.#closed) return;
    const { options, questions, authorizations } = this;
    const contextOf = (name: string): Context => ({
      ...options,
      questions,
      authorizations,
      lists,
      onTurn: (server, turn) => this.#passOn(server, turn),
      check: this.#second && { traceName: this.#second.first.#traceName(name, this.#second.purpose) },
    });
    const before = this.#connections;
    this.#connections = new Map(
      specs.map(({ name }) => [name, before.get(name) ?? new Connection(name, contextOf(name))]),
    );
    for (const [name, connection] of before) if (!this.#connections.has(name)) this.#dismiss(connection);
    for (const spec of specs) {
      const connection = this.connection(spec.name);
      if (!isDeepStrictEqual(connection.spec, spec)) connection.configure(spec);
    }
    for (const other of this.#others.values()) other.sync(specs);
    this.options.store.changes.publish('servers');
  }

  /**
   * The same servers, as another client connects to them. They start on first use, and then restart and stop with
   * the servers here. A command has only one hub, which acts as whatever client it was opened for.
   */
  as(client: OtherClient | null | undefined): Hub {
    if (!client || !this.options.attended || this.#closed) return this;
    const known = this.#others.get(client);
    if (known) return known;
    const other = new Hub({ ...this.options, actingAs: client }, { first: this, purpose: `as ${client}` });
    this.#others.set(client, other);
    other.sync(this.connections().flatMap(({ spec }) => spec ?? []));
    return other;
  }

  /** Ends the connections of `as`, but for those of these clients. */
  releaseOthers(kept: (OtherClient | null | undefined)[] = []): void {
    for (const [client, other] of this.#others) {
      if (kept.includes(client)) continue;
      this.#others.delete(client);
      this.#awaitLeaving(other.close());
    }
  }

  /**
   * Lends a check a connection of its own, so that what it does cannot hurt the one in use. The connection starts
   * at once, and has ended when this resolves.
   */
  async withOwnConnection<Value>(
    spec: ServerSpec,
    {
      purpose,
      observe,
      actingAs = this.options.actingAs,
      without,
    }: { purpose: string; observe?: Observe } & Pick<Identity, 'actingAs' | 'without'>,
    work: (connection: Connection) => Promise<Value>,
  ): Promise<Value> {
    const { options, questions, authorizations } = this;
    const check = { traceName: this.#traceName(spec.name, purpose), observe };
    const connection = new Connection(spec.name, {
      ...options,
      // The page does not show this connection, and would read every server again each time that it starts or stops.
      store: { ...options.store, changes: new Changes() },
      actingAs,
      without,
      questions,
      authorizations,
      lists: true,
      check,
    });
    this.#lent.add(connection);
    connection.configure(spec);
    try {
      return await work(connection);
    } finally {
      await connection.stop();
      this.#lent.delete(connection);
    }
  }

  /** The same for all of these servers at once. Nobody attends their connections, in the page as in a command. */
  async withOwnHub<Value>(
    specs: ServerSpec[],
    { purpose, ...changes }: { purpose: string } & Pick<HubOptions, 'actingAs' | 'amendCatalogue'>,
    work: (hub: Hub) => Promise<Value>,
  ): Promise<Value> {
    const hub = new Hub({ ...this.options, ...changes, attended: false }, { first: this, purpose });
    this.#lentHubs.add(hub);
    if (!this.#closed) hub.sync(specs);
    try {
      return await work(hub);
    } finally {
      await hub.close();
      this.#lentHubs.delete(hub);
    }
  }

  /** In file order. */
  connections(): Connection[] {
    return [...this.#connections.values()];
  }

  find(name: string): Connection | undefined {
    return this.#connections.get(name);
  }

  /** Throws if there is no such server. */
  connection(name: string): Connection {
    const connection = this.find(name);
    if (connection) return connection;
    throw this.#noSuchServer(name);
  }

  /** `Connection.call`, for a server that may not exist. */
  async call({ server, ...request }: CallRequest & { server: string }, options?: CallOptions): Promise<CallOutcome> {
    const outcome = (await this.find(server)?.call(request, options)) ?? notSent(this.#noSuchServer(server));
    this.onOutcome?.(server, outcome);
    return outcome;
  }

  /** Resolves once no server is connecting. */
  async settled(): Promise<void> {
    await Promise.all(this.connections().map((connection) => connection.settled()));
  }

  /** Resolves once every process has ended. */
  async close(): Promise<void> {
    this.releaseOthers();
    this.sync([]);
    this.#closed = true;
    for (const connection of this.#lent) this.#dismiss(connection);
    for (const hub of this.#lentHubs) this.#awaitLeaving(hub.close());
    await Promise.all(this.#leaving);
  }

  /** The trace pairs requests with replies by server, and two connections use the same ids. */
  #traceName(server: string, purpose: string): string {
    return this.find(server) ? `${server} (${purpose})` : server;
  }

  #noSuchServer(name: string): PlugboardError {
    return new PlugboardError('not_found', messages.noSuchServer(name, [...this.#connections.keys()]));
  }

  #dismiss(connection: Connection): void {
    this.#awaitLeaving(connection.stop());
  }

  #awaitLeaving(stopping: Promise<void>): void {
    const stopped = stopping.finally(() => this.#leaving.delete(stopped));
    this.#leaving.add(stopped);
  }

  #passOn(server: string, turn: 'start' | 'stop'): void {
    const spec = this.find(server)?.spec;
    for (const other of this.#others.values()) {
      const twin = other.find(server);
      if (twin && turn === 'stop') other.#dismiss(twin);
      else if (spec) twin?.configure(spec);
    }
  }
}
