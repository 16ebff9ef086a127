import type { Answer } from '../../contract/questions';
import type { RecordedCallView } from '../../contract/recordings';
import type { ReplyFlaw } from '../../contract/reply-flaw';
import { type Json, type JsonObject, objectOr, stringifyJson } from '../../contract/values/json';
import { METHOD_NOT_FOUND, parseMessages } from '../../mcp/json-rpc';
import { messageInStray } from '../../mcp/stdio/framing';
import type { Entry } from '../../mcp/trace/entry';
import { isRequest } from '../protocol';
import { withheldQuestion } from './conversation';
import type { Frame } from './reader';

const KINDS = new Map<unknown, RecordedCallView['kind']>([
  ['tools/call', 'tool'],
  ['resources/read', 'resource'],
  ['prompts/get', 'prompt'],
]);
const MOST_OPEN = 10_000;

/** A call points at its frames in the trace, so that nothing large is held twice. */
export interface Call {
  id: string;
  kind: RecordedCallView['kind'];
  request: Entry;
  /** The latest of its requests: a call that asks for input is sent again, and a task is asked after. */
  latest: Entry;
  /** The JSON-RPC id of that request. */
  latestId?: Json;
  /** The reply that ended it. */
  reply?: Entry;
  /** That reply describes a task, and the result stands inside it. */
  isInTask?: boolean;
  startedAt: number;
  /** When the server last took it up, or absent while the client has a question to answer. */
  resumedAt?: number;
  ms: number;
  pausedAt?: number;
  /** The time that the client took over the server's questions. */
  waitedMs?: number;
  answers?: Answer[];
  byTap?: boolean;
  /** The server had a question of a kind that the client does not take. */
  hasUnsupportedQuestion?: boolean;
  /** Its result has a fault of the server's making, whatever the client made of it. */
  isFaulty?: boolean;
  /** The flaw of a reply that stood in stray output, where a client does not look for it. */
  strayReply?: ReplyFlaw;
}

function answerIn(response: Json | undefined): Answer[] {
  const { action, content, role } = objectOr(response);
  if (action === 'accept') return [{ action, ...(content && { content: objectOr(content) }) }];
  if (action === 'decline' || action === 'cancel') return [{ action }];
  return role ? [{ action: 'accept', content: objectOr(response) }] : [];
}

/** A call that was asked for input comes back with the same name and arguments, and the state that it was given. */
const roundOf = (call: Pick<Entry, 'method' | 'subject'>, state: Json | undefined) =>
  stringifyJson([call.method, call.subject, state]);

/** Follows the client's calls through their rounds, questions and tasks. */
export class Calls {
  all: Call[] = [];
  #made = 0;
  readonly #byEntry = new WeakMap<Entry, Call>();
  /** Those that the server is working on. */
  readonly #running = new Set<Call>();
  /** Those that wait for the client's next request, by their round or their task. */
  readonly #paused = new Map<string, Call[]>();

  /** Takes a frame with its entry in the trace, and gives the call that it is part of. */
  note({ message, direction, byTap }: Frame, entry: Entry, time: number): Call | undefined {
    const isOwn = direction === 'out';
    const call = isRequest(message)
      ? isOwn
        ? this.#request(objectOr(message.params), entry, time)
        : this.#question(time)
      : entry.pair && this.#byEntry.get(entry.pair);
    if (!call) {
      if (entry.method === 'notifications/cancelled') this.#forgetGivenUp();
      return undefined;
    }
    entry.callId = call.id;
    if (call.latest === entry) call.latestId = message.id;
    if (isRequest(message)) this.#byEntry.set(entry, call);
    else if (isOwn) this.#answer(call, message, entry, time);
    else {
      call.hasUnsupportedQuestion ||= !!withheldQuestion(message);
      this.#reply(call, objectOr(message.result), entry, time, byTap);
    }
    return call;
  }

