import { type Attachment, type Call, noUsage, type ReplyBlock } from '../../contract/chat/events';
import type { AssistantBlock } from '../../contract/models/model';
import { sentences, type Text } from '../../contract/text';
import { shorten } from '../../contract/values/shorten';
import { pace } from '../../mcp/waiting';
import { USUAL_CONTEXT_TOKENS } from '../../models/providers/capabilities';
import type { Payloads } from '../../store/payloads/payloads';
import type { Database } from '../../store/sqlite/database';
import type { Agent } from '../agent';
import { ChatLog, createFilled } from '../chats/chat-log';
import { asMaterial, fileForModel, LARGEST_FILE, promptForModel } from '../content/attachments';
import { type Content, contentForModel, textBlock, wellFormedJson, withinTokens } from '../content/model-content';
import { recordResult, splitForLog, withArgumentsNote, withoutResult, withResult } from '../loop/call-results';
import { summaryForModel } from '../loop/compaction';
import { resultLimit } from '../loop/limits';
import { DISCARDED_REPLIES } from '../loop/reply';
import { continuationFor } from '../loop/request';
import { type FileAttachment, type FileCall, type FileEntry, parseChatFile } from './chat-file';
import { messages } from './messages';

const LONGEST_TITLE = 200;
const ENTRIES_AT_ONCE = 10;

interface Target {
  log: ChatLog;
  payloads: Payloads;
  /** How many tokens the model gets of a result, and of an attached file. */
  limits: { result: number; file: number };
  /** The `seq`s to drop once the run that failed on them has ended. */
  dropped: number[];
}

type EntryOf<Type> = Extract<FileEntry, { type: Type }>;

function attach({ payloads, limits }: Target, file: FileAttachment): { attachment: Attachment; forModel: Content[] } {
  if (file.kind === 'prompt') {
    const { messages, ...about } = file;
    const attachment = { ...about, content: payloads.pack({ messages }) } as unknown as Attachment;
    return { attachment, forModel: withinTokens(promptForModel(messages), limits.result).content };
  }
  const { content, ...about } = file;
  const capped =
    file.kind === 'file'
      ? withinTokens(fileForModel(file.name, content), limits.file)
      : withinTokens(contentForModel(content), limits.result);
  const attachment = { ...about, content: payloads.pack({ content }) } as unknown as Attachment;
  return { attachment, forModel: capped.content.map(asMaterial) };
}

function addMessage(target: Target, { text, attachments, at, dropped }: EntryOf<'message'>): void {
  const attached = attachments.map((each) => attach(target, each));
  const user = [...attached.flatMap(({ forModel }) => forModel), ...(text.trim() ? [textBlock(text)] : [])];
  const { seq } = target.log.append(
    { type: 'message', text, attachments: attached.map(({ attachment }) => attachment) },
    { user: user.length ? user : [textBlock('(An empty message.)')] },
    Date.parse(at),
  );
  if (dropped) target.dropped.push(seq);
}

function addCall({ log, payloads, limits, dropped }: Target, callId: string, call: FileCall, repliedAt: number): void {
  const { editedArguments, editedResult, answer, ms } = call;
  const startedAt = call.startedAt ? Date.parse(call.startedAt) : repliedAt;
  const endedAt = startedAt + (ms ?? 0);
  if (editedArguments) {
    log.append({ type: 'resumed', callId, arguments: payloads.pack(editedArguments) }, undefined, startedAt);
  }
  if (call.startedAt) log.append({ type: 'call_started', callId }, undefined, startedAt);
  let completed =
    'result' in answer
      ? withResult(payloads, answer.result, limits.result)
      : withoutResult(answer.outcome, answer.error);
  if (editedResult) {
    log.append({ type: 'paused', callId, answer: splitForLog({ ...completed, ms })[0] }, undefined, endedAt);
    completed = { ...withResult(payloads, editedResult, limits.result), edited: true };
  }
  const { seq } = recordResult(
    log,
    callId,
    { ...(editedArguments ? withArgumentsNote(completed, editedArguments) : completed), ms },
    endedAt,
  );
  if (call.dropped) dropped.push(seq);
}

