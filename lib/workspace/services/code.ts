import { writeProgram } from '../../codegen/program';
import type { Service } from '../../contract/action';
import type { codeActions } from '../../contract/actions/code';
import type { AgentWorkspace } from '../agent-workspace';

export function codeService(workspace: AgentWorkspace): Service<typeof codeActions> {
  return { program: ({ flavour, ...request }) => writeProgram(workspace, flavour, request) };
}
