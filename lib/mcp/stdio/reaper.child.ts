// Windows only: ends the servers' process trees when Plugboard dies without the chance to.
import { execFileSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import { PROCESS_TABLE_COMMAND, type Root, taskkillCommand, treesOf } from './windows-processes';

let roots: Root[] = [];
for await (const line of createInterface(process.stdin)) roots = JSON.parse(line);

if (roots.length > 0) {
  const table = execFileSync(...PROCESS_TABLE_COMMAND, { encoding: 'utf8', windowsHide: true });
  const doomed = treesOf(table, roots);
  if (doomed.length > 0) execFileSync(...taskkillCommand(doomed), { windowsHide: true });
}
