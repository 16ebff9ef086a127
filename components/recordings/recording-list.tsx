import clsx from 'clsx';
import { FileUp, Radio } from 'lucide-react';
import { useState } from 'react';
import type { RecordingSummary } from '@/lib/contract/recordings';
import { openDialog, useAddress } from '../client/address';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { IconButton } from '../ui/button';
import { chooseFile } from '../ui/download';
import { formatWhen } from '../ui/format';
import { Link } from '../ui/link';
import { ErrorNotice } from '../ui/notice';
import { listMessages as messages } from './list-messages';

export const titleOf = ({ client, server }: RecordingSummary) => `${client || t(messages.noClient)} → ${server}`;

export function chooseTraceFile(): void {
  chooseFile(async (file) => (await import('../trace/trace-files')).importTrace(file));
}

function Row({ recording, current }: { recording: RecordingSummary; current: boolean }) {
  const { id, client, server, live, source, startedAt } = recording;
  return (
    <Link
      to={{ view: 'recording', recording: id }}
      aria-current={current ? 'page' : undefined}
      title={titleOf(recording)}
      className={clsx(
        'flex h-7 min-w-0 flex-1 items-center gap-2 rounded-md px-1.5',
        current ? 'bg-accent-soft' : 'text-muted hover:bg-hover',
      )}
    >
      <span className="flex min-w-0 flex-1 whitespace-pre">
        <span className="min-w-0 overflow-hidden text-ellipsis">{client || t(messages.noClient)}</span>
        <span className="max-w-2/3 shrink-0 overflow-hidden text-ellipsis"> → {server}</span>
      </span>
      {source === 'import' && <FileUp role="img" aria-label={t(messages.imported)} className="size-3 text-faint" />}
      {live ? (
        <span role="img" aria-label={t(messages.live)} className="mr-1 size-2 shrink-0 rounded-full bg-danger" />
      ) : (
        <span className="text-2xs text-faint tabular-nums">{formatWhen(startedAt)}</span>
      )}
    </Link>
  );
}

/** A client starts its server anew for each session, so the earlier recordings of one pair are folded away. */
function Pair({ recordings }: { recordings: RecordingSummary[] }) {
  const [unfolded, setUnfolded] = useState(false);
  const current = useAddress('recording');
  const always = recordings.filter(({ id, live }, index) => index === 0 || live || id === current);
  const folded = recordings.length - always.length;
  return (unfolded ? recordings : always).map((recording, index) => (
    <li key={recording.id} className={clsx('flex items-center gap-0.5', index > 0 && 'pl-3')}>
      <Row recording={recording} current={recording.id === current} />
      {index === 0 && folded > 0 && (
        <button
          type="button"
          aria-expanded={unfolded}
          aria-label={t(messages.earlier(folded))}
          title={t(messages.earlier(folded))}
          onClick={() => setUnfolded(!unfolded)}
          className="h-6 min-w-6 rounded px-1 text-2xs text-faint tabular-nums hover:bg-hover"
        >
          {unfolded ? '−' : '+'}
          {folded}
        </button>
      )}
    </li>
  ));
}

export function RecordingList() {
  const { data, error } = useQuery('recordings/list', {});
  const pairs = new Map<string, RecordingSummary[]>();
  for (const recording of data ?? []) {
    const pair = JSON.stringify([recording.client, recording.server, recording.source]);
    pairs.set(pair, [...(pairs.get(pair) ?? []), recording]);
  }
  return (
    <nav aria-label={t(messages.recordings)} className="flex min-h-0 flex-col">
      <div className="flex h-9 shrink-0 items-center gap-0.5 pr-2 pl-3">
        <h2 className="eyebrow flex-1">{t(messages.recordings)}</h2>
        <IconButton icon={FileUp} label={t(messages.openTrace)} onClick={chooseTraceFile} />
        <IconButton icon={Radio} label={t(messages.watchClient)} onClick={() => openDialog('watch-client')} />
      </div>
      {!data && <ErrorNotice error={error} className="mx-2 mb-2" />}
      {data?.length === 0 && <p className="px-3 pb-2.5 text-xs text-faint">{t(messages.none)}</p>}
      <ul className="overflow-y-auto px-1.5 pb-1.5 empty:hidden">
        {[...pairs].map(([pair, recordings]) => (
          <Pair key={pair} recordings={recordings} />
        ))}
      </ul>
    </nav>
  );
}
