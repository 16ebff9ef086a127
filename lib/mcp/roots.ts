import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Launch, ReadyServer, StdioLaunch } from '../config/server-spec';
import { isLoopback } from '../contract/loopback';

/** What follows one of these is the server's own code, not a folder to work on. */
const NAMES_THE_CODE = /^(?:--from|--with-editable|--prefix|--project|--directory)$/;
const LEADS_TO_PROGRAM = /^(?:-.*|run|python[\d.]*)$/;
const LAUNCHER = /^(?:uvx?|np[mx]|node|python[\d.]*|dotnet)(?:\.\w+)?$/i;

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function foldersIn({ command, args, cwd }: StdioLaunch, home: string): string[] {
  // A launcher's own arguments end with the script, package or module that it runs.
  const isProgram = (arg: string, at: number) =>
    !LEADS_TO_PROGRAM.test(arg) && !NAMES_THE_CODE.test(args[at - 1] ?? '');
  return args
    .slice(LAUNCHER.test(basename(command)) ? args.findIndex(isProgram) + 1 : 0)
    .map((arg) => arg.replace(/^--[\w-]+=/, '').replace(/^~(?=$|[\\/])/, () => home))
    .filter(Boolean)
    .map((path) => resolve(cwd, path))
    .filter(isFolder);
}

/**
 * The folders that a server's arguments name, or else the project. Servers such as the filesystem one replace their
 * arguments with the client's roots, so offering the project to them would open it in place of what the person chose.
 */
function usualFolders(launch: Launch, projectDir: string, home: string): string[] {
  // A server on another machine cannot open a path on this one, which would only tell it names.
  if (launch.transport !== 'stdio') return isLoopback(new URL(launch.url).hostname) ? [projectDir] : [];
  const named = foldersIn(launch, home);
  return named.length > 0 ? named : [projectDir];
}

export function rootsFor({ launch, roots }: ReadyServer, projectDir: string, home = homedir()) {
  const folders = new Set(roots ?? usualFolders(launch, projectDir, home));
  return [...folders].map((folder) => ({ uri: pathToFileURL(folder).href, name: basename(folder) }));
}
