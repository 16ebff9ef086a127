import type { ConfigView } from '@/lib/contract/config';
import { useQuery } from '../client/queries';

export function useConfig(): ConfigView | undefined {
  return useQuery('config/view', {}).data;
}

export function fileName(path: string): string {
  return path.replace(/^.*[\\/]/, '');
}
