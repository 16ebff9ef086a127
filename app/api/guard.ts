import { createHash, timingSafeEqual } from 'node:crypto';
import { PlugboardError } from '@/lib/contract/errors';

const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost)(?::\d+)?$/i;

/** False for a name that merely resolves to this machine, as in DNS rebinding. */
export function hasLocalHost(request: Request): boolean {
  return LOOPBACK_HOST.test(request.headers.get('host') ?? '');
}

function sameSecret(given: string, expected: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

/** Whoever passes this can start programs, so every API route goes through it. */
export function guard(request: Request, token: string): void {
  const origin = request.headers.get('origin');
  if (!hasLocalHost(request) || (origin !== null && origin !== `http://${request.headers.get('host')}`)) {
    throw new PlugboardError('forbidden', {
      en: 'Plugboard answers only its own page, at 127.0.0.1 or localhost.',
      zh: 'Plugboard 只响应位于 127.0.0.1 或 localhost 的自有页面。',
    });
  }
  const given = /^Bearer +(.+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
  if (!given || !sameSecret(given, token)) {
    throw new PlugboardError('unauthorized', {
      en: 'Send the token that Plugboard printed at start, as "Authorization: Bearer TOKEN".',
      zh: '请以 "Authorization: Bearer TOKEN" 的形式发送 Plugboard 启动时打印的令牌。',
    });
  }
}
