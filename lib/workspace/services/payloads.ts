import type { Service } from '../../contract/action';
import type { payloadsActions } from '../../contract/actions/payloads';
import type { AgentWorkspace } from '../agent-workspace';

export function payloadsService(_workspace: AgentWorkspace): Service<typeof payloadsActions> {
  return {};
}
