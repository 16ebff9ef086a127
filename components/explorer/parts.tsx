import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Finding } from '@/lib/contract/servers';
import { address, navigate } from '../client/address';
import { t } from '../client/locale';
import { IconButton } from '../ui/button';
import { Notice } from '../ui/notice';
import { scope, tabAt } from './list-state';
import { messages } from './messages';

/** The top line of the detail. Where the list has no room beside it, it leads back there. */
export function DetailHeader({ children }: { children: ReactNode }) {
  const showList = () => navigate({ view: 'explore', server: scope.get(), tab: tabAt(address.get()) });
  return (
    <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b px-4 py-1.5">
      <IconButton
        icon={ArrowLeft}
        label={t(messages.backToList)}
        onClick={showList}
        className="-ml-1.5 @2xl/centre:hidden"
      />
      {children}
    </div>
  );
}

export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="flex min-w-0 flex-col gap-1.5">
      <div className="flex items-center gap-2">
        <h3 className="eyebrow flex-1">{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** Names and their values, leaving out those that have none. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }) {
  return (
    <dl className="grid grid-cols-[max-content_minmax(0,1fr)] gap-x-6 gap-y-1">
      {facts
        .filter(([, value]) => value !== undefined && value !== false)
        .map(([name, value]) => (
          <div key={name} className="col-span-2 grid grid-cols-subgrid items-baseline">
            <dt className="text-faint">{name}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

const toneBySeverity = { error: 'danger', warning: 'warn', info: 'neutral' } as const;
const FINDINGS_SHOWN = 50;

export function Findings({ findings }: { findings: Finding[] }) {
  return (
    <>
      {findings.slice(0, FINDINGS_SHOWN).map(({ severity, summary, fix }, index) => (
        <Notice key={index} tone={toneBySeverity[severity]}>
          {t(summary)}
          {fix && <p className="text-muted">{t(fix)}</p>}
        </Notice>
      ))}
      {findings.length > FINDINGS_SHOWN && (
        <p className="text-faint">{t(messages.andMore(findings.length - FINDINGS_SHOWN))}</p>
      )}
    </>
  );
}
