import { expect, test } from 'vitest';
import { headline, suggestedTools } from './suggestions';

const tool = (server, name, more) => ({ kind: 'tool', server, name, ...more });

test('each server’s easiest tool comes first, and a destructive or deprecated one never', () => {
  const items = [
    tool('a', 'write', { required: ['path'] }),
    tool('a', 'wipe', { effect: 'destructive' }),
    tool('a', 'old', { description: 'Lists files. DEPRECATED: use list.' }),
    tool('a', 'list', { effect: 'read-only' }),
    tool('b', 'find', { required: ['query', 'limit'] }),
    { kind: 'prompt', server: 'b', name: 'plan' },
  ];
  expect(suggestedTools(items).map(({ name }) => name)).toEqual(['list', 'find', 'write']);
});

test('the headline is a sentence in the reader’s language where there is one', () => {
  const both = tool('a', 'read', { description: 'Read a .txt file. It must exist. 读取文件。必须存在。' });
  expect([headline(both, 'en'), headline(both, 'zh')]).toEqual(['Read a .txt file', '读取文件']);
  expect(headline(tool('a', 'read', { description: 'Read it.' }), 'zh')).toBe('Read it');
  expect(headline(tool('a', 'read'), 'en')).toBe('read');
});
