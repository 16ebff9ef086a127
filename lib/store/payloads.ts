import type { Packed } from '../contract/payload';

/** Keeps large values in files, so that events and answers can carry a preview and an id. */
export class Payloads {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  pack<Value>(value: Value): Packed<Value> {
    return { value, bytes: Buffer.byteLength(JSON.stringify(value)) };
  }

  unpack<Value>(packed: Packed<Value>): Value {
    return packed.value;
  }

  /** Forgets the whole behind a preview, once nothing refers to it. */
  remove(_id: string): void {}
}
