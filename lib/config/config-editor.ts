import { accessSync, constants, existsSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import type { NamedEntry, ServerEntry } from '../contract/config';
import { errorInfo, PlugboardError } from '../contract/errors';
import { isJsonObject, type JsonObject } from '../contract/json';
import { maskEntry, maskInvalidEntry, maskSecrets, maskVariables } from './config-secrets';
import { writeStarter } from './custom-tools';
import { fingerprintOf } from './digest';
import { lineBreakOf, withServerChanged, withServerRemoved, withServersAdded } from './edit-config';
import { ENABLED_KEYS } from './entry-dialects';
import { expandEntry } from './expand-entry';
import { editMessages as messages } from './messages';
import type { ConfigSnapshot, ProjectConfig, ProjectServer } from './project-config';
import { readConfig } from './read-config';
import { likelyType, readEntry } from './read-entry';
import { SecretMover } from './secret-moves';
import { freeName, suggestName } from './server-names';
import type { Variables } from './variable-sources';
import { isVariableName } from './variables';

export interface Draft extends NamedEntry {
  previous?: { name: string; revision: string };
}

interface Change {
  text: string;
  /** Entries that the person has seen, as they are in `text`. */
  trusted?: NamedEntry[];
  variables?: Variables;
}

function serverNamed({ servers }: ConfigSnapshot, name: string): ProjectServer {
  const server = servers.find((candidate) => candidate.name === name);
  if (!server) throw new PlugboardError('not_found', messages.noSuchServer(name));
  if (server.toolsFile) throw new PlugboardError('conflict', messages.isToolsFile(server.toolsFile));
  return server;
}

function without(object: JsonObject, keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** Every change that the page makes. Each reads, checks and writes in one synchronous step, so none can interleave. */
export class ConfigEditor {
  readonly #config: ProjectConfig;
  readonly #projectDir: string;

  constructor(config: ProjectConfig) {
    this.#config = config;
    this.#projectDir = config.options.projectDir;
  }

  /** One entry to edit, with its secrets masked. */
  entry(name: string) {
    const { masker } = this.#config.options;
    const { raw, entry, expansion } = serverNamed(this.#config.snapshot(), name);
    return {
      entry: entry ? maskEntry(masker, entry) : (maskInvalidEntry(masker, raw) as ServerEntry),
      valid: entry !== undefined,
      revision: fingerprintOf(raw),
      variables: expansion ? maskVariables(masker, expansion) : [],
    };
  }

  /** Adds or replaces one entry, which is then trusted. Gives its name. */
  save(draft: Draft, storeSecrets: boolean): string {
    const snapshot = this.#writable();
    const { previous } = draft;
    const replaced = snapshot.servers.find(({ name }) => name === previous?.name);
    if (previous && (!replaced || fingerprintOf(replaced.raw) !== previous.revision))
      throw new PlugboardError('conflict', messages.stale, { details: { stale: true } });
    const isTaken = (name: string) => snapshot.servers.some((server) => server !== replaced && server.name === name);
    const read = this.#read(draft);
    const name = draft.name.trim() ? read.name : freeName(read.name, isTaken);
    if (isTaken(name)) throw new PlugboardError('conflict', messages.nameTaken(name));

    const inFile = replaced?.unsaved ? undefined : replaced;
    const mover = new SecretMover(snapshot);
    const moved = storeSecrets ? mover.move({ name, entry: read.entry }, inFile?.entry).entry : read.entry;
    const isUntouchedUrl = inFile?.entry?.url === moved.url && inFile?.entry?.type === moved.type;
    const entry = isUntouchedUrl ? moved : this.#typed(moved);
    const text = snapshot.text ?? '';
    this.#write(snapshot, {
      text: inFile ? withServerChanged(text, inFile.name, entry, name) : withServersAdded(text, [[name, entry]]),
      trusted: [{ name, entry }],
      variables: mover.values,
    });
    if (replaced?.unsaved) this.#config.unsaved = undefined;
    this.#config.announce();
    return name;
  }

  /** Adds entries under free names. One with a fingerprint must still be what the person was shown. */
  add(
    servers: (NamedEntry & { fingerprint?: string })[],
    { storeSecrets = false, values = new Map() as Variables } = {},
  ): string[] {
    const snapshot = this.#writable();
    const taken = new Set(snapshot.servers.map(({ name }) => name));
    const mover = new SecretMover(snapshot);
    const added = servers.map(({ fingerprint, ...server }) => {
      const read = this.#read(server);
      if (fingerprint !== undefined && fingerprint !== expandEntry(read, snapshot.sources).fingerprint) {
        throw new PlugboardError('conflict', messages.changedSinceShown);
      }
      const name = freeName(read.name, (candidate) => taken.has(candidate));
      taken.add(name);
      return { name, entry: this.#typed(storeSecrets ? mover.move({ ...read, name }).entry : read.entry) };
    });
    const text = withServersAdded(
      snapshot.text ?? '',
      added.map(({ name, entry }) => [name, entry]),
    );
    this.#write(snapshot, { text, trusted: added, variables: new Map([...values, ...mover.values]) });
    this.#config.announce();
    return added.map(({ name }) => name);
  }

  /** The copy has the same content, and so is trusted only if the original is. */
  duplicate(name: string): string {
    const snapshot = this.#writable();
    const { raw, entry, unsaved } = serverNamed(snapshot, name);
    if (unsaved && entry) return this.add([{ name, entry }], { storeSecrets: true })[0] ?? name;
    const copy = freeName(name, (candidate) => snapshot.servers.some((server) => server.name === candidate));
    this.#write(snapshot, { text: withServersAdded(snapshot.text ?? '', [[copy, raw]]) });
    this.#config.announce();
    return copy;
  }

  remove(name: string): void {
    if (serverNamed(this.#config.snapshot(), name).unsaved) this.#config.unsaved = undefined;
    else {
      const snapshot = this.#writable();
      this.#write(snapshot, { text: withServerRemoved(snapshot.text ?? '', name) });
    }
    this.#config.announce();
  }

  /** Writes a starter file, which is trusted. Gives the name of its server. */
  addCustomTools(): string {
    const { name, fingerprint } = writeStarter(
      this.#projectDir,
      this.#config.specs().map((spec) => spec.name),
    );
    this.#config.trust.set(fingerprint, true);
    this.#config.announce();
    return name;
  }

  switch(name: string, on: boolean): void {
    const toolsFile = this.#config.snapshot().servers.find((server) => server.name === name)?.toolsFile;
    if (toolsFile) {
      if (on) this.#config.disabledTools.delete(toolsFile);
      else this.#config.disabledTools.set(toolsFile, true);
      this.#config.announce();
      return;
    }
    this.#patch(name, (raw) => {
      const spelled = ENABLED_KEYS.filter((key) => key in raw).map((key) => [key, on]);
      const patched = { ...raw, ...Object.fromEntries(spelled) };
      return on ? without(patched, ['disabled']) : spelled.length > 0 ? patched : { ...raw, disabled: true };
    });
  }

  pinProtocol(name: string, version: string | null): void {
    this.#patch(name, (raw) =>
      version === null ? without(raw, ['protocolVersion']) : { ...raw, protocolVersion: version },
    );
  }

  /** Trusts exactly what was shown, or nothing if any of it has changed since. */
  trust(fingerprints: string[]): void {
    const present = new Set(this.#config.snapshot().servers.map(({ expansion }) => expansion?.fingerprint));
    const unchanged = fingerprints.every((fingerprint) => present.has(fingerprint));
    if (unchanged) for (const fingerprint of fingerprints) this.#config.trust.set(fingerprint, true);
    this.#config.announce();
    if (!unchanged) throw new PlugboardError('conflict', messages.changedSinceShown);
  }

  /** The whole file as a text area holds it: with plain line breaks and no byte order mark. */
  text(): { text: string; revision: string } {
    const { text } = this.#readable();
    const plain = (text ?? '{\n  "mcpServers": {}\n}\n').replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    return { text: maskSecrets(this.#config.options.masker, plain), revision: fingerprintOf(text ?? '') };
  }

  /** Replaces the whole file. Only the entries that the person wrote or changed become trusted. */
  saveText(edited: string, revision: string): void {
    const snapshot = this.#readable();
    const old = snapshot.text ?? '';
    if (fingerprintOf(old) !== revision)
      throw new PlugboardError('conflict', messages.stale, { details: { stale: true } });
    // The project's own file may always be rewritten by hand, which is how it gets into the right form.
    if (this.#config.options.configFile && !snapshot.document.ownDialect)
      throw new PlugboardError('conflict', messages.foreign(this.#config.file));
    const content = ({ disabled: _, ...entry }: ServerEntry) => fingerprintOf(entry);
    const before = new Set(snapshot.servers.flatMap(({ entry }) => (entry ? [content(entry)] : [])));
    const { servers, ownDialect } = readConfig(edited, this.#projectDir);
    if (!ownDialect && !snapshot.failure && snapshot.document.ownDialect) {
      throw new PlugboardError('bad_request', messages.wouldBeForeign);
    }
    const written = servers.flatMap(({ name, entry }) =>
      entry && !before.has(content(entry)) ? [{ name, entry }] : [],
    );
    this.#write(snapshot, {
      text: (old.startsWith('\uFEFF') ? '\uFEFF' : '') + edited.replace(/\r?\n/g, lineBreakOf(old)),
      // After a repair there is no telling which entries are the person's own.
      trusted: snapshot.failure && old ? [] : written,
    });
    this.#config.announce();
  }

  storeVariables(values: Variables): void {
    this.#store(values);
    this.#config.announce();
  }

  forgetVariable(name: string): void {
    this.#config.storedVariables.delete(name);
    this.#config.announce();
  }

  #read({ name, entry }: NamedEntry): NamedEntry {
    const read = readEntry(entry, this.#projectDir);
    return { name: name.trim() ? name : suggestName(read), entry: read };
  }

  /** Claude Code skips a URL that has no type, so one is written. Plugboard goes on trying both. */
  #typed(entry: ServerEntry): ServerEntry {
    if (entry.url === undefined) return entry;
    const type = entry.type ?? likelyType(entry.url);
    if (entry.type) this.#config.guessedTypes.delete(fingerprintOf([type, entry.url]));
    else this.#config.guessedTypes.set(fingerprintOf([type, entry.url]), true);
    return { type, ...entry };
  }

  /** Changes a setting that cannot alter what runs, so the entry stays as trusted or untrusted as it was. */
  #patch(name: string, change: (raw: JsonObject) => JsonObject): void {
    const { unsaved } = this.#config;
    if (unsaved && serverNamed(this.#config.snapshot(), name).unsaved)
      this.#config.unsaved = readEntry(change(unsaved), this.#projectDir);
    else {
      const snapshot = this.#writable();
      const { raw, entry, trusted } = serverNamed(snapshot, name);
      const patched = isJsonObject(raw) ? change(raw) : raw;
      const kept = entry ? [{ name, entry: readEntry(patched, this.#projectDir) }] : [];
      this.#write(snapshot, {
        text: withServerChanged(snapshot.text ?? '', name, patched),
        trusted: trusted ? kept : [],
      });
    }
    this.#config.announce();
  }

  #readable(): ConfigSnapshot {
    const snapshot = this.#config.snapshot();
    const { text, failure } = snapshot;
    if (failure && text === undefined && existsSync(this.#config.file))
      throw new PlugboardError('conflict', messages.broken(this.#config.file, failure.text));
    return snapshot;
  }

  #writable(): ConfigSnapshot {
    const snapshot = this.#readable();
    const { text, failure, document } = snapshot;
    if (failure && text !== undefined)
      throw new PlugboardError('conflict', messages.broken(this.#config.file, failure.text));
    if (!document.ownDialect) throw new PlugboardError('conflict', messages.foreign(this.#config.file));
    return snapshot;
  }

  #store(values: Variables): void {
    for (const name of values.keys())
      if (!isVariableName(name)) throw new PlugboardError('bad_request', messages.badVariableName(name));
    for (const [name, value] of values) this.#config.storedVariables.set(name, value.trim());
  }

  #write({ text: old, sources }: ConfigSnapshot, { text, trusted = [], variables = new Map() }: Change): void {
    const { file } = this.#config;
    // What is written must read back, within the limits.
    readConfig(text, this.#projectDir);
    // Secrets go first: a file that refers to them is useless without them.
    this.#store(variables);
    try {
      // Replacing a file by renaming would ignore that it is read-only.
      if (old !== undefined) accessSync(file, constants.W_OK);
      if (text !== old) writeFileAtomic.sync(file, text);
    } catch (cause) {
      throw new PlugboardError('internal', messages.cannotWrite(file, errorInfo(cause).message), { cause });
    }
    for (const server of trusted) this.#config.trust.set(expandEntry(server, sources).fingerprint, true);
  }
}
