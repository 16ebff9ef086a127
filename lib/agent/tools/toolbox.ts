import { type ChatSettings, TOOL_SEARCH_MODE } from '../../contract/chat/settings';
import { PlugboardError } from '../../contract/errors';
import type { ModelCapabilities, ModelTool } from '../../contract/models/model';
import { estimateTokens } from '../../contract/models/tokens';
import type { Connection } from '../../mcp/connection';
import { mapStrings } from '../../secrets/scan';
import { wellFormed } from '../content/model-content';
import type { AgentContext } from '../context';
import { Policy, type PolicyServer, policyServer, type Verdict } from '../permissions/policy';
import { clientOf } from '../profiles/offered-tools';
import { PROFILES } from '../profiles/profiles';
import { type Skill, skillsPrompt } from '../skills';
import { messages } from './messages';
import { loadSkillTool, OWN_TOOL_NAMES, resourceTools, toolSearchTool } from './own-tools';
import { definitionTokens, type ServerTool } from './server-tool';

const AUTO_SEARCH_PERCENT = 10;
const NAMING_FIELDS = ['', 'name', 'required', '$ref'];

export interface ToolboxInputs {
  settings: ChatSettings;
  capabilities: ModelCapabilities;
  skills: Skill[];
  /** The API's words for each definition that it refused. */
  rejected: ReadonlyMap<ServerTool, string>;
}

export interface ToolboxServer extends PolicyServer {
  connection: Connection;
  connected: boolean;
}

/** What a chat's model is offered at one moment. It is worked out once, and used until one of its inputs changes. */
export interface Toolbox {
  servers: ToolboxServer[];
  policy: Policy;
  skills: Skill[];
  /** Every connected tool, also the hidden ones, by the model's name for it. */
  byName: Map<string, ServerTool>;
  /** The tools that the model may call. */
  usable: Set<ServerTool>;
  /** The usable tools that wait for `tool_search`. */
  searchable: Set<ServerTool>;
  searchMode: string;
  /** Servers whose resources the model may list and read. */
  readable: string[];
  own: ModelTool[];
  /** What the system prompt says about each server. */
  instructions: Map<string, string>;
  /** What every request starts with. */
  prompt: { system: string };
  /** Whether the person's own part of that prompt has a mask in place of a secret. */
  masksPrompt: boolean;
  tools: ModelTool[];
  tokens: number;
  /** How many more tools a request may hold. */
  room: number;
  /** Masks the definitions of tools that a search has loaded, as those in `tools` are. */
  withoutSecrets(definitions: ModelTool[]): ModelTool[];
}

function searchIsOn(mode: string, tokens: number, contextTokens: number): boolean {
  const parsed = TOOL_SEARCH_MODE.exec(mode);
  if (!parsed) throw new PlugboardError('bad_request', messages.badSearchMode(mode));
  if (!mode.startsWith('auto')) return mode === 'true';
  return tokens > (contextTokens * Number(parsed[1] ?? AUTO_SEARCH_PERCENT)) / 100;
}

function instructionsOf({ name, connection }: ToolboxServer): [string, string][] {
  const { instructions } = connection.details();
  if (typeof instructions !== 'string' || !instructions.trim()) return [];
  const heading = `# Instructions from the MCP server ${JSON.stringify(name)}`;
  return [[name, `${heading}\n\n${PROFILES[clientOf(connection)].instructions(instructions).text}`]];
}

/** A known secret reaches a model only inside a server's own result. A name has to stay one that the API accepts. */
function withoutSecrets({ secrets }: AgentContext, definitions: ModelTool[]): ModelTool[] {
  return mapStrings(definitions, (text, field) =>
    NAMING_FIELDS.includes(field) || secrets.find(text).length === 0 ? text : secrets.mask(text),
  );
}

/** Another client may give tools of two servers one name. These get Plugboard's, so that neither takes the other's place. */
function withDistinctNames(servers: ToolboxServer[]): void {
  const owners = new Map<string, Set<string>>();
  for (const { server, ruleName, definition } of servers.flatMap(({ tools }) => tools)) {
    for (const name of [ruleName, definition.name]) owners.set(name, (owners.get(name) ?? new Set()).add(server));
  }
  for (const server of servers) {
    server.tools = server.tools.map((tool) =>
      owners.get(tool.definition.name)?.size === 1
        ? tool
        : { ...tool, definition: { ...tool.definition, name: tool.ruleName } },
    );
  }
}

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

