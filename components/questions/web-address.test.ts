import { expect, test } from 'vitest';
import { readWebAddress } from './web-address';

test.each(['javascript:alert(1)', 'file:///notes.txt', 'data:text/html,x', '/relative', ''])(
  '%j is not opened',
  (text) => {
    expect(readWebAddress(text)).toBeUndefined();
  },
);

test.each([
  ['https://pay.example/a?b=1', 'pay.example', []],
  ['http://127.0.0.1:8080/', '127.0.0.1:8080', []],
  ['http://127.0.0.1.example/', '127.0.0.1.example', [/not encrypted/]],
  ['https://bank.example@other.example/', 'other.example', [/leads to other.example/]],
  ['https://b\u0430nk.example/', 'xn--bnk-6cd.example', [/imitate/]],
])('%s leads to %s', (text, host, warnings) => {
  const address = readWebAddress(text);
  expect(address.host).toBe(host);
  expect(address.warnings.map((warning) => warning.en)).toEqual(warnings.map((words) => expect.stringMatching(words)));
});
