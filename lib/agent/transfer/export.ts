import type { Attachment, CallEnd } from '../../contract/chat-events';
import { type CallEntry, foldEvents, type TimelineEntry } from '../../contract/chat-timeline';
import { isJsonObject, type JsonObject } from '../../contract/json';
import type { Packed } from '../../contract/payload';
import type { Agent } from '../agent';
import {
  type ChatFile,
  type FileAttachment,
  type FileCall,
  type FileEnd,
  type FileEntry,
  FORMAT,
  VERSION,
} from './chat-file';
import { messages } from './messages';

type Whole = (packed: Packed) => JsonObject;

const iso = (time: number) => new Date(time).toISOString();

function fileAttachment({ content, ...about }: Attachment, whole: Whole): FileAttachment {
  return { ...about, ...whole(content) } as FileAttachment;
}

function fileEnd(end: CallEnd | undefined, whole: Whole): FileEnd {
  const { outcome = 'interrupted', result, error = messages.unfinished } = end ?? {};
  if (outcome !== 'ok' && outcome !== 'tool_error') return { outcome, error };
  return { outcome, result: result ? whole(result) : {} };
}

function fileCall(call: CallEntry, whole: Whole): FileCall {
  const { name, server, tool, editedArguments, startedAt, answer, result } = call;
  return {
    type: 'call',
    name,
    server,
    tool,
    arguments: call.arguments ? whole(call.arguments) : {},
    editedArguments: editedArguments && whole(editedArguments),
    startedAt: startedAt === undefined ? undefined : iso(startedAt),
    ms: answer?.ms,
    answer: fileEnd(answer, whole),
    editedResult: result?.edited && result.result && whole(result.result),
  };
}

function fileEntries(timeline: TimelineEntry[], whole: Whole): FileEntry[] {
  const calls = new Map(timeline.flatMap((entry) => (entry.type === 'call' ? [[entry.callId, entry]] : [])));
  return timeline.flatMap((entry): FileEntry | [] => {
    switch (entry.type) {
      case 'message': {
        const attachments = entry.attachments.map((each) => fileAttachment(each, whole));
        return { type: 'message', at: iso(entry.at), text: entry.text, attachments };
      }
      case 'round': {
        if (!entry.reply) return [];
        const { stopReason, usage, ms } = entry.reply;
        const blocks = entry.reply.blocks.map((block) =>
          block.type === 'call' ? fileCall(calls.get(block.callId) as CallEntry, whole) : block,
        );
        return { type: 'round', at: iso(entry.started.at), model: entry.started.model, stopReason, usage, ms, blocks };
      }
      case 'notice':
      case 'compacted':
      case 'run_ended': {
        const { id: _, seq: __, ...event } = entry;
        return { ...event, at: iso(entry.at) };
      }
      default:
        return [];
    }
  });
}

/** A chat with every large value whole, and with its secrets masked. */
export function exportChat(agent: Agent, id: string): ChatFile {
  const { chats, store, masker } = agent.context;
  const { title, settings } = agent.get(id);
  const { model, effort, thinking, systemPrompt } = settings;
  const whole: Whole = (packed) => {
    const value = store.payloads.unpack(packed);
    return isJsonObject(value) ? value : {};
  };
  return masker.mask({
    format: FORMAT,
    version: VERSION,
    title,
    settings: { model, effort, thinking, systemPrompt },
    entries: fileEntries(foldEvents(chats.events.after(id, 0)), whole),
  });
}
