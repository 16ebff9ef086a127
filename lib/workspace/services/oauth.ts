import type { Service } from '../../contract/action';
import type { oauthActions } from '../../contract/actions/oauth';
import type { Workspace } from '../workspace';

export function oauthService({ hub }: Workspace): Service<typeof oauthActions> {
  return {
    state: ({ server }) => hub.authorizations.flow(server)?.state() ?? null,
    signOut: ({ server }) => hub.authorizations.signOut(server),
  };
}
