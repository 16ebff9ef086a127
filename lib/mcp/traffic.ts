import type { Masker } from '../config/masker';
import type { Text } from '../contract/text';
import type { Store } from '../store/open-store';

export type Observation = {
  server: string;
  /** The chat call or explorer run that caused this, where that is known. Replies inherit it from their request. */
  callId?: string;
} & (
  | { kind: 'frame'; direction: 'in' | 'out'; text: string; message: unknown }
  | {
      kind: 'http';
      method: string;
      url: string;
      requestHeaders: Record<string, string>;
      durationMs: number;
      /** The frame that this request carried, as it was recorded, so that the two are shown together. */
      body?: string;
      status?: number;
      responseHeaders?: Record<string, string>;
      /** The network error, or the start of a refusal's body. */
      error?: string;
    }
  | { kind: 'stderr' | 'stdout'; text: string }
  | { kind: 'lifecycle'; phase: 'starting' | 'connected' | 'closed' | 'failed'; text: Text }
);

/** Everything exchanged with every server. */
export class Traffic {
  readonly store: Store;

  constructor(store: Store, _masker: Masker) {
    this.store = store;
  }

  record(_observation: Observation): void {}
}
