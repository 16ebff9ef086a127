import { join, resolve } from 'node:path';
import type { ConfigProblem, ConfigView, NamedEntry, ServerEntry } from '../contract/config';
import { PlugboardError } from '../contract/errors';
import { isJsonObject, type Json } from '../contract/json';
import type { Collection } from '../store/documents';
import type { Store } from '../store/open-store';
import { previewOf, registerSecrets, secretsOf, valuesOfSecrets } from './config-secrets';
import { findToolsFiles } from './custom-tools';
import { fingerprintOf } from './digest';
import { withOwnKeys } from './entry-dialects';
import { type Expansion, expandEntry } from './expand-entry';
import { FileWatch } from './file-watch';
import { entryDiagnosis, launchSpec } from './launch-spec';
import type { Masker } from './masker';
import { entryMessages, fileMessages } from './messages';
import { asProblem, type ConfigDocument, type ReadServer, readConfig } from './read-config';
import { freeName, suggestName } from './server-names';
import type { Environment, ServerSpec } from './server-spec';
import { readConfigText } from './text-file';
import { VariableSources } from './variable-sources';

export interface ProjectConfigOptions {
  projectDir: string;
  /** Absolute. Naming a file is trust. */
  configFile?: string;
  /** One server to try from the command line, which is never saved. */
  unsaved?: { command: string; args: string[] } | { url: string };
  env: Environment;
  /** The page's origin. Absent in a command, where nobody can be asked for trust. */
  origin?: string;
  store: Store;
  masker: Masker;
}

export interface ProjectServer {
  name: string;
  /** As it is written. */
  raw: Json;
  /** Both are absent if the entry is not valid. */
  entry?: ServerEntry;
  expansion?: Expansion;
  trusted: boolean;
  unsaved: boolean;
  /** The file of custom tools that it serves. Such a server has no entry in the config. */
  toolsFile?: string;
  spec: ServerSpec;
}

/** The config, its variables and its trust at one moment. */
export interface ConfigSnapshot {
  /** Absent if there is no file, or none that holds text. */
  text?: string;
  /** Why the file cannot be read. The servers are then those of its last readable state. */
  failure?: ConfigProblem;
  document: ConfigDocument;
  sources: VariableSources;
  servers: ProjectServer[];
}

