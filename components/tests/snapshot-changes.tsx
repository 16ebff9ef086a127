import clsx from 'clsx';
import { Camera, CheckCheck, GitCompareArrows, RotateCw } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { type DiffState, isAcceptable } from '@/lib/contract/checks';
import type { ServerSummary } from '@/lib/contract/servers/servers';
import { type Change, itemOf, standingOf } from '@/lib/contract/snapshots';
import type { Address } from '../client/address';
import { api } from '../client/api';
import { useTask } from '../client/hooks';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { KindBadge } from '../reload/change-list';
import { Evidence, headlineOf } from '../servers/status-parts';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Covered } from '../ui/cover';
import { ConfirmDialog } from '../ui/dialog';
import { formatWhen } from '../ui/format';
import { ErrorNotice } from '../ui/notice';
import { Spinner } from '../ui/progress';
import { toastError, toastTakenOut } from '../ui/toast';
import { messages } from './check-messages';
import { byKind, countsOf, ItemLink, itemGrid, Paged, Subjects, tallyOf, WorstCount } from './finding-rows';
import { FoldRow, NoServers, SectionPage, ServerHeading, StatusIcon } from './section';

const kindsIn = (changes: Change[]) => countsOf(changes.map(standingOf));

function addressOf(server: string, { tool, resource, prompt }: Change): Address {
  return { view: 'explore', server, tool, prompt, [resource?.includes('{') ? 'template' : 'resource']: resource };
}

function ClassRow({ server, changes }: { server: string; changes: [Change, ...Change[]] }) {
  const standing = standingOf(changes[0]);
  const summary = (
    <>
      <span className="flex w-19 shrink-0">
        {standing === 'uncompared' ? (
          <Badge tone="danger">{t(messages.notCompared)}</Badge>
        ) : (
          <KindBadge kind={standing} />
        )}
      </span>
      <span className="min-w-0 flex-1 truncate text-muted">{t(messages[standing])}</span>
      <Subjects names={changes.map(itemOf)} count={changes.length} />
    </>
  );
  return (
    <FoldRow summary={summary} startsOpen={changes[0].kind === 'breaking'} className="@xl:pl-30">
      <div className={itemGrid}>
        <Paged items={changes}>
          {(change) => {
            const item = itemOf(change);
            return (
              <>
                {item !== undefined && <ItemLink to={addressOf(server, change)} name={item} />}
                <div className={clsx('wrap-anywhere', item === undefined && 'col-span-2')}>
                  <Covered text={headlineOf(change.summary)} />
                  <Evidence summary={change.summary} />
                </div>
              </>
            );
          }}
        </Paged>
      </div>
    </FoldRow>
  );
}

function ServerChanges({ state, inUse }: { state: DiffState; inUse?: ServerSummary }) {
  const { server, file, changes, running, comparedAt } = state;
  const [asking, setAsking] = useState(false);
  const task = useTask();
  // Only all servers together tell of one that is gone.
  const compare = () => api('tests/diff', inUse ? { server } : {}).catch(toastError);
  async function write() {
    const written = await api('tests/snapshot', { server });
    toastTakenOut(written.takenOut, t(messages.wrote(written.file, written.changes.length)));
  }
  const accept = () => (changes.some(({ kind }) => kind === 'breaking') ? setAsking(true) : task.run(write));

  // Comparing only lists, so opening this section is reason enough, and so is a restart while it is open.
  const isDue = file !== undefined && comparedAt === undefined && !running;
  const startedAt = inUse?.startedAt ?? 0;
  const askedFor = useRef<number>(undefined);
  useEffect(() => {
    // Once for each start, or a server whose list keeps changing would be started without end.
    if (!isDue || askedFor.current === startedAt) return;
    askedFor.current = startedAt;
    void compare();
  }, [isDue, startedAt]);

  return (
    <section aria-label={server}>
      <ServerHeading server={server}>
        {comparedAt && changes.length === 0 && <Badge tone="ok">{t(messages.noChanges)}</Badge>}
        <span className="text-xs text-faint">{file ? tallyOf(kindsIn(changes)) : t(messages.noSnapshot)}</span>
        <span role="status" title={file} className="ml-auto text-xs text-faint">
          {running
            ? t(messages.comparing)
            : isDue
              ? t(messages.notChecked)
              : comparedAt && t(messages.checkedAt(formatWhen(comparedAt)))}
        </span>
        {running && <Spinner className="m-1.25 text-accent" />}
        {file && !running && <IconButton icon={RotateCw} label={t(messages.compareAgain(server))} onClick={compare} />}
        {!file && (
          <Button size="sm" icon={Camera} busy={task.pending} onClick={accept}>
            {t(messages.takeSnapshot)}
          </Button>
        )}
        {changes.some(isAcceptable) && (
          <Button size="sm" icon={CheckCheck} disabled={running} onClick={accept}>
            {t(messages.accept)}
          </Button>
        )}
      </ServerHeading>
      <ErrorNotice error={task.error} className="m-3" />
      {byKind(changes, ({ kind }) => kind).map(([kind, group]) => (
        <ClassRow key={kind} server={server} changes={group} />
      ))}
      {asking && (
        <ConfirmDialog
          title={t(messages.acceptTitle)}
          confirmLabel={t(messages.accept)}
          onConfirm={write}
          onClose={() => setAsking(false)}
        >
          {t(messages.acceptBody(file ?? ''))}
        </ConfirmDialog>
      )}
    </section>
  );
}

export function ChangesStatus() {
  const { data = [] } = useQuery('tests/changes', {});
  const compared = data.filter(({ file }) => file);
  if (compared.some(({ running }) => running)) return <StatusIcon status="running" />;
  const changes = compared.flatMap((state) => state.changes);
  const isClean = compared.length > 0 && compared.every(({ comparedAt }) => comparedAt) && changes.length === 0;
  return isClean ? <StatusIcon status="passed" /> : <WorstCount counts={kindsIn(changes)} />;
}

export function SnapshotChanges() {
  const { data, error } = useQuery('tests/changes', {});
  const servers = useQuery('servers/list', {}).data?.servers;
  return (
    <SectionPage title={messages.changes} help={messages.changesHelp}>
      <ErrorNotice error={error} className="m-3" />
      {data?.length === 0 && <NoServers icon={GitCompareArrows} />}
      {servers &&
        data?.map((state) => (
          <ServerChanges key={state.server} state={state} inUse={servers.find(({ name }) => name === state.server)} />
        ))}
    </SectionPage>
  );
}
