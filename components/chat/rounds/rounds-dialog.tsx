import { useEffect, useMemo, useState } from 'react';
import { totalInput } from '@/lib/contract/chat/events';
import type { RoundEntry } from '@/lib/contract/chat/timeline';
import type { Text } from '@/lib/contract/text';
import { stringifyJson } from '@/lib/contract/values/json';
import { t } from '../../client/locale';
import { useQuery } from '../../client/queries';
import { useSignal } from '../../client/signal';
import { PackedJsonView } from '../../results/json-tree';
import { wholeValue } from '../../results/whole-value';
import { CopyButton } from '../../ui/copy';
import { Dialog } from '../../ui/dialog';
import { formatBytes, formatDuration } from '../../ui/format';
import { ErrorNotice } from '../../ui/notice';
import { Loading } from '../../ui/progress';
import { Segmented } from '../../ui/tabs';
import { toastError } from '../../ui/toast';
import { chatLog, runUpTo } from '../chat-log';
import { messages } from './messages';
import { runTimeline } from './spans';
import { Waterfall } from './waterfall';

function Figures({ round: { started, reply } }: { round: RoundEntry }) {
  const usage = reply?.usage;
  const figures: [Text, string | number | undefined][] = [
    [messages.model, started.model],
    [messages.toolCount, started.toolCount],
    [messages.input, usage && totalInput(usage)],
    [messages.cacheRead, usage?.cacheReadTokens],
    [messages.cacheWrite, usage?.cacheWriteTokens],
    [messages.output, usage?.outputTokens],
    [messages.firstToken, reply?.firstTokenMs === undefined ? undefined : formatDuration(reply.firstTokenMs)],
    [messages.stopReason, reply?.stopReason],
  ];
  return (
    <dl className="flex flex-wrap justify-between gap-x-5 gap-y-2 text-xs">
      {figures.map(([label, value]) => (
        <div key={label.en}>
          <dt className="text-faint">{t(label)}</dt>
          <dd className="font-mono wrap-anywhere">{value?.toLocaleString('en') ?? '–'}</dd>
        </div>
      ))}
    </dl>
  );
}

function Exchange({ chatId, round }: { chatId: string; round: number }) {
  const [side, setSide] = useState<'request' | 'response'>('request');
  const { data, error } = useQuery('chat/exchange', { id: chatId, round });
  const packed = data?.[side];
  return (
    <div className="flex min-h-64 flex-col gap-2">
      <div className="flex items-center gap-2">
        <Segmented
          label={t(messages.exchange)}
          value={side}
          options={(['request', 'response'] as const).map((value) => ({ value, label: t(messages[value]) }))}
          onChange={(value) => setSide(value)}
        />
        <span className="flex-1 text-right text-xs text-faint tabular-nums">{packed && formatBytes(packed.bytes)}</span>
        {packed && (
          <CopyButton label={t(messages.copyJson)} text={async () => stringifyJson(await wholeValue(packed), 2)} />
        )}
      </div>
      {packed && <PackedJsonView key={`${round} ${side}`} packed={packed} />}
      {data && !packed && <p className="text-faint">{t(messages.noResponse)}</p>}
      {!data && (error ? <ErrorNotice error={error} /> : <Loading />)}
    </div>
  );
}

interface RoundsDialogProps {
  chatId: string;
  /** The last entry of the run. */
  endId: string;
  onClose(): void;
}

/** One run, round by round: where its time went, and each request and reply as they crossed the wire. */
export function RoundsDialog({ chatId, endId, onClose }: RoundsDialogProps) {
  const log = chatLog(chatId);
  const { entries, hasEarlier } = useSignal(log);
  const timeline = useMemo(() => runTimeline(runUpTo(entries ?? [], endId)), [entries, endId]);
  const [picked, setPicked] = useState<RoundEntry>();
  const first = timeline.spans[0]?.round;
  const chosen = picked ?? first;
  useEffect(() => {
    if (hasEarlier && first && first.started.number > 1) log.loadEarlier().catch(toastError);
  }, [log, hasEarlier, first]);

  return (
    <Dialog title={t(messages.title)} width="lg" onClose={onClose}>
      {chosen && (
        <>
          <Waterfall timeline={timeline} chosen={chosen} onChoose={setPicked} />
          <Figures round={chosen} />
          <Exchange chatId={chatId} round={chosen.started.seq} />
        </>
      )}
    </Dialog>
  );
}
