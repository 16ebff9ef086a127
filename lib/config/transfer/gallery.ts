import which from 'which';
import { PlugboardError } from '../../contract/errors';
import type { ImportPreview, ServerEntry, Starter, StarterField } from '../../contract/servers/config';
import { verbatim } from '../../contract/text';
import { isSecretName } from '../../secrets/names-and-shapes';
import type { Marks } from '../../secrets/secrets';
import { SecretMover } from '../editing/secret-moves';
import { editMessages, galleryMessages as messages } from '../messages';
import { exampleScript, isInside, pathFrom } from '../paths';
import type { ProjectConfig, ProjectConfigOptions } from '../project-config';
import { assertUrl } from '../reading/read-entry';
import { reference, scopedName } from '../variables/references';
import { previewServers } from './import-servers';
import { suggestName } from './server-names';

type Place = Pick<ProjectConfigOptions, 'projectDir' | 'env'>;

interface Recipe extends Starter {
  /** Absent where the name comes from the address. */
  name?: string;
  /** `keep` stores a secret that its place in the entry would not give away, and gives the reference to it. */
  entry(value: (field: string) => string, place: Place, keep: (secret: string) => string): ServerEntry;
}

export const EXAMPLES = ['weather', 'todo', 'users'];

export function exampleEntry(example: string, { projectDir, env }: Place, ...args: string[]): ServerEntry {
  const script = exampleScript(example);
  // Plain `node` outlives an upgrade of Node, and works for whoever else has the project.
  const command = which.sync('node', { path: env.PATH ?? env.Path, nothrow: true }) ? 'node' : process.execPath;
  return { command, args: [isInside(projectDir, script) ? pathFrom(projectDir, script) : script, ...args] };
}

function published(server: string, ...args: string[]): ServerEntry {
  return { command: 'npx', args: ['-y', `@modelcontextprotocol/server-${server}`, ...args] };
}

/** A path as a file manager copies it or a shell takes it. */
function typedPath(text: string): string {
  return text
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^~(?=[\\/]|$)/, () => reference('HOME'));
}

function bearer(token: string): Record<string, string> {
  return { Authorization: `Bearer ${token.replace(/^Bearer +/i, '')}` };
}

const urlField: StarterField = { id: 'url', label: verbatim('URL'), kind: 'text', example: 'https://example.com/mcp' };

const recipes: Recipe[] = [
  {
    id: 'filesystem',
    name: 'filesystem',
    title: messages.filesystem,
    summary: messages.filesystemSummary,
    fields: [{ id: 'folders', label: messages.folders, kind: 'folders', initial: '.' }],
    entry: (value) => published('filesystem', ...value('folders').split('\n').map(typedPath).filter(Boolean)),
  },
  {
    id: 'github',
    name: 'github',
    title: verbatim('GitHub'),
    summary: messages.githubSummary,
    fields: [{ id: 'token', label: messages.githubToken, kind: 'secret' }],
    entry: (value) => ({ ...published('github'), env: { GITHUB_PERSONAL_ACCESS_TOKEN: value('token') } }),
  },
  {
    id: 'sqlite',
    name: 'sqlite',
    title: verbatim('SQLite'),
    summary: messages.sqliteSummary,
    fields: [{ id: 'file', label: messages.database, kind: 'text', example: 'data/app.db' }],
    entry: (value, place) => exampleEntry('sqlite', place, typedPath(value('file'))),
  },
  {
    id: 'memory',
    name: 'memory',
    title: messages.memory,
    summary: messages.memorySummary,
    fields: [],
    entry: () => published('memory'),
  },
  {
    id: 'everything',
    name: 'everything',
    title: verbatim('Everything'),
    summary: messages.everythingSummary,
    fields: [],
    entry: () => published('everything'),
  },
  {
    id: 'bearer',
    title: messages.bearer,
    summary: messages.bearerSummary,
    fields: [urlField, { id: 'token', label: messages.bearerValue, kind: 'secret' }],
    entry: (value) => ({ url: value('url'), headers: bearer(value('token')) }),
  },
  {
    id: 'key-in-url',
    title: messages.keyInUrl,
    summary: messages.keyInUrlSummary,
    fields: [
      urlField,
      { id: 'parameter', label: messages.parameter, kind: 'text', initial: 'key' },
      { id: 'key', label: messages.keyValue, kind: 'secret' },
    ],
    entry(value, _place, keep) {
      const [url, parameter, key] = [new URL(value('url')), value('parameter'), encodeURIComponent(value('key'))];
      url.hash = '';
      url.searchParams.delete(parameter);
      url.searchParams.append(parameter, '');
      return { url: url.href + (isSecretName(parameter) ? key : keep(key)) };
    },
  },
];

export function starters(): Starter[] {
  return recipes.map(({ id, title, summary, fields }) => ({ id, title, summary, fields }));
}

export function previewStarter(
  config: ProjectConfig,
  id: string,
  given: Map<string, string>,
  marks: Marks,
): ImportPreview {
  const recipe = recipes.find((candidate) => candidate.id === id);
  if (!recipe) throw new PlugboardError('not_found', editMessages.noSuchServer(id));
  const value = (field: string) => given.get(field)?.trim() ?? '';
  const empty = recipe.fields.find((field) => value(field.id) === '');
  if (empty) throw new PlugboardError('bad_request', editMessages.needsValue(empty.label));
  if (recipe.fields.includes(urlField)) assertUrl(value(urlField.id));
  const name = recipe.name ?? suggestName({ url: value(urlField.id) });
  const mover = new SecretMover(config.snapshot(), config.secrets);
  const entry = recipe.entry(value, config.options, (secret) => reference(mover.keep(scopedName(name, 'key'), secret)));
  return previewServers(config, [{ name, entry }], { values: mover.values, marks });
}
