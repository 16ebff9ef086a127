import type { Masker } from '../config/masker';
import type { Environment, ServerSpec } from '../config/server-spec';
import type { Store } from '../store/open-store';
import type { Traffic } from './traffic';

export interface HubOptions {
  projectDir: string;
  env: Environment;
  store: Store;
  masker: Masker;
  /** Absent in a command, which shows no trace. */
  traffic?: Traffic;
  /** The page's origin. Absent in a command, where nobody can answer a server's question or sign in. */
  origin?: string;
}

/** All connections. */
export class Hub {
  readonly options: HubOptions;

  constructor(options: HubOptions) {
    this.options = options;
  }

  /** Makes the connections match these specs, leaving unchanged ones alone. */
  sync(_specs: ServerSpec[]): void {}

  async close(): Promise<void> {}
}
