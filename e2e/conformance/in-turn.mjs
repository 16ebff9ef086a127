// Runs the client once one of a few slots is free. The suite starts all its scenarios at once, and a client that then
// gets no CPU for seconds can send a call on a kept-alive socket that its server has closed. A call is never repeated.
import { mkdirSync, rmdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

const SLOTS = 4;
const [client, slotsDir] = process.argv.slice(2);

function take(slot) {
  try {
    mkdirSync(slot);
  } catch (error) {
    if (error.code === 'EEXIST') return false;
    throw error;
  }
  process.on('exit', () => rmdirSync(slot));
  return true;
}

const slots = Array.from({ length: SLOTS }, (_, index) => `${slotsDir}/${index}`);
while (!slots.some(take)) await sleep(100);
await import(pathToFileURL(client).href);
