import type { Decision } from '../contract/actions/chat';
import { withChoice } from '../contract/chat-settings';
import { PlugboardError } from '../contract/errors';
import { messages } from './messages';
import type { ToolRef } from './preferences';
import type { Run, Subject } from './run';

/** Waits for the person. Undefined if the run is stopped first. */
export function askApproval(run: Run, callId: string, subject: Subject): Promise<Decision | undefined> {
  run.log.append({ type: 'approval_asked', callId });
  return run.waitFor(run.approvals, callId, subject);
}

function record(run: Run, decision: Decision): void {
  const { callId, reason, arguments: edited } = decision;
  const args = edited && decision.decision !== 'deny' ? run.context.store.payloads.pack(edited) : undefined;
  run.log.append({ type: 'approval', callId, decision: decision.decision, reason, arguments: args });
  run.approvals.get(callId)?.settle(decision);
}

function allowAlways({ context, session }: Run, { server, tool }: ToolRef): void {
  context.preferences.setAlwaysAllowed({ server, tool }, true);
  // This chat's own choice to ask would otherwise outrank it.
  const { permissions } = session.settings;
  const asks = permissions.some(
    (choice) => choice.server === server && (choice.tool ?? tool) === tool && choice.permission === 'ask',
  );
  if (asks) session.configure({ permissions: withChoice(permissions, { server, tool, permission: 'allow' }) });
}

export function decide(run: Run | undefined, decision: Decision): void {
  const waiting = run?.approvals.get(decision.callId);
  if (!run || !waiting) throw new PlugboardError('conflict', messages.notWaiting);
  const { server, tool, insists } = waiting.about;
  if (decision.decision === 'always') allowAlways(run, waiting.about);
  record(run, decision);
  if (decision.decision !== 'always' || insists) return;
  for (const [callId, { about: subject }] of run.approvals) {
    if (subject.server === server && subject.tool === tool) record(run, { callId, decision: 'always' });
  }
}
