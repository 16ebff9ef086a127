import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { errorInfo, PlugboardError } from '../../contract/errors';
import type {
  ConfigProblem,
  EntrySecrets,
  FoundConfig,
  ImportPreview,
  NamedEntry,
  ServerEntry,
} from '../../contract/servers/config';
import type { Marks } from '../../secrets/secrets';
import { SecretMover } from '../editing/secret-moves';
import type { Environment } from '../launch/server-spec';
import { entryMessages, fileMessages } from '../messages';
import type { ProjectConfig } from '../project-config';
import { asProblem, readConfig } from '../reading/read-config';
import { readConfigText } from '../reading/text-file';
import { mapSlots, splitAtPlaceholders } from '../variables/entry-slots';
import { expandEntry } from '../variables/expand-entry';
import { asPathStart, reference, replaceReferences } from '../variables/references';
import { homeFolder, type Variables } from '../variables/sources';
import { takeFreeName } from './server-names';

export function applicationSettings(env: Environment, home: string, platform: string = process.platform): string {
  if (platform === 'win32') return env.APPDATA ?? join(home, 'AppData/Roaming');
  return platform === 'darwin'
    ? join(home, 'Library/Application Support')
    : (env.XDG_CONFIG_HOME ?? join(home, '.config'));
}

function pathsIn(folder: string, pattern: RegExp): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (pattern.test(name) ? join(folder, name) : []));
  } catch {
    return [];
  }
}

/** Where other clients keep their servers, for this project and for this user. */
export function clientFiles(projectDir: string, env: Environment): [client: string, file: string][] {
  const home = homeFolder(env);
  const settings = applicationSettings(env, home);
  // Installed as a Windows package, Claude Desktop has a settings folder of its own, and reads that one first.
  const packaged = env.LOCALAPPDATA ? pathsIn(join(env.LOCALAPPDATA, 'Packages'), /^Claude_/) : [];
  const desktop = [...packaged.map((folder) => join(folder, 'LocalCache/Roaming')), settings];
  const goose = process.platform === 'win32' ? join(settings, 'Block/goose/config') : join(home, '.config/goose');
  const blocks = pathsIn(join(projectDir, '.continue/mcpServers'), /\.(?:ya?ml|json)$/);
  return [
    ...desktop.map((folder): [string, string] => ['Claude Desktop', join(folder, 'Claude/claude_desktop_config.json')]),
    ['Claude Code', join(projectDir, '.mcp.json')],
    ['Claude Code', join(env.CLAUDE_CONFIG_DIR ?? home, '.claude.json')],
    ['Cursor', join(projectDir, '.cursor/mcp.json')],
    ['Cursor', join(home, '.cursor/mcp.json')],
    ['VS Code', join(projectDir, '.vscode/mcp.json')],
    ['VS Code', join(settings, 'Code/User/mcp.json')],
    ['VS Code', join(settings, 'Code/User/settings.json')],
    ['Windsurf', join(home, '.codeium/windsurf/mcp_config.json')],
    ['Gemini CLI', join(projectDir, '.gemini/settings.json')],
    ['Gemini CLI', join(home, '.gemini/settings.json')],
    ['Codex', join(projectDir, '.codex/config.toml')],
    ['Codex', join(env.CODEX_HOME ?? join(home, '.codex'), 'config.toml')],
    ...blocks.map((file): [string, string] => ['Continue', file]),
    ['Continue', join(home, '.continue/config.yaml')],
    ['Goose', join(goose, 'config.yaml')],
  ];
}

/** Other clients' configs that hold servers, or that cannot be read. They are only ever read. */
export function foundConfigs({ file: ownFile, options: { projectDir, env } }: ProjectConfig): FoundConfig[] {
  const clientByFile = new Map(clientFiles(projectDir, env).map(([client, file]) => [file, client]));
  return [...clientByFile].flatMap(([file, client]): FoundConfig[] => {
    if (file === ownFile || !existsSync(file)) return [];
    try {
      const servers = readConfig(readConfigText(file) ?? '', projectDir).servers.map(({ name }) => name);
      return servers.length > 0 ? [{ client, file, servers }] : [];
    } catch (error) {
      return [{ client, file, servers: [], problem: errorInfo(error).text }];
    }
  });
}

const PROJECT_FOLDER = reference('CLAUDE_PROJECT_DIR:-.');

