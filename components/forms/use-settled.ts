import { useEffect, useState } from 'react';

const PAUSE_MS = 300;

/** The value as of the last pause in typing, so that errors neither flicker nor slow the keys down. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
