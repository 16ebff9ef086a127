import { createFetch } from '../config/network';
import type { HubOptions } from './context';

/** Loads what a first connection needs, which would otherwise be half of its time. Starts no server. */
export async function warmUp({ env, origin }: HubOptions): Promise<void> {
  await Promise.all([import('./live-server'), import('./remote/connect'), import('./oauth/flow')]);
  // The HTTP client compiles its parser on the first request.
  await (await createFetch(env)(`${origin}/icon.svg`)).text();
}
