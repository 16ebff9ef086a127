import { readFileSync } from 'node:fs';
import { rootCertificates } from 'node:tls';
import type { Environment } from './server-spec';

async function loadFetch(env: Environment, caFile: string | undefined): Promise<typeof fetch> {
  const { default: undici } = await import('undici');
  const tls = caFile ? { ca: [...rootCertificates, readFileSync(caFile, 'utf8')] } : {};
  const noProxy = env.no_proxy ?? env.NO_PROXY ?? '';
  const dispatcher = new undici.EnvHttpProxyAgent({
    httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? '',
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? '',
    noProxy: noProxy === '*' ? noProxy : `localhost,127.0.0.1,[::1],${noProxy}`,
    connect: tls,
    requestTls: tls,
    // Callers own their time limits: an event stream or a long call may stay quiet for hours.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  // undici declares its own copies of the fetch types.
  const send = undici.fetch as unknown as (url: RequestInfo | URL, init: object) => Promise<Response>;
  return (url, init) => send(url, { ...init, dispatcher });
}

/** A `fetch` that honours the proxy variables and an extra CA, and that Next's caching wrapper does not touch. */
export function createFetch(env: Environment, caFile?: string): typeof fetch {
  let loading: Promise<typeof fetch> | undefined;
  return async (url, init) => {
    loading ??= loadFetch(env, caFile);
    return (await loading)(url, init);
  };
}
