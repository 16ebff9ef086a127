import { useSyncExternalStore } from 'react';
import { address } from '../client/address';
import { signal, storedSignal } from '../client/signal';

export type Theme = 'system' | 'light' | 'dark';

export const theme = storedSignal<Theme>('theme', 'system');
theme.subscribe(() => {
  document.documentElement.dataset.theme = theme.get();
});

export const sidebarWidth = storedSignal('sidebar-width', 264);
export const traceSize = storedSignal('trace-size', { right: 520, bottom: 220 });

/** On a narrow screen the sidebar is a drawer, which closes once it has taken the person somewhere. */
export const drawerOpen = signal(false);
address.subscribe(() => drawerOpen.set(false));

function onResize(listener: () => void): () => void {
  addEventListener('resize', listener);
  return () => removeEventListener('resize', listener);
}

/** Tailwind's `lg`: below it, the trace has no room on the right. */
export function useWideScreen(): boolean {
  return useSyncExternalStore(onResize, () => matchMedia('(min-width: 64rem)').matches);
}
