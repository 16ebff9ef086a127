import type { Store } from '../store/open-store';
import type { Masker } from './masker';
import type { Environment, ServerSpec } from './server-spec';

export interface ProjectConfigOptions {
  projectDir: string;
  /** Absolute. Naming a file is trust. */
  configFile?: string;
  /** One server to try from the command line, which is never saved. */
  unsaved?: { command: string; args: string[] } | { url: string };
  env: Environment;
  store: Store;
  masker: Masker;
}

/** The project's servers: its config file, variables and trust. */
export class ProjectConfig {
  readonly options: ProjectConfigOptions;

  constructor(options: ProjectConfigOptions) {
    this.options = options;
  }

  /** Every server, in file order. */
  specs(): ServerSpec[] {
    return [];
  }

  /** Throws, naming the line and the cause, if the file itself cannot be read. */
  assertReadable(): void {}

  /** The project's `.env`, which never enters `process.env`. */
  dotenv(): Record<string, string> {
    return {};
  }

  /** Calls back whenever `specs()` may have changed, by an edit in the page or on disk. */
  watch(_onChange: () => void): void {}

  async close(): Promise<void> {}
}
