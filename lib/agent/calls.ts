import { errorInfo, PlugboardError } from '../contract/errors';
import type { Progress } from '../contract/servers';
import type { Text } from '../contract/text';
import type { CallOptions } from '../mcp/call';
import type { Model } from '../models/model';
import { askApproval } from './approvals';
import { type Ended, withArgumentsNote, withoutResult, withResult } from './call-ends';
import { resultLimit } from './limits';
import { messages } from './messages';
import { type Answer, callOwnTool } from './own-calls';
import type { RequestedCall } from './round';
import type { Run, Subject } from './run';
import { pauseAfter, pauseBefore, pausesAt } from './stepping';
import { appUriOf } from './tools/app-uri';
import { insistsOnApproval, READ_RESOURCE, RESOURCE_READING } from './tools/permissions';
import { suggestions } from './tools/rule-problems';
import { parseRule } from './tools/rules';
import type { ServerTool } from './tools/server-tool';
import type { Toolbox } from './tools/toolbox';

const PROGRESS_MS = 50;

const hasApp = (tool: ServerTool | undefined) => tool !== undefined && appUriOf(tool.source) !== undefined;

/** Throws if the call may not run. Otherwise gives what the person must approve first, if anything. */
function authorize(toolbox: Toolbox, call: RequestedCall): Subject | undefined {
  const refuse = (text: Text) => new PlugboardError('forbidden', text);
  const tool = toolbox.byName.get(call.name);
  if (tool) {
    if (!toolbox.usable.has(tool)) throw refuse(messages.notPermitted(call.name));
    const subject = { server: tool.server, tool: tool.source.name, insists: insistsOnApproval(tool) };
    return toolbox.permissions.ofTool(tool).permission === 'ask' ? subject : undefined;
  }
  if (!toolbox.own.some(({ name }) => name === call.name)) {
    const [named] = parseRule(call.name, toolbox.servers, 'allowedTools')?.servers ?? [];
    const isAway = toolbox.servers.some((server) => server === named && !server.connected);
    if (isAway || call.server !== undefined) throw refuse(messages.toolGone(call.name));
    const offered = toolbox.servers.map(({ name, tools }) => ({
      name,
      tools: tools.filter((each) => toolbox.usable.has(each)),
    }));
    const similar = suggestions(call.name, offered).filter((name) => !name.includes('*'));
    throw refuse(messages.noSuchTool(call.name, similar));
  }
  if (call.name !== READ_RESOURCE) return undefined;
  const server = String(call.arguments.server);
  if (!toolbox.readable.includes(server)) throw refuse(messages.resourcesNotPermitted(server));
  return toolbox.permissions.ofResources(server).permission === 'ask' ? { server, tool: RESOURCE_READING } : undefined;
}

/** Stores the first report at once and then at most one in each interval, always ending with the newest. */
function progressWriter(run: Run, callId: string) {
  let latest: Progress | undefined;
  let timer: NodeJS.Timeout | undefined;
  function write() {
    timer = latest && setTimeout(write, PROGRESS_MS);
    try {
      if (latest) run.log.append({ type: 'progress', callId, progress: latest });
    } catch (error) {
      run.stop({ status: 'error', reason: errorInfo(error).text });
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

async function execute(run: Run, model: Model, call: RequestedCall, limit: number): Promise<Ended> {
  const { context, log, signal } = run;
  const { callId } = call;
  const toolbox = run.toolbox(model.capabilities);
  const tool = toolbox.byName.get(call.name);
  const progress = progressWriter(run, callId);
  const options: CallOptions = {
    callId,
    signal,
    onProgress: progress.report,
    onWaiting(waiting) {
      run.questions[waiting ? 'add' : 'delete'](callId);
      run.announce();
    },
  };
  log.append({ type: 'call_started', callId });
  const startedAt = performance.now();
  const elapsed = () => Math.round(performance.now() - startedAt);
  let answer: Answer;
  try {
    answer = tool
      ? { result: await context.hub.connection(tool.server).callTool(tool.source.name, call.arguments, options) }
      : await callOwnTool(run, toolbox, call, options);
  } catch (error) {
    const ended = signal.aborted
      ? withoutResult('cancelled', messages.cancelledWhileRunning)
      : withoutResult('failed', errorInfo(error).text);
    return { ...ended, ms: elapsed() };
  } finally {
    progress.end();
    run.questions.delete(callId);
  }
  return {
    ...withResult(context.store.payloads, answer.result, limit, hasApp(tool)),
    ms: elapsed(),
    loaded: answer.loaded,
  };
}

/** Takes one call from the model's request to its end, whatever that is. */
export async function runCall(run: Run, model: Model, requested: RequestedCall): Promise<Ended> {
  const { context, signal } = run;
  const { callId } = requested;
  let call = requested;
  const check = () => authorize(run.toolbox(model.capabilities), call);
  try {
    const subject = signal.aborted ? undefined : check();
    const pauses = pausesAt(run, call, 'before');
    // An approval already shows the call and lets it be edited, so it serves as the pause.
    const decision = subject && (await askApproval(run, callId, { ...subject, insists: subject.insists || pauses }));
    const step = pauses && !subject ? await pauseBefore(run, callId) : undefined;
    if (signal.aborted) return withoutResult('cancelled', messages.cancelledBeforeRunning);
    if (decision?.decision === 'deny') return withoutResult('denied', messages.denied(decision.reason?.trim()));
    const edited = decision?.arguments ?? step?.edit;
    if (edited) call = { ...call, arguments: edited };
    // The tool may have been switched off while the call waited, and an edit may name another server.
    const needed = (decision || step) && check();
    if (needed && needed.server !== subject?.server) return withoutResult('not_run', messages.needsApprovalNow);
  } catch (error) {
    return withoutResult('not_run', errorInfo(error).text);
  }
  const tool = run.toolbox(model.capabilities).byName.get(call.name);
  const limit = resultLimit(context.env, model.capabilities.contextTokens, tool);
  const told = (ended: Ended) => (call === requested ? ended : withArgumentsNote(ended, call.arguments));
  const ended = told(await execute(run, model, call, limit));
  const edit = pausesAt(run, call, 'after') && (await pauseAfter(run, callId, ended))?.edit;
  return edit
    ? told({ ...withResult(context.store.payloads, edit, limit, hasApp(tool)), ms: ended.ms, edited: true })
    : ended;
}
