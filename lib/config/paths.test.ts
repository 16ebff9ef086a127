import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { isInside } from './paths';

test.each([
  ['.', true],
  ['src/server.js', true],
  ['..cache/server.js', true],
  ['..', false],
  ['../project-2/server.js', false],
])('whether %s is inside the folder that it starts from: %s', (path, expected) => {
  expect(isInside(resolve('project'), resolve('project', path))).toBe(expected);
});
