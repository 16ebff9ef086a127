import { setTimeout as sleep } from 'node:timers/promises';
import { type Prompt, specTypeSchemas } from '@modelcontextprotocol/client';
import type { Finding } from '../../contract/servers/servers';
import { verbatim } from '../../contract/text';
import { type JsonObject, objectOr, withPlainNumbers } from '../../contract/values/json';
import type { CallOutcome, CallRequest } from '../../mcp/calls/outcome';
import { LISTS } from '../../mcp/catalogue/fetch-list';
import type { Connection } from '../../mcp/connection';
import { describe } from '../../mcp/diagnosis/server-failure';
import { METHOD_NOT_FOUND } from '../../mcp/json-rpc';
import { unlessAborted } from '../../mcp/waiting';
import { unhandledException } from '../exceptions';
import { malformedPrompt } from '../schema-issues';
import { behaviourFindings as findings } from './behaviour-findings';

/** For what a server should answer at once. */
export const ANSWER_MS = 5000;
const EXIT_MS = 3000;
const EXIT_POLL_MS = 10;
/** A server that dies just after a reply is given time to, so that the next request is not blamed. */
const SETTLE_MS = 20;
const MOST_RESOURCES_READ = 20;
const MOST_PROMPTS_GOT = 20;
const MOST_SETBACKS = 2;
/** It passes for a number as well as for a name. */
const PROMPT_ARGUMENT = '1';
const UNKNOWN_METHOD = 'plugboard/unknown';
const RESOURCE_NOT_FOUND = -32002;

type Reply = CallOutcome & { crash?: Finding };

/** Asks a server what any client might, and calls no tool. It may bring the server down, and then restarts it. */
export class BehaviourCheck {
  readonly #connection: Connection;
  readonly #signal: AbortSignal;
  #mayBeStuck = false;

  constructor(connection: Connection, signal: AbortSignal) {
    this.#connection = connection;
    this.#signal = signal;
  }

  async *run(): AsyncGenerator<Finding> {
    const { modern, capabilities = {} } = this.#connection.details();
    const uris = this.#connection.catalogue.resources.map(({ uri }) => uri).filter((uri) => URL.canParse(uri));
    const { prompts } = this.#connection.catalogue;
    if (!modern) yield* this.#ping();
    yield* this.#unknownMethod();
    for (const list of ['tools', 'resources', 'prompts'] as const) {
      if (capabilities[list]) yield* this.#badCursor(LISTS[list].method);
    }
    yield* this.#resources(uris);
    yield* this.#prompts(prompts.slice(0, MOST_PROMPTS_GOT));
  }

  /** This ends the connection, so it comes last. */
  async *endOfInput(): AsyncGenerator<Finding> {
    if (!(await this.isUp())) return;
    this.#connection.endInput();
    const deadline = performance.now() + EXIT_MS;
    while (this.#connection.status === 'connected') {
      if (performance.now() > deadline) return yield findings.outlivesInput(EXIT_MS / 1000);
      await sleep(EXIT_POLL_MS, undefined, { signal: this.#signal });
    }
  }

  /** Starts the server again if an earlier check brought it down, or may have left it stuck. */
  async isUp(): Promise<boolean> {
    if (this.#mayBeStuck || this.#connection.status !== 'connected') this.#connection.restart();
    this.#mayBeStuck = false;
    await unlessAborted(this.#connection.settled(), this.#signal);
    return this.#connection.status === 'connected';
  }

  async #ask(request: CallRequest, subject: string): Promise<Reply | undefined> {
    const [connection, signal] = [this.#connection, this.#signal];
    if (!(await this.isUp())) return undefined;
    const outcome = await connection.call(request, { signal, timeoutMs: ANSWER_MS, unattended: true });
    await sleep(SETTLE_MS, undefined, { signal });
    this.#mayBeStuck = outcome.status === 'timeout' && request.name !== 'ping';
    // A remote server's death shows as a cut connection, and is certain only once the next request is refused.
    if (outcome.status === 'failed') await connection.ping({ signal, timeoutMs: ANSWER_MS }).catch(() => {});
    const { status, diagnosis } = connection.summary();
    if (status !== 'failed' || !diagnosis) return outcome;
    return { ...outcome, crash: findings.crash(subject, describe({ ...diagnosis, fix: undefined })) };
  }

  #send(method: string, subject = method, params?: JsonObject): Promise<Reply | undefined> {
    return this.#ask({ kind: 'raw', name: method, arguments: params }, subject);
  }

  async *#ping(): AsyncGenerator<Finding> {
    let reply = await this.#send('ping');
    // A server may be busy loading something just after its start.
    if (reply?.status === 'timeout') reply = await this.#send('ping');
    if (reply?.crash) yield reply.crash;
    else if (reply?.status === 'timeout') yield findings.pingUnanswered((2 * ANSWER_MS) / 1000);
    else if (reply?.error) yield findings.pingRefused(reply.error.text, reply.rpcError ? 'error' : 'warning');
  }

  async *#unknownMethod(): AsyncGenerator<Finding> {
    const reply = await this.#send(UNKNOWN_METHOD);
    if (reply?.crash) yield findings.diesOfUnknownMethod(reply.crash.summary);
    else if (reply?.status === 'timeout') yield findings.ignoresUnknownMethod(ANSWER_MS / 1000);
    else if (reply?.result) yield findings.acceptsUnknownMethod;
  }

  async *#badCursor(method: string): AsyncGenerator<Finding> {
    const subject = `${method} (cursor: "unknown")`;
    const first = await this.#send(method);
    if (!first?.result) return;
    const reply = await this.#send(method, subject, { cursor: 'unknown' });
    const fault = reply && this.#faultIn(reply, subject);
    if (fault) yield fault;
    else if (reply?.status === 'timeout') yield findings.unanswered(subject, ANSWER_MS / 1000, 'error');
    // A list with one page has no cursors, and may ignore any.
    else if (reply?.result && first.result.nextCursor) yield findings.acceptsBadCursor(method);
  }

