import type { Finding } from './servers/servers';
import type { Text } from './text';
import type { Json, JsonObject } from './values/json';

/** Which tools to call. Names narrow `read_only`, and stand alone under `named`. */
export interface ProbeRequest {
  scope: 'named' | 'read_only' | 'all';
  tools?: string[];
  /** The tools that make new things, in place of those whose names say so. */
  creating?: string[];
  /** The same seed makes the same calls. */
  seed?: number;
  /** How long a call may stay silent before it counts as a hang. */
  timeoutMs?: number;
}

export interface PlannedTool {
  tool: string;
  /** By the server's own hints. A tool with none may destroy. */
  effect: 'reads' | 'writes' | 'may_destroy';
  /** Confirming and shrinking a finding take more. */
  calls: number;
  /** The first call, of which most others change one field. */
  startsFrom: JsonObject;
  /** Whether that is one of the person's own successful calls, or made up from the schema. */
  isOwnCall: boolean;
  /** It counts as making new things, so the ids that it returns may go to tools that change things. */
  creates: boolean;
}

/** What a probe would call, to be shown before it does. */
export interface ProbePlan {
  server: string;
  seed: number;
  tools: PlannedTool[];
  skipped: { tool: string; reason: Text }[];
}

export type ProbeCode =
  | 'crash'
  | 'hang'
  | 'unhandled_exception'
  | 'output_mismatch'
  | 'malformed_result'
  | 'unlisted_parameters'
  | 'stray_stdout'
  | 'invalid_input_accepted';

export interface ProbeCall {
  tool: string;
  arguments: JsonObject;
  /** The id that it gave out, if that may be another next time and a later call uses it. `at` is as in a test's `save`. */
  made?: { id: Json; at: string | { pattern: string } };
}

export interface ProbeFinding extends Finding {
  server: string;
  tool: string;
  code: ProbeCode;
  /** The smallest input that shows it. */
  arguments: JsonObject;
  /** Whether those arguments fit the tool's schema. Absent if that cannot be told. */
  fitsSchema?: boolean;
  /** The calls that a server which has just started must get first. */
  after?: ProbeCall[];
  /** False if it did not show again when the call was repeated. */
  isRepeatable: boolean;
  /** What the server wrote during that call. */
  stderr?: string[];
}

export interface ProbedTool {
  tool: string;
  calls: number;
  /** With none, the probe never got past the tool's first checks. */
  succeeded: number;
  /** Planned calls that were left out after crashes or hangs. */
  omitted: number;
}

export interface ProbeProgress {
  tool: string;
  activity: 'calling' | 'shrinking' | 'restarting';
  /** Of the planned calls, or of all calls once there is no `total`. */
  done: number;
  /** Absent after the planned calls, since nobody knows how many it takes to follow up what they found. */
  total?: number;
  /** How many findings there are so far. */
  found: number;
}

export interface ProbeReport {
  server: string;
  seed: number;
  timeoutMs: number;
  /** Every call that was made. */
  calls: number;
  tools: ProbedTool[];
  /** Errors first. */
  findings: ProbeFinding[];
  /** Why it ended early: it was stopped, or the server did not come back. */
  unfinished?: Text;
}

export interface SavedFindings {
  files: string[];
  /** The variables that stand for secrets in them. */
  takenOut: string[];
}

/** A probe that the page has started. */
export interface ProbeState {
  server: string;
  startedAt: number;
  seed: number;
  running: boolean;
  progress?: ProbeProgress;
  report?: ProbeReport;
  /** Why it never got to its first call. */
  error?: Text;
  /** For each finding of the report: whether a test can hold it, and that test's file once it is saved. */
  tests: { isPossible: boolean; file?: string }[];
}