export function buildToolbox(context: AgentContext, inputs: ToolboxInputs): Toolbox {
  const { settings, capabilities, rejected } = inputs;
  const { attended } = context;
  const hub = context.hub.as(settings.actAs);
  const servers = hub.connections().map(
    (connection): ToolboxServer => ({
      ...policyServer(connection),
      connection,
      connected: connection.status === 'connected',
    }),
  );
  withDistinctNames(servers);
  const all = servers.flatMap((server) => server.tools);
  const policy = new Policy(settings, servers, attended ? context.grants.all() : new Map());
  const isOffered = ({ permission }: Verdict) => permission === 'allow' || (permission === 'ask' && attended);
  const usable = new Set(all.filter((tool) => isOffered(policy.ofTool(tool)) && !tool.lost && !rejected.has(tool)));

  const searchMode = settings.toolSearch ?? (context.env.ENABLE_TOOL_SEARCH?.trim().toLowerCase() || 'auto');
  const { maxTools = Number.POSITIVE_INFINITY } = capabilities;
  const searches =
    usable.size + OWN_TOOL_NAMES.length > maxTools ||
    searchIsOn(searchMode, sum([...usable].map((tool) => tool.tokens)), capabilities.contextTokens);
  const alwaysLoads = ({ server, source }: ServerTool) => {
    const { spec } = hub.connection(server);
    return source._meta?.['anthropic/alwaysLoad'] || (spec?.state === 'ready' && spec.alwaysLoad);
  };
  const searchable = new Set([...usable].filter((tool) => searches && !alwaysLoads(tool)));
  const eager = [...usable].filter((tool) => !searchable.has(tool));

  const isKept = ({ name }: ModelTool) => !settings.disallowedTools.includes(name);
  const skills = inputs.skills.filter(
    ({ name, problem }) => !problem && !settings.disabledSkills.includes(name) && isKept(loadSkillTool),
  );
  const readable = servers
    .filter(({ connection: { catalogue } }) => catalogue.resources.length + catalogue.resourceTemplates.length > 0)
    .map(({ name }) => name)
    .filter((name) => isOffered(policy.ofResources(name)));
  const own = [
    ...(searchable.size ? [toolSearchTool([...searchable])] : []),
    ...(skills.length ? [loadSkillTool] : []),
    ...(readable.length ? resourceTools(readable).filter(isKept) : []),
  ];

  const inUse = servers.filter(({ name, tools }) => readable.includes(name) || tools.some((tool) => usable.has(tool)));
  const instructions = new Map(inUse.flatMap(instructionsOf));
  const sections = [settings.systemPrompt, ...instructions.values(), skillsPrompt(skills)];
  const system = wellFormed(context.secrets.mask(sections.filter((section) => section.trim()).join('\n\n')));
  return {
    servers,
    policy,
    skills,
    byName: new Map([...all, ...all.filter(({ lost }) => !lost)].map((tool) => [tool.definition.name, tool])),
    usable,
    searchable,
    searchMode,
    readable,
    own,
    instructions,
    prompt: { system },
    masksPrompt: context.secrets.isIn(settings.systemPrompt),
    tools: withoutSecrets(context, [...eager.map((tool) => tool.definition), ...own]),
    tokens: estimateTokens(system) + sum(eager.map((tool) => tool.tokens)) + sum(own.map(definitionTokens)),
    room: Math.max(0, maxTools - eager.length - own.length),
    withoutSecrets: (definitions) => withoutSecrets(context, definitions),
  };
}

/** `buildToolbox`, but only when an input has changed: a round must not cost more because there are many tools. */
export function toolboxCache(context: AgentContext): (inputs: ToolboxInputs) => Toolbox {
  let last: { sources: unknown[]; toolbox: Toolbox } | undefined;
  return (inputs) => {
    const sources = [
      inputs.settings,
      inputs.capabilities.contextTokens,
      inputs.capabilities.maxTools,
      JSON.stringify(inputs.skills),
      inputs.rejected,
      context.grants.all(),
      ...context.hub
        .as(inputs.settings.actAs)
        .connections()
        .flatMap((connection) => [connection, connection.catalogue]),
    ];
    if (last?.sources.length !== sources.length || last.sources.some((source, index) => source !== sources[index])) {
      last = { sources, toolbox: buildToolbox(context, inputs) };
    }
    return last.toolbox;
  };
}
