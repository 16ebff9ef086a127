import { createHmac } from 'node:crypto';
import { PlugboardError } from '../contract/errors';
import type { Collection } from '../store/documents';
import type { Store } from '../store/open-store';
import { type Fingerprint, FingerprintSearch, fingerprintOf } from './fingerprints';
import { AUTHORIZATION_SCHEME, isOrdinary } from './names-and-shapes';
import { eachString, findCredentials, findInSetting, inOrder, mapStrings, replaceSpans, type Span } from './scan';
import { piecesOf, replaceFound, spellingsOf, withPlainEscapes } from './spellings';

export const MASK = /••••[0-9a-f]{8}/g;
const MASK_OR_PART = /(?<!•)(•{1,4})(?!•)([0-9a-f]{0,8})/g;
const SHORTEST_SEARCHED = 6;
const REMEMBERED_DIGESTS = 5000;

/** What the person has said of single values, by `idOf`: secret, or not. */
export type Marks = ReadonlyMap<string, boolean>;

/** The value in `--flag=value` or `Bearer value`, or else the whole text. */
export function valueOfSetting(text: string, name = ''): Span {
  const lead = /^--?([\w.-]+)=/.exec(text) ?? AUTHORIZATION_SCHEME.exec(text);
  const start = lead?.[0].length ?? 0;
  return { start, value: text.slice(start), name: lead?.[1] ?? (name || 'secret') };
}

/** Stands for a value without giving it away. */
export const digestOf = (key: string, value: string) =>
  createHmac('sha256', key).update(value).digest('hex').slice(0, 32);

export const maskOfDigest = (digest: string) => `••••${digest.slice(0, 8)}`;

/** The fingerprints of each piece and spelling of a secret, by their digests. Ordinary words count only if `isMarked`. */
export function fingerprintsOf(secret: string, name: string, idOf: (value: string) => string, isMarked = false) {
  const of = idOf(secret);
  const pieces = piecesOf(secret);
  const about = (spelling: string) => ({ name, of, ...(!pieces.includes(spelling) && { isEncoded: true as const }) });
  return pieces
    .filter((piece) => !isOrdinary(piece) || (piece.length >= SHORTEST_SEARCHED && isMarked))
    .flatMap(spellingsOf)
    .map((spelling): [string, Fingerprint] => [idOf(spelling), fingerprintOf(spelling, idOf, about(spelling))]);
}

/**
 * The project's known secrets: model keys, OAuth tokens and the credentials in its settings. They are kept as
 * fingerprints, which every process of the project shares and which stay when the secret itself is forgotten.
 */
export class Secrets {
  readonly #key: string;
  readonly #store: Pick<Store, 'database' | 'changes'>;
  readonly #storedFingerprints: Collection<Fingerprint>;
  readonly #storedMarks: Collection<boolean>;
  readonly #fingerprints = new Map<string, Fingerprint>();
  readonly #digests = new Map<string, string>();
  /** Whether each value that this process has learnt is stored too. */
  readonly #learnt = new Map<string, boolean>();
  #marks = new Map<string, boolean>();
  #search?: FingerprintSearch;
  #version: unknown;

  /** `key` keeps masks the same across restarts, and keeps a mask from confirming a guess at its secret. */
  constructor(key: string, store: Pick<Store, 'database' | 'documents' | 'changes'>) {
    this.#key = key;
    this.#store = store;
    this.#storedFingerprints = store.documents.collection('known-secrets');
    this.#storedMarks = store.documents.collection('secret-marks');
    this.#catchUp();
  }

