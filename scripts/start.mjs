import { buildIfNeeded, installIfNeeded } from './project.mjs';

installIfNeeded();
buildIfNeeded();
await import(new URL('../bin/plugboard.mjs', import.meta.url).href);
