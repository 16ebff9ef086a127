import type { Text } from '../../contract/text';
import { isJsonObject, type Json, type JsonObject, listOr, objectOr } from '../../contract/values/json';
import { valueAt } from '../../contract/values/path';
import { mapStrings } from '../../secrets/scan';
import { fileMessages as messages } from '../messages';
import { suggestName } from '../transfer/server-names';
import { reference, scopedName, variableName } from '../variables/references';

/** A server as its author publishes it: with an entry that starts or reaches it, or with why there is none. */
export type PublishedServer = { name: string } & ({ raw: Json } | { problem: Text });

type Runner = (id: string, version: string) => { command: string; before: string[]; target: string[] };

const pinned = (id: string, separator: string, version: string) => (version ? id + separator + version : id);
const RUNNERS = new Map<string, Runner>([
  ['npm', (id, version) => ({ command: 'npx', before: ['-y'], target: [pinned(id, '@', version)] })],
  ['pypi', (id, version) => ({ command: 'uvx', before: [], target: [pinned(id, '@', version)] })],
  ['nuget', (id, version) => ({ command: 'dnx', before: [], target: [pinned(id, '@', version), '--yes', '--'] })],
  [
    'oci',
    (id, version) => ({
      command: 'docker',
      before: ['run', '-i', '--rm'],
      target: [/[:@][^/]*$/.test(id) ? id : pinned(id, ':', version)],
    }),
  ],
]);

const objectsIn = (list: Json | undefined) => listOr(list).filter(isJsonObject);
const textOf = (value: Json | undefined) => (value === undefined || typeof value === 'object' ? '' : String(value));

/** The registry's first schemas spelled their fields in snake case. */
function field(object: JsonObject, name: string): Json | undefined {
  return object[name] ?? object[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}

/** What an argument, a variable or a header is set to. Undefined for an optional one that only the person could fill. */
function inputValue(input: JsonObject, variable: string, server: string): string | undefined {
  const isRequired = field(input, 'isRequired') === true;
  if (input.value === undefined) return isRequired ? textOf(input.default) || reference(variable) : undefined;
  let isComplete = true;
  const value = textOf(input.value).replace(/(?<!\$)\{([\w.-]+)\}/g, (written, name) => {
    const part = valueAt(input, ['variables', name]);
    if (!isJsonObject(part)) return written;
    const given = textOf(part.value ?? part.default);
    isComplete &&= given !== '' || isRequired || field(part, 'isRequired') === true;
    return given || reference(scopedName(server, name));
  });
  return isComplete ? value : undefined;
}

function argumentsOf(list: Json | undefined, server: string): string[] {
  return objectsIn(list).flatMap((argument) => {
    const flag = argument.type === 'named' ? [textOf(argument.name)] : [];
    const hint = textOf(field(argument, 'valueHint') ?? argument.name);
    const value = inputValue(argument, scopedName(server, hint), server);
    return value === undefined ? [] : [...flag, value];
  });
}

function pairsOf(list: Json | undefined, server: string, variableFor: (name: string) => string): [string, string][] {
  return objectsIn(list).flatMap((input): [string, string][] => {
    const name = textOf(input.name);
    const value = inputValue(input, variableFor(name), server);
    return value === undefined ? [] : [[name, value]];
  });
}

/** Undefined for a package that is not started by one command and spoken to over stdio. */
function packageEntry(listed: JsonObject, server: string): JsonObject | undefined {
  const registry = textOf(field(listed, 'registryType') ?? field(listed, 'registryName')).replace('docker', 'oci');
  const runner = RUNNERS.get(registry)?.(textOf(listed.identifier ?? listed.name), textOf(listed.version));
  if (!runner || (valueAt(listed, ['transport', 'type']) ?? 'stdio') !== 'stdio') return undefined;
  // A bare `API_KEY` of two servers must not be one variable.
  const env = pairsOf(field(listed, 'environmentVariables'), server, (name) =>
    /^(?:api_?)?(?:key|token|secret)$/i.test(name) ? scopedName(server, name) : variableName(name),
  );
  const args = [
    ...runner.before,
    ...argumentsOf(field(listed, 'runtimeArguments'), server).filter((word) => !runner.before.includes(word)),
    ...(registry === 'oci' ? env.flatMap(([name]) => ['-e', name]) : []),
    ...runner.target,
    ...argumentsOf(field(listed, 'packageArguments'), server),
  ];
  return { command: runner.command, args, env: env.length > 0 ? Object.fromEntries(env) : null };
}

function remoteEntry(remote: JsonObject, server: string): JsonObject {
  const headers = pairsOf(remote.headers, server, (name) => scopedName(server, name.replace(/^x-/i, '')));
  return {
    type: remote.type ?? field(remote, 'transportType') ?? null,
    url: inputValue({ ...remote, value: textOf(remote.url), isRequired: true }, '', server) ?? '',
    headers: headers.length > 0 ? Object.fromEntries(headers) : null,
  };
}

function registryServer(listing: JsonObject): PublishedServer {
  const name = suggestName({ command: textOf(listing.name).replace(/^.*\.(?=.*\/)/, '') });
  const [raw] = [
    ...objectsIn(listing.packages).flatMap((listed) => packageEntry(listed, name) ?? []),
    ...objectsIn(listing.remotes).map((remote) => remoteEntry(remote, name)),
  ];
  return raw ? { name, raw } : { name, problem: messages.nothingToStart };
}

/** An MCP bundle's `manifest.json`. The folder that it was unpacked into is asked for, like its settings. */
function bundledServer(manifest: JsonObject, config: JsonObject): PublishedServer {
  const name = textOf(manifest.name) || 'server';
  const { platform_overrides, ...entry } = config;
  const forPlatform = { ...entry, ...objectOr(objectOr(platform_overrides)[process.platform]) };
  const raw = mapStrings(forPlatform, (text) =>
    text.replace(/\$\{(?:__dirname|user_config\.([\w-]+))\}/g, (_, setting = 'folder') => {
      const about = objectOr(valueAt(manifest, ['user_config', setting]));
      const isOptional = Object.keys(about).length > 0 && about.required !== true;
      return reference(scopedName(name, setting) + (isOptional ? `:-${textOf(about.default)}` : ''));
    }),
  );
  return { name, raw };
}

/**
 * The servers in a registry's `server.json`, in an answer of the registry's API, or in a bundle's manifest. Undefined
 * for any other document.
 */
export function publishedServers(document: Json): PublishedServer[] | undefined {
  const root = objectOr(document);
  const bundled = valueAt(root, ['server', 'mcp_config']);
  if (isJsonObject(bundled)) return [bundledServer(root, bundled)];
  const listings = [root, ...objectsIn(root.servers)]
    .map((each) => (isJsonObject(each.server) ? each.server : each))
    .filter(({ name, packages, remotes, $schema }) => {
      const isListing = [packages, remotes].some(Array.isArray) || /server\.schema\.json$/.test(textOf($schema));
      return typeof name === 'string' && isListing;
    });
  return listings.length > 0 && !root.mcpServers ? listings.map(registryServer) : undefined;
}
