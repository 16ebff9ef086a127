import type { Environment } from '../../config/launch/server-spec';
import type { ProjectConfig } from '../../config/project-config';
import type { ProviderDraft } from '../../contract/actions/models';
import { PlugboardError } from '../../contract/errors';
import { type ProviderPreset, presetOf, providerPresets } from '../../contract/models/presets';
import { ANTHROPIC, type DotenvEndpoint, type ProviderInfo } from '../../contract/models/settings';
import { sentences } from '../../contract/text';
import type { Secrets } from '../../secrets/secrets';
import type { Collection } from '../../store/documents';
import type { Store } from '../../store/open-store';
import { messages } from '../messages';
import { normalBaseUrl } from './base-url';
import { type ExtraHeaders, headersForPage, headersFromDraft, learnHeaders } from './headers';

export interface Provider extends Omit<ProviderInfo, 'hasKey' | 'saved' | 'headers'> {
  apiKey?: string;
  headers?: ExtraHeaders;
}

export interface ProvidersOptions {
  env: Environment;
  config: Pick<ProjectConfig, 'dotenv'>;
  store: Store;
  secrets: Secrets;
}

const VARIABLE_PREFIXES = new Map([
  [ANTHROPIC, 'ANTHROPIC'],
  ['openai', 'OPENAI'],
]);

/** Whether this is a vendor's own service, rather than a gateway or a server that speaks its format. */
export function isOfficial(provider: Pick<Provider, 'id' | 'format' | 'baseUrl'>): boolean {
  const preset = presetOf(provider);
  return preset !== undefined && [preset.baseUrl, preset.chinaUrl].includes(provider.baseUrl);
}

const needsKey = (provider: Provider) => isOfficial(provider) && presetOf(provider)?.needsKey;

export const originOf = ({ baseUrl }: Provider) => (URL.canParse(baseUrl) ? new URL(baseUrl).origin : baseUrl);

