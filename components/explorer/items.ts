import type { Item, ItemKind, ItemRef } from '@/lib/contract/explorer';
import type { Address } from '../client/address';
import { useQuery } from '../client/queries';

/** Everything that the connected servers offer, kept fresh. Undefined while it loads, or when it is not `wanted`. */
export function useItems(wanted = true): Item[] | undefined {
  return useQuery('explorer/index', wanted ? {} : null, { topics: ['explorer:index'] }).data;
}

export function addressOf({ kind, server, name }: ItemRef): Address {
  return { view: 'explore', server, [kind satisfies ItemKind]: name };
}
