import { McpServer, type ToolCallback } from '@modelcontextprotocol/sdk/server/mcp.js';
import { normalizeObjectSchema } from '@modelcontextprotocol/sdk/server/zod-compat.js';
import { toJsonSchemaCompat } from '@modelcontextprotocol/sdk/server/zod-json-schema-compat.js';
import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type { ZodRawShape } from 'zod';
import { describeError } from './describe-error';

// The two functions with which the Claude Agent SDK defines tools, so that one file serves both without installing it.

type Handler = (args: unknown, extra: unknown) => CallToolResult | Promise<CallToolResult>;

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: ZodRawShape;
  handler: Handler;
  annotations?: ToolAnnotations;
  _meta?: Record<string, unknown>;
}

interface ToolExtras {
  annotations?: ToolAnnotations;
  searchHint?: string;
  alwaysLoad?: boolean;
}

interface ServerOptions {
  name: string;
  version?: string;
  instructions?: string;
  tools?: ToolDefinition[];
  alwaysLoad?: boolean;
}

/** Otherwise the fault shows only when the tools are listed, costs all of them, and names none. */
function assertListable(name: string, inputSchema: ZodRawShape): void {
  try {
    const schema = normalizeObjectSchema(inputSchema);
    if (schema) toJsonSchemaCompat(schema, { pipeStrategy: 'input' });
  } catch (error) {
    throw new Error(`The schema of ${name} cannot be sent to a client: ${(error as Error).message}`);
  }
}

export function tool(
  name: string,
  description: string,
  inputSchema: ZodRawShape,
  handler: Handler,
  extras: ToolExtras = {},
): ToolDefinition {
  assertListable(name, inputSchema);
  const { annotations, searchHint, alwaysLoad } = extras;
  const _meta = {
    ...(searchHint && { 'anthropic/searchHint': searchHint }),
    ...(alwaysLoad && { 'anthropic/alwaysLoad': true }),
  };
  return { name, description, inputSchema, handler, annotations, _meta };
}

function reportingFaults({ name, handler }: ToolDefinition): Handler {
  return async (args, extra) => {
    try {
      const result = await handler(args, extra);
      if (typeof result === 'object' && result !== null && ('content' in result || 'structuredContent' in result))
        return result;
      throw new Error(`The handler of ${name} must return { content: [{ type: 'text', text }] }.`);
    } catch (error) {
      return { isError: true, content: [{ type: 'text', text: describeError(error) }] };
    }
  };
}

export function createSdkMcpServer({ name, version = '1.0.0', instructions, tools = [], alwaysLoad }: ServerOptions) {
  const instance = new McpServer({ name, version }, { instructions });
  for (const definition of tools) {
    const { description, inputSchema, annotations } = definition;
    const meta = { ...definition._meta, ...(alwaysLoad && { 'anthropic/alwaysLoad': true }) };
    const _meta = Object.keys(meta).length > 0 ? meta : undefined;
    const handler = reportingFaults(definition) as ToolCallback<ZodRawShape>;
    instance.registerTool(definition.name, { description, inputSchema, annotations, _meta }, handler);
  }
  return { type: 'sdk', name, instance };
}
