import { Blocks, FlaskConical, Radar, Square } from 'lucide-react';
import { Fragment, useState } from 'react';
import type { ProbeCall, ProbedTool, ProbeFinding, ProbeState } from '@/lib/contract/probe';
import type { ServerSummary } from '@/lib/contract/servers/servers';
import { stringifyJson } from '@/lib/contract/values/json';
import { foldRuns } from '@/lib/contract/values/shorten';
import { api } from '../../client/api';
import { t } from '../../client/locale';
import { useQuery } from '../../client/queries';
import { openTool } from '../../explorer/arguments';
import { Evidence, headlineOf } from '../../servers/status-parts';
import { Badge } from '../../ui/badge';
import { Button, buttonClass } from '../../ui/button';
import { CodeBlock } from '../../ui/copy';
import { Covered } from '../../ui/cover';
import { formatWhen } from '../../ui/format';
import { Link } from '../../ui/link';
import { common } from '../../ui/messages';
import { ErrorNotice, Notice } from '../../ui/notice';
import { ProgressBar } from '../../ui/progress';
import { toastError, toastTakenOut } from '../../ui/toast';
import { messages as checkWords } from '../check-messages';
import { byKind, ItemLink, Paged, SeverityBadge, Subjects, severitiesIn, tallyOf, WorstCount } from '../finding-rows';
import { messages as words } from '../messages';
import { FoldRow, NoServers, SectionPage, ServerHeading, StatusIcon } from '../section';
import { faultNames, messages } from './messages';
import { PlanDialog } from './plan-dialog';

function save({ server, startedAt }: ProbeState, findings: number[]): void {
  api('probe/save', { server, startedAt, findings }).then(
    ({ files, takenOut }) => toastTakenOut(takenOut, t(messages.saved(files.length))),
    toastError,
  );
}

function Arguments({ call }: { call: ProbeCall }) {
  return (
    <span className="font-mono wrap-anywhere">
      <Covered text={foldRuns(stringifyJson(call.arguments), (length) => t(messages.long(length)))} />
    </span>
  );
}

function FindingCard({ state, finding, place }: { state: ProbeState; finding: ProbeFinding; place: number }) {
  const { server, tool, summary, fitsSchema, after = [], stderr } = finding;
  const { isPossible, file } = state.tests[place] ?? {};
  return (
    <article aria-label={tool} className="flex max-w-4xl flex-col gap-1 rounded-lg border py-1.5 pr-1.5 pl-3">
      <div className="flex flex-wrap items-center gap-x-1">
        <ItemLink to={{ view: 'explore', server, tool }} name={tool} />
        <Button
          size="sm"
          variant="ghost"
          icon={Blocks}
          className="ml-auto"
          onClick={() => openTool(server, tool, finding.arguments).catch(toastError)}
        >
          {t(messages.openInExplorer)}
        </Button>
        {file !== undefined ? (
          <Link to={{ view: 'tests', test: file }} className={buttonClass('ghost', 'sm')}>
            <FlaskConical aria-hidden className="text-ok" />
            {t(messages.openTest)}
          </Link>
        ) : isPossible ? (
          <Button size="sm" variant="ghost" icon={FlaskConical} onClick={() => save(state, [place])}>
            {t(common.saveAsTest)}
          </Button>
        ) : (
          <span className="px-2 text-xs text-faint">{t(messages.notTestable)}</span>
        )}
      </div>
      <div className="wrap-anywhere">
        <Covered text={headlineOf(summary)} />
        <Evidence summary={summary} />
      </div>
      <dl className="grid grid-cols-[max-content_minmax(0,1fr)] gap-x-3 gap-y-0.5 pr-1.5 pb-0.5 text-xs">
        {after.map((call, index) => (
          <Fragment key={index}>
            <dt className="text-faint">{t(messages.after)}</dt>
            <dd className="text-muted">
              <span className="font-mono">{call.tool}</span> <Arguments call={call} />
            </dd>
          </Fragment>
        ))}
        <dt className="text-faint">{t(messages.smallest)}</dt>
        <dd>
          <Arguments call={finding} />
          {fitsSchema !== undefined && (
            <span className="ml-2.5 text-faint">{t(fitsSchema ? messages.valid : messages.invalid)}</span>
          )}
        </dd>
      </dl>
      {stderr && (
        <details className="pr-1.5 pb-0.5 text-xs">
          <summary className="w-fit py-0.75 text-faint">{t(messages.stderr)}</summary>
          <CodeBlock text={stderr.join('\n')} />
        </details>
      )}
    </article>
  );
}

function Findings({ state, findings }: { state: ProbeState; findings: ProbeFinding[] }) {
  return byKind(findings, ({ severity, code }) => `${severity} ${code}`).map(([kind, group]) => {
    const [{ severity, code }] = group;
    const summary = (
      <>
        <SeverityBadge severity={severity} />
        <span className="min-w-0 flex-1 truncate">{t(faultNames[code])}</span>
        <Subjects names={group.map(({ tool }) => tool)} count={group.length} />
      </>
    );
    return (
      <FoldRow key={`${state.startedAt} ${kind}`} summary={summary} startsOpen={group[0] === findings[0]}>
        <Paged items={group}>
          {(finding) => <FindingCard state={state} finding={finding} place={findings.indexOf(finding)} />}
        </Paged>
        {[...new Set(group.flatMap(({ fix }) => (fix ? t(fix) : [])))].map((fix) => (
          <p key={fix} className="max-w-4xl text-faint">
            {fix}
          </p>
        ))}
      </FoldRow>
    );
  });
}

