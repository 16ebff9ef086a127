import { expect, test } from 'vitest';
import { search } from './search';

const tools = [
  { name: 'list_files', server: 'disk', description: 'Names what read can open' },
  { name: 'bulk-read', server: 'disk' },
  { name: 'read_file', server: 'disk' },
  { name: 'read', server: 'mail' },
  { name: 'q1', title: '查询天气', server: 'weather' },
];
const names = (query) => search(tools, query).map(({ name }) => name);

test('the exact name comes first, and a match in the description last', () => {
  expect(names('read')).toEqual(['read', 'read_file', 'bulk-read', 'list_files']);
});

test.each([
  ['file READ', ['read_file', 'list_files']],
  ['read-file', ['read_file', 'list_files']],
  ['mail read', ['read']],
  ['ｂｕｌｋ\u3000', ['bulk-read']],
  ['天气', ['q1']],
  ['.*', []],
])('%s finds %j', (query, found) => {
  expect(names(query)).toEqual(found);
});
