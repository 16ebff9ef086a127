import { errorInfo } from '../../contract/errors';
import type { Catalogue, Finding } from '../../contract/servers/servers';
import { isJsonObject, type JsonObject } from '../../contract/values/json';
import { findings } from '../findings';
import { messages } from '../messages';

export type ListName = keyof Catalogue;

export const LISTS = {
  tools: { method: 'tools/list', capability: 'tools', identity: 'name' },
  resources: { method: 'resources/list', capability: 'resources', identity: 'uri' },
  resourceTemplates: { method: 'resources/templates/list', capability: 'resources', identity: 'uriTemplate' },
  prompts: { method: 'prompts/list', capability: 'prompts', identity: 'name' },
} as const;

const MOST_PAGES = 20_000;
const MOST_ITEMS = 200_000;

export interface Listing {
  items: JsonObject[];
  /** The names or URIs of those that were not on the first page. */
  onLaterPages: Set<string>;
  findings: Finding[];
  /** A request failed, so the items may not be all. */
  failed?: boolean;
}

export type FetchPage = (method: string, params?: JsonObject) => Promise<JsonObject>;

/** Every item of a list, once. Whatever goes wrong becomes a finding, and what was read by then is kept. */
export async function fetchList(name: ListName, modern: boolean, fetchPage: FetchPage): Promise<Listing> {
  const { method, identity } = LISTS[name];
  const items = new Map<string, JsonObject>();
  const [cursors, onLaterPages] = [new Set<string>(), new Set<string>()];
  const [found, duplicates]: [Finding[], Finding[]] = [[], []];
  const listing = (more: Finding[]) => ({ items: [...items.values()], onLaterPages, findings: [...more, ...found] });
  let position = 0;
  try {
    for (let cursor: string | undefined; ; ) {
      const { [name]: page, nextCursor } = await fetchPage(method, cursor === undefined ? undefined : { cursor });
      if (!Array.isArray(page)) return listing([findings.listFailed(method, messages.noArray(name))]);
      for (const item of page) {
        position++;
        const id = isJsonObject(item) ? item[identity] : undefined;
        if (typeof id !== 'string' || id === '') found.push(findings.unnamedItem(method, position, identity));
        else if (items.has(id)) duplicates.push(findings.duplicateItem(method, id));
        else {
          items.set(id, item as JsonObject);
          if (cursor !== undefined) onLaterPages.add(id);
        }
      }
      // 2026-07-28 makes an empty cursor a cursor. Older servers end a list with one.
      if (typeof nextCursor !== 'string' || (nextCursor === '' && !modern)) return listing(duplicates);
      if (cursors.has(nextCursor)) return listing([findings.cursorLoop(method)]);
      if (cursors.size >= MOST_PAGES || position >= MOST_ITEMS)
        return listing([findings.listTooLong(method, items.size)]);
      cursor = nextCursor;
      cursors.add(cursor);
    }
  } catch (error) {
    return { ...listing([findings.listFailed(method, errorInfo(error).text)]), failed: true };
  }
}
