#!/usr/bin/env node
import { existsSync } from 'node:fs';

const main = new URL('../dist/cli/main.mjs', import.meta.url);
if (existsSync(main)) {
  await import(main.href);
} else {
  console.error('Plugboard is not built yet. Run `npm start`, or `npm ci && npm run build`.');
  process.exitCode = 1;
}
