import { guardedRoute, textOf } from '@/app/api/guarded-route';
import { refuseLargeTrace } from '@/lib/contract/recordings';

/** Stores the exported trace in the body, which is read as it arrives, and lists the recordings that it made. */
export const POST = guardedRoute(async ({ workspace, request }) => {
  const imported = await (await workspace.recordings()).import(textOf(request, refuseLargeTrace));
  workspace.store.changes.publish('recordings');
  return workspace.secrets.mask(imported);
});
