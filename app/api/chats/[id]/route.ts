import { guardedRoute } from '@/app/api/guarded-route';

export const GET = guardedRoute<{ id: string }>(({ workspace: { agent, masker }, params: { id } }) =>
  masker.mask({ ...agent.get(id), events: agent.context.chats.events.after(id, 0) }),
);
