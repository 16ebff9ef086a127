import { homedir } from 'node:os';
import { basename, join, sep } from 'node:path';
import { errorInfo } from '../../contract/errors';
import type { VariableUse } from '../../contract/servers/config';
import type { Text } from '../../contract/text';
import type { Environment } from '../launch/server-spec';
import { fileMessages } from '../messages';
import { isFolder } from '../paths';
import { readVariableFile } from '../reading/text-file';
import { isPlaceholder } from './entry-slots';

export type Variables = Map<string, string>;

export interface FoundValue {
  source: VariableUse['source'];
  value: string;
}

export function homeFolder(env: Environment): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) ?? homedir();
}

/** Everywhere that a variable's value can come from, as it is at one moment. */
export class VariableSources {
  readonly projectDir: string;
  readonly home: string;
  readonly stored: Variables;
  readonly dotenv: Variables = new Map();
  readonly dotenvProblem?: Text;
  readonly #environment: Variables;
  readonly #builtIn: Variables;

  constructor(projectDir: string, env: Environment, stored: Variables) {
    this.projectDir = projectDir;
    this.home = homeFolder(env);
    this.stored = stored;
    this.#environment = new Map([['HOME', this.home]]);
    for (const [name, value] of Object.entries(env))
      if (value !== undefined) this.#environment.set(environmentKey(name), value);
    this.#builtIn = new Map([
      ['workspaceFolder', projectDir],
      ['CLAUDE_PROJECT_DIR', projectDir],
      ['workspaceFolderBasename', basename(projectDir)],
      ['userHome', this.home],
      ['pathSeparator', sep],
    ]);
    const file = join(projectDir, '.env');
    try {
      // A folder of this name is a Python environment.
      if (!isFolder(file)) this.dotenv = new Map(Object.entries(readVariableFile(file) ?? {}));
    } catch (error) {
      this.dotenvProblem = fileMessages.inFile('.env', errorInfo(error).text);
    }
  }

  builtIn(name: string): string | undefined {
    return this.#builtIn.get(name);
  }

  /** The first real value. An empty one or a placeholder counts only when there is no other. */
  find(name: string, envFile?: Variables): FoundValue | undefined {
    const candidates = [
      { source: 'environment', value: this.#environment.get(environmentKey(name)) },
      { source: 'stored', value: this.stored.get(name) },
      { source: 'envFile', value: envFile?.get(name) },
      { source: 'dotenv', value: this.dotenv.get(name) },
    ].filter((candidate): candidate is FoundValue => candidate.value !== undefined);
    return candidates.find(({ value }) => value !== '' && !isPlaceholder(value)) ?? candidates[0];
  }
}

/** Windows ignores the case of variable names. */
function environmentKey(name: string): string {
  return process.platform === 'win32' ? name.toUpperCase() : name;
}
