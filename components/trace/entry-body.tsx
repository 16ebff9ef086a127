import clsx from 'clsx';
import { useMemo } from 'react';
import type { TraceEntry } from '@/lib/contract/trace';
import { t } from '../client/locale';
import { JsonTree } from '../results/json-tree';
import { TextView } from '../results/text-view';
import { Notice } from '../ui/notice';
import { messages } from './messages';
import { messageOf } from './raw-request';

/** A frame as a tree, or any entry as text. */
export function EntryBody({ entry, asText, className }: { entry: TraceEntry; asText?: boolean; className?: string }) {
  const { id, kind, summary, text, cut, part } = entry;
  const message = useMemo(() => messageOf(entry), [entry]);
  const note = kind === 'stdout' ? messages.strayOutput : cut && !part ? messages.onlyStart : undefined;
  const fill = clsx('min-h-0', className);
  return (
    <>
      {note && (
        <Notice tone="warn" className="shrink-0 rounded-none py-1! text-xs">
          {t(note)}
        </Notice>
      )}
      {message && !asText ? (
        <JsonTree key={id} value={message} className={fill} />
      ) : (
        <TextView
          key={id}
          text={typeof summary === 'string' ? text : t(summary)}
          part={part}
          formattable={entry.direction !== undefined}
          className={fill}
        />
      )}
    </>
  );
}
