/**
 * A JSON value that may be too large to send whole. A small one is `value` itself. For a large one, `value` is a
 * preview of the same shape and `id` finds the whole.
 */
export interface Packed<Value = unknown> {
  value: Value;
  id?: string;
  /** The size of the whole, as JSON. */
  bytes: number;
}
