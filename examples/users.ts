// One MCP server on two transports. After a build (or with `npx tsx users.ts`):
//   node examples/users.mjs                stdio
//   node examples/users.mjs --http 3001    Streamable HTTP at http://127.0.0.1:3001/mcp
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { z } from 'zod';

const users = [
  { userId: '1', name: 'Sample Admin 示例管理员', email: 'admin@example.com', role: 'admin' },
  { userId: '2', name: 'Sample Editor 示例编辑', email: 'editor@example.com', role: 'editor' },
  { userId: '3', name: 'Sample Viewer 示例访客', email: 'viewer@example.com', role: 'viewer' },
];

const guide = `# Users 用户

Call \`query_user\` with a \`userId\` of 1, 2 or 3. The records are sample data.

调用 \`query_user\` 并传入 \`userId\`（1、2 或 3）。这些记录均为示例数据。
`;

function createUsersServer(): McpServer {
  const server = new McpServer({ name: 'users', version: '1.0.0' });

  server.registerTool(
    'query_user',
    {
      description: "Look up a user's name, email and role by id. 按 ID 查询用户的姓名、邮箱和角色。",
      inputSchema: { userId: z.string().describe('The id of the user: 1, 2 or 3. 用户 ID：1、2 或 3。') },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ userId }) => {
      const user = users.find((candidate) => candidate.userId === userId);
      const text = user
        ? JSON.stringify(user)
        : `There is no user ${userId}; try 1, 2 or 3. 没有该用户，请试试 1、2 或 3。`;
      return { isError: !user, content: [{ type: 'text', text }] };
    },
  );

  server.registerResource(
    'usage-guide',
    'users://guide',
    { description: 'How to use this server. 使用指南。', mimeType: 'text/markdown' },
    (uri) => ({ contents: [{ uri: uri.href, mimeType: 'text/markdown', text: guide }] }),
  );

  return server;
}

const [mode, port = '3001'] = process.argv.slice(2);

if (mode === '--http') {
  const http = createServer(async (request, response) => {
    // Any web page can send requests to a local port; a foreign Host gives those away.
    if (!/^(127\.0\.0\.1|localhost):\d+$/.test(request.headers.host ?? '')) return response.writeHead(403).end();
    if (request.url !== '/mcp') return response.writeHead(404).end();
    if (request.method !== 'POST') return response.writeHead(405, { allow: 'POST' }).end();
    // With no sessions, each request gets a server of its own.
    const server = createUsersServer();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.on('close', () => server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response);
  }).listen(Number(port), '127.0.0.1', () => {
    console.error(`Listening on http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`);
  });
} else {
  await createUsersServer().connect(new StdioServerTransport());
}
