import type { Connection } from '../../mcp/connection';
import { mayChangeThings } from '../../mcp/tool-effects';
import { referencesIn } from './references';
import type { Step } from './test-format';

export function stepMayChange({ server, tool }: Step, servers: Map<string, Connection>): boolean {
  const listed = servers.get(server)?.catalogue.tools.findLast(({ name }) => name === tool);
  return tool !== undefined && mayChangeThings(tool, listed);
}

/** The saved values that are sent to a tool which may change things. */
export function targetsOfChanges(steps: Step[], servers: Map<string, Connection>): Set<string> {
  return new Set(
    steps.flatMap((step) => {
      const names = referencesIn(JSON.stringify(step.arguments ?? {}));
      return names.length > 0 && stepMayChange(step, servers) ? names : [];
    }),
  );
}
