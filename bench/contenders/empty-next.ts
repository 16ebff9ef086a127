import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from '../../scripts/project.mjs';
import type { App } from './contender';

const output = join(root, 'bench/empty-next/.next');
const standalone = join(output, 'standalone/bench/empty-next');

export function buildEmptyNext(): void {
  run('npx next build bench/empty-next');
  cpSync(join(output, 'static'), join(standalone, '.next/static'), { recursive: true });
}

export const emptyNext: App = {
  name: 'Floor',
  usable: 'Ready',
  launch: ({ port }) => ({
    args: [join(standalone, 'server.js')],
    env: { PORT: String(port), HOSTNAME: '127.0.0.1' },
    address: `http://127.0.0.1:${port}/`,
  }),
};
