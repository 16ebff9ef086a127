import type { Packed } from '@/lib/contract/payload';
import { api } from '../client/api';

/** A large value comes as a preview, which must never be edited, copied or sent in its place. */
export async function wholeValue({ id, value }: Packed): Promise<unknown> {
  return id === undefined ? value : api('payloads/value', { id });
}
