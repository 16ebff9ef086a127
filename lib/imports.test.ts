import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from './config/paths';

/** A folder of lib may import only from those in later rows. Biome checks for cycles. */
const LAYERS = [
  ['cli'],
  ['workspace'],
  ['tap'],
  ['reload'],
  ['checks', 'codegen', 'apps'],
  ['explorer'],
  ['agent'],
  ['mcp', 'models', 'custom-tools'],
  ['config'],
  ['secrets'],
  ['store'],
  ['contract'],
];

function importsUnder(folder) {
  return readdirSync(join(packageRoot, folder), { recursive: true })
    .map((file) => join(folder, file))
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file) && !file.startsWith(join('lib', 'testing')))
    .flatMap((file) =>
      [
        ...readFileSync(join(packageRoot, file), 'utf8').matchAll(
          /(?:^(?:import|export|\})[^\n']*from |import\()'([^']+)'/gm,
        ),
      ].map(([, name]) => {
        const path = name.startsWith('.')
          ? relative(packageRoot, resolve(packageRoot, dirname(file), name))
          : name.replace('@/', '');
        return { file, from: file.split(sep), to: path.split(/[\\/]/) };
      }),
    );
}

const describe = ({ file, to }) => `${file} imports ${to.join('/')}`;

test('imports in lib point one way, and never at React, Next or the page', () => {
  const depth = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));
  const imports = importsUnder('lib');
  expect(imports.length).toBeGreaterThan(100);
  const wrong = imports.filter(({ from, to }) =>
    to[0] === 'lib'
      ? from[1] !== to[1] && (depth(from[1]) === -1 || depth(to[1]) <= depth(from[1]))
      : ['react', 'next', 'app', 'components'].includes(to[0]),
  );
  expect(wrong.map(describe)).toEqual([]);
});

test('the page imports no server code', () => {
  const imports = importsUnder('components');
  expect(imports.length).toBeGreaterThan(100);
  const isShared = (to) => to[1] === 'contract' || to.join('/') === 'lib/secrets/scan';
  const wrong = imports.filter(({ to }) => (to[0] === 'lib' && !isShared(to)) || to[0].startsWith('node:'));
  expect(wrong.map(describe)).toEqual([]);
});
