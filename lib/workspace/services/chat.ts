import type { Service } from '../../contract/action';
import type { chatActions } from '../../contract/actions/chat';
import type { AgentWorkspace } from '../agent-workspace';

export function chatService(_workspace: AgentWorkspace): Service<typeof chatActions> {
  return {} as Service<typeof chatActions>;
}
