import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import type { ServerSpec } from '../config/launch/server-spec';
import { isInside } from '../config/paths';
import type { ConfigSnapshot, ProjectConfig } from '../config/project-config';
import { readConfig } from '../config/reading/read-config';
import { readConfigText } from '../config/reading/text-file';
import { slotsOf } from '../config/variables/entry-slots';
import { TESTS_FOLDER } from '../contract/saved-tests';
import type { ServerEntry } from '../contract/servers/config';
import type { Messages } from '../contract/text';

/** A check vouches for this folder's code, so it never runs that of the folder which this one was copied from. */

const CODE_FIELDS = ['command', 'args', 'cwd', 'env'];
const LONGEST_PATH = 1000;
const PATH_START = /(?<=^|[\s=,;:"']|file:\/\/)(?:\/(?!\/)|[A-Za-z]:[\\/])/g;
const HOME = /(?<=^|[\s=,;:"'])(?:~|\$\{(?:HOME|userHome)\})(?=[\\/])/g;
const NAME_END = /[\\/\s,;:"']|$/g;

const messages = {
  otherCopy: (folder: string) => ({
    en: `Its entry points into ${folder}, which is another copy of this project, so this copy's code would not be checked.`,
    zh: `其配置指向 ${folder}，那是本项目的另一份副本，因此检查的将不是当前这份代码。`,
  }),
  fix: {
    en: 'Write the path relative to the project, as in "./server.js". If the other folder is meant, do the same, as in "../other/server.js".',
    zh: '请把路径改为相对于项目的路径，例如 "./server.js"。如果确实要用另一个文件夹，也请写成相对路径，例如 "../other/server.js"。',
  },
} satisfies Messages;

/** Each folder that an absolute path in the entry may lead through, with the rest of that path. */
function* foldersIn(entry: ServerEntry, home: string): Generator<{ folder: string; rest: string }> {
  for (const slot of slotsOf(entry)) {
    if (!CODE_FIELDS.includes(slot.field) || slot.text.length > LONGEST_PATH) continue;
    const text = slot.text.replace(HOME, () => home);
    for (const start of text.matchAll(PATH_START)) {
      const path = text.slice(start.index);
      for (const { index } of path.matchAll(NAME_END)) {
        const folder = path.slice(0, index);
        if (isAbsolute(folder)) yield { folder, rest: /^[\\/]([^\s,;:"']*)/.exec(path.slice(index))?.[1] ?? '' };
      }
    }
  }
}

/** It has this config with this server, and more in common with the project than a neighbour that only uses the server. */
function isOtherCopy(config: ProjectConfig, ownText: string | undefined, server: string, folder: string, rest: string) {
  const { projectDir } = config.options;
  const isShared = (name: string) => !name.startsWith('.') && name !== TESTS_FOLDER && existsSync(join(folder, name));
  try {
    const text = readConfigText(join(folder, relative(projectDir, config.file)));
    if (text === undefined || isInside(realpathSync(projectDir), realpathSync(folder))) return false;
    if (!readConfig(text, folder).servers.some(({ name }) => name === server)) return false;
    if (rest !== '' && existsSync(join(projectDir, rest))) return true;
    return text === ownText && readdirSync(projectDir).some(isShared);
  } catch {
    // Most of these paths are no folder, or hold no config that can be read.
    return false;
  }
}

/** The server as a check may start it. */
export function specToCheck(
  config: ProjectConfig,
  { text, sources }: ConfigSnapshot,
  { name, entry, spec, unsaved }: ConfigSnapshot['servers'][number],
): ServerSpec {
  if (spec.state !== 'ready' || !entry || unsaved || !isInside(sources.projectDir, config.file)) return spec;
  for (const { folder, rest } of foldersIn(entry, sources.home)) {
    if (!isOtherCopy(config, text, name, folder, rest)) continue;
    const diagnosis = { code: 'other_copy', summary: messages.otherCopy(folder), fix: messages.fix };
    return { name, state: 'invalid', diagnosis };
  }
  return spec;
}
