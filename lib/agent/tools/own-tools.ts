import type { ModelTool } from '../../contract/models/model';
import type { JsonObject } from '../../contract/values/json';
import { shorten } from '../../contract/values/shorten';
import type { ServerTool } from './server-tool';

export const TOOL_SEARCH = 'tool_search';
export const LOAD_SKILL = 'load_skill';
const LIST_RESOURCES = 'list_resources';
export const READ_RESOURCE = 'read_resource';
export const OWN_TOOL_NAMES = [TOOL_SEARCH, LOAD_SKILL, LIST_RESOURCES, READ_RESOURCE];

export const TOOLS_PER_SEARCH = 5;
const LONGEST_SERVER_LIST = 1500;

function define(name: string, description: string, fields: Record<string, string>, required: string[]): ModelTool {
  const properties: JsonObject = {};
  for (const [field, about] of Object.entries(fields)) properties[field] = { type: 'string', description: about };
  return { name, description, input_schema: { type: 'object', properties, required } };
}

const listed = (names: string[]) => shorten(names.join(', '), LONGEST_SERVER_LIST);

export function toolSearchTool(searchable: ServerTool[]): ModelTool {
  const counts = new Map<string, number>();
  for (const { server } of searchable) counts.set(server, (counts.get(server) ?? 0) + 1);
  const servers = listed([...counts].map(([server, count]) => `${JSON.stringify(server)} (${count})`));
  return define(
    TOOL_SEARCH,
    `Finds tools and loads the best ${TOOLS_PER_SEARCH}, which you can then call. Most tools are hidden until a search loads them, so search before you say that something cannot be done. Servers, with their numbers of hidden tools: ${servers}.`,
    { query: "A few words for what the tool should do, or a tool's name." },
    ['query'],
  );
}

export const loadSkillTool = define(
  LOAD_SKILL,
  "Gives the instructions of one of the skills in the system prompt, or a file in that skill's folder.",
  { name: "The skill's name.", file: "A path inside the skill's folder. Leave it out to get the instructions." },
  ['name'],
);

export function resourceTools(servers: string[]): ModelTool[] {
  const server = `One of: ${listed(servers.map((name) => JSON.stringify(name)))}.`;
  return [
    define(
      LIST_RESOURCES,
      'Lists the URIs of MCP resources and resource templates.',
      { server: `${server} Leave it out for all.`, filter: 'Lists only entries that contain this text.' },
      [],
    ),
    define(READ_RESOURCE, 'Reads an MCP resource by its URI.', { server, uri: 'The URI.' }, ['server', 'uri']),
  ];
}
