import { useEffect, useState } from 'react';

const CHARACTERS_A_FRAME = 4000;

/**
 * How far from each of its ends a text is drawn. Laying out a long one at once would hold up the page, so it fills
 * in over its first frames.
 */
export function useReach(length: number): number {
  const widened = (reach: number) =>
    2 * reach + 4 * CHARACTERS_A_FRAME < length ? reach + CHARACTERS_A_FRAME : Infinity;
  const [reach, setReach] = useState(() => widened(0));
  const next = widened(reach);
  useEffect(() => {
    if (next === reach) return;
    const frame = requestAnimationFrame(() => setReach(next));
    return () => cancelAnimationFrame(frame);
  }, [reach, next]);
  return reach;
}
