import { createHmac } from 'node:crypto';
import { PlugboardError } from '../contract/errors';
import { exactDigits } from '../contract/json';
import { literalPattern } from '../contract/payload';
import { replaceJsonSecrets } from './json-secrets';
import { URL_PASSWORD } from './literal-secrets';
import { isPlainKey, isSecretName, looksLikeCredential } from './secret-names';

export const MASK = /••••[0-9a-f]{8}/g;
const URL_PARAMETER = /([?&]([\w.-]{1,60})=)([^\s&#"'\\<>]{1,4000})/g;
const AUTHORIZATION_SCHEME = /^(?:Bearer|Basic|Token|DPoP) +/i;
const VARIABLE_REFERENCE = /\$\{[^}]*\}|\{env:[^}]*\}/;
/** A shorter secret is masked only under its own name: replacing it everywhere would garble ordinary text. */
const SHORTEST_SEARCHED = 6;
/** The same for the passwords that software ships with, which schemas, names and messages cannot do without. */
const STOCK_PASSWORD =
  /^(?:password|secret|postgres(?:ql)?|mongodb|mariadb|rabbitmq|elastic|example|default|changeme)$/i;
const MOST_REMEMBERED = 50_000;
/** A call's credential is searched for only if no ordinary word or sentence could be taken for it. */
const KEY_SHAPED = /^(?=.*[^A-Za-z])[^\s;|&`()<>]{8,4000}$/;
const MOST_FROM_CALLS = 500;

/** Takes a secret's place in a file, where a mask would have no meaning. */
export const ANY_SECRET = '<secret>';
/** The same in an imported chat. */
export const IMPORTED_SECRET = '[masked]';

const isStandIn = (text: string) =>
  text.includes('••••') || text.includes(ANY_SECRET) || text.includes(IMPORTED_SECRET) || VARIABLE_REFERENCE.test(text);

/** A field name of letters alone stays as it is, so that a password such as `status` cannot rename Plugboard's own. */
const mayHoldSecret = (name: string) => name.length >= SHORTEST_SEARCHED && /[^A-Za-z]/.test(name);

interface Changes {
  text(text: string, name: string, isArgument: boolean): string;
  name?(name: string): string;
}

function mapStrings(value: unknown, changes: Changes, name = '', isArgument = false): unknown {
  if (typeof value === 'string') return changes.text(value, name, isArgument);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, changes, name, isArgument));
  if (typeof value !== 'object' || value === null) return value;
  const inside = isArgument || name === 'arguments';
  // A spread keeps `__proto__` as a field, and is several times quicker than going through entries.
  const copy: Record<string, unknown> = { ...value };
  const keys = Object.keys(copy);
  for (const key of keys) copy[key] = mapStrings(copy[key], changes, key, inside);
  const renamed = (key: string) => (changes.name && mayHoldSecret(key) ? changes.name(key) : key);
  if (keys.every((key) => renamed(key) === key)) return copy;
  return Object.fromEntries(keys.map((key) => [renamed(key), copy[key]]));
}

/** A copy of a JSON value with `standIn` for each mask, which can then never turn into its secret again. */
export function withoutMasks<Value>(value: Value, standIn: string): Value {
  return JSON.parse(JSON.stringify(value).replace(MASK, standIn));
}

/**
 * Hides secrets from the page, the trace and exports. Each mask stands for one secret, so whatever comes back with
 * a mask untouched (a saved config, a resent request, a draft) gets the real value again.
 */
export class Masker {
  readonly #key: string;
  readonly #secretByMask = new Map<string, string>();
  readonly #searched = new Set<string>();
  readonly #fromCalls = new Set<string>();
  #pattern: RegExp | undefined;

  /** `key` keeps masks the same across restarts, and keeps a mask from confirming a guess at its secret. */
  constructor(key: string) {
    this.#key = key;
  }

  /** Masks this value from now on wherever it appears, also when escaped for JSON or a URL. */
  add(secret: string): void {
    const bare = secret.replace(AUTHORIZATION_SCHEME, '');
    if (bare.length < SHORTEST_SEARCHED || this.#searched.has(bare) || STOCK_PASSWORD.test(bare)) return;
    const inUrl = new URLSearchParams({ v: bare }).toString().slice(2);
    for (const form of [bare, JSON.stringify(bare).slice(1, -1), inUrl, inUrl.replaceAll('+', '%20')]) {
      this.#searched.add(form);
      this.maskFor(form);
    }
    this.#pattern = undefined;
  }

  /** Has the credentials among a call's arguments masked wherever the server repeats them. */
  addArguments(args: unknown): void {
    mapStrings(args, {
      text: (text, name) => {
        if (looksLikeCredential(name, text)) this.#addFromCall(text, name);
        return text;
      },
    });
  }

  /** The mask that stands for one secret. */
  maskFor(secret: string): string {
    const mask = `••••${createHmac('sha256', this.#key).update(secret).digest('hex').slice(0, 8)}`;
    if (this.#secretByMask.size < MOST_REMEMBERED || this.#searched.has(secret)) this.#secretByMask.set(mask, secret);
    return mask;
  }

  /** Masks known secrets, and passwords and keys inside URLs and JSON text. */
  maskText(text: string): string {
    if (text.length < SHORTEST_SEARCHED) return text;
    const known = this.#searched.size ? text.replace(this.#knownSecrets(), (secret) => this.maskFor(secret)) : text;
    const masked = replaceJsonSecrets(known, (secret) => this.#maskWhole(secret));
    if (!masked.includes('://')) return masked;
    return masked
      .replace(URL_PASSWORD, (all, password) => all.slice(0, -password.length) + this.#maskWhole(password))
      .replace(URL_PARAMETER, (all, before, name, value) =>
        isSecretName(name) ? before + this.#maskWhole(value) : all,
      );
  }

  /** The text with `standIn` for each secret, for where a mask has no meaning or must not come back. */
  redact(text: string, standIn: string): string {
    return this.maskText(text).replace(MASK, standIn);
  }

  /** How much of the end of this text may be the start of a known secret, and so must wait for what follows. */
  unfinishedLength(text: string): number {
    let longest = 0;
    for (const secret of this.#searched) {
      const first = secret.charAt(0);
      let start = text.indexOf(first, text.length - secret.length + 1);
      while (start !== -1 && !secret.startsWith(text.slice(start))) start = text.indexOf(first, start + 1);
      if (start !== -1) longest = Math.max(longest, text.length - start);
    }
    return longest;
  }

  /** A copy with strings and field names masked as text, and with credentials under names like `password` masked whole. */
  mask<Value>(value: Value): Value {
    const text: Changes['text'] = (text, name, isArgument) => {
      if (exactDigits(text)) return text;
      if (!looksLikeCredential(name, text)) return this.maskText(text);
      // After a restart, a stored call teaches its secrets again, just before its result is masked.
      if (isArgument) this.#addFromCall(text, name);
      return this.#maskWhole(text);
    };
    const known = this.#searched.size;
    const masked = mapStrings(value, { text, name: (name) => this.maskText(name) }) as Value;
    // What came before such a call, like the message that asked for it, may hold the secret too.
    return this.#searched.size === known ? masked : this.mask(value);
  }

  /** A copy with the real values in place of masks. */
  unmask<Value>(value: Value): Value {
    const restore = (text: string) => text.replace(MASK, (mask) => this.#secretFor(mask));
    return mapStrings(value, { text: restore, name: restore }) as Value;
  }

  #addFromCall(text: string, name: string): void {
    const bare = text.replace(AUTHORIZATION_SCHEME, '');
    if (isPlainKey(name) || !KEY_SHAPED.test(bare) || exactDigits(bare) || isStandIn(bare)) return;
    if (this.#fromCalls.size === MOST_FROM_CALLS) return;
    this.#fromCalls.add(bare);
    this.add(bare);
  }

  #maskWhole(text: string): string {
    if (isStandIn(text)) return text;
    const scheme = AUTHORIZATION_SCHEME.exec(text)?.[0] ?? '';
    return scheme + this.maskFor(text.slice(scheme.length));
  }

  #secretFor(mask: string): string {
    const secret = this.#secretByMask.get(mask);
    if (secret !== undefined) return secret;
    throw new PlugboardError('bad_request', {
      en: `${mask} stands for a secret that Plugboard no longer holds. Type the value again.`,
      zh: `${mask} 代表的密钥已不在 Plugboard 中，请重新输入该值。`,
    });
  }

  #knownSecrets(): RegExp {
    this.#pattern ??= new RegExp(
      [...this.#searched]
        .sort((a, b) => b.length - a.length)
        .map(literalPattern)
        .join('|'),
      'g',
    );
    return this.#pattern;
  }
}