  idOf = (value: string): string => {
    const known = this.#digests.get(value);
    if (known) return known;
    const digest = digestOf(this.#key, value);
    if (this.#digests.size === REMEMBERED_DIGESTS) this.#digests.clear();
    // A slice would keep the whole text that it came from alive.
    this.#digests.set(structuredClone(value), digest);
    return digest;
  };

  maskOf = (value: string): string => maskOfDigest(this.idOf(value));

  /**
   * Masks this value from now on wherever it appears, unless it is so ordinary that this would garble other text. One
   * that is not `lasting`, such as a value from a config that nobody has trusted yet, is forgotten with this process.
   */
  learn(secret: string | undefined, name: string, lasting = true): void {
    if (!secret || this.#learnt.get(secret) === true || this.#learnt.get(secret) === lasting) return;
    const wasLearnt = this.#learnt.has(secret);
    this.#learnt.set(secret, lasting);
    for (const [digest, fingerprint] of fingerprintsOf(secret, name, this.idOf, this.markOf(secret))) {
      if (wasLearnt || !this.#fingerprints.has(digest)) this.#add(digest, fingerprint, lasting);
    }
  }

  /** Masks secrets from now on that only another process has seen, such as a tap. */
  adopt(fingerprints: [digest: string, Fingerprint][]): void {
    for (const [digest, fingerprint] of fingerprints) {
      if (!this.#fingerprints.has(digest)) this.#add(digest, fingerprint, true);
    }
  }

  #add(digest: string, fingerprint: Fingerprint, lasting: boolean): void {
    this.#fingerprints.set(digest, fingerprint);
    this.#search = undefined;
    if (lasting) despiteTheStore(() => this.#storedFingerprints.set(digest, fingerprint));
  }

  /** Keeps what the person has said of values. It holds wherever in the project's settings they stand. */
  mark(marks: Marks): void {
    for (const [id, isSecret] of marks) {
      this.#storedMarks.set(id, isSecret);
      this.#marks.set(id, isSecret);
    }
    this.#learnt.clear();
    this.#search = undefined;
    if (marks.size > 0) this.#store.changes.publish('config');
  }

  /** What the person has said of a value, if anything. */
  markOf(value: string, pending?: Marks): boolean | undefined {
    if (this.#marks.size + (pending?.size ?? 0) === 0) return undefined;
    return pending?.get(this.idOf(value)) ?? this.#marks.get(this.idOf(value));
  }

  /** The secrets in a setting, going by its name, its shape, the known secrets and the person's word. */
  inSetting(text: string, name?: string, pending?: Marks): Span[] {
    const whole = valueOfSetting(text, name);
    if (this.markOf(whole.value, pending)) return [whole];
    const found = inOrder([...findInSetting(text, name), ...this.find(text)]);
    return found.filter(({ value }) => this.markOf(value, pending) !== false);
  }

  /** The variable or header that a mask's secret came from, if it is known. */
  nameOf(mask: string): string | undefined {
    return this.#behind(mask)?.name;
  }

  /** Whether this text, or the one behind this mask, is a known secret in an encoded form. */
  isEncoded(text: string): boolean {
    return (this.#fingerprints.get(this.idOf(text)) ?? this.#behind(text))?.isEncoded === true;
  }

  #behind(mask: string): Fingerprint | undefined {
    if (!mask.startsWith('••••')) return undefined;
    for (const [digest, fingerprint] of this.#fingerprints) if (maskOfDigest(digest) === mask) return fingerprint;
    return undefined;
  }

  /** The known secrets in a text. */
  find = (text: string): Span[] => (text.length < SHORTEST_SEARCHED ? [] : this.#searcher().find(text));

  /** A text or any JSON value, for people to read: each known secret in it is a mask. */
  mask = <Value>(value: Value): Value => {
    this.#catchUp();
    if (this.#fingerprints.size === 0) return value;
    return mapStrings(value, (text) => replaceFound(text, this.find, this.#maskOfSpan));
  };

  /** Whether a text holds a known secret, or already a mask. */
  isIn(text: string): boolean {
    return this.mask(text).search(MASK) >= 0;
  }

  /** Like `mask`, for a terminal, where no click can uncover a possible credential, so that it is a mask too. */
  maskForTerminal<Value>(value: Value): Value {
    return mapStrings(this.mask(value), (text, name) =>
      replaceSpans(text, findCredentials(text, name), this.#maskOfSpan),
    );
  }

  /** How much of the end of a growing text must wait, so that no secret is split between two pieces of it. */
  unfinishedLength(text: string): number {
    return this.#searcher().unfinishedLength(text);
  }

  /** The value with the real secret in place of each mask whose secret stands in one of `origins`. Other masks stay. */
  restore<Value>(value: Value, ...origins: (() => unknown)[]): Value {
    const secrets = new Map<string, string>();
    const secretFor = (mask: string) => {
      while (!secrets.has(mask) && origins.length > 0) this.#gather(origins.shift()?.(), secrets);
      return secrets.get(mask) ?? mask;
    };
    return mapStrings(value, (text) => text.replace(MASK, secretFor));
  }

  /** Throws if a mask, or what is left of one after an edit, is about to be sent or saved in place of its secret. */
  refuseMasks(value: unknown): void {
    eachString(value, (text) => {
      if (!text.includes('•')) return;
      for (const { 0: found, 1: dots = '', 2: digits = '', index } of text.matchAll(MASK_OR_PART)) {
        const isWhole = dots.length + digits.length === 12;
        const endsText = dots.length === 4 && index + found.length === text.length;
        if (isWhole || this.#isPartOfMask(digits, endsText)) throw maskRefused(found);
      }
    });
  }

  /** Rows of dots are common in data, as in `•••• 4242`, so a part counts only if it fits a mask that exists. */
  #isPartOfMask(digits: string, endsText: boolean): boolean {
    const masks = [...this.#fingerprints.keys()].map((digest) => digest.slice(0, 8));
    if (digits.length >= 4 && masks.some((mask) => mask.includes(digits.slice(0, 4)))) return true;
    if (digits.length >= 3 && masks.some((mask) => mask.startsWith(digits.slice(0, 3)))) return true;
    return endsText && masks.some((mask) => mask.startsWith(digits));
  }

  #maskOfSpan = ({ value }: Span) => this.maskOf(value);

  #gather(origin: unknown, secrets: Map<string, string>): void {
    eachString(origin, (text) => {
      for (const { value } of [text, withPlainEscapes(text)].flatMap((form) => this.find(form))) {
        // A secret that was shown as part of JSON text comes back in that spelling.
        for (const spelling of spellingsOf(value)) secrets.set(this.maskOf(spelling), spelling);
      }
    });
  }

  #searcher(): FingerprintSearch {
    this.#search ??= new FingerprintSearch(
      new Map([...this.#fingerprints].filter(([, { of }]) => this.#marks.get(of) !== false)),
      this.idOf,
    );
    return this.#search;
  }

  /** Another process, such as a command with other variables, may have stored secrets of its own. */
  #catchUp(): void {
    despiteTheStore(() => {
      const version = this.#store.database.dataVersion();
      if (version === this.#version) return;
      this.#version = version;
      for (const [digest, fingerprint] of this.#storedFingerprints.entries())
        this.#fingerprints.set(digest, fingerprint);
      this.#marks = new Map(this.#storedMarks.entries());
      this.#search = undefined;
    });
  }
}

/** Masking goes on from memory when the disk is full or the database damaged. Other work reports those. */
function despiteTheStore(work: () => void): void {
  try {
    work();
  } catch {}
}

function maskRefused(mask: string): PlugboardError {
  return new PlugboardError('bad_request', {
    en: `${mask} is a secret's mask, or part of one, and Plugboard will not pass it on as a value. Type the real value in its place.`,
    zh: `${mask} 是密钥的掩码（或其一部分），Plugboard 不会把它当作值传出去。请在该处输入真实的值。`,
  });
}
