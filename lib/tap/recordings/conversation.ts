import type { Declaration } from '../../contract/recordings';
import type { Catalogue, Finding } from '../../contract/servers/servers';
import { isJsonObject, type Json, type JsonObject, objectOr } from '../../contract/values/json';
import { shorten } from '../../contract/values/shorten';
import { checkOutput } from '../../mcp/calls/check-output';
import { emptyResult, isInputRefused, refusedResult, unlistedParameters } from '../../mcp/calls/result-faults';
import { textsOf } from '../../mcp/calls/text-and-data';
import { findings as serverFindings } from '../../mcp/findings';
import { errorFromServer } from '../../mcp/json-rpc';
import { messages as serverMessages } from '../../mcp/messages';
import { findings } from '../messages';
import { isHandshake, isRequest, LISTS, metaOf } from '../protocol';
import { Breakdown } from './breakdown';
import type { Frame, ReadEvent } from './reader';

const LONGEST_NAME = 200;
const MOST_FINDINGS = 100;
const MOST_WAITING = 1000;
const MOST_LISTED = 100_000;
const MISSING_CAPABILITY = -32021;
const LIST_CHANGED = /^notifications\/(tools|prompts|resources)\/list_changed$/;
const NEEDED_CAPABILITY = new Map([
  ['sampling/createMessage', 'sampling'],
  ['elicitation/create', 'elicitation'],
  ['roots/list', 'roots'],
]);
/** How the TypeScript SDK fails a question for which the client declared no capability. */
const NOT_SUPPORTED = /Client does not support (?:(form|url|URL) |listing )?(elicitation|sampling|roots)( tools)?/;

const nameOr = (value: Json | undefined) => (typeof value === 'string' ? shorten(value, LONGEST_NAME) : undefined);

function declare(side: Declaration, info?: Json, protocolVersion?: Json, capabilities?: Json): void {
  side.name = nameOr(objectOr(info).name) ?? side.name;
  side.version = nameOr(objectOr(info).version) ?? side.version;
  side.protocolVersion = nameOr(protocolVersion) ?? side.protocolVersion;
  if (isJsonObject(capabilities)) side.capabilities = capabilities;
}

/** What a question needs that the client did not declare. An `elicitation` that names no mode means forms. */
function lackedFor({ method, params }: JsonObject, declared: JsonObject): string | undefined {
  const needed = NEEDED_CAPABILITY.get(String(method));
  if (!needed || !declared[needed]) return needed;
  const [parts, { mode, tools }] = [objectOr(declared[needed]), objectOr(params)];
  if (needed === 'sampling' && tools && !parts.tools) return 'sampling.tools';
  if (needed !== 'elicitation') return undefined;
  if (mode === 'url') return parts.url ? undefined : 'elicitation.url';
  return parts.url && !parts.form ? 'elicitation.form' : undefined;
}

/** What a reply says went wrong, as a tool's error or as the protocol's. */
function failureIn({ result, error }: JsonObject): string | undefined {
  const said = objectOr(result).isError === true ? textsOf(objectOr(result))[0] : objectOr(error).message;
  return typeof said === 'string' ? said : undefined;
}

/** The question that a server's SDK would not send, going by the failure that it gave in its place. */
export function withheldQuestion(reply: JsonObject): JsonObject | undefined {
  const [, mode, capability, tools] = NOT_SUPPORTED.exec(failureIn(reply) ?? '') ?? [];
  const [method] = [...NEEDED_CAPABILITY].find(([, needed]) => needed === capability) ?? [];
  return method ? { method, params: { mode: mode?.toLowerCase() ?? 'form', tools: !!tools } } : undefined;
}

