import { guardedRoute } from '@/app/api/guarded-route';

export const GET = guardedRoute(({ workspace: { hub, masker } }) => ({
  servers: masker.mask(hub.connections().map((connection) => connection.summary())),
}));
