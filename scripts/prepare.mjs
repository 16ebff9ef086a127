// npm runs this before packing, and when installing from a git URL.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildIfNeeded, install, root } from './project.mjs';

// A global install from git leaves the build tools out of its clone.
if (!existsSync(join(root, 'node_modules/next'))) install();
buildIfNeeded();
