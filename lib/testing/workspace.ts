import { onTestFinished } from 'vitest';
import { withAgent } from '../workspace/agent-workspace';
import { pageActions } from '../workspace/page-actions';
import { openWorkspace } from '../workspace/workspace';
import { createProject } from './project';

/** A throwaway project that is removed after the present test. */
export function testProject() {
  const project = createProject();
  onTestFinished(project.remove);
  return project;
}

/** A real workspace that is connecting to these trusted servers. `act('area/name', body)` asks as the page does. */
export function testWorkspace(
  servers = {},
  { env = {}, project = testProject(), origin = 'http://127.0.0.1:4747', unsaved = undefined } = {},
) {
  const workspace = withAgent(
    openWorkspace({
      projectDir: project.dir,
      dataDir: project.dataDir,
      configFile: project.writeServers(servers),
      env: { ...project.env, ...env },
      origin,
      unsaved,
    }),
  );
  onTestFinished(() => workspace.close());
  workspace.hub.sync(workspace.config.specs());
  const runPageAction = pageActions(workspace);
  const act = (path, body = {}) => runPageAction(...path.split('/'), body, new AbortController().signal);
  return { ...workspace, project, act };
}
