import { type AssistantBlock, type ModelDelta, OFFLINE_MODEL } from '../../contract/models/model';
import { type JsonObject, stringifyJson } from '../../contract/values/json';
import { messages } from '../messages';
import type { Model } from '../model';

function deltasOf(block: AssistantBlock, index: number): ModelDelta[] {
  if (block.type === 'text') return [{ type: 'text', index, text: block.text }];
  if (block.type !== 'tool_use') return [];
  return [
    { type: 'tool_start', index, name: block.name },
    { type: 'tool_input', index, json: stringifyJson(block.input) },
  ];
}

/** Calls tools by matching words. It keeps no state: each reply follows from the request alone. */
export const offlineModel: Model = {
  reference: OFFLINE_MODEL,
  label: messages.offlineLabel,
  provider: 'Plugboard',
  capabilities: {
    contextTokens: 1_000_000,
    outputTokens: 32_000,
    images: false,
    thinking: 'none',
    efforts: [],
    deferredTools: false,
    promptCaching: false,
  },
  wireRequest: (request) => ({ body: { model: OFFLINE_MODEL, ...request } as unknown as JsonObject }),
  async stream(request, { signal, onDelta }) {
    const { respond } = await import('./respond');
    if (signal.aborted) return { type: 'aborted' };
    const content = respond(request);
    for (const delta of content.flatMap(deltasOf)) onDelta?.(delta);
    const stopReason = content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn';
    const usage = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };
    return { type: 'reply', reply: { content, stopReason, usage } };
  },
};
