import { useState } from 'react';

const chosen = new Map<string, boolean>();

/** Whether part of a row is unfolded. The choice outlives the row, which is unmounted when it scrolls out of sight. */
export function useUnfolded(id: string, byDefault: boolean): [unfolded: boolean, toggle: () => void] {
  const [choice, setChoice] = useState(chosen.get(id));
  const unfolded = choice ?? byDefault;
  function toggle() {
    chosen.set(id, !unfolded);
    setChoice(!unfolded);
  }
  return [unfolded, toggle];
}
