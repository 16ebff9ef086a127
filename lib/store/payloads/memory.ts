import { performance } from 'node:perf_hooks';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const WORTH_COLLECTING_BYTES = 16_000_000;
const QUIET_MS = 3000;
/** A full collection holds the process for up to a tenth of a second, so it waits while other work goes on. */
const IDLE_UTILIZATION = 0.2;

let garbageBytes = 0;
let timer: NodeJS.Timeout | undefined;

function collectGarbage(): void {
  garbageBytes = 0;
  // The engine keeps the text that any pattern last matched.
  /./.test('.');
  setFlagsFromString('--expose-gc');
  const gc = runInNewContext('gc');
  gc();
  // From Node 22 on, this also hands the freed pages back to the system. Node 20 takes it for a minor collection.
  gc({ type: 'major', execution: 'sync', flavor: 'last-resort' });
}

function collectWhenIdle(): void {
  const before = performance.eventLoopUtilization();
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (performance.eventLoopUtilization(before).utilization < IDLE_UTILIZATION) collectGarbage();
    else collectWhenIdle();
  }, QUIET_MS).unref();
}

/** Node collects garbage only while it allocates, so an idle Plugboard would keep the copies of a large result for good. */
export function noteGarbage(bytes: number): void {
  garbageBytes += bytes;
  if (garbageBytes >= WORTH_COLLECTING_BYTES) collectWhenIdle();
}
