import { version } from '../../package.json';

export const MODERN_VERSION = '2026-07-28';
export const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks';

export const clientInfo = { name: 'plugboard', title: 'Plugboard', version };

export const clientCapabilities = {
  roots: {},
  sampling: {},
  elicitation: { form: {}, url: {} },
  extensions: { [TASKS_EXTENSION]: {} },
};

export function isModern(protocolVersion: string): boolean {
  return protocolVersion >= MODERN_VERSION;
}

/** What each 2026-07-28 request carries in `_meta`, for the few that the SDK does not send. */
export function envelope(protocolVersion = MODERN_VERSION) {
  return {
    'io.modelcontextprotocol/protocolVersion': protocolVersion,
    'io.modelcontextprotocol/clientInfo': clientInfo,
    'io.modelcontextprotocol/clientCapabilities': clientCapabilities,
  };
}
