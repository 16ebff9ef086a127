import { inBrowser, signal, storedSignal } from './signal';

/** A phone has no room to spare for it until it is asked for. */
export const traceOpen = storedSignal('trace-open', !inBrowser || innerWidth >= 640);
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
