import { unwatchFile, watchFile } from 'node:fs';

const INTERVAL_MS = 150;
/** Editors empty or remove a file on their way to saving it. */
const SETTLE_MS = 60;

/**
 * Follows a few files by path. Polling, unlike the system's events, also sees a file whose folder does not exist
 * yet, the target of a link, and files on a network drive or in a container's mount.
 */
export class FileWatch {
  readonly #onChange: () => void;
  #files = new Set<string>();
  #timer?: NodeJS.Timeout;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  follow(paths: string[]): void {
    const wanted = new Set(paths);
    for (const file of this.#files) if (!wanted.has(file)) unwatchFile(file, this.#changed);
    for (const file of wanted) {
      if (this.#files.has(file)) continue;
      watchFile(file, { interval: INTERVAL_MS, persistent: false }, this.#changed);
      // It may change between the caller's reading and the first poll.
      this.#changed();
    }
    this.#files = wanted;
  }

  close(): void {
    this.follow([]);
    clearTimeout(this.#timer);
  }

  readonly #changed = (): void => {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#onChange, SETTLE_MS).unref();
  };
}
