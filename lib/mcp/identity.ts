import { version } from '../../package.json';
import type { AskedCapability, OtherClient } from '../contract/clients';
import type { JsonObject } from '../contract/values/json';

export const MODERN_VERSION = '2026-07-28';
const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks';

const APPS = { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } };
const ELICITATION = { form: {}, url: {} };

/** How a client meets a server. */
interface Handshake {
  capabilities: Record<string, JsonObject>;
  /** What it offers in `initialize`, if not the newest version that has one. */
  legacyVersion?: string;
  /** It never tries 2026-07-28. */
  legacyOnly?: boolean;
}

/** Measured with the profiles in `agent/profiles`. Those that declare roots offer the folder that they work in. */
const HANDSHAKES: Record<OtherClient, Handshake> = {
  'claude-code': { capabilities: { roots: { listChanged: true }, elicitation: ELICITATION } },
  codex: {
    capabilities: {
      experimental: { 'codex/auth-change': {} },
      extensions: { 'codex/connection-lease': {} },
      elicitation: ELICITATION,
    },
    legacyVersion: '2025-06-18',
  },
  'gemini-cli': { capabilities: { roots: { listChanged: true } }, legacyOnly: true },
  bare: { capabilities: {} },
};

export interface Identity {
  /** A tool's app needs a person to see it. */
  attended: boolean;
  actingAs?: OtherClient;
  /** Capabilities that are not declared, whoever the client is. */
  without?: AskedCapability[];
}

/** Plugboard gives its own name also when it acts as another client. */
export function clientInfoOf({ actingAs }: Identity) {
  return { name: 'plugboard', title: actingAs ? `Plugboard as ${actingAs}` : 'Plugboard', version };
}

function wholeHandshakeOf({ attended, actingAs }: Identity): Handshake {
  if (actingAs) return HANDSHAKES[actingAs];
  const extensions = { [TASKS_EXTENSION]: {}, ...(attended && APPS) };
  return { capabilities: { roots: {}, sampling: { tools: {} }, elicitation: ELICITATION, extensions } };
}

export function handshakeOf(identity: Identity): Handshake {
  const whole = wholeHandshakeOf(identity);
  const capabilities = { ...whole.capabilities };
  for (const name of identity.without ?? []) delete capabilities[name];
  return { ...whole, capabilities };
}

export function isModern(protocolVersion: string): boolean {
  return protocolVersion >= MODERN_VERSION;
}

/** What each 2026-07-28 request carries in `_meta`, for the few that the SDK does not send. */
export function envelope(identity: Identity, protocolVersion = MODERN_VERSION) {
  return {
    'io.modelcontextprotocol/protocolVersion': protocolVersion,
    'io.modelcontextprotocol/clientInfo': clientInfoOf(identity),
    'io.modelcontextprotocol/clientCapabilities': handshakeOf(identity).capabilities,
  };
}
