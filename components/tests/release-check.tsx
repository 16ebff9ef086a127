import clsx from 'clsx';
import { CircleCheck, CircleDashed, CircleX, ListChecks, LoaderCircle, Square } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { CHECK_PARTS, type CheckPart, type CheckState, type Problems } from '@/lib/contract/checks';
import type { ResponseOf } from '@/lib/contract/page-api';
import type { Text } from '@/lib/contract/text';
import { api } from '../client/api';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { headlineOf } from '../servers/status-parts';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { CoveredLine } from '../ui/cover';
import { ConfirmDialog } from '../ui/dialog';
import { formatDuration, formatWhen } from '../ui/format';
import { Link } from '../ui/link';
import { ErrorNotice, Notice } from '../ui/notice';
import { toastError } from '../ui/toast';
import { messages } from './check-messages';
import { severitiesIn, tallyOf } from './finding-rows';
import { messages as words } from './messages';
import { messages as probeWords } from './probe/messages';
import { CopyCommand, NoServers, SectionPage, StatusIcon } from './section';

type Status = ComponentProps<typeof StatusIcon>['status'];

const parts = {
  doctor: { title: words.doctor, aim: messages.doctorAim, tab: 'doctor' },
  diff: { title: messages.changes, aim: messages.diffAim, tab: 'changes' },
  test: { title: words.savedTests, aim: messages.testAim, tab: undefined },
};

/** A part that had nothing to check is not shown as passed. */
function outcomeOf(
  part: CheckPart,
  { doctor, diff, test }: CheckState,
): { says: string[]; isEmpty?: boolean } | undefined {
  switch (part) {
    case 'doctor':
      return doctor && { says: [t(messages.inServers(doctor.servers)), tallyOf(doctor.counts) || t(messages.healthy)] };
    case 'diff': {
      if (!diff) return undefined;
      const { compared, counts, withoutSnapshot } = diff;
      const lacking = withoutSnapshot.length > 0 ? [t(messages.lackSnapshot(withoutSnapshot.join(', ')))] : [];
      const found = compared > 0 ? [tallyOf(counts) || t(messages.noChanges)] : [];
      return { says: [...found, ...lacking], isEmpty: compared === 0 };
    }
    case 'test': {
      if (!test) return undefined;
      const { done, skipped, total, failing } = test;
      const passed = total > 0 ? messages.testsPassed(done - skipped - failing, total) : messages.noTests;
      return {
        says: [t(passed), ...(skipped > 0 ? [t(messages.testsSkipped(skipped))] : [])],
        isEmpty: total === skipped,
      };
    }
  }
}

function statusOf(part: CheckPart, check: CheckState): Status {
  const isDone = (each: CheckPart) => check[each] && (each !== 'test' || check.test?.done === check.test?.total);
  if (isDone(part)) return check[part]?.failing ? 'failed' : outcomeOf(part, check)?.isEmpty ? 'skipped' : 'passed';
  if (check.status !== 'running') return 'stopped';
  return CHECK_PARTS.find((each) => !isDone(each)) === part ? 'running' : 'notRun';
}

interface RowProps {
  status: Status;
  title: Text;
  tab?: string;
  says: string;
  children?: ReactNode;
}

function Row({ status, title, tab, says, children }: RowProps) {
  return (
    <li className="grid grid-cols-[auto_6rem_minmax(0,1fr)] items-center gap-x-2.5 gap-y-1 px-4 py-2.5">
      <StatusIcon status={status} />
      {tab ? (
        <Link to={{ view: 'tests', tab }} className="w-fit font-medium hover:underline">
          {t(title)}
        </Link>
      ) : (
        <span className="font-medium">{t(title)}</span>
      )}
      <span className="wrap-anywhere text-muted">{says}</span>
      {children}
    </li>
  );
}

function ProblemList({ problems, failing, tab }: Problems & { tab?: string }) {
  return (
    <ul className="col-start-2 col-end-4 -mx-1.5 grid grid-cols-[fit-content(45%)_minmax(0,1fr)] gap-x-3 text-xs empty:hidden @xl:col-start-3">
      {problems.map(({ place, summary, test }, index) => (
        <li key={index} className="col-span-2 grid grid-cols-subgrid">
          <Link
            to={{ view: 'tests', tab, test }}
            className="col-span-2 grid h-6 grid-cols-subgrid items-center rounded px-1.5 hover:bg-hover"
          >
            <span className={clsx('truncate font-medium text-danger', !test && 'font-mono')}>
              <CoveredLine text={place} />
            </span>
            <span className="truncate text-muted">
              <CoveredLine text={headlineOf(summary)} />
            </span>
          </Link>
        </li>
      ))}
      {failing > problems.length && (
        <li className="col-span-2 px-1.5 text-faint">{t(messages.andMore(failing - problems.length))}</li>
      )}
    </ul>
  );
}

