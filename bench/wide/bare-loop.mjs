// The floor for an agent round: the two SDKs in a loop, with nothing stored. Prints the milliseconds that it took.
import Anthropic from '@anthropic-ai/sdk';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const client = new Client({ name: 'bare', version: '1.0.0' });
await client.connect(new StdioClientTransport({ command: process.execPath, args: process.argv.slice(2) }));
const tools = (await client.listTools()).tools.map(({ name, description, inputSchema }) => ({
  name: `mcp__load__${name}`,
  description,
  input_schema: inputSchema,
}));
const anthropic = new Anthropic();
/** @type {Anthropic.MessageParam[]} */
const messages = [{ role: 'user', content: 'Go' }];

const startedAt = performance.now();
for (;;) {
  const { content } = await anthropic.messages
    .stream({ model: 'claude-sonnet-5-6', max_tokens: 1000, tools, messages })
    .finalMessage();
  const call = content.find((block) => block.type === 'tool_use');
  if (!call) break;
  const result = await client.callTool({
    name: 'echo',
    arguments: /** @type {Record<string, unknown>} */ (call.input),
  });
  messages.push(
    { role: 'assistant', content },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: call.id, content: JSON.stringify(result.content) }] },
  );
}
console.log(performance.now() - startedAt);
await client.close();
