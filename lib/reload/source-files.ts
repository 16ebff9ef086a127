import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { parse } from 'shell-quote';
import { packageRoot } from '../config/paths';
import { objectOr, tryParseJson } from '../contract/values/json';

/** They are polled, so their number is bounded. */
const MOST_FILES = 500;
const MOST_FOLDERS = 100;
const DEEPEST_SCRIPT = 5;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|swift|sh)$/;
const NOT_SOURCE_FOLDER = /^(?:\.|(?:node_modules|venv|env|site-packages|__pycache__|target|dist|build|obj|vendor)$)/;
const INSTALLED = /[\\/](?:\.?venv|node_modules)[\\/]/;
const RELATIVE_IMPORT = /(?:\bfrom|\bimport|\brequire)\s*\(?\s*['"](\.\.?(?:\/[^'"\n]*)?)['"]/g;
/** Strings and escapes are matched too, so that the `//` of an address or the `/*` of a pattern starts no comment. */
const COMMENT =
  /(\\.|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\\n])*`)|\/\/.*|(?<![^\s(,;{])\/\*[\s\S]*?\*\//g;
const ENDINGS = ['', '.ts', '.tsx', '.js', '.mjs', '.cjs', '.json', '/index.ts', '/index.js'];
const FOLDER_FLAG = /^(?:--directory|--prefix|--cwd|--dir|-C)$/;
/** A script after one of these is loaded by the program, and is not the program. */
const LOADING_FLAG = /^-(?:[rc]|-(?:import|require|(?:experimental-)?loader|[\w-]*config[\w-]*))$/;
const SHELL_BUILT_IN = /^(?:cd|export|set|source|\.|echo)$/;

export interface Command {
  command: string;
  args: string[];
  cwd: string;
}

export interface Sources {
  /** Some may not exist yet, or not at the moment. */
  files: string[];
  /** Where new files may appear. */
  folders: string[];
}

function kindOf(path: string): 'file' | 'folder' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    // An argument need not be a path at all.
    return undefined;
  }
}

/** Empty for a file that a build or an editor has just removed. */
function textOf(file: string): string {
  try {
    return kindOf(file) === 'file' ? readFileSync(file, 'utf8').trim() : '';
  } catch {
    return '';
  }
}

const manifestIn = (folder: string) => objectOr(tryParseJson(textOf(join(folder, 'package.json'))));
const programOf = (word: string) => basename(word).replace(/\.(?:exe|cmd)$/i, '');
const folderOf = ({ args, cwd }: Command) =>
  resolve(cwd, args.find((_, at) => FOLDER_FLAG.test(args[at - 1] ?? '')) ?? '.');

/** The commands of a shell line, each with the folder that it runs in. What follows a pipe or a redirection is left out. */
function commandsIn(line: string, start: string): Command[] {
  const commands: Command[] = [];
  let [cwd, words, isRedirected] = [start, [] as string[], false];
  const escapeSign = process.platform === 'win32' ? '^' : '\\';
  for (const token of [...parse(line, (name) => `$${name}`, { escape: escapeSign }), { op: ';' }]) {
    if (typeof token === 'string') {
      if (!isRedirected && !(words.length === 0 && /^(?:\w+=|exec$)/.test(token))) words.push(token);
    } else if ('op' in token && ['&&', '||', ';'].includes(token.op)) {
      const [command, ...args] = words;
      if (command === 'cd') cwd = resolve(cwd, args.at(-1) ?? '.');
      if (command && !SHELL_BUILT_IN.test(command)) commands.push({ command, args, cwd });
      [words, isRedirected] = [[], false];
    } else if (!('pattern' in token)) isRedirected = true;
  }
  return commands;
}

/** What a command really runs, in order, seen through a shell's `-c` and a package's scripts. */
function stepsOf(launch: Command, depth = 0): Command[] {
  const { command, args, cwd } = launch;
  const program = programOf(command);
  let steps: Command[] = [];
  if (/^(?:ba|z|da)?sh$/.test(program) && /^-\w*c$/.test(args[0] ?? '')) steps = commandsIn(args[1] ?? '', cwd);
  else if (program === 'cmd' && /^\/c$/i.test(args[0] ?? '')) steps = commandsIn(args.slice(1).join(' '), cwd);
  else if (/^(?:npm|pnpm|yarn|bun)$/.test(program)) {
    const folder = folderOf(launch);
    const scripts = objectOr(manifestIn(folder).scripts);
    const name = args.find((word, at) => !/^-|^run(?:-script)?$/.test(word) && !FOLDER_FLAG.test(args[at - 1] ?? ''));
    const lines = name && typeof scripts[name] === 'string' ? [scripts[`pre${name}`] ?? '', scripts[name]] : [];
    steps = lines.flatMap((line) => commandsIn(String(line), folder));
  }
  return steps.length > 0 && depth < DEEPEST_SCRIPT ? steps.flatMap((step) => stepsOf(step, depth + 1)) : [launch];
}

/** The file that a name leads to. One that is not written yet is watched under each name that it could get. */
function filesFor(path: string): string[] {
  const candidates = [...ENDINGS.map((ending) => path + ending), path.replace(/js(x?)$/, 'ts$1')];
  const found = candidates.find((candidate) => kindOf(candidate) === 'file');
  return found ? [found] : candidates.filter((candidate) => kindOf(candidate) === undefined);
}

/** The program that a command names and the scripts that it loads, whether or not they exist at the moment. */
function scriptsOf(step: Command): string[] {
  const folder = folderOf(step);
  const words = [step.command, ...step.args];
  const scripts: string[] = [];
  let hasProgram = false;
  for (const [at, word] of words.entries()) {
    const [, flag = words[at - 1] ?? '', value = word] = /^(--[\w-]+)=(.*)$/.exec(word) ?? [];
    const path = resolve(folder, value);
    const isRunner = INSTALLED.test(path) || dirname(path) === join(packageRoot, 'bin');
    if (!SOURCE.test(value) || value.includes('://') || isRunner) continue;
    const isLoaded = LOADING_FLAG.test(flag);
    // Any other option of the program may name a file that it writes.
    if (isLoaded || !hasProgram || !flag.startsWith('-')) scripts.push(path);
    hasProgram ||= !isLoaded;
  }
  const operand = step.args.find((word, at) => !word.startsWith('-') && !LOADING_FLAG.test(step.args[at - 1] ?? ''));
  if (hasProgram || programOf(step.command) !== 'node' || operand === undefined || step.args.includes('-e'))
    return scripts;
  const path = resolve(folder, operand);
  return [...scripts, ...filesFor(resolve(path, String(manifestIn(path).main ?? '')))];
}

function withImports(scripts: string[]): string[] {
  const files = new Set(scripts);
  for (const file of files) {
    if (files.size >= MOST_FILES || !SCRIPT.test(file)) continue;
    for (const [, name = ''] of textOf(file).replace(COMMENT, '$1').matchAll(RELATIVE_IMPORT)) {
      for (const each of filesFor(resolve(dirname(file), name))) files.add(each);
    }
  }
  return [...files];
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function sourcesUnder(top: string): Sources {
  const sources: Sources = { files: [], folders: [top] };
  for (const folder of sources.folders) {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (entry.isFile() && SOURCE.test(entry.name) && sources.files.length < MOST_FILES) sources.files.push(path);
      if (entry.isDirectory() && !NOT_SOURCE_FOLDER.test(entry.name) && sources.folders.length < MOST_FOLDERS)
        sources.folders.push(path);
    }
  }
  return sources;
}

/** A command that builds before it runs writes its own output at every start, so only what it builds from is watched. */
function sourcesOfBuild(folder: string, scripts: string[]): Sources {
  const { files, folders } = sourcesUnder(folder);
  const tops = scripts
    .filter((script) => /\.[cm]?js$/.test(script))
    .map((script) => relative(folder, script).split(sep));
  const outputs = tops.flatMap(([top = '', ...rest]) =>
    rest.length > 0 && top !== 'src' ? join(folder, top) + sep : [],
  );
  const isCompiled = (file: string) => /\.[cm]?js$/.test(file) && files.includes(file.replace(/js$/, 'ts'));
  const isBuilt = (file: string) => isCompiled(file) || outputs.some((output) => file.startsWith(output));
  return { files: files.filter((file) => !isBuilt(file)), folders };
}

/**
 * What a local server is made from: the script that really runs and the files that it imports; for another language,
 * the source files beside it; a binary that it names by path; or else the source files in its working folder.
 */
export function sourcesOf(launch: Command): Sources {
  const steps = stepsOf(launch);
  const last = steps.at(-1) ?? launch;
  const scripts = scriptsOf(last);
  if (steps.length > 1) return sourcesOfBuild(folderOf(last), scripts);
  const other = scripts.find((script) => SOURCE.test(script) && !SCRIPT.test(script));
  if (other) return sourcesUnder(dirname(other));
  if (scripts.length > 0) return { files: withImports(scripts), folders: [] };
  const binary = resolve(last.cwd, last.command);
  const isOwnBinary = /[\\/]/.test(last.command) && binary.startsWith(last.cwd + sep) && !INSTALLED.test(binary);
  return isOwnBinary ? { files: [binary], folders: [] } : sourcesUnder(folderOf(last));
}
