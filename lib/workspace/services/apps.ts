import type { Service } from '../../contract/action';
import type { appsActions } from '../../contract/actions/apps';
import type { AgentWorkspace } from '../agent-workspace';

export function appsService(_workspace: AgentWorkspace): Service<typeof appsActions> {
  return {};
}
