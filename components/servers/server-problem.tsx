import type { ServerSummary } from '@/lib/contract/servers';

/** Why a server is not connected, with the next step: trust it, fill in a variable, sign in, restart. */
export function ServerProblem(_props: { server: ServerSummary }) {
  return null;
}
