import { expect, test } from 'vitest';
import { Masker } from './masker';

test('a known secret is masked in plain, JSON-escaped and URL-encoded text, and comes back', () => {
  const masker = new Masker('key');
  const secret = 'p@ss "word"/42';
  masker.add(secret);
  const shown = {
    log: `got ${secret}`,
    json: JSON.stringify({ v: secret }),
    url: `/x?v=${encodeURIComponent(secret)}`,
  };
  const masked = masker.mask(shown);
  expect(JSON.stringify(masked)).not.toContain('word');
  expect(masker.unmask(masked)).toEqual(shown);
});

test('values under secret names are masked, and their look-alikes are not', () => {
  const masker = new Masker('key');
  const harmless = {
    key: 'Enter',
    progressToken: 'abc-123',
    maxTokens: '100',
    path: '/a',
    apiKey: '${API_KEY}',
    token: '<secret>',
  };
  expect(masker.mask(harmless)).toEqual(harmless);
  const ordinary = {
    token: 'ETH',
    password: '[masked]',
    GOOGLE_APPLICATION_CREDENTIALS: '/keys/sa.json',
    API_KEY: '$MY_KEY',
  };
  expect(masker.mask(ordinary)).toEqual(ordinary);
  const masked = masker.mask({
    password: 'pw',
    'X-Api-Key': 'k1',
    nested: [{ client_secret: 's' }],
    Authorization: 'Bearer t',
  });
  const mask = expect.stringMatching(/^••••\w{8}$/);
  expect(masked).toEqual({
    password: mask,
    'X-Api-Key': mask,
    nested: [{ client_secret: mask }],
    Authorization: expect.stringMatching(/^Bearer ••••\w{8}$/),
  });
});

test('passwords and keys inside URLs are masked', () => {
  const masked = new Masker('key').maskText('postgres://app:hunter2@db/x https://h/mcp?region=eu&api_key=abc123');
  expect(masked).toMatch(/^postgres:\/\/app:••••\w{8}@db\/x https:\/\/h\/mcp\?region=eu&api_key=••••\w{8}$/);
});

test('a mask whose secret is not held is refused rather than sent on', () => {
  const masked = new Masker('key').mask({ password: 'hunter2' });
  expect(() => new Masker('key').unmask(masked)).toThrow(/Type the value again/);
});

test('a field named __proto__ stays a field', () => {
  const json = '{"__proto__":{"a":1}}';
  expect(JSON.stringify(new Masker('key').mask(JSON.parse(json)))).toBe(json);
});

test('credentials inside JSON text are masked at any depth of quoting', () => {
  const masker = new Masker('key');
  const text = JSON.stringify({ body: JSON.stringify({ user: 'ada', password: 'say "hi"' }) });
  expect(JSON.parse(JSON.parse(masker.maskText(text)).body)).toEqual({
    user: 'ada',
    password: expect.stringMatching(/^••••\w{8}$/),
  });
  expect(masker.unmask(masker.maskText(text))).toBe(text);
});

test('the start of a secret at the end of streamed text is held back', () => {
  const masker = new Masker('key');
  masker.add('open sesame');
  expect(['it is o', 'oh, open ses', 'open sesame', 'open door'].map((text) => masker.unfinishedLength(text))).toEqual([
    1, 8, 0, 0,
  ]);
});

test('a stored call teaches its credentials, but no ordinary word, lookup key or field of a result', () => {
  const masker = new Masker('key');
  const args = { password: 'hunter2-2027', token: 'ethereum', key: 'reports-2027-january' };
  const said = 'hunter2-2027 ethereum reports-2027-january next-1234567';
  const { result } = masker.mask({ other: { token: 'next-1234567' }, arguments: { value: args }, result: said });
  expect(result).toBe(`${masker.maskFor('hunter2-2027')} ethereum reports-2027-january next-1234567`);
});

test('a credential is also masked in the message that came before its call', () => {
  const events = [{ text: 'Log in with hunter2-2027' }, { arguments: { password: 'hunter2-2027' } }];
  expect(JSON.stringify(new Masker('key').mask(events))).not.toContain('hunter2');
});

test('a known secret is masked as the name of a field, which keeps its place and comes back', () => {
  const masker = new Masker('key');
  masker.add('sk-live-4711');
  masker.add('status');
  const usage = { first: 1, 'sk-live-4711': { status: 12 }, last: 2 };
  const masked = masker.mask(usage);
  expect(Object.entries(masked)).toEqual([
    ['first', 1],
    [masker.maskFor('sk-live-4711'), { status: 12 }],
    ['last', 2],
  ]);
  expect(JSON.stringify(masker.unmask(masked))).toBe(JSON.stringify(usage));
});
