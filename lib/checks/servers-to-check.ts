import { basename } from 'node:path';
import { findToolsFiles } from '../config/launch/custom-tools';
import type { ServerSpec } from '../config/launch/server-spec';
import type { ProjectConfig } from '../config/project-config';
import { PlugboardError } from '../contract/errors';
import { sentences } from '../contract/text';
import { messages as serverMessages } from '../mcp/messages';
import { specToCheck } from './own-code';
import { messages } from './tests/messages';

/** The server that a command, a test or a snapshot names, as a check may start it. */
export function specOf(config: ProjectConfig, name: string): ServerSpec {
  const snapshot = config.snapshot();
  const server = snapshot.servers.find((each) => each.name === name);
  if (server) return specToCheck(config, snapshot, server);
  const known = snapshot.servers.map((each) => each.name);
  // `--config` trusts that file alone, so a file of custom tools beside it is not served.
  const unlisted = findToolsFiles(config.options.projectDir).find((tools) => tools.name === name);
  const advice = unlisted ? [messages.listCustomTools(name, basename(unlisted.file))] : [];
  throw new PlugboardError('not_found', sentences([serverMessages.noSuchServer(name, known), ...advice]));
}

/** The named server, which must be switched on, or all that are. */
export function specsToCheck({ config }: { config: ProjectConfig }, server?: string): ServerSpec[] {
  config.assertReadable();
  const names = server === undefined ? config.specs().map(({ name }) => name) : [server];
  const specs = names.map((name) => specOf(config, name)).filter(({ state }) => state !== 'disabled');
  if (server === undefined || specs.length > 0) return specs;
  throw new PlugboardError('conflict', serverMessages.notConnected(server, serverMessages.disabled));
}
