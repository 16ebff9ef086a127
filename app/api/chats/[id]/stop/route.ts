import { guardedRoute } from '@/app/api/guarded-route';

export const POST = guardedRoute<{ id: string }>(({ workspace, params }) => {
  workspace.agent.stop(params.id);
  return {};
});
