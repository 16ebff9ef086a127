import type { Service } from '../../contract/action';
import type { modelsActions } from '../../contract/actions/models';
import type { AgentWorkspace } from '../agent-workspace';

export function modelsService(_workspace: AgentWorkspace): Service<typeof modelsActions> {
  return {};
}
