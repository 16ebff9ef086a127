import type { Completions, ItemRef } from '../contract/explorer/explorer';
import { expandTemplate, textValues } from '../contract/explorer/templates';
import type { JsonObject } from '../contract/values/json';
import { listOr } from '../contract/values/json';
import type { CallRequest } from '../mcp/calls/outcome';
import type { Connection } from '../mcp/connection';

/** The specification's limit on completions. */
const MOST_VALUES = 100;

export interface Request {
  item: ItemRef;
  arguments: unknown;
}

/** What a request reads, if it is a read. */
export function uriOf({ item, arguments: values }: Request): string | undefined {
  if (item.kind === 'resource') return item.name;
  if (item.kind === 'template') return expandTemplate(item.name, textValues(values));
}

export function callOf(request: Request): CallRequest & { server: string } {
  const { server, kind, name } = request.item;
  if (kind === 'tool' || kind === 'prompt') return { server, kind, name, arguments: request.arguments as JsonObject };
  return { server, kind: 'resource', name: uriOf(request) ?? name };
}

/** The values that a server suggests for one argument of a prompt or a template. */
export async function complete(
  connection: Connection,
  { item, arguments: values, argument, typed }: Request & { argument: string; typed: string },
  signal: AbortSignal,
): Promise<Completions> {
  const others = [...textValues(values)].filter(([name]) => name !== argument);
  const { completion } = await connection.complete(
    {
      ref: item.kind === 'prompt' ? { type: 'ref/prompt', name: item.name } : { type: 'ref/resource', uri: item.name },
      argument: { name: argument, value: typed },
      context: { arguments: Object.fromEntries(others) },
    },
    { signal },
  );
  const texts = [...new Set(listOr(completion?.values).filter((value) => typeof value === 'string'))];
  return { values: texts.slice(0, MOST_VALUES), hasMore: completion?.hasMore === true || texts.length > MOST_VALUES };
}