function addRound(target: Target, round: EntryOf<'round'>, number: number): void {
  const { log, payloads } = target;
  const { model, stopReason, usage, ms } = round;
  const at = Date.parse(round.at);
  const calls = new Map<string, FileCall>();
  // Thinking is only shown: no API takes it back without its signature.
  const assistant: AssistantBlock[] = [];
  const blocks = round.blocks.map((block): ReplyBlock => {
    if (block.type !== 'call') {
      if (block.type === 'text' && block.text.trim()) assistant.push(textBlock(block.text));
      return block;
    }
    const { name, server, tool, arguments: input } = block;
    const call: Call = {
      callId: log.newCallId(),
      name,
      server,
      tool,
      arguments: payloads.pack(input),
      imported: true,
    };
    calls.set(call.callId, block);
    assistant.push(wellFormedJson({ type: 'tool_use', id: `toolu_${call.callId.replace('.', '')}`, name, input }));
    return { type: 'call', ...call };
  });
  const entersHistory = assistant.length > 0 && !DISCARDED_REPLIES.includes(stopReason);
  log.append({ type: 'round_started', number, model, toolCount: 0 }, continuationFor(log.history), at);
  log.append({ type: 'reply', blocks, stopReason, usage, ms }, entersHistory ? { assistant } : undefined, at + ms);
  for (const [callId, call] of calls) addCall(target, callId, call, at + ms);
}

/** The model's history is built again from what the chat shows, so a file cannot tell the model anything unseen. */
async function addEntries(target: Target, entries: FileEntry[], database: Database): Promise<void> {
  const { log } = target;
  let rounds = 0;
  function add(entry: FileEntry, index: number): void {
    if (entry.type === 'message' || entry.type === 'run_ended') rounds = 0;
    if (entry.type === 'message') addMessage(target, entry);
    else if (entry.type === 'round') addRound(target, entry, ++rounds);
    else if (entry.type === 'compacted') {
      const { at, dropped, ...body } = entry;
      const { request, requestSeq } = log.history;
      const user = summaryForModel(body.summary, entries[index + 1]?.type === 'round' ? (request as Content[]) : []);
      const { seq } = log.append(body, { user, requestSeq }, Date.parse(at));
      if (dropped) target.dropped.push(seq);
    } else {
      const { at, ...body } = entry;
      log.append(body, undefined, Date.parse(at));
      if (body.type === 'run_ended' && target.dropped.length > 0) log.drop(target.dropped.splice(0));
    }
  }
  for (let start = 0; start < entries.length; start += ENTRIES_AT_ONCE) {
    await pace();
    database.transaction(() => {
      for (const [index, entry] of entries.slice(start, start + ENTRIES_AT_ONCE).entries()) add(entry, start + index);
    });
  }
  if (entries.findLast(({ type }) => type !== 'notice')?.type !== 'run_ended') {
    log.append({ type: 'run_ended', status: 'interrupted', reason: messages.unfinished, usage: noUsage });
  }
}

/** Makes a chat from an exported file, and gives its id. No server and no model is asked to do anything. */
export async function importChat(agent: Agent, text: string): Promise<string> {
  const { chats, store, models, preferences, env } = agent.context;
  const { title, settings, entries } = await parseChatFile(text);
  const model = await models.resolve(settings.model ?? undefined).catch(() => undefined);
  const contextTokens = model?.capabilities.contextTokens ?? USUAL_CONTEXT_TOKENS;
  const limits = { result: resultLimit(env, contextTokens), file: Math.floor(contextTokens * LARGEST_FILE) };
  const notices: Text[] = [
    messages.imported,
    ...(settings.systemPrompt.trim() ? [messages.broughtPrompt] : []),
    ...(settings.model && !model ? [messages.modelMissing(shorten(settings.model, LONGEST_TITLE))] : []),
  ];

  return createFilled(chats, { ...preferences.defaults(), ...settings }, async (id) => {
    const log = new ChatLog(chats, id);
    await addEntries({ log, payloads: store.payloads, limits, dropped: [] }, entries, store.database);
    log.append({ type: 'notice', level: 'info', text: sentences(notices) });
    chats.set(id, 'title', shorten(title, LONGEST_TITLE));
  });
}
