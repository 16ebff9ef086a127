import { useEffect, useState } from 'react';

/** False on the server, which knows neither the token nor the language: both are in the browser's storage. */
export function useMounted(): boolean {
  const [mounted, setMounted] = useState(false);
  useEffect(() => setMounted(true), []);
  return mounted;
}
