import { execFile, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { childScript } from '../../config/package-paths';
import { type Command, type Root, taskkillCommand } from './windows-processes';

/** Keeps the last line that it read, a list of process groups, and ends those when its input ends. */
const POSIX_REAPER = `while read -r line; do groups=$line; done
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

/** Signals a server and all that it started. On POSIX it leads a process group; Windows has only the forceful way. */
export function signalTree(pid: number, signal: 'SIGTERM' | 'SIGKILL'): void {
  if (process.platform === 'win32') {
    execFile(...taskkillCommand([pid]), { windowsHide: true }, () => {});
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already ended.
  }
}

const guarded = new Set<Root>();
let reaper: Socket | undefined;

function startReaper(): Socket {
  const child = spawn(...reaperCommand(process.platform), {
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

function tellReaper(): void {
  reaper ??= startReaper();
  reaper.write(reaperLine(process.platform, [...guarded]));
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
