import { expect, test } from 'vitest';
import { equalityFailures } from './expectations';
import { loosened, newlyVolatilePaths, SentValues, volatilePaths, withWildcards } from './volatile';
import { keysAndTokensIn, withWildcardsFilled } from './wildcards';

const UUID = '3f2b8c1e-5a47-4d09-9b6e-7c0d1a2e4f58';
const now = new Date();
const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

test.each([
  ...[
    now.toISOString(),
    now.toUTCString(),
    now.toString(),
    now.toLocaleString('en-US'),
    now.toLocaleString('zh-CN'),
    now.toLocaleString('en-US', { dateStyle: 'long', timeStyle: 'short' }),
  ].map((time) => [`Left on ${time}: fine`, 'Left on ${any:time}: fine']),
  [{ eta: inDays(3) }, { eta: '${any:date}' }],
  [`Due ${now.toDateString()}.`, 'Due ${any:date}.'],
  [String(Date.now()), '${any:number}'],
  [`Saved as ${UUID}.`, 'Saved as ${any:uuid}.'],
  ['See https://example.com/orders/k3j9x2ab?ref=8472910', 'See https://example.com/orders/${any:id}?ref=${any:id}'],
  [
    { id: 7, link: '/api/items/7/edit' },
    { id: 7, link: '/api/items/${any:id}/edit' },
  ],
])('%j is saved as %j, which fits it', (result, template) => {
  expect(withWildcards(result, new SentValues())).toEqual(template);
  expect(withWildcardsFilled(template, result, () => [])).toEqual(result);
});

test.each([
  'Landed at 1969-07-20T20:17:00Z',
  'https://example.com/v2/sha256/2025-06-18?page=12',
  'Call 4155550123',
  'Open 9:00 to 17:30',
  `Due ${inDays(7)}`,
  `Expires ${inDays(300)}`,
  `Deleted ${UUID}`,
])('data, and what the call was given, stay as they are: %s', (result) => {
  expect(withWildcards(result, new SentValues().noteStep({ due: inDays(7) }).noteStep({ id: UUID }))).toBe(result);
});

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
  const fits = (template) => (text) => withWildcardsFilled(template, text, keysAndTokensIn) === text;
  expect(['/a/x_7f', '/a/undefined', '/a/x_NaN'].map(fits('/a/${any:id}'))).toEqual([true, false, false]);
  expect(['?key=k3j9', '?key=undefined', '?key=None'].map(fits('?key=<secret>'))).toEqual([true, false, false]);
});

test('an ignored id must not be empty or missing', () => {
  const failures = (id) => equalityFailures({ equals: { id: 'T-1' }, ignore: ['id'] }, { id }).length;
  expect(['T-2', '', 'T-undefined', 'None'].map(failures)).toEqual([0, 1, 1, 1]);
});

const LONG_AGO = '2020-03-01T10:00:00Z';
test.each([
  [{ id: 'T-1', createdAt: now.toISOString() }, ['id', 'createdAt']],
  [{ id: 'T-1', createdAt: LONG_AGO, claimedAt: now.toISOString() }, ['claimedAt']],
  [{ tickets: [{ id: 7, created_at: LONG_AGO }] }, []],
  [[{ at: now.toISOString() }, { at: now.toISOString() }], ['*.at']],
  [[{ at: LONG_AGO }, { at: null }, { at: now.toISOString() }], ['2.at']],
  [{ id: UUID, createdAt: LONG_AGO }, ['id']],
  [{ id: 7, publishedAt: LONG_AGO, expiresAt: `${inDays(900)}T10:00:00Z` }, ['id', 'expiresAt']],
])('of %j, a saved test ignores %j', (result, paths) => {
  expect(volatilePaths(result, new SentValues())).toEqual(paths);
});

test('a time that an earlier step asked for stays checked, as does its end, and a reading of the clock does not', () => {
  const [today, later] = [inDays(0), inDays(3)];
  const sent = new SentValues()
    .noteStep([`${later}T09:00:00Z`, `${today}T09:00:00Z`, `${today}T08:12:41Z`])
    .noteStep({ id: 1 });
  const booking = {
    start: `${later}T09:00:00Z`,
    end: `${later}T09:30:00.000Z`,
    startsToday: `${today}T09:00:00.000Z`,
    createdAt: `${today}T08:12:41Z`,
    updatedAt: `${today} 08:13`,
    expiresAt: `${later}T08:12:41Z`,
    remindAt: `${inDays(5)}T09:00:00Z`,
  };
  expect(volatilePaths(booking, sent)).toEqual(['createdAt', 'updatedAt', 'expiresAt', 'remindAt']);
  expect(withWildcards(`Until ${booking.end}, made ${booking.createdAt}`, sent)).toBe(
    `Until ${booking.end}, made \${any:time}`,
  );
});

test.each([
  [['1.at'], ['1.at', '2.at']],
  [['*.at'], []],
  [[], []],
])('with %j ignored, an update that brings a new row ignores %j', (ignored, paths) => {
  const before = [{ at: LONG_AGO }, { at: now.toISOString() }];
  expect(newlyVolatilePaths(before, ignored, [...before, before[1]], new SentValues())).toEqual(paths);
});
