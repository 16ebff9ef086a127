import { Activity, Blocks, RotateCw, X } from 'lucide-react';
import { measuredClientNamed } from '@/lib/contract/clients';
import type { RecordedCallView, RecordingDetails } from '@/lib/contract/recordings';
import { stringifyJson } from '@/lib/contract/values/json';
import { ArgumentList } from '../chat/transcript/argument-list';
import { callTime, Elapsed } from '../chat/transcript/call-card';
import { CardFrame, type CardState, useGlimpse } from '../chat/transcript/card-frame';
import { Fold, useUnfolded } from '../chat/transcript/fold';
import { messages as transcriptMessages } from '../chat/transcript/messages';
import { navigate } from '../client/address';
import { api } from '../client/api';
import { useDraft } from '../client/drafts';
import { useTask } from '../client/hooks';
import { showInTrace } from '../client/layout';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { replaceArguments } from '../explorer/arguments';
import { addressOf } from '../explorer/items';
import { isRepeatedClick } from '../explorer/runs/item-runner';
import { ServerQuestions } from '../questions/server-questions';
import { DiffView } from '../results/diff-view';
import { JsonView, PackedJsonView } from '../results/json-tree';
import { ResultView } from '../results/result-view';
import { wholeValue } from '../results/whole-value';
import { Badge } from '../ui/badge';
import { Boundary } from '../ui/boundary';
import { IconButton } from '../ui/button';
import { coveredText } from '../ui/cover';
import { formatDuration, formatTokens } from '../ui/format';
import { Link } from '../ui/link';
import { common } from '../ui/messages';
import { ErrorNotice } from '../ui/notice';
import { toastError } from '../ui/toast';
import { messages } from './messages';

const NONE: string[] = [];
const states: Record<RecordedCallView['status'], CardState> = {
  running: 'running',
  ok: 'ok',
  error: 'tool_error',
  failed: 'failed',
  cancelled: 'cancelled',
  unanswered: 'interrupted',
};

/** The ids of the calls that are ticked for a test. */
export function useChosenCalls(id: string): [string[], (calls: string[]) => void] {
  const [chosen, setChosen] = useDraft(['recording', id, 'chosen'], NONE);
  return [chosen, (calls) => setChosen(calls.length > 0 ? calls : NONE)];
}

async function openInExplorer(server: string, { kind, name, arguments: given }: RecordedCallView): Promise<void> {
  const item = { kind, server, name };
  if (kind !== 'resource') await replaceArguments(item, stringifyJson(await wholeValue(given), 2));
  navigate(addressOf(item));
}

interface ComparisonProps {
  asked: { id: string; call: string; run: string };
  server: string;
  onClose(): void;
}

function Comparison({ asked, server, onClose }: ComparisonProps) {
  const { data, error } = useQuery('recordings/compare', asked);
  const isRunning = !error && (!data || data.status === 'running');
  const verdict = data?.isSame === undefined ? messages.noAnswer : data.isSame ? messages.same : messages.different;
  return (
    <section aria-label={t(messages.again)} className="flex flex-col gap-1.5 bg-panel">
      <div className="flex items-center gap-2 text-xs">
        <RotateCw aria-hidden className="size-3 text-faint" />
        <span role="status" className={isRunning ? 'text-muted' : data?.isSame ? 'text-ok' : 'text-warn'}>
          {t(isRunning ? messages.running(server) : verdict)}
        </span>
        <span className="flex-1 text-faint tabular-nums">{data?.ms !== undefined && formatDuration(data.ms)}</span>
        <Link to={{ view: 'explore', run: asked.run }} className="shrink-0 text-accent hover:underline">
          {t(messages.showRun)}
        </Link>
        <IconButton icon={X} label={t(messages.dismiss)} onClick={onClose} className="-my-1 -mr-2" />
      </div>
      {isRunning && <ServerQuestions callId={asked.run} />}
      <ErrorNotice error={error ?? data?.error} />
      {data?.texts && <DiffView {...data.texts} />}
      {data?.isSame === false && !data.texts && <p className="text-muted">{t(messages.tooLargeToShow)}</p>}
    </section>
  );
}

