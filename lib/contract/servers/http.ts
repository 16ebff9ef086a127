/** Whether a URL's `hostname` is this machine, where plain http exposes nothing. */
export function isLoopback(hostname: string): boolean {
  return /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);
}

const LOCAL_HOST =
  /^(?:localhost|[\w-]+(?=:\d)|[\w.-]+\.(?:internal|local|localhost)|\d+(?:\.\d+){3}|\[[\d:a-f]+\])(?:[:/]|$)/i;

/** An address as people type it, with the scheme that they most likely left out. */
export function withScheme(typed: string): string {
  return typed.includes('://') ? typed : `${LOCAL_HOST.test(typed) ? 'http' : 'https'}://${typed}`;
}

export const isHeaderName = (name: string) => /^[\w!#$%&'*+.^`|~-]+$/.test(name);

export const isAuthorization = (header: string) => /^authorization$/i.test(header);
