import { existsSync, unwatchFile, watchFile } from 'node:fs';

/** Many files are looked at less often, so that following them stays cheap. */
const INTERVAL_MS = { least: 150, forEachFile: 1.5 };
/** Editors empty or remove a file on their way to saving it. */
const SETTLE_MS = 60;

/**
 * Follows a few files by path. Polling, unlike the system's events, also sees a file whose folder does not exist
 * yet, the target of a link, and files on a network drive or in a container's mount.
 */
export class FileWatch {
  readonly #onChange: () => void;
  readonly #goneMs: number;
  #files = new Set<string>();
  #present: string[] = [];
  #goneSince?: number;
  #timer?: NodeJS.Timeout;

  /** A file that is removed counts as changed only once it has been gone for `goneMs`. */
  constructor(onChange: () => void, goneMs = 0) {
    this.#goneMs = goneMs;
    this.#onChange = onChange;
  }

  follow(paths: string[]): void {
    const wanted = new Set(paths);
    const interval = Math.max(INTERVAL_MS.least, Math.round(INTERVAL_MS.forEachFile * wanted.size));
    for (const file of this.#files) if (!wanted.has(file)) unwatchFile(file, this.#changed);
    for (const file of wanted) {
      if (this.#files.has(file)) continue;
      watchFile(file, { interval, persistent: false }, this.#changed);
      // It may change between the caller's reading and the first poll.
      this.#changed();
    }
    this.#files = wanted;
    this.#present = paths.filter((file) => existsSync(file));
  }

  close(): void {
    this.follow([]);
    clearTimeout(this.#timer);
  }

  readonly #changed = (): void => {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#settled(), SETTLE_MS).unref();
  };

  #settled(): void {
    const isOneGone = this.#present.some((file) => !existsSync(file));
    this.#goneSince = isOneGone ? (this.#goneSince ?? performance.now()) : undefined;
    if (this.#goneSince !== undefined && performance.now() - this.#goneSince < this.#goneMs) {
      this.#changed();
      return;
    }
    this.#goneSince = undefined;
    this.#present = [...this.#files].filter((file) => existsSync(file));
    this.#onChange();
  }
}
