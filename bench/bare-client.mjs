// The floor for a command: the MCP SDK alone, unbundled. It connects to every server of a config at once, and then
// calls `echo` or lists the tools.
import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const [config = '', work] = process.argv.slice(2);

const results = await Promise.all(
  Object.values(JSON.parse(readFileSync(config, 'utf8')).mcpServers).map(async (entry) => {
    const client = new Client({ name: 'bare', version: '1.0.0' });
    await client.connect(new StdioClientTransport(entry));
    const result = await (work === 'echo'
      ? client.callTool({ name: 'echo', arguments: { message: 'hello' } })
      : client.listTools());
    return { client, result };
  }),
);
console.log(JSON.stringify(results.map(({ result }) => result)));
await Promise.all(results.map(({ client }) => client.close()));
