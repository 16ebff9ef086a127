import {
  type Item,
  type ItemDetails,
  type ItemKind,
  type ItemRef,
  type PromptArgument,
  titleOf,
} from '../contract/explorer/explorer';
import { templateVariables } from '../contract/explorer/templates';
import type { Catalogue } from '../contract/servers/servers';
import { isJsonObject, type JsonObject, listOr, objectOr, textOr } from '../contract/values/json';
import { shorten } from '../contract/values/shorten';
import type { Connection } from '../mcp/connection';

const DESCRIPTION_LENGTH = 240;

const kinds: Record<ItemKind, { list: keyof Catalogue; nameField: string }> = {
  tool: { list: 'tools', nameField: 'name' },
  resource: { list: 'resources', nameField: 'uri' },
  template: { list: 'resourceTemplates', nameField: 'uriTemplate' },
  prompt: { list: 'prompts', nameField: 'name' },
};

const listed = (catalogue: Catalogue, kind: ItemKind) => catalogue[kinds[kind].list] as unknown as JsonObject[];

function effectOf({ annotations }: JsonObject): Item['effect'] {
  if (!isJsonObject(annotations)) return undefined;
  if (annotations.readOnlyHint === true) return 'read-only';
  return annotations.destructiveHint === true ? 'destructive' : undefined;
}

function requiredOf({ inputSchema }: JsonObject): string[] {
  return listOr(objectOr(inputSchema).required).filter((name) => typeof name === 'string');
}

function argumentsOf({ kind, name }: ItemRef, definition: JsonObject | undefined): PromptArgument[] {
  if (kind === 'template') return templateVariables(name);
  if (kind !== 'prompt' || !Array.isArray(definition?.arguments)) return [];
  const byName = new Map<string, PromptArgument>();
  for (const { name, description, required } of definition.arguments.filter(isJsonObject)) {
    if (typeof name === 'string')
      byName.set(name, { name, description: textOr(description), required: required === true });
  }
  return [...byName.values()];
}

export function detailsOf(connection: Connection | undefined, item: ItemRef): ItemDetails {
  const { kind, name } = item;
  const definition =
    connection && listed(connection.catalogue, kind).find((one) => one[kinds[kind].nameField] === name);
  return {
    connected: connection?.status === 'connected',
    definition,
    arguments: argumentsOf(item, definition),
    findings: connection?.details().findings.filter(({ tool }) => kind === 'tool' && tool === name) ?? [],
  };
}

// Fields without a value are left off, since masking and sending cost time for each one.
function itemOf(kind: ItemKind, server: string, definition: JsonObject): Item {
  const item: Item = { kind, server, name: String(definition[kinds[kind].nameField]) };
  const title = titleOf(definition);
  const description = textOr(definition.description);
  const mimeType = textOr(definition.mimeType);
  const effect = effectOf(definition);
  if (title && title !== item.name) item.title = title;
  if (description) item.description = shorten(description.trim(), DESCRIPTION_LENGTH);
  if (mimeType) item.mimeType = mimeType;
  if (effect) item.effect = effect;
  if (kind === 'tool') item.required = requiredOf(definition);
  else if (kind !== 'resource') item.arguments = argumentsOf(item, definition);
  return item;
}

/** One server's part of the index. */
export function itemsOf(server: string, catalogue: Catalogue): Item[] {
  return (Object.keys(kinds) as ItemKind[]).flatMap((kind) =>
    listed(catalogue, kind).map((definition) => itemOf(kind, server, definition)),
  );
}
