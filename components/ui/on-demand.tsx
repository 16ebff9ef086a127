import { type ComponentType, type ReactNode, useEffect } from 'react';
import { signal, useSignal } from '../client/signal';
import { toastError } from './toast';

const loaders = new Set<() => Promise<void>>();

/**
 * A component whose code stays out of the first load. Unlike `React.lazy` it never suspends, which would hold the
 * content back for 300 ms, and `preloadViews` can fetch it before it is needed.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  { fallback, preload = true }: { fallback?: (props: Props) => ReactNode; preload?: boolean } = {},
): ComponentType<Props> {
  const loaded = signal<ComponentType<Props> | undefined>(undefined);
  const fetchCode = async () => loaded.set(loaded.get() ?? (await load()));
  if (preload) loaders.add(fetchCode);

  return function OnDemand(props) {
    const Loaded = useSignal(loaded);
    useEffect(() => void fetchCode().catch(toastError), []);
    return Loaded ? <Loaded {...props} /> : fallback?.(props);
  };
}

/** Fetches the views one after another, with those that they bring in. A failure shows when that view is opened. */
export async function preloadViews(): Promise<void> {
  for (const fetchCode of loaders) await fetchCode().catch(() => {});
}
