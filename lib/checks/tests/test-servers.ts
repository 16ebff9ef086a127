import type { ServerSpec } from '../../config/launch/server-spec';
import type { Connection } from '../../mcp/connection';
import type { Hub } from '../../mcp/hub';
import type { SavedTest } from './test-format';

/** Starts these servers afresh for one test, which then neither meets nor changes the state of those in use. */
export function withFreshServers<Value>(
  hub: Hub,
  [spec, ...others]: ServerSpec[],
  without: SavedTest['without'],
  work: (servers: Map<string, Connection>) => Promise<Value>,
  started = new Map<string, Connection>(),
): Promise<Value> {
  if (!spec) return work(started);
  return hub.withOwnConnection(spec, { purpose: 'test', without }, (connection) =>
    withFreshServers(hub, others, without, work, started.set(spec.name, connection)),
  );
}
