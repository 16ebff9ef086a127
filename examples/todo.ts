// An MCP server with tools, a resource and a prompt. Its list lives in memory and is gone when it stops.
// Run it with `node examples/todo.mjs` after a build, or `npx tsx todo.ts`.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const todoSchema = z.object({ id: z.number().int(), text: z.string(), done: z.boolean() });
const todos: z.infer<typeof todoSchema>[] = [];

/** Data goes out twice: structured for programs, and as text for clients that read only that. */
function answer(data: Record<string, unknown>) {
  return { content: [{ type: 'text' as const, text: JSON.stringify(data) }], structuredContent: data };
}

const server = new McpServer({ name: 'todo', version: '1.0.0' });

server.registerTool(
  'add_todo',
  {
    description: 'Add a new task to the todo list. 添加一条新的待办事项。',
    inputSchema: { text: z.string().min(1).describe('What needs doing. 待办内容。') },
    outputSchema: todoSchema.shape,
    annotations: { destructiveHint: false, openWorldHint: false },
  },
  ({ text }) => {
    const todo = { id: todos.length + 1, text, done: false };
    todos.push(todo);
    return answer(todo);
  },
);

server.registerTool(
  'list_todos',
  {
    description: 'List and show all todos. 列出并查看所有待办事项。',
    outputSchema: { todos: z.array(todoSchema) },
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
  () => answer({ todos }),
);

server.registerTool(
  'complete_todo',
  {
    description: 'Mark a todo as done, by its id. 按编号将待办事项标记为已完成。',
    inputSchema: { id: z.number().int().describe('The id of the todo. 待办编号。') },
    outputSchema: todoSchema.shape,
    annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
  },
  ({ id }) => {
    const todo = todos.find((candidate) => candidate.id === id);
    // `isError` tells the model what went wrong, so that it can try something else.
    if (!todo)
      return { isError: true, content: [{ type: 'text', text: `There is no todo ${id}. 没有编号为 ${id} 的待办。` }] };
    todo.done = true;
    return answer(todo);
  },
);

server.registerResource(
  'stats',
  'todo://stats',
  { description: 'How many todos are open and done. 待办事项的数量统计。', mimeType: 'application/json' },
  (uri) => {
    const done = todos.filter((todo) => todo.done).length;
    const text = JSON.stringify({ total: todos.length, done, open: todos.length - done });
    return { contents: [{ uri: uri.href, mimeType: 'application/json', text }] };
  },
);

server.registerPrompt(
  'plan_day',
  {
    description: 'Plan a day around the open todos. 根据未完成的待办安排一天。',
    argsSchema: { focus: z.string().optional().describe('What matters most today. 今天的重点。') },
  },
  ({ focus }) => {
    const open = todos.filter((todo) => !todo.done).map((todo) => `- ${todo.text}`);
    const text = [
      `Plan my day${focus ? `, putting ${focus} first` : ''}. My open todos:`,
      ...(open.length ? open : ['(none)']),
    ].join('\n');
    return { messages: [{ role: 'user', content: { type: 'text', text } }] };
  },
);

await server.connect(new StdioServerTransport());
