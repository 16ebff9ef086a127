import type { Service } from '../../contract/action';
import type { explorerActions } from '../../contract/actions/explorer';
import type { AgentWorkspace } from '../agent-workspace';

export function explorerService(_workspace: AgentWorkspace): Service<typeof explorerActions> {
  return {};
}
