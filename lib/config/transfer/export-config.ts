import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { stringify as stringifyToml } from 'smol-toml';
import type { ExportClient, ExportedConfig, NamedEntry, ServerEntry } from '../../contract/servers/config';
import { isAuthorization } from '../../contract/servers/http';
import type { Text } from '../../contract/text';
import type { Json, JsonObject } from '../../contract/values/json';
import { SecretMover } from '../editing/secret-moves';
import { withServersAdded } from '../editing/text-edits';
import { SHORTEST_CALL_TIMEOUT_MS } from '../launch/launch-spec';
import { exportMessages as messages } from '../messages';
import type { ProjectConfig } from '../project-config';
import { likelyType } from '../reading/read-entry';
import { toolFiltersOf } from '../reading/tool-filters';
import type { ConfigSecrets } from '../variables/config-secrets';
import { mapSlots, type Slot, slotsOf } from '../variables/entry-slots';
import { reference, referencesIn, replaceReferences, variableName } from '../variables/references';
import type { VariableSources } from '../variables/sources';
import { clientFiles, portable } from './import-servers';
import { takeFreeName } from './server-names';

const COMMON = ['type', 'command', 'args', 'env', 'url', 'headers'];
const FIELDS: Record<ExportClient, string[]> = {
  'Claude Desktop': COMMON,
  'Claude Code': [...COMMON, 'oauth', 'timeout', 'alwaysLoad'],
  Cursor: [...COMMON, 'envFile'],
  'VS Code': [...COMMON, 'envFile', 'cwd'],
  Windsurf: COMMON,
  Codex: [...COMMON, 'cwd', 'timeout', 'startTimeout'],
  'Gemini CLI': [...COMMON, 'cwd', 'timeout', 'oauth'],
};

/** These clients fill in no variable inside a value. */
const takesOnlyValues = (client: ExportClient) => client === 'Claude Desktop' || client === 'Codex';

/** Writes references as one client spells them, and notes what the person will have to supply. */
class References {
  readonly needed = new Set<string>();
  readonly #client: ExportClient;
  readonly #sources: VariableSources;
  readonly #secrets: ConfigSecrets;

  constructor(client: ExportClient, sources: VariableSources, secrets: ConfigSecrets) {
    this.#secrets = secrets;
    this.#client = client;
    this.#sources = sources;
  }

  respell(text: string, label?: string): string {
    return replaceReferences(text, (name, givenFallback, written) => {
      const hidesSecret = givenFallback && [name, label].some((by) => this.#secrets.find(givenFallback, by).length > 0);
      const fallback = hidesSecret ? undefined : givenFallback;
      const client = this.#client;
      const builtIn = this.#sources.builtIn(name);
      if (builtIn !== undefined) {
        if (name !== 'CLAUDE_PROJECT_DIR') return builtIn;
        if (client === 'Claude Code') return written;
        return client === 'Cursor' || client === 'VS Code' ? reference('workspaceFolder') : builtIn;
      }
      const found = this.#sources.find(name);
      if (!found?.value && fallback !== undefined) return client === 'Claude Code' ? written : this.respell(fallback);
      const isSecret =
        !found ||
        this.#secrets.inVariable({ name, ...found }).length + this.#secrets.find(found.value, label).length > 0;
      if (takesOnlyValues(client) && !isSecret) return found.value;
      if (name !== 'HOME') this.needed.add(name);
      if (takesOnlyValues(client) || client === 'Gemini CLI') return reference(name);
      if (client === 'Claude Code') return fallback === undefined ? reference(name) : written;

      return reference(client === 'VS Code' && isSecret ? `input:${name}` : `env:${name}`);
    });
  }
}

/** Which tools an entry lets through, as one list of each kind. */
interface ToolLists {
  /** Absent if it is all of them, or if no list of plain names says which. */
  included?: string[];
  excluded: string[];
}

const isPattern = (name: string) => name.includes('*');

/** A remote server behind a local command, for a client that cannot reach it by itself. */
function bridged({ url = '', headers = {} }: ServerEntry, { excluded }: ToolLists): ServerEntry {
  // On Windows an argument loses its spaces on the way through npx, so the bridge reads each value from a variable.
  const variables = Object.keys(headers).map((name) => [name, `HEADER_${variableName(name)}`] as const);
  const args = [
    ...['-y', 'mcp-remote', url],
    ...(url.startsWith('http:') ? ['--allow-http'] : []),
    ...variables.flatMap(([name, variable]) => ['--header', `${name}:${reference(variable)}`]),
    ...excluded.flatMap((tool) => ['--ignore-tool', tool]),
  ];
  const env = Object.fromEntries(variables.map(([name, variable]) => [variable, headers[name] ?? '']));
  return { command: 'npx', args, ...(variables.length > 0 && { env }) };
}

/** Claude Desktop and Windsurf do not start a command in the project's folder. */
function withAbsolutePaths(entry: ServerEntry, projectDir: string): ServerEntry {
  return mapSlots(entry, (text, { field }) => {
    const isPath = field === 'command' ? /[\\/]/.test(text) : /[\\/.]/.test(text);
    return isPath && !isAbsolute(text) && existsSync(resolve(projectDir, text)) ? resolve(projectDir, text) : text;
  });
}

function withoutEmpty(fields: Record<string, Json | undefined>): JsonObject {
  const isSet = (value: Json | undefined) =>
    value !== undefined && (typeof value !== 'object' || Object.keys(value ?? {}).length > 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isSet(value))) as JsonObject;
}

