import { guardedRoute, readBody } from '@/app/api/guarded-route';

export const POST = guardedRoute<{ area: string; action: string }>(async ({ workspace, request, params }) =>
  workspace.runPageAction(params.area, params.action, await readBody(request), request.signal),
);
