import type { CallToolResult, ReadResourceResult } from '@modelcontextprotocol/client';
import type { Decision, Step } from '../../contract/actions/chat';
import type { CallTarget } from '../../contract/chat/events';
import { errorInfo, PlugboardError } from '../../contract/errors';
import type { ModelCapabilities } from '../../contract/models/model';
import type { ReplyFlaw } from '../../contract/reply-flaw';
import type { Progress } from '../../contract/servers/servers';
import type { Text } from '../../contract/text';
import type { JsonObject } from '../../contract/values/json';
import type { CallRequest } from '../../mcp/calls/outcome';
import type { RpcError } from '../../mcp/json-rpc';
import { showsSignOfChange } from '../../mcp/tool-effects';
import type { OpenChat } from '../chats/open-chat';
import { resourceContent } from '../content/attachments';
import type { AgentContext } from '../context';
import { messages } from '../messages';
import type { Subject } from '../permissions/grants';
import { allowAlways, covers, insistsOnApproval } from '../permissions/policy';
import { callFacts, clientOf } from '../profiles/offered-tools';
import { compareResultToShow, type ServerAnswer } from '../profiles/profiles';
import { READ_RESOURCE } from '../tools/own-tools';
import { suggestions } from '../tools/rule-problems';
import { parseRule } from '../tools/rules';
import type { Toolbox } from '../tools/toolbox';
import {
  type CompletedCall,
  contentAndFindings,
  splitForLog,
  withArgumentsNote,
  withoutResult,
  withResult,
} from './call-results';
import { resultLimit } from './limits';
import { callOwnTool, resourceRequest } from './own-tool-calls';
import type { RequestedCall } from './reply';

const LONGEST_KEPT_REFUSAL = 2000;
const PROGRESS_MS = 50;

interface ToolCallsOptions extends Pick<AgentContext, 'hub' | 'secrets' | 'grants' | 'env'> {
  chat: OpenChat;
  signal: AbortSignal;
  toolbox(capabilities: ModelCapabilities): Toolbox;
  /** A call has begun or ceased to wait for the person. */
  onWaitingChange(): void;
  /** Ends the run for an error that arose in a timer. */
  fail(error: unknown): void;
}

/** What a waiting call asks of the person. */
interface Approval {
  subject: Subject;
  /** Its server wants every call approved, so there is no "always". */
  insists?: boolean;
  /** "Always allow" on another call leaves this one waiting, because the chat pauses at it or the person is editing it. */
  isHeld?: boolean;
}

/** Calls that wait for the person, by id. `settle` is given nothing if the run is stopped first. */
type Waiting<Request, Response> = Map<string, { request: Request; settle(response?: Response): void }>;

type Executed = CompletedCall & { rpcError?: RpcError; flaw?: ReplyFlaw };

type Complete = (result: CallToolResult | JsonObject, flaw?: ReplyFlaw) => CompletedCall;

function whyUnknown({ servers, usable }: Toolbox, call: RequestedCall): Text {
  const [named] = parseRule(call.name, servers, 'allowedTools')?.servers ?? [];
  const isAway = servers.some((server) => server === named && !server.connected);
  if (isAway || call.server !== undefined) return messages.toolGone(call.name);
  const offered = servers.map(({ name, tools }) => ({ name, tools: tools.filter((tool) => usable.has(tool)) }));
  const similar = suggestions(call.name, offered).filter((name) => !name.includes('*'));
  return messages.noSuchTool(call.name, similar);
}

/** Throws if the call may not run. Otherwise gives what the person must approve first, if anything. */
function authorize(toolbox: Toolbox, call: RequestedCall): Approval | undefined {
  const refuse = (text: Text) => new PlugboardError('forbidden', text);
  const { policy } = toolbox;
  const tool = toolbox.byName.get(call.name);
  if (tool) {
    if (!toolbox.usable.has(tool)) throw refuse(messages.notPermitted(call.name));
    if (policy.ofTool(tool).permission === 'allow') return undefined;
    return { subject: policy.subject(tool.server, tool), insists: insistsOnApproval(tool) };
  }
  if (!toolbox.own.some(({ name }) => name === call.name)) throw refuse(whyUnknown(toolbox, call));
  if (call.name !== READ_RESOURCE) return undefined;
  const server = String(call.arguments.server);
  if (!toolbox.readable.includes(server)) throw refuse(messages.resourcesNotPermitted(server));
  return policy.ofResources(server).permission === 'allow' ? undefined : { subject: policy.subject(server) };
}

