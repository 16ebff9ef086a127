import { expect, test } from 'vitest';
import { settled } from '../../testing/quirky';
import { refusedResult } from './result-faults';

const source = `
import { McpServer } from '${import.meta.resolve('@modelcontextprotocol/sdk/server/mcp.js')}';
import { StdioServerTransport } from '${import.meta.resolve('@modelcontextprotocol/sdk/server/stdio.js')}';
import { z } from '${import.meta.resolve('zod')}';
const server = new McpServer({ name: 'mistaken', version: '1' });
server.registerTool('number', {}, () => ({ content: [{ type: 'text', text: 4 }] }));
server.registerTool('own', {}, () => ({ total: 4 }));
server.registerTool('nothing', {}, () => ({ content: [] }));
const [feed, treat] = [z.object({ kg: z.number() }), z.object({ drug: z.string() })];
server.registerTool('union', { inputSchema: z.union([feed, treat]) }, () => ({ content: [] }));
server.registerTool('plain', { inputSchema: feed }, () => ({ content: [] }));
server.registerTool('closed', {}, () => ({ content: [{ type: 'text', text: 'Closed today' }], isError: true }));
await server.connect(new StdioServerTransport());
`;

test('a handler that returns the wrong shape is told what is wrong with it', async () => {
  const { connection } = await settled({ command: process.execPath, args: ['--input-type=module', '-e', source] });
  await expect(connection.callTool('number')).rejects.toThrow('Invalid tools/call result');
  await connection.callTool('own');
  await connection.callTool('nothing');
  expect(connection.details().findings.map(({ summary }) => summary.en)).toEqual([
    "The server's own SDK refused what number returned. content.0.text: Invalid input: expected string, received number",
    'The result of own has no content, and clients ignore its other fields: total.',
  ]);
});

test('a tool that needs parameters and lists none is told from one that only refuses', async () => {
  const { connection } = await settled({ command: process.execPath, args: ['--input-type=module', '-e', source] });
  for (const name of ['plain', 'closed', 'union']) expect((await connection.callTool(name)).isError).toBe(true);
  expect(connection.details().findings).toMatchObject([
    { code: 'unlisted_parameters', summary: { en: expect.stringMatching(/^union lists no parameters/) } },
  ]);
});

test.each([
  'MCP error -32602: Output validation error: Invalid structured content for tool count: expected number',
  'Error executing tool count: 1 validation error for countOutput\nresult\n  Input should be a valid integer',
  'validating tool output: type: 1.5 has type "number", want "integer"',
])("an SDK's refusal of the output is a mismatch: %s", (said) => {
  expect(refusedResult('count', said)).toMatchObject({ code: 'output_mismatch', severity: 'error' });
  expect(refusedResult('count', said.replace(/output/gi, 'Input'))).toBeUndefined();
});
