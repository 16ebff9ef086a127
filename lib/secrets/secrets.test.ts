import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scripted, testChat } from '../testing/chat';
import { plainTool, said } from '../testing/scripted-server';
import { toolUse } from '../testing/stand-in';
import { testWorkspace } from '../testing/workspace';
import { Redaction } from './redaction';

const KEY = 'f3K9xQ7mZ2pL8vB4nR6t';

function knowing(...values) {
  const workspace = testWorkspace();
  for (const value of values) workspace.secrets.learn(value, 'API_KEY');
  return workspace;
}

test('a known secret is masked in plain, JSON-escaped and URL-encoded text and as a name, and comes back', () => {
  const secret = 'p@ss "word"/42';
  const { secrets } = knowing(secret);
  const json = JSON.stringify({ v: secret });
  const real = {
    log: `got ${secret}`,
    json,
    twice: JSON.stringify(json),
    url: `/x?v=${encodeURIComponent(secret)}`,
    [secret]: 1,
  };
  const masked = secrets.mask(real);
  expect(JSON.stringify(masked)).not.toContain('word');
  expect(JSON.stringify(secrets.restore(masked, () => real))).toBe(JSON.stringify(real));
  expect(secrets.restore(masked, () => 'another place')).toEqual(masked);
});

test('what follows the "@" of a password is masked, and a host is not', () => {
  const { secrets } = knowing('P@ssw0rd-xK29fjq', 'Wr0ng@pa/ss#99x', 'ada@example.com', 'app:x7Kq2mPz@db-main-1');
  expect(secrets.mask('ci:***@ssw0rd-xK29fjq@db, ci:***@pa/ss#99x@db')).not.toMatch(/w0rd|99x/);
  expect(secrets.mask('example.com, db-main-1')).toBe('example.com, db-main-1');
});

test('a short or ordinary secret is masked only in its own place', async () => {
  const db = {
    command: 'x',
    args: ['mysql://app:production@127.0.0.1/app'],
    env: { API_KEY: 'ollama' },
    disabled: true,
  };
  const { secrets, act } = testWorkspace({ db });
  expect(JSON.stringify(await act('config/entry', { server: 'db' }))).not.toMatch(/production|ollama/);
  expect(secrets.mask('ollama runs in production')).toBe('ollama runs in production');
});

test('another process knows a secret at once, from a database that does not hold it', () => {
  const first = testWorkspace();
  const second = testWorkspace({}, { project: first.project });
  expect(second.secrets.mask(KEY)).toBe(KEY);
  first.secrets.learn(KEY, 'API_KEY');
  expect(second.secrets.mask(KEY)).toBe(first.secrets.maskOf(KEY));
  const stored = ['plugboard.db', 'plugboard.db-wal'].map((name) =>
    readFileSync(join(first.store.folder, name), 'latin1'),
  );
  expect(stored.join()).toContain('known-secrets');
  expect(stored.join()).not.toContain(KEY.slice(0, 5));
});

test('text that is masked piece by piece is masked as it would be whole', () => {
  const known = [KEY, 'open sesame', 'sesame-street-42', 'abab-ababab-7'];
  const { secrets } = knowing(...known);
  const part = fc.constantFrom(...known, 'open ses', 'f3K9', ' ', 'o', 'ab', 'plain words');
  fc.assert(
    fc.property(fc.array(part, { maxLength: 8 }), fc.infiniteStream(fc.integer({ min: 1, max: 9 })), (parts, sizes) => {
      const whole = parts.join('');
      let [shown, waiting] = ['', ''];
      for (let at = 0; at < whole.length; ) {
        const size = sizes.next().value;
        waiting += whole.slice(at, at + size);
        at += size;
        const ready = waiting.length - secrets.unfinishedLength(waiting);
        shown += secrets.mask(waiting.slice(0, ready));
        waiting = waiting.slice(ready);
      }
      expect(shown + secrets.mask(waiting)).toBe(secrets.mask(whole));
    }),
    { seed: 3, numRuns: 3000 },
  );
});

test('a mask, or what an edit left of one, is refused, and other rows of dots are data', () => {
  const { secrets } = knowing(KEY);
  const mask = secrets.maskOf(KEY);
  const edits = [mask, `${mask}x`, mask.slice(1), `${mask.slice(0, 9)}typed`, mask.slice(0, 4) + mask.slice(6)];
  for (const text of [...edits, ...[4, 5, 6, 7, 11].map((length) => mask.slice(0, length)), '••••0123abcd']) {
    expect(() => secrets.refuseMasks({ list: [`Bearer ${text}`] }), text).toThrow('Type the real value');
  }
  secrets.refuseMasks(['card •••• 4242', 'placeholder="••••••••"', '• one\n• two']);
});

test('a mask goes back to the server that it came from, and to no other', async () => {
  const [own, other] = [await scripted({ tools: [plainTool('t')] }), await scripted({ tools: [plainTool('t')] })];
  const { act, secrets } = testWorkspace({ own: { ...own.entry, headers: { 'X-Auth': KEY } }, other: other.entry });
  const start = (server) =>
    act('explorer/start', { item: { kind: 'tool', server, name: 't' }, arguments: { a: secrets.maskOf(KEY) } });
  await start('own');
  await expect.poll(() => own.calls).toEqual([{ name: 't', arguments: { a: KEY } }]);
  await expect(start('other')).rejects.toThrow('Type the real value');
  const raw = {
    server: 'other',
    method: 'tools/call',
    params: JSON.stringify({ name: secrets.maskOf(KEY) }),
    callId: 'raw',
  };
  await expect(act('trace/send', raw)).rejects.toThrow('Type the real value');
  expect(other.calls).toEqual([]);
});

