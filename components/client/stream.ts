import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { ChatEvent } from '@/lib/contract/chat-events';
import { parseJson } from '@/lib/contract/json';
import { type StreamMessage, streamPath } from '@/lib/contract/stream';
import { request } from './api';
import { invalidate } from './queries';
import { signal } from './signal';
import { token } from './token';

const RETRY_MS = 1000;

/** False while Plugboard cannot be reached. */
export const online = signal(true);

interface Follower {
  /** The last event that it has, from which a new stream resumes. */
  seq: number;
  receive(events: ChatEvent[]): void;
}

const followers = new Map<string, Follower>();
const reopenings = signal(0);

/** Adds a chat's events after `seq` to the stream. Returns a function that stops them. */
export function followChat(chatId: string, seq: number, receive: Follower['receive']): () => void {
  followers.set(chatId, { seq, receive });
  reopenings.set(reopenings.get() + 1);
  return () => followers.delete(chatId);
}

function deliver(message: StreamMessage): void {
  if (message.type === 'changed') {
    invalidate(message.topics);
    return;
  }
  const follower = followers.get(message.chatId);
  if (!follower) return;
  follower.seq = message.events.at(-1)?.seq ?? follower.seq;
  follower.receive(message.events);
}

async function read(abort: AbortSignal): Promise<void> {
  const cursor = new Map([...followers].map(([chatId, { seq }]) => [chatId, seq]));
  const { body } = await request(streamPath(cursor), { signal: abort });
  const reader = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  online.set(true);
  // Anything may have changed while no stream was open.
  invalidate();
  for (let next = await reader?.read(); next?.value && !abort.aborted; next = await reader?.read()) {
    deliver(parseJson<StreamMessage>(next.value.data));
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
export function holdStream(): void {
  let current = new AbortController();
  const restart = () => {
    current.abort();
    current = new AbortController();
    if (!document.hidden && token.get()) void keepReading(current.signal);
  };
  restart();
  document.addEventListener('visibilitychange', restart);
  reopenings.subscribe(restart);
  token.subscribe(restart);
}