/** The project's servers: its config file, variables and trust. */
export class ProjectConfig {
  readonly options: ProjectConfigOptions;
  readonly file: string;
  /** The fingerprints of everything that the person has agreed to start. */
  readonly trust: Collection<true>;
  readonly storedVariables: Collection<string>;
  /** URLs whose `type` Plugboard only guessed, because Claude Code skips an entry that has none. */
  readonly guessedTypes: Collection<true>;
  /** The files of custom tools that are switched off. */
  readonly disabledTools: Collection<true>;
  unsaved?: ServerEntry;
  #lastRead: { text: string; document: ConfigDocument } = {
    text: '',
    document: { servers: [], problems: [], ownDialect: true },
  };
  readonly #listeners: (() => void)[] = [];
  #watch?: FileWatch;
  #announced?: string;

  constructor(options: ProjectConfigOptions) {
    this.options = options;
    this.file = options.configFile ?? join(options.projectDir, '.mcp.json');
    this.unsaved = options.unsaved;
    this.trust = options.store.documents.collection('trusted-entries');
    this.storedVariables = options.store.documents.collection('variables');
    this.disabledTools = options.store.documents.collection('disabled-tools');
    this.guessedTypes = options.store.documents.collection('guessed-types');
  }

  /** Every server, in file order. */
  specs(): ServerSpec[] {
    return this.snapshot().servers.map(({ spec }) => spec);
  }

  /** Throws, naming the line and the cause, if the file itself cannot be read. */
  assertReadable(): void {
    const { failure, document } = this.snapshot();
    const problem = failure ?? (document.servers.length === 0 ? document.problems[0] : undefined);
    if (problem) throw new PlugboardError('bad_request', fileMessages.inFile(this.file, problem.text));
  }

  /** The project's `.env`, which never enters `process.env`. */
  dotenv(): Record<string, string> {
    const { dotenv } = this.#sources();
    const names = this.#lastRead.document.servers.map(({ name }) => name);
    registerSecrets(
      this.options.masker,
      [...dotenv].flatMap(([name, value]) => valuesOfSecrets(value, name)),
      names,
      false,
    );
    return Object.fromEntries(dotenv);
  }

  /** Reads everything afresh, and has its secrets masked from now on. */
  snapshot(): ConfigSnapshot {
    const file = this.#readFile();
    const { document } = this.#lastRead;
    const sources = this.#sources();
    const servers = document.servers.map((server) => this.#resolve(server, sources));
    servers.push(...this.#customTools(servers, sources));
    if (this.unsaved) servers.unshift(unsavedServer(this.unsaved, servers, sources));

    const { masker } = this.options;
    const names = servers.map(({ name }) => name);
    registerSecrets(masker, [...sources.stored.values()], names, true);
    for (const { expansion, trusted } of servers)
      if (expansion) registerSecrets(masker, secretsOf(expansion), names, trusted);
    return { ...file, document, sources, servers };
  }

  view({ text, failure, document, sources, servers }: ConfigSnapshot = this.snapshot()): ConfigView {
    const problems = failure ? [failure] : document.problems;
    return {
      file: this.file,
      exists: text !== undefined,
      access:
        failure && (text !== undefined || failure.text !== fileMessages.missing)
          ? 'broken'
          : document.ownDialect
            ? 'writable'
            : 'foreign',
      servers: servers.map(({ name, entry, unsaved, toolsFile }) => ({
        name,
        unsaved,
        toolsFile,
        valid: entry !== undefined,
        pinnedVersion: entry?.protocolVersion,
      })),
      problems: sources.dotenvProblem ? [...problems, { text: sources.dotenvProblem }] : problems,
      untrusted: servers.flatMap(({ name, entry, expansion, spec }) =>
        entry && expansion && spec.state === 'untrusted'
          ? [previewOf(this.options.masker, name, entry, expansion)]
          : [],
      ),
    };
  }

  /** Calls back whenever `specs()` may have changed, by an edit in the page or on disk. */
  watch(onChange: () => void): void {
    this.#listeners.push(onChange);
    this.#watch ??= new FileWatch(() => this.announce());
    this.#noteState();
  }

  /** Tells the watchers and the page, if anything is different from what they last heard. */
  announce(): void {
    if (!this.#noteState()) return;
    for (const listener of this.#listeners) listener();
    this.options.store.changes.publish('config');
  }

  async close(): Promise<void> {
    this.#watch?.close();
    this.#watch = undefined;
  }

  #noteState(): boolean {
    const { text, failure, sources, servers } = this.snapshot();
    const envFiles = servers.flatMap(({ expansion }) => expansion?.envFile?.path ?? []);
    this.#watch?.follow([this.file, this.options.projectDir, join(this.options.projectDir, '.env'), ...envFiles]);
    const outcomes = servers.map(({ spec, expansion }) => [spec, expansion?.fingerprint]);
    const state = fingerprintOf([
      text,
      failure,
      [...sources.dotenv],
      sources.dotenvProblem,
      [...sources.stored],
      outcomes,
    ]);
    const changed = state !== this.#announced;
    this.#announced = state;
    return changed;
  }

  /** Trust goes by the path, so that saving does not ask again. A command with a named config ignores an untrusted file. */
  #customTools(configured: ProjectServer[], sources: VariableSources): ProjectServer[] {
    const { projectDir, configFile, origin } = this.options;
    const taken = new Set(configured.map(({ name }) => name));
    const served = new Set(
      configured.flatMap(({ entry }) => entry?.args ?? []).map((path) => resolve(projectDir, path)),
    );
    return findToolsFiles(projectDir).flatMap(({ name: wanted, file, entry, fingerprint }) => {
      const trusted = this.trust.get(fingerprint) === true;
      if (served.has(file) || (configFile && !trusted && !origin)) return [];
      const name = freeName(wanted, (candidate) => taken.has(candidate));
      taken.add(name);
      const expansion: Expansion = { entry, variables: [], placeholders: new Map(), fingerprint };
      const state = this.disabledTools.get(file) ? 'disabled' : 'untrusted';
      const spec: ServerSpec = trusted && state !== 'disabled' ? launchSpec(name, expansion, sources) : { name, state };
      return { name, raw: entry, entry, expansion, trusted, unsaved: false, toolsFile: file, spec };
    });
  }

  #sources(): VariableSources {
    return new VariableSources(this.options.projectDir, this.options.env, new Map(this.storedVariables.entries()));
  }

  #readFile(): Pick<ConfigSnapshot, 'text' | 'failure'> {
    let text: string | undefined;
    try {
      text = readConfigText(this.file);
      if ((text ?? '') !== this.#lastRead.text)
        this.#lastRead = { text: text ?? '', document: readConfig(text ?? '', this.options.projectDir) };
      return text === undefined && this.options.configFile ? { failure: { text: fileMessages.missing } } : { text };
    } catch (error) {
      return { text, failure: asProblem(error) };
    }
  }

  #resolve({ name, line, raw, entry, problem }: ReadServer, sources: VariableSources): ProjectServer {
    if (!entry) {
      const diagnosis = entryDiagnosis(entryMessages.atLine(line, problem));
      const disabled = isJsonObject(raw) && withOwnKeys(raw).disabled === true;
      return {
        name,
        raw,
        trusted: false,
        unsaved: false,
        spec: disabled ? { name, state: 'disabled' } : { name, state: 'invalid', diagnosis },
      };
    }
    const expansion = expandEntry({ name, entry }, sources);
    const trusted = this.options.configFile !== undefined || this.trust.get(expansion.fingerprint) === true;
    const server = { name, raw, entry, expansion, trusted, unsaved: false };
    if (entry.disabled || !trusted)
      return { ...server, spec: { name, state: entry.disabled ? 'disabled' : 'untrusted' } };
    const isGuess = entry.url !== undefined && this.guessedTypes.get(fingerprintOf([entry.type, entry.url]));
    return {
      ...server,
      spec: launchSpec(
        name,
        isGuess ? { ...expansion, entry: { ...expansion.entry, type: undefined } } : expansion,
        sources,
      ),
    };
  }
}

/** The shell has already expanded what was meant to be, so the entry is taken word for word. */
function unsavedServer(
  entry: ServerEntry,
  others: Pick<NamedEntry, 'name'>[],
  sources: VariableSources,
): ProjectServer {
  const name = freeName(suggestName(entry), (candidate) => others.some((other) => other.name === candidate));
  const expansion: Expansion = { entry, variables: [], placeholders: new Map(), fingerprint: fingerprintOf(entry) };
  const spec: ServerSpec = entry.disabled ? { name, state: 'disabled' } : launchSpec(name, expansion, sources);
  return { name, raw: entry, entry, expansion, trusted: true, unsaved: true, spec };
}
