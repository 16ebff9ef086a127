import clsx from 'clsx';
import { Ban, Check, CircleAlert, Clock, Hand, LoaderCircle, type LucideIcon, Pause } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { JsonObject } from '@/lib/contract/values/json';
import type { Packed } from '@/lib/contract/values/payload';
import { t } from '../../client/locale';
import { Badge, type Tone } from '../../ui/badge';
import { CoveredLine, coverWord } from '../../ui/cover';
import { glimpseOf } from './argument-list';
import { callStates } from './messages';

export type CardState = keyof typeof callStates;
type Look = [icon: LucideIcon, colour: string, badge?: Tone];

const busy: Look = [LoaderCircle, 'text-accent motion-safe:animate-spin'];
const wrong: Look = [CircleAlert, 'text-danger', 'danger'];
const skipped: Look = [Ban, 'text-faint', 'neutral'];
const looks: Record<CardState, Look> = {
  writing: busy,
  queued: [Clock, 'text-faint'],
  running: busy,
  approval: [Hand, 'text-warn', 'warn'],
  paused_before: [Pause, 'text-warn', 'warn'],
  paused_after: [Pause, 'text-warn', 'warn'],
  ok: [Check, 'text-ok'],
  tool_error: wrong,
  failed: wrong,
  denied: skipped,
  not_run: skipped,
  cancelled: skipped,
  interrupted: [CircleAlert, 'text-warn', 'warn'],
};

/** Arguments up to this long are all there in the heading, and are not drawn a second time. */
const FITS_HEADING = 48;

/** A call's arguments on one line, and whether they must also be drawn below the heading. */
export function useGlimpse(sent: Packed<JsonObject> | undefined) {
  const text = useMemo(() => (sent ? glimpseOf(sent.value) : ''), [sent]);
  // The heading is a button, so a cover can be opened only below it.
  return { text, isBelow: text.length > FITS_HEADING || text.includes(coverWord()) };
}

interface CardFrameProps {
  server?: string;
  name: string;
  state: CardState;
  glimpse?: ReturnType<typeof useGlimpse>;
  unfolded: boolean;
  onToggle(): void;
  /** It waits for the person, and so cannot be folded. */
  waiting?: boolean;
  marked?: boolean;
  badges?: ReactNode;
  /** Such as its time. */
  figures?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** The border and the heading of a call, in a chat or in a recording. */
export function CardFrame(props: CardFrameProps) {
  const { server, name, state, glimpse, unfolded, waiting, marked } = props;
  const [Icon, colour, badge] = looks[state];
  return (
    <article
      aria-label={`${name}: ${t(callStates[state])}`}
      className={clsx('overflow-hidden rounded-lg border', waiting && 'border-warn/50', marked && 'ring-2 ring-accent')}
    >
      <div className="flex min-h-8 items-center gap-0.5 bg-panel pr-1">
        <button
          type="button"
          aria-expanded={unfolded || waiting === true}
          disabled={waiting}
          onClick={props.onToggle}
          className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1 rounded-lg py-1.5 pr-1.5 pl-3 text-left"
        >
          <Icon aria-hidden className={colour} />
          <span className="flex min-w-0 flex-1 basis-16 @max-md:basis-40 flex-wrap gap-x-2.5 font-mono text-xs">
            <span className="wrap-anywhere">
              {server !== undefined && <span className="text-faint">{server} / </span>}
              <span className="font-semibold">{name}</span>
            </span>
            {glimpse && !glimpse.isBelow && <span className="wrap-anywhere text-muted">{glimpse.text}</span>}
            {glimpse?.isBelow && !unfolded && (
              <span className="w-0 flex-1 truncate text-muted">
                <CoveredLine text={glimpse.text} />
              </span>
            )}
          </span>
          {props.badges}
          {badge && (
            <Badge tone={badge} className={clsx(waiting && '@max-md:hidden')}>
              {t(callStates[state])}
            </Badge>
          )}
          <span className="shrink-0 text-xs text-faint tabular-nums empty:hidden">{props.figures}</span>
        </button>
        {props.actions}
      </div>
      {props.children}
    </article>
  );
}
