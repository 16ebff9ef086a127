import { basename, join } from 'node:path';
import { PlugboardError } from '../../contract/errors';
import type { NamedEntry, ServerEntry } from '../../contract/servers/config';
import { isJsonObject, type Json, type JsonObject, stringifyJson } from '../../contract/values/json';
import type { Marks } from '../../secrets/secrets';
import { writeStarter } from '../launch/custom-tools';
import { fingerprintOf } from '../launch/digest';
import { editMessages as messages } from '../messages';
import type { ConfigSnapshot, ProjectConfig } from '../project-config';
import { guessId, type ProjectServer } from '../project-servers';
import { ENABLED_KEYS } from '../reading/entry-dialects';
import { readConfig } from '../reading/read-config';
import { likelyType, readEntry } from '../reading/read-entry';
import { withoutProjectPath } from '../transfer/import-servers';
import { freeName, suggestName, takeFreeName } from '../transfer/server-names';
import { expandEntry } from '../variables/expand-entry';
import type { Variables } from '../variables/sources';
import { inSpellingOf, typedEntry } from './entry-drafts';
import { lineBreakOf } from './json-edits';
import { SecretMover } from './secret-moves';
import { type Belongings, departuresBetween } from './server-belongings';
import { EntryText, entryTextIn, withServerChanged, withServerRemoved, withServersAdded } from './text-edits';
import { readableSnapshot, staleSave, storeVariables, writableSnapshot, writeConfig } from './write-config';

export interface EditedServer extends NamedEntry {
  previous?: { name: string; revision: string };
  /** What was last in the JSON editor, whose comments and layout are to be kept. */
  typed?: string;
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

/** The changes that the page makes to single servers. Each reads, checks and writes in one synchronous step, so none can interleave. */
export class ConfigEditor {
  readonly #config: ProjectConfig;
  readonly #belongings: Belongings;
  readonly #projectDir: string;

  constructor(config: ProjectConfig, belongings: Belongings) {
    this.#belongings = belongings;
    this.#config = config;
    this.#projectDir = config.options.projectDir;
  }

  /** One entry to edit, with its secrets masked. */
  entry(name: string) {
    const { secrets } = this.#config;
    const snapshot = this.#config.snapshot();
    const { raw, entry, expansion } = serverNamed(snapshot, name);
    const written =
      snapshot.failure || !snapshot.document.ownDialect ? undefined : entryTextIn(snapshot.text ?? '', name);
    return {
      // Values are masked first, so that a mask there stands for the value and not for its spelling in JSON.
      text: written && secrets.maskText(written.updated(secrets.maskEntry(raw)).text),
      entry: secrets.maskEntry(entry ?? (raw as ServerEntry)),
      valid: entry !== undefined,
      revision: fingerprintOf(raw),
      variables: expansion ? secrets.maskVariables(expansion) : [],
    };
  }

