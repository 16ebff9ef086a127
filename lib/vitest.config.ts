import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: resolve(import.meta.dirname, '..'),
  resolve: { alias: { '@': resolve(import.meta.dirname, '..') } },
  test: {
    include: ['{app,components,examples,lib}/**/*.test.ts'],
    globalSetup: 'lib/testing/bundle-first.ts',
    // Tests start real processes, on machines that may be busy.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
    // One more than two cores, as tests spend much of their time waiting for a process.
    maxWorkers: 3,
  },
});
