import { ArrowDown, Hand } from 'lucide-react';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { TimelineEntry } from '@/lib/contract/chat-timeline';
import { t } from '../../client/locale';
import { useSignal } from '../../client/signal';
import { Button } from '../../ui/button';
import { common } from '../../ui/messages';
import { ErrorNotice } from '../../ui/notice';
import { Loading } from '../../ui/spinner';
import { toastError } from '../../ui/toast';
import { chatLog, type LogState } from '../chat-log';
import { Announcer } from './announcer';
import { type EndFollower, followEnd } from './follow-end';
import { messages } from './messages';
import { RowView } from './row-view';
import { type Row, rowsOf } from './rows';

const LOAD_EARLIER_WITHIN_PX = 600;
const MOST_KEPT_MOUNTED = 30;

interface TranscriptProps {
  chatId: string;
  /** A call to scroll to and mark. */
  callId?: string;
}

const needsApproval = (row: Row) => row.type === 'call' && row.state === 'approval';

/** Calls in which the person may be typing, which must not lose that by scrolling out of sight. */
function openCalls(rows: Row[]): number[] {
  const indexes: number[] = [];
  for (let index = rows.length - 1; index >= 0 && rows[index]?.type !== 'run_ended'; index--) {
    const row = rows[index];
    if (row?.type === 'call' && row.state !== 'ended') indexes.unshift(index);
  }
  return indexes.slice(0, MOST_KEPT_MOUNTED);
}

function Rows({
  chatId,
  callId,
  entries,
  hasEarlier,
  prepended,
  arrived,
}: TranscriptProps & LogState & { entries: TimelineEntry[] }) {
  const scroller = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const end = useRef<EndFollower>(undefined);
  const reached = useRef<string>(undefined);
  const [away, setAway] = useState(false);
  const rows = useMemo(() => rowsOf(entries, hasEarlier), [entries, hasEarlier]);
  const open = openCalls(rows);
  const waiting = open.find((index) => needsApproval(rows[index] as Row));

  useLayoutEffect(() => {
    if (scroller.current && content.current) end.current = followEnd(scroller.current, content.current, setAway);
    return end.current?.dispose;
  }, []);

  useEffect(() => {
    if (arrived?.some((event) => event.type === 'message')) end.current?.follow();
  }, [arrived]);

  useEffect(() => {
    if (callId === reached.current) return;
    const index = rows.findLastIndex((row) => row.id === callId);
    if (callId && index === -1) {
      if (hasEarlier) chatLog(chatId).loadEarlier().catch(toastError);
      return;
    }
    reached.current = callId;
    if (!callId) return;
    end.current?.release();
    list.current?.scrollToIndex(index, { align: 'start', offset: -48 });
  }, [chatId, callId, rows, hasEarlier]);

  function loadEarlierNearTop(offset: number) {
    if (away && hasEarlier && offset < LOAD_EARLIER_WITHIN_PX) chatLog(chatId).loadEarlier().catch(toastError);
  }

  function jump() {
    if (waiting === undefined || waiting === rows.length - 1) end.current?.follow();
    else list.current?.scrollToIndex(waiting, { align: 'center' });
  }

  return (
    <div className="relative h-full">
      <section
        ref={scroller}
        aria-label={t(messages.transcript)}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        tabIndex={0}
        className="h-full overflow-y-auto [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
      >
        <div ref={content} className="pt-2 pb-4">
          <Virtualizer
            ref={list}
            scrollRef={scroller}
            data={rows}
            shift={prepended}
            startMargin={8}
            bufferSize={400}
            keepMounted={open}
            onScroll={loadEarlierNearTop}
          >
            {(row) => (
              <RowView key={row.id} chatId={chatId} row={row} last={row === rows.at(-1)} marked={row.id === callId} />
            )}
          </Virtualizer>
        </div>
      </section>
      {away && (
        <Button
          size="sm"
          icon={waiting === undefined ? ArrowDown : Hand}
          onClick={jump}
          className="absolute bottom-3 left-1/2 -translate-x-1/2 shadow-float"
        >
          {t(waiting === undefined ? messages.toLatest : messages.toWaiting)}
        </Button>
      )}
      <Announcer chatId={chatId} />
    </div>
  );
}

/** One chat's messages, replies and calls, as they happen. It fills its parent's height. */
export function Transcript(props: TranscriptProps) {
  const log = chatLog(props.chatId);
  const state = useSignal(log);
  if (state.entries) return <Rows {...props} {...state} entries={state.entries} />;
  if (!state.error) return <Loading />;
  const retry = (
    <Button size="sm" onClick={log.open}>
      {t(common.tryAgain)}
    </Button>
  );
  return <ErrorNotice error={state.error} actions={retry} className="m-4" />;
}
