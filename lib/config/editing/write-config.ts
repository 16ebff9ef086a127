import { accessSync, constants, existsSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { PlugboardError } from '../../contract/errors';
import type { NamedEntry } from '../../contract/servers/config';
import { editMessages as messages } from '../messages';
import type { ConfigSnapshot, ProjectConfig } from '../project-config';
import { readConfig } from '../reading/read-config';
import { notWritten } from '../reading/text-file';
import { expandEntry } from '../variables/expand-entry';
import { isVariableName } from '../variables/references';
import type { Variables } from '../variables/sources';

export interface Change {
  text: string;
  /** Entries that the person has seen, as they are in `text`. */
  trusted?: NamedEntry[];
  variables?: Variables;
}

/** Refuses a save that began before somebody else's. */
export function staleSave(): PlugboardError {
  return new PlugboardError('conflict', messages.stale, { details: { stale: true } });
}

/** Throws if the file is there and holds no text. */
export function readableSnapshot(config: ProjectConfig): ConfigSnapshot {
  const snapshot = config.snapshot();
  const { text, failure } = snapshot;
  if (failure && text === undefined && existsSync(config.file))
    throw new PlugboardError('conflict', messages.broken(config.file, failure.text));
  return snapshot;
}

/** Throws unless single entries of the file can be edited. */
export function writableSnapshot(config: ProjectConfig): ConfigSnapshot {
  const snapshot = readableSnapshot(config);
  const { text, failure, document } = snapshot;
  if (failure && text !== undefined) throw new PlugboardError('conflict', messages.broken(config.file, failure.text));
  if (!document.ownDialect) throw new PlugboardError('conflict', messages.foreign(config.file));
  return snapshot;
}

export function storeVariables(config: ProjectConfig, values: Variables): void {
  for (const name of values.keys())
    if (!isVariableName(name)) throw new PlugboardError('bad_request', messages.badVariableName(name));
  for (const [name, value] of values) config.storedVariables.set(name, value.trim());
}

/** Replaces the file, stores the variables that it needs and trusts what the person has seen of it. */
export function writeConfig(
  config: ProjectConfig,
  { text: old, sources }: ConfigSnapshot,
  { text, trusted = [], variables = new Map() }: Change,
): void {
  const { file } = config;
  // What is written must read back, within the limits.
  readConfig(text, config.options.projectDir);
  // Secrets go first: a file that refers to them is useless without them.
  storeVariables(config, variables);
  try {
    // Replacing a file by renaming would ignore that it is read-only.
    if (old !== undefined) accessSync(file, constants.W_OK);
    if (text !== old) writeFileAtomic.sync(file, text);
  } catch (cause) {
    throw notWritten(file, cause);
  }
  for (const server of trusted) config.decisions.trust.set(expandEntry(server, sources).fingerprint, true);
}
