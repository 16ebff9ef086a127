import { statSync } from 'node:fs';
import { relative } from 'node:path';
import { FileWatch } from '../config/file-watch';
import { isInside } from '../config/paths';
import { errorInfo } from '../contract/errors';
import { type Command, sourcesOf } from './source-files';

/** A server may write such a file itself, though it imports it. */
export const isDataFile = (file: string) => file.endsWith('.json');

/** Undefined for a file that is not there. */
function stampOf(file: string): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? `${stats.mtimeMs} ${stats.size}` : undefined;
  } catch {
    return undefined;
  }
}

/** Follows one server's source files, for the page and for the tap. Other files beside them, such as its data, are no change. */
export class SourceWatch {
  readonly launch: Command;
  readonly #onChange: (files: string[]) => void;
  readonly #watch = new FileWatch(() => this.look());
  #stamps?: Map<string, string | undefined>;
  #isClosed = false;

  constructor(launch: Command, onChange: (files: string[]) => void) {
    this.launch = launch;
    this.#onChange = onChange;
    this.look();
  }

  /** The watched files that exist. */
  get names(): string[] {
    return [...(this.#stamps ?? [])].flatMap(([file, stamp]) => (stamp ? this.nameOf(file) : []));
  }

  /** A path from the server's folder, unless the file lies outside it. */
  nameOf(file: string): string {
    return isInside(this.launch.cwd, file) ? relative(this.launch.cwd, file) : file;
  }

  close(): void {
    this.#isClosed = true;
    this.#watch.close();
  }

  /** The same as `look`, but cheap enough for every request, as it reads no file unless one has changed. */
  check(): void {
    if ([...(this.#stamps ?? [])].some(([file, stamp]) => stampOf(file) !== stamp)) this.look();
  }

  /** Reports what has changed, without waiting for the next poll. */
  look(): void {
    if (this.#isClosed) return;
    const before = this.#stamps;
    try {
      const { files, folders } = sourcesOf(this.launch);
      this.#stamps = new Map(files.map((file) => [file, stampOf(file)]));
      this.#watch.follow([...files, ...folders]);
    } catch (error) {
      console.error(`The source of a server cannot be watched: ${errorInfo(error).message}`);
    }
    if (!before) return;
    const known = new Set([...(this.#stamps?.keys() ?? []), ...before.keys()]);
    const changed = [...known].filter((file) => before.get(file) !== this.#stamps?.get(file));
    if (changed.length > 0) this.#onChange(changed);
  }
}
