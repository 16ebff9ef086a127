import type { Agent } from '../agent/agent';
import { preview, type SetupRequest } from '../agent/chats/inspection';
import { skillsPrompt } from '../agent/skills';
import { serverPart } from '../agent/tools/names';
import { LOAD_SKILL, loadSkillTool } from '../agent/tools/own-tools';
import { type ServerTool, serverTool } from '../agent/tools/server-tool';
import type { Toolbox } from '../agent/tools/toolbox';
import { isInside, pathFrom } from '../config/paths';
import type { ProjectConfig } from '../config/project-config';
import { freeName } from '../config/transfer/server-names';
import type { Flavour } from '../contract/actions/code';
import type { ChatSettings } from '../contract/chat/settings';
import { OFFLINE_MODEL } from '../contract/models/model';
import { ANTHROPIC } from '../contract/models/settings';
import type { Text } from '../contract/text';
import { valueAt } from '../contract/values/path';
import { isModern } from '../mcp/identity';
import type { Model } from '../models/model';
import { DEFAULT_MODEL } from '../models/models';
import { isOfficial } from '../models/providers/providers';
import { isSecretName } from '../secrets/names-and-shapes';
import type { Joined } from './literal';
import { messages } from './messages';
import { type KeptServer, MODEL_KEY, ServerWriter } from './servers';

/** The fields of a Messages request that say how the model works. */
export interface ModelOptions {
  max_tokens: number;
  thinking?: { type: string; budget_tokens?: number };
  output_config?: { effort: string };
  cache_control?: object;
}

/** What a program holds of a chat, in no language yet. */
export interface Setup {
  servers: object[];
  hasCustomTools: boolean;
  model: string;
  modelOptions: ModelOptions;
  /** Whether the key goes in both headers that a gateway may read it from. A library sends only one. */
  sendsKeyTwice: boolean;
  /** The program does not start without them. With no `ANTHROPIC_BASE_URL`, a gateway's key would go to Anthropic. */
  variables: string[];
  /** What those stand for whose names Plugboard chose. */
  meanings: Record<string, Text>;
  /** The variables that hold secrets, which the model gets only inside a server's own result. */
  secrets: string[];
  systemPrompt: Joined;
  maxRounds: number;
  skills?: { list: object[]; prompt: Joined; tool: object };
}

const NOT_CARRIED = ['caFile', 'oauth', 'protocolVersion', 'startTimeout'] as const;

const KEY_HEADERS = ['authorization', 'x-api-key'];
/** Each of the programs' libraries sends the headers in this variable. */
export const MODEL_HEADERS = 'ANTHROPIC_CUSTOM_HEADERS';

const OTHER_MODEL_OPTIONS: ModelOptions = { max_tokens: 16_000 };

/** Those of the chat's own requests. */
function optionsOf(model: Model, { thinking, effort }: ChatSettings): ModelOptions {
  const { body } = model.wireRequest({ messages: [], thinking, ...(effort && { effort }) });
  const { model: _model, stream: _stream, messages: _messages, ...options } = body;
  return { ...OTHER_MODEL_OPTIONS, ...options };
}

/** What is lost of each setting. Those that a program carries give nothing, so a new setting cannot be forgotten. */
function lostSettings(settings: ChatSettings, toolbox: Toolbox): Text[] {
  const { actAs, tokenBudget, pinnedResources, stepping } = settings;
  const lost: Record<keyof ChatSettings, Text | false> = {
    model: false,
    modelOrigin: false,
    systemPrompt: false,
    allowedTools: false,
    disallowedTools: false,
    permissions: false,
    maxRounds: false,
    disabledSkills: false,
    thinking: false,
    effort: false,
    tokenBudget: tokenBudget !== null && messages.tokenBudget(tokenBudget),
    toolSearch: toolbox.searchable.size > 0 && messages.toolSearch,
    pinnedResources: pinnedResources.length > 0 && messages.pinned(pinnedResources.map(({ uri }) => uri)),
    actAs: actAs ? messages.actAs : false,
    stepping: (stepping.before || stepping.after) && messages.stepping,
  };
  return Object.values(lost).filter((text) => text !== false);
}

const runsOnlyAsTask = ({ source }: ServerTool) => valueAt(source, ['execution', 'taskSupport']) === 'required';

/** The servers whose tools the chat's model is offered. A tool that a server adds later is on no list. */
function serversInUse(config: ProjectConfig, toolbox: Toolbox) {
  const configured = new Map(config.snapshot().servers.map((server) => [server.name, server]));
  return toolbox.servers.flatMap(({ name, connection, connected, tools: all }) => {
    const { entry, expansion, spec, toolsFile } = configured.get(name) ?? {};
    const tools = all
      .filter((tool) => toolbox.usable.has(tool) && toolbox.byName.get(tool.definition.name) === tool)
      .map((tool) => ({
        tool: serverTool(name, tool.source),
        asks: toolbox.policy.ofTool(tool).permission !== 'allow',
      }));
    if (!entry || !expansion || spec?.state !== 'ready' || !connected || tools.length === 0) return [];
    const server: KeptServer = { spec, entry, expansion, toolsFile, transport: connection.summary().transport, tools };
    return { ...server, name, connection };
  });
}

