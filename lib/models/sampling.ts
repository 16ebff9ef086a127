import * as z from 'zod';
import { PlugboardError, validate } from '../contract/errors';
import {
  type AssistantBlock,
  type ImageBlock,
  imageMediaTypes,
  type ModelMessage,
  type ModelReply,
  type ModelRequest,
  type TextBlock,
  type ToolUseBlock,
  type UserBlock,
} from '../contract/models/model';
import { estimateTokens } from '../contract/models/tokens';
import { type JsonObject, stringifyJson } from '../contract/values/json';
import { textStart } from '../contract/values/shorten';
import { messages } from './messages';
import type { Model } from './model';

const jsonObject = z.record(z.string(), z.json());
const media = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  data: z.string().optional(),
  mimeType: z.string().optional(),
});
const toolUse = z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: jsonObject });
const toolResult = z.object({
  type: z.literal('tool_result'),
  toolUseId: z.string(),
  content: z.array(media).default([]),
  isError: z.boolean().optional(),
});
const block = z.union([toolUse, toolResult, media]);

const samplingParams = z.object({
  messages: z
    .array(z.object({ role: z.enum(['user', 'assistant']), content: z.union([z.array(block), block]) }))
    .min(1),
  systemPrompt: z.string().optional(),
  maxTokens: z.number().int().positive().optional(),
  stopSequences: z.array(z.string()).default([]),
  tools: z
    .array(z.object({ name: z.string(), description: z.string().optional(), inputSchema: jsonObject }))
    .optional(),
  toolChoice: z.object({ mode: z.string().optional() }).optional(),
});

type Params = z.output<typeof samplingParams>;

/** Thinking counts against the limit, and a server that asks for 50 tokens expects 50 of answer. */
const THINKING_ALLOWANCE = 4096;
/** The newest models refuse to be forced to call a tool, so they are asked to. */
const CALL_REQUIRED = 'Answer by calling at least one of the tools.';
const STOP_REASONS: Record<string, string> = { end_turn: 'endTurn', max_tokens: 'maxTokens', tool_use: 'toolUse' };

function mediaBlocks(part: z.output<typeof media>): (TextBlock | ImageBlock)[] {
  if (part.type === 'text') return part.text?.trim() ? [{ type: 'text', text: part.text }] : [];
  const mediaType = imageMediaTypes.find((type) => type === part.mimeType);
  if (mediaType && part.data)
    return [{ type: 'image', source: { type: 'base64', media_type: mediaType, data: part.data } }];
  return [{ type: 'text', text: part.data ? `[${part.mimeType} content, left out]` : stringifyJson(part) }];
}

function modelMessage({ role, content }: Params['messages'][number]): ModelMessage {
  const blocks = [content].flat().flatMap((part): (UserBlock | AssistantBlock)[] => {
    const call = toolUse.safeParse(part).data;
    const result = toolResult.safeParse(part).data;
    if (!result) return call ? [call] : mediaBlocks(part);
    const { toolUseId, isError } = result;
    return [
      { type: 'tool_result', tool_use_id: toolUseId, content: result.content.flatMap(mediaBlocks), is_error: isError },
    ];
  });
  return { role, content: blocks } as ModelMessage;
}

function modelRequest(params: Params, model: Model): ModelRequest {
  const { thinking, efforts } = model.capabilities;
  // A model with efforts but no setting for thinking is one of OpenAI's, which reason unasked.
  const allowance = thinking === 'always' || (thinking === 'none' && efforts.length > 0) ? THINKING_ALLOWANCE : 0;
  return {
    system: [params.systemPrompt, params.toolChoice?.mode === 'required' && CALL_REQUIRED].filter(Boolean).join('\n\n'),
    messages: params.messages.map(modelMessage),
    tools: params.tools?.map(({ inputSchema, ...tool }) => ({ ...tool, input_schema: inputSchema })),
    toolChoice: params.toolChoice?.mode === 'none' ? 'none' : 'auto',
    maxTokens: params.maxTokens && params.maxTokens + allowance,
    thinking: false,
  };
}

/** What is left of the allowance for thinking may not go into the answer. Only an estimate tells the two apart. */
function withinLimit(text: string, { usage }: ModelReply, maxTokens = Number.POSITIVE_INFINITY): string {
  const tokens = Math.min(usage.outputTokens, estimateTokens(text));
  return tokens > maxTokens ? textStart(text, Math.floor((text.length * maxTokens) / tokens)) : text;
}

function callOf({ type, id, name, input, unreadableInput }: ToolUseBlock): JsonObject {
  if (unreadableInput !== undefined) throw new PlugboardError('upstream', messages.garbledArguments(name));
  return { type, id, name, input };
}

function samplingResult(reply: ModelReply, { stopSequences, maxTokens }: Params): JsonObject {
  const { content, stopReason } = reply;
  const written = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const text = withinLimit(written, reply, maxTokens);
  const stops = stopSequences.map((sequence) => (sequence ? text.indexOf(sequence) : -1)).filter((at) => at >= 0);
  if (stops.length)
    return { content: { type: 'text', text: text.slice(0, Math.min(...stops)) }, stopReason: 'stopSequence' };
  if (text !== written) return { content: { type: 'text', text }, stopReason: 'maxTokens' };
  const calls =
    stopReason === 'tool_use' ? content.flatMap((part) => (part.type === 'tool_use' ? callOf(part) : [])) : [];
  return {
    content: calls.length ? [...(text ? [{ type: 'text', text }] : []), ...calls] : { type: 'text', text },
    stopReason: STOP_REASONS[stopReason] ?? stopReason,
  };
}

/** Answers an MCP server's `sampling/createMessage` request with this model. */
export async function sample(model: Model, rawParams: unknown, signal: AbortSignal): Promise<JsonObject> {
  const params = validate(samplingParams, rawParams);
  const outcome = await model.stream(modelRequest(params, model), { signal });
  if (outcome.type === 'aborted') throw new PlugboardError('cancelled', messages.cancelled);
  if (outcome.type === 'failure') throw new PlugboardError('upstream', outcome.failure.text);
  if (params.toolChoice?.mode === 'required' && outcome.reply.stopReason !== 'tool_use') {
    throw new PlugboardError('upstream', messages.noRequiredCall);
  }
  return { role: 'assistant', model: model.reference, ...samplingResult(outcome.reply, params) };
}
