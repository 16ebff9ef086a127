import { type NextRequest, NextResponse } from 'next/server';
import { hasLocalHost } from '@/app/api/guard';
import { APP_PATH } from '@/lib/contract/apps';

function contentSecurityPolicy(nonce: string): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "media-src 'self' data: blob:",
    // Apps' views get their port only when the first one is shown, which is after this policy is sent.
    `frame-src http://127.0.0.1:*${APP_PATH}`,
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

export function proxy(request: NextRequest): Response {
  if (!hasLocalHost(request)) return new Response('Open Plugboard at 127.0.0.1 or localhost.', { status: 403 });
  const policy = contentSecurityPolicy(btoa(crypto.randomUUID()));
  // Next reads the nonce for its own scripts from the request's policy.
  const headers = new Headers(request.headers);
  headers.set('content-security-policy', policy);
  const response = NextResponse.next({ request: { headers } });
  response.headers.set('content-security-policy', policy);
  response.headers.set('referrer-policy', 'no-referrer');
  response.headers.set('x-content-type-options', 'nosniff');
  return response;
}

// Never /api: behind a proxy, Next silently cuts request bodies at 10 MiB.
export const config = { matcher: '/((?!api/|_next/static/).*)' };
