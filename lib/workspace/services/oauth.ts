import type { Service } from '../../contract/action';
import type { oauthActions } from '../../contract/actions/oauth';
import type { AgentWorkspace } from '../agent-workspace';

export function oauthService(_workspace: AgentWorkspace): Service<typeof oauthActions> {
  return {};
}
