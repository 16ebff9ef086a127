import type { TraceFilter } from '@/lib/contract/trace';
import { signal, storedSignal, useSignal } from '../client/signal';
import { traceFocus } from '../client/trace-pane';

const narrowing = signal<Pick<TraceFilter, 'group' | 'search' | 'until'>>({});
export const collapsing = storedSignal('trace-collapse', false);

// Whoever asks to see a call means all of it.
traceFocus.subscribe(() => traceFocus.get().callId !== undefined && narrowing.set({}));

export function narrow(change: Pick<TraceFilter, 'group' | 'search' | 'until'>): void {
  narrowing.set({ ...narrowing.get(), ...change });
}

export function clearFilters(): void {
  narrowing.set({});
  traceFocus.set({});
}

export function useFilter(): TraceFilter {
  const { server, callId } = useSignal(traceFocus);
  const { group, search, until } = useSignal(narrowing);
  return { server, callId, group, search: search || undefined, collapse: useSignal(collapsing), until };
}
