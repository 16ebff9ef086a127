import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { appUriOf, type ServerTool } from '../agent/tools/server-tool';
import { SecretMover } from '../config/editing/secret-moves';
import type { ReadyServer } from '../config/launch/server-spec';
import { isInside, pathFrom } from '../config/paths';
import type { ConfigSnapshot } from '../config/project-config';
import { likelyType } from '../config/reading/read-entry';
import { portable } from '../config/transfer/import-servers';
import { freeName } from '../config/transfer/server-names';
import type { ConfigSecrets } from '../config/variables/config-secrets';
import { mapSlots, slotsOf } from '../config/variables/entry-slots';
import { type Expansion, expandHome } from '../config/variables/expand-entry';
import { asPathInProse, asPathStart, reference, replaceReferences } from '../config/variables/references';
import type { ServerEntry } from '../contract/servers/config';
import type { Text } from '../contract/text';
import { mapValues, stringifyJson } from '../contract/values/json';
import { DEFAULT_CALL_TIMEOUT_MS } from '../mcp/live-server';
import { rootsFor } from '../mcp/roots';
import { Redaction } from '../secrets/redaction';
import { endOf } from '../secrets/scan';
import type { Secrets } from '../secrets/secrets';
import { Joined, type Part } from './literal';
import { meanings } from './messages';

/** A server that goes into the program, with the tools that the chat's model is offered. */
export interface KeptServer {
  spec: ReadyServer;
  entry: ServerEntry;
  expansion: Expansion;
  toolsFile?: string;
  /** The one in use, where the entry leaves it open. */
  transport?: string;
  tools: { tool: ServerTool; asks: boolean }[];
}

/** The built-in variables whose values belong to this machine. */
const FOLDERS = new Map<string, Part>([
  ['workspaceFolder', { folder: 'project' }],
  ['CLAUDE_PROJECT_DIR', { folder: 'project' }],
  ['userHome', { folder: 'home' }],
  ['HOME', { folder: 'home' }],
]);
export const MODEL_KEY = 'ANTHROPIC_API_KEY';
const OPTION = /^--?[\w-]+=/;

/** Describes servers for a program on another machine: variables and secrets come from its environment, and paths start at its folders. */
export class ServerWriter {
  readonly variables = new Set<string>();
  /** Files and folders that the servers use, and that a copy of the project does not hold. */
  readonly outside = new Set<string>();
  /** What the variables hold on this machine. */
  readonly values: [name: string, value?: string][] = [];
  /** Where the value was, for each variable that takes the place of a secret. */
  readonly meanings = new Map<string, Text>();
  readonly #snapshot: ConfigSnapshot;
  readonly #mover: SecretMover;
  readonly #secrets: ConfigSecrets;
  readonly #known: Secrets;
  readonly #redaction: Redaction;
  readonly #namedInText = new Set<string>();

  constructor(snapshot: ConfigSnapshot, secrets: ConfigSecrets, known: Secrets, systemPrompt: string) {
    this.#secrets = secrets;
    this.#known = known;
    this.#redaction = new Redaction(known, { variableFor: this.#variableFor }).note(systemPrompt);
    this.#snapshot = snapshot;
    this.#mover = new SecretMover(snapshot, secrets);
  }

