import { type CreateMessageRequestParams, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/client';
import { CLIENT_NAMES } from '../../contract/clients';
import type { Answer, Inquiry } from '../../contract/questions';
import { type JsonObject, listOr, objectOr } from '../../contract/values/json';
import type { Attempt } from '../attempt';
import { findings } from '../findings';
import { handshakeOf } from '../identity';
import type { RequestId } from '../json-rpc';
import { rootsFor, widerRoots } from '../roots';
import type { Wire } from '../wire';
import type { Call } from './call';

/** The code that the specification gives to a sampling request which the person turns down. */
const USER_REJECTED = -1;
const RELATED_TASK = 'io.modelcontextprotocol/related-task';
/** Calls that start this close together were sent as one batch, which a server takes in order. */
const BATCH_MS = 100;

type Ask = (inquiry: Inquiry) => Promise<Answer>;

async function elicit(params: JsonObject, ask: Ask): Promise<JsonObject> {
  const message = typeof params.message === 'string' ? params.message : '';
  if (params.mode === 'url') return { action: (await ask({ kind: 'url', message, url: String(params.url) })).action };
  if ((params.mode ?? 'form') !== 'form') {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'The mode of an elicitation must be "form" or "url".');
  }
  const schema = objectOr(params.requestedSchema);
  const answer = await ask({ kind: 'form', message, schema });
  if (answer.action !== 'accept') return { action: answer.action };
  return { action: 'accept', content: answer.content ?? {} };
}

async function sample(params: JsonObject, ask: Ask): Promise<JsonObject> {
  const request = { ...params, messages: listOr(params.messages) };
  const answer = await ask({ kind: 'sampling', request: request as unknown as CreateMessageRequestParams });
  if (answer.action !== 'accept') throw new ProtocolError(USER_REJECTED, 'The user declined the sampling request.');
  return { role: 'assistant', model: 'unknown', content: { type: 'text', text: '' }, ...answer.content };
}

function listRoots({ spec, context, onFinding }: Attempt): JsonObject {
  const roots = rootsFor(spec, context.env.HOME);
  if (context.actingAs) {
    const wider = widerRoots(spec, context);
    if (wider) onFinding(findings.widerRoots(CLIENT_NAMES[context.actingAs], wider));
    return { roots: wider && !wider.agreed ? roots : rootsFor({ ...spec, roots: [context.projectDir] }) };
  }
  // An empty list in the entry is the person's own choice.
  if (roots.length === 0 && !spec.roots) onFinding(findings.noRoots);
  return { roots };
}

async function answerServer(request: JsonObject, attempt: Attempt, ask: Ask): Promise<JsonObject> {
  const { context, onFinding } = attempt;
  const [capability = ''] = String(request.method).split('/');
  if (context.actingAs && !(capability in handshakeOf(context).capabilities)) {
    // Codex declares no roots, but answers.
    if (context.actingAs === 'codex' && capability === 'roots') return { roots: [] };
    onFinding(findings.undeclared(CLIENT_NAMES[context.actingAs], String(request.method)));
    throw new ProtocolError(ProtocolErrorCode.MethodNotFound, 'Method not found');
  }
  switch (request.method) {
    case 'roots/list':
      return listRoots(attempt);
    case 'elicitation/create':
      return elicit(objectOr(request.params), ask);
    case 'sampling/createMessage':
      return sample(objectOr(request.params), ask);
    default:
      throw new ProtocolError(ProtocolErrorCode.MethodNotFound, `Plugboard does not offer ${request.method}.`);
  }
}

/** Answers what one server asks, as a request of its own or in an input round, inside the call that caused it. */
export class ServerRequests {
  readonly #attempt: Attempt;
  readonly #running = new Set<Call>();

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
  }

  /** The calls during which the server may ask or report, oldest first. */
  get running(): Call[] {
    return [...this.#running];
  }

  watch(call: Call): void {
    if (this.#running.has(call)) return;
    this.#running.add(call);
    call.onEnd(() => this.#running.delete(call));
  }

  answerRequest(wire: Wire, request: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const { taskId } = objectOr(objectOr(objectOr(request.params)._meta)[RELATED_TASK]);
    const onStream = wire.takeCause(request.id as RequestId);
    const cause = this.running.find(({ task }) => task && task.id === taskId) ?? onStream;
    return this.#answer(request, cause && !cause.ended ? [cause] : this.#suspects(), signal);
  }

  /** Answers all the requests of an input round, under their own keys. */
  async answerRound(call: Call, requests: JsonObject): Promise<JsonObject> {
    const signal = AbortSignal.any([call.signal, this.#attempt.signal]);
    const answers = Object.entries(requests).map(async ([key, request]) => [
      key,
      await this.#answer(objectOr(request), [call], signal),
    ]);
    return Object.fromEntries(await Promise.all(answers));
  }

  /** Over stdio a request does not say which call caused it. Likeliest is the latest that is not yet asking. */
  #suspects(): Call[] {
    const { questions } = this.#attempt.context;
    const free = this.running.filter((call) => !questions.isAsking(call));
    const latest = free.at(-1)?.startedAt ?? 0;
    const batch = free.filter(({ startedAt }) => latest - startedAt < BATCH_MS);
    return [...new Set([...batch, ...free.reverse(), ...this.running])];
  }

  #answer(request: JsonObject, calls: Call[], signal: AbortSignal): Promise<JsonObject> {
    const { spec, context } = this.#attempt;
    return answerServer(request, this.#attempt, (inquiry) => context.questions.ask(spec.name, inquiry, calls, signal));
  }
}
