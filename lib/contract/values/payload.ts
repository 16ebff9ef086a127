import type { ReplyFlaw } from '../reply-flaw';
import type { Path } from './path';

/**
 * A JSON value that may be too large to send whole. A small one is `value` itself. For a large one, `value` is a
 * preview of the same shape and `id` finds the whole.
 */
export interface Packed<Value = unknown> {
  value: Value;
  id?: string;
  /** The size of the whole, as JSON. */
  bytes: number;
  /** Of the whole, so that two large values can be told apart without reading them. */
  checksum?: string;
  /** The strings, lists and objects that the preview shortens. */
  cuts?: Cut[];
  /** Of a server's result: what was wrong with the reply around it, which decides whether other clients read it. */
  flaw?: ReplyFlaw;
}

export interface Cut {
  path: Path;
  /** How many characters or items the whole has. */
  length: number;
}

/** One part of a large value, read as text: a string as it is, anything else as indented JSON. */
export interface PayloadPart {
  id: string;
  path: Path;
  /** Indents a string that holds JSON. */
  formatted?: boolean;
}