/** A chat's set-up as far as a program can carry it, and a note on each thing that is left out. */
export async function readSetup(
  { agent, config }: { agent: Agent; config: ProjectConfig },
  flavour: Flavour,
  request: SetupRequest,
): Promise<{ setup: Setup; notes: Text[] }> {
  const { hub, secrets, models, projectDir } = agent.context;
  const { settings, model, toolbox } = await preview(agent, request);
  const writer = new ServerWriter(config.snapshot(), config.secrets, secrets, settings.systemPrompt);
  const notes: Text[] = [];
  function note(say: (names: string[]) => Text, items: (string | { name: string })[]): void {
    if (items.length > 0) notes.push(say(items.map((item) => (typeof item === 'string' ? item : item.name))));
  }

  const inUse = serversInUse(config, toolbox);
  const custom = inUse.filter(({ toolsFile }) => toolsFile && flavour === 'python');
  const tasks = inUse.flatMap(({ tools }) => tools.filter(({ tool }) => runsOnlyAsTask(tool)));
  const kept = inUse
    .filter((server) => !custom.includes(server))
    .map((server) => ({ ...server, tools: server.tools.filter((each) => !tasks.includes(each)) }))
    .filter(({ tools }) => tools.length > 0);
  const servers = kept.map((server) => writer.write(server));
  note(
    messages.leftOut,
    toolbox.servers.filter(({ name }) => !inUse.some((server) => server.name === name)),
  );
  note(messages.customToolsLeftOut, custom);
  note(messages.outside, [...writer.outside]);
  for (const { name, entry } of kept) {
    const isSignedIn = Boolean(hub.authorizations.flow(name)?.accessToken);
    const lost = NOT_CARRIED.filter((field) => entry[field] !== undefined || (field === 'oauth' && isSignedIn));
    note((fields) => messages.notCarried(name, fields), lost);
  }
  if (flavour === 'python') {
    note(
      messages.olderProtocol,
      kept.filter(({ connection }) => isModern(connection.summary().protocolVersion ?? '')),
    );
  }

  const skills = toolbox.skills.filter(({ path }) => isInside(projectDir, path));
  note(
    messages.skillsLeftOut,
    toolbox.skills.filter((skill) => !skills.includes(skill)),
  );
  const skillServer = freeName('skills', (name) => kept.some((server) => serverPart(server.name) === name));
  const skillTool = flavour === 'agent-sdk' ? `mcp__${skillServer}__${LOAD_SKILL}` : LOAD_SKILL;
  if (skills.length > 0 && skillTool !== LOAD_SKILL) notes.push(messages.skillToolRenamed(LOAD_SKILL, skillTool));

  const anthropic = models.settings().providers.find(({ id }) => id === ANTHROPIC);
  const gateway = anthropic && !isOfficial(anthropic);
  if (gateway) notes.unshift(messages.gateway(anthropic.baseUrl));
  const extraHeaders = (anthropic?.headers ?? []).filter(({ value }) => value !== '').map(({ name }) => name);
  const { reference } = model;
  const isAnthropic = reference !== OFFLINE_MODEL && !reference.includes(':');
  if (!isAnthropic) notes.push(messages.otherModel(DEFAULT_MODEL));
  if (secrets.isIn(settings.systemPrompt)) notes.push(messages.secretInPrompt);
  note(messages.resources, toolbox.readable);
  note(
    messages.tasks,
    tasks.map(({ tool }) => tool.source),
  );
  if (flavour === 'agent-sdk') notes.push(messages.agentSdk, messages.agentSdkSchemas, messages.earlyCalls);
  else notes.push(messages.brokenReplies);
  notes.push(...lostSettings(settings, toolbox), messages.always);

  const secretVariables = writer.values
    .filter(([name, value]) => (value ? secrets.find(value).length > 0 : isSecretName(name)))
    .map(([name]) => name);
  const setup: Omit<Setup, 'variables' | 'meanings'> = {
    servers,
    secrets: [...new Set([MODEL_KEY, ...secretVariables])],
    hasCustomTools: kept.some(({ toolsFile }) => toolsFile),
    model: isAnthropic ? reference : DEFAULT_MODEL,
    modelOptions: isAnthropic ? optionsOf(model, settings) : OTHER_MODEL_OPTIONS,
    sendsKeyTwice:
      Boolean(gateway) && (!isAnthropic || KEY_HEADERS.every((name) => model.headerNames?.().includes(name))),
    systemPrompt: writer.forModel(settings.systemPrompt),
    maxRounds: settings.maxRounds,
  };
  if (skills.length > 0) {
    setup.skills = {
      list: skills.map(({ name, path }) => ({ name: writer.prose(name), document: pathFrom(projectDir, path) })),
      prompt: writer.forModel(skillsPrompt(skills).replace(LOAD_SKILL, skillTool)),
      tool: { name: skillTool, description: loadSkillTool.description, inputSchema: loadSkillTool.input_schema },
    };
  }
  const variables = new Set([MODEL_KEY, ...(gateway ? ['ANTHROPIC_BASE_URL'] : []), ...writer.variables]);
  const meanings = Object.fromEntries([...writer.meanings].filter(([name]) => variables.has(name)));
  if (extraHeaders.length > 0) {
    variables.add(MODEL_HEADERS);
    meanings[MODEL_HEADERS] = messages.extraHeaders(extraHeaders);
  }
  return { setup: { ...setup, variables: [...variables], meanings }, notes };
}
