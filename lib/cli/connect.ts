import type { ServerSpec } from '../config/launch/server-spec';
import { PlugboardError } from '../contract/errors';
import type { CallOutcome } from '../mcp/calls/outcome';
import type { Connection } from '../mcp/connection';
import { messages } from '../mcp/messages';
import { unlessAborted } from '../mcp/waiting';
import { type CommandContext, note } from './command';

/** The named server's spec alone, or all of them. */
function chosenSpecs({ workspace: { config } }: CommandContext, name?: string): ServerSpec[] {
  config.assertReadable();
  const specs = config.specs();
  const chosen = specs.filter((spec) => name === undefined || spec.name === name);
  if (name === undefined || chosen.length > 0) return chosen;
  const names = specs.map((spec) => spec.name);
  throw new PlugboardError('not_found', messages.noSuchServer(name, names));
}

/** Starts one server and no other. Without `lists`, it is asked only what a single call needs. */
export function startServer(context: CommandContext, name: string, lists = false): Connection {
  const { hub } = context.workspace;
  hub.sync(chosenSpecs(context, name), { lists });
  return hub.connection(name);
}

/** Starts the named server, or all, and waits until each has listed what it offers or has failed. */
export async function listedServers(context: CommandContext, name?: string): Promise<Connection[]> {
  const { hub } = context.workspace;
  hub.sync(chosenSpecs(context, name));
  const connections = hub.connections();
  await unlessAborted(Promise.all(connections.map((connection) => connection.listed())), context.signal).catch(() => {
    throw new PlugboardError('cancelled', messages.cancelled);
  });
  return connections;
}

/** Shows what a server wrote during a call that failed, unless `--verbose` or the error itself has shown it all. */
export function showStderr(context: CommandContext, server: string, { status, error, stderr }: CallOutcome): void {
  if (status === 'ok' || context.options.verbose || stderr.every((line) => error?.message.includes(line))) return;
  const lines = stderr.map((line) => `  ${line}`);
  note(context, [`${server} wrote to stderr during the call:`, ...lines].join('\n'));
}
