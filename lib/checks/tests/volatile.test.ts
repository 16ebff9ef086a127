import { expect, test } from 'vitest';
import { equalityFailures } from './expectations';
import { loosened, SentValues, volatilePaths, withWildcards } from './volatile';
import { withWildcardsFilled } from './wildcards';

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

test('an ignored id must not be empty', () => {
  const failures = (id) => equalityFailures({ equals: { id: 'T-1' }, ignore: ['id'] }, { id }).length;
  expect(['T-2', ''].map(failures)).toEqual([0, 1]);
});

const LONG_AGO = '2020-03-01T10:00:00Z';
test.each([
  [{ id: 'T-1', createdAt: now.toISOString() }, ['id', 'createdAt']],
  [{ id: 'T-1', createdAt: LONG_AGO, claimedAt: now.toISOString() }, ['claimedAt']],
  [{ tickets: [{ id: 7, created_at: LONG_AGO }] }, []],
  [{ id: UUID, createdAt: LONG_AGO }, ['id']],
  [{ id: 7, publishedAt: LONG_AGO, expiresAt: `${inDays(900)}T10:00:00Z` }, ['id', 'expiresAt']],
])('of %j, a saved test ignores %j', (result, paths) => {
  expect(volatilePaths(result, new SentValues())).toEqual(paths);
});