/** The tool calls of one run. Each is approved, executed and completed, and may wait for the person on the way. */
export class ToolCalls {
  readonly #options: ToolCallsOptions;
  readonly #approvals: Waiting<Approval, Decision> = new Map();
  readonly #pauses: Waiting<Step['pause'], Step> = new Map();
  /** The calls whose server has asked the person a question. */
  readonly #questions = new Set<string>();
  /** By server: when its calls so far have ended, and when the last that changes something has. */
  readonly #ended = new Map<string | undefined, { all?: Promise<void>; changes?: Promise<void> }>();

  constructor(options: ToolCallsOptions) {
    this.#options = options;
    options.signal.addEventListener('abort', () => {
      for (const { settle } of [...this.#approvals.values(), ...this.#pauses.values()]) settle();
    });
  }

  get isWaiting(): boolean {
    return this.#approvals.size + this.#pauses.size + this.#questions.size > 0;
  }

  /**
   * Takes one call from the model's request to its end, whatever that is. Calls overlap, but one that says it changes
   * something has its server to itself: of two edits to one file at once, a server keeps one and reports both as done.
   */
  async run(requested: RequestedCall, capabilities: ModelCapabilities): Promise<CompletedCall> {
    const tool = this.#options.toolbox(capabilities).byName.get(requested.name);
    const isChange = tool !== undefined && showsSignOfChange(tool.source);
    const earlier = this.#ended.get(tool?.server) ?? {};
    const completed = this.#runAfter(isChange ? earlier.all : earlier.changes, requested, capabilities);
    const all = Promise.allSettled([earlier.all, completed]).then(() => {});
    this.#ended.set(tool?.server, { all, changes: isChange ? all : earlier.changes });
    return completed;
  }

  async #runAfter(
    earlier: Promise<void> | undefined,
    requested: RequestedCall,
    capabilities: ModelCapabilities,
  ): Promise<CompletedCall> {
    const { chat, secrets, env } = this.#options;
    // A known secret reaches the model only inside a server's own result.
    const masked = (completed: CompletedCall) => ({ ...completed, content: secrets.mask(completed.content) });
    const approved = await this.#approve(earlier, requested, capabilities);
    if ('outcome' in approved) return masked(approved);

    const { call, toolbox } = approved;
    const tool = toolbox.byName.get(call.name);
    const limit = resultLimit(env, capabilities.contextTokens, tool);
    const connection = toolbox.servers.find(({ name }) => name === tool?.server)?.connection;
    const passed = (answer: ServerAnswer) => {
      if (!tool || !connection) return undefined;
      const facts = callFacts(connection, { tool: tool.source, arguments: call.arguments });
      const { maskedContent, ...real } = compareResultToShow(clientOf(connection), answer, facts, secrets);
      // The model's request is shown too, where only whole secrets can be masked.
      const isCut = real.differences.some(({ code }) => code === 'result_cut' || code === 'result_in_file');
      return isCut ? { ...real, content: maskedContent() } : real;
    };
    const complete: Complete = (result, flaw) => ({
      ...withResult(chat.log.payloads, result, limit, passed({ result: result as JsonObject, flaw }), flaw),
      ...(connection?.actingAs && { actedAs: connection.actingAs }),
    });
    const noteEdit = (completed: CompletedCall) =>
      call === requested ? completed : withArgumentsNote(completed, secrets.mask(call.arguments));

    const { rpcError, flaw, ...ended } = await this.#execute(toolbox, call, complete);
    const refusal = rpcError && passed({ error: rpcError, flaw });
    const executed = refusal ? { ...ended, ...contentAndFindings(refusal, limit) } : ended;
    const isFromServer = executed.result && (tool || call.name === READ_RESOURCE);
    const completed = noteEdit(isFromServer ? executed : masked(executed));
    if (!this.#pausesAt(call, 'after')) return completed;

    // The pause is stored with the result, so that a crash meanwhile does not lose it.
    const [answer, forModel] = splitForLog(completed);
    chat.log.append({ type: 'paused', callId: call.callId, answer }, forModel);
    const step = await this.#waitFor(this.#pauses, call.callId, 'after');
    return step?.edit ? noteEdit({ ...masked(complete(step.edit)), ms: completed.ms, edited: true }) : completed;
  }

  decide(decision: Decision): void {
    const { chat, grants } = this.#options;
    const { subject, insists } = this.#approvalOf(decision.callId);
    const isGrant = decision.decision === 'always' && !insists;
    if (isGrant) allowAlways(grants, subject, chat.settings, (change) => chat.configure(change));
    this.#recordDecision(decision);
    if (!isGrant) return;
    for (const [callId, { request }] of this.#approvals) {
      if (!request.isHeld && covers(subject, request.subject)) this.#recordDecision({ callId, decision: 'always' });
    }
  }

  /** The person has begun to edit or deny this call, so from now on only their decision on it ends its wait. */
  hold(callId: string): void {
    this.#approvalOf(callId).isHeld = true;
  }

  endPause(step: Step): void {
    const { log } = this.#options.chat;
    const { callId, pause, edit } = step;
    const waiting = this.#pauses.get(callId);
    if (waiting?.request !== pause) throw new PlugboardError('conflict', messages.notPaused);
    if (pause === 'before') log.append({ type: 'resumed', callId, arguments: edit && log.payloads.pack(edit) });
    waiting.settle(step);
  }

  /**
   * Takes a call past the policy, the person and the `earlier` calls. Gives the call, as the same object unless it was
   * edited, with the toolbox that permitted it; or else the end of a call that may not run.
   */
  async #approve(
    earlier: Promise<void> | undefined,
    requested: RequestedCall,
    capabilities: ModelCapabilities,
  ): Promise<{ call: RequestedCall; toolbox: Toolbox } | CompletedCall> {
    const { chat, signal, toolbox: currentToolbox } = this.#options;
    const { callId } = requested;
    try {
      const asked = signal.aborted ? undefined : authorize(currentToolbox(capabilities), requested);
      if (chat.harness && !signal.aborted) {
        await earlier;
        if (signal.aborted) return withoutResult('cancelled', messages.cancelledBeforeRunning);
        const toolbox = currentToolbox(capabilities);
        const refusal = asked?.insists ? messages.needsPerson : chat.harness.refusal(requested, toolbox);
        return refusal ? withoutResult('not_run', refusal) : { call: requested, toolbox };
      }
      const pauses = this.#pausesAt(requested, 'before');
      if (asked || pauses) chat.log.append({ type: asked ? 'approval_asked' : 'paused', callId });
      // An approval already shows the call and lets it be edited, so it serves as the pause.
      const decision = asked && (await this.#waitFor(this.#approvals, callId, { ...asked, isHeld: pauses }));
      const step = pauses && !asked ? await this.#waitFor(this.#pauses, callId, 'before') : undefined;
      if (decision?.decision === 'deny') return withoutResult('denied', messages.denied(decision.reason?.trim()));
      await earlier;
      if (signal.aborted) return withoutResult('cancelled', messages.cancelledBeforeRunning);

      const edited = decision?.arguments ?? step?.edit;
      const call = edited ? { ...requested, arguments: edited } : requested;
      // The tool may have changed or been switched off while the call waited, and an edit may name another server.
      const toolbox = currentToolbox(capabilities);
      const needed = authorize(toolbox, call);
      if (needed && !(asked && covers(asked.subject, needed.subject)))
        return withoutResult('not_run', messages.needsApprovalNow);
      return { call, toolbox };
    } catch (error) {
      return withoutResult('not_run', errorInfo(error).text);
    }
  }

  async #execute(toolbox: Toolbox, call: RequestedCall, complete: Complete): Promise<Executed> {
    const { callId, arguments: args } = call;
    this.#options.chat.log.append({ type: 'call_started', callId });
    const tool = toolbox.byName.get(call.name);
    if (tool) {
      const { server, source } = tool;
      return this.#callServer(callId, { server, kind: 'tool', name: source.name, arguments: args }, complete);
    }
    const began = performance.now();
    const elapsed = () => Math.round(performance.now() - began);
    try {
      if (call.name === READ_RESOURCE) {
        const asToolResult: Complete = (result) => complete({ content: resourceContent(result as ReadResourceResult) });
        return await this.#callServer(callId, resourceRequest(args), asToolResult);
      }
      const { result, loaded } = await callOwnTool(toolbox, call);
      return { ...complete(result), ms: elapsed(), loaded };
    } catch (error) {
      return { ...withoutResult('failed', errorInfo(error).text), ms: elapsed() };
    }
  }

  async #callServer(callId: string, request: CallRequest & { server: string }, complete: Complete): Promise<Executed> {
    const { hub, chat, signal, onWaitingChange } = this.#options;
    const progress = this.#progressWriter(callId);
    const outcome = await hub.as(chat.settings.actAs).call(request, {
      callId,
      signal,
      answers: chat.harness?.answers(callId),
      onProgress: progress.report,
      onWaiting: (waiting) => {
        this.#questions[waiting ? 'add' : 'delete'](callId);
        onWaitingChange();
      },
    });
    progress.end();
    chat.harness?.onOutcome(callId, outcome);
    const { result, error, rpcError, flaw, ms, waitedMs, findings, answers } = outcome;
    this.#questions.delete(callId);
    const notes = {
      ms: Math.round(ms),
      ...(waitedMs && { waitedMs: Math.round(waitedMs) }),
      ...(findings.length > 0 && { findings }),
      ...(answers && { answers }),
    };
    if (!error) {
      const completed = complete(result, flaw);
      return { ...completed, ...notes, ...(completed.findings && { findings: [...findings, ...completed.findings] }) };
    }
    const completed = signal.aborted
      ? withoutResult('cancelled', messages.cancelledWhileRunning)
      : withoutResult('failed', error.text);
    const errorData = rpcError?.data === undefined ? undefined : chat.log.payloads.pack(rpcError.data);
    const refusal = rpcError && (rpcError.message.length > LONGEST_KEPT_REFUSAL ? '' : rpcError.message);
    return { ...completed, ...notes, refusal, errorData, rpcError, flaw };
  }

