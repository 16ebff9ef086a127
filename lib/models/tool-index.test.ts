import { expect, test } from 'vitest';
import { ToolIndex } from './tool-index';

const tools = [
  { server: 'code', name: 'listPullRequests', description: 'Lists the open ones.' },
  { server: 'code', name: 'list_issues', description: 'Lists issues. Leaves out pull requests.' },
  { server: 'tickets', name: 'list_issues', description: 'Lists issues.' },
  { server: 'disk', name: 'remove-file', description: 'Takes a file away for good.' },
  { server: 'disk', name: 'read-file', inputSchema: { properties: { encoding: { enum: ['latin1'] } } } },
  { server: '地图', name: 'tq', description: '查询指定城市的天气预报' },
  { server: 'office', name: 'run7', searchHint: 'payroll salaries' },
  { server: 'odd', name: '__proto__', description: 7, inputSchema: { properties: { a: null } } },
];
const index = new ToolIndex(tools);

test.each([
  ['pull requests', 0],
  ['PRs', 0],
  ['tickets issues', 2],
  ['mcp__tickets__list_issues', 2],
  ['delete files', 3],
  ['删除文件', 3],
  ['readFile', 4],
  ['latin1', 4],
  ['明天会下雨吗', 5],
  ['weather', 5],
  ['salary', 6],
  ['__proto__', 7],
])('finds %s', (query, place) => {
  expect(index.search(query, 1)).toEqual([tools[place]]);
});

test.each(['', '???', 'the of', 'xylophone'])('finds nothing for "%s"', (query) => {
  expect(index.search(query, 5)).toEqual([]);
});

test('finds one tool among ten thousand', () => {
  const many = Array.from({ length: 10_000 }, (_, n) => ({
    name: `get_record_${n}`,
    description: 'Gets a file record.',
  }));
  const large = new ToolIndex([...many, ...tools]);
  expect(large.search('record 7351', 5)[0]).toBe(many[7351]);
  expect(large.search('read a file', 5)[0]).toBe(tools[4]);
});
