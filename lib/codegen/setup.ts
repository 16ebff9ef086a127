import { dirname } from 'node:path';
import type { Agent } from '../agent/agent';
import { preview, type SetupRequest } from '../agent/chats/inspection';
import { skillsPrompt } from '../agent/skills';
import { serverPart } from '../agent/tools/names';
import { LOAD_SKILL, loadSkillTool } from '../agent/tools/own-tools';
import { serverTool } from '../agent/tools/server-tool';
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
import { DEFAULT_MODEL } from '../models/models';
import { isOfficial } from '../models/providers/providers';
import { Redaction } from '../secrets/redaction';
import type { Joined } from './literal';
import { messages } from './messages';
import { type KeptServer, ServerWriter } from './servers';

/** What a program holds of a chat, in no language yet. */
export interface Setup {
  servers: object[];
  hasCustomTools: boolean;
  model: string;
  /** The chat's Anthropic key belongs to another address, so the program must not fall back to Anthropic's own. */
  needsBaseUrl: boolean;
  systemPrompt: Joined;
  maxRounds: number;
  skills?: { list: object[]; prompt: Joined; tool: object };
}

const NOT_CARRIED = ['caFile', 'oauth', 'protocolVersion', 'startTimeout'] as const;

/** What is lost of each setting. Those that a program carries give nothing, so a new setting cannot be forgotten. */
function lostSettings(settings: ChatSettings, toolbox: Toolbox): Text[] {
  const { actAs, effort, tokenBudget, pinnedResources, stepping } = settings;
  const lost: Record<keyof ChatSettings, Text | false> = {
    model: false,
    modelOrigin: false,
    systemPrompt: false,
    allowedTools: false,
    disallowedTools: false,
    permissions: false,
    maxRounds: false,
    disabledSkills: false,
    thinking: messages.thinking,
    effort: effort !== null && messages.effort(effort),
    tokenBudget: tokenBudget !== null && messages.tokenBudget(tokenBudget),
    toolSearch: toolbox.searchable.size > 0 && messages.toolSearch,
    pinnedResources: pinnedResources.length > 0 && messages.pinned(pinnedResources.map(({ uri }) => uri)),
    actAs: actAs ? messages.actAs : false,
    stepping: (stepping.before || stepping.after) && messages.stepping,
  };
  return Object.values(lost).filter((text) => text !== false);
}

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

/** A chat's set-up as far as a program can carry it, the variables that it needs, and a note on each thing that is left out. */
export async function readSetup(
  { agent, config }: { agent: Agent; config: ProjectConfig },
  flavour: Flavour,
  request: SetupRequest,
): Promise<{ setup: Setup; variables: string[]; notes: Text[] }> {
  const { hub, secrets, models, projectDir } = agent.context;
  const { settings, toolbox } = await preview(agent, request);
  const writer = new ServerWriter(
    config.snapshot(),
    config.secrets,
    new Redaction(secrets).note(settings.systemPrompt),
  );
  const notes: Text[] = [];
  function note(say: (names: string[]) => Text, items: (string | { name: string })[]): void {
    if (items.length > 0) notes.push(say(items.map((item) => (typeof item === 'string' ? item : item.name))));
  }

  const inUse = serversInUse(config, toolbox);
  const kept = inUse.filter(({ toolsFile }) => !toolsFile || flavour !== 'python');
  const custom = inUse.filter(({ toolsFile }) => toolsFile);
  const servers = kept.map((server) => writer.write(server));
  const tools = kept.flatMap((server) => server.tools.map(({ tool }) => tool));
  note(
    messages.leftOut,
    toolbox.servers.filter(({ name }) => !inUse.some((server) => server.name === name)),
  );
  note(flavour === 'python' ? messages.customToolsLeftOut : messages.customToolsImported, custom);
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
  // The Agent SDK takes tools only as those of a server.
  const skillServer = freeName('skills', (name) => kept.some((server) => serverPart(server.name) === name));
  const skillTool = flavour === 'agent-sdk' ? `mcp__${skillServer}__${LOAD_SKILL}` : LOAD_SKILL;

  const gateway = models.settings().providers.find((provider) => provider.id === ANTHROPIC && !isOfficial(provider));
  if (gateway) notes.unshift(messages.gateway(gateway.baseUrl));
  const reference = settings.model ?? models.defaultReference();
  const isAnthropic = reference !== OFFLINE_MODEL && !reference.includes(':');
  if (!isAnthropic) notes.push(messages.otherModel(DEFAULT_MODEL));
  note(messages.resources, toolbox.readable);
  note(
    messages.tasks,
    tools.map(({ source }) => source).filter((source) => valueAt(source, ['execution', 'taskSupport']) === 'required'),
  );
  notes.push(...lostSettings(settings, toolbox), messages.always);

  const setup: Setup = {
    servers,
    hasCustomTools: kept.some(({ toolsFile }) => toolsFile),
    model: isAnthropic ? reference : DEFAULT_MODEL,
    needsBaseUrl: gateway !== undefined,
    systemPrompt: writer.forModel(settings.systemPrompt),
    maxRounds: settings.maxRounds,
  };
  if (skills.length > 0) {
    setup.skills = {
      list: skills.map(({ name, path }) => ({ name: writer.prose(name), folder: pathFrom(projectDir, dirname(path)) })),
      prompt: writer.forModel(skillsPrompt(skills).replace(LOAD_SKILL, skillTool)),
      tool: { name: skillTool, description: loadSkillTool.description, inputSchema: loadSkillTool.input_schema },
    };
  }
  const variables = new Set(['ANTHROPIC_API_KEY', ...(gateway ? ['ANTHROPIC_BASE_URL'] : []), ...writer.variables]);
  return { setup, variables: [...variables], notes };
}
