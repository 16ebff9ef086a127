import { lstatSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { parse, stringify } from 'yaml';
import { notWritten, readConfigText } from '../config/reading/text-file';
import { settingsChange } from '../contract/actions/chat';
import { PRESETS_FOLDER, type Preset } from '../contract/chat/chat';
import { type ChatSettings, initialSettings, type Permission, type PermissionChoice } from '../contract/chat/settings';
import { errorInfo, PlugboardError } from '../contract/errors';
import { type Messages, type Text, verbatim } from '../contract/text';
import type { Hub } from '../mcp/hub';
import { Redaction } from '../secrets/redaction';
import type { Secrets } from '../secrets/secrets';
import { serverPart, toolName } from './tools/names';

const EXTENSION = /\.ya?ml$/i;
/** What some system does not take as a file's name. */
const UNPORTABLE_NAME = /[\\/:*?"<>|\p{Cc}]|^\.|^(?:con|prn|aux|nul|com\d|lpt\d)$/iu;

const messages = {
  badName: {
    en: 'A preset in the project is a file, so its name cannot start with a dot, be one that Windows reserves, or contain \\ / : * ? " < > |.',
    zh: '项目中的预设是一个文件，因此名称不能以点开头、不能是 Windows 的保留名，也不能包含 \\ / : * ? " < > |。',
  },
  isLink: (path: string) => ({
    en: `${path} is a link, which Plugboard does not follow for presets.`,
    zh: `${path} 是一个链接，Plugboard 不会通过链接读写预设。`,
  }),
  unreadable: (file: string, why: Text) => ({
    en: `${file} cannot be used. ${why.en}`,
    zh: `无法使用 ${file}。${why.zh}`,
  }),
} satisfies Messages;

/**
 * Whoever wrote the project wrote this file, so it has no field that lets anything happen unasked: no permission, and
 * no pinned resource, which would be read and sent. Its `allowedTools` are only shown to the person.
 */
const presetFile = settingsChange.omit({ permissions: true, pinnedResources: true, stepping: true }).strict();

function refuseLink(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  throw new PlugboardError('forbidden', messages.isLink(path));
}

/** The names of the preset files, by the names of their presets. */
function filesIn(projectDir: string): Map<string, string> {
  const folder = join(projectDir, PRESETS_FOLDER);
  const names = lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder).sort() : [];
  return new Map(names.filter((name) => EXTENSION.test(name)).map((name) => [name.replace(EXTENSION, ''), name]));
}

function readPreset(projectDir: string, name: string, fileName: string): Preset {
  const file = `${PRESETS_FOLDER}/${fileName}`;
  const unusable = (why: Text) => ({ name, file, settings: initialSettings, problem: messages.unreadable(file, why) });
  try {
    const text = readConfigText(refuseLink(join(projectDir, file))) ?? '';
    const { data, error } = presetFile.safeParse(parse(text, { logLevel: 'error' }) ?? {});
    if (!error) {
      const { allowedTools = [], ...settings } = data;
      return { name, file, settings: { ...initialSettings, ...settings }, wantedTools: allowedTools };
    }
    const faults = error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
    return unusable(verbatim(faults.slice(0, 3).join('; ')));
  } catch (error) {
    return unusable(errorInfo(error).text);
  }
}

/** The presets in the project's folder. One that cannot be read is listed with its problem. */
export function projectPresets(projectDir: string): Preset[] {
  return [...filesIn(projectDir)].map(([name, fileName]) => readPreset(projectDir, name, fileName));
}

/** The page's choices of one permission, as rules. A rule has no exceptions, so a server with some is listed tool by tool. */
function asRules(hub: Hub, choices: PermissionChoice[], wanted: Permission): string[] {
  return choices.flatMap(({ server, tool, permission }) => {
    if (permission !== wanted) return [];
    if (tool !== undefined) return toolName(server, tool);
    const exceptions = new Set(choices.flatMap((choice) => (choice.server === server ? (choice.tool ?? []) : [])));
    const names = hub.find(server)?.catalogue.tools.map(({ name }) => name) ?? [];
    if (exceptions.size === 0 || names.length === 0) return `mcp__${serverPart(server)}`;
    return names.filter((name) => !exceptions.has(name)).map((name) => toolName(server, name));
  });
}

/** Writes the settings that differ from the initial ones, and gives the variables that stand where secrets were. */
export function saveProjectPreset(
  { projectDir, secrets, hub }: { projectDir: string; secrets: Secrets; hub: Hub },
  name: string,
  change: Partial<ChatSettings>,
): string[] {
  if (UNPORTABLE_NAME.test(name)) throw new PlugboardError('bad_request', messages.badName);
  const settings = { ...initialSettings, ...change };
  const withRules = {
    ...settings,
    allowedTools: [...settings.allowedTools, ...asRules(hub, settings.permissions, 'allow')],
    disallowedTools: [...settings.disallowedTools, ...asRules(hub, settings.permissions, 'off')],
  };
  const fields = presetFile.keyof().options.filter((key) => !isDeepStrictEqual(withRules[key], initialSettings[key]));
  const content = Object.fromEntries(fields.map((key) => [key, withRules[key]]));
  const redaction = new Redaction(secrets).note(content);
  const text = stringify(redaction.apply(content), { lineWidth: 0 });

  const folder = refuseLink(join(projectDir, PRESETS_FOLDER));
  const path = refuseLink(join(folder, filesIn(projectDir).get(name) ?? `${name}.yaml`));
  try {
    mkdirSync(folder, { recursive: true });
    writeFileAtomic.sync(path, text);
  } catch (cause) {
    throw notWritten(path, cause);
  }
  return redaction.takenOut;
}

export function deleteProjectPreset(projectDir: string, name: string): void {
  const fileName = filesIn(projectDir).get(name);
  if (fileName) rmSync(join(projectDir, PRESETS_FOLDER, fileName));
}
