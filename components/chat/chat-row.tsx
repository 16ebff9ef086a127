import clsx from 'clsx';
import { Ellipsis, Hand, Pencil, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { ChatSummary } from '@/lib/contract/chat';
import { address, navigate } from '../client/address';
import { api } from '../client/api';
import { t } from '../client/locale';
import { useTask } from '../client/use-task';
import { Button, IconButton } from '../ui/button';
import { ConfirmDialog, Dialog } from '../ui/dialog';
import { Input } from '../ui/fields';
import { formatWhen } from '../ui/format';
import { Link } from '../ui/link';
import { Menu, MenuItem } from '../ui/menu';
import { common } from '../ui/messages';
import { ErrorNotice } from '../ui/notice';
import { Spinner } from '../ui/spinner';
import { forgetLog } from './chat-log';
import { currentChat, draftOf, emptyDraft } from './draft';
import { messages } from './messages';

async function deleteChat(id: string): Promise<void> {
  await api('chat/delete', { id });
  if (address.get().chat === id) navigate({ view: 'chat' }, { replace: true });
  if (currentChat.get() === id) currentChat.set(undefined);
  draftOf(id).set(emptyDraft);
  forgetLog(id);
}

function RenameDialog({ chat, onClose }: { chat: ChatSummary; onClose(): void }) {
  const [title, setTitle] = useState(chat.title);
  const task = useTask();
  const save = async () =>
    title.trim() && (await task.run(() => api('chat/rename', { id: chat.id, title }))) && onClose();
  const footer = (
    <Button variant="primary" busy={task.pending} disabled={!title.trim()} onClick={save}>
      {t(common.save)}
    </Button>
  );
  return (
    <Dialog title={t(common.rename)} width="sm" footer={footer} onClose={onClose}>
      <Input
        data-autofocus
        aria-label={t(messages.chatTitle)}
        value={title}
        maxLength={200}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setTitle(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && save()}
      />
      <ErrorNotice error={task.error} />
    </Dialog>
  );
}

function Mark({ chat: { status, updatedAt } }: { chat: ChatSummary }) {
  if (status === 'idle') return <span className="text-2xs text-faint tabular-nums">{formatWhen(updatedAt)}</span>;
  return (
    <span role="img" aria-label={t(messages[status])} title={t(messages[status])}>
      {status === 'running' ? <Spinner className="text-accent" /> : <Hand aria-hidden className="text-warn" />}
    </span>
  );
}

export function ChatRow({ chat, current }: { chat: ChatSummary; current: boolean }) {
  const [dialog, setDialog] = useState<'rename' | 'delete'>();
  const title = chat.title || t(messages.newChat);
  const close = () => setDialog(undefined);
  return (
    <div className={clsx('group mx-1.5 flex items-start rounded-md', current ? 'bg-accent-soft' : 'hover:bg-hover')}>
      <Link
        to={{ view: 'chat', chat: chat.id }}
        aria-current={current ? 'page' : undefined}
        title={title}
        className="min-w-0 flex-1 rounded-md px-1.5 py-1"
      >
        <span className="flex items-center gap-2">
          <span className={clsx('flex-1 truncate', !current && 'text-muted')}>{title}</span>
          <Mark chat={chat} />
        </span>
        {chat.excerpt && <span className="line-clamp-2 text-xs wrap-anywhere text-faint">{chat.excerpt}</span>}
      </Link>
      <div className="w-0 overflow-hidden py-0.5 group-focus-within:w-6.5 group-hover:w-6.5 has-aria-expanded:w-6.5 pointer-coarse:w-6.5">
        <Menu trigger={<IconButton icon={Ellipsis} label={t(messages.chatActions(title))} />}>
          <MenuItem icon={Pencil} onSelect={() => setDialog('rename')}>
            {t(common.rename)}
          </MenuItem>
          <MenuItem icon={Trash2} danger onSelect={() => setDialog('delete')}>
            {t(common.delete)}
          </MenuItem>
        </Menu>
      </div>
      {dialog === 'rename' && <RenameDialog chat={chat} onClose={close} />}
      {dialog === 'delete' && (
        <ConfirmDialog
          title={t(messages.deleteChat)}
          confirmLabel={t(common.delete)}
          onConfirm={() => deleteChat(chat.id)}
          onClose={close}
        >
          {t(messages.deleteWarning(title))}
        </ConfirmDialog>
      )}
    </div>
  );
}
