import { useEffect } from 'react';
import type { ChatSettings } from '@/lib/contract/chat/settings';
import { api } from '../client/api';
import { askBeforeLeavingDuring, draftAt } from '../client/drafts';
import { useQuery } from '../client/queries';
import { type Signal, signal, useSignal } from '../client/signal';
import { toastError } from '../ui/toast';

export type SettingsChange = Partial<ChatSettings>;

/** How the chat that is not created yet differs from the defaults. */
export const newChatSettings = draftAt<SettingsChange>(['new-chat-settings'], {});

/** Changes that are shown before the server has them, so that a quick second click builds on the first. */
const unsaved = new Map<string, Signal<SettingsChange>>();
let saving = Promise.resolve();
let savesLeft = 0;

function changesOf(chatId: string | undefined): Signal<SettingsChange> {
  if (chatId === undefined) return newChatSettings;
  const changes = unsaved.get(chatId) ?? signal({});
  unsaved.set(chatId, changes);
  return changes;
}

export function changeSettings(chatId: string | undefined, settings: SettingsChange): void {
  const changes = changesOf(chatId);
  changes.set({ ...changes.get(), ...settings });
  if (chatId === undefined) return;
  savesLeft++;
  saving = saving.then(async () => {
    await api('chat/configure', { id: chatId, settings }).catch((error) => {
      changes.set({});
      toastError(error);
    });
    savesLeft--;
  });
  askBeforeLeavingDuring(saving);
}

/** Resolves when every change so far has reached the server. */
export function settingsSaved(): Promise<void> {
  return saving;
}

export function useChatDetails(chatId: string | undefined) {
  return useQuery('chat/get', chatId ? { id: chatId } : null);
}

export function useDefaults(wanted = true) {
  return useQuery('chat/defaults', wanted ? {} : null);
}

export function useSettings(chatId: string | undefined): ChatSettings | undefined {
  const own = useChatDetails(chatId).data?.settings;
  const defaults = useDefaults(!chatId).data;
  const changes = useSignal(changesOf(chatId));
  useEffect(() => {
    if (own && savesLeft === 0) changesOf(chatId).set({});
  }, [own, chatId]);
  const saved = own ?? defaults;
  return saved && { ...saved, ...changes };
}

/** Asks what follows from a chat's set-up and the connected servers. */
export function useSetupQuery<Path extends 'chat/tools' | 'chat/context'>(path: Path, chatId: string | undefined) {
  const settings = useSignal(newChatSettings);
  return useQuery(path, (chatId ? { id: chatId } : { settings }) as never, { keepPrevious: true });
}

export function useModel(settings: ChatSettings | undefined) {
  const reference = settings?.model ?? undefined;
  return useQuery('models/describe', settings ? { reference } : null, { keepPrevious: true });
}
