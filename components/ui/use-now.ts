import { useEffect, useState } from 'react';

/** The present time, renewed while mounted, for elapsed times and countdowns. */
export function useNow(everyMs = 200): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}
