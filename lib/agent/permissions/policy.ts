import { fingerprintOf } from '../../config/launch/digest';
import type { ReadyServer } from '../../config/launch/server-spec';
import type { ToolAccess } from '../../contract/chat/chat';
import { type ChatSettings, type PermissionChoice, withChoice } from '../../contract/chat/settings';
import type { Text } from '../../contract/text';
import type { Connection } from '../../mcp/connection';
import type { Hub } from '../../mcp/hub';
import { offeredTools } from '../profiles/offered-tools';
import { messages } from '../tools/messages';
import { plainSpelling } from '../tools/names';
import { READ_RESOURCE } from '../tools/own-tools';
import { type Coverage, coverage, matches, type RuleList, type ServerTools } from '../tools/rules';
import type { ServerTool } from '../tools/server-tool';
import { type Grant, type Grants, type Subject, type ToolRef, toolId } from './grants';

export type Verdict = Pick<ToolAccess, 'permission' | 'source' | 'rule'>;

export interface PolicyServer extends ServerTools {
  spec?: ReadyServer;
}

/** Stands for reading a server's resources, both as a tool's name and as its definition. */
const RESOURCE_READING = 'resources/read';

export function policyServer(connection: Connection): PolicyServer {
  const { name, spec } = connection;
  return { name, tools: offeredTools(connection), spec: spec?.state === 'ready' ? spec : undefined };
}

/** A server can make its own tool stricter, but never looser. */
export function insistsOnApproval({ source }: ServerTool): boolean {
  return source._meta?.['anthropic/requiresUserInteraction'] === true;
}

/** Without a tool, it is the reading of the server's resources. */
function subjectOf({ name, spec }: PolicyServer, tool?: ServerTool): Subject {
  const launch = spec?.launch;
  const target = launch?.transport === 'stdio' ? [launch.command, launch.args, launch.cwd] : [launch?.url];
  return {
    server: name,
    tool: tool ? tool.source.name : RESOURCE_READING,
    definition: tool ? fingerprintOf(tool.source) : RESOURCE_READING,
    target: fingerprintOf(target),
  };
}

/** Whether an approval of the first holds for the second. A digest that an old grant lacks is not compared. */
export function covers(approved: Grant, { server, tool, definition, target }: Subject): boolean {
  return (
    approved.server === server &&
    approved.tool === tool &&
    (approved.definition ?? definition) === definition &&
    (approved.target ?? target) === target
  );
}

/** The field of the server's entry that keeps this tool out, if one does. */
export function excludingField({ spec }: PolicyServer, { source, ruleName }: ServerTool): string | undefined {
  const isNamed = (name: string) => matches(name, source.name) || name === ruleName;
  // Claude Code's spelling may fit several tools, so it hides them all and lets none in.
  const isHidden = (name: string) => isNamed(name) || matches(name, plainSpelling(source.name));
  return spec?.toolFilters?.find(({ kind, names }) =>
    kind === 'include' ? !names.some(isNamed) : names.some(isHidden),
  )?.field;
}

/** Why a tool is off, and what to do about it. */
export function whyOff({ source, rule = '' }: Verdict): Text {
  if (source === 'config') return messages.hiddenByConfig(rule);
  return source === 'disallowedTools' ? messages.hiddenByRule(rule) : messages.switchedOff;
}

/**
 * Decides whether a call may run, for chats, commands, apps and live tests. The first of these that covers a tool
 * decides: its server's entry, `disallowedTools`, a choice for the tool, a choice for its server, `allowedTools`, a grant.
 */
export class Policy {
  readonly covered: Record<RuleList, Coverage>;
  readonly #settings: ChatSettings;
  readonly #servers: Map<string, PolicyServer>;
  readonly #choices: Map<string, PermissionChoice>;
  readonly #grants: ReadonlyMap<string, Grant>;

  /** It needs all servers, because what a rule means depends on their names. */
  constructor(settings: ChatSettings, servers: PolicyServer[], grants: ReadonlyMap<string, Grant>) {
    this.covered = {
      allowedTools: coverage(settings.allowedTools, servers, 'allowedTools'),
      disallowedTools: coverage(settings.disallowedTools, servers, 'disallowedTools'),
    };
    this.#settings = settings;
    this.#servers = new Map(servers.map((server) => [server.name, server]));
    this.#choices = new Map(settings.permissions.map((choice) => [toolId(choice.server, choice.tool), choice]));
    this.#grants = grants;
  }

