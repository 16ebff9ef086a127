import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { errorInfo } from '../../contract/errors';
import { estimateTokens } from '../../contract/models/tokens';
import type { Catalogue, Finding } from '../../contract/servers/servers';
import { isJsonObject, type JsonObject, objectOr } from '../../contract/values/json';
import { findings } from '../findings';
import type { LiveServer } from '../live-server';
import { invalidHeader } from '../remote/param-headers';
import { areSameInSlices, mapInSlices, within } from '../waiting';
import { fetchList, LISTS, type Listing, type ListName } from './fetch-list';

const LIST_NAMES = Object.keys(LISTS) as ListName[];
const LIST_TIMEOUT_MS = 60_000;
const MOST_FINDINGS_PER_LIST = 100;
/** A server may announce changes without end, even because it is being listed. */
const RELOAD_PAUSE_MS = 100;
/** A slow list of resources or prompts does not keep the tools from being used. */
const OTHER_LISTS_WAIT_MS = 3000;
const MANY_TOOLS = 50;
const MANY_TOKENS = 20_000;

interface ListState {
  findings: Finding[];
  onLaterPages: Set<string>;
  loading?: Promise<void>;
  /** One more load, for changes announced during the present one. */
  queued?: Promise<void>;
  loaded?: boolean;
  /** When the `ttlMs` of one of its pages runs out. */
  expiresAt?: number;
  chained: number;
}

/** As a model gets a tool that needs no rewriting, so that this agrees with the figures in a chat. */
function tokensOf(server: string, { name, description, inputSchema }: JsonObject): number {
  const schema = { ...objectOr(inputSchema), $schema: undefined };
  return estimateTokens(JSON.stringify({ name: `mcp__${server}__${name}`, description, input_schema: schema }));
}

/** Finds what is wrong with a server's tools, and what they cost. A malformed tool stays, unless it must not. */
async function reviewTools(listing: Listing, server: LiveServer): Promise<Listing & { tokens: number }> {
  const { modern, mirrorsHeaders, attempt } = server;
  const found = [...listing.findings];
  const items: JsonObject[] = [];
  let tokens = 0;
  await mapInSlices(listing.items, (item) => {
    const { name, inputSchema, outputSchema } = item;
    const tool = String(name);
    if (objectOr(inputSchema).type !== 'object') found.push(findings.badSchema(tool, 'inputSchema'));
    // Only 2026-07-28 lets a result be something other than an object.
    const isOutputSchema = isJsonObject(outputSchema) && (modern || outputSchema.type === 'object');
    if (outputSchema !== undefined && !isOutputSchema) found.push(findings.badSchema(tool, 'outputSchema'));
    const header = mirrorsHeaders ? invalidHeader(inputSchema) : undefined;
    if (header !== undefined) found.push(findings.invalidHeader(tool, header));
    else {
      items.push(item);
      tokens += tokensOf(attempt.spec.name, item);
    }
  });
  if (items.length > MANY_TOOLS || tokens > MANY_TOKENS) found.unshift(findings.tooManyTools(items.length, tokens));
  return { ...listing, items, findings: found, tokens };
}

