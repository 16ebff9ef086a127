const CLASSES = ['Headers', 'Request', 'Response', 'FormData'] as const;

/** Not an import, so that the bundle runs it only on first use. */
const undici = (): typeof globalThis => require('undici');

/**
 * Node's `fetch` is its own copy of undici, and proxies need the bundled one. With only that, a process loads one copy,
 * from its cache of compiled code, and `fetch` and its dispatcher are always of the same version.
 */
export function installBundledFetch(): void {
  globalThis.fetch = (...request) => undici().fetch(...request);
  for (const name of CLASSES) {
    // Redefining the property would load Node's copy.
    Reflect.deleteProperty(globalThis, name);
    Object.defineProperty(globalThis, name, { configurable: true, get: () => undici()[name] });
  }
}
