import { join } from 'node:path';
import { digest } from '../config/launch/digest';
import type { Launch } from '../config/launch/server-spec';
import { packageRoot } from '../config/paths';
import type { ProjectConfig } from '../config/project-config';
import { exportConfig } from '../config/transfer/export-config';
import { mapSlots } from '../config/variables/entry-slots';
import { absolutePath, expandHome } from '../config/variables/expand-entry';
import { replaceReferences } from '../config/variables/references';
import type { VariableSources } from '../config/variables/sources';
import { PlugboardError } from '../contract/errors';
import type { TapSetup } from '../contract/recordings';
import type { ExportClient, ServerEntry } from '../contract/servers/config';
import { type Shell, shellLine } from '../explorer/command-line';
import { setupMessages as messages } from './messages';

const BIN = join(packageRoot, 'bin', 'plugboard.mjs');
/** Below the range from which systems pick ports for outgoing connections. */
const PORTS = { first: 24_000, count: 4000 };
const ORIGIN = /^https?:\/\/([^/?#]*@)?[^/?#]*/i;

export interface SetupRequest {
  server: string;
  client: ExportClient;
  /** Restarts the server on save, if it is a local one. */
  watch?: boolean;
  /** For a remote server's tap. By default it follows from the project and the name, so that an entry stays right. */
  port?: number;
  shell?: Shell;
}

/** Clients differ in what `${workspaceFolder}` and its like mean, and most have no project folder at all. */
function withBuiltIns(entry: ServerEntry, sources: VariableSources): ServerEntry {
  return mapSlots(entry, (text) => replaceReferences(text, (name, _, written) => sources.builtIn(name) ?? written));
}

/** The server's own command, also where the project's entry already puts a tap before it. */
function serverWords({ command = '', args = [] }: ServerEntry): { words: string[]; cwd?: string } {
  const words = [command, ...args];
  const own = words.slice(0, Math.max(0, words.indexOf('--')));
  const isTap = own.includes('tap') && own.some((word) => /(?:^|[\\/])plugboard(?:\.\w+)?$/.test(word));
  if (!isTap) return { words };
  return { words: words.slice(own.length + 1), cwd: own.find((_, at) => own[at - 1] === '--cwd') };
}

/** Not every client reads `cwd`, so the tap itself goes to the server's folder. */
function localEntry({ cwd: given = '.', ...entry }: ServerEntry, tap: string[], sources: VariableSources): ServerEntry {
  const { words, cwd = given } = serverWords(entry);
  const [command = '', ...args] = words;
  const folder = cwd.startsWith('${') ? cwd : absolutePath(cwd, sources);
  return {
    ...entry,
    command: process.execPath,
    args: [...tap, '--cwd', folder, '--', expandHome(command, sources), ...args],
  };
}

/**
 * The tap serves the server's whole origin. So the path and the query, which may hold a key, stay in the client's entry
 * with their variables, and the tap's command needs none.
 */
function remoteEntry(entry: ServerEntry, launch: Launch | undefined, port: number, sources: VariableSources) {
  const written = entry.url ?? '';
  const beforePath = /^(?:https?:\/\/(?:[^/?#]*@)?)?([^/?#]*)/i.exec(written)?.[1] ?? '';
  const expanded = replaceReferences(
    written,
    (name, fallback, reference) =>
      (beforePath.includes(`\${${name}`) ? sources.find(name)?.value || fallback : undefined) ?? reference,
  );
  const url = ORIGIN.test(expanded) || !launch || launch.transport === 'stdio' ? expanded : launch.url;
  const [start = '', user = ''] = ORIGIN.exec(url) ?? [];
  const origin = start.replace(user, '');
  if (!URL.canParse(origin) || origin.includes('${')) throw new PlugboardError('conflict', messages.noAddress);
  if (origin === `http://127.0.0.1:${port}`) throw new PlugboardError('conflict', messages.pointsAtTap);
  const { caFile: _, ...kept } = entry;
  return { origin, entry: { ...kept, url: `http://${user}127.0.0.1:${port}${url.slice(start.length)}` } };
}

/** Claude Code's file is the project's own `.mcp.json`. Its command leaves that alone, and takes precedence over it. */
function withClaudeCommand(setup: TapSetup, server: string, shell: Shell): TapSetup {
  // The command refuses other names.
  if (!/^\w[\w-]*$/.test(server)) return setup;
  const entry: ServerEntry = JSON.parse(setup.text).mcpServers[server];
  const { type = 'stdio', command = '', args = [], env = {}, url, headers = {}, ...others } = entry;
  const flags = (flag: string, values: object, between: string) =>
    Object.entries(values).flatMap((pair) => [flag, pair.join(between)]);
  // Only `add-json` takes other fields, but Windows PowerShell drops the quotes of JSON in an argument.
  const words =
    Object.keys(others).length > 0 && shell === 'posix'
      ? ['add-json', server, JSON.stringify(entry)]
      : url === undefined
        ? ['add', server, ...flags('--env', env, '='), '--', command, ...args]
        : ['add', '--transport', type, server, url, ...flags('--header', headers, ': ')];
  const isLossy = words[0] === 'add' && Object.keys(others).length > 0;
  return {
    ...setup,
    addCommand: shellLine(['claude', 'mcp', ...words], shell),
    removeCommand: shellLine(['claude', 'mcp', 'remove', server, '--scope', 'local'], shell),
    notes: isLossy ? [...setup.notes, messages.notInCommand(Object.keys(others))] : setup.notes,
  };
}

/** What to give a client so that it reaches one of the project's servers through the tap, from any folder. */
export function tapSetup(
  { config, dataDir }: { config: ProjectConfig; dataDir: string },
  request: SetupRequest,
): TapSetup {
  const { server: name, client, watch, shell = process.platform === 'win32' ? 'powershell' : 'posix' } = request;
  const { projectDir } = config.options;
  const { servers, sources } = config.snapshot();
  const server = servers.find((each) => each.name === name);
  if (!server?.entry) throw new PlugboardError('not_found', messages.noEntry(name));
  if (!server.trusted) throw new PlugboardError('conflict', messages.untrusted(name));
  const { disabled: _, ...given } = withBuiltIns(server.entry, sources);
  // A client may give the tap another home folder, or none, so the data directory is always named.
  const tap = [BIN, 'tap', '--name', name, '--project', projectDir, '--data-dir', dataDir];

  function exported(entry: ServerEntry): TapSetup {
    const setup = exportConfig(config, client, { name, entry });
    return client === 'Claude Code' ? withClaudeCommand(setup, name, shell) : setup;
  }

  if (given.url === undefined) return exported(localEntry(given, watch ? [...tap, '--watch'] : tap, sources));
  const { port = PORTS.first + (Number.parseInt(digest(`${projectDir} ${name}`, 6), 16) % PORTS.count) } = request;
  const { origin, entry } = remoteEntry(
    given,
    server.spec.state === 'ready' ? server.spec.launch : undefined,
    port,
    sources,
  );
  const setup = exported(entry);
  const notes = [
    given.caFile && messages.ownCertificate(absolutePath(given.caFile, sources)),
    given.oauth && messages.signIn,
  ];
  return {
    ...setup,
    tapCommand: shellLine([process.execPath, ...tap, '--url', origin, '--port', String(port)], shell),
    notes: [...setup.notes, ...notes.filter((note) => typeof note === 'object')],
  };
}
