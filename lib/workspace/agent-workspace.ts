import { Models } from '../models/models';
import type { Workspace } from './workspace';

export type AgentWorkspace = ReturnType<typeof withAgent>;

/** Adds models and chats to a workspace. Kept apart so that commands which need neither do not load them. */
export function withAgent(workspace: Workspace) {
  const models = new Models(workspace);
  return { ...workspace, models };
}
