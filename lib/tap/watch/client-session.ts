import { isJsonObject, isSameJson, type Json, type JsonObject, objectOr } from '../../contract/values/json';
import { INTERNAL_ERROR, METHOD_NOT_FOUND } from '../../mcp/json-rpc';
import { isHandshake, LISTS, META, metaOf } from '../protocol';

const CAPABILITIES = ['tools', 'prompts', 'resources'] as const;
export type ListKind = (typeof CAPABILITIES)[number];

export const LISTEN = 'subscriptions/listen';
export const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged';

type Ask = (method: string, params?: JsonObject) => Promise<JsonObject | undefined>;

interface Listen {
  request: JsonObject;
  isAcknowledged: boolean;
}

/** A page of a list as the client knows it, or has been told that it changed to. */
interface Page {
  method: string;
  cursor?: Json;
  result?: JsonObject;
}

const notification = (method: string, params?: JsonObject): JsonObject => ({
  jsonrpc: '2.0',
  method,
  ...(params && { params }),
});
const forListen = ({ id = null }: JsonObject) => ({ _meta: { [`${META}subscriptionId`]: id } });
const filterOf = ({ params }: JsonObject) => objectOr(objectOr(params).notifications);

/** What the client has set up with its server and learnt from it: all that a new process must be told or compared with. */
export class ClientSession {
  /** The client has sent `notifications/initialized`. */
  isInitialized = false;
  /** The open requests for notifications of 2026-07-28, by their ids. */
  readonly listens = new Map<string, Listen>();
  #initialize?: JsonObject;
  /** What each request of 2026-07-28 says in place of a handshake. */
  #envelope?: JsonObject;
  #level?: JsonObject;
  readonly #subscribed = new Set<string>();
  readonly #pages = new Map<string, Page>();

  /** Notes what a request has achieved, and gives its reply as the client is to get it. */
  noteReply(request: JsonObject, reply: JsonObject): JsonObject {
    const { method } = request;
    const params = objectOr(request.params);
    const result = isJsonObject(reply.result) ? reply.result : undefined;
    if (LISTS.has(method)) this.#notePage({ method: String(method), cursor: params.cursor, result });
    if (!result) return reply;
    if (metaOf(params, 'protocolVersion')) {
      this.#envelope = Object.fromEntries(
        Object.entries(objectOr(params._meta)).filter(([name]) => name.startsWith(META)),
      );
    }
    if (method === 'initialize') [this.#initialize, this.#envelope] = [params, undefined];
    else if (method === 'logging/setLevel') this.#level = { level: params.level ?? null };
    else if (method === 'resources/subscribe') this.#subscribed.add(String(params.uri));
    else if (method === 'resources/unsubscribe') this.#subscribed.delete(String(params.uri));
    if (!isHandshake(method)) return reply;

    // Clients listen for changes only if they are promised, and the tap announces them whether or not the server does.
    const capabilities = { ...objectOr(result.capabilities) };
    for (const kind of CAPABILITIES) {
      if (capabilities[kind]) capabilities[kind] = { ...objectOr(capabilities[kind]), listChanged: true };
    }
    return isSameJson(capabilities, result.capabilities) ? reply : { ...reply, result: { ...result, capabilities } };
  }

  /** The one acknowledgement that the client gets for a listen, however many processes serve it. */
  acknowledge(id: Json | undefined, honoured: JsonObject = {}): JsonObject | undefined {
    const listen = this.listens.get(String(id));
    if (!listen || listen.isAcknowledged) return undefined;
    listen.isAcknowledged = true;
    const lists = Object.entries(filterOf(listen.request)).filter(([name, is]) => name.endsWith('ListChanged') && is);
    return notification(ACKNOWLEDGED, {
      notifications: { ...honoured, ...Object.fromEntries(lists) },
      ...forListen(listen.request),
    });
  }

