import * as z from 'zod';
import { type Effort, efforts, type ModelCapabilities } from '../../contract/models/model';
import { presetOf } from '../../contract/models/presets';
import { ANTHROPIC } from '../../contract/models/settings';
import { type Json, listOr, objectOr } from '../../contract/values/json';
import { isOllama } from './ollama';
import { isOfficial, type Provider } from './providers';

const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const size = lenient(z.number().int().positive());
const words = lenient(z.array(z.string()));
const support = lenient(z.object({ supported: z.boolean() }));

/** An entry of a model list. Each kind of server has its own names for the limits. */
const listedModel = z.object({
  // Gemini lists `models/gemini-…`, and documents the id without that.
  id: z
    .string()
    .min(1)
    .transform((id) => id.replace(/^models\/(?=gem)/, '')),
  display_name: lenient(z.string()),
  lifecycle: lenient(z.string()),
  max_input_tokens: size,
  context_length: size,
  context_window: size,
  max_model_len: size,
  meta: lenient(z.object({ n_ctx: size })),
  max_tokens: size,
  max_output_tokens: size,
  top_provider: lenient(z.object({ max_completion_tokens: size })),
  input_modalities: words,
  architecture: lenient(z.object({ input_modalities: words })),
  supports_image_in: lenient(z.boolean()),
  supported_parameters: words,
  effort: lenient(z.object({ supported_levels: words })),
  capabilities: lenient(
    z.object({
      image_input: support,
      thinking: z.object({ types: z.object({ adaptive: support, enabled: support, disabled: support }) }),
      effort: lenient(z.object({ low: support, medium: support, high: support, xhigh: support, max: support })),
    }),
  ),
});

export type ListedModel = z.output<typeof listedModel>;

const NOT_FOR_CHAT =
  /embed|rerank|whisper|tts|transcribe|dall-e|gpt-image|moderation|realtime|^(?:models\/)?(?:sora|veo|imagen|babbage|davinci)/i;

/** The chat models in the answer to a request for the list. */
export function readModelList(body: Json): ListedModel[] {
  const data = Array.isArray(body) ? body : objectOr(body).data;
  return listOr(data)
    .flatMap((entry) => listedModel.safeParse(entry).data ?? [])
    .filter(({ id, lifecycle }) => lifecycle !== 'retired' && !NOT_FOR_CHAT.test(id));
}

/** What is known of a Claude model from its id alone, for when there is no list to say more. */
function claudeCapabilities(id: string): Partial<ModelCapabilities> {
  const [, line, major, minor = 0] = /claude-([a-z]+)-(\d+)(?:[-.](\d)(?!\d))?/.exec(id) ?? [];
  if (!major) return {};
  const version = Number(major) + Number(minor) / 10;
  if (version < 4.6) return { contextTokens: 200_000, outputTokens: 64_000, thinking: 'budget', promptCaching: true };
  return {
    contextTokens: 1_000_000,
    outputTokens: version < 5 ? 64_000 : 128_000,
    thinking: version < 5.5 || line === 'haiku' ? 'adaptive' : 'always',
    efforts: efforts.filter((effort) => effort !== 'xhigh' || version >= 5),
    promptCaching: true,
  };
}

function declaredCapabilities({ capabilities }: ListedModel): Partial<ModelCapabilities> {
  if (!capabilities) return {};
  const { adaptive, enabled, disabled } = capabilities.thinking.types;
  const adaptiveKind = disabled?.supported ? 'adaptive' : 'always';
  return {
    images: capabilities.image_input?.supported ?? true,
    thinking: adaptive?.supported ? adaptiveKind : enabled?.supported ? 'budget' : 'none',
    efforts: efforts.filter((effort) => capabilities.effort?.[effort]?.supported),
    // Only Anthropic's own API has this data, so whatever passes it on is a gateway to that.
    deferredTools: true,
    promptCaching: true,
  };
}

/** What a hosted model is taken to have when nothing says otherwise. */
export const USUAL_CONTEXT_TOKENS = 128_000;

export const isOpenAiReasoner = (id: string) => /^(?:o\d|gpt-[5-9](?!.*chat))/.test(id);

/** What is known of one of OpenAI's models from its id, which is all that their list gives. */
function openAiCapabilities(id: string): Partial<ModelCapabilities> {
  const name = id.slice(id.lastIndexOf('/') + 1);
  if (!isOpenAiReasoner(name) && !name.startsWith('gpt-oss')) return {};
  const version = Number.parseFloat(name.slice('gpt-'.length)) || 0;
  if (!name.startsWith('gpt') || version < 5) return { efforts: efforts.slice(0, 3), outputTokens: 32_768 };
  // The context that is left for input beside the longest reply.
  return {
    efforts: efforts.slice(0, version >= 6 ? 5 : version >= 5.2 ? 4 : 3),
    outputTokens: 128_000,
    contextTokens: version >= 6 ? 922_000 : 272_000,
  };
}

function assumedCapabilities(provider: Provider, id: string): ModelCapabilities {
  const preset = presetOf(isOllama(provider) ? { id: 'ollama', format: 'anthropic' } : provider);
  const base: ModelCapabilities = {
    contextTokens: USUAL_CONTEXT_TOKENS,
    outputTokens: 8192,
    images: true,
    thinking: 'none',
    efforts: [],
    deferredTools: provider.id === ANTHROPIC && isOfficial(provider),
    promptCaching: false,
    ...preset?.limits,
  };
  if (provider.format === 'anthropic') return { ...base, ...claudeCapabilities(id) };
  return { ...base, maxTools: 128, ...openAiCapabilities(id) };
}

function listedEfforts({ effort, supported_parameters: parameters }: ListedModel, assumed: Effort[]): Effort[] {
  if (effort?.supported_levels) return efforts.filter((level) => effort.supported_levels?.includes(level));
  return assumed.length === 0 && parameters?.includes('reasoning') ? efforts.slice(0, 3) : assumed;
}

export function capabilitiesOf(provider: Provider, listed: ListedModel): ModelCapabilities {
  const declared = provider.format === 'anthropic' ? declaredCapabilities(listed) : {};
  const known = { ...assumedCapabilities(provider, listed.id), ...declared };
  const contextTokens =
    provider.contextTokens ??
    listed.max_input_tokens ??
    listed.context_length ??
    listed.context_window ??
    listed.max_model_len ??
    listed.meta?.n_ctx ??
    known.contextTokens;
  const listedOutput = listed.max_tokens ?? listed.max_output_tokens ?? listed.top_provider?.max_completion_tokens;
  // One limit serves all of a provider's models, so a model's own lower one still holds.
  const outputTokens = provider.outputTokens
    ? Math.min(provider.outputTokens, listedOutput ?? contextTokens)
    : Math.min(listedOutput ?? known.outputTokens, Math.ceil(contextTokens / 2));
  const inputs = listed.input_modalities ?? listed.architecture?.input_modalities;
  const images = inputs?.includes('image') ?? listed.supports_image_in ?? known.images;
  return { ...known, contextTokens, outputTokens, images, efforts: listedEfforts(listed, known.efforts) };
}
