import type { ContentBlock } from '@modelcontextprotocol/client';
import { attachFiles } from '../chat/composer/files';
import { currentChat, draftOf, focusComposer, setDraftText } from '../chat/draft';
import { navigate } from '../client/address';

export function textIn(content: ContentBlock[] = []): string {
  return content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n\n');
}

/** Adds to what the person has typed, in the view's chat or else the one shown last. It is theirs to send. */
export function suggestMessage(viewChatId: string | undefined, text: string): void {
  const chatId = viewChatId ?? currentChat.get();
  const typed = draftOf(chatId).get().text;
  setDraftText(chatId, typed.trim() ? `${typed}\n\n${text}` : text);
  if (viewChatId === undefined) navigate({ view: 'chat', chat: chatId });
  focusComposer();
}

/** Each update takes the place of the one before, as an attachment that the person can remove. */
export async function attachContext(chatId: string, name: string, text: string): Promise<void> {
  if (text) await attachFiles(chatId, [new File([text], name)]);
  const draft = draftOf(chatId).get();
  const earlier = draft.attachments.filter((one) => one.kind === 'file' && one.name === name);
  if (text) earlier.pop();
  draftOf(chatId).set({ ...draft, attachments: draft.attachments.filter((one) => !earlier.includes(one)) });
}
