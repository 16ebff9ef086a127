import type { ToolAccess } from '../../contract/chat';
import type { ChatSettings } from '../../contract/chat-settings';
import { type ToolRef, toolId } from '../preferences';
import { READ_RESOURCE } from './own-tools';
import { type Coverage, coverage, type RuleList, type ServerTools } from './rules';
import type { ServerTool } from './server-tool';

export type Verdict = Pick<ToolAccess, 'permission' | 'source' | 'rule'>;

/** What "always allow" calls reading a server's resources. */
export const RESOURCE_READING = 'resources/read';

/** A server can make its own tool stricter, but never looser. */
export function insistsOnApproval({ source }: ServerTool): boolean {
  return source._meta?.['anthropic/requiresUserInteraction'] === true;
}

/** One chat's rules and choices, applied to the tools that there are now. */
export class Permissions {
  readonly covered: Record<RuleList, Coverage>;
  readonly #settings: ChatSettings;
  readonly #choices: Map<string, Verdict['permission']>;
  readonly #always: ReadonlyMap<string, ToolRef>;

  constructor(settings: ChatSettings, servers: ServerTools[], always: ReadonlyMap<string, ToolRef>) {
    this.covered = {
      allowedTools: coverage(settings.allowedTools, servers, 'allowedTools'),
      disallowedTools: coverage(settings.disallowedTools, servers, 'disallowedTools'),
    };
    this.#settings = settings;
    this.#choices = new Map(settings.permissions.map((each) => [toolId(each.server, each.tool), each.permission]));
    this.#always = always;
  }

  ofTool(tool: ServerTool): Verdict {
    const { allowedTools, disallowedTools } = this.covered;
    const ref = { server: tool.server, tool: tool.source.name };
    const verdict = this.#decide(ref, disallowedTools.tools.get(tool), allowedTools.tools.get(tool));
    return insistsOnApproval(tool) && verdict.permission === 'allow'
      ? { permission: 'ask', source: 'default' }
      : verdict;
  }

  /** Reading a server's resources follows what holds for that server as a whole. */
  ofResources(server: string): Verdict {
    const ruleIn = (list: RuleList) =>
      this.#settings[list].includes(READ_RESOURCE) ? READ_RESOURCE : this.covered[list].servers.get(server);
    return this.#decide({ server, tool: RESOURCE_READING }, ruleIn('disallowedTools'), ruleIn('allowedTools'));
  }

  #decide({ server, tool }: ToolRef, denyRule?: string, allowRule?: string): Verdict {
    if (denyRule) return { permission: 'off', source: 'disallowedTools', rule: denyRule };
    const id = toolId(server, tool);
    const forTool = this.#choices.get(id);
    if (forTool) return { permission: forTool, source: 'tool' };
    const forServer = this.#choices.get(toolId(server, undefined));
    if (forServer) return { permission: forServer, source: 'server' };
    if (allowRule) return { permission: 'allow', source: 'allowedTools', rule: allowRule };
    return this.#always.has(id) ? { permission: 'allow', source: 'always' } : { permission: 'ask', source: 'default' };
  }
}
