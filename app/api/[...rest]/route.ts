import { guardedRoute } from '@/app/api/guarded-route';
import { PlugboardError } from '@/lib/contract/errors';

/** A script that mistypes a path gets the guard and an error that it can read, not a web page. */
const unknownRoute = guardedRoute(({ request }) => {
  const { pathname } = new URL(request.url);
  throw new PlugboardError('not_found', { en: `There is no route ${pathname}.`, zh: `没有 ${pathname} 这个接口。` });
});

export { unknownRoute as GET, unknownRoute as POST };
