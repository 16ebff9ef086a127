import { guardedRoute } from '@/app/api/guarded-route';

export const GET = guardedRoute(({ workspace, request }) => {
  const chunks = workspace.eventStream({
    chatIds: new URL(request.url).searchParams.getAll('chat'),
    lastEventId: request.headers.get('last-event-id') ?? undefined,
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
