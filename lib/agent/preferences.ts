import type { Preset } from '../contract/chat';
import { type ChatSettings, initialSettings } from '../contract/chat-settings';
import type { Collection } from '../store/documents';
import type { Store } from '../store/open-store';
import { StoredValue } from './stored-value';

export interface ToolRef {
  server: string;
  tool: string;
}

export const toolId = (server: string, tool: string | undefined) => JSON.stringify([server, tool]);

/** What holds for all of a project's chats: defaults, presets and "always allow". None of it is kept in the project. */
export class Preferences {
  readonly #store: Store;
  readonly #defaults: Collection<Partial<ChatSettings>>;
  readonly #presets: Collection<ChatSettings>;
  readonly #always: Collection<ToolRef>;
  readonly #alwaysAllowed: StoredValue<ReadonlyMap<string, ToolRef>>;

  constructor(store: Store) {
    this.#store = store;
    this.#defaults = store.documents.collection('chat-defaults');
    this.#presets = store.documents.collection('chat-presets');
    this.#always = store.documents.collection('always-allowed');
    this.#alwaysAllowed = new StoredValue(store.database, () => new Map(this.#always.entries()));
  }

  /** They never pause, since commands, scripts and live tests start from them with nobody there to go on. */
  defaults(): ChatSettings {
    return { ...initialSettings, ...this.#defaults.get('settings'), stepping: initialSettings.stepping };
  }

  setDefaults(change: Partial<ChatSettings>): void {
    this.#defaults.set('settings', { ...this.#defaults.get('settings'), ...change });
    this.#changed();
  }

  presets(): Preset[] {
    return this.#presets.entries().map(([name, settings]) => ({ name, settings }));
  }

  savePreset(name: string, settings: Partial<ChatSettings>): void {
    this.#presets.set(name, { ...initialSettings, ...settings });
    this.#changed();
  }

  deletePreset(name: string): void {
    this.#presets.delete(name);
    this.#changed();
  }

  /** By `toolId`. The same object until it changes. */
  alwaysAllowed(): ReadonlyMap<string, ToolRef> {
    return this.#alwaysAllowed.get();
  }

  setAlwaysAllowed({ server, tool }: ToolRef, allowed: boolean): void {
    if (allowed) this.#always.set(toolId(server, tool), { server, tool });
    else this.#always.delete(toolId(server, tool));
    this.#alwaysAllowed.forget();
    this.#changed();
  }

  #changed(): void {
    this.#store.changes.publish('chat:setup');
  }
}
