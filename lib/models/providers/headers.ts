import { PlugboardError } from '../../contract/errors';
import type { ProviderHeader } from '../../contract/models/settings';
import { isHeaderName } from '../../contract/servers/http';
import type { Secrets } from '../../secrets/secrets';
import { messages } from '../messages';
import type { Provider } from './providers';

/** A provider's extra headers. An empty value takes out a header that would be sent otherwise. */
export type ExtraHeaders = Record<string, string>;

const SET_BY_THE_CONNECTION =
  /^(?:host|connection|upgrade|expect|keep-alive|transfer-encoding|content-(?:length|type))$/i;

/** These headers with the provider's key and its extra ones. */
export function requestHeaders(
  { format, baseUrl, apiKey, headers: extra = {} }: Provider,
  usual: [string, string][] = [],
) {
  const headers = new Headers(usual);
  if (apiKey) headers.set('authorization', `Bearer ${apiKey}`);
  // Servers that copy Anthropic's API read the key from one header or the other.
  if (apiKey && format === 'anthropic' && baseUrl !== 'https://api.anthropic.com') headers.set('x-api-key', apiKey);
  for (const [name, value] of Object.entries(extra)) {
    if (value) headers.set(name, value);
    else headers.delete(name);
  }
  return headers;
}

/** The headers of a draft. `kept` are the present ones, for those that the draft gives no value. */
export function headersFromDraft(draft: ProviderHeader[], kept: ExtraHeaders = {}): ExtraHeaders {
  const seen = new Set<string>();
  const entries = draft.flatMap((header) => {
    const name = header.name.trim().replace(/[:：]$/, '');
    if (!name && !header.value?.trim()) return [];
    if (!isHeaderName(name) || SET_BY_THE_CONNECTION.test(name) || seen.has(name.toLowerCase())) {
      throw new PlugboardError('bad_request', messages.badHeaderName(name));
    }
    seen.add(name.toLowerCase());
    const value = header.value?.trim() ?? (Object.hasOwn(kept, name) ? kept[name] : undefined);
    if (value === undefined) throw new PlugboardError('bad_request', messages.headerStaysBehind(name));
    if (/[^ -~]/.test(value)) throw new PlugboardError('bad_request', messages.badHeaderValue(name));
    return [[name, value]];
  });
  return Object.fromEntries(entries);
}

export function headersForPage(headers: ExtraHeaders = {}, secrets: Secrets): ProviderHeader[] {
  return Object.entries(headers).map(([name, value]) =>
    secrets.inSetting(value, name).length > 0 ? { name } : { name, value },
  );
}

export function learnHeaders(headers: ExtraHeaders = {}, secrets: Secrets, lasting: boolean): void {
  for (const [name, text] of Object.entries(headers)) {
    for (const { value } of secrets.inSetting(text, name)) secrets.learn(value, name, lasting);
  }
}