/** Editors' own variables, in forms that Claude Code expands too. */
const PORTABLE = new Map([
  ['workspaceFolder', PROJECT_FOLDER],
  ['userHome', reference('HOME')],
  ['pathSeparator', '/'],
]);

/** The entry with variables in place of its placeholders, and with no variable that only an editor knows. */
export function portable({ name, entry }: NamedEntry): ServerEntry {
  return mapSlots(entry, (text, slot) =>
    splitAtPlaceholders(name, text, slot)
      .map((part) =>
        part.variable
          ? reference(part.variable)
          : replaceReferences(part.text, (variable, _, written) => PORTABLE.get(variable) ?? written),
      )
      .join(''),
  );
}

/** The file is committed. With the folder's own path in it, a checkout elsewhere would run this folder's code, or none. */
export function withoutProjectPath(entry: ServerEntry, projectDir: string): ServerEntry {
  const folder = asPathStart(projectDir, '(?<=^|=)');
  return mapSlots(entry, (text) => text.replace(folder, () => PROJECT_FOLDER));
}

/** What adding these servers would write and start. Nothing is written or started yet. */
export function previewServers(
  config: ProjectConfig,
  servers: NamedEntry[],
  { problems = [], values = new Map(), marks }: { problems?: ConfigProblem[]; values?: Variables; marks: Marks },
): ImportPreview {
  const snapshot = config.snapshot();
  for (const [name, value] of values) snapshot.sources.stored.set(name, value);
  const taken = new Set(snapshot.servers.map(({ name }) => name));
  const secrets = config.secrets.withMarks(marks);
  const mover = new SecretMover(snapshot, secrets);
  const previews = servers.map((server) => {
    const name = takeFreeName(server.name, taken);
    const entry = portable({ name, entry: withoutProjectPath(server.entry, config.options.projectDir) });
    const expansion = expandEntry({ name, entry }, snapshot.sources);
    const { moves } = mover.move({ name, entry });
    return { ...secrets.preview(name, entry, expansion), moves, values: secrets.values(entry) };
  });
  const masked = [...values].map(([name, value]) => ({ name, value: secrets.maskValue(value) }));
  return { servers: previews, problems, values: masked };
}

export function previewText(config: ProjectConfig, text: string, marks: Marks): ImportPreview {
  try {
    const { servers, problems } = readConfig(text, config.options.projectDir, { pasted: true, imported: true });
    if (servers.length + problems.length === 0) problems.push({ text: fileMessages.noServers });
    return previewServers(
      config,
      servers.flatMap(({ name, entry }) => (entry ? [{ name, entry }] : [])),
      { problems, marks },
    );
  } catch (error) {
    return { servers: [], problems: [asProblem(error)] };
  }
}

export function previewFound(config: ProjectConfig, file: string, marks: Marks): ImportPreview {
  if (!foundConfigs(config).some((found) => found.file === file)) {
    throw new PlugboardError('not_found', fileMessages.inFile(file, fileMessages.noServers));
  }
  return previewText(config, readConfigText(file) ?? '', marks);
}

/** One entry, as typed into the JSON editor: bare, or with its name around it. */
export function parseEntry(
  { options: { projectDir }, secrets }: ProjectConfig,
  text: string,
): { entry: ServerEntry; name?: string } {
  const { servers } = readConfig(text, projectDir, { pasted: true });
  const [server] = servers;
  if (!server || servers.length > 1)
    throw new PlugboardError('bad_request', servers.length ? fileMessages.oneServer : entryMessages.noTarget);
  if (!server.entry) throw new PlugboardError('bad_request', server.problem);
  return { entry: secrets.maskEntry(server.entry), name: server.named ? server.name : undefined };
}

/** The values in a draft, and the keys that saving it could keep out of the file. One that is not readable yet has none. */
export function draftSecrets(
  config: ProjectConfig,
  draft: { name: string; text: string; previous?: string },
  marks: Marks,
): EntrySecrets {
  const secrets = config.secrets.withMarks(marks);
  try {
    const [server] = readConfig(draft.text, config.options.projectDir, { pasted: true }).servers;
    const entry = secrets.restore(server?.entry ?? {});
    const snapshot = config.snapshot();
    const earlier = snapshot.servers.find(({ name, unsaved }) => name === draft.previous && !unsaved);
    const name = draft.name.trim() || (server?.name ?? '');
    const { moves } = new SecretMover(snapshot, secrets).move({ name, entry }, earlier?.entry);
    return { moves, values: secrets.values(entry) };
  } catch {
    return { moves: [], values: [] };
  }
}
