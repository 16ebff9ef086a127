import { navigate } from '../client/address';

export function showList(): void {
  navigate({ view: 'tests' });
}
