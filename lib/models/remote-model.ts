import type { ModelOutcome, ModelRequest } from '../contract/models/model';
import { modelReference, type WireFormat } from '../contract/models/settings';
import { verbatim } from '../contract/text';
import { isSameJson } from '../contract/values/json';
import { messages } from './messages';
import type { Model, StreamOptions } from './model';
import { capabilitiesOf, type ListedModel } from './providers/capabilities';
import { requestHeaders } from './providers/headers';
import { isOllama, wouldBeCut } from './providers/ollama';
import { isOfficial, originOf, type Provider } from './providers/providers';
import { anthropicDialect } from './wire/anthropic-dialect';
import { chatDialect } from './wire/chat-dialect';
import type { Dialect, Target } from './wire/dialect';
import { readEvents } from './wire/event-stream';
import { type ClassifiedFailure, classifyFailure } from './wire/failures';
import { ReplyBuilder } from './wire/reply-builder';
import { responsesDialect } from './wire/responses-dialect';
import { possibleWorkarounds, type Workarounds, withoutFields } from './wire/workarounds';

export const dialects: Record<WireFormat, Dialect> = {
  anthropic: anthropicDialect,
  openai: chatDialect,
  responses: responsesDialect,
};

const MOST_WORKAROUNDS = 8;
/** Over Chat Completions, these cannot both reason and call tools. */
const NEEDS_RESPONSES = /^gpt-(?:5\.[4-9]|[6-9])/;

export interface RemoteModelOptions {
  provider: Provider;
  listed: ListedModel;
  fetch: typeof fetch;
  /** What has been found out about this model before. */
  workarounds?: Workarounds;
  remember?(workarounds: Workarounds): void;
}

/** OpenAI's two formats share a base URL, so each stands in for the other where a model or a gateway needs that. */
function formatFor(provider: Provider, id: string, { needsResponses, noResponses }: Workarounds): WireFormat {
  if (provider.format === 'anthropic') return 'anthropic';
  const isOpenAi = provider.id === 'openai' && isOfficial(provider);
  const prefersResponses = provider.format === 'responses' || isOpenAi || needsResponses || NEEDS_RESPONSES.test(id);
  return prefersResponses && !noResponses ? 'responses' : 'openai';
}

function targetOf({ provider, listed }: RemoteModelOptions, workarounds: Workarounds): Target {
  const { omitted, refusedEfforts, outputTokens = Number.POSITIVE_INFINITY, bearerOnly } = workarounds;
  const known = capabilitiesOf(provider, listed);
  return {
    provider: bearerOnly ? { ...provider, headers: { ...provider.headers, 'x-api-key': '' } } : provider,
    id: listed.id,
    format: formatFor(provider, listed.id, workarounds),
    workarounds,
    capabilities: {
      ...known,
      outputTokens: Math.min(known.outputTokens, outputTokens),
      efforts: known.efforts.filter((effort) => !refusedEfforts?.includes(effort)),
      deferredTools: known.deferredTools && !omitted?.includes('tools.defer_loading'),
    },
  };
}

function wireRequest(target: Target, request: ModelRequest) {
  const { url, body } = dialects[target.format].wireRequest(target, request);
  return { url, body: withoutFields(body, target.workarounds.omitted) };
}

/** Sends one request. `refused` is set if it failed before any of the reply was passed on. */
async function send(
  target: Target,
  request: ModelRequest,
  { signal, onDelta, fetch }: StreamOptions & { fetch: typeof globalThis.fetch },
): Promise<{ outcome: ModelOutcome; refused?: ClassifiedFailure }> {
  const { provider, id, format } = target;
  const reply = new ReplyBuilder(target, request, onDelta);
  try {
    const response = await dialects[format].post({ provider, fetch, signal }, wireRequest(target, request).body);
    await readEvents(response, signal, reply, dialects[format].reader(reply));
  } catch (error) {
    const classified = classifyFailure(error, { provider, model: id, tools: request.tools });
    // A connection that breaks after the reason to stop has lost nothing but the token counts.
    const isWhole = reply.stopWord !== '' && !classified.refusal && !(error instanceof SyntaxError);
    if (!signal.aborted && !isWhole) {
      return {
        outcome: { type: 'failure', failure: classified.failure },
        ...(reply.isEmpty && { refused: classified }),
      };
    }
  }
  return { outcome: signal.aborted ? { type: 'aborted' } : reply.finish() };
}

/** The target with the first workaround that makes a difference to this request. */
function workAround(options: RemoteModelOptions, target: Target, request: ModelRequest, refused: ClassifiedFailure) {
  const asSent = (each: Target) => ({ ...wireRequest(each, request), headers: each.provider.headers ?? {} });
  const before = asSent(target);
  for (const change of possibleWorkarounds(refused, { ...target, request, body: before.body })) {
    const changed = targetOf(options, { ...target.workarounds, ...change });
    if (!isSameJson(asSent(changed), before)) return changed;
  }
  return undefined;
}

/** A model behind an HTTP API. What the API refuses and a request can do without is left out, and stays out. */
export function remoteModel(options: RemoteModelOptions): Model {
  const { provider, listed, fetch, workarounds = {}, remember } = options;
  let working = targetOf(options, workarounds);
  return {
    reference: modelReference(provider.id, listed.id),
    label: verbatim(listed.display_name || listed.id),
    provider: provider.name,
    origin: originOf(provider),
    capabilities: working.capabilities,
    wireRequest: (request, sentWith) => wireRequest(sentWith ? targetOf(options, sentWith) : working, request),
    headerNames: () => [...requestHeaders(working.provider).keys()],
    async stream(request, streamOptions) {
      const ollamaTokens = isOllama(provider) && (provider.contextTokens ?? listed.max_input_tokens);
      if (ollamaTokens && wouldBeCut(request, ollamaTokens)) {
        return { type: 'failure', failure: { kind: 'context_overflow', text: messages.ollamaWouldCut(ollamaTokens) } };
      }
      const quotes: string[] = [];
      for (let target = working; ; ) {
        const { outcome, refused } = await send(target, request, { ...streamOptions, fetch });
        const changed = refused && quotes.length < MOST_WORKAROUNDS && workAround(options, target, request, refused);
        if (changed) {
          quotes.push(refused.quote);
          target = changed;
          continue;
        }
        // Only a reply shows that the changes were the right ones.
        if (outcome.type !== 'reply') return outcome;
        const reply = { ...outcome.reply, sentWith: target.workarounds };
        if (quotes.length === 0) return { type: 'reply', reply };
        working = target;
        remember?.(target.workarounds);
        const notice = messages.quoting(messages.workedAround(provider.name, listed.id), quotes.join('\n'));
        return { type: 'reply', reply: { ...reply, notice } };
      }
    },
  };
}
