/** The one path from a connection to a chat's model: the client's profile, and then what a model API needs. */

import type { Tool } from '@modelcontextprotocol/client';
import { CLIENT_NAMES, type ClientId, type ComparedTool, inWords } from '../../contract/clients';
import { PlugboardError } from '../../contract/errors';
import { sentences } from '../../contract/text';
import type { JsonObject } from '../../contract/values/json';
import type { Connection } from '../../mcp/connection';
import type { Hub } from '../../mcp/hub';
import { mapInSlices } from '../../mcp/waiting';
import { wellFormedJson } from '../content/model-content';
import { schemaForModel } from '../tools/schema';
import { definitionTokens, type ServerTool, serverTool } from '../tools/server-tool';
import { plugboard } from './plugboard';
import type { CallFacts } from './profile';
import { compareServer, compareServerInSlices, type ListedServer, PROFILES } from './profiles';

const API_NAME = /^[\w-]{1,64}$/;

const known = new WeakMap<Tool[], ServerTool[]>();

export const clientOf = ({ actingAs }: Connection): ClientId => actingAs ?? 'plugboard';

export function listedBy(connection: Connection): ListedServer {
  const { name: server, instructions, modern = false } = connection.details();
  return {
    server,
    modern,
    instructions,
    tools: connection.catalogue.tools,
    onLaterPages: connection.toolsOnLaterPages,
  };
}

/** A connection's tools and instructions, as a client's model would get them. By default, the client that it acts as. */
export function compareConnection(connection: Connection, client = clientOf(connection)) {
  return compareServer(client, listedBy(connection));
}

/** A call of one of its tools, as a profile takes it. */
export function callFacts(
  { name: server, modern }: Connection,
  call: { tool: Tool; arguments: JsonObject },
): CallFacts {
  return { ...call, server, modern };
}

/** The definition of a tool, if the server lists it. Throws if the client's model would have no such tool to call. */
export function callableTool(connection: Connection, name: string): Tool | undefined {
  const named = offeredTools(connection).filter(({ source }) => source.name === name);
  const { source, lost } = named.findLast((tool) => !tool.lost) ?? named[0] ?? {};
  if (!lost) return source;
  const { en, zh } = CLIENT_NAMES[clientOf(connection)];
  const verdict = { en: `${en} does not give ${name} to its model.`, zh: `${zh} 不会把 ${name} 提供给模型。` };
  throw new PlugboardError('not_found', sentences([verdict, inWords(lost)]));
}

/** The chat's model is not the client's, so a name or schema that its API would refuse is repaired as any other. */
function asClientOffers(own: ServerTool, { forModel, differences }: ComparedTool): ServerTool {
  if (!forModel) return { ...own, lost: differences[0] };
  const { name, description, inputSchema } = forModel;
  const { schema, ...rewriting } = schemaForModel(inputSchema);
  const definition = wellFormedJson({
    name: API_NAME.test(name) ? name : own.ruleName,
    ...(description && { description }),
    input_schema: schema,
  });
  return { ...own, ...rewriting, lost: undefined, definition, tokens: definitionTokens(definition) };
}

/** Each of the connection's tools. They keep their identity for as long as its list does. */
export function offeredTools(connection: Connection): ServerTool[] {
  const { name, catalogue } = connection;
  const own = catalogue.tools.map((tool) => serverTool(name, tool));
  if (PROFILES[clientOf(connection)] === plugboard) return own;
  const tools =
    known.get(catalogue.tools) ??
    compareConnection(connection).tools.map((compared, index) => asClientOffers(own[index] as ServerTool, compared));
  known.set(catalogue.tools, tools);
  return tools;
}

const converted = new WeakSet<Tool[]>();

/** Does the work of `offeredTools` ahead of it, without holding the process. */
export async function prepareOfferedTools(hub: Hub): Promise<void> {
  for (const { name, catalogue } of hub.connections()) {
    const { tools } = catalogue;
    if (!converted.has(tools)) await mapInSlices(tools, (tool) => serverTool(name, tool));
    converted.add(tools);
  }
  const isWaiting = (connection: Connection) =>
    PROFILES[clientOf(connection)] !== plugboard && !known.has(connection.catalogue.tools);
  for (const connection of hub.connections().filter(isWaiting)) {
    const listed = listedBy(connection);
    const { tools } = await compareServerInSlices(clientOf(connection), listed);
    const offer = (source: Tool, index: number) =>
      asClientOffers(serverTool(listed.server, source), tools[index] as ComparedTool);
    const offered = await mapInSlices(listed.tools, offer);
    if (!known.has(listed.tools)) known.set(listed.tools, offered);
  }
}