  /** What the JSON editor shows for a form: the text that it last had, changed where the form differs. */
  textOf(entry: ServerEntry, typed = ''): string {
    const earlier = typedEntry(typed, this.#projectDir);
    if (!earlier) return stringifyJson(entry, 2);
    return earlier.text.updated(inSpellingOf(earlier.raw, entry, this.#projectDir)).text;
  }

  /** Adds or replaces one entry, which is then trusted. Gives its name, and the rename if there was one. */
  save(draft: EditedServer, storeSecrets: boolean, marks: Marks) {
    const snapshot = writableSnapshot(this.#config);
    const { previous } = draft;
    const replaced = snapshot.servers.find(({ name }) => name === previous?.name);
    if (previous && (!replaced || fingerprintOf(replaced.raw) !== previous.revision)) throw staleSave();
    const isTaken = (name: string) => snapshot.servers.some((server) => server !== replaced && server.name === name);
    const read = this.#read(draft);
    const name = draft.name.trim() ? read.name : freeName(read.name, isTaken);
    if (isTaken(name)) throw new PlugboardError('conflict', messages.nameTaken(name));

    const inFile = replaced?.unsaved ? undefined : replaced;
    const mover = new SecretMover(snapshot, this.#config.secrets.withMarks(marks));
    const moved = storeSecrets ? mover.move({ name, entry: read.entry }, inFile?.entry).entry : read.entry;
    const isUntouchedUrl = inFile?.entry?.url === moved.url && inFile?.entry?.type === moved.type;
    const entry = isUntouchedUrl ? moved : this.#typed(this.#withoutOldGuess(moved, inFile?.entry));
    const text = snapshot.text ?? '';
    const written = this.#written(entry, draft.typed, inFile?.raw ?? entry);
    const change = {
      text: inFile ? withServerChanged(text, inFile.name, written, name) : withServersAdded(text, [[name, written]]),
      trusted: [{ name, entry }],
      variables: mover.values,
    };
    const renamed = new Map(replaced && replaced.name !== name ? [[replaced.name, name]] : []);
    this.#belongings.write(snapshot, change, { renamed });
    if (replaced?.unsaved) this.#config.unsaved = undefined;
    this.#config.options.secrets.mark(marks);
    this.#config.announce();
    return { name, renamed };
  }

  /** Adds entries under free names. One with a fingerprint must still be what the person was shown. */
  add(
    servers: (NamedEntry & { fingerprint?: string })[],
    { storeSecrets = false, values = new Map() as Variables, marks = new Map() as Marks } = {},
  ): string[] {
    const snapshot = writableSnapshot(this.#config);
    const taken = new Set(snapshot.servers.map(({ name }) => name));
    const mover = new SecretMover(snapshot, this.#config.secrets.withMarks(marks));
    const added = servers.map(({ fingerprint, ...server }) => {
      const read = this.#read(server);
      if (fingerprint !== undefined && fingerprint !== expandEntry(read, snapshot.sources).fingerprint) {
        throw new PlugboardError('conflict', messages.changedSinceShown);
      }
      const name = takeFreeName(read.name, taken);
      return { name, entry: this.#typed(storeSecrets ? mover.move({ ...read, name }).entry : read.entry) };
    });
    const text = withServersAdded(
      snapshot.text ?? '',
      added.map(({ name, entry }) => [name, entry]),
    );
    writeConfig(this.#config, snapshot, { text, trusted: added, variables: new Map([...values, ...mover.values]) });
    this.#config.options.secrets.mark(marks);
    this.#config.announce();
    return added.map(({ name }) => name);
  }

  /** The copy has the same content, and so is trusted only if the original is. */
  duplicate(name: string): string {
    const snapshot = writableSnapshot(this.#config);
    const { raw, entry, unsaved } = serverNamed(snapshot, name);
    if (unsaved && entry) return this.add([{ name, entry }], { storeSecrets: true })[0] ?? name;
    const copy = freeName(name, (candidate) => snapshot.servers.some((server) => server.name === candidate));
    const { text = '' } = snapshot;
    writeConfig(this.#config, snapshot, { text: withServersAdded(text, [[copy, entryTextIn(text, name) ?? raw]]) });
    this.#config.announce();
    return copy;
  }

  remove(name: string): void {
    if (serverNamed(this.#config.snapshot(), name).unsaved) this.#belongings.removeUnsaved(name);
    else {
      const snapshot = writableSnapshot(this.#config);
      this.#belongings.write(snapshot, { text: withServerRemoved(snapshot.text ?? '', name) }, { removed: [name] });
    }
    this.#config.announce();
  }

  /** Writes a starter file, which is trusted. Gives the name of its server. */
  addCustomTools(): string {
    const { name, fingerprint } = writeStarter(
      this.#projectDir,
      this.#config.specs().map((spec) => spec.name),
    );
    this.#config.decisions.trust.set(fingerprint, true);
    this.#config.announce();
    return name;
  }

  switch(name: string, on: boolean): void {
    const toolsFile = this.#config.snapshot().servers.find((server) => server.name === name)?.toolsFile;
    if (toolsFile) {
      const { disabledTools } = this.#config.decisions;
      for (const key of [toolsFile, basename(toolsFile)]) disabledTools.delete(key);
      if (!on) disabledTools.set(basename(toolsFile), true);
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

  offerProjectRoot(name: string): void {
    this.#patch(name, (raw) => ({ ...raw, roots: ['.'] }));
  }

  /** Trusts exactly what was shown, or nothing if any of it has changed since. */
  trust(fingerprints: string[]): void {
    const present = new Set(this.#config.snapshot().servers.map(({ expansion }) => expansion?.fingerprint));
    const unchanged = fingerprints.every((fingerprint) => present.has(fingerprint));
    if (unchanged) for (const fingerprint of fingerprints) this.#config.decisions.trust.set(fingerprint, true);
    this.#config.announce();
    if (!unchanged) throw new PlugboardError('conflict', messages.changedSinceShown);
  }

  storeVariables(values: Variables): void {
    storeVariables(this.#config, values);
    this.#config.announce();
  }

  #read({ name, entry }: NamedEntry): NamedEntry {
    const read = readEntry(entry, this.#projectDir);
    // Another client's file may not know the variable for the project's folder.
    const isOwnFile = this.#config.file === join(this.#projectDir, '.mcp.json');
    return {
      name: name.trim() ? name : suggestName(read),
      entry: isOwnFile ? withoutProjectPath(read, this.#projectDir) : read,
    };
  }

  /** The entry as it goes into the file: as it was typed, or else as it stood there, but for what has changed. */
  #written(entry: ServerEntry, typed: string | undefined, inFile: Json): Json | EntryText {
    const { secrets } = this.#config;
    const draft = typedEntry(typed ?? '', this.#projectDir);
    if (!draft) return inSpellingOf(inFile, entry, this.#projectDir);
    const { text } = draft.text.updated(inSpellingOf(secrets.restore(draft.raw), entry, this.#projectDir));
    // The masks that are left stand in comments.
    return new EntryText(secrets.restore(text));
  }

  /** A type that Plugboard guessed for the former URL says nothing about the new one. */
  #withoutOldGuess(entry: ServerEntry, former: ServerEntry | undefined): ServerEntry {
    const { type, ...untyped } = entry;
    const isOldGuess = former?.url && former.type === type && this.#config.decisions.guessedTypes.get(guessId(former));
    return isOldGuess && entry.url !== undefined ? untyped : entry;
  }

  /** Claude Code skips a URL that has no type, so one is written. Plugboard goes on trying both. */
  #typed(entry: ServerEntry): ServerEntry {
    if (entry.url === undefined) return entry;
    const { guessedTypes } = this.#config.decisions;
    const typed = { type: likelyType(entry.url), ...entry };
    if (entry.type) guessedTypes.delete(guessId(typed));
    else guessedTypes.set(guessId(typed), true);
    return typed;
  }

  /** Changes a setting that cannot alter what runs, so the entry stays as trusted or untrusted as it was. */
  #patch(name: string, change: (raw: JsonObject) => JsonObject): void {
    const { unsaved } = this.#config;
    if (unsaved && serverNamed(this.#config.snapshot(), name).unsaved)
      this.#config.unsaved = readEntry(change(unsaved), this.#projectDir);
    else {
      const snapshot = writableSnapshot(this.#config);
      const { raw, entry, trusted } = serverNamed(snapshot, name);
      const patched = isJsonObject(raw) ? change(raw) : raw;
      const kept = entry ? [{ name, entry: readEntry(patched, this.#projectDir) }] : [];
      writeConfig(this.#config, snapshot, {
        text: withServerChanged(snapshot.text ?? '', name, patched),
        trusted: trusted ? kept : [],
      });
    }
    this.#config.announce();
  }
}

/** The whole file as a text area holds it: with plain line breaks and no byte order mark. */
export function configText(config: ProjectConfig): { text: string; revision: string } {
  const { text } = readableSnapshot(config);
  const plain = (text ?? '{\n  "mcpServers": {}\n}\n').replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  return { text: config.secrets.maskText(plain), revision: fingerprintOf(text ?? '') };
}

/** Replaces the whole file. Only the entries that the person wrote or changed become trusted. Gives the renames. */
export function saveConfigText(config: ProjectConfig, belongings: Belongings, edited: string, revision: string) {
  const snapshot = readableSnapshot(config);
  const old = snapshot.text ?? '';
  if (fingerprintOf(old) !== revision) throw staleSave();
  // The project's own file may always be rewritten by hand, which is how it gets into the right form.
  if (config.options.configFile && !snapshot.document.ownDialect)
    throw new PlugboardError('conflict', messages.foreign(config.file));
  const content = ({ disabled: _, ...entry }: ServerEntry) => fingerprintOf(entry);
  const before = new Set(snapshot.servers.flatMap(({ entry }) => (entry ? [content(entry)] : [])));
  const { servers, ownDialect } = readConfig(edited, config.options.projectDir);
  if (!ownDialect && !snapshot.failure && snapshot.document.ownDialect) {
    throw new PlugboardError('bad_request', messages.wouldBeForeign);
  }
  const written = servers.flatMap(({ name, entry }) => (entry && !before.has(content(entry)) ? [{ name, entry }] : []));
  const change = {
    text: (old.startsWith('\uFEFF') ? '\uFEFF' : '') + edited.replace(/\r?\n/g, lineBreakOf(old)),
    // After a repair there is no telling which entries are the person's own.
    trusted: snapshot.failure && old ? [] : written,
  };
  // In a file that was broken on disk, an entry may have been missing before the person began.
  const { renamed = new Map<string, string>(), removed } = departuresBetween(snapshot.document.servers, servers);
  belongings.write(snapshot, change, { renamed, removed: snapshot.failure ? [] : removed });
  config.announce();
  return renamed;
}
