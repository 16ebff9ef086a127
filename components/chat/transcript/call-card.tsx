import { Activity, Blocks, GitBranch } from 'lucide-react';
import { type CallEntry, sentArguments, waitsForPerson } from '@/lib/contract/chat/timeline';
import { useNow } from '../../client/hooks';
import { showInTrace } from '../../client/layout';
import { t } from '../../client/locale';
import { ActingBadge } from '../../clients/act-as';
import { openTool } from '../../explorer/arguments';
import { messages as explorerWords } from '../../explorer/messages';
import { wholeValue } from '../../results/whole-value';
import { Badge } from '../../ui/badge';
import { IconButton } from '../../ui/button';
import { formatDuration, formatTokens } from '../../ui/format';
import { common } from '../../ui/messages';
import { toastError } from '../../ui/toast';
import { forking } from '../branches/branches';
import { PauseAfter, PauseBefore } from '../stepping/pause';
import { Approval } from './approval';
import { CallBody } from './call-body';
import { CardFrame, useGlimpse } from './card-frame';
import { useUnfolded } from './fold';
import { messages } from './messages';

export function Elapsed({ since }: { since: number }) {
  const ms = useNow() - since;
  return ms < 1000 ? null : formatDuration(ms);
}

/** The server's time, and beside it the wait for answers to its questions. */
export function callTime({ ms, waitedMs }: { ms?: number; waitedMs?: number } = {}): string | undefined {
  if (ms === undefined) return undefined;
  return formatDuration(ms) + (waitedMs === undefined ? '' : ` ${t(messages.waited(formatDuration(waitedMs)))}`);
}

export function CallCard({ chatId, call, marked }: { chatId: string; call: CallEntry; marked: boolean }) {
  const { callId, server, tool, result, answer, startedAt, round } = call;
  const state = call.state === 'ended' ? (result?.outcome ?? 'ok') : call.state;
  const [unfolded, toggle] = useUnfolded(callId, true);
  const sent = sentArguments(call);
  const glimpse = useGlimpse(sent);
  const asking = state === 'approval' || state === 'paused_before';
  const waiting = waitsForPerson(call);

  const badges = (
    <>
      <ActingBadge client={result?.actedAs} />
      {call.editedArguments && <Badge tone="accent">{t(messages.edited)}</Badge>}
      {result?.edited && <Badge tone="accent">{t(messages.resultEdited)}</Badge>}
      {call.dropped && <Badge tone="neutral">{t(messages.resultDropped)}</Badge>}
      {!unfolded && answer?.findings && (
        <Badge tone="warn">{t(explorerWords.findingCount(answer.findings.length))}</Badge>
      )}
    </>
  );
  const figures = (
    <>
      {state === 'running' && startedAt && <Elapsed since={startedAt} />}
      {result?.tokens !== undefined && <span className="mr-2.5 @max-md:hidden">{formatTokens(result.tokens)}</span>}
      {callTime(answer)}
    </>
  );
  const actions = (
    <>
      {round !== undefined && (
        <IconButton
          icon={GitBranch}
          label={t(messages.forkRound)}
          onClick={() => forking.set({ chatId, at: round, kind: 'round' })}
        />
      )}
      {server !== undefined && startedAt !== undefined && !call.imported && (
        <IconButton
          icon={Activity}
          label={t(common.showInTrace)}
          onClick={() => showInTrace({ callId: call.ranAs ?? callId })}
        />
      )}
      {server !== undefined && tool !== undefined && sent && (
        <IconButton
          icon={Blocks}
          label={t(messages.openInExplorer)}
          onClick={() =>
            wholeValue(sent)
              .then((values) => openTool(server, tool, values))
              .catch(toastError)
          }
        />
      )}
    </>
  );

  return (
    <CardFrame
      name={tool ?? call.name}
      glimpse={asking ? undefined : glimpse}
      onToggle={toggle}
      {...{ server, state, unfolded, waiting, marked, badges, figures, actions }}
    >
      {state === 'approval' && <Approval chatId={chatId} call={call} />}
      {state === 'paused_before' && <PauseBefore chatId={chatId} call={call} />}
      {!asking && (
        <CallBody
          chatId={chatId}
          call={call}
          unfolded={unfolded || waiting}
          shownArguments={glimpse.isBelow ? sent : undefined}
        />
      )}
      {state === 'paused_after' && <PauseAfter chatId={chatId} call={call} />}
    </CardFrame>
  );
}
