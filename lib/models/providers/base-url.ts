import type { WireFormat } from '../../contract/models/settings';
import { withScheme } from '../../contract/servers/http';

const AZURE_HOST = /\.(?:openai|cognitiveservices|services\.ai)\.azure\.\w+$/;

/** The base URL that the SDK expects, from one as people paste it: without a scheme, or with the endpoint's path. */
export function normalBaseUrl(typed: string, format: WireFormat): string | undefined {
  const address = withScheme(typed.normalize('NFKC').trim());
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  if (!/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  // Azure's portal shows a resource's address with a deployment and a version, or with no path at all.
  if (format === 'responses' && AZURE_HOST.test(url.hostname)) return `${url.origin}/openai/v1`;
  if (url.search) return undefined;
  const path = url.pathname.replace(/\/+$/, '');
  if (format === 'anthropic') return url.origin + path.replace(/\/v1(?:\/messages)?$/, '');
  return url.origin + (path.replace(/\/(?:chat\/completions|responses)$/, '') || '/v1');
}