export function RecordedCall({ recording, call }: { recording: RecordingDetails; call: RecordedCallView }) {
  const { id, configuredAs } = recording;
  const server = configuredAs ?? recording.server;
  const { kind, status, tokens, result, rpcError, answers } = call;
  const name = coveredText(call.name);
  const [unfolded, toggle] = useUnfolded(`${id} ${call.id}`, true);
  const [chosen, choose] = useChosenCalls(id);
  const [run, setRun] = useDraft<string | undefined>(['recording', id, 'run', call.id], undefined);
  const starting = useTask();
  const glimpse = useGlimpse(call.arguments);
  const runAgain = async () => setRun((await api('recordings/runAgain', { id, call: call.id })).run);

  const badges = (
    <>
      {call.byTap && <Badge tone="warn">{t(messages.byTap)}</Badge>}
      {call.fate === 'changed' && <Badge tone="warn">{t(messages.changedForModel)}</Badge>}
      {call.fate === 'lost' && <Badge tone="danger">{t(messages.lostForModel)}</Badge>}
    </>
  );
  const figures = (
    <>
      {status === 'running' && <Elapsed since={call.startedAt} />}
      {[tokens !== undefined && formatTokens(tokens), callTime(call)].filter(Boolean).join(' · ')}
    </>
  );
  const actions = (
    <>
      <IconButton icon={Activity} label={t(common.showInTrace)} onClick={() => showInTrace({ callId: call.id })} />
      {configuredAs !== undefined && (
        <>
          <IconButton
            icon={Blocks}
            label={t(transcriptMessages.openInExplorer)}
            onClick={() => openInExplorer(configuredAs, call).catch(toastError)}
          />
          <IconButton
            icon={RotateCw}
            label={t(messages.runAgain)}
            onClick={(event) => isRepeatedClick(event) || starting.pending || starting.run(runAgain)}
          />
        </>
      )}
      <label title={t(messages.choose(name))} className="flex size-6 shrink-0 items-center justify-center">
        <input
          type="checkbox"
          aria-label={t(messages.choose(name))}
          disabled={!result || call.byTap}
          checked={chosen.includes(call.id)}
          onChange={({ target }) =>
            choose(target.checked ? [...chosen, call.id] : chosen.filter((other) => other !== call.id))
          }
          className="size-3.5 accent-accent-fill"
        />
      </label>
    </>
  );

  return (
    <CardFrame state={states[status]} onToggle={toggle} {...{ badges, name, glimpse, unfolded, figures, actions }}>
      <div className="*:border-t *:px-3 *:py-2">
        {unfolded && glimpse.isBelow && <ArgumentList packed={call.arguments} />}
        {unfolded && answers && (
          <Fold id={`${id} ${call.id} answers`} label={t(messages.answers)}>
            <JsonView value={answers} />
          </Fold>
        )}
        {unfolded && (result ?? rpcError) && (
          <div>
            <Boundary>
              {result && (
                <ResultView
                  compact
                  kind={kind}
                  result={result}
                  server={server}
                  call={kind === 'tool' ? { tool: call.name, arguments: call.arguments.value } : undefined}
                  client={measuredClientNamed(recording.client)}
                  recording={id}
                />
              )}
              {rpcError && <PackedJsonView packed={rpcError} />}
            </Boundary>
          </div>
        )}
        {unfolded && status === 'unanswered' && <p className="text-muted">{t(messages.unanswered)}</p>}
        {starting.error && (
          <div>
            <ErrorNotice error={starting.error} />
          </div>
        )}
        {run !== undefined && (
          <Comparison asked={{ id, call: call.id, run }} server={server} onClose={() => setRun(undefined)} />
        )}
      </div>
    </CardFrame>
  );
}
