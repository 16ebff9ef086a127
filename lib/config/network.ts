import type { Environment } from './server-spec';

// Taken before Next loads and wraps it in a cache.
const nodeFetch = globalThis.fetch;

/** A `fetch` that honours the proxy variables and an extra CA. */
export function createFetch(env: Environment, caFile?: string): typeof fetch {
  let dispatcher: Promise<unknown> | undefined;
  return async (url, init) => {
    dispatcher ??= import('./dispatcher').then(({ createDispatcher }) => createDispatcher(env, caFile));
    return nodeFetch(url, { ...init, dispatcher: await dispatcher } as RequestInit);
  };
}
