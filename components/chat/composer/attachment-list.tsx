import clsx from 'clsx';
import { X } from 'lucide-react';
import type { AttachmentRequest } from '@/lib/contract/actions/chat';
import { t } from '../../client/locale';
import { IconButton } from '../../ui/button';
import { AttachmentLabel, attachmentName, chip } from '../attachment-chip';
import { messages } from './messages';

interface AttachmentListProps {
  attachments: AttachmentRequest[];
  onRemove(attachment: AttachmentRequest): void;
}

export function AttachmentList({ attachments, onRemove }: AttachmentListProps) {
  if (attachments.length === 0) return null;
  return (
    <ul className="flex max-h-24 flex-wrap gap-1.5 overflow-y-auto px-2.5 pt-2.5">
      {attachments.map((attachment, index) => (
        <li key={index} className={clsx(chip, 'pr-0')}>
          <AttachmentLabel attachment={attachment} />
          <IconButton
            icon={X}
            label={t(messages.remove(attachmentName(attachment)))}
            onClick={() => onRemove(attachment)}
          />
        </li>
      ))}
    </ul>
  );
}