function PartRow({ part, check }: { part: CheckPart; check?: CheckState | null }) {
  const { title, aim, tab } = parts[part];
  const found = check?.[part];
  const says = (check && outcomeOf(part, check)?.says.join(' · ')) || t(aim);
  return (
    <Row status={check ? statusOf(part, check) : 'notRun'} {...{ title, tab, says }}>
      {found && <ProblemList {...found} tab={tab} />}
    </Row>
  );
}

function ProbeRow() {
  const { data = [] } = useQuery('probe/states', {});
  const reports = data.flatMap(({ report }) => report ?? []);
  const counts = severitiesIn(reports.flatMap(({ findings }) => findings));
  const calls = reports.reduce((sum, report) => sum + report.calls, 0);
  const isWhole = data.every(({ report }) => report && !report.unfinished);
  const ended = counts.error ? 'failed' : calls === 0 ? 'notRun' : isWhole ? 'passed' : 'stopped';
  const found = `${t(probeWords.calls(calls))} · ${tallyOf(counts) || t(messages.healthy)}`;
  const status = data.some(({ running }) => running) ? 'running' : ended;
  return <Row status={status} title={probeWords.probe} tab="probe" says={calls > 0 ? found : t(probeWords.aim)} />;
}

const verdicts = {
  none: [CircleDashed, 'text-faint', messages.notChecked],
  running: [LoaderCircle, 'text-accent motion-safe:animate-spin', messages.checking],
  passed: [CircleCheck, 'text-ok', words.passed],
  failed: [CircleX, 'text-danger', words.failed],
  stopped: [CircleDashed, 'text-faint', words.stopped],
} as const;

function Verdict({ check }: { check?: CheckState | null }) {
  const [Icon, colour, word] = verdicts[check?.status ?? 'none'];
  return (
    <div role="status" className="flex min-w-0 flex-1 items-center gap-3">
      <Icon aria-hidden className={clsx('size-7', check?.isOutdated ? 'text-faint' : colour)} />
      <div className="min-w-0">
        <p className="flex items-center gap-2 text-lg font-semibold">
          {t(word)} {check?.isOutdated && <Badge tone="warn">{t(messages.outdated)}</Badge>}
        </p>
        {check?.ms !== undefined && (
          <p className="text-xs text-faint">
            {t(messages.checkedAt(formatWhen(check.startedAt)))} ·{' '}
            {check.isOutdated ? t(messages.outdatedWhy) : formatDuration(check.ms)}
          </p>
        )}
      </div>
    </div>
  );
}

function CheckAllButton() {
  const [unseen, setUnseen] = useState<ResponseOf<'tests/unseen'>>([]);
  const start = () => api('tests/checkAll', {});
  async function ask() {
    const tests = await api('tests/unseen', {});
    if (tests.length > 0) setUnseen(tests);
    else await start();
  }
  return (
    <>
      <Button variant="primary" icon={ListChecks} onClick={({ detail }) => detail < 2 && ask().catch(toastError)}>
        {t(messages.checkAll)}
      </Button>
      {unseen.length > 0 && (
        <ConfirmDialog
          title={t(messages.unseenTitle)}
          confirmLabel={t(messages.checkAll)}
          onConfirm={start}
          onClose={() => setUnseen([])}
        >
          {t(messages.unseenBody(unseen.map(({ name, tools }) => `${name} (${tools.join(', ')})`).join('; ')))}
        </ConfirmDialog>
      )}
    </>
  );
}

export function ReleaseStatus() {
  const { data: check } = useQuery('tests/check', {});
  if (check?.isOutdated && check.status !== 'running') return <Badge>{t(messages.outdated)}</Badge>;
  return check && <StatusIcon status={check.status} />;
}

export function ReleaseCheck() {
  const { data: check, error } = useQuery('tests/check', {});
  const servers = useQuery('servers/list', {}).data?.servers;
  return (
    <SectionPage title={messages.overview} help={messages.overviewHelp} actions={<CopyCommand />}>
      <ErrorNotice error={error} className="m-3" />
      {servers?.length === 0 ? (
        <NoServers icon={ListChecks} />
      ) : (
        <div className="flex max-w-4xl flex-col gap-1.5 p-4">
          <div className="overflow-hidden rounded-lg border">
            <div className="flex min-h-17 items-center gap-3 border-b bg-panel px-4 py-2">
              <Verdict check={check} />
              {check?.status === 'running' ? (
                <Button
                  icon={Square}
                  onClick={({ detail }) => detail < 2 && api('tests/stopChecks', {}).catch(toastError)}
                >
                  {t(words.stop)}
                </Button>
              ) : (
                <CheckAllButton />
              )}
            </div>
            {check?.error && (
              <Notice tone="danger" className="m-3">
                {t(check.error)}
              </Notice>
            )}
            <ul className="divide-y">
              {CHECK_PARTS.map((part) => (
                <PartRow key={part} part={part} check={check} />
              ))}
            </ul>
          </div>
          <h3 className="eyebrow mt-4">{t(messages.besides)}</h3>
          <ul className="divide-y rounded-lg border">
            <ProbeRow />
          </ul>
        </div>
      )}
    </SectionPage>
  );
}
