const STEPS = new Map([
  ['ArrowDown', 1],
  ['ArrowUp', -1],
  ['PageDown', 12],
  ['PageUp', -12],
  ['End', Infinity],
  ['Home', -Infinity],
]);

/** The row that a key leads to in a list, or undefined for a key that does not move. */
export function rowAfterKey(key: string, row: number, count: number): number | undefined {
  const step = STEPS.get(key);
  return step === undefined ? undefined : Math.max(0, Math.min(count - 1, row + step));
}
