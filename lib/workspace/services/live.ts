import { LiveSessions } from '../../checks/tests/live/sessions';
import type { Service } from '../../contract/action';
import type { liveActions } from '../../contract/actions/live';
import type { AgentWorkspace } from '../agent-workspace';

export function liveService(workspace: AgentWorkspace): Service<typeof liveActions> {
  const sessions = new LiveSessions(workspace);
  return {
    state: ({ file }) => sessions.state(file),
    statuses: () => sessions.statuses(),
    start: ({ file, revision, ...setup }) => sessions.start(file, revision, setup),
    stop: ({ file }) => sessions.stop(file),
  };
}
