import type { OAuthClientProvider } from '@modelcontextprotocol/client';
import type { Masker } from '../../config/masker';
import type { Collection } from '../../store/documents';

export type Tokens = Parameters<OAuthClientProvider['saveTokens']>[0];
export type ClientInformation = Parameters<NonNullable<OAuthClientProvider['saveClientInformation']>>[0];

export interface Saved {
  client?: ClientInformation;
  tokens?: Tokens;
  expiresAt?: number;
  /** The scope that the last sign-in asked for, which may be more than it got. */
  askedScope?: string;
}

/** One server's registration and tokens. Always read from the store, since a command may refresh them meanwhile. */
export class Credentials {
  readonly #collection: Collection<Saved>;
  readonly #key: string;
  readonly #masker: Masker;
  #discarded = false;

  constructor(collection: Collection<Saved>, key: string, masker: Masker) {
    this.#collection = collection;
    this.#key = key;
    this.#masker = masker;
  }

  read(): Saved {
    const saved = this.#collection.get(this.#key) ?? {};
    const { tokens, client } = saved;
    for (const secret of [tokens?.access_token, tokens?.refresh_token, tokens?.id_token, client?.client_secret]) {
      if (secret) this.#masker.add(secret);
    }
    return saved;
  }

  update(changes: Saved): void {
    if (!this.#discarded) this.#collection.set(this.#key, { ...this.read(), ...changes });
  }

  /** For good, so that a refresh which is still on its way cannot bring them back. */
  discard(): void {
    this.#discarded = true;
    this.#collection.delete(this.#key);
  }
}
