import type { Step } from '../contract/actions/chat';
import type { CallTarget } from '../contract/chat-events';
import { PlugboardError } from '../contract/errors';
import { type Ended, splitEnd } from './call-ends';
import { messages } from './messages';
import type { Run } from './run';

export function pausesAt(run: Run, call: CallTarget, pause: Step['pause']): boolean {
  const { stepping } = run.session.settings;
  if (run.signal.aborted || !stepping[pause]) return false;
  const { tools } = stepping;
  return tools.length === 0 || tools.some(({ server, tool }) => server === call.server && tool === call.tool);
}

/** Undefined if the run is stopped first. */
export function pauseBefore(run: Run, callId: string): Promise<Step | undefined> {
  run.log.append({ type: 'paused', callId });
  return run.waitFor(run.pauses, callId, 'before');
}

/** The answer is stored with what the model would be told, so that a crash during the pause does not lose it. */
export function pauseAfter(run: Run, callId: string, ended: Ended): Promise<Step | undefined> {
  const [answer, forModel] = splitEnd(ended);
  run.log.append({ type: 'paused', callId, answer }, forModel);
  return run.waitFor(run.pauses, callId, 'after');
}

export function endPause(run: Run | undefined, step: Step): void {
  const { callId, pause, edit } = step;
  const waiting = run?.pauses.get(callId);
  if (!run || waiting?.about !== pause) throw new PlugboardError('conflict', messages.notPaused);
  if (pause === 'before') {
    run.log.append({ type: 'resumed', callId, arguments: edit && run.context.store.payloads.pack(edit) });
  }
  waiting.settle(step);
}
