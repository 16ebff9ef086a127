import { address, navigate } from '../client/address';
import { api } from '../client/api';
import { signal } from '../client/signal';
import { chatLog } from './chat-log';
import { newChatSettings, settingsSaved } from './chat-setup';
import { type Draft, draftOf, emptyDraft } from './draft';

/** The chat that this tab last set going. Its transcript goes to the end, as it would not for anyone else's message. */
export const setGoing = signal<{ chatId?: string }>({});

async function startChat(message: Draft): Promise<void> {
  const startedAt = address.get();
  const { id } = await api('chat/create', { settings: newChatSettings.get() });
  try {
    await api('chat/send', { id, message });
  } catch (error) {
    await api('chat/delete', { id });
    throw error;
  }
  await chatLog(id).open();
  newChatSettings.set({});
  if (address.get() !== startedAt) return;
  // What has been typed meanwhile belongs to the chat that now exists.
  draftOf(id).set(draftOf(undefined).get());
  draftOf(undefined).set(emptyDraft);
  navigate({ view: 'chat', chat: id });
}

/** Without a chat, this creates one and goes there. */
export async function sendMessage(chatId: string | undefined, message: Draft): Promise<void> {
  setGoing.set({ chatId });
  await settingsSaved();
  await (chatId ? api('chat/send', { id: chatId, message }) : startChat(message));
}

/** Continue, or Try again: a run with no new message. */
export async function resumeChat(chatId: string): Promise<void> {
  setGoing.set({ chatId });
  await settingsSaved();
  await api('chat/resume', { id: chatId });
}

/** Empties the composer at once, and puts the draft back if it could not be sent. */
export async function sendDraft(chatId: string | undefined): Promise<void> {
  const draft = draftOf(chatId);
  const message = draft.get();
  draft.set(emptyDraft);
  try {
    await sendMessage(chatId, message);
  } catch (error) {
    const since = draft.get();
    draft.set({ text: message.text + since.text, attachments: [...message.attachments, ...since.attachments] });
    throw error;
  }
}
