import type { Service } from '../../contract/action';
import type { configActions } from '../../contract/actions/config';
import type { AgentWorkspace } from '../agent-workspace';

export function configService(_workspace: AgentWorkspace): Service<typeof configActions> {
  return {};
}
