import type { Text } from './text';

/** Worst first. */
export const CHANGE_KINDS = ['breaking', 'compatible', 'wording'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** One way in which a server differs from how it was. */
export interface Change {
  kind: ChangeKind;
  /** The name of the rule, such as `input_field_removed`. */
  code: string;
  /** At most one of these three. `resource` is a URI or a template. */
  tool?: string;
  resource?: string;
  prompt?: string;
  /** The parameter, field, argument or capability, such as `filter.tags[]`. */
  path?: string;
  summary: Text;
}

/** What people are told of a change. A comparison that could not be made fails like a breaking change, but shows none. */
export type Standing = ChangeKind | 'uncompared';

export function standingOf({ kind, code }: Change): Standing {
  return code === 'server_unavailable' || code === 'snapshot_unreadable' ? 'uncompared' : kind;
}

export const itemOf = ({ tool, resource, prompt }: Change) => tool ?? resource ?? prompt;

/** How a server differs from its snapshot. */
export interface SnapshotDiff {
  server: string;
  /** From the project's root. Absent if the server has no snapshot. */
  file?: string;
  /** Worst first. */
  changes: Change[];
}

/** A snapshot that has just been written. Its `changes` are those that it accepted. */
export interface SnapshotWritten extends Required<SnapshotDiff> {
  takenOut: string[];
}

export function worstFirst(changes: Change[]): Change[] {
  return CHANGE_KINDS.flatMap((kind) => changes.filter((change) => change.kind === kind));
}
