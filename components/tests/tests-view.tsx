import clsx from 'clsx';
import { GitCompareArrows, ListChecks, type LucideIcon, Plus, Radar, Stethoscope, Table2 } from 'lucide-react';
import { type ComponentType, type ReactNode, useState } from 'react';
import { VList } from 'virtua';
import type { LiveSession } from '@/lib/contract/live-tests';
import { TESTS_FOLDER } from '@/lib/contract/saved-tests';
import type { Text } from '@/lib/contract/text';
import { type Address, useAddress } from '../client/address';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { ClientsStatus, ClientsTable } from '../clients/clients-table';
import { messages as clientWords } from '../clients/messages';
import { Badge } from '../ui/badge';
import { IconButton } from '../ui/button';
import { CoveredLine } from '../ui/cover';
import { Link } from '../ui/link';
import { ErrorNotice } from '../ui/notice';
import { messages as checkWords } from './check-messages';
import { DoctorReport, DoctorStatus } from './doctor-report';
import { messages } from './messages';
import { messages as probeWords } from './probe/messages';
import { ProbeSection, ProbeStatus } from './probe/probe-report';
import { ReleaseCheck, ReleaseStatus } from './release-check';
import { SaveTestDialog } from './save-as-test';
import { StatusIcon } from './section';
import { ChangesStatus, SnapshotChanges } from './snapshot-changes';
import { TestPage } from './test-page';

interface Section {
  /** Its place in the address: `?view=tests&tab=…`. */
  tab: string;
  icon: LucideIcon;
  label: Text;
  /** Built from the parts in `section.tsx`. */
  Page: ComponentType;
  /** A word or a count at the end of its row in the list. */
  Status?: ComponentType;
}

/** The first is shown when the address names none. */
const sections: [Section, ...Section[]] = [
  { tab: 'check', icon: ListChecks, label: checkWords.overview, Page: ReleaseCheck, Status: ReleaseStatus },
  { tab: 'doctor', icon: Stethoscope, label: messages.doctor, Page: DoctorReport, Status: DoctorStatus },
  { tab: 'clients', icon: Table2, label: clientWords.clients, Page: ClientsTable, Status: ClientsStatus },
  { tab: 'changes', icon: GitCompareArrows, label: checkWords.changes, Page: SnapshotChanges, Status: ChangesStatus },
  { tab: 'probe', icon: Radar, label: probeWords.probe, Page: ProbeSection, Status: ProbeStatus },
];

function Entry({ to, current, children }: { to: Address; current: boolean; children: ReactNode }) {
  return (
    <Link
      to={to}
      aria-current={current ? 'page' : undefined}
      className={clsx(
        'mx-1.5 flex h-7 shrink-0 items-center gap-2 rounded-md px-2',
        current ? 'bg-accent-soft text-accent' : 'hover:bg-hover',
      )}
    >
      {children}
    </Link>
  );
}

function LiveStatus({ status }: { status?: LiveSession['status'] }) {
  if (!status) return null;
  return (
    <Badge className="[&>svg]:size-3">
      {t(messages.live)}
      <StatusIcon status={status} />
    </Badge>
  );
}

export function TestsView() {
  const chosen = useAddress('test');
  const tab = useAddress('tab');
  const { data: tests, error } = useQuery('tests/list', {});
  const { data: live } = useQuery('live/statuses', {});
  const [adding, setAdding] = useState(false);
  const named = sections.find((each) => each.tab === tab);
  const section = chosen === undefined ? (named ?? sections[0]) : undefined;
  // Where there is room for only one of the list and the detail.
  const detailInFront = chosen !== undefined || named !== undefined;
  return (
    <div className="flex h-full">
      <nav
        aria-label={t(messages.checks)}
        className={clsx(
          'flex w-full shrink-0 flex-col pt-2 @2xl:w-68 @2xl:border-r',
          detailInFront && '@max-2xl:hidden',
        )}
      >
        {sections.map(({ tab, icon: Icon, label, Status }) => (
          <Entry key={tab} to={{ view: 'tests', tab }} current={tab === section?.tab}>
            <Icon aria-hidden />
            <span className="flex-1 truncate">{t(label)}</span>
            {Status && <Status />}
          </Entry>
        ))}
        <div className="flex items-center justify-between pt-3 pr-2.25 pb-0.5 pl-3.5">
          <h2 className="eyebrow">{t(messages.savedTests)}</h2>
          <IconButton icon={Plus} label={t(messages.newTest)} onClick={() => setAdding(true)} />
        </div>
        <ErrorNotice error={error} className="m-2" />
        {tests?.length === 0 && <p className="px-3.5 text-xs text-faint">{t(messages.noTests(TESTS_FOLDER))}</p>}
        <VList data={tests ?? []} className="min-h-0 flex-1">
          {({ file, name, status }) => (
            <Entry key={file} to={{ view: 'tests', test: file }} current={file === chosen}>
              <StatusIcon status={status} />
              <span title={file} className="flex-1 truncate">
                <CoveredLine text={name} />
              </span>
              <LiveStatus status={live?.[file]} />
            </Entry>
          )}
        </VList>
      </nav>
      <div className={clsx('min-w-0 flex-1', !detailInFront && '@max-2xl:hidden')}>
        {chosen !== undefined && <TestPage key={chosen} file={chosen} />}
        {section && <section.Page />}
      </div>
      {adding && <SaveTestDialog source={{ kind: 'new' }} onClose={() => setAdding(false)} />}
    </div>
  );
}
