import type { Service } from '../../contract/action';
import type { serversActions } from '../../contract/actions/servers';
import type { AgentWorkspace } from '../agent-workspace';

export function serversService(_workspace: AgentWorkspace): Service<typeof serversActions> {
  return {};
}
