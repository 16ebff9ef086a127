import { recordTest, writeNewTest } from '../checks/tests/record';
import { exampleServer, fixtureServer } from './project';
import { testProject, testWorkspace } from './workspace';

export const testedServers = {
  notes: { ...fixtureServer('notes'), env: { NOTES_STYLE: '${STYLE:-old}' } },
  todo: exampleServer('todo'),
};

/** Makes calls, each a function of the texts returned so far, and saves them as case.yaml. */
export async function record(...makers) {
  const workspace = testWorkspace({ notes: testedServers.notes });
  const calls = [];
  for (const make of makers) {
    const [name, args] = make(calls.map(({ result }) => result.content[0].text));
    calls.push({
      server: 'notes',
      kind: 'tool',
      name,
      arguments: args,
      result: await workspace.hub.connection('notes').callTool(name, args),
    });
  }
  await writeNewTest(workspace.project.path('case.yaml'), await recordTest(workspace, { name: 'Case', calls }));
  return workspace.project;
}

export const replay = (project, flags = [], env = {}) =>
  project.run(['test', 'case.yaml', '--config', project.configFile, ...flags], env);

export function written(yaml) {
  const project = testProject();
  project.writeServers(testedServers);
  project.write('case.yaml', yaml);
  return project;
}