  write(server: KeptServer): object {
    const { spec, toolsFile, tools, expansion } = server;
    const moved = this.#mover.move({ name: spec.name, entry: portable({ name: spec.name, entry: server.entry }) });
    this.values.push(...this.#mover.values);
    const renamed = new Map<string, string>();
    for (const { name, source, value = '' } of expansion.variables) {
      if (source === 'envFile') renamed.set(name, this.#fromEnvFile(spec.name, name, value));
      else this.values.push([name, value]);
    }
    const entry = mapSlots(moved.entry, (text) =>
      replaceReferences(text, (name, _, written) => written.replace(name, renamed.get(name) ?? name)),
    );
    const slots = slotsOf(entry);
    for (const { variable } of moved.moves) {
      const slot = slots.find(({ text }) => text.includes(reference(variable)));
      if (!slot || this.meanings.has(variable)) continue;
      const place = slot.label ? `${slot.field} (${slot.label})` : slot.field;
      this.meanings.set(variable, this.#redaction.apply(meanings.inEntry(spec.name, place)));
    }
    return {
      name: this.prose(spec.name),
      ...(toolsFile
        ? { type: 'file', file: `./${pathFrom(this.#snapshot.sources.projectDir, toolsFile)}`, roots: [] }
        : { ...this.#launch(entry, server), roots: this.#roots(entry, server) }),
      timeoutMs: spec.callTimeoutMs ?? DEFAULT_CALL_TIMEOUT_MS,
      tools: tools.map(({ tool, asks }) => this.#tool(tool, asks)),
    };
  }

  /**
   * A prompt. The chat's model got a mask for each known secret, so the program's gets only the variable's name.
   * The project's folder becomes the program's, or an agent in a copy would be sent to work on the original.
   */
  forModel(text: string): Joined {
    const { parts } = this.prose(this.#redaction.applyToKnown(text), meanings.inPrompt);
    const folder = asPathInProse(this.#snapshot.sources.projectDir);
    const moved = (words: string) =>
      words.split(folder).flatMap((piece, index): Part[] => (index === 0 ? [piece] : [{ folder: 'project' }, piece]));
    return new Joined(parts.flatMap((part) => (typeof part === 'string' ? moved(part) : [part])));
  }

  /** Any other text, with its secrets read from the environment. */
  prose(text: string, meaning: (label: string) => Text = meanings.inDefinition): Joined {
    const spans = this.#redaction.find(text);
    for (const span of spans) {
      const variable = this.#redaction.variableFor(span);
      if (this.#namedInText.has(variable) && !this.meanings.has(variable))
        this.meanings.set(variable, meaning(span.name));
    }
    const parts = spans.flatMap((span, index) => [
      text.slice(index === 0 ? 0 : endOf(spans[index - 1] ?? span), span.start),
      this.#reference(this.#redaction.variableFor(span), undefined),
    ]);
    const last = spans.at(-1);
    return new Joined([...parts, text.slice(last ? endOf(last) : 0)]);
  }

  /** A secret in a text shares a server's variable only if it is the same secret. Otherwise the model would get that server's. */
  #variableFor = (value: string, wanted: string): string => {
    const holder = this.values.find(([, held]) => held && (held === value || this.#known.mask(held) === value));
    if (holder) return holder[0];
    // The program never fills in the name that stands for a mask.
    const isMask = this.#known.nameOf(value) !== undefined;
    const isTaken = (name: string) =>
      this.#namedInText.has(name) || this.values.some(([used]) => used === name) || (!isMask && name === MODEL_KEY);
    const free = freeName(wanted, isTaken, '_');
    const name = isMask ? free : this.#mover.keep(free, value);
    this.#namedInText.add(name);
    return name;
  };

  /** Each envFile has its own names, but the program has one environment, in which a server must not get another's value. */
  #fromEnvFile(server: string, name: string, value: string): string {
    const isTaken = (wanted: string) =>
      wanted === MODEL_KEY ||
      (this.#snapshot.sources.find(wanted)?.value ?? value) !== value ||
      this.values.some(([used, held]) => used === wanted && held !== value);
    const free = freeName(name, isTaken, '_');
    const variable = free === name ? name : this.#mover.keep(free, value);
    if (variable !== name) this.meanings.set(variable, this.#redaction.apply(meanings.inEnvFile(server, name)));
    this.values.push([variable, value]);
    return variable;
  }

  #launch(entry: ServerEntry, { spec: { name: server, launch }, expansion, transport }: KeptServer): object {
    const { type, url, headers = {}, command = '', args = [], env = {}, cwd = '.' } = entry;
    if (launch.transport !== 'stdio') {
      const written = mapValues(headers, (text, name) => this.#text(text, name));
      return { type: transport ?? type ?? likelyType(launch.url), url: this.#text(url ?? ''), headers: written };
    }
    // One of them may be what limits the server, so the program does not start without them.
    const fromFile = [...(expansion.envFile?.variables ?? [])]
      .filter(([name]) => !Object.hasOwn(env, name))
      .map(([name, value]) => {
        const variable = this.#fromEnvFile(server, name, value);
        return [name, new Joined([this.#reference(variable, value ? undefined : '')])];
      });
    const isThisNode = command === process.execPath;
    const { sources } = this.#snapshot;
    this.#noteOutside(launch.cwd);
    for (const word of [...(isThisNode ? [] : [launch.command]), ...launch.args, ...Object.values(launch.env)])
      if (/[\\/]|^\.\.$/.test(word)) this.#noteOutside(resolve(launch.cwd, word.replace(OPTION, '')));
    return {
      type: 'stdio',
      command: isThisNode ? 'node' : this.#path(expandHome(command, sources)),
      args: args.map((argument) => this.#path(argument)),
      env: { ...Object.fromEntries(fromFile), ...mapValues(env, (text, name) => this.#path(text, name)) },
      cwd: this.#path(expandHome(cwd, sources)),
    };
  }

  /** A root is written as the entry writes it, so that it follows the same variable as the server's argument. */
  #roots(entry: ServerEntry, { spec, expansion }: KeptServer): Joined[] {
    const { sources } = this.#snapshot;
    const field = entry.roots ? 'roots' : 'args';
    const base = field === 'args' && spec.launch.transport === 'stdio' ? spec.launch.cwd : sources.projectDir;
    const [written = [], expanded = []] = [entry, expansion.entry].map((each) =>
      each[field]?.map((text) => expandHome(text.replace(OPTION, ''), sources)),
    );
    return rootsFor(spec, sources.home).map(({ uri }) => {
      const root = fileURLToPath(uri);
      this.#noteOutside(root);
      const at = expanded.findIndex(
        (text) => text !== '' && resolve(base, text) === root && (base === sources.projectDir || isAbsolute(text)),
      );
      const text = written[at];
      return text === undefined ? this.prose(pathFrom(sources.projectDir, root)) : this.#path(text);
    });
  }

  /** The program reads a schema from the server, unless a model API would refuse it as it is. */
  #tool({ source, definition, changes, realNames }: ServerTool, asks: boolean): object {
    const isRepaired = changes.size + realNames.size > 0;
    const withProse = (value: unknown) =>
      JSON.parse(stringifyJson(value), (_, item) => (typeof item === 'string' ? this.prose(item) : item));
    return {
      name: this.prose(source.name),
      alias: this.prose(definition.name),
      ask: asks,
      hasApp: appUriOf(source) === undefined ? undefined : true,
      schema: isRepaired ? withProse(definition.input_schema) : undefined,
      realNames: realNames.size > 0 ? withProse(Object.fromEntries(realNames)) : undefined,
    };
  }

  #noteOutside(path: string): void {
    if (!isInside(this.#snapshot.sources.projectDir, path) && existsSync(path)) this.outside.add(path);
  }

  /** Text in which the project's folder, or the home folder at its start, becomes that of whoever runs the program. */
  #path(text: string, label?: string): Joined {
    const { projectDir, home } = this.#snapshot.sources;
    const moved = text
      .replace(asPathStart(projectDir), () => reference('workspaceFolder'))
      .replace(asPathStart(home, '(?<=^|=)'), () => reference('userHome'));
    return this.#text(moved, label);
  }

  #text(text: string, label?: string): Joined {
    const parts: Part[] = [];
    let rest = text;
    replaceReferences(text, (name, fallback, written) => {
      const at = rest.indexOf(written);
      parts.push(rest.slice(0, at), this.#reference(name, fallback, label));
      rest = rest.slice(at + written.length);
      return written;
    });
    return new Joined([...parts, rest]);
  }

  #reference(name: string, given: string | undefined, label?: string): Part {
    const hidesSecret = given && [name, label].some((by) => this.#secrets.find(given, by).length > 0);
    const fallback = hidesSecret ? undefined : given;
    const builtIn = FOLDERS.get(name) ?? this.#snapshot.sources.builtIn(name);
    if (builtIn !== undefined) return builtIn;
    if (fallback === undefined) this.variables.add(name);
    return { variable: name, fallback: fallback === undefined ? undefined : this.#text(fallback) };
  }
}
