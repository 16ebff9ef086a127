import { Agent } from '../agent/agent';
import { Models } from '../models/models';
import type { Workspace } from './workspace';

export type AgentWorkspace = ReturnType<typeof withAgent>;

/** Adds models and chats to a workspace. Kept apart so that commands which need neither do not load them. */
export function withAgent(workspace: Workspace) {
  const models = new Models(workspace);
  const agent = new Agent({ ...workspace, models });

  /** Runs end first, so that their servers are still there to be told to cancel. */
  async function close(): Promise<void> {
    await agent.close();
    await workspace.close();
  }

  return { ...workspace, models, agent, close };
}
