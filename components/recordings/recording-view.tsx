import clsx from 'clsx';
import {
  ChevronRight,
  CircleAlert,
  Download,
  Ellipsis,
  FlaskConical,
  Info,
  Trash2,
  TriangleAlert,
  X,
} from 'lucide-react';
import { useState } from 'react';
import type { RecordingDetails } from '@/lib/contract/recordings';
import type { Finding } from '@/lib/contract/servers/servers';
import { amendAddress, navigate, useAddress } from '../client/address';
import { api } from '../client/api';
import { discardDrafts } from '../client/drafts';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { SaveTestDialog } from '../tests/save-as-test';
import { exportTrace } from '../trace/trace-files';
import { Badge, tones } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Covered, CoveredLine } from '../ui/cover';
import { ConfirmDialog } from '../ui/dialog';
import { formatBytes, formatWhen } from '../ui/format';
import { Menu, MenuItem, MenuSeparator } from '../ui/menu';
import { common } from '../ui/messages';
import { ErrorNotice } from '../ui/notice';
import { Loading } from '../ui/progress';
import { Tabs } from '../ui/tabs';
import { toastError } from '../ui/toast';
import { CallList } from './call-list';
import { listMessages } from './list-messages';
import { messages } from './messages';
import { useChosenCalls } from './recorded-call';
import { titleOf } from './recording-list';
import { Definitions, Sides } from './sides';

const TABS = ['calls', 'sides', 'definitions'] as const;

function SaveButton({ recording: { id, callCount } }: { recording: RecordingDetails }) {
  const [chosen, choose] = useChosenCalls(id);
  const [saving, setSaving] = useState(false);
  return (
    <>
      <Button
        size="sm"
        variant={chosen.length > 0 ? 'primary' : 'ghost'}
        icon={FlaskConical}
        title={chosen.length > 0 ? undefined : t(messages.saveAllHint)}
        disabled={callCount === 0}
        onClick={() => setSaving(true)}
      >
        {t(chosen.length > 0 ? messages.saveChosen(chosen.length) : messages.saveAll)}
      </Button>
      {chosen.length > 0 && <IconButton icon={X} label={t(messages.unchoose)} onClick={() => choose([])} />}
      {saving && (
        <SaveTestDialog
          source={{ kind: 'recording', id, calls: chosen.length > 0 ? chosen : undefined }}
          onSaved={() => choose([])}
          onClose={() => setSaving(false)}
        />
      )}
    </>
  );
}

function RecordingMenu({ recording }: { recording: RecordingDetails }) {
  const { id, live } = recording;
  const [deleting, setDeleting] = useState(false);
  async function remove() {
    await api('recordings/remove', { id });
    discardDrafts(['recording', id]);
    navigate({ view: 'chat' }, { replace: true });
  }
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={t(messages.more)} />}>
        <MenuItem icon={Download} onSelect={() => exportTrace({ recording: id }).catch(toastError)}>
          {t(messages.export)}
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} danger disabled={live} onSelect={() => setDeleting(true)}>
          {t(live ? messages.deleteOnceEnded : common.delete)}
        </MenuItem>
      </Menu>
      {deleting && (
        <ConfirmDialog
          title={t(messages.deleteTitle)}
          confirmLabel={t(common.delete)}
          onConfirm={remove}
          onClose={() => setDeleting(false)}
        >
          {t(messages.deleteMeans(titleOf(recording)))}
        </ConfirmDialog>
      )}
    </>
  );
}

function Header({ recording }: { recording: RecordingDetails }) {
  const { live, watch, source, startedAt, bytes } = recording;
  return (
    <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-0.5 border-b pr-2 pl-4">
      <div className="mr-2 flex min-w-0 flex-1 basis-48 items-center gap-2">
        <h2 className="truncate font-medium">{titleOf(recording)}</h2>
        {live && <Badge tone="danger">{t(listMessages.live)}</Badge>}
        {watch && <Badge>{t(messages.reloads)}</Badge>}
        {source === 'import' && <Badge>{t(listMessages.imported)}</Badge>}
        <span className="shrink-0 text-xs text-faint tabular-nums @max-xl:hidden">
          {formatWhen(startedAt)} · {formatBytes(bytes)}
        </span>
      </div>
      <SaveButton recording={recording} />
      <RecordingMenu recording={recording} />
    </div>
  );
}

