import type { Fate } from './clients';
import { type ErrorInfo, PlugboardError } from './errors';
import type { ItemKind } from './explorer/explorer';
import type { RunStatus } from './explorer/runs';
import type { Answer } from './questions';
import type { ExportedConfig, ServerEntry } from './servers/config';
import type { Catalogue, Finding } from './servers/servers';
import type { JsonObject } from './values/json';
import type { Packed } from './values/payload';

/** Above the export of the largest recording: 128 MB of messages, and about 300 bytes more for each of 200,000. */
const MOST_TRACE_FILE_MEGABYTES = 250;

export function refuseLargeTrace(bytes: number): void {
  if (bytes <= MOST_TRACE_FILE_MEGABYTES * 1e6) return;
  throw new PlugboardError('too_large', {
    en: `The trace is larger than ${MOST_TRACE_FILE_MEGABYTES} MB. Export it again with a filter.`,
    zh: `跟踪文件超过 ${MOST_TRACE_FILE_MEGABYTES} MB。请加上筛选条件后重新导出。`,
  });
}

/** What passed between another client and a server, as the tap saw it or as an exported trace tells it. */
export interface RecordingSummary {
  id: string;
  server: string;
  /** The name that the client gave. It is empty until the client has given one. */
  client: string;
  /** In milliseconds since 1970. */
  startedAt: number;
  /** Its tap is still running. */
  live: boolean;
  /** `import` is an exported trace. Its entry is somebody else's, and must not be started unasked. */
  source: 'tap' | 'import';
  /** Its tap restarts the server on save. */
  watch: boolean;
  /** The project's server that this is a recording of, if there is one. Calls can be made again there. */
  configuredAs?: string;
  /** Its size on disk. */
  bytes: number;
}

/** What one side said of itself, as it said it. */
export interface Declaration {
  name?: string;
  version?: string;
  /** The version that the client asked for, or that the server answered with. */
  protocolVersion?: string;
  capabilities?: JsonObject;
}

export interface RecordingDetails extends RecordingSummary {
  /** How the server was started or reached, with variables in place of secrets. */
  entry?: ServerEntry;
  declared: { client: Declaration; server: Declaration };
  /** How many of each the client was last told of. */
  counts: Record<keyof Catalogue, number>;
  callCount: number;
  findings: Finding[];
}

export interface RecordedCallView {
  /** Also the call id of its frames in the recording's trace. */
  id: string;
  kind: 'tool' | 'resource' | 'prompt';
  /** The name of the tool or prompt, or the URI. */
  name: string;
  /** `error` is a result with `isError`, and `failed` a JSON-RPC or HTTP error. */
  status: 'running' | 'ok' | 'error' | 'failed' | 'cancelled' | 'unanswered';
  startedAt: number;
  /** The server's time, which leaves out the wait for the client's answers to its questions. */
  ms?: number;
  /** That wait, if there was one. */
  waitedMs?: number;
  arguments: Packed<JsonObject>;
  result?: Packed<JsonObject>;
  rpcError?: Packed;
  /** An estimate of what the result costs a model. */
  tokens?: number;
  /** What became of the result on its way to the model, as far as the client is measured. */
  fate?: Fate;
  answers?: Answer[];
  /** The tap answered, because the server was broken or restarting. */
  byTap?: boolean;
}

export interface CallWindow {
  calls: RecordedCallView[];
  /** The position of the first of `calls`. */
  from: number;
  total: number;
}

export interface CallFilter {
  /** Part of the name. */
  search?: string;
  /** Only the calls that ended without a good result, or whose result did not reach the model whole. */
  problems?: boolean;
}

export interface RecordedItem {
  kind: ItemKind;
  name: string;
  description: string;
}

/** A recorded call beside the run that made it again. */
export interface RunComparison {
  status: RunStatus;
  ms?: number;
  /** Why the server gave no answer this time. */
  error?: ErrorInfo;
  /** Absent until the server has answered. */
  isSame?: boolean;
  /** Two answers that differ, unless they are too large to show. */
  texts?: { before: string; after: string };
}

/** A client's config with the tap in front of one server. */
export interface TapSetup extends ExportedConfig {
  /** Starts a remote server's tap, which must run while the client does. */
  tapCommand?: string;
  /** The client's own commands for adding the entry and taking it out again, in place of an edit to `file`. */
  addCommand?: string;
  removeCommand?: string;
}
