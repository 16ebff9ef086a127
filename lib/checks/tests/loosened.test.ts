import { expect, test } from 'vitest';
import { equalityFailures } from './expectations';
import { loosened } from './loosened';
import { keysAndTokensIn, withWildcardsFilled } from './wildcards';

const now = new Date();

test('a time that differs between two runs is let go whole, and not just its seconds', () => {
  expect(loosened('Done at 18:48:08, in 3 ms', 'Done at 18:48:09, in 4 ms').equals).toBe(
    'Done at ${any:time}, in ${any:number} ms',
  );
});

test('an ignored time must still be a time', () => {
  const failures = (at) => equalityFailures({ equals: { at: now.toISOString() }, ignore: ['at'] }, { at }).length;
  expect(['2001-02-03 04:05:06', 'Invalid Date', '', '1970-01-21T19:38:00Z'].map(failures)).toEqual([0, 1, 1, 1]);
});

test('an ignored number that was a time must keep its unit, however old the test is', () => {
  const failures = (was) => (at) => equalityFailures({ equals: { at: was }, ignore: ['at'] }, { at }).length;
  const [ms, seconds] = [Date.now(), Math.floor(Date.now() / 1000)];
  expect([ms, seconds, ms * 1000, 0].map(failures(Date.UTC(2024)))).toEqual([0, 1, 1, 1]);
  expect([seconds + 0.5, ms, 0, 900_000_000].map(failures(seconds))).toEqual([0, 1, 1, 0]);
  expect([0, ms].map(failures(17))).toEqual([0, 0]);
});

test('a value that went missing is no id and no secret', () => {
  const fits = (template) => (text) => withWildcardsFilled(template, text, { secretsIn: keysAndTokensIn }) === text;
  expect(['/a/x_7f', '/a/undefined', '/a/x_NaN'].map(fits('/a/${any:id}'))).toEqual([true, false, false]);
  expect(['?key=k3j9', '?key=undefined', '?key=None'].map(fits('?key=<secret>'))).toEqual([true, false, false]);
});

test('an ignored id must not be empty or missing', () => {
  const failures = (id) => equalityFailures({ equals: { id: 'T-1' }, ignore: ['id'] }, { id }).length;
  expect(['T-2', '', 'T-undefined', 'None'].map(failures)).toEqual([0, 1, 1, 1]);
});