const severityLooks = {
  error: [CircleAlert, 'danger'],
  warning: [TriangleAlert, 'warn'],
  info: [Info, 'neutral'],
} as const;

/** Findings of one kind are one row, which opens to the others and to their fixes. */
function FindingRow({ first, others }: { first: Finding; others: Finding[] }) {
  const fixes = new Set([first, ...others].flatMap(({ fix }) => (fix ? t(fix) : [])));
  const [Icon, tone] = severityLooks[first.severity];
  return (
    <details className={clsx('group border-b px-4', tones[tone])}>
      <summary className="flex min-h-7 cursor-pointer items-start gap-2 py-1">
        <Icon aria-hidden className="mt-0.75" />
        <span className="min-w-0 flex-1 truncate text-ink group-open:wrap-anywhere group-open:whitespace-pre-wrap">
          <CoveredLine text={t(first.summary)} />
        </span>
        {others.length > 0 && <span className="shrink-0 text-muted">{t(messages.alike(others.length))}</span>}
        <ChevronRight aria-hidden className="mt-0.75 text-muted group-open:rotate-90" />
      </summary>
      <div className="pb-1.5 pl-5.5 wrap-anywhere text-ink empty:hidden">
        {others.map(({ summary }, index) => (
          <p key={index}>
            <Covered text={t(summary)} />
          </p>
        ))}
        {[...fixes].map((fix) => (
          <p key={fix} className="text-muted">
            {fix}
          </p>
        ))}
      </div>
    </details>
  );
}

function RecordingFindings({ findings }: { findings: Finding[] }) {
  const firsts = findings.filter((finding) => finding === findings.find(({ code }) => code === finding.code));
  if (firsts.length === 0) return null;
  return (
    <section aria-label={t(messages.findings)} className="max-h-[35%] shrink-0 overflow-y-auto">
      {firsts.map((first) => (
        <FindingRow
          key={first.code}
          first={first}
          others={findings.filter(({ code }) => code === first.code).slice(1)}
        />
      ))}
    </section>
  );
}

/** What usually explains a difference between two clients, on one line. */
function declaredLine({ declared: { client, server } }: RecordingDetails): string {
  const names = client.capabilities && Object.keys(client.capabilities).join(', ');
  const capabilities = names === undefined ? undefined : t(names ? messages.declares(names) : messages.declaresNothing);
  const who = [client.name, client.version, capabilities].filter(Boolean).join(' ');
  return [who, server.protocolVersion ?? client.protocolVersion].filter(Boolean).join(' · ');
}

export function RecordingView({ id }: { id: string }) {
  const { data: recording, error } = useQuery('recordings/details', { id });
  const chosenTab = useAddress('tab');
  const tab = TABS.find((each) => each === chosenTab) ?? 'calls';
  if (error?.code === 'not_found' || !recording)
    return error ? <ErrorNotice error={error} className="m-4" /> : <Loading />;
  const counts = {
    calls: recording.callCount,
    sides: undefined,
    definitions: Object.values(recording.counts).reduce((sum, count) => sum + count),
  };
  return (
    <div className="@container flex h-full flex-col">
      <Header recording={recording} />
      <div className="flex shrink-0 items-center gap-6 border-b px-4">
        <Tabs
          label={t(messages.sections)}
          value={tab}
          options={TABS.map((value) => ({ value, label: t(messages[value]), count: counts[value] }))}
          onChange={(value) => amendAddress({ tab: value }, { replace: true })}
          className="max-w-full"
        />
        <p className="w-0 flex-1 truncate text-right font-mono text-xs text-faint">{declaredLine(recording)}</p>
      </div>
      <RecordingFindings findings={recording.findings} />
      {tab === 'calls' && <CallList recording={recording} />}
      {tab === 'sides' && <Sides recording={recording} />}
      {tab === 'definitions' && <Definitions id={id} />}
    </div>
  );
}