  /** The last of that name, as for the model. */
  findTool(server: string, name: string): ServerTool | undefined {
    return this.#server(server).tools.findLast(({ source }) => source.name === name);
  }

  ofTool(tool: ServerTool): Verdict {
    const field = excludingField(this.#server(tool.server), tool);
    if (field) return { permission: 'off', source: 'config', rule: field };
    const verdict = this.#decide(tool.server, tool, (list) => this.covered[list].tools.get(tool));
    return insistsOnApproval(tool) && verdict.permission === 'allow'
      ? { permission: 'ask', source: 'default' }
      : verdict;
  }

  /** Reading a server's resources follows what holds for that server as a whole. */
  ofResources(server: string): Verdict {
    return this.#decide(server, undefined, (list) =>
      this.#settings[list].includes(READ_RESOURCE) ? READ_RESOURCE : this.covered[list].servers.get(server),
    );
  }

  /** What the person approves for a call of this tool or, without one, for reading the server's resources. */
  subject(server: string, tool?: ServerTool): Subject {
    return subjectOf(this.#server(server), tool);
  }

  #server(name: string): PolicyServer {
    return this.#servers.get(name) ?? { name, tools: [] };
  }

  #decide(server: string, tool: ServerTool | undefined, ruleIn: (list: RuleList) => string | undefined): Verdict {
    const denyRule = ruleIn('disallowedTools');
    if (denyRule) return { permission: 'off', source: 'disallowedTools', rule: denyRule };
    const key = toolId(server, tool ? tool.source.name : RESOURCE_READING);
    const grant = this.#grants.get(key);
    const isGranted = grant !== undefined && covers(grant, this.subject(server, tool));
    const choice = this.#choices.get(key) ?? this.#choices.get(toolId(server, undefined));
    const isWaived = isGranted && choice?.waivedBy !== undefined && choice.waivedBy === grant.id;
    if (choice && !isWaived)
      return { permission: choice.permission, source: choice.tool === undefined ? 'server' : 'tool' };
    const allowRule = choice ? undefined : ruleIn('allowedTools');
    if (allowRule) return { permission: 'allow', source: 'allowedTools', rule: allowRule };
    return isGranted ? { permission: 'allow', source: 'always' } : { permission: 'ask', source: 'default' };
  }
}

/** The policy of a set-up, for the tools that there are now. */
export function policyFor({ hub, grants }: { hub: Hub; grants: Grants }, settings: ChatSettings): Policy {
  return new Policy(settings, hub.connections().map(policyServer), grants.all());
}

/**
 * Grants "always allow" from within a set-up. If that set-up chose to ask, which outranks a grant, `save` gets the same
 * choice waived for as long as this grant lasts. Nothing is left behind that would allow the tool without the grant.
 */
export function allowAlways(
  grants: Grants,
  subject: Subject,
  { permissions }: ChatSettings,
  save: (change: Pick<ChatSettings, 'permissions'>) => void,
): void {
  const { server, tool } = subject;
  const waivedBy = grants.give(subject);
  const chosenFor = (name: string | undefined) =>
    permissions.findLast((choice) => choice.server === server && choice.tool === name);
  if ((chosenFor(tool) ?? chosenFor(undefined))?.permission !== 'ask') return;
  save({ permissions: withChoice(permissions, { server, tool, permission: 'ask', waivedBy }) });
}

/** What a grant would be for if it were given now. Undefined while its server or its tool is away. */
function presentSubject(connection: Connection | undefined, { tool: name }: ToolRef): Subject | undefined {
  if (connection?.status !== 'connected') return undefined;
  const server = policyServer(connection);
  const tool = server.tools.findLast(({ source }) => source.name === name);
  return tool || name === RESOURCE_READING ? subjectOf(server, tool) : undefined;
}

/**
 * Ends each grant whose tool or server has changed, so that it does not come back if the change is undone. The
 * definitions of a watched server are the person's own work, so its grants follow them.
 */
export function reviewGrants({ hub, grants }: { hub: Hub; grants: Grants }, isWatched: (server: string) => boolean) {
  for (const key of [...grants.all().keys()]) {
    const grant = grants.all().get(key);
    const present = grant && presentSubject(hub.find(grant.server), grant);
    if (!present || (grant.definition === present.definition && grant.target === present.target)) continue;
    if (covers(isWatched(grant.server) ? { ...grant, definition: undefined } : grant, present)) grants.give(present);
    else grants.lapse(grant);
  }
}
