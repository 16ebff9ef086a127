import type { ConfigProblem, ImportPreview, NamedEntry, SecretMove, ServerEntry } from '../contract/config';
import { PlugboardError } from '../contract/errors';
import { maskEntry, previewOf } from './config-secrets';
import { mapSlots } from './entry-slots';
import { expandEntry } from './expand-entry';
import { foundConfigs } from './found-configs';
import { entryMessages, fileMessages } from './messages';
import { splitAtPlaceholders } from './placeholders';
import type { ProjectConfig } from './project-config';
import { asProblem, type ReadServer, readConfig } from './read-config';
import { SecretMover } from './secret-moves';
import { takeFreeName } from './server-names';
import { readConfigText } from './text-file';
import type { Variables } from './variable-sources';
import { reference, replaceReferences } from './variables';

/** Editors' own variables, in forms that Claude Code expands too. */
const PORTABLE = new Map([
  ['workspaceFolder', reference('CLAUDE_PROJECT_DIR:-.')],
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

/** What adding these servers would write and start. Nothing is written or started yet. */
export function previewServers(
  config: ProjectConfig,
  servers: NamedEntry[],
  { problems = [], values = new Map() }: { problems?: ConfigProblem[]; values?: Variables },
): ImportPreview {
  const snapshot = config.snapshot();
  for (const [name, value] of values) snapshot.sources.stored.set(name, value);
  const taken = new Set(snapshot.servers.map(({ name }) => name));
  const mover = new SecretMover(snapshot);
  const previews = servers.map((server) => {
    const name = takeFreeName(server.name, taken);
    const entry = portable({ ...server, name });
    const expansion = expandEntry({ name, entry }, snapshot.sources);
    return { ...previewOf(config.options.masker, name, entry, expansion), moves: mover.move({ name, entry }).moves };
  });
  const masked = [...values].map(([name, value]) => ({ name, value: config.options.masker.maskFor(value) }));
  return { servers: previews, problems, values: masked };
}

export function previewText(config: ProjectConfig, text: string): ImportPreview {
  try {
    const { servers, problems } = readConfig(text, config.options.projectDir, { pasted: true });
    if (servers.length + problems.length === 0) problems.push({ text: fileMessages.noServers });
    return previewServers(
      config,
      servers.flatMap(({ name, entry }) => (entry ? [{ name, entry }] : [])),
      { problems },
    );
  } catch (error) {
    return { servers: [], problems: [asProblem(error)] };
  }
}

export function previewFound(config: ProjectConfig, file: string): ImportPreview {
  if (!foundConfigs(config).some((found) => found.file === file)) {
    throw new PlugboardError('not_found', fileMessages.inFile(file, fileMessages.noServers));
  }
  return previewText(config, readConfigText(file) ?? '');
}

/** One entry, as typed into the JSON editor: bare, or with its name around it. */
export function parseEntry(
  { options: { projectDir, masker } }: ProjectConfig,
  text: string,
): { entry: ServerEntry; name?: string } {
  const { servers } = readConfig(text, projectDir, { pasted: true });
  const [server] = servers;
  if (!server || servers.length > 1)
    throw new PlugboardError('bad_request', servers.length ? fileMessages.oneServer : entryMessages.noTarget);
  if (!server.entry) throw new PlugboardError('bad_request', server.problem);
  return { entry: maskEntry(masker, server.entry), name: server.named ? server.name : undefined };
}

/** The keys in a draft that saving it could keep out of the file. A draft that is not readable yet has none. */
export function draftSecretMoves(
  config: ProjectConfig,
  draft: { name: string; text: string; previous?: string },
): SecretMove[] {
  let server: ReadServer | undefined;
  try {
    [server] = readConfig(draft.text, config.options.projectDir, { pasted: true }).servers;
  } catch {
    return [];
  }
  if (!server?.entry) return [];
  const snapshot = config.snapshot();
  const earlier = snapshot.servers.find(({ name, unsaved }) => name === draft.previous && !unsaved);
  return new SecretMover(snapshot).move({ name: draft.name.trim() || server.name, entry: server.entry }, earlier?.entry)
    .moves;
}
