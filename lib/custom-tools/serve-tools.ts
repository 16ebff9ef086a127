import { basename } from 'node:path';
import * as mcpServerModule from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createJiti } from 'jiti';
import * as zod from 'zod';
import { describeError } from './describe-error';
import { createSdkMcpServer, type ToolDefinition, tool } from './sdk-shapes';

type Server = Pick<mcpServerModule.McpServer, 'connect'>;

function has<Name extends string>(value: unknown, name: Name): value is Record<Name, unknown> {
  return typeof value === 'object' && value !== null && name in value;
}

async function exportsOf(file: string): Promise<unknown[]> {
  const options = { fsCache: false, interopDefault: false };
  const resolver = createJiti(file, options);
  // Lent only where the project has no copy of its own.
  const lent = Object.entries({
    zod,
    'zod/v4': zod,
    '@modelcontextprotocol/sdk/server/mcp.js': mcpServerModule,
  }).filter(([name]) => !resolver.esmResolve(name, { try: true }));
  const virtualModules = {
    ...Object.fromEntries(lent),
    '@anthropic-ai/claude-agent-sdk': { tool, createSdkMcpServer },
  };
  return Object.values(await createJiti(file, { ...options, virtualModules }).import<object>(file)).flat();
}

function serverAmong(exported: unknown[], file: string): Server {
  const candidates = exported.map((value) => (has(value, 'instance') ? value.instance : value));
  const servers = [...new Set(candidates.filter((value) => has(value, 'connect')))] as Server[];
  if (servers.length > 1)
    throw new Error(`${basename(file)} exports ${servers.length} servers. Give each a file of its own.`);
  if (servers[0]) return servers[0];
  const tools = [...new Set(exported.filter((value) => has(value, 'handler')))] as ToolDefinition[];
  if (tools.length > 0) return createSdkMcpServer({ name: basename(file).replace(/\..*/, ''), tools }).instance;
  throw new Error(
    `${basename(file)} exports no tools. Export createSdkMcpServer({ … }), an McpServer, or tool(…) definitions.`,
  );
}

function fail(error: unknown): void {
  process.stderr.write(`${describeError(error)}\n`, () => process.exit(1));
}

/** Serves a file of tools over stdio. In a process of its own, a handler that loops or exits harms nothing else. */
export async function serveTools(file: string): Promise<void> {
  process.on('uncaughtException', fail);
  await exportsOf(file)
    .then((exported) => serverAmong(exported, file).connect(new StdioServerTransport()))
    .catch(fail);
}
