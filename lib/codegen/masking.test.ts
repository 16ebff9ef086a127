import { unescape as unescapeUrl } from 'node:querystring';
import { runInNewContext } from 'node:vm';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { MASKED_TEXTS, SECRET_VARIABLES } from '../testing/masked-texts';
import { MASKING_IN_TYPESCRIPT } from './masking';

test('a program masks each piece and spelling of a secret that a chat masks, and not what stands around it', () => {
  const { code } = transformSync(MASKING_IN_TYPESCRIPT, { loader: 'ts' });
  const given = { secrets: Object.keys(SECRET_VARIABLES), env: (name) => SECRET_VARIABLES[name], unescapeUrl, Buffer };
  const masked = runInNewContext(`${code}; masked`, given);
  expect(MASKED_TEXTS.map(([text]) => [text, masked(text)])).toEqual(MASKED_TEXTS);
});
