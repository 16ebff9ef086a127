import clsx from 'clsx';
import { ArrowDown, Hand } from 'lucide-react';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { type TimelineEntry, waitsForPerson } from '@/lib/contract/chat/timeline';
import { appsInUse } from '../../apps/apps-in-use';
import { t } from '../../client/locale';
import { useSignal } from '../../client/signal';
import { Button } from '../../ui/button';
import { common } from '../../ui/messages';
import { ErrorNotice } from '../../ui/notice';
import { Loading } from '../../ui/progress';
import { toastError } from '../../ui/toast';
import { chatLog, endsRun, type LogState, type Row, rowsOf } from '../chat-log';
import { startedHere } from '../send';
import { Announcer } from './announcer';
import { type EndFollower, followEnd } from './follow-end';
import { messages } from './messages';
import { RowView } from './row-view';

const LOAD_EARLIER_WITHIN_PX = 600;
const BUTTON_ROW_PX = 32;
const MOST_KEPT_MOUNTED = 30;

interface TranscriptProps {
  chatId: string;
  /** A call to scroll to and mark. */
  callId?: string;
  /** Tells it apart from others beside it. */
  name?: string;
}

const isWaiting = (row?: Row) => row?.type === 'call' && waitsForPerson(row);

/** Calls in which the person may be typing, which must not lose that by scrolling out of sight. */
function openCalls(rows: Row[]): number[] {
  const indexes: number[] = [];
  for (let index = rows.length - 1; index >= 0 && !endsRun(rows[index]); index--) {
    const row = rows[index];
    if (row?.type === 'call' && row.state !== 'ended') indexes.unshift(index);
  }
  return indexes.slice(0, MOST_KEPT_MOUNTED);
}

function Rows({
  chatId,
  callId,
  name,
  entries,
  hasEarlier,
  prepended,
}: TranscriptProps & LogState & { entries: TimelineEntry[] }) {
  const scroller = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const end = useRef<EndFollower>(undefined);
  const reached = useRef<string>(undefined);
  const [away, setAway] = useState(false);
  const [waitingAbove, setWaitingAbove] = useState(false);
  const rows = useMemo(() => rowsOf(entries, hasEarlier), [entries, hasEarlier]);
  const last = rows.findLast((row) => row.type !== 'notice');
  const open = openCalls(rows);
  const apps = useSignal(appsInUse).map((id) => rows.findLastIndex((row) => row.id === id));
  // When it grows by more than a screen at once, the list would drop it for a frame.
  const growing = rows.findLastIndex((row) => row.type === 'text' && row.streaming);
  const waiting = open.find((index) => isWaiting(rows[index]));

  useLayoutEffect(() => {
    const sized = scroller.current?.firstElementChild;
    if (scroller.current && sized) end.current = followEnd(scroller.current, sized, setAway);
    return end.current?.dispose;
  }, []);

  useEffect(() => startedHere.subscribe(() => startedHere.get().includes(chatId) && end.current?.follow()), [chatId]);

  // Of several calls that wait, the first may be above the top even when the end is in view.
  function checkWaiting() {
    const rowEnd = waiting === undefined ? Infinity : (list.current?.getItemOffset(waiting + 1) ?? 0);
    setWaitingAbove(waiting !== rows.length - 1 && rowEnd < (list.current?.scrollOffset ?? 0) + BUTTON_ROW_PX);
  }
  useEffect(checkWaiting);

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

  function onScroll(offset: number) {
    checkWaiting();
    if (away && hasEarlier && offset < LOAD_EARLIER_WITHIN_PX) chatLog(chatId).loadEarlier().catch(toastError);
  }

  function jump() {
    if (waiting === undefined || waiting === rows.length - 1) return end.current?.follow();
    end.current?.release();
    list.current?.scrollToIndex(waiting, { align: 'center' });
  }

  return (
    <div className="relative h-full">
      <section
        ref={scroller}
        aria-label={name ? `${t(messages.transcript)}: ${name}` : t(messages.transcript)}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        tabIndex={0}
        className="h-full overflow-y-auto pt-2 pb-4 [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
      >
        <Virtualizer
          ref={list}
          data={rows}
          shift={prepended}
          startMargin={8}
          bufferSize={400}
          keepMounted={[...new Set([...open, ...apps, growing])].filter((index) => index !== -1)}
          onScroll={onScroll}
        >
          {(row) => <RowView key={row.id} chatId={chatId} row={row} last={row === last} marked={row.id === callId} />}
        </Virtualizer>
      </section>
      {(away || waitingAbove) && (
        <Button
          size="sm"
          icon={waiting === undefined ? ArrowDown : Hand}
          onClick={jump}
          className={clsx('absolute left-1/2 -translate-x-1/2 shadow-float', waitingAbove ? 'top-3' : 'bottom-3')}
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
