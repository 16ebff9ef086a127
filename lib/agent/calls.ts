import type { CallOutcome, EventOf } from '../contract/chat-events';
import { errorInfo, PlugboardError } from '../contract/errors';
import { stringifyJson } from '../contract/json';
import type { Progress } from '../contract/servers';
import type { Text } from '../contract/text';
import type { CallOptions } from '../mcp/call';
import type { Model } from '../models/model';
import { askApproval } from './approvals';
import type { ChatLog } from './chat-log';
import { resultLimit } from './limits';
import { messages } from './messages';
import { type Content, resultForModel, textBlock, withinTokens } from './model-content';
import { type Answer, callOwnTool } from './own-calls';
import type { RequestedCall } from './round';
import type { Run, Subject } from './run';
import { shorten } from './text';
import { insistsOnApproval, READ_RESOURCE, RESOURCE_READING } from './tools/permissions';
import { suggestions } from './tools/rule-problems';
import type { Toolbox } from './tools/toolbox';

const PROGRESS_MS = 50;
const LONGEST_ERROR = 8000;

type ResultFields = Omit<EventOf<'result'>, 'type' | 'callId' | 'seq' | 'at'>;

interface Ended extends ResultFields {
  /** What the model is told. */
  content: Content[];
}

export function withoutResult(outcome: CallOutcome, error: Text): Ended {
  return { outcome, error, content: [textBlock(shorten(error.en, LONGEST_ERROR).trim() || 'The call failed.')] };
}

export function recordResult(log: ChatLog, callId: string, { content, ...fields }: Ended): void {
  const references = fields.loaded?.map((name) => ({ type: 'tool_reference' as const, tool_name: name }));
  log.append(
    { type: 'result', callId, ...fields },
    { result: { content: references ?? content, ...(fields.outcome !== 'ok' && { is_error: true }) } },
  );
}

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
    if (call.server !== undefined) throw refuse(messages.toolGone(call.name));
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

async function execute(run: Run, model: Model, call: RequestedCall): Promise<Ended> {
  const { context, log, signal } = run;
  const { callId } = call;
  const toolbox = run.toolbox(model.capabilities);
  const tool = toolbox.byName.get(call.name);
  const limit = resultLimit(context.env, model.capabilities.contextTokens, tool);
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
  const { result, loaded } = answer;
  return {
    outcome: result.isError === true ? 'tool_error' : 'ok',
    ms: elapsed(),
    result: context.store.payloads.pack(result),
    loaded,
    ...withinTokens(resultForModel(result), limit),
  };
}

/** Takes one call from the model's request to its end, whatever that is. */
export async function runCall(run: Run, model: Model, requested: RequestedCall): Promise<Ended> {
  let call = requested;
  const check = () => authorize(run.toolbox(model.capabilities), call);
  try {
    const subject = run.signal.aborted ? undefined : check();
    const decision = subject && (await askApproval(run, call.callId, subject));
    if (run.signal.aborted) return withoutResult('cancelled', messages.cancelledBeforeRunning);
    if (decision?.decision === 'deny') return withoutResult('denied', messages.denied(decision.reason?.trim()));
    if (decision?.arguments) call = { ...call, arguments: decision.arguments };
    // The tool may have been switched off while the call waited.
    if (decision) check();
  } catch (error) {
    return withoutResult('not_run', errorInfo(error).text);
  }
  const ended = await execute(run, model, call);
  if (call === requested) return ended;
  const note = `[The user changed the arguments to ${shorten(stringifyJson(call.arguments), LONGEST_ERROR)}]`;
  return { ...ended, content: [...ended.content, textBlock(note)] };
}
