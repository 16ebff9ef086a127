import type { Tool } from '@modelcontextprotocol/client';
import type { ModelView } from '../../contract/chat/chat';
import type { Difference } from '../../contract/clients';
import type { ModelTool } from '../../contract/models/model';
import { estimateTokens } from '../../contract/models/tokens';
import { textOr } from '../../contract/values/json';
import { valueAt } from '../../contract/values/path';
import { shorten } from '../../contract/values/shorten';
import { wellFormedJson } from '../content/model-content';
import { ofTool } from '../profiles/differences';
import { messages } from './messages';
import { toolName } from './names';
import { type ModelSchema, schemaForModel } from './schema';

/** For descriptions and a server's instructions. It only keeps one runaway text from filling a model's context. */
export const LONGEST_DESCRIPTION = 32_000;

/** A server's tool, with the form in which a model gets it. */
export interface ServerTool extends Omit<ModelSchema, 'schema'> {
  server: string;
  source: Tool;
  /** Its name in rules and configs, whichever client a chat acts as. */
  ruleName: string;
  definition: ModelTool;
  tokens: number;
  /** Why the client keeps it from the model. */
  lost?: Difference;
}

const converted = new WeakMap<Tool, ServerTool>();

export function definitionTokens(definition: ModelTool): number {
  return estimateTokens(JSON.stringify(definition));
}

function describe(server: string, tool: Tool, renamed: boolean): string {
  const words = [tool.description, tool.title].find((text) => typeof text === 'string' && text.trim()) ?? '';
  const origin = renamed ? `(${JSON.stringify(tool.name)} of the server ${JSON.stringify(server)})` : '';
  return `${shorten(words, LONGEST_DESCRIPTION)} ${shorten(origin, 300)}`.trim();
}

/** Converted once for as long as the catalogue holds this tool. */
export function serverTool(server: string, source: Tool): ServerTool {
  const known = converted.get(source);
  if (known?.server === server) return known;
  const name = toolName(server, source.name);
  const description = describe(server, source, name !== `mcp__${server}__${source.name}`);
  const { schema, ...rewriting } = schemaForModel(source.inputSchema);
  const definition = wellFormedJson({ name, ...(description && { description }), input_schema: schema });
  const lost = isAppOnly(source) ? ofTool.appOnly : undefined;
  const tool = { server, source, ruleName: name, definition, tokens: definitionTokens(definition), ...rewriting, lost };
  converted.set(source, tool);
  return tool;
}

/** The name and schema that a model sees, what they cost, and how they differ from the server's. */
export function modelView(server: string, source: Tool): ModelView {
  const { definition, tokens, changes, realNames } = serverTool(server, source);
  const { name, description = '', input_schema: inputSchema } = definition;
  const isCut = typeof source.description === 'string' && source.description.length > LONGEST_DESCRIPTION;
  return {
    name,
    description,
    inputSchema,
    tokens,
    changes: [
      ...(name === `mcp__${server}__${source.name}` ? [] : [messages.renamedTool]),
      ...(isCut ? [messages.cutDescription(LONGEST_DESCRIPTION)] : []),
      ...[...changes].map((change) => messages[change]),
      ...[...realNames].map(([legal, real]) => messages.renamedProperty(real, legal)),
    ],
  };
}

export function isAppOnly({ _meta }: Tool): boolean {
  const visibility = valueAt(_meta, ['ui', 'visibility']);
  return Array.isArray(visibility) && !visibility.includes('model');
}

export function appUriOf({ _meta }: Tool): string | undefined {
  return textOr(valueAt(_meta, ['ui', 'resourceUri']) ?? valueAt(_meta, ['ui/resourceUri']));
}
