import { readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { root } from './project.mjs';

/**
 * Leaves out two parts of libraries that Plugboard never runs, and that were a third of what a command loads: zod's
 * translations, and the validator that the MCP client's strict calls use (ours are lenient, and check results apart).
 * @type {import('esbuild').Plugin}
 */
const withoutUnused = {
  name: 'without-unused',
  setup({ onLoad }) {
    onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
    onLoad({ filter: /client[\\/]dist[\\/]shimsNode\.mjs$/ }, () => ({
      contents: 'export const CORS_IS_POSSIBLE = false; export class DefaultJsonSchemaValidator {}',
    }));
  },
};

/** @type {import('esbuild').BuildOptions} */
const forNode = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  mainFields: ['module', 'main'],
  outExtension: { '.js': '.mjs' },
  minify: true,
  plugins: [withoutUnused],
  // npm installs these two for the user's platform.
  external: ['libsql', 'jiti'],
  // Bundled CommonJS packages still expect these names, and `require` for Node's own modules.
  define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
  banner: {
    js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
  },
};

/** @param {string} folder @param {RegExp} pattern */
function filesIn(folder, pattern) {
  return readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => pattern.test(file))
    .map((file) => ({ in: join(folder, file), out: basename(file, '.ts') }));
}

/** Bundles everything that runs outside Next: the commands with the workspace, child processes and the examples. */
export async function bundle() {
  rmSync(join(root, 'dist/cli'), { recursive: true, force: true });
  await Promise.all([
    build({ ...forNode, entryPoints: ['lib/cli/main.ts'], splitting: true, outdir: 'dist/cli' }),
    build({ ...forNode, entryPoints: filesIn('lib', /\.child\.ts$/), outdir: 'dist/cli' }),
    build({ ...forNode, entryPoints: filesIn('examples', /(?<!\.test)\.ts$/), outdir: 'examples' }),
  ]);
}

/** @param {string} source @param {string} outfile */
export async function bundleScript(source, outfile) {
  await build({ ...forNode, entryPoints: [source], outfile });
}
