import { closeSync, fstatSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { textStart } from '../../contract/values/shorten';

/** Long enough for the result that the text carries to reach the page first. */
const WRITE_AFTER_MS = 1000;
const CHARACTERS_IN_A_TURN = 1_000_000;

/** A text that moves from memory to a file without a name, so that even a crash leaves nothing behind. */
export class ScratchText {
  #content: string | number;
  readonly #timer: NodeJS.Timeout;

  constructor(text: string, newFile: () => string) {
    this.#content = text;
    this.#timer = setTimeout(() => void this.#write(newFile), WRITE_AFTER_MS).unref();
  }

  read(): string {
    if (typeof this.#content === 'string') return this.#content;
    const bytes = Buffer.allocUnsafe(fstatSync(this.#content).size);
    return bytes.toString('utf8', 0, readSync(this.#content, bytes, { position: 0 }));
  }

  release(): void {
    clearTimeout(this.#timer);
    if (typeof this.#content === 'number') closeSync(this.#content);
    this.#content = '';
  }

  async #write(newFile: () => string): Promise<void> {
    let descriptor: number | undefined;
    try {
      const file = newFile();
      descriptor = openSync(file, 'wx+', 0o600);
      rmSync(file);
      // A text that is released meanwhile is empty.
      for (let written = 0; written < this.read().length; await nextTurn()) {
        const piece = textStart(this.read().slice(written), CHARACTERS_IN_A_TURN);
        writeFileSync(descriptor, piece);
        written += piece.length;
      }
      if (this.#content === '') closeSync(descriptor);
      else this.#content = descriptor;
    } catch {
      // On a full disk the text stays in memory, where its holder's budget still bounds it.
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}
