import { Stethoscope } from 'lucide-react';
import { useState } from 'react';
import { VList } from 'virtua';
import type { Finding } from '@/lib/contract/servers';
import { openDialog } from '../client/address';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/empty-state';
import { Checkbox } from '../ui/fields';
import { Link } from '../ui/link';
import { ErrorNotice } from '../ui/notice';
import { messages } from './messages';
import { PaneHeader } from './pane-header';

const tones = { error: 'danger', warning: 'warn', info: 'neutral' } as const;

interface Row {
  server: string;
  finding?: Finding;
  healthy?: boolean;
}

function ReportRow({ server, finding, healthy }: Row) {
  if (!finding) {
    return (
      <h3 className="flex h-8 items-center gap-2 border-b bg-panel px-4">
        <Link to={{ view: 'explore', server }} className="truncate font-semibold hover:underline">
          {server}
        </Link>
        {healthy && <Badge tone="ok">{t(messages.healthy)}</Badge>}
      </h3>
    );
  }
  const { severity, tool, summary, fix } = finding;
  return (
    <div className="flex gap-2 border-b px-4 py-2">
      <span className="w-16 shrink-0">
        <Badge tone={tones[severity]}>{t(messages[severity])}</Badge>
      </span>
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="whitespace-pre-wrap">
          {tool !== undefined && (
            <Link
              to={{ view: 'explore', server, tool }}
              className="mr-2 font-mono text-xs font-medium text-accent hover:underline"
            >
              {tool}
            </Link>
          )}
          {t(summary)}
        </p>
        {fix && <p className="text-faint">{t(fix)}</p>}
      </div>
    </div>
  );
}

export function DoctorReport() {
  const { data, error } = useQuery('tests/doctor', {}, { topics: ['servers'] });
  const [showNotes, setShowNotes] = useState(true);
  const notes = data?.flatMap(({ findings }) => findings).filter(({ severity }) => severity === 'info').length ?? 0;
  const rows = (data ?? []).flatMap(({ server, findings }): Row[] => [
    { server, healthy: findings.length === 0 },
    ...findings.filter(({ severity }) => showNotes || severity !== 'info').map((finding) => ({ server, finding })),
  ]);

  return (
    <div className="flex h-full flex-col">
      <PaneHeader title={t(messages.doctor)}>
        {notes > 0 && (
          <Checkbox
            label={t(messages.showNotes(notes))}
            checked={showNotes}
            onChange={(event) => setShowNotes(event.target.checked)}
          />
        )}
      </PaneHeader>
      <ErrorNotice error={error} className="m-3" />
      {data?.length === 0 ? (
        <EmptyState
          icon={Stethoscope}
          title={t(messages.noServers)}
          actions={
            <Button variant="primary" onClick={() => openDialog('add-server')}>
              {t(messages.addServer)}
            </Button>
          }
        >
          {t(messages.doctorHelp)}
        </EmptyState>
      ) : (
        <>
          <p className="border-b px-4 py-2 text-muted">{t(messages.doctorHelp)}</p>
          <VList data={rows} className="min-h-0 flex-1">
            {(row) => <ReportRow {...row} />}
          </VList>
        </>
      )}
    </div>
  );
}
