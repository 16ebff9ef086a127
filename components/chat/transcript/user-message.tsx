import clsx from 'clsx';
import { useState } from 'react';
import type { Attachment, EventOf } from '@/lib/contract/chat-events';
import { t } from '../../client/locale';
import { ResultView } from '../../results/result-view';
import { CopyButton } from '../../ui/copy-button';
import { AttachmentLabel, chip } from '../attachment-chip';
import { messages } from './messages';

/** Laying out more than this would hold up the page. Copy still gives the whole. */
const LONGEST_SHOWN = 30_000;

export function UserMessage({ message: { text, attachments } }: { message: EventOf<'message'> }) {
  const [shown, setShown] = useState<Attachment>();
  return (
    <article aria-label={t(messages.you)} className="group flex flex-col items-end gap-1.5 pt-3 pb-2">
      {attachments.length > 0 && (
        <div className="flex max-w-full flex-wrap justify-end gap-1.5">
          {attachments.map((attachment, index) => (
            <button
              key={index}
              type="button"
              aria-expanded={attachment === shown}
              onClick={() => setShown(attachment === shown ? undefined : attachment)}
              className={clsx(chip, 'hover:bg-hover aria-expanded:border-accent')}
            >
              <AttachmentLabel attachment={attachment} />
            </button>
          ))}
        </div>
      )}
      {shown && (
        <div className="w-full rounded-lg border px-3 py-2">
          <ResultView
            compact
            key={attachments.indexOf(shown)}
            kind={shown.kind === 'prompt' ? 'prompt' : 'tool'}
            result={shown.content}
            server={shown.kind === 'file' ? '' : shown.server}
          />
        </div>
      )}
      {text.trim() && (
        <div className="flex max-w-[90%] items-end gap-1">
          <CopyButton text={text} className="mb-1.5 opacity-0 group-hover:opacity-100 focus-visible:opacity-100" />
          <p
            tabIndex={text.length > 200 ? 0 : undefined}
            className="max-h-80 min-w-0 overflow-y-auto rounded-xl bg-hover px-3.5 py-1.5 text-base wrap-anywhere whitespace-pre-wrap"
          >
            {text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text}
          </p>
        </div>
      )}
    </article>
  );
}
