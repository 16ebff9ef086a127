/** The longest delay that a timer takes. */
export const FOREVER_MS = 2 ** 31 - 1;

/** The promise's value, or undefined if it takes longer than this. */
export function within<Value>(ms: number, promise: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Stops waiting when the signal aborts, and rejects with its reason. */
export function unlessAborted<Value>(promise: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Half a second, doubling up to half a minute. */
export function backoffMs(failures: number): number {
  return Math.min(500 * 2 ** failures, 30_000);
}