  /** Stores the first report at once and then at most one in each interval, always ending with the newest. */
  #progressWriter(callId: string) {
    const { chat, fail } = this.#options;
    let latest: Progress | undefined;
    let timer: NodeJS.Timeout | undefined;
    function write() {
      timer = latest && setTimeout(write, PROGRESS_MS);
      try {
        if (latest) chat.log.append({ type: 'progress', callId, progress: latest });
      } catch (error) {
        fail(error);
      }
      latest = undefined;
    }
    return {
      report(progress: Progress) {
        latest = progress;
        if (!timer) write();
      },
      end: () => clearTimeout(timer),
    };
  }

  #pausesAt(call: CallTarget, pause: Step['pause']): boolean {
    const { chat, signal } = this.#options;
    const { stepping } = chat.settings;
    if (signal.aborted || !stepping[pause]) return false;
    const { tools } = stepping;
    return tools.length === 0 || tools.some(({ server, tool }) => server === call.server && tool === call.tool);
  }

  #waitFor<Request, Response>(
    waiting: Waiting<Request, Response>,
    callId: string,
    request: NoInfer<Request>,
  ): Promise<Response | undefined> {
    const { onWaitingChange } = this.#options;
    return new Promise((resolve) => {
      const settle = (response?: Response) => {
        waiting.delete(callId);
        onWaitingChange();
        resolve(response);
      };
      waiting.set(callId, { request, settle });
      onWaitingChange();
    });
  }

  #approvalOf(callId: string): Approval {
    const waiting = this.#approvals.get(callId);
    if (!waiting) throw new PlugboardError('conflict', messages.notWaiting);
    return waiting.request;
  }

  #recordDecision(decision: Decision): void {
    const { log } = this.#options.chat;
    const { callId, reason, arguments: edited } = decision;
    const args = edited && decision.decision !== 'deny' ? log.payloads.pack(edited) : undefined;
    log.append({ type: 'approval', callId, decision: decision.decision, reason, arguments: args });
    this.#approvals.get(callId)?.settle(decision);
  }
}