const cleanKey = (typed: string | undefined) =>
  typed
    ?.trim()
    .replace(/^["'“](.*)["'”]$/, '$1')
    .replace(/^Bearer\s+/i, '') || undefined;

/** Throws unless requests can be made with these settings. */
export function assertUsable(provider: Provider): void {
  const { id, name, format, baseUrl, apiKey } = provider;
  if (!normalBaseUrl(baseUrl, format)) throw new PlugboardError('bad_request', messages.badBaseUrl(baseUrl));
  if (apiKey && /[^!-~]/.test(apiKey)) throw new PlugboardError('bad_request', messages.garbledKey);
  if (apiKey || !needsKey(provider)) return;
  const prefix = VARIABLE_PREFIXES.get(id);
  const hints = prefix ? [messages.setVariable(`${prefix}_API_KEY`)] : [];
  throw new PlugboardError('bad_request', sentences([messages.needsKey(name), ...hints]));
}

function endpointIn(variables: Environment, { id, format }: ProviderPreset) {
  const prefix = VARIABLE_PREFIXES.get(id);
  if (!prefix) return {};
  const typed = variables[`${prefix}_BASE_URL`]?.trim() || undefined;
  // An address that cannot be read stays as it is: falling back to the vendor's would send the key there.
  const baseUrl = typed && (normalBaseUrl(typed, format) ?? typed);
  return { variable: `${prefix}_BASE_URL`, baseUrl, apiKey: cleanKey(variables[`${prefix}_API_KEY`]) };
}

/** Where models are reached, and with which key. A key is only ever paired with the base URL that it came with. */
export class Providers {
  readonly #options: ProvidersOptions;
  readonly #saved: Collection<Provider>;
  readonly #removedNames: Collection<string>;
  readonly #trustedUrls: Collection<string>;

  constructor(options: ProvidersOptions) {
    this.#options = options;
    this.#saved = options.store.documents.collection('model-providers');
    this.#removedNames = options.store.documents.collection('removed-model-providers');
    this.#trustedUrls = options.store.documents.collection('trusted-base-urls');
  }

  /** Anthropic first, set up or not, then the others that are. */
  all(): Provider[] {
    const dotenv = this.#options.config.dotenv();
    const providers = new Map<string, Provider>();
    for (const preset of providerPresets) {
      const provider = this.#fromVariables(preset, dotenv);
      if (provider.source || provider.id === ANTHROPIC) providers.set(preset.id, provider);
    }
    for (const [id, saved] of this.#saved.entries()) {
      const outside = providers.get(id);
      const borrows = !saved.apiKey && outside?.apiKey && outside.baseUrl === saved.baseUrl;
      providers.set(id, borrows ? { ...saved, apiKey: outside.apiKey, source: outside.source } : saved);
    }
    return [...providers.values()];
  }

  /** The provider that this draft would be, once saved. */
  fromDraft(draft: ProviderDraft): Provider {
    const present = this.all().find(({ id }) => id === draft.id);
    const preset = present ? presetOf(present) : providerPresets.find(({ id }) => id === draft.id);
    const name = preset?.name ?? draft.name.trim();
    if (!name) throw new PlugboardError('bad_request', messages.needsName);
    const format = preset?.format ?? draft.format;
    const typedUrl = draft.baseUrl.trim() || preset?.baseUrl || '';
    const baseUrl = normalBaseUrl(typedUrl, format) ?? typedUrl;
    const moved = present?.baseUrl !== baseUrl;
    if (draft.apiKey === undefined && moved && present?.apiKey) {
      throw new PlugboardError('bad_request', messages.keyStaysBehind);
    }
    const apiKey = draft.apiKey === undefined ? present?.apiKey : cleanKey(draft.apiKey);
    const id = preset?.id ?? present?.id ?? this.#freeId(name);
    const provider: Provider = {
      id,
      name,
      format,
      baseUrl,
      apiKey,
      contextTokens: draft.contextTokens,
      outputTokens: draft.outputTokens,
      model: draft.model?.trim() || undefined,
      headers: headersFromDraft(draft.headers ?? [], moved ? {} : present?.headers),
      source: 'page',
    };
    assertUsable(provider);
    // A key that is only being checked may be quoted in the API's refusal.
    this.#options.secrets.learn(apiKey, `${id}_api_key`, false);
    learnHeaders(provider.headers, this.#options.secrets, false);
    return provider;
  }

  save(draft: ProviderDraft): string {
    const provider = this.fromDraft(draft);
    // A key from the environment is borrowed each time, and never copied into the store.
    const apiKey = draft.apiKey === undefined ? this.#saved.get(provider.id)?.apiKey : provider.apiKey;
    this.#options.secrets.learn(apiKey, `${provider.id}_api_key`);
    learnHeaders(provider.headers, this.#options.secrets, true);
    this.#saved.set(provider.id, { ...provider, apiKey });
    return provider.id;
  }

  /** The providers without their secrets. */
  forPage(): ProviderInfo[] {
    return this.all().map(({ apiKey, headers, ...provider }) => ({
      ...provider,
      headers: headersForPage(headers, this.#options.secrets),
      hasKey: apiKey !== undefined,
      saved: this.isSaved(provider.id),
    }));
  }

  isSaved(id: string): boolean {
    return this.#saved.get(id) !== undefined;
  }

  /** The name of a preset, or of a provider that is or was saved. */
  nameOf(id: string): string | undefined {
    return (
      this.#saved.get(id)?.name ?? this.#removedNames.get(id) ?? providerPresets.find((each) => each.id === id)?.name
    );
  }

  remove(id: string): void {
    const saved = this.#saved.get(id);
    if (saved) this.#removedNames.set(id, saved.name);
    this.#saved.erase(id);
  }

  withSavedKeys(): Provider[] {
    const hasSecretHeader = ({ headers }: Provider) =>
      headersForPage(headers, this.#options.secrets).some(({ value }) => value === undefined);
    return this.#saved.entries().flatMap(([, saved]) => (saved.apiKey || hasSecretHeader(saved) ? saved : []));
  }

  /** A gateway keeps its address, so that its models do not become the vendor's. Secret headers go too. */
  forgetKey(id: string): void {
    const saved = this.#saved.get(id);
    if (!saved) return;
    this.#saved.erase(id);
    const plain = headersForPage(saved.headers, this.#options.secrets).filter(({ value }) => value !== undefined);
    if (!needsKey(saved)) this.#saved.set(id, { ...saved, apiKey: undefined, headers: headersFromDraft(plain) });
  }

  dotenvEndpoints(): DotenvEndpoint[] {
    const dotenv = this.#options.config.dotenv();
    return providerPresets.flatMap((preset) => {
      const { variable, baseUrl, apiKey } = endpointIn(dotenv, preset);
      if (!variable || !baseUrl || this.#needsNoTrust(preset, baseUrl)) return [];
      const trusted = this.#trustedUrls.get(preset.id) === baseUrl;
      return [{ provider: preset.id, variable, baseUrl, hasKey: apiKey !== undefined, trusted }];
    });
  }

  /** `baseUrl` is the address that the person saw. */
  trustDotenv(provider: string, baseUrl: string, trusted: boolean): void {
    const current = this.dotenvEndpoints().some((found) => found.provider === provider && found.baseUrl === baseUrl);
    if (!current) throw new PlugboardError('conflict', messages.dotenvChanged);
    if (trusted) this.#trustedUrls.set(provider, baseUrl);
    else this.#trustedUrls.delete(provider);
  }

  /** An address redirects nothing if requests would go there anyway. */
  #needsNoTrust(preset: ProviderPreset, baseUrl: string): boolean {
    return baseUrl === (endpointIn(this.#options.env, preset).baseUrl ?? preset.baseUrl);
  }

  #fromVariables(preset: ProviderPreset, dotenv: Environment): Provider {
    const { id, name, format } = preset;
    const own = endpointIn(this.#options.env, preset);
    const project = endpointIn(dotenv, preset);

    const redirects = project.baseUrl !== undefined && !this.#needsNoTrust(preset, project.baseUrl);
    if (project.baseUrl && redirects && this.#trustedUrls.get(id) === project.baseUrl) {
      return { id, name, format, baseUrl: project.baseUrl, apiKey: project.apiKey, source: 'dotenv' };
    }
    const provider = { id, name, format, baseUrl: own.baseUrl ?? preset.baseUrl };
    if (own.apiKey) return { ...provider, apiKey: own.apiKey, source: 'environment' };
    if (project.apiKey && !redirects) return { ...provider, apiKey: project.apiKey, source: 'dotenv' };
    return own.baseUrl ? { ...provider, source: 'environment' } : provider;
  }

  /** Old chats still name a removed provider's id, so only one of the same name gets it again. */
  #freeId(name: string): string {
    const [formerId] =
      this.#removedNames.entries().find(([id, removed]) => !this.isSaved(id) && removed === name) ?? [];
    if (formerId) return formerId;
    const slug =
      name
        .toLowerCase()
        .match(/[a-z\d]+/g)
        ?.join('-') ?? 'custom';
    let id = slug;
    for (let suffix = 2; this.nameOf(id); suffix++) id = `${slug}-${suffix}`;
    return id;
  }
}
