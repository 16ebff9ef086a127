import { cpSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bundle } from './bundle.mjs';
import { buildStamp, root, run } from './project.mjs';

function buildPage() {
  run('npx next build');
  const web = join(root, 'dist/web');
  rmSync(web, { recursive: true, force: true });
  // Next copies the project's .env files into its output.
  cpSync(join(root, '.next/standalone'), web, {
    recursive: true,
    filter: (path) => !basename(path).startsWith('.env'),
  });
  cpSync(join(root, '.next/static'), join(web, '.next/static'), { recursive: true });
  cpSync(join(root, 'public'), join(web, 'public'), { recursive: true });

  const unportable = readdirSync(web, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isSymbolicLink() || entry.name.endsWith('.node'),
  );
  if (unportable.length > 0) {
    throw new Error(`These would not survive packing: ${unportable.map((entry) => entry.name).join(', ')}`);
  }
}

await bundle();
if (!process.argv.includes('--no-page')) {
  buildPage();
  buildStamp.renew();
}
