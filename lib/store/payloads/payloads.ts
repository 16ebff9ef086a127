import { randomUUID } from 'node:crypto';
import { createReadStream, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { PlugboardError } from '../../contract/errors';
import { parseJson, stringifyJson, withinDepth } from '../../contract/values/json';
import { valueAt } from '../../contract/values/path';
import type { Packed, PayloadPart } from '../../contract/values/payload';
import { PagedText } from '../../contract/values/payload-text';
import { writingTo } from '../data-dir';
import { noteGarbage } from './memory';
import { preview } from './preview';
import { ScratchText } from './scratch';

const LARGEST_INLINE_BYTES = 48_000;
/** A text stays in memory while someone reads it, and for this long afterwards. */
const OPEN_MS = 20_000;
const MOST_OPEN_CHARACTERS = 200_000_000;
const ID = /^[\da-f-]{36}$/;

function gone(cause?: unknown): PlugboardError {
  const text = { en: 'The whole of this value is no longer kept.', zh: '此内容的完整数据已不再保留。' };
  return new PlugboardError('not_found', text, { cause });
}

function parseHeld(text: string): unknown {
  try {
    return parseJson(text);
  } catch (cause) {
    const reason = { en: 'This text is not JSON, so it cannot be formatted.', zh: '此文本不是 JSON，无法格式化。' };
    throw new PlugboardError('bad_request', reason, { cause });
  }
}

/** Keeps large values in files, so that events and answers can carry a preview and an id. */
export class Payloads {
  readonly folder: string;
  readonly #held = new Map<string, ScratchText>();
  readonly #open = new Map<string, { text: PagedText; timer: NodeJS.Timeout }>();

  constructor(folder: string) {
    this.folder = folder;
  }

  pack<Value>(value: Value): Packed<Value> {
    const json = Buffer.from(JSON.stringify(value) ?? 'null');
    const bytes = json.length;
    if (bytes <= LARGEST_INLINE_BYTES) return { value, bytes };
    const id = randomUUID();
    writingTo(this.folder, () => {
      try {
        writeFileSync(this.#newFile(id), json, { mode: 0o600 });
      } catch (error) {
        // The part that was written would take the last room on the disk.
        this.remove(id);
        throw error;
      }
    });
    noteGarbage(bytes);
    return { ...preview(value), id, bytes, checksum: crc32(json).toString(16) };
  }

  packResult<Value>(result: Value, flaw: Packed['flaw']): Packed<Value> {
    return { ...this.pack(result), ...(flaw && { flaw }) };
  }

  /** The whole. */
  unpack<Value>(packed: Packed<Value>): Value {
    return packed.id === undefined ? packed.value : (this.read(packed.id) as Value);
  }

  /** The size of a packed value. */
  bytesOf(id: string): number {
    return statSync(this.#file(id)).size;
  }

  /** Keeps a text until it is removed or the process ends, and returns its id. */
  hold(text: string): string {
    const id = randomUUID();
    noteGarbage(text.length);
    this.#held.set(id, new ScratchText(text, () => this.#newFile(id)));
    return id;
  }

  read(id: string): unknown {
    const held = this.#held.get(id);
    if (held) return held.read();
    try {
      const json = readFileSync(this.#file(id), 'utf8');
      noteGarbage(json.length);
      return JSON.parse(json);
    } catch (cause) {
      throw gone(cause);
    }
  }

  /** `read` for a packed value of many megabytes. Other requests are answered up to the moment at which it is parsed. */
  async load(id: string): Promise<unknown> {
    try {
      const json = (await createReadStream(this.#file(id), { encoding: 'utf8' }).toArray()).join('');
      noteGarbage(json.length);
      // The first ends this turn of the event loop, and requests are read during the second.
      await nextTurn();
      await nextTurn();
      return JSON.parse(json);
    } catch (cause) {
      throw gone(cause);
    }
  }

  /** A part as text, for reading page by page. `asShown` gets the whole of it at once. */
  open(part: PayloadPart, asShown: (text: string) => string): PagedText {
    const name = `${part.id} ${JSON.stringify(part.path)} ${Boolean(part.formatted)}`;
    const text = this.#open.get(name)?.text ?? new PagedText(asShown(this.#text(part)));
    this.#close(name);
    let characters = text.text.length;
    for (const [other, open] of [...this.#open].reverse()) {
      characters += open.text.text.length;
      if (characters > MOST_OPEN_CHARACTERS) this.#close(other);
    }
    this.#open.set(name, { text, timer: this.#closeLater(name) });
    return text;
  }

  /** The bytes that a base64 part stands for. */
  decode({ id, path }: PayloadPart): Buffer<ArrayBuffer> {
    return Buffer.from(String(valueAt(this.read(id), path)), 'base64');
  }

  /** Forgets the whole behind a preview, once nothing refers to it. */
  remove(id: string): void {
    for (const name of this.#open.keys()) if (name.startsWith(id)) this.#close(name);
    this.#held.get(id)?.release();
    if (!this.#held.delete(id)) rmSync(this.#file(id), { force: true });
  }

  #text({ id, path, formatted }: PayloadPart): string {
    const found = valueAt(this.read(id), path);
    if (found === undefined) throw gone();
    if (typeof found === 'string' && !formatted) return found;
    return stringifyJson(typeof found === 'string' ? withinDepth(parseHeld(found)) : found, 2);
  }

  #closeLater(name: string): NodeJS.Timeout {
    return setTimeout(() => {
      noteGarbage(this.#open.get(name)?.text.text.length ?? 0);
      this.#close(name);
    }, OPEN_MS).unref();
  }

  #close(name: string): void {
    clearTimeout(this.#open.get(name)?.timer);
    this.#open.delete(name);
  }

  #file(id: string): string {
    if (!ID.test(id)) throw gone();
    return join(this.folder, `${id}.json`);
  }

  #newFile(id: string): string {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    return this.#file(id);
  }
}
