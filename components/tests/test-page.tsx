import { CheckCheck, Play, Square, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { TESTS_FOLDER, type TestResult } from '@/lib/contract/saved-tests';
import { amendAddress, navigate, useAddress } from '../client/address';
import { api } from '../client/api';
import { discardDrafts } from '../client/drafts';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { coveredText } from '../ui/cover';
import { ConfirmDialog } from '../ui/dialog';
import { formatDuration } from '../ui/format';
import { common } from '../ui/messages';
import { ErrorNotice, Notice } from '../ui/notice';
import { PaneHeader } from '../ui/pane';
import { Loading } from '../ui/progress';
import { Segmented } from '../ui/tabs';
import { toastError } from '../ui/toast';
import { CopyLiveCommand, LivePanel } from './live/live-panel';
import { messages } from './messages';
import { CopyCommand } from './section';
import { TestEditor, useTestDraft } from './test-editor';
import { TestSteps } from './test-steps';

const tones = { running: 'accent', passed: 'ok', failed: 'danger', stopped: 'neutral', skipped: 'neutral' } as const;

function Verdict({ result }: { result?: TestResult | null }) {
  const details = result?.ms ? [formatDuration(result.ms), result.updated && t(messages.updated)] : [];
  return (
    <span role="status" className="flex items-center gap-2 text-xs text-faint">
      {result && <Badge tone={tones[result.status]}>{t(messages[result.status])}</Badge>}
      {details.filter(Boolean).join(' · ')}
    </span>
  );
}

export function TestPage({ file }: { file: string }) {
  const { data: saved, error } = useQuery('tests/read', { file });
  const { data: result } = useQuery('tests/result', { file });
  const edited = useTestDraft(file)[0] !== undefined;
  const [chosen, setChosen] = useState<'calls' | 'yaml' | undefined>(edited ? 'yaml' : undefined);
  // In the address, so that Back from a run's chat returns here.
  const isLive = useAddress('tab') === 'live';
  const [deleting, setDeleting] = useState(false);
  if (error) return <ErrorNotice error={error} className="m-3" />;
  if (!saved) return <Loading />;

  const { plan, revision, problem } = saved;
  const mode = plan ? (isLive ? 'live' : (chosen ?? (plan.steps.length > 0 ? 'calls' : 'yaml'))) : 'yaml';
  const run = (update: boolean) => api('tests/run', { file, revision, update }).catch(toastError);
  const accept = (step: number) => api('tests/accept', { file, revision, step }).catch(toastError);
  const differs = [result?.failures ?? [], ...(result?.steps.map((step) => step.failures) ?? [])]
    .flat()
    .some(({ expected }) => expected !== undefined);
  async function remove() {
    await api('tests/remove', { file });
    discardDrafts(['test', file]);
    discardDrafts(['live-test', file]);
    navigate({ view: 'tests' });
  }

  return (
    <div className="flex h-full flex-col">
      <PaneHeader title={coveredText(plan?.name ?? file)} onBack={() => navigate({ view: 'tests' })}>
        {mode !== 'live' && <Verdict result={result} />}
        <Segmented
          label={t(messages.show)}
          className="ml-auto"
          value={mode}
          onChange={(value) => {
            if (value !== 'live') setChosen(value);
            amendAddress({ tab: value === 'live' ? value : undefined }, { replace: true });
          }}
          options={(['calls', 'live', 'yaml'] as const).map((value) => ({ value, label: t(messages[value]) }))}
        />
        {mode === 'live' ? <CopyLiveCommand file={file} /> : <CopyCommand file={file} />}
        <IconButton icon={Trash2} label={t(common.delete)} onClick={() => setDeleting(true)} />
      </PaneHeader>
      {problem && (
        <Notice tone="danger" className="m-3 mb-0">
          {t(problem)}
        </Notice>
      )}
      {mode === 'yaml' && <TestEditor file={file} saved={saved} />}
      {mode === 'live' && plan && <LivePanel file={file} revision={revision} steps={plan.steps} edited={edited} />}
      {mode === 'calls' && plan && (
        <>
          <div className="flex flex-wrap items-center gap-x-3 gap-y-2 border-b px-4 py-2.5">
            {result?.status === 'running' ? (
              <Button icon={Square} onClick={() => api('tests/stop', { file }).catch(toastError)}>
                {t(messages.stop)}
              </Button>
            ) : (
              <Button variant="primary" icon={Play} disabled={edited} onClick={() => run(false)}>
                {t(messages.run)}
              </Button>
            )}
            {differs && result?.status === 'failed' && (
              <Button icon={CheckCheck} disabled={edited} className="@2xl:ml-auto" onClick={() => run(true)}>
                {t(messages.update)}
              </Button>
            )}
            <p className="flex w-full flex-wrap justify-between gap-x-4 text-xs text-faint">
              {t(edited ? messages.unsaved : (result?.notes?.[0] ?? messages.reallyRuns(plan.steps.length)))}
              <span className="font-mono wrap-anywhere">{`${TESTS_FOLDER}/${file}`}</span>
            </p>
            {plan.steps.some(({ expect }) => expect.savedAt !== undefined) && (
              <p className="w-full text-xs text-faint">{t(messages.timesMove)}</p>
            )}
          </div>
          <TestSteps
            steps={plan.steps}
            result={result}
            onAccept={edited || result?.status === 'running' ? undefined : accept}
          />
        </>
      )}
      {deleting && (
        <ConfirmDialog
          title={t(messages.deleteTitle)}
          confirmLabel={t(common.delete)}
          onConfirm={remove}
          onClose={() => setDeleting(false)}
        >
          {t(messages.deleteBody(`${TESTS_FOLDER}/${file}`))}
        </ConfirmDialog>
      )}
    </div>
  );
}
