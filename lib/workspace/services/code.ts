import { inPython } from '../../codegen/python';
import { readSetup } from '../../codegen/setup';
import { inTypeScript } from '../../codegen/typescript';
import type { Service } from '../../contract/action';
import type { codeActions } from '../../contract/actions/code';
import type { AgentWorkspace } from '../agent-workspace';

export function codeService(workspace: AgentWorkspace): Service<typeof codeActions> {
  return {
    async program({ flavour, ...request }) {
      const { setup, notes } = await readSetup(workspace, flavour, request);
      return {
        ...(flavour === 'python' ? inPython(setup) : inTypeScript(flavour, setup)),
        variables: setup.variables,
        meanings: setup.meanings,
        notes,
      };
    },
  };
}
