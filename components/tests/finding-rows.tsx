/** Findings and changes in rows, one for each kind, for the doctor, the diff and the probe. */
import { Fragment, type ReactNode, useState } from 'react';
import type { Finding } from '@/lib/contract/servers/servers';
import type { Address } from '../client/address';
import { t } from '../client/locale';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { CoveredLine } from '../ui/cover';
import { Link } from '../ui/link';
import { messages, tallies } from './check-messages';

const tones = { error: 'danger', warning: 'warn', info: 'neutral' } as const;
const SHOWN_AT_ONCE = 50;
const NAMES_IN_ROW = 10;

export function SeverityBadge({ severity }: Pick<Finding, 'severity'>) {
  return (
    <span className="flex w-15 shrink-0">
      <Badge tone={tones[severity]}>{t(messages[severity])}</Badge>
    </span>
  );
}

/** In the order in which each kind first comes. */
export function byKind<Item>(items: Item[], kindOf: (item: Item) => string): [string, [Item, ...Item[]]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(kindOf(item));
    if (group) group.push(item);
    else groups.set(kindOf(item), [item]);
  }
  return [...groups];
}

export type Counts = Partial<Record<keyof typeof tallies, number>>;

export function countsOf(kinds: (keyof Counts)[]): Counts {
  return Object.fromEntries(byKind(kinds, String).map(([kind, all]) => [kind, all.length]));
}

export const severitiesIn = (findings: Finding[]) => countsOf(findings.map(({ severity }) => severity));

/** As in "1 error · 2 warnings", worst first. */
export function tallyOf(counts: Counts): string {
  return (Object.keys(tallies) as (keyof Counts)[])
    .flatMap((kind) => (counts[kind] ? t(tallies[kind](counts[kind])) : []))
    .join(' · ');
}

/** The number of the worst kind, at the end of a section's row in the list. */
export function WorstCount({ counts }: { counts: Counts }) {
  const worst = (['error', 'breaking', 'uncompared', 'warning', 'compatible', 'wording'] as const).find(
    (kind) => counts[kind],
  );
  if (!worst) return null;
  const tone = ['error', 'breaking', 'uncompared'].includes(worst)
    ? 'danger'
    : worst === 'warning'
      ? 'warn'
      : 'neutral';
  return <Badge tone={tone}>{t(tallies[worst](counts[worst] ?? 0))}</Badge>;
}

/** The end of a row's line: what it is about, and how many it holds. */
export function Subjects({ names, count }: { names: (string | undefined)[]; count: number }) {
  const distinct = [...new Set(names)].filter((name) => name !== undefined);
  return (
    <>
      <span className="max-w-1/4 shrink-0 truncate font-mono text-xs text-faint empty:hidden in-open:hidden @max-xl:hidden">
        <CoveredLine text={distinct.slice(0, NAMES_IN_ROW).join(', ')} />
      </span>
      {count > 1 && <Badge className="tabular-nums">{count}</Badge>}
    </>
  );
}

export function ItemLink({ to, name }: { to: Address; name: string }) {
  return (
    <Link to={to} className="w-fit font-mono text-xs font-medium wrap-anywhere text-accent hover:underline">
      <CoveredLine text={name} />
    </Link>
  );
}

/** Draws the first items, and more on request. */
export function Paged<Item>({ items, children }: { items: Item[]; children(item: Item): ReactNode }) {
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  const more = Math.min(items.length - shown, SHOWN_AT_ONCE * 4);
  return (
    <>
      {items.slice(0, shown).map((item, index) => (
        <Fragment key={index}>{children(item)}</Fragment>
      ))}
      {more > 0 && (
        <Button size="sm" className="col-span-full w-fit" onClick={() => setShown(shown + more)}>
          {t(messages.showMore(more))}
        </Button>
      )}
    </>
  );
}

/** For `ItemLink`s, each beside what is said of it. */
export const itemGrid = 'grid max-w-4xl grid-cols-[fit-content(30%)_minmax(0,1fr)] items-baseline gap-x-4 gap-y-1.5';
