import { type Json, type JsonObject, objectOr } from '../contract/values/json';
import { LISTS as LISTS_BY_FIELD, type ListName } from '../mcp/catalogue/fetch-list';

/** From 2026-07-28, `_meta` holds under this prefix what the handshake used to say. */
export const META = 'io.modelcontextprotocol/';

export const metaOf = (holder: Json | undefined, name: string) => objectOr(objectOr(holder)._meta)[META + name];

/** Each list by its method: the field that holds its items, and the capability that announces its changes. */
export const LISTS = new Map(
  Object.entries(LISTS_BY_FIELD).map(([field, { method, capability }]) => [
    method as unknown,
    { field: field as ListName, capability },
  ]),
);

export const isRequest = (message: JsonObject) => message.method !== undefined && message.id != null;
export const isHandshake = (method: unknown) => method === 'initialize' || method === 'server/discover';
