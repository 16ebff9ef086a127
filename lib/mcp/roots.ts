/**
 * Servers such as the filesystem one replace their arguments with the client's roots, and keep them when there are
 * none. A wrong root opens a folder that nobody chose, so wherever a command line is in doubt, none is offered.
 */

import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { ReadyServer, StdioLaunch } from '../config/launch/server-spec';
import { isFolder, isInside } from '../config/paths';
import type { WiderRoots } from '../contract/clients';
import type { HubOptions } from './attempt';

/** These run the file, folder or module that follows their options, and hand it the rest. */
const INTERPRETER = /^(?:node|tsx|python[\d.]*)$/;
/** These run another command in the same way, which may be the server or a further wrapper. */
const RUNNER = /^(?:npx|bunx|uvx?)$/;
/** What an interpreter or a runner takes with no value after it. */
const SWITCH = /^(?:run|-[ymuq]|--(?:yes|quiet|(?:no|enable|experimental)-[\w-]+|[\w-]+=.*))$/;
const SOURCE_FILE = /\.(?:[cm]?[jt]s|py)$/;
const SERVER_NAME = /server|mcp[-_]|[-_]mcp/;
const SHELL_SCRIPT = /\.(?:sh|bat|ps1)$/;
/** Other options, such as `--log-dir` and `--exclude`, name a folder for another reason. */
const FOLDER_OPTION = /^--(?:allowed-)?(?:root|dir|directory|directories|folder|path|workspace|repo|repository)s?$/;

/** What follows a launcher's own options. */
function afterOptions(words: string[]): string[] {
  const [first = '', second = ''] = words;
  if (SWITCH.test(first)) return afterOptions(words.slice(1));
  if (!first.startsWith('-')) return words;
  if (second.startsWith('-')) return afterOptions(words.slice(1));
  // A source file here may be the option's value or the server.
  return SOURCE_FILE.test(second) ? [] : afterOptions(words.slice(2));
}

/** The arguments that reach the server itself. Those of a shell, `npm run` or any unknown wrapper may not. */
function ownArguments([command = '', ...args]: string[]): string[] {
  const name = basename(command)
    .toLowerCase()
    .replace(/\.(?:exe|cmd)$/, '');
  if (name === 'cmd' && args[0]?.toLowerCase() === '/c') return ownArguments(args.slice(1));
  if (INTERPRETER.test(name)) return afterOptions(args).slice(1);
  if (RUNNER.test(name)) return ownArguments(afterOptions(args));
  return SOURCE_FILE.test(name) || (SERVER_NAME.test(name) && !SHELL_SCRIPT.test(name)) ? args : [];
}

function foldersIn({ command, args, cwd }: StdioLaunch, home: string): string[] {
  const words = ownArguments([command, ...args]).flatMap((arg) => /^(--[\w-]+)=(.*)$/.exec(arg)?.slice(1) ?? arg);
  const folders = words
    .map((word, at) => ({
      word,
      path: resolve(
        cwd,
        word.replace(/^~(?=$|[\\/])/, () => home),
      ),
      after: words[at - 1],
    }))
    .filter(({ word, path }) => word !== '' && isFolder(path));
  const inDoubt = folders.some(({ after = '' }) => /^--?\w/.test(after) && !FOLDER_OPTION.test(after));
  return inDoubt ? [] : folders.map(({ path }) => path);
}

/** The roots that the entry names, else the folders among the server's own arguments, else none. */
export function rootsFor({ launch, roots }: ReadyServer, home = homedir()) {
  const folders = new Set(roots ?? (launch.transport === 'stdio' ? foldersIn(launch, home) : []));
  return [...folders].map((folder) => ({ uri: pathToFileURL(folder).href, name: basename(folder) }));
}

/** Other clients offer the project folder to every server. Nothing if that is no more than the server has anyway. */
export function widerRoots(
  spec: ReadyServer,
  { projectDir, env, widenRoots = false }: HubOptions,
): WiderRoots | undefined {
  const own = rootsFor(spec, env.HOME).map(({ uri }) => fileURLToPath(uri));
  return own.some((folder) => isInside(folder, projectDir))
    ? undefined
    : { project: projectDir, own, agreed: widenRoots };
}
