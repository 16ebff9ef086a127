import type { ServerSpec } from '../../config/launch/server-spec';
import type { ProjectConfig } from '../../config/project-config';
import { errorInfo, PlugboardError } from '../../contract/errors';
import type { Change, SnapshotDiff, SnapshotWritten } from '../../contract/snapshots';
import type { Text } from '../../contract/text';
import { isJsonObject, type JsonObject } from '../../contract/values/json';
import type { Connection } from '../../mcp/connection';
import { describe } from '../../mcp/diagnosis/server-failure';
import type { Hub } from '../../mcp/hub';
import { messages as serverMessages } from '../../mcp/messages';
import { mapInSlices, unlessAborted } from '../../mcp/waiting';
import { Redaction } from '../../secrets/redaction';
import { specOf, specsToCheck } from '../servers-to-check';
import { ANY_SECRET } from '../tests/wildcards';
import { changesBetween, mapLists, type Snapshot } from './changes';
import { messages } from './messages';
import { readSnapshot, snapshotFileOf, snapshotsIn, writeSnapshot } from './snapshot-files';

export interface SnapshotOptions {
  projectDir: string;
  hub: Hub;
  config: ProjectConfig;
  signal?: AbortSignal;
}

/** The findings that mean that a list has not been read to its end. */
const CUT_SHORT = ['list_failed', 'cursor_loop', 'list_too_long'];

function whyIncomplete(connection: Connection): Text | undefined {
  const { status, diagnosis, findings } = connection.details();
  if (diagnosis) return describe(diagnosis);
  if (status !== 'connected') return status === 'untrusted' ? serverMessages.untrusted : serverMessages.disabled;
  // Only the tools' list is an error when it fails: many servers that have resources never list templates.
  return findings.find(
    ({ code, severity }) => CUT_SHORT.includes(code) && (severity === 'error' || code !== 'list_failed'),
  )?.summary;
}

/** A resource's size and date belong to its content, which changes with no release. */
function withoutContentFacts({ size: _, annotations, ...resource }: JsonObject): JsonObject {
  const { lastModified: __, ...lasting } = isJsonObject(annotations) ? annotations : {};
  return Object.keys(lasting).length > 0 ? { ...resource, annotations: lasting } : resource;
}

/** Asks a fresh process, as CI will: the one in use may list what earlier calls have left in it. */
function takeSnapshot({ hub, config, signal }: SnapshotOptions, spec: ServerSpec) {
  return hub.withOwnConnection(spec, { purpose: 'snapshot' }, async (connection) => {
    await unlessAborted(connection.listed(), signal);
    const why = whyIncomplete(connection);
    if (why) throw new PlugboardError('upstream', messages.unavailable(spec.name, why));
    const { capabilities = {}, instructions } = connection.details();
    const head = { capabilities: capabilities as JsonObject, instructions };
    const listed = connection.catalogue as unknown as Snapshot;
    const lists = { ...listed, resources: await mapInSlices(listed.resources, withoutContentFacts) };
    const redaction = new Redaction(config.options.secrets).note(head);
    await mapInSlices(Object.values(lists).flat(), (item) => redaction.note(item));
    const conceal = <Part>(part: Part) => redaction.conceal(part, ANY_SECRET);
    const snapshot: Snapshot = { ...conceal(head), ...(await mapLists(lists, conceal)) };
    return { snapshot, takenOut: redaction.takenOut };
  });
}

const breaking = (code: string, summary: Text): Change[] => [{ kind: 'breaking', code, summary }];

/** Whatever keeps a server from being compared is a breaking change, so that it cannot pass unseen. */
async function diffServer(options: SnapshotOptions, spec: ServerSpec): Promise<SnapshotDiff> {
  const [server, file] = [spec.name, snapshotFileOf(spec.name)];
  let saved: Snapshot | undefined;
  try {
    saved = await readSnapshot(options.projectDir, server);
    if (!saved) return { server, changes: [] };
    return { server, file, changes: await changesBetween(saved, (await takeSnapshot(options, spec)).snapshot) };
  } catch (error) {
    if (options.signal?.aborted) throw new PlugboardError('cancelled', serverMessages.cancelled);
    return {
      server,
      file,
      changes: breaking(saved ? 'server_unavailable' : 'snapshot_unreadable', errorInfo(error).text),
    };
  }
}

/** The snapshots whose server is no longer in the config. */
export function orphanSnapshots({ projectDir, config }: SnapshotOptions) {
  const claimed = new Set(config.specs().map(({ name }) => snapshotFileOf(name)));
  return snapshotsIn(projectDir).filter(({ file }) => !claimed.has(file));
}

/** Compares the named server with its snapshot, or else every server and every snapshot. */
export async function diffSnapshots(options: SnapshotOptions, server?: string): Promise<SnapshotDiff[]> {
  const diffs = await Promise.all(specsToCheck(options, server).map((spec) => diffServer(options, spec)));
  const seesAllServers = server === undefined && !options.config.options.inline;
  const orphans = seesAllServers ? orphanSnapshots(options) : [];
  const removed = orphans.map((orphan) => ({
    ...orphan,
    changes: breaking('server_removed', messages.serverRemoved(orphan.file)),
  }));
  return [...diffs, ...removed];
}

/** Writes a server's snapshot, which accepts every change since the last one, and says what those were. */
export async function acceptSnapshot(options: SnapshotOptions, spec: ServerSpec): Promise<SnapshotWritten> {
  const { snapshot, takenOut } = await takeSnapshot(options, spec);
  let changes: Change[] = [];
  try {
    changes = await changesBetween((await readSnapshot(options.projectDir, spec.name)) ?? snapshot, snapshot);
  } catch {
    // Writing it anew is the remedy for a snapshot that cannot be read.
  }
  return { server: spec.name, file: await writeSnapshot(options.projectDir, spec.name, snapshot), changes, takenOut };
}

/**
 * Gives a snapshot to each of a new test's servers that has none. One that exists is left as it is, since saving a
 * test must not accept a change that nobody has looked at.
 */
export async function addMissingSnapshots(options: SnapshotOptions, servers: string[]) {
  const existing = new Set(snapshotsIn(options.projectDir).map(({ file }) => file));
  const missing = servers.filter((name) => !existing.has(snapshotFileOf(name)));
  const outcomes = await Promise.allSettled(
    missing.map(async (name) => acceptSnapshot(options, specOf(options.config, name))),
  );
  const added = { written: [] as SnapshotWritten[], problems: [] as Text[] };
  for (const [index, outcome] of outcomes.entries()) {
    if (outcome.status === 'fulfilled') added.written.push(outcome.value);
    else added.problems.push(messages.notWritten(missing[index] as string, errorInfo(outcome.reason).text));
  }
  return added;
}
