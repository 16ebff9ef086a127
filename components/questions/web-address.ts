import { isLoopback } from '@/lib/contract/servers/http';
import type { Text } from '@/lib/contract/text';
import { messages } from './messages';

export interface WebAddress {
  /** As the browser will open it, so that look-alike letters show as `xn--`. */
  href: string;
  host: string;
  warnings: Text[];
}

/** Undefined for anything but an http(s) address. */
export function readWebAddress(text: string): WebAddress | undefined {
  if (!URL.canParse(text)) return undefined;
  const { href, host, hostname, protocol, username, password } = new URL(text);
  if (protocol !== 'https:' && protocol !== 'http:') return undefined;
  const warnings: Text[] = [];
  if (username || password) warnings.push(messages.nameBeforeHost(host));
  if (/(?:^|\.)xn--/.test(hostname)) warnings.push(messages.lookAlikeHost);
  if (protocol === 'http:' && !isLoopback(hostname)) warnings.push(messages.notEncrypted);
  return { href, host, warnings };
}
