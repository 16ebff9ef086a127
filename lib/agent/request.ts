import { isDeepStrictEqual } from 'node:util';
import type { ModelMessage, ModelRequest, ModelTool } from '../contract/model';
import type { Model } from '../models/model';
import { type ForModel, type History, mapBlocks, type Setup } from './history';
import { textBlock } from './model-content';
import type { Run } from './run';
import type { ServerTool } from './tools/server-tool';
import type { Toolbox } from './tools/toolbox';

export interface RequestParts {
  prompt: { system: string };
  tools: ModelTool[];
  loaded: ModelTool[];
  options: Setup['options'];
}

const deferredForms = new WeakMap<ModelTool, ModelTool>();

function deferred(definition: ModelTool): ModelTool {
  const form = deferredForms.get(definition) ?? { ...definition, defer_loading: true };
  deferredForms.set(definition, form);
  return form;
}

export function loadedTools(toolbox: Toolbox, history: History): ServerTool[] {
  return [...history.loaded]
    .map((name) => toolbox.byName.get(name))
    .filter((tool): tool is ServerTool => tool !== undefined && toolbox.searchable.has(tool));
}

/**
 * Of the hidden tools, only the loaded ones are sent. Where the API can defer them, they enter the conversation at
 * the search's result, which leaves the cache and earlier thinking valid.
 */
export function requestParts(run: Run, model: Model, toolbox: Toolbox): RequestParts {
  const { thinking, effort } = run.session.settings;
  const loaded = loadedTools(toolbox, run.log.history).map((tool) => tool.definition);
  return {
    prompt: toolbox.prompt,
    tools: toolbox.tools,
    loaded: model.capabilities.deferredTools ? loaded.map(deferred) : loaded,
    options: { thinking, ...(effort && { effort }) },
  };
}

/** A reference to a tool that is not deferred in this request would be refused, so such results become words. */
function spellOutReferences(message: ModelMessage, deferredNames: Set<string>): ModelMessage {
  const stale = new Set<unknown>(
    message.content.flatMap((block) =>
      block.type === 'tool_result' &&
      block.content.some((part) => part.type === 'tool_reference' && !deferredNames.has(part.tool_name))
        ? block.content
        : [],
    ),
  );
  return mapBlocks(message, (block) =>
    block.type === 'tool_reference' && stale.has(block) ? textBlock(`Loaded ${block.tool_name}`) : block,
  );
}

export function buildRequest(history: History, { prompt, tools, loaded, options }: RequestParts): ModelRequest {
  const deferredNames = new Set(loaded.filter((tool) => tool.defer_loading).map((tool) => tool.name));
  const messages = [...history.messages];
  for (const place of history.searchPlaces) {
    messages[place] = spellOutReferences(messages[place] as ModelMessage, deferredNames);
  }
  const all = loaded.length ? [...tools, ...loaded] : tools;
  return { ...(prompt.system && { system: prompt.system }), messages, ...(all.length && { tools: all }), ...options };
}

/** Stores what is new in these parts, and says what the history needs before they can be sent with it. */
export function prepareHistory(run: Run, model: Model, parts: RequestParts): ForModel | undefined {
  const { chatId, history } = run.log;
  const stored = run.context.chats.parts;
  const before = history.setup;
  const setup: Setup = {
    prompt: stored.idOf(parts.prompt),
    tools: stored.idOf(parts.tools),
    loaded: parts.loaded.map((tool) => stored.idOf(tool)),
    options: parts.options,
  };
  // A model cannot be asked to go on from its own last words.
  const nudge =
    history.messages.at(-1)?.role === 'assistant'
      ? { user: [textBlock('<note>Continue from where you stopped.</note>')] }
      : undefined;
  if (isDeepStrictEqual(setup, before)) return nudge;

  const known = new Set(before && [before.prompt, before.tools, ...before.loaded]);
  for (const part of [parts.prompt, parts.tools, ...parts.loaded]) {
    if (!known.has(stored.idOf(part))) stored.keep(chatId, part);
  }
  const keepsThinking =
    before?.prompt === setup.prompt &&
    before.tools === setup.tools &&
    before.loaded.every((id, index) => setup.loaded[index] === id) &&
    parts.loaded.slice(before.loaded.length).every((tool) => tool.defer_loading);
  // Other models do not bind their thinking, and some need it back. If one objects, the round drops it then.
  const binds = ['adaptive', 'always'].includes(model.capabilities.thinking);
  return { ...nudge, setup, ...(history.hasThinking && binds && !keepsThinking && { drop: 'thinking' }) };
}
