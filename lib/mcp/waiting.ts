import { setImmediate as nextTurn } from 'node:timers/promises';

/** The longest delay that a timer takes. */
export const FOREVER_MS = 2 ** 31 - 1;

/** The promise's value, or undefined if it takes longer than this. */
export function within<Value>(ms: number, promise: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Stops waiting when the signal aborts, and rejects with its reason. */
export function unlessAborted<Value>(promise: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Half a second, doubling up to half a minute. */
export function backoffMs(failures: number): number {
  return Math.min(500 * 2 ** failures, 30_000);
}

/**
 * A time limit on a server's silence. After the machine has slept, timers fire before anything is read, so one that
 * fires late first gives the server that much longer: its reply may be waiting.
 */
export class Deadline {
  readonly #ms: number;
  readonly #timer: NodeJS.Timeout;
  #dueAt: number;
  #grace?: NodeJS.Timeout;

  constructor(ms: number, onPassed: () => void) {
    this.#ms = Math.min(ms, FOREVER_MS);
    this.#dueAt = performance.now() + this.#ms;
    this.#timer = setTimeout(() => {
      this.#grace = setTimeout(onPassed, Math.min(Math.max(performance.now() - this.#dueAt, 0), this.#ms));
    }, this.#ms);
  }

  restart(): void {
    clearTimeout(this.#grace);
    this.#dueAt = performance.now() + this.#ms;
    this.#timer.refresh();
  }

  clear(): void {
    clearTimeout(this.#grace);
    clearTimeout(this.#timer);
  }
}

/** A request needs several turns of the event loop, and waits for a slice of each long job in every one. */
const SLICE_MS = 8;
/** One for the process, so that jobs which follow one another cannot add their slices up. */
let sliceEnd = 0;

async function nextSlice(): Promise<void> {
  await nextTurn();
  sliceEnd = performance.now() + SLICE_MS;
}

/** Long work awaits this between its steps, which lets the process answer other requests now and then. */
export function pace(): Promise<void> | undefined {
  return performance.now() < sliceEnd ? undefined : nextSlice();
}

/** `map` for a long list, which lets the process answer other requests meanwhile. */
export async function mapInSlices<Item, Value>(
  items: Item[],
  map: (item: Item, index: number) => Value,
): Promise<Value[]> {
  const values: Value[] = [];
  for (const [index, item] of items.entries()) {
    await pace();
    values.push(map(item, index));
  }
  return values;
}

/** Whether two long lists hold the same items in the same order. */
export async function areSameInSlices<Item>(first: Item[], second: Item[], isSame: (a: Item, b: Item) => boolean) {
  if (first.length !== second.length) return false;
  for (const [index, item] of first.entries()) {
    await pace();
    if (!isSame(item, second[index] as Item)) return false;
  }
  return true;
}

/** Each piece of a download is compressed and written by itself, which for a short one costs more than making it. */
const PIECE_CHARACTERS = 50_000;

/** Joins texts that are made one by one into pieces for a download, and lets other requests in between. */
export async function* inPieces(texts: Iterable<string> | AsyncIterable<string>): AsyncGenerator<string> {
  let piece = '';
  for await (const text of texts) {
    piece += text;
    await pace();
    if (piece.length < PIECE_CHARACTERS) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}
