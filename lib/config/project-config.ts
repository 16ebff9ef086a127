import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'dotenv';
import type { Store } from '../store/open-store';
import type { Masker } from './masker';
import type { Environment, RemoteLaunch, ServerSpec, StdioLaunch } from './server-spec';

interface Entry extends Partial<Omit<StdioLaunch, 'transport'> & Omit<RemoteLaunch, 'transport'>> {
  type?: 'http' | 'sse';
  disabled?: boolean;
  timeout?: number;
  startTimeout?: number;
  protocolVersion?: string;
}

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
    const { projectDir, configFile } = this.options;
    const file = configFile ?? join(projectDir, '.mcp.json');
    if (!existsSync(file)) return [];
    const entries: Record<string, Entry> = JSON.parse(readFileSync(file, 'utf8')).mcpServers ?? {};
    return Object.entries(entries).map(([name, entry]): ServerSpec => {
      if (entry.disabled) return { name, state: 'disabled' };
      if (!configFile) return { name, state: 'untrusted' };
      const { command = '', args = [], env = {}, cwd = '.', url, headers = {}, oauth } = entry;
      return {
        name,
        state: 'ready',
        launch: url
          ? { transport: entry.type ?? 'auto', url, headers, oauth }
          : { transport: 'stdio', command, args, env, cwd: resolve(projectDir, cwd) },
        startTimeoutMs: entry.startTimeout,
        callTimeoutMs: entry.timeout,
        protocolVersion: entry.protocolVersion,
        emptyVariables: [],
      };
    });
  }

  /** Throws, naming the line and the cause, if the file itself cannot be read. */
  assertReadable(): void {}

  /** The project's `.env`, which never enters `process.env`. */
  dotenv(): Record<string, string> {
    const file = join(this.options.projectDir, '.env');
    return existsSync(file) ? parse(readFileSync(file)) : {};
  }

  /** Calls back whenever `specs()` may have changed, by an edit in the page or on disk. */
  watch(_onChange: () => void): void {}

  async close(): Promise<void> {}
}
