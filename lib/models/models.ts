import { createFetch } from '../config/network';
import type { ProviderDraft } from '../contract/actions/models';
import { PlugboardError } from '../contract/errors';
import { type ModelInfo, OFFLINE_MODEL } from '../contract/model';
import { ANTHROPIC, type ModelChoices, type ModelSettings } from '../contract/model-settings';
import type { Text } from '../contract/text';
import type { Collection } from '../store/documents';
import { messages } from './messages';
import type { Model } from './model';
import { ModelLists } from './model-lists';
import { offlineModel } from './offline/offline-model';
import { assertUsable, type Provider, Providers, type ProvidersOptions, presetOf } from './providers';
import { remoteModel } from './remote-model';

export const DEFAULT_MODEL = 'claude-sonnet-5-6';

export function modelInfo({ reference, label, provider, capabilities }: ModelInfo): ModelInfo {
  return { reference, label, provider, capabilities };
}

function splitReference(reference: string, providers: Provider[]) {
  const [prefix = '', ...rest] = reference.split(':');
  const named = rest.length > 0 && (presetOf(prefix) || providers.some(({ id }) => id === prefix));
  const providerId = named ? prefix : ANTHROPIC;
  return {
    providerId,
    provider: providers.find(({ id }) => id === providerId),
    id: named ? rest.join(':') : reference,
  };
}

/** The providers that are set up, their keys and their models. */
export class Models {
  readonly #options: ProvidersOptions;
  readonly #providers: Providers;
  readonly #send: typeof fetch;
  readonly #lists: ModelLists;
  readonly #settings: Collection<string>;

  constructor(options: ProvidersOptions) {
    this.#options = options;
    this.#providers = new Providers(options);
    this.#send = createFetch(options.env);
    this.#lists = new ModelLists(this.#send);
    this.#settings = options.store.documents.collection('model-settings');
  }

  /** The one chosen in the page, else `ANTHROPIC_MODEL`, else Claude if there is a key, else the offline model. */
  defaultReference(): string {
    const providers = this.#providers.all();
    const chosen = this.#chosenDefault(providers);
    if (chosen) return chosen;
    const { env, config } = this.#options;
    const anthropic = providers.find(({ id }) => id === ANTHROPIC);
    const named = (env.ANTHROPIC_MODEL || config.dotenv().ANTHROPIC_MODEL)?.trim();
    if (named && anthropic?.source) return named;
    return anthropic?.apiKey || anthropic?.source === 'page' ? DEFAULT_MODEL : OFFLINE_MODEL;
  }

  /** The model of this reference, or the default one. Throws a `PlugboardError` if its provider is not set up. */
  async resolve(reference?: string): Promise<Model> {
    const wanted = reference?.trim() || this.defaultReference();
    if (wanted === OFFLINE_MODEL) return offlineModel;
    const { provider, id } = this.#locate(wanted);
    const { models } = await this.#lists.known(provider);
    return remoteModel(provider, models?.find((listed) => listed.id === id) ?? { id }, this.#send);
  }

  /** Settings that are being ignored, such as an untrusted base URL, for a command to print. */
  warnings(): Text[] {
    const untrusted = this.#providers.dotenvEndpoints().filter(({ trusted }) => !trusted);
    return untrusted.map(({ variable, baseUrl }) => messages.untrustedDotenv(variable, baseUrl));
  }

  async choices(): Promise<ModelChoices> {
    const providers = this.#providers.all().filter(({ source }) => source);
    const lists = await Promise.all(providers.map((provider) => this.#lists.recent(provider)));
    const choices: ModelChoices = { defaultReference: this.defaultReference(), models: [], problems: [] };
    for (const [index, provider] of providers.entries()) {
      const { models = provider.id === ANTHROPIC ? [{ id: DEFAULT_MODEL }] : [], failure } = lists[index] ?? {};
      choices.models.push(...models.map((listed) => modelInfo(remoteModel(provider, listed, this.#send))));
      if (failure) choices.problems.push({ provider: provider.name, text: failure.text });
    }
    choices.models.push(modelInfo(offlineModel));
    return choices;
  }

  settings(): ModelSettings {
    const providers = this.#providers.all();
    return {
      providers: providers.map(({ apiKey, ...provider }) => ({
        ...provider,
        hasKey: apiKey !== undefined,
        saved: this.#providers.isSaved(provider.id),
      })),
      dotenv: this.#providers.dotenvEndpoints(),
      defaultReference: this.defaultReference(),
      defaultChosen: this.#chosenDefault(providers) !== undefined,
    };
  }

  /** Asks the provider for its models, which costs nothing. Throws if it cannot be reached or refuses the key. */
  async check(draft: ProviderDraft): Promise<{ models?: number }> {
    const { models, failure } = await this.#lists.read(this.#providers.fromDraft(draft));
    if (failure) throw new PlugboardError('upstream', failure.text);
    return { models: models?.length };
  }

  saveProvider(draft: ProviderDraft): string {
    const id = this.#providers.save(draft);
    this.#lists.forget();
    this.#publish();
    return id;
  }

  removeProvider(id: string): void {
    const chosen = this.#settings.get('default');
    const wasDefault =
      chosen && chosen !== OFFLINE_MODEL && splitReference(chosen, this.#providers.all()).providerId === id;
    if (wasDefault) this.#settings.delete('default');
    this.#providers.remove(id);
    this.#publish();
  }

  trustDotenv(provider: string, baseUrl: string, trusted: boolean): void {
    this.#providers.trustDotenv(provider, baseUrl, trusted);
    this.#publish();
  }

  /** Null lets the default follow the keys again. */
  setDefault(reference: string | null): void {
    if (reference && reference !== OFFLINE_MODEL) this.#locate(reference);
    if (reference) this.#settings.set('default', reference);
    else this.#settings.delete('default');
    this.#publish();
  }

  #chosenDefault(providers: Provider[]): string | undefined {
    const chosen = this.#settings.get('default');
    return chosen && (chosen === OFFLINE_MODEL || splitReference(chosen, providers).provider?.source)
      ? chosen
      : undefined;
  }

  #locate(reference: string): { provider: Provider; id: string } {
    const { provider, providerId, id } = splitReference(reference, this.#providers.all());
    if (!provider) throw new PlugboardError('not_found', messages.notSetUp(presetOf(providerId)?.name ?? providerId));
    if (!id) throw new PlugboardError('bad_request', messages.needsModelId(`${providerId}:MODEL`));
    assertUsable(provider);
    return { provider, id };
  }

  #publish(): void {
    this.#options.store.changes.publish('models');
  }
}
