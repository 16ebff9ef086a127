import { type SpawnOptions, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { childScript } from '../../config/paths';
import { type Command, endWindowsTree, type Root } from './windows-processes';

/**
 * Keeps the last list of process groups that it read, and ends those when its input ends. A `NAME=VALUE` after that
 * list is in the environment of a server that was just being started. A `?COMMAND` is the command line of one, which
 * is then a group's leader that began within seconds and was orphaned along with the reaper.
 */
const POSIX_REAPER = `while read -r line; do case $line in '?'*) words=\${line#?};; *=*) mark=$line;; *) groups=$line mark= words=;; esac; done
[ -z "$words" ] || groups="$groups $(ps -A -ww -o pid= -o ppid= -o pgid= -o etime= -o args= | words=$words awk -v self=$$ '
  $1 == self { adopter = $2 }
  $1 == $3 && $4 ~ /^00:0/ && substr($0, length($0) - length(ENVIRON["words"]) + 1) == ENVIRON["words"] { parent[$1] = $2 }
  END { for (pid in parent) if (parent[pid] == adopter) print pid }')"
[ -z "$mark" ] || groups="$groups $(sleep 1; ps axeww | awk -v mark="$mark" 'index($0, mark) { print $1 }')"
[ -n "$groups" ] || exit 0
for group in $groups; do kill -s TERM -- "-$group"; done
sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done`;

export function reaperCommand(platform: NodeJS.Platform): Command {
  return platform === 'win32' ? [process.execPath, [childScript('reaper')]] : ['/bin/sh', ['-c', POSIX_REAPER]];
}

export function reaperLine(platform: NodeJS.Platform, roots: Root[]): string {
  return `${platform === 'win32' ? JSON.stringify(roots) : roots.map(({ pid }) => pid).join(' ')}\n`;
}

type Launch = [command: string, args: string[], options: SpawnOptions];
type CrossSpawn = typeof spawn & { _parse(...launch: Launch): { file?: string } };

/** Only Windows needs help, to run `.cmd` shims such as `npx` with their arguments intact. */
export async function spawnerFor(platform: NodeJS.Platform): Promise<typeof spawn> {
  if (platform !== 'win32') return spawn;
  const crossSpawn = (await import('cross-spawn')).default as unknown as CrossSpawn;
  // cmd.exe would be left to look for a missing command, and would answer in the system's language, with a plain exit.
  return ((...launch: Launch) => (crossSpawn._parse(...launch).file ? crossSpawn : spawn)(...launch)) as typeof spawn;
}

const guarded = new Set<Root>();

/** Signals a server and all that it started. On POSIX it leads a process group; Windows has only the forceful way. */
export async function signalTree(pid: number, signal: NodeJS.Signals): Promise<void> {
  if (process.platform === 'win32') {
    return endWindowsTree([...guarded].findLast((root) => root.pid === pid) ?? { pid, since: Date.now() });
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already ended.
  }
}

let reaper: Socket | undefined;

function startReaper(): Socket {
  const child = spawn(...reaperCommand(process.platform), {
    // It outlives Plugboard, and Windows lets nobody rename or delete a folder that a process is in.
    cwd: '/',
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const input = child.stdin as Socket;
  const forget = () => {
    reaper = undefined;
  };
  child.on('error', forget).on('exit', forget).unref();
  return input.on('error', forget).unref();
}

function tellReaper(line = reaperLine(process.platform, [...guarded])): void {
  reaper ??= startReaper();
  reaper.write(line);
}

/**
 * Plugboard may die between starting a server and learning its id. Call this just before, and put what it returns
 * in the server's environment, by which it is then found.
 */
export function startMark(): Record<string, string> {
  if (process.platform === 'win32') return {};
  // The global loads on first use, which spares the tap's start.
  const id = crypto.randomUUID();
  tellReaper(`MCP_LAUNCH_ID=${id}\n`);
  return { MCP_LAUNCH_ID: id };
}

/** The same for a server whose environment must stay as it is. It is found by its command line. */
export function announceStart(command: string, args: string[]): void {
  if (process.platform !== 'win32') tellReaper(`?${[command, ...args].join(' ').replaceAll('\n', ' ')}\n`);
}

/**
 * Has this tree ended if Plugboard dies without the chance to do so. One small process watches a pipe that only
 * Plugboard holds open. Returns a function to call once the tree is gone, as its id may then be reused.
 */
export function guardTree(root: Root): () => void {
  guarded.add(root);
  tellReaper();
  return () => guarded.delete(root) && tellReaper();
}
