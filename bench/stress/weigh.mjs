// Loaded into Plugboard by the soak. On SIGUSR2 it collects the garbage and prints what is left.
import { readdirSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { getHeapCodeStatistics, getHeapStatistics } from 'node:v8';

process.on('SIGUSR2', async () => {
  // Finalizers run between collections, and let go of more.
  for (let pass = 0; pass < 3; pass++) {
    globalThis.gc();
    await pause(100);
  }
  const compiled = getHeapCodeStatistics();
  const heap = getHeapStatistics();
  // The engine goes on optimising for thousands of rounds, so its code is kept apart from the data.
  const code = compiled.code_and_metadata_size + compiled.bytecode_and_metadata_size;
  const weight = {
    data: heap.used_heap_size + heap.external_memory - code,
    code,
    native: process.memoryUsage.rss() - heap.total_physical_size,
    files: readdirSync('/dev/fd').length,
  };
  console.error(`weight ${JSON.stringify(weight)}`);
});
