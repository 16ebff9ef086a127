import { basename } from 'node:path';
import { findToolsFiles } from '../../config/launch/custom-tools';
import type { ServerSpec } from '../../config/launch/server-spec';
import type { ProjectConfig } from '../../config/project-config';
import { PlugboardError } from '../../contract/errors';
import { sentences } from '../../contract/text';
import type { Connection } from '../../mcp/connection';
import type { Hub } from '../../mcp/hub';
import { messages as serverMessages } from '../../mcp/messages';
import { specToCheck } from '../own-code';
import { messages } from './messages';

/** The server that a test or a snapshot names. */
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

/** Starts these servers afresh for one test, which then neither meets nor changes the state of those in use. */
export function withFreshServers<Value>(
  hub: Hub,
  [spec, ...others]: ServerSpec[],
  work: (servers: Map<string, Connection>) => Promise<Value>,
  started = new Map<string, Connection>(),
): Promise<Value> {
  if (!spec) return work(started);
  return hub.withOwnConnection(spec, { purpose: 'test' }, (connection) =>
    withFreshServers(hub, others, work, started.set(spec.name, connection)),
  );
}
