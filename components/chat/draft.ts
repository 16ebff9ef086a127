import type { AttachmentRequest } from '@/lib/contract/actions/chat';
import { navigate } from '../client/address';
import { type Signal, signal } from '../client/signal';

export interface Draft {
  text: string;
  attachments: AttachmentRequest[];
}

export const emptyDraft: Draft = { text: '', attachments: [] };

/** A browser stores about five million characters for the whole page, so larger files last only until a reload. */
const LARGEST_FILE_KEPT = 200_000;
const drafts = new Map<string | undefined, Signal<Draft>>();

function keep(storageKey: string, { text, attachments }: Draft): void {
  localStorage.removeItem(storageKey);
  const small = attachments.filter((one) => one.kind !== 'file' || one.data.length <= LARGEST_FILE_KEPT);
  if (text === '' && small.length === 0) return;
  try {
    localStorage.setItem(storageKey, JSON.stringify({ text, attachments: small }));
  } catch {
    // With the storage full, the draft still works until a reload.
  }
}

/** What is in the composer of a chat, or of the new chat. */
export function draftOf(chatId: string | undefined): Signal<Draft> {
  const known = drafts.get(chatId);
  if (known) return known;
  const storageKey = `plugboard.draft.${chatId ?? 'new'}`;
  const draft = signal<Draft>(JSON.parse(localStorage.getItem(storageKey) ?? 'null') ?? emptyDraft);
  draft.subscribe(() => keep(storageKey, draft.get()));
  drafts.set(chatId, draft);
  return draft;
}

export function setDraftText(chatId: string | undefined, text: string): void {
  draftOf(chatId).set({ ...draftOf(chatId).get(), text });
}

function isSame(a: AttachmentRequest, b: AttachmentRequest): boolean {
  return a.kind === b.kind && JSON.stringify(a) === JSON.stringify(b);
}

export function addAttachment(chatId: string | undefined, attachment: AttachmentRequest): void {
  const { text, attachments } = draftOf(chatId).get();
  draftOf(chatId).set({ text, attachments: [...attachments.filter((one) => !isSame(one, attachment)), attachment] });
}

/** The chat that was shown last. */
export const currentChat = signal<string | undefined>(undefined);

/** Counts requests for the composer to take the focus. */
export const focusRequests = signal(0);

export function focusComposer(): void {
  focusRequests.set(focusRequests.get() + 1);
}

/** Puts a resource or a prompt in the composer of the chat that was shown last, and goes there. */
export function attachToChat(attachment: AttachmentRequest): void {
  addAttachment(currentChat.get(), attachment);
  navigate({ view: 'chat', chat: currentChat.get() });
  focusComposer();
}