  /** Brings a new process to where the last one was. Gives the reason if it refuses the handshake. */
  async restore(ask: Ask, send: (message: JsonObject) => void): Promise<string | undefined> {
    if (this.#initialize) {
      const reply = await ask('initialize', this.#initialize);
      if (!reply?.result) return String(objectOr(reply?.error).message ?? 'no answer');
      if (this.isInitialized) send(notification('notifications/initialized'));
      await Promise.all([
        this.#level && ask('logging/setLevel', this.#level),
        ...[...this.#subscribed].map((uri) => ask('resources/subscribe', { uri })),
      ]);
    } else if (this.#envelope && !(await ask('server/discover', { _meta: this.#envelope }))) {
      // There is no handshake to repeat, but a call must not go to a process that is about to fail its start.
      return 'no answer';
    }
    for (const { request } of this.listens.values()) send(request);
    return undefined;
  }

  /** Asks a new process for each list that the client has seen, and gives the kinds that differ. */
  async changedLists(ask: Ask): Promise<Set<ListKind>> {
    const changed = new Set<ListKind>();
    const compare = async (page: Page) => {
      const { method, cursor } = page;
      const list = LISTS.get(method);
      const reply = await ask(method, {
        ...(cursor !== undefined && { cursor }),
        ...(this.#envelope && { _meta: this.#envelope }),
      });
      if (!reply || !list) return;
      const result = isJsonObject(reply.result) ? reply.result : undefined;
      if ([list.field, 'nextCursor'].some((field) => !isSameJson(result?.[field], page.result?.[field])))
        changed.add(list.capability);
      page.result = result;
    };
    await Promise.all([...this.#pages.values()].map(compare));
    return changed;
  }

  /** From 2026-07-28 a change goes only to those listens that asked for it. */
  announcements(kind: ListKind): JsonObject[] {
    const method = `notifications/${kind}/list_changed`;
    if (this.#initialize) return [notification(method)];
    return [...this.listens.values()]
      .filter(({ request }) => filterOf(request)[`${kind}ListChanged`])
      .map(({ request }) => notification(method, forListen(request)));
  }

  /**
   * The tap's own answer while there is no server. A client drops a server that fails its handshake or its list of
   * tools, and would then never see it mended, so those two succeed.
   */
  standIn(request: JsonObject, cause: string): JsonObject {
    const { id = null, method } = request;
    const params = objectOr(request.params);
    const isModern = metaOf(params, 'protocolVersion') !== undefined;
    const answer = (result: JsonObject) => ({
      jsonrpc: '2.0',
      id,
      result: isModern ? { resultType: 'complete', ...result } : result,
    });
    if (method === 'ping') return answer({});
    // Every client shows the model a tool's error, and not all show it an error of the protocol.
    if (method === 'tools/call') return answer({ content: [{ type: 'text', text: cause }], isError: true });
    if (method === 'initialize') {
      const { protocolVersion = null } = params;
      const serverInfo = { name: 'plugboard-tap', version: '0' };
      return this.noteReply(
        request,
        answer({ protocolVersion, capabilities: { tools: {} }, serverInfo, instructions: cause }),
      );
    }
    const list = LISTS.get(method);
    if (list) {
      const known = this.#pages.get(`${method} ${params.cursor}`)?.result;
      const empty = { [list.field]: [], ...(isModern && { ttlMs: 0, cacheScope: 'private' }) };
      return known ? answer(known) : this.noteReply(request, answer(empty));
    }
    // Which era the server speaks is not known, and most speak the older. This code makes a client fall back to it.
    const code = method === 'server/discover' ? METHOD_NOT_FOUND : INTERNAL_ERROR;
    return { jsonrpc: '2.0', id, error: { code, message: cause } };
  }

  #notePage(page: Page): void {
    if (page.cursor === undefined) {
      for (const [name, { method }] of this.#pages) if (method === page.method) this.#pages.delete(name);
    }
    this.#pages.set(`${page.method} ${page.cursor}`, page);
  }
}
