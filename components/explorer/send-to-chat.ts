import type { ItemRef } from '@/lib/contract/explorer';
import { navigate } from '../client/address';

export function sendToChat(_item: ItemRef, _filled: unknown): void {
  navigate({ view: 'chat' });
}
