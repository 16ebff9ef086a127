import { availableParallelism } from 'node:os';

/** A server that takes longer is likely waiting for a download or hanging, and must not hold the others up. */
const LONGEST_TURN_MS = 300;
/** About how long Plugboard and its page take to start. */
const OWN_START_SECONDS = 1.5;

const waiting: (() => void)[] = [];
let starting = 0;

function admit(): void {
  const cores = availableParallelism();
  const most = process.uptime() < OWN_START_SECONDS ? Math.max(1, cores - 1) : cores + 1;
  while (starting < most && waiting.length > 0) {
    starting++;
    waiting.shift()?.();
  }
}

/**
 * Waits for a turn to start a process, and gives the function that ends the turn. Dozens that start at once finish
 * no sooner, and leave the page no processor time until they have.
 */
export async function turnToStart(): Promise<() => void> {
  await new Promise<void>((resolve) => {
    waiting.push(resolve);
    admit();
  });
  let ended = false;
  const timer = setTimeout(endTurn, LONGEST_TURN_MS);
  function endTurn(): void {
    if (ended) return;
    ended = true;
    clearTimeout(timer);
    starting--;
    admit();
  }
  return endTurn;
}