/** What a connected server offers, kept up to date. */
export class LiveCatalogue {
  /** Replaced, never changed, so that its identity and that of each list can key a cache. */
  current: Catalogue = { tools: [], resources: [], resourceTemplates: [], prompts: [] };
  toolTokens = 0;
  readonly #server: LiveServer;
  readonly #onChange: () => void;
  readonly #lists = Object.fromEntries(
    LIST_NAMES.map((name): [ListName, ListState] => [name, { findings: [], onLaterPages: new Set(), chained: 0 }]),
  ) as Record<ListName, ListState>;
  #tools = new Map<unknown, JsonObject>();

  constructor(server: LiveServer, onChange: () => void) {
    this.#server = server;
    this.#onChange = onChange;
  }

  get findings(): Finding[] {
    return LIST_NAMES.flatMap((name) => this.#lists[name].findings);
  }

  onLaterPages(name: ListName): ReadonlySet<string> {
    return this.#lists[name].onLaterPages;
  }

  /** A tool's definition, if the tools have been listed. */
  tool(name: string): JsonObject | undefined {
    return this.#tools.get(name);
  }

  async lookUpTool(name: string): Promise<JsonObject | undefined> {
    if (!this.#lists.tools.loaded) await this.reload('tools');
    return this.tool(name);
  }

  async loadFirst(): Promise<void> {
    const all = this.reloadAll();
    await this.#lists.tools.loading;
    await within(OTHER_LISTS_WAIT_MS, all);
    // Many servers add tools as soon as they know the client.
    await within(OTHER_LISTS_WAIT_MS, this.caughtUp(['tools']));
  }

  async reloadAll(): Promise<void> {
    await Promise.all(LIST_NAMES.map((name) => this.reload(name)));
  }

  /** Takes a `list_changed` notification. A list that nobody has asked for stays unread. */
  changed(capability: string): void {
    for (const name of LIST_NAMES) {
      const { loaded, loading } = this.#lists[name];
      if (LISTS[name].capability === capability && (loaded || loading)) void this.reload(name);
    }
  }

  hasExpired(name: ListName): boolean {
    const { loading, expiresAt = Number.POSITIVE_INFINITY } = this.#lists[name];
    return !loading && expiresAt <= Date.now();
  }

  /** Resolves once every change announced so far has been read. */
  async caughtUp(names = LIST_NAMES): Promise<void> {
    await Promise.all(names.map((name) => this.#lists[name].queued ?? this.#lists[name].loading));
  }

  reload(name: ListName): Promise<void> {
    const list = this.#lists[name];
    if (!list.loading && !list.queued) {
      list.chained = 0;
      return this.#begin(name);
    }
    list.queued ??= Promise.resolve(list.loading).then(async () => {
      if (list.chained++ > 1) await sleep(Math.min(RELOAD_PAUSE_MS * list.chained, 2000), undefined, { ref: false });
      list.queued = undefined;
      return this.#begin(name);
    });
    return list.queued;
  }

  #begin(name: ListName): Promise<void> {
    const list = this.#lists[name];
    const failed = (error: unknown) => {
      list.findings = [findings.listFailed(LISTS[name].method, errorInfo(error).text)];
      this.#onChange();
    };
    list.loading = this.#load(name)
      .catch(failed)
      .finally(() => {
        list.loading = undefined;
        list.loaded = true;
      });
    return list.loading;
  }

  async #load(name: ListName): Promise<void> {
    const server = this.#server;
    if (!server.capabilities[LISTS[name].capability]) return;
    const list = this.#lists[name];
    let expiresAt = Number.POSITIVE_INFINITY;
    let listing = await fetchList(name, server.modern, async (method, params) => {
      const page = await server.run({ timeoutMs: LIST_TIMEOUT_MS }, (call) => server.send(call, method, params));
      expiresAt = Math.min(expiresAt, Date.now() + (Number(page.ttlMs) || 0));
      return page;
    });
    list.expiresAt = listing.failed ? 0 : expiresAt;
    // An old list is more use than part of a new one.
    if (listing.failed && list.loaded)
      listing = { ...listing, items: this.current[name] as JsonObject[], onLaterPages: list.onLaterPages };
    const reviewed = name === 'tools' ? await reviewTools(listing, server) : undefined;
    listing = reviewed ?? listing;
    const isSame =
      listing.onLaterPages.size === list.onLaterPages.size &&
      (await areSameInSlices<unknown>(listing.items, this.current[name], isDeepStrictEqual));
    if (reviewed) {
      this.toolTokens = reviewed.tokens;
      this.#tools = new Map(reviewed.items.map((tool) => [tool.name, tool]));
    }
    const found = listing.findings.slice(0, MOST_FINDINGS_PER_LIST);
    if (isSame && isDeepStrictEqual(found, list.findings)) return;
    list.findings = found;
    list.onLaterPages = listing.onLaterPages;
    if (!isSame) this.current = { ...this.current, [name]: listing.items };
    this.#onChange();
  }
}
