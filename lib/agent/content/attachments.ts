import type { ContentBlock, ReadResourceResult } from '@modelcontextprotocol/client';
import { digest } from '../../config/launch/digest';
import type { NewMessage } from '../../contract/actions/chat';
import type { Attachment, ChatEventBody } from '../../contract/chat/events';
import { errorInfo, PlugboardError } from '../../contract/errors';
import type { Text } from '../../contract/text';
import { isJsonObject, isSameJson, type JsonObject, objectOr } from '../../contract/values/json';
import type { Secrets } from '../../secrets/secrets';
import type { ForModel } from '../chats/history';
import type { OpenChat } from '../chats/open-chat';
import type { AgentContext } from '../context';
import { resultLimit } from '../loop/limits';
import { messages } from '../messages';
import { toolId } from '../permissions/grants';
import { fileContent } from './files';
import { type Content, contentForModel, contentTokens, resultForModel, textBlock, withinTokens } from './model-content';

/** The share of the model's context that one message may take, and that one attached file may. */
const LARGEST_MESSAGE = 0.9;
export const LARGEST_FILE = 0.5;
const PINNED_WAIT_MS = 5000;

type Request = NewMessage['attachments'][number] & { pinned?: boolean };

interface Read {
  label: string;
  content: Content[];
  /** Whether the content has a mask in place of a secret. */
  isMasked?: boolean;
  /** Stores the whole. It is called only once the message is sure to be sent. */
  attach(): Attachment;
}

export interface PreparedMessage {
  event(): ChatEventBody;
  forModel: ForModel;
  warnings: Text[];
}

export function asMaterial(block: Content): Content {
  return block.type === 'text' ? textBlock(`<attachment>\n${block.text}\n</attachment>`) : block;
}

export function resourceContent({ contents }: ReadResourceResult): ContentBlock[] {
  return [contents ?? []].flat().map((resource) => ({ type: 'resource', resource }));
}

/** Turns that a server wrote for the assistant are quoted, not passed off as the model's own. */
export function promptForModel(turns: { role?: unknown; content?: unknown }[]): Content[] {
  const isDialogue = turns.some(({ role }) => role === 'assistant');
  return turns.flatMap(({ role, content }) => contentForModel(isDialogue ? [`[${role}]`, content].flat() : content));
}

/** The answer to any kind of request, before any cut to a chat's limit. */
export function answerForModel(kind: 'tool' | 'resource' | 'prompt', result: JsonObject): Content[] {
  if (kind === 'tool' || result.isError) return resultForModel(result);
  if (kind === 'prompt') return promptForModel([result.messages ?? []].flat().map(objectOr));
  return contentForModel(resourceContent(result as ReadResourceResult));
}

/** The person's own words, with a mask for each of these secrets. */
export function typedForModel(typed: string, secrets?: Secrets): { content: Content[]; warnings: Text[] } {
  const text = secrets?.mask(typed) ?? typed;
  return { content: text.trim() ? [textBlock(text)] : [], warnings: text === typed ? [] : [messages.secretMasked] };
}

export function fileForModel(name: string, content: unknown[]): Content[] {
  return contentForModel([`[Attached file: ${name}]`, ...content]);
}

async function read({ hub, store, secrets }: AgentContext, request: Request, signal?: AbortSignal): Promise<Read> {
  if (request.kind === 'prompt') {
    const result = await hub.connection(request.server).getPrompt(request.name, request.arguments, { signal });
    const turns = [result.messages ?? []].flat().filter((turn) => isJsonObject(turn));
    return {
      label: request.name,
      content: promptForModel(turns),
      attach: () => ({ ...request, content: store.payloads.pack({ messages: turns }) }),
    };
  }
  if (request.kind === 'resource') {
    const content = resourceContent(await hub.connection(request.server).readResource(request.uri, { signal }));
    return {
      label: request.uri,
      content: contentForModel(content),
      attach: () => ({ ...request, content: store.payloads.pack({ content }) }),
    };
  }
  const { kind, name, data } = request;
  const content = [fileContent(name, Buffer.from(data, 'base64'))];
  const masked = secrets.mask(content);
  return {
    label: name,
    content: fileForModel(name, masked),
    isMasked: !isSameJson(masked, content),
    attach: () => ({ kind, name, content: store.payloads.pack({ content }) }),
  };
}

/** A server's error seldom says what was asked of it, and a message may have many attachments. */
function refuse(request: Request, cause: unknown): never {
  const { code, text } = errorInfo(cause);
  if (request.kind === 'file' || code === 'cancelled') throw cause;
  const name = request.kind === 'resource' ? request.uri : request.name;
  throw new PlugboardError(code, messages.attachmentUnreadable(name, request.server, text), { cause });
}

/** Reads a message's attachments and the chat's pinned resources. Only a pinned one may fail without refusing it. */
export async function prepareMessage(
  context: AgentContext,
  { settings, log, harness }: OpenChat,
  message: NewMessage,
  signal?: AbortSignal,
): Promise<PreparedMessage> {
  const warnings: Text[] = [];
  const pinned: [string, string][] = [];
  const load = Boolean(message.attachments?.length);
  const model = await context.models.resolve(settings.model ?? undefined, settings.modelOrigin, { load });
  const { contextTokens } = model.capabilities;

  async function readCapped(request: Request, signal?: AbortSignal): Promise<Read> {
    const { label, content, isMasked, attach } = await read(context, request, signal);
    if (isMasked) warnings.push(messages.secretInFile(label));
    const limit =
      request.kind === 'file' ? Math.floor(contextTokens * LARGEST_FILE) : resultLimit(context.env, contextTokens);
    const capped = withinTokens(content, limit);
    if (capped.cut) warnings.push(messages.attachmentCut(label, capped.cut.keptTokens, capped.cut.tokens));
    // A prompt speaks for the person. Anything else is material, and is marked off from their words.
    return { label, content: request.kind === 'prompt' ? capped.content : capped.content.map(asMaterial), attach };
  }

  async function readIfChanged({ server, uri }: { server: string; uri: string }): Promise<Read[]> {
    try {
      const now = await readCapped(
        { kind: 'resource', server, uri, pinned: true },
        AbortSignal.timeout(PINNED_WAIT_MS),
      );
      const [id, version] = [toolId(server, uri), digest(JSON.stringify(now.content))];
      if (log.history.pinned.get(id) === version) return [];
      pinned.push([id, version]);
      return [now];
    } catch (error) {
      warnings.push(messages.pinnedUnreadable(uri, errorInfo(error).text));
      return [];
    }
  }

  const reads = await Promise.all([
    ...settings.pinnedResources.map(readIfChanged),
    ...message.attachments.map((request) => readCapped(request, signal).catch((error) => refuse(request, error))),
  ]).then((all) => all.flat());
  // A live test's prompt names its secrets as variables, so that the model can pass them to a tool.
  const typed = typedForModel(message.text, harness ? undefined : context.secrets);
  const user = [...reads.flatMap(({ content }) => content), ...typed.content];
  if (user.length === 0) throw new PlugboardError('bad_request', messages.nothingToSend);
  const tokens = user.reduce((sum, block) => sum + contentTokens(block), 0);
  if (tokens > contextTokens * LARGEST_MESSAGE) {
    throw new PlugboardError('too_large', messages.messageTooLong(tokens, contextTokens));
  }
  return {
    event: () => ({ type: 'message', text: message.text, attachments: reads.map(({ attach }) => attach()) }),
    forModel: { user, pinned },
    warnings: [...warnings, ...typed.warnings],
  };
}
