import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { packageRoot } from '../config/paths';
import { testProject } from '../testing/workspace';

test('no command loads a large library before it has started its servers', async () => {
  const { metafile } = await build({
    absWorkingDir: packageRoot,
    entryPoints: ['lib/cli/main.ts'],
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
    metafile: true,
    write: false,
  });
  function loadedWith(...files: string[]): string[] {
    const loaded = new Set(files.map((file) => `lib/cli/${file}.ts`));
    for (const file of loaded) {
      for (const { path, kind, original } of metafile.inputs[file]?.imports ?? []) {
        if (kind === 'import-statement' && (original || !path.startsWith('.'))) loaded.add(path);
      }
    }
    return [...loaded].filter((name) => /^(?:@modelcontextprotocol|@anthropic-ai|openai|undici|yaml|zod$)/.test(name));
  }
  expect(loadedWith('main', 'run-command', 'commands/call')).toEqual([]);
  expect(loadedWith('commands/ask')).toEqual(['zod']);
  expect(loadedWith('commands/serve')).toEqual(['zod']);
});

test('compiled code is kept, and is never used for another build or when it is cut short', async () => {
  const installed = testProject();
  cpSync(join(packageRoot, 'bin'), installed.path('bin'), { recursive: true });
  mkdirSync(installed.path('dist/cli'), { recursive: true });
  const bundle = (hash: string, word: string) =>
    writeFileSync(installed.path('dist/cli/main.cjs'), `// ${hash}\n(function () { console.log('${word}'); })`);
  const run = async () =>
    (await promisify(execFile)(process.execPath, [installed.path('bin/plugboard.mjs'), 'list'])).stdout;

  bundle('1', 'one');
  expect(await run()).toBe('one\n');
  const folder = installed.path('node_modules/.cache/plugboard');
  const cache = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('main-list-')),
  );
  const { ino } = statSync(cache);
  expect(await run()).toBe('one\n');
  expect(statSync(cache).ino).toBe(ino);

  // Of the same length, which is all that V8 compares.
  bundle('2', 'two');
  expect(await run()).toBe('two\n');
  const whole = readFileSync(cache);
  writeFileSync(cache, whole.subarray(0, -20));
  expect(await run()).toBe('two\n');
  expect(statSync(cache).size).toBe(whole.length);
});
