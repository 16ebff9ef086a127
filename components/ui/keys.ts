import { inBrowser } from '../client/signal';

const isApple = inBrowser && /Mac|iPhone|iPad/.test(navigator.platform);

/** How Ctrl or Cmd with this key is printed on this platform. */
export function shortcutLabel(key: string): string {
  return isApple ? `⌘${key}` : `Ctrl ${key}`;
}

export function isShortcut(event: Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey'>, key: string): boolean {
  return (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === key.toLowerCase();
}

/** Keys that belong to an input method reach no handler, so confirming a candidate submits nothing in any field. */
export function shieldInputMethod(event: KeyboardEvent): void {
  // Safari ends the composition first, and then sends the key with code 229.
  if (!event.isComposing && event.keyCode !== 229) return;
  event.stopPropagation();
  if (!event.isComposing && event.key === 'Enter') event.preventDefault();
}
