import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import type { StdioLaunch } from '../../config/launch/server-spec';
import { isFolder } from '../../config/paths';
import { errorInfo } from '../../contract/errors';
import type { Diagnosis } from '../../contract/servers/servers';
import type { Text } from '../../contract/text';
import type { Attempt } from '../attempt';
import { messages } from './messages';
import { STDERR_LINES_QUOTED } from './server-failure';
import { variableAdvice } from './variables';

type Variables = Record<string, string>;

const PROVIDED_BY = new Map([
  ...['node', 'npx', 'npm'].map((command) => [command, 'Node.js'] as const),
  ...['uv', 'uvx'].map((command) => [command, 'uv'] as const),
  ...['python', 'python3', 'py'].map((command) => [command, 'Python'] as const),
  ['docker', 'Docker'],
  ['bunx', 'Bun'],
]);

function commandNotFound({ command, cwd, args }: StdioLaunch, env: Variables): Diagnosis {
  const code = 'command_not_found';
  const isPath = /[\\/]/.test(command);
  if (isPath && existsSync(resolve(cwd, command))) {
    return { code: 'interpreter_not_found', summary: messages.noInterpreter(command), fix: messages.noInterpreterFix };
  }
  const wholeLine = /\s/.test(command) && args.length === 0 ? messages.wholeCommandLine : undefined;
  if (isPath)
    return { code, summary: messages.noSuchFile(resolve(cwd, command)), fix: wholeLine ?? messages.pathFix(cwd) };
  const path = Object.entries(env).find(([name]) => name.toUpperCase() === 'PATH')?.[1] ?? '';
  const fix = wholeLine ?? messages.install(PROVIDED_BY.get(command) ?? command);
  return { code, summary: messages.notOnPath(command, path), fix };
}

/** Why a process could not be started at all. */
export function diagnoseSpawn(error: unknown, launch: StdioLaunch, env: Variables): Diagnosis {
  const { command, cwd } = launch;
  // Node reports a missing folder as a missing command.
  if (!isFolder(cwd)) {
    return { code: 'cwd_not_found', summary: messages.noSuchFolder(cwd), fix: messages.folderFix };
  }
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT') return commandNotFound(launch, env);
  if (code === 'EACCES' || code === 'ENOEXEC') {
    return { code: 'not_executable', summary: messages.notExecutable(command), fix: messages.notExecutableFix };
  }
  return { code: 'spawn_failed', summary: messages.spawnFailed(command, errorInfo(error).message) };
}

interface Exit {
  exitCode: number | null;
  signal: string | null;
  stderr: string[];
  launch: StdioLaunch;
  attempt: Pick<Attempt, 'spec' | 'context'>;
}

interface KnownCause {
  code: string;
  /** Matches stderr. Its first group that took part goes to `fix`. */
  sign: RegExp;
  when?(launch: StdioLaunch): boolean;
  fix(subject: string, launch: StdioLaunch): Text;
}

const packageOf = ({ args }: Pick<StdioLaunch, 'args'>) =>
  args.find((arg) => !/^(?:-|\/c$|npx$|dlx$|exec$)/.test(arg)) ?? '';
const NO_SUCH_PACKAGE = /\bE404\b|404 Not Found - GET|ERR_PNPM_FETCH_404|\bETARGET\b|not found in the package registry/;

