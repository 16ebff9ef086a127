import { expect, test } from 'vitest';
import { blankRow, toEntry, toForm } from './entry-form-state';

const local = { type: 'stdio', command: 'x', args: ['my notes', ''], env: {}, timeout: 60, alwaysLoad: true };
const remote = { url: 'https://example.com', headers: { A: 'b' }, oauth: { clientId: 'c', callbackPort: 1 } };

test.each([local, remote])('a form left alone gives back %j', (entry) => {
  const form = toForm(entry);
  expect(toEntry({ ...form, args: [...form.args, blankRow()], headers: [...form.headers, blankRow()] })).toEqual(entry);
});

test('changing the kind of server drops the other kind’s fields', () => {
  const form = toForm(local);
  expect(toEntry({ ...form, remote: true, texts: { ...form.texts, url: remote.url } })).toEqual({
    url: remote.url,
    timeout: 60,
    alwaysLoad: true,
  });
});

test('a value with no name, or a name given twice, is refused rather than lost', () => {
  const form = toForm(remote);
  expect(() => toEntry({ ...form, headers: [{ ...blankRow(), value: 'b' }] })).toThrow(/no name/);
  expect(() => toEntry({ ...form, headers: [...form.headers, ...form.headers] })).toThrow(/twice/);
});
