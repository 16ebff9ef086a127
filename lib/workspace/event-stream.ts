import { setTimeout as pause } from 'node:timers/promises';
import { stringifyJson } from '../contract/json';
import type { StreamMessage, Topic } from '../contract/stream';
import type { AgentWorkspace } from './agent-workspace';

/** The least time between two batches: about a frame. */
const BATCH_MS = 16;

export interface StreamRequest {
  chatIds: string[];
  lastEventId?: string;
  signal: AbortSignal;
}

/**
 * The body of `GET /api/events`. Nothing queues up for a slow reader: it is owed only a set of topics, and the next
 * batch is put together when it asks for more.
 */
export async function* eventStream(workspace: AgentWorkspace, { signal }: StreamRequest): AsyncGenerator<string> {
  const changed = new Set<Topic>();
  let wake = () => {};
  const unsubscribe = workspace.store.changes.subscribe((topic) => {
    changed.add(topic);
    wake();
  });
  signal.addEventListener('abort', () => {
    unsubscribe();
    wake();
  });

  // Next sends no headers before the first chunk.
  yield ': open\n\n';
  while (!signal.aborted) {
    if (changed.size === 0) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
      continue;
    }
    const message: StreamMessage = { type: 'changed', topics: [...changed] };
    changed.clear();
    yield `data: ${stringifyJson(workspace.masker.mask(message))}\n\n`;
    await pause(BATCH_MS);
  }
}
