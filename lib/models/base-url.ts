import type { WireFormat } from '../contract/model-settings';

const LOCAL_HOST = /^(?:localhost|\d+(?:\.\d+){3}|\[[\d:a-f]+\])(?:[:/]|$)/i;

/** The base URL that the SDK expects, from one as people paste it: without a scheme, or with the endpoint's path. */
export function normalBaseUrl(typed: string, format: WireFormat): string | undefined {
  const plain = typed.normalize('NFKC').trim();
  const withScheme = plain.includes('://') ? plain : `${LOCAL_HOST.test(plain) ? 'http' : 'https'}://${plain}`;
  if (!URL.canParse(withScheme)) return undefined;
  const url = new URL(withScheme);
  if (!/^https?:$/.test(url.protocol) || url.username || url.password || url.search) return undefined;
  const path = url.pathname.replace(/\/+$/, '');
  if (format === 'anthropic') return url.origin + path.replace(/\/v1(?:\/messages)?$/, '');
  return url.origin + (path.replace(/\/chat\/completions$/, '') || '/v1');
}
