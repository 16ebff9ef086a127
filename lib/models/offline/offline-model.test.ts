import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseJson } from '../../contract/values/json';
import { exampleServer, publishedServer } from '../../testing/project';
import { ToolIndex } from '../tool-index';
import { offlineModel } from './offline-model';

async function toolsOf(server, entry) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ ...entry, stderr: 'ignore' }));
  const { tools } = await client.listTools();
  await client.close();
  return tools.map(({ name, description, inputSchema }) => ({
    name: `mcp__${server}__${name}`,
    description,
    input_schema: inputSchema,
  }));
}

const lists = await Promise.all([
  ...['weather', 'todo', 'users'].map((name) => toolsOf(name, exampleServer(name))),
  ...['everything', 'memory'].map((name) => toolsOf(name, publishedServer(name))),
  toolsOf('files', publishedServer('filesystem', import.meta.dirname)),
]);
const connected = lists.flat();

/** Plays the loop's part. `run` gives each call's result. */
async function chat(said, { tools = connected, run = () => ({ text: 'ok' }) } = {}) {
  const messages = [];
  const rounds = [];
  const replies = [];
  for (const text of [said].flat()) {
    messages.push({ role: 'user', content: [{ type: 'text', text }] });
    for (;;) {
      const { reply } = await offlineModel.stream({ messages, tools }, { signal: new AbortController().signal });
      messages.push({ role: 'assistant', content: reply.content });
      if (reply.stopReason !== 'tool_use') break;
      rounds.push(reply.content.map(({ name, input }) => [name.split('__').at(-1), input]));
      const content = reply.content.map((call) => {
        const { text, is_error } = run(call);
        return { type: 'tool_result', tool_use_id: call.id, content: [{ type: 'text', text }], is_error };
      });
      messages.push({ role: 'user', content });
    }
    replies.push(messages.at(-1).content[0].text);
  }
  return { rounds, calls: rounds.flat(), replies };
}

describe('picks a tool and fills its arguments', () => {
  test.each([
    ["What's the weather in Beijing?", 'Beijing'],
    ['今天北京天气怎么样？', '北京'],
    ['New York weather', 'New York'],
    ['will it be cold in rio de janeiro tomorrow', 'rio de janeiro'],
    ['Hi! Could you tell me what the weather is like in Paris, France?', 'Paris, France'],
    ["I'm going to Xi'an next week. What's the weather?", "Xi'an"],
    ['成都会下雨吗', '成都'],
    ['我明天要去杭州出差，那边天气如何', '杭州'],
    ['Use get_weather with city=New York', 'New York'],
    ['call get_weather {"city": "Oslo"}', 'Oslo'],
  ])('%s', async (message, city) => {
    expect((await chat(message)).calls).toEqual([['get_weather', { city }]]);
  });

  test.each([
    ['add buy milk and eggs to my todo list', 'add_todo', { text: 'buy milk and eggs' }],
    ['Add a todo to check the weather in Beijing', 'add_todo', { text: 'check the weather in Beijing' }],
    ['添加一条待办：买牛奶', 'add_todo', { text: '买牛奶' }],
    ['帮我把买牛奶加到待办里', 'add_todo', { text: '买牛奶' }],
    ['which todos are done?', 'list_todos', {}],
    ['使用 list_todos', 'list_todos', {}],
    ['mark todo #1 as done', 'complete_todo', { id: 1 }],
    ['完成第二个待办', 'complete_todo', { id: 2 }],
    ['Use complete_todo with id: 1', 'complete_todo', { id: 1 }],
    ['使用 complete_todo，id：1', 'complete_todo', { id: 1 }],
    ['使用 complete_todo，参数 id=1', 'complete_todo', { id: 1 }],
    ['Use add_todo with text: do not forget', 'add_todo', { text: 'do not forget' }],
    ['check off task 2', 'complete_todo', { id: 2 }],
    ['please cross todo 3 off', 'complete_todo', { id: 3 }],
    ['add a todo to check off the list', 'add_todo', { text: 'check off the list' }],
    ['what does README.md say?', 'read_text_file', { path: 'README.md' }],
    ['notes.txt 里写了什么？', 'read_text_file', { path: 'notes.txt' }],
    ['look up user 007', 'query_user', { userId: '007' }],
    ['echo hello', 'echo', { message: 'hello' }],
    ['sum of -3.5 and 9007199254740995', 'get-sum', parseJson('{"a":-3.5,"b":9007199254740995}')],
    ['三加五等于多少', 'get-sum', { a: 3, b: 5 }],
    [
      'annotated success message without image',
      'get-annotated-message',
      { messageType: 'success', includeImage: false },
    ],
    ['run the long operation in 4 steps for 2 seconds', 'trigger-long-running-operation', { duration: 2, steps: 4 }],
    ['show the last 5 lines of ./logs/app.log', 'read_text_file', { path: './logs/app.log', tail: 5 }],
    ['读取 /data/项目/说明.md 的内容', 'read_text_file', { path: '/data/项目/说明.md' }],
    ['read "C:\\my notes\\a.txt"', 'read_text_file', { path: 'C:\\my notes\\a.txt' }],
    ['read a.txt and b.md', 'read_multiple_files', { paths: ['a.txt', 'b.md'] }],
    ['write hello world to out.txt', 'write_file', { path: 'out.txt', content: 'hello world' }],
    ['把 a.txt 重命名为 b.txt', 'move_file', { source: 'a.txt', destination: 'b.txt' }],
    ['in a.txt replace "x" with "y"', 'edit_file', { path: 'a.txt', edits: [{ oldText: 'x', newText: 'y' }] }],
    ['delete entities Oslo and Bergen', 'delete_entities', { entityNames: ['Oslo', 'Bergen'] }],
    ['在知识图谱里搜索咖啡', 'search_nodes', { query: '咖啡' }],
  ])('%s', async (message, tool, input) => {
    expect((await chat(message)).calls).toEqual([[tool, input]]);
  });

  test('of a tool in words that it has never met', async () => {
    const properties = { kiln: { type: 'string' }, cone: { type: 'integer' }, glaze: { $ref: '#/$defs/glaze' } };
    const input_schema = {
      type: 'object',
      properties,
      required: ['kiln', 'cone'],
      $defs: { glaze: { enum: ['celadon'] } },
    };
    const tools = [...connected, { name: 'mcp__pots__fireStoneware', description: 'Fires stoneware.', input_schema }];
    const { calls } = await chat('fire the celadon stoneware in Bertha at cone 10', { tools });
    expect(calls).toEqual([['fireStoneware', { kiln: 'Bertha', cone: 10, glaze: 'celadon' }]]);
  });
});