/** What the two sides of a recording said of themselves, what the client was offered, and where they do not fit. */
export class Conversation {
  readonly declared: { client: Declaration; server: Declaration } = { client: {}, server: {} };
  readonly catalogue: Catalogue = { tools: [], resources: [], resourceTemplates: [], prompts: [] };
  instructions?: string;
  /** The names of the tools that were not on the list's first page. */
  onLaterPages = new Set<string>();
  #hasUnreadPage = false;
  readonly #breakdown = new Breakdown();
  readonly #findings = new Map<string, Finding>();
  /** The client's handshakes and requests for lists that await their replies. */
  readonly #asked = new Map<string, JsonObject>();
  /** The kinds of list that the client has asked for, and whether a change was announced since. */
  readonly #isOutdated = new Map<string, boolean>();
  /** By method, while the latest reply to it holds no list. */
  readonly #failedLists = new Map<string, Finding>();
  /** By tool. */
  readonly #outputSchemas = new Map<string, Json>();

  get findings(): Finding[] {
    const outdated = [...this.#isOutdated].flatMap(([list, is]) => (is ? findings.notListedAgain(list) : []));
    const unread = this.#hasUnreadPage ? [findings.pagesUnread] : [];
    return [
      ...this.#breakdown.findings,
      ...this.#failedLists.values(),
      ...this.#findings.values(),
      ...unread,
      ...outdated,
    ];
  }

  /** `tool` is the one that the event is part of a call to. */
  note(event: ReadEvent, tool?: string): void {
    if (event.kind === 'frame' && event.view) return;
    this.#breakdown.note(event);
    if (event.kind === 'frame') {
      if (event.direction === 'out') this.#fromClient(event);
      else this.#fromServer(event, tool);
    } else if (event.kind === 'stdout') this.#add(serverFindings.strayOutput(shorten(event.text, 120)));
    else if (event.kind === 'outdated') this.#isOutdated.set(event.list, true);
    else if (event.kind === 'lifecycle' && event.phase === 'closed') this.#checkEnd();
    else if (event.kind === 'gap') {
      this.#add(findings.gap);
      // The client may have listed again in what is missing.
      this.#hasUnreadPage = false;
      this.#failedLists.clear();
      this.#asked.clear();
      for (const list of this.#isOutdated.keys()) this.#isOutdated.set(list, false);
    } else if (event.kind === 'definitions') Object.assign(this.catalogue, event.definitions);
  }

  /** Takes the reply that ended a call to the tool, and says whether it has a fault. */
  noteOutcome(reply: JsonObject, tool: string): boolean {
    const faults = this.#faultsIn(reply, tool).filter((fault) => fault !== undefined);
    for (const fault of faults) this.#add(fault);
    return faults.length > 0;
  }

  /** The first of a kind about one subject is kept. */
  #add(finding: Finding, subject = finding.tool): void {
    const name = `${finding.code} ${subject}`;
    if (!this.#findings.has(name) && this.#findings.size < MOST_FINDINGS) this.#findings.set(name, finding);
  }

  #fromClient({ message, scope }: Frame): void {
    if (!isRequest(message)) return;
    const { id, method } = message;
    const params = objectOr(message.params);
    const { client } = this.declared;
    if (method === 'initialize') declare(client, params.clientInfo, params.protocolVersion, params.capabilities);
    else if (metaOf(params, 'protocolVersion'))
      declare(client, ...['clientInfo', 'protocolVersion', 'clientCapabilities'].map((name) => metaOf(params, name)));
    const list = LISTS.get(method);
    if (list?.field === 'tools') this.#hasUnreadPage = false;
    if (list && list.field === list.capability) this.#isOutdated.set(list.capability, false);
    if ((list || isHandshake(method)) && this.#asked.size < MOST_WAITING) this.#asked.set(`${scope} ${id}`, message);
  }

  #fromServer({ message, scope, byTap }: Frame, tool: string | undefined): void {
    if (message.method !== undefined) {
      const changed = LIST_CHANGED.exec(String(message.method))?.[1];
      if (changed && this.#isOutdated.has(changed)) this.#isOutdated.set(changed, true);
      if (isRequest(message)) this.#checkQuestion(message, tool);
      return;
    }
    const [result, error] = [objectOr(message.result), objectOr(message.error)];
    for (const question of Object.values(objectOr(result.inputRequests))) this.#checkQuestion(objectOr(question), tool);
    const withheld = withheldQuestion(message);
    if (withheld) this.#checkQuestion(withheld, tool);
    if (error.code === MISSING_CAPABILITY) {
      for (const capability of Object.keys(objectOr(objectOr(error.data).requiredCapabilities)))
        this.#lacks(shorten(capability, LONGEST_NAME), tool);
    }
    const request = this.#asked.get(`${scope} ${message.id}`);
    if (!request) return;
    this.#asked.delete(`${scope} ${message.id}`);
    const list = LISTS.get(request.method);
    // A change that was announced while the request was on its way is in this reply.
    if (list && list.field === list.capability && message.result) this.#isOutdated.set(list.capability, false);
    // The tap answers only for a server that is down, which has a finding of its own.
    if (list && !byTap) this.#checkList(String(request.method), list, message);
    if (list) this.#noteList(list.field, request, result);
    else if (message.result) {
      const version = result.protocolVersion ?? metaOf(request.params, 'protocolVersion');
      declare(this.declared.server, result.serverInfo ?? metaOf(result, 'serverInfo'), version, result.capabilities);
      if (typeof result.instructions === 'string') this.instructions = result.instructions;
    } else if (request.method === 'initialize')
      this.#add(findings.handshakeRefused(shorten(String(error.message), 2 * LONGEST_NAME)));
  }

  #checkEnd(): void {
    const awaitsTools = [...this.#asked.values()].some(({ method }) => method === 'tools/list');
    const isExplained = this.#breakdown.findings.length > 0 || this.#failedLists.has('tools/list');
    if (awaitsTools && this.catalogue.tools.length === 0 && !isExplained) this.#add(findings.toolsUnanswered);
  }

  #checkList(method: string, list: { field: string; capability: string }, { result, error }: JsonObject): void {
    // Some clients ask for lists that the server has not declared.
    const { capabilities } = this.declared.server;
    if (capabilities && !capabilities[list.capability]) return;
    if (Array.isArray(objectOr(result)[list.field])) this.#failedLists.delete(method);
    else {
      const reason = error ? errorFromServer(error).text : serverMessages.noArray(list.field);
      this.#failedLists.set(method, serverFindings.listFailed(method, reason));
    }
  }

  #noteList(field: keyof Catalogue, request: JsonObject, { [field]: page, nextCursor }: JsonObject): void {
    if (!Array.isArray(page)) return;
    const isFirst = objectOr(request.params).cursor === undefined;
    const [earlier, items]: [unknown[], JsonObject[]] = [
      isFirst ? [] : this.catalogue[field],
      page.filter(isJsonObject),
    ];
    if (field === 'tools') this.#hasUnreadPage = !!nextCursor;
    if (earlier.length >= MOST_LISTED) return;
    this.catalogue[field] = earlier.concat(items) as never;
    if (field !== 'tools') return;
    if (isFirst) {
      this.onLaterPages = new Set();
      this.#outputSchemas.clear();
    }
    for (const { name, outputSchema } of items) {
      if (!isFirst) this.onLaterPages.add(String(name));
      if (outputSchema) this.#outputSchemas.set(String(name), outputSchema);
    }
  }

  #faultsIn(reply: JsonObject, tool: string): (Finding | undefined)[] {
    const [result, failure] = [objectOr(reply.result), failureIn(reply)];
    if (failure !== undefined) {
      const refusing = isInputRefused(failure) && this.catalogue.tools.find(({ name }) => name === tool);
      return [refusing ? unlistedParameters(refusing as JsonObject) : refusedResult(tool, failure)];
    }
    // The recorded client may well have taken a result that the next one refuses.
    const schema = this.#isOutdated.get('tools') ? undefined : this.#outputSchemas.get(tool);
    const isAnswer = !result.isError && (result.content ?? result.structuredContent) !== undefined;
    return [emptyResult(tool, result), schema && isAnswer ? checkOutput(tool, schema, result) : undefined];
  }

  #checkQuestion(question: JsonObject, tool: string | undefined): void {
    const { capabilities } = this.declared.client;
    const lacked = capabilities && lackedFor(question, capabilities);
    if (lacked) this.#lacks(lacked, tool);
  }

  #lacks(capability: string, tool: string | undefined): void {
    this.#add(findings.missingCapability(capability, tool), `${capability} ${tool}`);
  }
}
