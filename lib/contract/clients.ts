/** What other MCP clients pass on to their models. The rules are in `agent/profiles`. */

import type { TextBlock } from './models/model';
import type { Diagnosis, Finding, ServerStatus } from './servers/servers';
import { sentences, type Text } from './text';
import type { JsonObject } from './values/json';

/** The clients that `npm run clients` runs. */
export const MEASURED_CLIENTS = ['claude-code', 'codex', 'gemini-cli'] as const;
/** What a server may ask of a client that declares it. */
export const ASKED_CAPABILITIES = ['elicitation', 'sampling', 'roots'] as const;
export type AskedCapability = (typeof ASKED_CAPABILITIES)[number];

/** Whom Plugboard can act as. `bare` declares no capabilities, and treats tools as Plugboard does. */
export const OTHER_CLIENTS = [...MEASURED_CLIENTS, 'bare'] as const;
export const CLIENTS = ['plugboard', ...OTHER_CLIENTS] as const;
/** Those that each have their own way with a tool or a result. */
export const MODEL_CLIENTS = ['plugboard', ...MEASURED_CLIENTS] as const;

export type ModelClient = (typeof MODEL_CLIENTS)[number];
export type MeasuredClient = (typeof MEASURED_CLIENTS)[number];
export type OtherClient = (typeof OTHER_CLIENTS)[number];
export type ClientId = (typeof CLIENTS)[number];

export const CLIENT_NAMES: Record<ClientId, Text> = {
  plugboard: { en: 'Plugboard', zh: 'Plugboard' },
  'claude-code': { en: 'Claude Code', zh: 'Claude Code' },
  codex: { en: 'Codex', zh: 'Codex' },
  'gemini-cli': { en: 'Gemini CLI', zh: 'Gemini CLI' },
  bare: { en: 'A bare client', zh: '最简客户端' },
};

/** From the name that a client gives a server, such as `codex-mcp-client`. */
export function measuredClientNamed(name: string): MeasuredClient | undefined {
  return MEASURED_CLIENTS.find((client) => name === client || name === `${client}-mcp-client`);
}

/** How something arrives at the model. It is `whole` if only its spelling differs. */
export type Fate = 'whole' | 'changed' | 'lost';

export interface Difference {
  /** The rule that made it, such as `property_name`. Scripts may depend on it. */
  code: string;
  fate: Fate;
  /** It does not name the client or the tool, so show it under both. */
  message: Text;
  /** What the server's author can do. */
  fix?: Text;
  /** The client's version on which the rule was measured. Plugboard's own rules have none. */
  measuredOn?: string;
}

/** A tool that is meant for an app alone is no loss. */
export const isLoss = ({ fate, code }: TableCell) => fate !== 'whole' && code !== 'app_only';

/** What happens, and what to do about it. */
export function inWords({ message, fix }: Difference): Text {
  return sentences(fix ? [message, fix] : [message]);
}

/** `fate` is the worst of the differences, which come worst first. */
export interface Compared {
  fate: Fate;
  differences: Difference[];
}

export interface ToolForModel {
  name: string;
  description: string;
  inputSchema: JsonObject;
}

export interface ComparedTool extends Compared {
  /** The server's name for it. */
  tool: string;
  /** Absent if it is lost. `tokens` is an estimate. */
  forModel?: ToolForModel & { tokens: number };
}

/** One server, as one client's model gets it. */
export interface ComparedServer {
  client: ClientId;
  measuredOn?: string;
  /** One for each of the server's tools, in its order. */
  tools: ComparedTool[];
  instructions?: Compared & { text: string };
}

/** `data` is base64. An image that the client scales down is given as the server sent it. */
export interface MediaPart {
  type: 'media';
  mimeType: string;
  data: string;
}

/** In a text, `‹file›`, `‹n›` and `‹…›` stand for a path, a number and words that differ from run to run. */
export type ResultPart = TextBlock | MediaPart;

export interface ComparedResult extends Compared {
  content: ResultPart[];
  /** Whether the client marks it as a failure for the model. */
  isError: boolean;
}

/** A server has asked for roots, and the client that Plugboard acts as would offer more than Plugboard does. */
export interface WiderRoots {
  /** The folder that the client offers. */
  project: string;
  /** The folders that Plugboard offers, and goes on offering until the person agrees. */
  own: string[];
  agreed: boolean;
}

/** One cell of the table of tools against clients. `code` is that of the worst difference, unless it arrives whole. */
export interface TableCell {
  fate: Fate;
  code?: string;
}

export function cellOf({ fate, differences: [worst] }: Compared): TableCell {
  return fate === 'whole' ? { fate } : { fate, code: worst?.code };
}

export interface TableRow {
  /** Absent for the server's instructions. */
  tool?: string;
  /** In the order of `MEASURED_CLIENTS`. */
  cells: TableCell[];
}

export interface ClientTable {
  /** The version of each client that was measured. */
  versions: Record<MeasuredClient, string | undefined>;
  /** `isPartial` is set if the server also lists tools with no name or a repeated one, which Plugboard does not keep. */
  servers: { server: string; rows: TableRow[]; isPartial: boolean }[];
}

/** One tool as the server sent it, and as each client's model gets it. */
export interface ToolByClient {
  sent: { name: string; description?: unknown; inputSchema?: unknown };
  clients: Record<ModelClient, ComparedTool>;
}

/** What became of one server when Plugboard connected to it as another client. */
export interface ActingServer {
  server: string;
  status: ServerStatus;
  /** Set if it fails for this client and not for Plugboard itself. */
  refusal?: Diagnosis;
  lostCount: number;
  changedCount: number;
  /** The first of the lost tools. */
  lost: { tool: string; difference: Difference }[];
  widerRoots?: WiderRoots;
  /** What it asked for that this client does not offer. */
  findings: Finding[];
}

export interface Acting {
  measuredOn?: string;
  servers: ActingServer[];
}