test.each(['hello', 'tell me a joke', 'delete todo 1', 'delete a.txt', "don't add a todo", 'write a poem'])(
  'calls nothing for "%s", and says what it can do',
  async (message) => {
    const { calls, replies } = await chat(message);
    expect(calls).toEqual([]);
    expect(replies[0]).toMatch(/not an LLM[\s\S]*`get_weather`: Get the current weather/);
  },
);

test.each([
  ['Complete the todo buy 1 ticket', '`buy`, `ticket`'],
  ['mark todo 1 as not done', '`not`'],
  ['mark the todo as not done', '`not`'],
  ['complete todo 1 tomorrow', '`tomorrow`'],
  ['complete todo 1 or 2', '`or 2`'],
  ['complete every todo except 1', '`every`, `except`'],
  ['uncheck todo 1', '`uncheck todo 1`'],
  ['is todo 1 complete?', '`is`'],
  ['Do not, please, complete todo 1', '`Do not`'],
  ['Use complete_todo id=1 done=false', '`false`'],
  ['move a.txt to b.txt if it is empty', '`if`, `is empty`'],
  ['把待办 1 标记为未完成', '未'],
  ['完成待办买 1 张票', '买'],
])('asks about "%s", of which it understood only a part', async (message, unread) => {
  const { calls, replies } = await chat(message);
  expect(calls).toEqual([]);
  expect(replies[0]).toContain(unread);
  expect(replies[0]).toMatch(/the tool you mean\?|这个工具吗？/);
});

test('a condition holds back what would act, and a question to a tool with no verb may be chatty', async () => {
  expect((await chat('if it rains in Oslo, add a todo: pack')).calls).toEqual([['get_weather', { city: 'Oslo' }]]);
  const input_schema = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
  const tools = [{ name: 'mcp__sky__weather', description: 'The weather of a city.', input_schema }];
  expect((await chat('How is the weather in Oslo today?', { tools })).calls).toEqual([['weather', { city: 'Oslo' }]]);
});

test('an answer or a follow-up must be wholly understood too, and the call that it suggests works', async () => {
  const said = ['complete a todo', 'not 1', 'Use complete_todo id=2', 'and not 3', 'complete todo 4', 'and 5'];
  const { calls, replies } = await chat(said);
  expect(replies[1]).toContain('`Use complete_todo id=…`');
  expect(calls.map(([, { id }]) => id)).toEqual([2, 4, 5]);
});

