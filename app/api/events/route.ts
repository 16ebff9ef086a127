import { guardedRoute } from '@/app/api/guarded-route';

export const GET = guardedRoute(({ workspace, request }) => {
  const query = new URL(request.url).searchParams;
  const chunks = workspace.eventStream({
    chatIds: query.getAll('chat'),
    lastEventId: request.headers.get('last-event-id') ?? query.get('after') ?? undefined,
    signal: request.signal,
  });
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
  return new Response(body, {
    headers: { 'content-type': 'text/event-stream', 'cache-control': 'no-cache, no-transform' },
  });
});
