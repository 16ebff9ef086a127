export type Command = [file: string, args: string[]];

/** Prints a line for each process: its id, its parent's, and when it started in milliseconds since 1970. */
export const PROCESS_TABLE_COMMAND: Command = [
  'powershell.exe',
  [
    '-NoProfile',
    '-NonInteractive',
    '-Command',
    "Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }",
  ],
];

export function taskkillCommand(pids: number[]): Command {
  return ['taskkill', [...pids.flatMap((pid) => ['/pid', String(pid)]), '/T', '/F']];
}

export interface Root {
  pid: number;
  /** A moment just before it was started. */
  since: number;
}

/**
 * The living processes of these trees. Windows ends Plugboard's direct children with it, after which `taskkill /T`
 * cannot find theirs; but those still name their dead parent. Ids are reused, so a child must be younger than its parent.
 */
export function treesOf(table: string, roots: Root[]): number[] {
  const processes = table.split('\n').map((line) => {
    const [pid = 0, parent = 0, since = 0] = line.trim().split(' ').map(Number);
    return { pid, parent, since };
  });
  const found = new Map(roots.map((root) => [root.pid, root]));
  for (const { pid, since } of found.values()) {
    for (const child of processes) if (child.parent === pid && child.since >= since) found.set(child.pid, child);
  }
  return processes.filter(({ pid }) => found.has(pid)).map(({ pid }) => pid);
}
