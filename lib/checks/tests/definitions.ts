import type { Masker } from '../../config/masker';
import type { JsonObject } from '../../contract/json';
import type { Hub } from '../../mcp/hub';
import { withoutSecrets } from './observed';

/** What a test keeps of a tool: all that changes how a model or a person would use it. */
export function definitionOf(
  { hub, masker }: { hub: Hub; masker: Masker },
  server: string,
  name: string,
): JsonObject | undefined {
  const tool = hub.find(server)?.catalogue.tools.find((listed) => listed.name === name);
  if (!tool) return undefined;
  const { description, inputSchema, outputSchema, annotations } = tool;
  return withoutSecrets(
    JSON.parse(JSON.stringify({ server, name, description, inputSchema, outputSchema, annotations })),
    masker,
  );
}
