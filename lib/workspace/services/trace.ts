import type { Service } from '../../contract/action';
import type { traceActions } from '../../contract/actions/trace';
import type { AgentWorkspace } from '../agent-workspace';

export function traceService(_workspace: AgentWorkspace): Service<typeof traceActions> {
  return {};
}