/** How far the probe got into each tool. One that refused every call has hardly been tried. */
function Coverage({ server, tools }: { server: string; tools: ProbedTool[] }) {
  const refusing = tools.filter(({ succeeded }) => succeeded === 0).length;
  const most = Math.max(...tools.map(({ calls }) => calls));
  const width = (calls: number) => ({ width: `${(100 * calls) / most}%` });
  const summary = (
    <>
      <span className="flex-1 text-muted">{t(messages.coverage)}</span>
      {refusing > 0 && <span className="text-xs text-warn">{t(messages.refusing(refusing))}</span>}
    </>
  );
  return (
    <FoldRow summary={summary}>
      <div className="grid max-w-4xl grid-cols-[fit-content(30%)_minmax(3rem,16rem)_auto] items-center gap-x-4 gap-y-1.5 text-xs">
        <Paged items={tools}>
          {({ tool, calls, succeeded, omitted }) => (
            <>
              <ItemLink to={{ view: 'explore', server, tool }} name={tool} />
              <span className="flex h-2">
                <span className="bg-accent-fill" style={width(succeeded)} />
                <span className="bg-line-strong" style={width(calls - succeeded)} />
              </span>
              <span className={succeeded === 0 ? 'text-warn' : 'text-faint'}>
                {t(messages.succeeded(succeeded, calls))}
                {omitted > 0 && ` · ${t(messages.omitted(omitted))}`}
              </span>
            </>
          )}
        </Paged>
      </div>
      {refusing > 0 && <p className="max-w-4xl text-faint">{t(messages.refusingHelp)}</p>}
    </FoldRow>
  );
}

function Progress({ state: { progress } }: { state: ProbeState }) {
  const message = t(progress ? messages[progress.activity](progress.tool) : messages.starting);
  return (
    <div className="flex h-9 items-center justify-between gap-3 border-b px-4 *:min-w-0">
      <ProgressBar progress={{ progress: progress?.done ?? 0, total: progress?.total, message }} />
      {progress && progress.found > 0 && <Badge tone="warn">{t(messages.found(progress.found))}</Badge>}
    </div>
  );
}

function ServerProbe({ server: { name, status, counts }, state }: { server: ServerSummary; state?: ProbeState }) {
  const [planning, setPlanning] = useState(false);
  const { report, running, error } = state ?? {};
  const unfinished = report?.unfinished ?? error;
  const unsaved = state?.tests.flatMap(({ isPossible, file }, place) => (isPossible && !file ? place : [])) ?? [];
  const facts =
    state && report
      ? [
          tallyOf(severitiesIn(report.findings)),
          t(messages.calls(report.calls)),
          `${t(messages.seed)} ${report.seed}`,
          formatWhen(state.startedAt),
        ]
      : [t(status === 'connected' ? messages.tools(counts.tools) : messages.notConnected)];
  return (
    <section aria-label={name}>
      <ServerHeading server={name}>
        {report?.findings.length === 0 && !unfinished && <Badge tone="ok">{t(checkWords.healthy)}</Badge>}
        <span role="status" className="mr-auto text-xs text-faint">
          {facts.filter(Boolean).join(' · ')}
        </span>
        {state && unsaved.length > 1 && (
          <Button size="sm" variant="ghost" icon={FlaskConical} onClick={() => save(state, unsaved)}>
            {t(messages.saveAll)}
          </Button>
        )}
        {running ? (
          <Button size="sm" icon={Square} onClick={() => api('probe/stop', { server: name }).catch(toastError)}>
            {t(words.stop)}
          </Button>
        ) : (
          <Button size="sm" icon={Radar} disabled={counts.tools === 0} onClick={() => setPlanning(true)}>
            {t(messages.open)}
          </Button>
        )}
      </ServerHeading>
      {state?.running && <Progress state={state} />}
      {unfinished && (
        <div className="border-b px-4 py-2">
          <Notice tone="warn">{t(unfinished)}</Notice>
        </div>
      )}
      {state && report && <Findings state={state} findings={report.findings} />}
      {report && report.calls > 0 && <Coverage server={name} tools={report.tools} />}
      {planning && <PlanDialog server={name} lastSeed={state?.seed} onClose={() => setPlanning(false)} />}
    </section>
  );
}

export function ProbeStatus() {
  const { data = [] } = useQuery('probe/states', {});
  return data.some(({ running }) => running) ? (
    <StatusIcon status="running" />
  ) : (
    <WorstCount counts={severitiesIn(data.flatMap(({ report }) => report?.findings ?? []))} />
  );
}

export function ProbeSection() {
  const { data: states, error } = useQuery('probe/states', {});
  const stateOf = (server: string) => states?.find((state) => state.server === server);
  const servers = useQuery('servers/list', {}).data?.servers.filter(
    ({ name, status }) => status !== 'disabled' || stateOf(name),
  );
  return (
    <SectionPage title={messages.probe} help={messages.help}>
      <ErrorNotice error={error} className="m-3" />
      {servers?.length === 0 && <NoServers icon={Radar} />}
      {servers?.map((server) => (
        <ServerProbe key={server.name} server={server} state={stateOf(server.name)} />
      ))}
    </SectionPage>
  );
}
