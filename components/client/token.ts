import { inBrowser, storedSignal } from './signal';

export const token = storedSignal<string | null>('token', null);

/** Accepts the token itself or the whole address that Plugboard printed. */
export function tokenIn(text: string): string {
  return new URLSearchParams(text.split('#')[1]).get('token') ?? text.trim();
}

function takeTokenFromAddress(): void {
  if (!location.hash.startsWith('#token=')) return;
  token.set(tokenIn(location.hash));
}

/** Keeps the token out of the history, bookmarks and screenshots. */
export function clearTokenFromAddress(): void {
  if (location.hash.startsWith('#token=')) history.replaceState(history.state, '', location.pathname + location.search);
}

if (inBrowser) {
  takeTokenFromAddress();
  addEventListener('hashchange', () => {
    takeTokenFromAddress();
    clearTokenFromAddress();
  });
}
