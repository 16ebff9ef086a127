import { signal, storedSignal } from './signal';

export const traceOpen = storedSignal('trace-open', true);
export const traceDock = storedSignal<'right' | 'bottom'>('trace-dock', 'bottom');

export interface TraceFocus {
  server?: string;
  callId?: string;
}

/** What the trace was last asked to narrow to. */
export const traceFocus = signal<TraceFocus>({});

export function showInTrace(focus: TraceFocus): void {
  traceFocus.set(focus);
  traceOpen.set(true);
}
