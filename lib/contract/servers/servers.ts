import type {
  Implementation,
  Prompt,
  Resource,
  ResourceTemplateType,
  ServerCapabilities,
  Tool,
} from '@modelcontextprotocol/client';
import type { OtherClient } from '../clients';
import type { Text } from '../text';

export type ServerStatus =
  | 'connecting'
  | 'connected'
  | 'failed'
  /** Found in the project, and not started until the person trusts it. */
  | 'untrusted'
  | 'disabled'
  | 'needs_auth';

export type TransportKind = 'stdio' | 'http' | 'sse';

/** Why a server is not connected, and what to do about it. */
export interface Diagnosis {
  /** A stable name for the cause, such as `command_not_found`. `stopped` means that the person stopped it. */
  code: string;
  summary: Text;
  fix?: Text;
  exitCode?: number;
  signal?: string;
  /** The last lines that the process wrote. */
  stderr?: string[];
  /** The one among them that names the error, such as `SyntaxError: …`. */
  thrown?: string;
  /** Variables that need a value; the page offers a field for each. */
  variables?: string[];
}

/** Something that a server does against the specification, or that will cause trouble. */
export interface Finding {
  code: string;
  severity: 'error' | 'warning' | 'info';
  tool?: string;
  /** The other client that it is about. */
  client?: OtherClient;
  summary: Text;
  fix?: Text;
}

export function finding(
  code: string,
  severity: Finding['severity'],
  summary: Text,
  fix?: Text,
  tool?: string,
): Finding {
  return { code, severity, summary, fix, tool };
}

/** The code of the finding that a server asked for roots and got none. */
export const NO_ROOTS = 'no_roots';

/** What a server offers. Items are as the server sent them, so only their name or URI can be relied on. */
export interface Catalogue {
  tools: Tool[];
  resources: Resource[];
  resourceTemplates: ResourceTemplateType[];
  prompts: Prompt[];
}

export interface ServerSummary {
  name: string;
  status: ServerStatus;
  /** The diagnosis in English, with the exit code and the last stderr lines. */
  error?: string;
  diagnosis?: Diagnosis;
  /** The transport in use, once it is known. */
  transport?: TransportKind;
  protocolVersion?: string;
  /** When the present attempt to connect began, in milliseconds since 1970. */
  startedAt?: number;
  connectMs?: number;
  /** While connecting: the last lines that the process wrote. */
  stderr?: string[];
  /** When a dropped remote connection will be tried again, in milliseconds since 1970. */
  retryAt?: number;
  counts: Record<keyof Catalogue, number>;
  /** An estimate of what the tool definitions cost in each model request. */
  toolTokens: number;
}

export interface ServerDetails extends ServerSummary {
  serverInfo?: Implementation;
  capabilities?: ServerCapabilities;
  instructions?: string;
  /** Whether the server speaks 2026-07-28 or later, which has no `ping`. */
  modern?: boolean;
  logLevel?: LogLevel;
  findings: Finding[];
}

export const LOG_LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
  /** Present once the call has become a task. */
  task?: { id: string; status: string };
}

export type SignInStepKind =
  'challenge' | 'resourceMetadata' | 'serverMetadata' | 'registration' | 'authorization' | 'token' | 'refresh';

/** One exchange of an OAuth flow. */
export interface SignInStep {
  id: number;
  kind: SignInStepKind;
  method: string;
  url: string;
  sent?: unknown;
  status?: number;
  received?: unknown;
  ok: boolean;
}

export interface SignInState {
  /** Whether a token is held that the server has not turned down. */
  signedIn: boolean;
  scope?: string;
  expiresAt?: number;
  /** Set while the flow waits for the person to sign in at `host`, by way of the page's own address `href`. */
  waiting?: { href: string; host: string; scope?: string };
  failure?: { summary: Text; fix?: Text };
  /** What a pre-registered client must list as its redirect URI. */
  redirectUri?: string;
  steps: SignInStep[];
}
