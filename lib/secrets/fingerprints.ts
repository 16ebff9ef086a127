import { literalPattern } from '../contract/values/escape';
import type { Span } from './scan';

const HEAD = 4;
const START = 8;
/** The start of a secret in a text that was cut short, and so ends in an ellipsis or, if it is a name, in a digest. */
const CUT_SHORT = /[^\s"…]{8,4000}?(?=…|\.\.\.|_[\da-f]{8}\b)/y;
/** The same for a secret that has spaces or quotes of its own. */
const PHRASE_CUT_SHORT = /[^\n…]{8,4000}?(?=…|\.\.\.)/y;
/** The same when too little is left to check. */
const CUT_AT_ONCE = /[^\s"…]{4,7}(?=…$)/y;

/** Enough to recognise one spelling of a secret in a text, and too little to give the secret back. */
export interface Fingerprint {
  /** The first four characters, by which a text is searched. */
  head: string;
  length: number;
  /** A short digest of the first eight characters, by which the secret is known before it has ended. */
  start: string;
  /** It has spaces or quotes, which otherwise show where a secret must have ended. */
  isPhrase?: true;
  /** It is not the secret or a piece of it, but a form that one takes in a URL, in JSON text or in a name. */
  isEncoded?: true;
  /** The variable or header that the secret came from. */
  name: string;
  /** The digest of the secret that this is a spelling or a piece of. */
  of: string;
}

type Digest = (text: string) => string;

export function fingerprintOf(
  text: string,
  digest: Digest,
  about: Pick<Fingerprint, 'name' | 'of' | 'isEncoded'>,
): Fingerprint {
  const shape = /[\s"]/.test(text) && { isPhrase: true as const };
  return { head: text.slice(0, HEAD), length: text.length, start: startDigest(text, 0, digest), ...shape, ...about };
}

const startDigest = (text: string, at: number, digest: Digest) => digest(text.slice(at, at + START)).slice(0, 4);

/** Finds secrets in text by their fingerprints, in one pass however many there are. */
export class FingerprintSearch {
  readonly #digest: Digest;
  readonly #byDigest: Map<string, Fingerprint>;
  /** Longest first, with one for each length and start. */
  readonly #byHead = new Map<string, Fingerprint[]>();
  readonly #heads: RegExp;
  readonly #longest: number = 0;

  constructor(fingerprints: Map<string, Fingerprint>, digest: Digest) {
    this.#digest = digest;
    this.#byDigest = fingerprints;
    const distinct = new Map([...fingerprints.values()].map((one) => [`${one.length} ${one.start} ${one.head}`, one]));
    for (const one of [...distinct.values()].sort((a, b) => b.length - a.length)) {
      this.#byHead.set(one.head, [...(this.#byHead.get(one.head) ?? []), one]);
      this.#longest = Math.max(this.#longest, one.length);
    }
    this.#heads = new RegExp([...this.#byHead.keys()].map(literalPattern).join('|') || '(?!)', 'g');
  }

  /** Whole secrets, and the starts of secrets that were cut short. */
  find(text: string): Span[] {
    const spans: Span[] = [];
    for (let at = this.#nextHead(text, 0); at !== -1; ) {
      const span = this.#secretAt(text, at);
      if (span) spans.push(span);
      at = this.#nextHead(text, at + (span?.value.length ?? 1));
    }
    return spans;
  }

  /** How much of the end of this text may be the start of a secret, and so must wait for what follows. */
  unfinishedLength(text: string): number {
    for (let at = this.#nextHead(text, Math.max(0, text.length - this.#longest)); at !== -1; ) {
      const rest = text.length - at;
      const candidates = rest < START ? this.#withHead(text, at) : this.#withStart(text, at);
      if (candidates.some(({ length }) => length > rest)) return rest;
      at = this.#nextHead(text, at + (this.#secretAt(text, at)?.value.length ?? 1));
    }
    const heads = [...this.#byHead.keys()];
    const last = this.find(text.slice(-this.#longest)).at(-1);
    if (last && text.endsWith(last.value)) return 0;
    return [3, 2, 1].find((n) => n <= text.length && heads.some((head) => head.startsWith(text.slice(-n)))) ?? 0;
  }

  #nextHead(text: string, from: number): number {
    this.#heads.lastIndex = from;
    return this.#heads.exec(text)?.index ?? -1;
  }

  #withHead(text: string, at: number): Fingerprint[] {
    return this.#byHead.get(text.slice(at, at + HEAD)) ?? [];
  }

  #withStart(text: string, at: number): Fingerprint[] {
    const start = startDigest(text, at, this.#digest);
    return this.#withHead(text, at).filter((one) => one.length < START || one.start === start);
  }

  #secretAt(text: string, start: number): Span | undefined {
    const candidates = this.#withStart(text, start);
    for (const { length } of candidates) {
      const value = text.slice(start, start + length);
      const found = this.#byDigest.get(this.#digest(value));
      if (found) return { start, value, name: found.name };
    }
    const [longest] = candidates.length > 0 ? candidates : this.#withHead(text, start);
    const isPhrase = candidates.some((one) => one.isPhrase);
    const cut = candidates.length === 0 ? CUT_AT_ONCE : isPhrase ? PHRASE_CUT_SHORT : CUT_SHORT;
    cut.lastIndex = start;
    const value = cut.exec(text)?.[0];
    return longest && value && value.length < longest.length ? { start, value, name: longest.name } : undefined;
  }
}
