import type { Service } from '../../contract/action';
import type { reloadActions } from '../../contract/actions/reload';
import type { Runs } from '../../explorer/runs';
import { Reloader } from '../../reload/reloader';
import type { AgentWorkspace } from '../agent-workspace';

export function reloadService(workspace: AgentWorkspace, runs: Runs): Service<typeof reloadActions> {
  const reloader = new Reloader({ ...workspace, runs });
  return {
    state: ({ server }) => reloader.state(server),
    changed: () => reloader.changed(),
    configure: ({ server, ...change }) => reloader.configure(server, change),
    dismiss: ({ server }) => reloader.dismiss(server),
  };
}
