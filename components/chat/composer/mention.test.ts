import { expect, test } from 'vitest';
import { mentionAt } from './mention';

test.each([
  ['/plan', { of: 'prompts', query: 'plan', start: 0 }],
  ['see @todo://stats', { of: 'resources', query: 'todo://stats', start: 4 }],
  ['看看@统计', { of: 'resources', query: '统计', start: 2 }],
  ['＠', { of: 'resources', query: '', start: 0 }],
])('%s is a mention', (text, mention) => {
  expect(mentionAt(`${text} and more`, text.length)).toEqual({ ...mention, end: text.length });
});

test.each(['ann@example.com', '/etc/hosts', 'either /or', '@done '])('%s is not', (text) => {
  expect(mentionAt(text, text.length)).toBeUndefined();
});
