import type { CallOutcome } from '../contract/chat-events';
import { errorInfo, PlugboardError } from '../contract/errors';
import type { Text } from '../contract/text';
import type { Model } from '../models/model';
import { askApproval } from './approvals';
import { type Ended, withoutResult } from './call-ends';
import { messages } from './messages';
import type { RequestedCall } from './round';
import type { Run, Subject } from './run';
import { pauseBefore, pausesAt } from './stepping';
import { READ_RESOURCE } from './tools/own-tools';
import { insistsOnApproval, RESOURCE_READING } from './tools/permissions';
import { suggestions } from './tools/rule-problems';
import { parseRule } from './tools/rules';
import type { Toolbox } from './tools/toolbox';

/** `toolbox` is the one under which the call was permitted. */
type Clearance = { call: RequestedCall; toolbox: Toolbox } | { refusal: Ended };

const refused = (outcome: CallOutcome, why: Text): Clearance => ({ refusal: withoutResult(outcome, why) });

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

/** Takes a call past its permission and the person. It comes back as the same object unless they edited it. */
export async function clearCall(run: Run, model: Model, requested: RequestedCall): Promise<Clearance> {
  const { callId } = requested;
  try {
    const subject = run.signal.aborted ? undefined : authorize(run.toolbox(model.capabilities), requested);
    const pauses = pausesAt(run, requested, 'before');
    // An approval already shows the call and lets it be edited, so it serves as the pause.
    const decision = subject && (await askApproval(run, callId, { ...subject, insists: subject.insists || pauses }));
    const step = pauses && !subject ? await pauseBefore(run, callId) : undefined;
    if (run.signal.aborted) return refused('cancelled', messages.cancelledBeforeRunning);
    if (decision?.decision === 'deny') return refused('denied', messages.denied(decision.reason?.trim()));

    const edited = decision?.arguments ?? step?.edit;
    const call = edited ? { ...requested, arguments: edited } : requested;
    // The tool may have been switched off while the call waited, and an edit may name another server.
    const toolbox = run.toolbox(model.capabilities);
    const needed = authorize(toolbox, call);
    if (needed && needed.server !== subject?.server) return refused('not_run', messages.needsApprovalNow);
    return { call, toolbox };
  } catch (error) {
    return refused('not_run', errorInfo(error).text);
  }
}