const KNOWN_CAUSES: KnownCause[] = [
  {
    code: 'sqlite_not_on_npm',
    sign: /npm (?:error|ERR!)|404/,
    when: ({ args }) => args.some((arg) => arg.includes('@modelcontextprotocol/server-sqlite')),
    fix: () => messages.sqliteNotOnNpm,
  },
  { code: 'package_not_found', sign: NO_SUCH_PACKAGE, fix: (_, launch) => messages.noSuchPackage(packageOf(launch)) },
  {
    code: 'registry_unreachable',
    sign: /npm (?:error|ERR!) (?:code )?(?:ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ECONNRE|network)|Failed to fetch: `http/,
    fix: () => messages.registryUnreachable,
  },
  {
    code: 'typescript_not_run',
    sign: /Unknown file extension "\.[cm]?ts"|ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX|SyntaxError/,
    when: ({ command, args }) => /^node(?:\.exe)?$/.test(basename(command)) && /\.[cm]?ts$/.test(packageOf({ args })),
    fix: (_, launch) => messages.typescript(packageOf(launch)),
  },
  {
    code: 'script_not_found',
    sign: /Cannot find module '((?:\/|[A-Z]:\\)[^']+)'(?! imported)|can't open file '([^']+)'/,
    fix: (file, { cwd }) => messages.noSuchScript(file, cwd),
  },
  {
    code: 'import_not_found',
    sign: /Cannot find module '[^']+' imported from (.+)/,
    fix: (importer) => messages.noSuchImport(basename(importer)),
  },
  {
    code: 'dependency_missing',
    sign: /Cannot find (?:module|package) '([^'./][^']*)'/,
    fix: (name) => messages.noSuchDependency(name),
  },
  { code: 'dependency_missing', sign: /No module named '?([\w.]+)/, fix: (name) => messages.noSuchPythonModule(name) },
  {
    code: 'docker_not_running',
    sign: /connect to the Docker daemon|docker daemon is not running/i,
    fix: () => messages.dockerNotRunning,
  },
  { code: 'port_in_use', sign: /EADDRINUSE|address already in use/i, fix: () => messages.portInUse },
  {
    code: 'command_not_found',
    sign: /([\w.-]+): (?:command )?not found$|'([^']+)' (?:is not recognized as an internal|不是内部或外部命令)/m,
    fix: (name) => messages.install(PROVIDED_BY.get(name) ?? name),
  },
];

/** How Node, Python, Java and Go begin the line that names an uncaught error. */
const THROWN = /^(?:[\w.]*(?:Error|Exception)(?: \[\w+\])?|panic): /;

/** Any other program's line about its error, which usage or a stack may follow. Theirs are indented. */
const COMPLAINT = /^(?!\s).*(?:\b(?:error|fatal|panic|exception|critical)\b|错误)/i;

/** Where Node and Python say that it was thrown. */
const NODE_PLACE = /^(?:file:\/\/)?(?:[A-Z]:)?[/\\].*\.[cm]?[jt]sx?:\d+$/;
const PYTHON_PLACE = /^\s+File "(.+)", line (\d+).*/;
const IN_LIBRARY = /[/\\](?:node_modules|(?:site|dist)-packages|lib[/\\]python[\d.]+)[/\\]|"<frozen /;

/** The line that names an uncaught error, with the file and line where it was thrown. */
export function thrownIn(stderr: string[]): string | undefined {
  const at = stderr.findLastIndex((line) => THROWN.test(line));
  if (at === -1)
    return stderr.find((line, index) => index < stderr.length - STDERR_LINES_QUOTED && COMPLAINT.test(line));
  const place = stderr
    .slice(0, at)
    .findLast((line) => (NODE_PLACE.test(line) || PYTHON_PLACE.test(line)) && !IN_LIBRARY.test(line));
  const fileAndLine = place?.replace(PYTHON_PLACE, '$1:$2').split(/[/\\]/).at(-1);
  return fileAndLine ? `${stderr[at]} (${unescapeUrl(fileAndLine)})` : stderr[at];
}

/** Why a process ended. The code is `exited` when its output shows no cause that we know. */
export function diagnoseExit({ exitCode, signal, stderr, launch, attempt }: Exit): Diagnosis {
  const summary = signal ? messages.killed(signal) : messages.exited(exitCode ?? 0);
  const thrown = exitCode ? thrownIn(stderr) : undefined;
  const evidence = { summary, stderr, thrown, exitCode: exitCode ?? undefined, signal: signal ?? undefined };
  const said = stderr.join('\n');
  for (const { code, sign, when, fix } of KNOWN_CAUSES) {
    const match = sign.exec(said);
    if (match && (when?.(launch) ?? true)) return { ...evidence, code, fix: fix(match[1] ?? match[2] ?? '', launch) };
  }
  const isDockerWithoutInput =
    basename(launch.command) === 'docker' && !launch.args.some((arg) => /^-[a-z]*i|^--interactive/.test(arg));
  const quietExit = isDockerWithoutInput ? messages.dockerNeedsInput : messages.quietExit;
  const fix = exitCode === 0 ? quietExit : undefined;
  // Advice on variables is a guess, so the exit still counts as unexplained.
  return { ...evidence, fix, ...variableAdvice(attempt.spec, attempt.context.env, said), code: 'exited' };
}

/** Why a server that is still running has not shaken hands. */
export function diagnoseSilence(timeoutMs: number, stderr: string[]): Diagnosis {
  const address = /\bhttps?:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):\d+[\w/]*/.exec(stderr.join('\n'))?.[0];
  const fix = address ? messages.servesHttp(address) : messages.startTimedOutFix;
  return { code: 'start_timeout', summary: messages.startTimedOut(timeoutMs / 1000), stderr: [...stderr], fix };
}
