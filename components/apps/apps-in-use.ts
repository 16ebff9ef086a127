import { signal } from '../client/signal';

const MOST_KEPT = 5;

/** The calls whose apps the person has worked in, which must not lose their state by scrolling out of sight. */
export const appsInUse = signal<string[]>([]);

export function noteInUse(callId: string): void {
  appsInUse.set([...appsInUse.get().filter((other) => other !== callId), callId].slice(-MOST_KEPT));
}
