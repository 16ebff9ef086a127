import { EventSourceParserStream } from 'eventsource-parser/stream';
import { parseJson } from '@/lib/contract/json';
import type { StreamMessage } from '@/lib/contract/stream';
import { request } from './api';
import { invalidate } from './queries';
import { signal } from './signal';

const RETRY_MS = 1000;

/** False while Plugboard cannot be reached. */
export const online = signal(true);

async function read(abort: AbortSignal): Promise<void> {
  const { body } = await request('/api/events', { signal: abort });
  const reader = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  online.set(true);
  // Anything may have changed while no stream was open.
  invalidate();
  for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
    invalidate(parseJson<StreamMessage>(next.value.data).topics);
  }
}

async function keepReading(abort: AbortSignal): Promise<void> {
  while (!abort.aborted) {
    await read(abort).catch(() => {});
    if (abort.aborted) return;
    online.set(false);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Holds the page's one event stream while the tab is visible: a browser allows an origin only six connections. */
export function holdStream(): () => void {
  let current = new AbortController();
  const restart = () => {
    current.abort();
    current = new AbortController();
    if (!document.hidden) void keepReading(current.signal);
  };
  restart();
  document.addEventListener('visibilitychange', restart);
  return () => {
    document.removeEventListener('visibilitychange', restart);
    current.abort();
  };
}
