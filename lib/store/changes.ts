import type { Topic } from '../contract/stream';

/** Says that something changed, not how: whoever cares reads it again. */
export class Changes {
  readonly #listeners = new Set<(topic: Topic) => void>();

  publish(topic: Topic): void {
    for (const listener of this.#listeners) listener(topic);
  }

  subscribe(listener: (topic: Topic) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