test('an edited call keeps the secret that its mask stands for, and a resource is found by its masked address', async () => {
  const s = await scripted({ tools: [plainTool('t')], resources: { [`db://${KEY}/rows`]: 'Rows' } });
  const { chat, workspace, lastTurn } = await testChat({
    servers: { s },
    replies: [toolUse('mcp__s__t', { a: KEY, n: 1 }), 'Done.'],
  });
  workspace.secrets.learn(KEY, 'API_KEY');
  const mask = workspace.secrets.maskOf(KEY);
  await chat.send('Go', [{ kind: 'resource', server: 's', uri: `db://${mask}/rows` }]);
  const [{ callId }] = await chat.until('approval_asked');
  const decide = (a) => chat.act('decide', { callId, decision: 'once', arguments: { a, n: 2 } });
  await expect(decide(mask.slice(0, -1))).rejects.toThrow('Type the real value');
  await decide(mask);
  await chat.ended();
  expect(s.calls).toEqual([{ name: 't', arguments: { a: KEY, n: 2 } }]);
  expect(JSON.stringify(lastTurn())).toContain(mask);
});

test('a credential is taken out wherever it stands in a document, however many keys come before it', () => {
  const { secrets } = knowing();
  const rows = Array.from({ length: 600 }, (_, n) => ({ Key: `reports/${n}-${KEY}`, api_key: `key-number-${n}` }));
  const document = [{ type: 'message', text: 'Use message as my password' }, rows, 'key-number-599 is wrong'];
  const redaction = new Redaction(secrets).noteSent({ password: 'message' }).note(document);
  const [message, redactedRows, error] = redaction.apply(document);
  expect(message).toEqual({ type: 'message', text: 'Use ${PASSWORD} as my password' });
  expect(redactedRows[599]).toEqual({ Key: rows[599].Key, api_key: '${API_KEY_600}' });
  expect(error).toBe('${API_KEY_600} is wrong');
  expect(redaction.takenOut).toHaveLength(601);
});

test('a known secret and its mask get one variable, whichever comes first', () => {
  const { secrets } = knowing(KEY, `other-${KEY.toLowerCase()}`);
  const both = [KEY, secrets.maskOf(KEY)];
  for (const document of [both, both.toReversed()]) {
    const redaction = new Redaction(secrets).note(document);
    expect(redaction.apply(document)).toEqual(['${API_KEY}', '${API_KEY}']);
    expect(redaction.apply(`other-${KEY.toLowerCase()}`)).toBe('${API_KEY_2}');
  }
});

test('a secret keeps its variable’s name, and its encoded form gets another, whichever comes first', () => {
  const secret = `${KEY}+/==`;
  const { secrets } = knowing(secret);
  const real = [`/x?token=${encodeURIComponent(secret)}`, `token: ${secret}`];
  const redacted = ['/x?token=${API_KEY_ENCODED}', 'token: ${API_KEY}'];
  for (const document of [real, secrets.mask(real)]) {
    expect(new Redaction(secrets).note(document).apply(document)).toEqual(redacted);
    const reversed = document.toReversed();
    expect(new Redaction(secrets).note(reversed).apply(reversed)).toEqual(redacted.toReversed());
  }
});

test('a secret is taken out of a resource’s bytes', () => {
  const blob = (text) => ({ blob: Buffer.from(text).toString('base64') });
  expect(new Redaction(knowing(KEY).secrets).apply(blob(`天 ${KEY}`))).toEqual(blob('天 ${API_KEY}'));
});

test('<secret> in a test stands for a secret and for nothing else, and a written password is compared', async () => {
  const s = await scripted({ tools: [plainTool('t')] });
  const { project, act } = testWorkspace({ s: { ...s.entry, headers: { 'X-Api-Key': 'dummy' } } });
  async function verdict(expected, text) {
    s.answer = () => said(text);
    project.write('mcp-tests/a.yaml', JSON.stringify({ steps: [{ server: 's', tool: 't', expect: expected }] }));
    await act('tests/run', { file: 'a.yaml', revision: (await act('tests/read', { file: 'a.yaml' })).revision });
    await expect.poll(async () => (await act('tests/result', { file: 'a.yaml' })).status).not.toBe('running');
    return act('tests/result', { file: 'a.yaml' });
  }
  for (const expected of [
    { equals: 'Using <secret> now' },
    { contains: '<secret> now' },
    { matches: 'g <secret> n' },
  ]) {
    expect((await verdict(expected, 'Using dummy now')).status).toBe('passed');
    expect((await verdict(expected, 'Using undefined now')).status).toBe('failed');
  }
  const { status, steps } = await verdict({ equals: { password: 'first-one' } }, '{"password":"second-one"}');
  expect([status, steps[0].failures[0].actual]).toEqual(['failed', expect.stringContaining('${PASSWORD_2}')]);
});
