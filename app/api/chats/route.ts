import { guardedRoute, readBody } from '@/app/api/guarded-route';
import { settingsChange } from '@/lib/contract/actions/chat';
import { validate } from '@/lib/contract/validate';

export const POST = guardedRoute(async ({ workspace, request }) => {
  const { id } = workspace.agent.create(validate(settingsChange, await readBody(request)));
  return { id };
});
