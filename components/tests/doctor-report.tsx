import clsx from 'clsx';
import { RotateCw, Square, Stethoscope } from 'lucide-react';
import { useState } from 'react';
import type { DoctorState } from '@/lib/contract/checks';
import type { Finding } from '@/lib/contract/servers/servers';
import { api } from '../client/api';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { Evidence, headlineOf } from '../servers/status-parts';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Covered, CoveredLine, coveredText } from '../ui/cover';
import { Checkbox } from '../ui/fields';
import { formatWhen } from '../ui/format';
import { ErrorNotice } from '../ui/notice';
import { Spinner } from '../ui/progress';
import { toastError } from '../ui/toast';
import { messages } from './check-messages';
import {
  byKind,
  ItemLink,
  itemGrid,
  Paged,
  SeverityBadge,
  Subjects,
  severitiesIn,
  tallyOf,
  WorstCount,
} from './finding-rows';
import { messages as words } from './messages';
import { FoldRow, NoServers, SectionPage, ServerHeading, StatusIcon } from './section';

const runDoctor = (server?: string) => api('tests/runDoctor', { server }).catch(toastError);

function KindRow({ server, findings }: { server: string; findings: [Finding, ...Finding[]] }) {
  const [first] = findings;
  const fixes = new Set(findings.flatMap(({ fix }) => (fix ? t(fix) : [])));
  const headline = headlineOf(first.summary);
  const tools = findings.flatMap(({ tool }) => tool ?? []);
  // The row's own line says it all, unless it holds a cover, which can be opened only below it.
  const isAlike =
    findings.every(({ summary }) => summary.en === first.summary.en) && coveredText(headline) === headline;
  const link = (tool: string) => <ItemLink to={{ view: 'explore', server, tool }} name={tool} />;
  const summary = (
    <>
      <SeverityBadge severity={first.severity} />
      <span className={clsx('min-w-0 flex-1 truncate', isAlike && 'wrap-anywhere in-open:whitespace-normal')}>
        <CoveredLine text={headline} />
      </span>
      <Subjects names={tools} count={findings.length} />
    </>
  );
  return (
    <FoldRow summary={summary} startsOpen={first.severity === 'error'} className="@xl:pl-26">
      {isAlike ? (
        <>
          <Evidence summary={first.summary} />
          <div className="flex max-w-4xl flex-wrap gap-x-4 gap-y-1.5 empty:hidden">
            <Paged items={tools}>{link}</Paged>
          </div>
        </>
      ) : (
        <div className={itemGrid}>
          <Paged items={findings}>
            {({ tool, summary }) => (
              <>
                {tool !== undefined && link(tool)}
                <div className={clsx('wrap-anywhere', tool === undefined && 'col-span-2')}>
                  <Covered text={headlineOf(summary)} />
                  <Evidence summary={summary} />
                </div>
              </>
            )}
          </Paged>
        </div>
      )}
      {[...fixes].slice(0, 3).map((fix) => (
        <p key={fix} className="max-w-4xl wrap-anywhere text-faint">
          {fix}
        </p>
      ))}
    </FoldRow>
  );
}

function ServerReport({ state, showNotes }: { state: DoctorState; showNotes: boolean }) {
  const { server, findings, running, checkedAt } = state;
  const shown = findings.filter(({ severity }) => showNotes || severity !== 'info');
  return (
    <section aria-label={server}>
      <ServerHeading server={server}>
        {findings.length === 0 && checkedAt && <Badge tone="ok">{t(messages.healthy)}</Badge>}
        <span className="text-xs text-faint">{tallyOf(severitiesIn(findings))}</span>
        <span role="status" className="ml-auto text-xs text-faint">
          {t(
            running
              ? messages.checking
              : checkedAt
                ? messages.checkedAt(formatWhen(checkedAt))
                : messages.definitionsOnly,
          )}
        </span>
        {running ? (
          <Spinner className="m-1.25 text-accent" />
        ) : (
          <IconButton icon={RotateCw} label={t(messages.runFor(server))} onClick={() => runDoctor(server)} />
        )}
      </ServerHeading>
      {byKind(shown, ({ severity, code, client }) => `${severity} ${code} ${client}`).map(([kind, group]) => (
        <KindRow key={kind} server={server} findings={group} />
      ))}
    </section>
  );
}

export function DoctorStatus() {
  const { data = [] } = useQuery('tests/doctor', {});
  if (data.some(({ running }) => running)) return <StatusIcon status="running" />;
  const counts = severitiesIn(data.flatMap(({ findings }) => findings));
  const isClean = data.length > 0 && data.every(({ checkedAt }) => checkedAt) && !counts.error && !counts.warning;
  return isClean ? <StatusIcon status="passed" /> : <WorstCount counts={counts} />;
}

export function DoctorReport() {
  const { data, error } = useQuery('tests/doctor', {});
  const [showNotes, setShowNotes] = useState(true);
  const notes = severitiesIn(data?.flatMap(({ findings }) => findings) ?? []).info;
  const actions = (
    <>
      {notes && (
        <Checkbox
          label={t(messages.showNotes(notes))}
          checked={showNotes}
          onChange={(event) => setShowNotes(event.target.checked)}
        />
      )}
      {data?.some(({ running }) => running) ? (
        <Button icon={Square} onClick={() => api('tests/stopChecks', {}).catch(toastError)}>
          {t(words.stop)}
        </Button>
      ) : (
        <Button variant="primary" icon={Stethoscope} disabled={!data?.length} onClick={() => runDoctor()}>
          {t(messages.runDoctor)}
        </Button>
      )}
    </>
  );
  return (
    <SectionPage title={words.doctor} help={messages.doctorHelp} actions={actions}>
      <ErrorNotice error={error} className="m-3" />
      {data?.length === 0 && <NoServers icon={Stethoscope} />}
      {data?.map((state) => (
        <ServerReport key={state.server} state={state} showNotes={showNotes} />
      ))}
    </SectionPage>
  );
}