/** Codex takes a variable only as a whole value, in fields of their own, and passes one on only under its own name. */
function forCodex(entry: ServerEntry, { included, excluded }: ToolLists, projectDir: string): JsonObject {
  const { command, args, url, cwd, timeout, startTimeout } = entry;
  const passed = Object.entries(entry.env ?? {}).flatMap(([name, value]) => (value === reference(name) ? name : []));
  const [literal, fromVariables]: [JsonObject, JsonObject] = [{}, {}];
  let bearer: string | undefined;
  for (const [name, value] of Object.entries(entry.headers ?? {})) {
    const [, scheme, variable] = /^(Bearer )?\$\{(\w+)\}$/.exec(value) ?? [];
    if (scheme && isAuthorization(name)) bearer = variable;
    else if (variable && !scheme) fromVariables[name] = variable;
    else literal[name] = value;
  }
  const fields = withoutEmpty({
    command,
    args,
    url,
    cwd: command && resolve(projectDir, cwd ?? '.'),
    env_vars: passed,
    env: Object.fromEntries(Object.entries(entry.env ?? {}).filter(([name]) => !passed.includes(name))),
    bearer_token_env_var: bearer,
    http_headers: literal,
    env_http_headers: fromVariables,
    startup_timeout_sec: startTimeout ? startTimeout / 1000 : undefined,
    tool_timeout_sec: timeout && timeout >= SHORTEST_CALL_TIMEOUT_MS ? timeout / 1000 : undefined,
    disabled_tools: excluded,
  });
  return { ...fields, ...(included && { enabled_tools: included }) };
}

/** Gemini CLI fills in variables once in the whole file, and then again in these fields. */
const isExpandedTwice = ({ field }: Slot) => field === 'env' || field === 'headers';