test('runs reads together and everything else in order, and names what it could not do', async () => {
  const { rounds, replies } = await chat(
    'Weather in Oslo and Rome, then add a todo: pack, list my todos, then tell me a joke',
  );
  expect(rounds).toEqual([
    [
      ['get_weather', { city: 'Oslo' }],
      ['get_weather', { city: 'Rome' }],
    ],
    [['add_todo', { text: 'pack' }]],
    [['list_todos', {}]],
  ]);
  expect(replies[0]).toContain('I found no tool for `tell me a joke`');
});

test('asks for what is missing, in the person’s language, and goes on with the rest', async () => {
  const { calls, replies } = await chat(['查询天气，然后完成待办', 'Oslo', '不知道', '3', '那东京的天气呢？']);
  expect(replies[0]).toMatch(/还需要 `city`[\s\S]*城市名称/);
  expect(replies[2]).toMatch(/还需要 `id`[\s\S]*请填数字/);
  expect(calls).toEqual([
    ['get_weather', { city: 'Oslo' }],
    ['complete_todo', { id: 3 }],
    ['get_weather', { city: '东京' }],
  ]);
});

test('a question can be dropped, and a request repeated for another value', async () => {
  const said = ['add a todo', 'never mind', 'weather?', 'list my todos', 'weather in Oslo', 'and Rome?'];
  expect((await chat(said)).calls.map(([name, { city }]) => city ?? name)).toEqual(['list_todos', 'Oslo', 'Rome']);
});

test('reports results as plain text, and stops at an error or a denial', async () => {
  const answering = (text, is_error) => ({ run: () => ({ text, is_error }) });
  expect((await chat('echo ping', answering('``` ![x](y)'))).replies).toEqual([
    '`echo` returned:\n\n````\n``` ![x](y)\n````',
  ]);
  const failed = await chat('complete todo 9, then list my todos', answering('No such todo', true));
  expect(failed.replies).toEqual(['`complete_todo` failed:\n\n> No such todo\n\nSo I did not go on to `list_todos`.']);
  expect((await chat('北京天气', answering('The person denied this call.', true))).replies[0]).toContain('被拒绝');
});

test('finds its tools through tool_search when that is all that it has', async () => {
  const index = new ToolIndex(connected);
  const tools = [{ name: 'tool_search', description: 'Finds tools.', input_schema: { type: 'object' } }];
  const run = ({ name, input }) => {
    if (name === 'tool_search') tools.push(...index.search(input.query, 5).filter((tool) => !tools.includes(tool)));
    return { text: 'ok' };
  };
  const { calls } = await chat(['查一下天气，然后添加待办：带伞', '上海'], { tools, run });
  expect(calls.map(([name]) => name)).toEqual(['tool_search', 'tool_search', 'get_weather', 'add_todo']);
  expect(calls.slice(2).map(([, input]) => input)).toEqual([{ city: '上海' }, { text: '带伞' }]);
});

test('any message ends in a reply, and no call lacks a required argument', async () => {
  const pieces =
    'add todo read file weather 天气 和 把 and then to from = : , . " \' { } [ ] / * \n 1 第 __proto__ path echo 😀'.split(
      ' ',
    );
  const message = fc
    .array(fc.constantFrom(' ', ' ', ' ', ...pieces), { maxLength: 25, size: 'max' })
    .map((parts) => parts.join(''));
  const run = ({ name, input }) => {
    expect(Object.keys(input)).toEqual(
      expect.arrayContaining(connected.find((tool) => tool.name === name).input_schema.required ?? []),
    );
    return { text: '' };
  };
  const property = fc.asyncProperty(message, message, async (...said) => {
    for (const reply of (await chat(said, { run })).replies) expect(reply.trim()).not.toBe('');
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

test.each([
  ['use fetch_orders ids=101,205,310', { ids: [101, 205, 310] }],
  ['fetch orders 101,205', { ids: [101, 205] }],
  ['fetch orders 1,200 and 1,300', { ids: [1200, 1300] }],
  ['use fetch_orders ids=1,000', { ids: [1000] }],
  ['use fetch_orders ids=7 unit=MB', { ids: [7], unit: 'MB' }],
  ['fetch orders 7 in MB', { ids: [7], unit: 'MB' }],
])('values that could be taken for others: %s', async (message, input) => {
  const properties = { ids: { type: 'array', items: { type: 'integer' } }, unit: { enum: ['Mb', 'MB'] } };
  const tools = [{ name: 'mcp__shop__fetch_orders', input_schema: { type: 'object', properties, required: ['ids'] } }];
  expect((await chat(message, { tools })).calls).toEqual([['fetch_orders', input]]);
});
