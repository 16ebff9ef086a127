import type { WiderRoots } from '../clients';
import type { ServerStatus } from '../servers/servers';
import type { Text } from '../text';
import type { Packed } from '../values/payload';
import type { ChatEvent } from './events';
import type { ChatSettings, Permission } from './settings';

/** `waiting` is for the person: an approval, a pause, or a server's question. */
export type ChatStatus = 'idle' | 'running' | 'waiting';

export interface ChatSummary {
  id: string;
  /** The start of the first message unless it was renamed. Empty before that message. */
  title: string;
  status: ChatStatus;
  createdAt: number;
  updatedAt: number;
  /** Its place among the chats that were forked from one another. The first is 1. */
  branch: number;
  /** In search results: the words around the match. */
  excerpt?: string;
}

export interface ChatDetails extends ChatSummary {
  settings: ChatSettings;
}

export const MOST_SIDE_BY_SIDE = 3;

export const MOST_ATTACHMENTS = 20;
export const LARGEST_IMPORT_MB = 40;
export const importTooLarge: Text = {
  en: `A chat file may be ${LARGEST_IMPORT_MB} MB at most.`,
  zh: `对话文件不能超过 ${LARGEST_IMPORT_MB} MB。`,
};

/** A stretch of the log. It never starts inside a round, so it can be folded on its own. */
export interface EventPage {
  events: ChatEvent[];
  /** Whether there are events before these. */
  hasEarlier: boolean;
}

export const PRESETS_FOLDER = 'mcp-presets';

export interface Preset {
  name: string;
  settings: ChatSettings;
  /** For a preset in the project: its path from there. Its settings allow no tool. */
  file?: string;
  /** The file's `allowedTools`, which are only shown. */
  wantedTools?: string[];
  /** Why the file cannot be used. */
  problem?: Text;
}

export interface ToolAccess {
  tool: string;
  /** A rule for just this tool. It is also the model's name for it, unless the chat acts as another client. */
  name: string;
  permission: Permission;
  /** What decided the permission. The server's entry (`config`) and `disallowedTools` override any choice in the page. */
  source: 'config' | 'disallowedTools' | 'tool' | 'server' | 'allowedTools' | 'always' | 'default';
  /** The typed rule, or the field of the entry, that decided it. */
  rule?: string;
  /**
   * `deferred` waits for `tool_search`; `rejected` was refused by the model API; `app_only` is not for models; `lost` is
   * left out by the client that the chat acts as.
   */
  visibility: 'visible' | 'deferred' | 'off' | 'rejected' | 'app_only' | 'lost';
  /** Why the model does not see it, and what to do. */
  why?: Text;
  /** An estimate. */
  tokens: number;
}

export interface ServerAccess {
  server: string;
  status: ServerStatus;
  /** What its tools have in common, apart from those that its entry hides, or `mixed`. */
  permission: Permission | 'mixed';
  /** Why the model sees none of its tools, when the server is not connected. */
  why?: Text;
  /** Ask the person, and answer with `chat/widenRoots`. */
  widerRoots?: WiderRoots;
  tools: ToolAccess[];
}

/** A typed rule that has no effect. */
export interface RuleProblem {
  list: 'allowedTools' | 'disallowedTools';
  rule: string;
  text: Text;
  /** Rules that were probably meant. */
  suggestions: string[];
}

export interface ChatTools {
  servers: ServerAccess[];
  problems: RuleProblem[];
  toolSearch: { mode: string; active: boolean };
}

export interface SkillSummary {
  name: string;
  description: string;
  scope: 'project' | 'home';
  /** Its `SKILL.md`. */
  path: string;
  /** Why the model cannot use it. */
  problem?: Text;
}

/** What the next request would hold. Every part is an estimate. */
export interface ContextMeter {
  model: string;
  /** The model's context window. */
  limit: number;
  total: number;
  systemPrompt: number;
  /** Each server's visible tools and its instructions. */
  servers: { server: string; tokens: number; toolCount: number }[];
  /** The tools that the model can neither see nor search for. */
  unusable: { server: string; tool: string }[];
  /** The agent's own tools, such as `tool_search`. */
  ownTools: number;
  skills: number;
  history: number;
  /** The input tokens of the latest request, as the model API counted them. */
  lastMeasured?: number;
}

/** One round as it crossed the wire to the model API. */
export interface RoundExchange {
  /** Absent for the offline model. */
  url?: string;
  /** The body of its last attempt. */
  request: Packed;
  /** Absent while the round runs, and if it failed. */
  response?: Packed;
}

/** A server's tool as a model gets it. */
export interface ModelView {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  /** An estimate. */
  tokens: number;
  /** How it differs from what the server sent. */
  changes: Text[];
}