  /** Takes a line of the server's stdout that is no message. */
  noteStray(line: string): void {
    const found = this.#running.size > 0 ? messageInStray(line) : undefined;
    if (!found) return;
    const [message] = parseMessages(line.slice(found.start));
    if (!message || message.method !== undefined) return;
    for (const call of this.#running)
      if (call.latest.status === 'pending' && call.latestId === message.id) call.strayReply = found.flaw;
  }

  /** Forgets the calls whose frames the trace has dropped. */
  dropBefore(firstId: number): void {
    if ((this.all[0]?.request.id ?? firstId) < firstId)
      this.all = this.all.filter(({ request }) => request.id >= firstId);
  }

  #request(params: JsonObject, entry: Entry, time: number): Call | undefined {
    if (entry.method?.startsWith('tasks/')) {
      const call = this.#paused.get(`task ${params.taskId}`)?.[0];
      if (call && !call.reply) call.latest = entry;
      if (call && params.inputResponses) this.#resume(call, Object.values(objectOr(params.inputResponses)), time);
      return call;
    }
    const kind = KINDS.get(entry.method);
    if (!kind) return undefined;
    const isResent = params.inputResponses !== undefined || params.requestState !== undefined;
    const round = isResent ? roundOf(entry, params.requestState) : '';
    let call = this.#paused.get(round)?.shift();
    if (this.#paused.get(round)?.length === 0) this.#paused.delete(round);
    if (!call) {
      call = { id: `call-${++this.#made}`, kind, request: entry, latest: entry, startedAt: entry.time, ms: 0 };
      this.all.push(call);
    }
    call.latest = entry;
    this.#resume(call, Object.values(objectOr(params.inputResponses)), time);
    if (this.#running.size < MOST_OPEN) this.#running.add(call);
    return call;
  }

  /** Before 2026-07-28 a question does not name its call, which is therefore known only if no other is running. */
  #question(time: number): Call | undefined {
    this.#forgetGivenUp();
    const [call] = this.#running;
    if (!call || this.#running.size > 1) return undefined;
    this.#pause(call, time);
    return call;
  }

  #answer(call: Call, { result, error }: JsonObject, { method }: Entry, time: number): void {
    const isUnsupported = objectOr(error).code === METHOD_NOT_FOUND;
    // Roots are no answer of a person's, and a saved test does not give them.
    const isForPerson = method !== 'roots/list' && method !== 'ping';
    call.hasUnsupportedQuestion ||= isForPerson && isUnsupported;
    this.#resume(call, isForPerson && !isUnsupported ? [error ? { action: 'decline' } : result] : [], time);
  }

  #forgetGivenUp(): void {
    for (const call of this.#running) if (call.latest.status !== 'pending') this.#running.delete(call);
  }

  #resume(call: Call, responses: (Json | undefined)[], time: number): void {
    if (call.resumedAt === undefined && call.pausedAt !== undefined)
      call.waitedMs = (call.waitedMs ?? 0) + time - call.pausedAt;
    call.resumedAt ??= time;
    const answers = responses.flatMap(answerIn);
    if (answers.length > 0) call.answers = [...(call.answers ?? []), ...answers];
  }

  #pause(call: Call, time: number): void {
    if (call.resumedAt === undefined) return;
    call.ms += time - call.resumedAt;
    call.resumedAt = undefined;
    call.pausedAt = time;
  }

  #reply(call: Call, result: JsonObject, entry: Entry, time: number, byTap: boolean | undefined): void {
    if (call.reply) return;
    this.#running.delete(call);
    const isAboutTask = entry.method?.startsWith('tasks/') && entry.method !== 'tasks/result';
    const taskId = objectOr(result.task).taskId ?? (result.resultType === 'task' ? result.taskId : undefined);
    if (isAboutTask && !result.result && !result.error) return;
    if (!isAboutTask && taskId !== undefined) this.#wait(`task ${taskId}`, call);
    else {
      this.#pause(call, time);
      if (result.resultType === 'input_required') this.#wait(roundOf(call.request, result.requestState), call);
      else Object.assign(call, { reply: entry, isInTask: isAboutTask, byTap });
    }
  }

  #wait(name: string, call: Call): void {
    if (this.#paused.size >= MOST_OPEN) this.#paused.delete(this.#paused.keys().next().value as string);
    const calls = this.#paused.get(name) ?? [];
    calls.push(call);
    this.#paused.set(name, calls);
  }
}
