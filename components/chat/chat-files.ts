import { type ChatSummary, importTooLarge, LARGEST_IMPORT_MB } from '@/lib/contract/chat/chat';
import { PlugboardError } from '@/lib/contract/errors';
import { navigate } from '../client/address';
import { api } from '../client/api';
import { locale, t } from '../client/locale';
import { chooseFile, saveExport } from '../ui/download';
import { toast, toastError } from '../ui/toast';
import { messages } from './messages';

const LONGEST_NAME = 50;

function fileName({ title, branch }: ChatSummary): string {
  const words = [...(title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['chat']).join('-')].slice(0, LONGEST_NAME).join('');
  return branch > 1 ? `${words}-${branch}` : words;
}

export function exportChat(chat: ChatSummary, format: 'md' | 'json'): void {
  const wanted = { id: chat.id, format, locale: locale.get() };
  saveExport('/api/payloads/chat', wanted, `${fileName(chat)}.${format}`).catch(toastError);
}

async function importChat(file: File): Promise<void> {
  if (file.size > LARGEST_IMPORT_MB * 1e6) throw new PlugboardError('too_large', importTooLarge);
  const { decodeText } = await import('@/lib/contract/values/decode-text');
  // What is not text at all is sent too, so that the server names the cause.
  const text = decodeText(new Uint8Array(await file.arrayBuffer())) ?? '\0';
  const { id } = await api('chat/import', { text });
  navigate({ view: 'chat', chat: id });
  toast(t(messages.imported(file.name)));
}

/** Asks for an exported chat, and opens it as a new one. */
export function chooseChatFile(): void {
  chooseFile(importChat, '.json,application/json');
}
