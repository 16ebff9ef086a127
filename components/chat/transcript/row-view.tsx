import { memo, type ReactElement } from 'react';
import type { EventOf } from '@/lib/contract/chat/events';
import type { TextEntry } from '@/lib/contract/chat/timeline';
import { useNow } from '../../client/hooks';
import { t } from '../../client/locale';
import { Markdown } from '../../markdown/markdown';
import { Boundary } from '../../ui/boundary';
import { Button } from '../../ui/button';
import { coveredText } from '../../ui/cover';
import { formatCount } from '../../ui/format';
import { Notice } from '../../ui/notice';
import { Spinner } from '../../ui/progress';
import { toastError } from '../../ui/toast';
import { ForkMark } from '../branches/branch-labels';
import { chatLog, type Row } from '../chat-log';
import { CallCard } from './call-card';
import { Fold } from './fold';
import { messages } from './messages';
import { RunEnd } from './run-end';
import { UserMessage } from './user-message';

function Thinking({
  chatId,
  entry: { id, text, streaming },
  last,
}: {
  chatId: string;
  entry: TextEntry;
  last: boolean;
}) {
  const growing = streaming && last;
  const latestLine = text
    .slice(-400)
    .trimEnd()
    .split(/\n|(?<=[.!?]) |(?<=[。！？])(?=.)/)
    .at(-1);
  return (
    <Fold
      id={`${chatId} ${id}`}
      label={t(growing ? messages.thinking : messages.thought)}
      preview={growing ? latestLine : coveredText(text, '', 200)}
    >
      <Markdown text={text} streaming={growing} />
    </Fold>
  );
}

function Retry({ retry: { retryAt, attempt, reason } }: { retry: EventOf<'retry'> }) {
  const seconds = Math.ceil((retryAt - useNow()) / 1000);
  return (
    <Notice tone="warn" title={t(seconds > 0 ? messages.retryIn(seconds, attempt) : messages.retrying)}>
      {t(reason)}
    </Notice>
  );
}

interface RowProps {
  chatId: string;
  row: Row;
  last: boolean;
  /** The address points at it. */
  marked: boolean;
}

function Content({ chatId, row, last, marked }: RowProps): ReactElement {
  switch (row.type) {
    case 'earlier':
      return (
        <Button variant="ghost" className="w-full" onClick={() => chatLog(chatId).loadEarlier().catch(toastError)}>
          {t(messages.earlier)}
        </Button>
      );
    case 'message':
      return <UserMessage chatId={chatId} message={row} />;
    case 'round':
      if (row.retry) return <Retry retry={row.retry} />;
      return (
        <p className="flex h-6 items-center gap-2 text-faint transition-opacity delay-200 starting:opacity-0">
          <Spinner />
          {t(messages.working)}
        </p>
      );
    case 'text':
      return (
        <div className="py-0.5 text-base" aria-busy={row.streaming}>
          <Markdown text={row.text} streaming={row.streaming && last} />
        </div>
      );
    case 'thinking':
      return <Thinking chatId={chatId} entry={row} last={last} />;
    case 'call':
      return <CallCard chatId={chatId} call={row} marked={marked} />;
    case 'notice':
      return <Notice tone={row.level === 'warning' ? 'warn' : 'neutral'}>{t(row.text)}</Notice>;
    case 'compacted':
      return (
        <Fold
          id={`${chatId} ${row.id}`}
          label={t(messages.compacted(formatCount(row.tokensBefore), formatCount(row.tokensAfter)))}
          preview={row.dropped && t(messages.dropped)}
        >
          <Markdown text={row.summary} />
        </Fold>
      );
    case 'forked':
      return <ForkMark fork={row} />;
    case 'run_ended':
      return <RunEnd chatId={chatId} end={row} last={last} />;
  }
}

export const RowView = memo(function RowView(props: RowProps) {
  return (
    // The list turns the pointer off while it scrolls, which is all the time while it follows a reply.
    <div className="pointer-events-auto mx-auto max-w-3xl px-4 py-1">
      <Boundary>
        <Content {...props} />
      </Boundary>
    </div>
  );
});