  async *#resources(uris: string[]): AsyncGenerator<Finding> {
    const step = Math.ceil(uris.length / MOST_RESOURCES_READ);
    const sample = uris.filter((_, position) => position % step === 0);
    let [read, setbacks] = [0, 0];
    for (const uri of sample) {
      const subject = `resources/read (${uri})`;
      const reply = setbacks < MOST_SETBACKS && (await this.#ask({ kind: 'resource', name: uri }, subject));
      if (!reply) break;
      read++;
      if (reply.crash || reply.status === 'timeout') setbacks++;
      const fault = this.#faultIn(reply, subject) ?? readFault(uri, subject, reply);
      if (fault) yield fault;
    }
    if (read < uris.length) yield findings.someResourcesRead(read, uris.length);
  }

  /** Each gets only the arguments that it requires. Their values are made up, so a refusal is no finding. */
  async *#prompts(prompts: Prompt[]): AsyncGenerator<Finding> {
    let setbacks = 0;
    for (const { name, arguments: declared } of prompts) {
      const required = Array.isArray(declared) ? declared.filter((argument) => argument?.required) : [];
      const values = Object.fromEntries(required.map((argument) => [argument.name, PROMPT_ARGUMENT]));
      const subject = `prompts/get (${name} ${JSON.stringify(values)})`;
      const reply = setbacks < MOST_SETBACKS && (await this.#ask({ kind: 'prompt', name, arguments: values }, subject));
      if (!reply) break;
      if (reply.crash || reply.status === 'timeout') setbacks++;
      const fault = this.#faultIn(reply, subject, required.length > 0);
      const malformed = reply.result && malformedPrompt(reply.result);
      if (fault) yield fault;
      else if (reply.status === 'timeout') yield findings.unanswered(subject, ANSWER_MS / 1000, 'warning');
      else if (malformed) yield findings.malformedPrompt(name, malformed);
    }
  }

  #faultIn({ crash, rpcError, stderr }: Reply, subject: string, isMadeUp = false): Finding | undefined {
    const exception = rpcError && unhandledException({ reply: rpcError.message, isError: true, stderr });
    if (crash || !exception) return crash;
    // A server that withholds its reasons says the same of a made-up value that it rightly refused.
    const isCertain = exception.kind === 'passed_on' || (exception.kind === 'withheld' && !isMadeUp);
    return findings.exception(subject, exception.line, isCertain ? 'error' : 'warning');
  }
}

function readFault(uri: string, subject: string, { status, error, rpcError, result }: Reply): Finding | undefined {
  if (status === 'timeout') return findings.unanswered(subject, ANSWER_MS / 1000, 'warning');
  if (error) {
    // Any other reason, such as a missing key or network, may lie outside the server.
    const isUnknown =
      [METHOD_NOT_FOUND, RESOURCE_NOT_FOUND].includes(rpcError?.code ?? 0) ||
      /\bresource (?:\S+ )?not found|\bunknown resource/i.test(rpcError?.message ?? '');
    return findings.unreadableResource(uri, rpcError ? verbatim(rpcError.message) : error.text, isUnknown);
  }
  // Checking a large blob's base64 would hold the process.
  const isContents = (item: unknown) => {
    const { blob, ...rest } = objectOr(item);
    const light = withPlainNumbers(typeof blob === 'string' ? { ...rest, blob: blob.slice(0, 1024) } : rest);
    const { TextResourceContents, BlobResourceContents } = specTypeSchemas;
    return [TextResourceContents, BlobResourceContents].some((schema) => !schema['~standard'].validate(light).issues);
  };
  const { contents } = result;
  return Array.isArray(contents) && contents.every(isContents) ? undefined : findings.malformedResource(uri);
}
