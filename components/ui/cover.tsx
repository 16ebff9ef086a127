import clsx from 'clsx';
import { Eye, EyeOff } from 'lucide-react';
import { Fragment, type ReactNode, useMemo, useState } from 'react';
import { CONTEXT_LENGTH } from '@/lib/contract/values/payload-text';
import { textStart } from '@/lib/contract/values/shorten';
import { endOf, findCredentials, replaceSpans, type Span } from '@/lib/secrets/scan';
import { t } from '../client/locale';
import { common } from './messages';

export function overlapping(spans: Span[], from: number, to: number): Span[] {
  return spans.filter((span) => span.start < to && endOf(span) > from);
}

/** The possible credentials that reach into a part of a text. Only that part and its surroundings are read. */
export function credentialsBetween(text: string, from: number, to: number, name?: string): Span[] {
  const start = Math.max(0, from - CONTEXT_LENGTH);
  const spans = findCredentials(text.slice(start, to + CONTEXT_LENGTH), name);
  return overlapping(
    spans.map((span) => ({ ...span, start: start + span.start })),
    from,
    to,
  );
}

/** What stands for a cover where only text can go. */
export const coverWord = () => `⟨${t(common.covered)}⟩`;

/** A text, or its start, with its possible credentials covered. `name` is that of the field whose value it is. */
export function coveredText(text: string, name?: string, length = text.length): string {
  return replaceSpans(textStart(text, length), credentialsBetween(text, 0, length, name), coverWord);
}

const chip =
  'inline-flex h-4 items-center gap-1 rounded bg-hover px-1 align-[-0.2em] font-sans text-2xs font-normal whitespace-nowrap text-muted not-italic inset-ring inset-ring-line-strong select-none';

/** The values that the person has uncovered. The rows of one text share this, so one click shows a value that wraps. */
export function useUncovered() {
  const [values, setValues] = useState<readonly string[]>([]);
  return useMemo(
    () => ({
      has: (value: string) => values.includes(value),
      toggle: (value: string) =>
        setValues(values.includes(value) ? values.filter((each) => each !== value) : [...values, value]),
    }),
    [values],
  );
}

export type Uncovered = ReturnType<typeof useUncovered>;

interface CoverProps {
  value: string;
  uncovered?: Uncovered;
  /** The rest of a value that began on an earlier row. */
  continued?: boolean;
  children: ReactNode;
}

/** The button comes first, so that it stays under the pointer, and in view when the value is cut off. */
export function Cover({ value, uncovered, continued, children }: CoverProps) {
  const own = useUncovered();
  const { has, toggle } = uncovered ?? own;
  const shown = has(value);
  const label = t(shown ? common.coverAgain : common.showCovered);
  const Icon = shown ? EyeOff : Eye;
  return (
    <>
      {!(shown && continued) && (
        <button
          type="button"
          aria-label={label}
          title={label}
          onClick={(event) => {
            // It may stand in a link.
            event.preventDefault();
            toggle(value);
          }}
          className={clsx(chip, 'hover:text-ink hover:inset-ring-faint', shown && 'mr-0.5')}
        >
          <Icon aria-hidden className="size-3" />
          {!shown && t(common.covered)}
        </button>
      )}
      {shown && <span className="underline decoration-faint decoration-dotted underline-offset-3">{children}</span>}
    </>
  );
}

interface CoveredProps {
  text: string;
  /** That of the field whose value the text is. */
  name?: string;
  /** The part to draw, if not the whole. */
  from?: number;
  to?: number;
  /** The text's credentials, where they have been found already. */
  spans?: Span[];
  uncovered?: Uncovered;
  /** Draws a stretch of the text, such as with colours. */
  draw?(from: number, to: number): ReactNode;
}

/** A text in which each possible credential is covered until it is clicked. */
export function Covered({ text, name, from = 0, to = text.length, spans, uncovered, draw }: CoveredProps) {
  const covered = useMemo(
    () => (spans ? overlapping(spans, from, to) : credentialsBetween(text, from, to, name)),
    [text, name, from, to, spans],
  );
  const stretch = draw ?? ((start: number, end: number) => text.slice(start, end));
  let drawn = from;
  const pieces = covered.map((span) => {
    const [before, start] = [drawn, Math.max(from, span.start)];
    drawn = Math.min(to, endOf(span));
    return (
      <Fragment key={span.start}>
        {stretch(before, start)}
        <Cover value={span.value} uncovered={uncovered} continued={uncovered && span.start < from}>
          {stretch(start, drawn)}
        </Cover>
      </Fragment>
    );
  });
  return (
    <>
      {pieces}
      {stretch(drawn, to)}
    </>
  );
}

/** The same for a summary, or inside a button, where a cover takes no click of its own. */
export function CoveredLine({ text }: { text: string }) {
  return coveredText(text)
    .split(coverWord())
    .map((piece, index) => (
      <Fragment key={index}>
        {index > 0 && <span className={clsx(chip, 'align-baseline!')}>{t(common.covered)}</span>}
        {piece}
      </Fragment>
    ));
}
