import { isDeepStrictEqual } from 'node:util';
import type { ForkRequest } from '../../contract/actions/chat';
import type { ChatDetails } from '../../contract/chat/chat';
import { type BranchChange, type ChatEvent, chatOfCall } from '../../contract/chat/events';
import type { ChatSettings } from '../../contract/chat/settings';
import { PlugboardError } from '../../contract/errors';
import { pace } from '../../mcp/waiting';
import type { Secrets } from '../../secrets/secrets';
import type { ChatStore } from '../../store/chats/chat-store';
import type { StoredEvent } from '../../store/chats/event-store';
import { packedIn } from '../../store/chats/event-store';
import type { Payloads } from '../../store/payloads/payloads';
import type { Agent } from '../agent';
import { type PreparedMessage, typedForModel } from '../content/attachments';
import { messages } from '../messages';
import { ChatLog, createFilled } from './chat-log';
import type { ForModel } from './history';

const EVENTS_AT_ONCE = 50;

const SETTINGS_BY_CHANGE = {
  model: ['model', 'effort', 'thinking'],
  systemPrompt: ['systemPrompt'],
  tools: ['permissions', 'allowedTools', 'disallowedTools', 'toolSearch'],
} as const;

function changesBetween(before: ChatSettings, after: ChatSettings): BranchChange[] {
  return Object.entries(SETTINGS_BY_CHANGE)
    .filter(([, names]) => names.some((name) => !isDeepStrictEqual(before[name], after[name])))
    .map(([change]) => change as BranchChange);
}

/** Makes events that were read from one chat fit for another, with call ids and files of its own. */
function adopter(payloads: Payloads, chatId: string): (event: ChatEvent) => ChatEvent {
  const copies = new Map<string, string | undefined>();
  const ownId = (callId: string) => chatId + callId.slice(chatOfCall(callId)?.length);
  return (event) => {
    for (const packed of packedIn(event)) {
      if (!packed?.id) continue;
      if (!copies.has(packed.id)) copies.set(packed.id, payloads.pack(payloads.read(packed.id)).id);
      packed.id = copies.get(packed.id);
    }
    if ('callId' in event) event.callId = ownId(event.callId);
    for (const block of event.type === 'reply' ? event.blocks : []) {
      if (block.type !== 'call') continue;
      block.ranAs ??= block.callId;
      block.callId = ownId(block.callId);
    }
    return event;
  };
}

/** A stored message with other words. These are always its last block, after the attachments. */
function reworded(
  { event, forModel }: StoredEvent<ForModel>,
  secrets: Secrets,
  words?: string,
): PreparedMessage | undefined {
  if (event.type !== 'message') return undefined;
  const text = words ?? event.text;
  const attached = forModel?.user?.slice(0, event.text.trim() ? -1 : undefined) ?? [];
  const { content, warnings } = typedForModel(text, secrets);
  const user = [...attached, ...content];
  if (user.length === 0) throw new PlugboardError('bad_request', messages.nothingToSend);
  return {
    event: () => ({ type: 'message', text, attachments: event.attachments }),
    forModel: { ...forModel, user },
    warnings,
  };
}

/** Copies a chat up to a point and goes on from there. The copied calls keep their results, and are not run again. */
export async function forkChat(
  agent: Agent,
  { id: from, at, text, settings: change }: ForkRequest,
): Promise<ChatDetails> {
  const { chats, store, models } = agent.context;
  if (change?.model) await models.resolve(change.model);
  const source = agent.get(from);
  if (at === undefined && source.status !== 'idle') throw new PlugboardError('conflict', messages.busy);
  const copied: StoredEvent<ForModel>[] = [];
  for (const page of chats.events.upTo<ForModel>(from, at ?? chats.events.lastSeq(from))) {
    copied.push(...page);
    await pace();
  }
  const last = copied.at(-1)?.event;
  const isPoint = last && last.seq === at && ['message', 'round_started', 'run_ended'].includes(last.type);
  if (at !== undefined && !isPoint) throw new PlugboardError('bad_request', messages.notAForkPoint);
  const redone = isPoint && last.type !== 'run_ended' ? copied.pop() : undefined;
  if (copied.at(-1)?.event.type === 'run_started') copied.pop();

  const message = redone && reworded(redone, agent.context.secrets, text);
  const isReworded =
    redone?.event.type === 'message' && text !== undefined && text !== agent.context.secrets.mask(redone.event.text);
  const settings = { ...source.settings, ...change };
  if (change?.model !== undefined) settings.modelOrigin = models.originOf(change.model);
  const changed = [...(isReworded ? ['message' as const] : []), ...changesBetween(source.settings, settings)];

  const id = await createFilled(chats, settings, async (to) => {
    const adopt = adopter(store.payloads, to);
    for (let start = 0; start < copied.length; start += EVENTS_AT_ONCE) {
      await pace();
      store.database.transaction(() => {
        for (const { event, forModel } of copied.slice(start, start + EVENTS_AT_ONCE))
          chats.events.append(to, { event: adopt(event), forModel });
      });
    }
    store.database.transaction(() => {
      // This fails if the source was deleted meanwhile, and so may not have been read to its end.
      chats.joinFamily(to, from);
      if (redone) adopt(redone.event);
      chats.parts.share(from, to);
      // A chat is named after its first message.
      if (isReworded && !copied.some(({ event }) => event.type === 'message')) chats.set(to, 'title', '');
      new ChatLog(chats, to).append({ type: 'forked', from, fromBranch: source.branch, to, changed });
      chats.relist(to);
    });
  });
  if (redone) await agent.open(id).log.loadHistory();
  if (message) agent.sendPrepared(id, message);
  else if (redone) agent.resume(id);
  return agent.get(id);
}

/** Chats of one family are the same up to the first fork that not all of them have been through. */
export function partingOf(chats: ChatStore, ids: string[]): number {
  if (new Set(ids.map((id) => chats.get(id).family)).size > 1) return 0;
  const forks = ids.map((id) => chats.events.ofType(id, 'forked'));
  const unshared = forks.flat().filter(({ to }) => !forks.every((own) => own.some((fork) => fork.to === to)));
  return unshared.length ? Math.min(...unshared.map(({ seq }) => seq)) : 0;
}