/** Gemini CLI takes `$NAME` for a variable too, and has no escape but the default of one that is not set. */
function withDollarsKept(entry: ServerEntry): ServerEntry {
  return mapSlots(entry, (text, slot) =>
    text.replace(/\$(?!\{)/g, () => reference(isExpandedTwice(slot) ? 'DOLLAR:-\\$' : 'DOLLAR:-$')),
  );
}

function forGemini(
  { type, url, oauth, timeout, ...entry }: ServerEntry,
  { included, excluded }: ToolLists,
): JsonObject {
  const scopes = [oauth?.scope ?? oauth?.scopes ?? []].flat().flatMap((scope) => String(scope).split(' '));
  const fields = withoutEmpty({
    ...(type === 'sse' ? { type, url } : { httpUrl: url }),
    ...entry,
    timeout: timeout && timeout >= SHORTEST_CALL_TIMEOUT_MS ? timeout : undefined,
    oauth: oauth && withoutEmpty({ enabled: true, clientId: oauth.clientId, clientSecret: oauth.clientSecret, scopes }),
    excludeTools: excluded,
  });
  return { ...fields, ...(included && { includeTools: included }) };
}

/** Claude Desktop starts only commands, and Codex does not speak SSE. */
function needsBridge(client: ExportClient, { type, url }: ServerEntry): boolean {
  return url !== undefined && (client === 'Claude Desktop' || (client === 'Codex' && type === 'sse'));
}

function inDialect(client: ExportClient, entry: ServerEntry, tools: ToolLists, projectDir: string): JsonObject {
  const { type: _, ...local } = needsBridge(client, entry) ? bridged(entry, tools) : entry;
  switch (client) {
    case 'Claude Desktop':
      return local;
    case 'Windsurf':
      return withoutEmpty({ serverUrl: entry.url, ...local, url: undefined });
    case 'Codex':
      return forCodex(local, tools, projectDir);
    case 'Gemini CLI':
      return forGemini(withDollarsKept(entry), tools);
    case 'Claude Code':
    case 'Cursor':
    case 'VS Code':
      return entry;
  }
}

/** The lists that a client can hold, and notes on the tools that it will offer all the same. */
function toolListsFor(client: ExportClient, { name: server, entry }: NamedEntry): ToolLists & { notes: Text[] } {
  const filters = toolFiltersOf(entry);
  // Codex and Gemini CLI have lists of plain names, and the bridge also takes patterns to leave out.
  const hasLists = client === 'Codex' || client === 'Gemini CLI';
  const all = [...new Set(filters.flatMap(({ kind, names }) => (kind === 'exclude' ? names : [])))];
  const excluded = all.filter((name) => needsBridge(client, entry) || (hasLists && !isPattern(name)));
  const offered = all.filter((name) => !excluded.includes(name));
  const notes: Text[] = offered.length > 0 ? [messages.offersExcluded(server, client, offered)] : [];
  if (client === 'Claude Code' && offered.length > 0) {
    const deny = offered.map((tool) => `mcp__${server}__${tool}`.replace(/[^\w*-]/g, '_'));
    notes.push(messages.denyRules(JSON.stringify({ permissions: { deny } })));
  }
  let included: string[] | undefined;
  for (const { kind, field, names } of filters) {
    if (kind === 'exclude' || names.includes('*')) continue;
    if (!hasLists || names.some(isPattern)) notes.push(messages.offersAll(server, client, field));
    else included = names.filter((name) => included?.includes(name) ?? true);
  }
  return { included, excluded, notes };
}

function fileText(client: ExportClient, entries: [string, JsonObject][], inputs: string[]): string {
  if (client === 'Codex') return stringifyToml({ mcp_servers: Object.fromEntries(entries) }).replace(/\n*$/, '\n');
  const prompts = inputs.map((id) => ({ type: 'promptString', id, description: id, password: true }));
  const frame = JSON.stringify({ mcpServers: {}, inputs: prompts.length > 0 ? prompts : undefined }, null, 2);
  const text = withServersAdded(`${frame}\n`, entries);
  return client === 'VS Code' ? text.replace('"mcpServers"', '"servers"') : text;
}

/**
 * The project's servers as another client's config, without their secrets. `only`, which must work from any folder,
 * is exported in their place.
 */
export function exportConfig(config: ProjectConfig, client: ExportClient, only?: NamedEntry): ExportedConfig {
  const { projectDir, env } = config.options;
  const snapshot = config.snapshot();
  const mover = new SecretMover(snapshot, config.secrets);
  const references = new References(client, snapshot.sources, config.secrets);
  const notes: Text[] = [];

  const names = new Set<string>();
  let hasBridge = false;

  function convert(server: NamedEntry): [string, JsonObject] {
    const { disabled: _, ...moved } = mover.move({ name: server.name, entry: portable(server) }).entry;
    const entry: ServerEntry = { type: moved.url === undefined ? 'stdio' : likelyType(moved.url), ...moved };
    // No other client signs in without a person.
    const isRead = (field: string) =>
      FIELDS[client].includes(field) && !(field === 'oauth' && entry.oauth?.grant === 'client_credentials');
    const filters = toolFiltersOf(entry).map(({ field }) => field);
    const unread = Object.keys(entry).filter((field) => !isRead(field) && !filters.includes(field));
    if (unread.length > 0) notes.push(messages.dropped(server.name, unread));
    const tools = toolListsFor(client, { name: server.name, entry });
    notes.push(...tools.notes);
    hasBridge ||= needsBridge(client, entry);
    // Codex does not start a server with any other character in its name.
    const name = takeFreeName(client === 'Codex' ? server.name.replace(/[^\w-]/g, '_') : server.name, names);
    if (name !== server.name) notes.push(messages.renamed(server.name, name, client));
    const kept: ServerEntry = Object.fromEntries(Object.entries(entry).filter(([field]) => isRead(field)));
    const respelled = mapSlots(kept, (text, { label }) => references.respell(text, label));
    if (client === 'Gemini CLI') {
      const cutShort = slotsOf(respelled)
        .flatMap((slot) => (isExpandedTwice(slot) ? referencesIn(slot.text) : []))
        .filter((variable) =>
          /\$[A-Za-z_{]/.test(mover.values.get(variable) ?? snapshot.sources.find(variable)?.value ?? ''),
        );
      if (cutShort.length > 0) notes.push(messages.dollarInValue(server.name, [...new Set(cutShort)]));
    }
    const startsElsewhere = !only && entry.url === undefined && (client === 'Claude Desktop' || client === 'Windsurf');
    const placed = startsElsewhere ? withAbsolutePaths(respelled, projectDir) : respelled;
    return [name, inDialect(client, placed, tools, projectDir)];
  }

  // The other client would start an untrusted entry without anyone having seen it here.
  const servers = only ? [{ ...only, trusted: true }] : snapshot.servers;
  const exported = servers.flatMap(({ name, entry, trusted }) =>
    entry && trusted && !entry.disabled ? [{ name, entry }] : [],
  );
  const skipped = servers.map(({ name }) => name).filter((name) => !exported.some((server) => server.name === name));
  const entries = exported.map(convert);
  const needed = [...references.needed];
  const stands = (variable: string) => JSON.stringify(entries).includes(reference(variable));
  const inputs = needed.filter((name) => stands(`input:${name}`));
  const toFill = needed.filter((name) => takesOnlyValues(client) && stands(name));
  // Codex may take a variable by its name in one place, and need its value written out in another.
  const byName = entries.flatMap(([, { env_vars, bearer_token_env_var, env_http_headers }]) =>
    [env_vars, bearer_token_env_var, Object.values(env_http_headers ?? {})].flat(),
  );
  const toSet = needed.filter((name) => byName.includes(name) || !(inputs.includes(name) || toFill.includes(name)));

  if (toFill.length > 0) notes.unshift(messages.fillIn(client, toFill.map(reference)));
  if (toSet.length > 0) notes.unshift(messages.setVariables(toSet));
  if (hasBridge) notes.push(client === 'Codex' ? messages.bridgedSse : messages.bridged);
  if (client === 'Codex' || client === 'Gemini CLI') notes.push(messages.trustFolder(client));
  if (skipped.length > 0) notes.push(messages.skipped(skipped));
  return {
    file: clientFiles(projectDir, env).find(([owner]) => owner === client)?.[1] ?? '',
    text: fileText(client, entries, inputs),
    notes,
  };
}
