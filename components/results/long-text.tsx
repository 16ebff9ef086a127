import clsx from 'clsx';
import { Braces, ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { literalPattern } from '@/lib/contract/values/escape';
import { MOST_MATCHES, PAGE_ROWS, type TextMatch, type TextPage } from '@/lib/contract/values/payload-text';
import { t } from '../client/locale';
import { useSignal } from '../client/signal';
import { Button, IconButton } from '../ui/button';
import { Covered, useUncovered } from '../ui/cover';
import { SearchInput } from '../ui/fields';
import { isShortcut } from '../ui/keys';
import { ErrorNotice } from '../ui/notice';
import { Spinner } from '../ui/progress';
import { toastError } from '../ui/toast';
import { messages } from './messages';
import type { RowScroller } from './row-scroller';
import { TextPages } from './text-pages';
import type { TextViewProps } from './text-view';
import { WindowedRows } from './windowed-rows';

const ROW_HEIGHT = 18;
/** Room for the line numbers and a scrollbar, in characters. */
const MARGIN_COLUMNS = 12;
/** Wrapping in steps spares the server a new layout for every pixel of a resize. */
const COLUMN_STEP = 4;

/** How many characters fit across an element, which `ruler`, a hundred characters wide, helps to work out. */
function useColumns() {
  const ruler = useRef<HTMLDivElement>(null);
  const [columns, setColumns] = useState<number>();
  useLayoutEffect(() => {
    const element = ruler.current as HTMLElement;
    const box = element.parentElement as HTMLElement;
    function measure() {
      if (box.clientWidth === 0) return;
      const fit = (box.clientWidth / element.offsetWidth) * 100 - MARGIN_COLUMNS;
      setColumns(Math.min(1000, Math.max(16, Math.floor(fit / COLUMN_STEP) * COLUMN_STEP)));
    }
    measure();
    const resizes = new ResizeObserver(measure);
    resizes.observe(box);
    return () => resizes.disconnect();
  }, []);
  return { ruler, columns };
}

/** A stretch of a page with the matches marked, including the ends of those that began before it. */
function marked({ text, offset }: TextPage, from: number, to: number, query: string, current?: number): ReactNode {
  if (!query || from === to) return text.slice(from, to);
  const first = Math.max(0, from - query.length + 1);
  const pieces: ReactNode[] = [];
  let drawn = from;
  for (const { index } of text.slice(first, to + query.length - 1).matchAll(new RegExp(literalPattern(query), 'gi'))) {
    const start = Math.max(from, first + index);
    const end = Math.min(to, first + index + query.length);
    pieces.push(
      text.slice(drawn, start),
      <mark key={index} className={clsx(offset + first + index === current && 'outline-2 outline-accent')}>
        {text.slice(start, end)}
      </mark>,
    );
    drawn = end;
  }
  return [...pieces, text.slice(drawn, to)];
}

function matchLabel({ count, index }: TextMatch): string {
  const total = count.toLocaleString('en') + (count === MOST_MATCHES ? '+' : '');
  return t(count === 0 ? messages.noMatch : messages.matchOf(index + 1, total));
}

function Reader({ pages, tools }: { pages: TextPages; tools: ReactNode }) {
  const { pages: loaded, totalRows, totalLines, error } = useSignal(pages.loaded);
  const scroller = useRef<RowScroller>(null);
  const field = useRef<HTMLInputElement>(null);
  const [search, setSearch] = useState({ query: '', index: 0 });
  const [found, setFound] = useState<TextMatch>();
  const uncovered = useUncovered();
  const match = search.query ? found : undefined;
  const step = (by: number) => setSearch({ ...search, index: search.index + by });

  useEffect(() => {
    if (!search.query) return;
    const abort = new AbortController();
    pages
      .find(search.query, search.index, abort.signal)
      .then(setFound, (cause) => abort.signal.aborted || toastError(cause));
    return () => abort.abort();
  }, [pages, search]);

  const measured = totalLines !== undefined;
  useEffect(() => {
    if (found?.count && measured) scroller.current?.show(found.row, 'centre');
  }, [found, measured]);

  // The rows keep their place while the server wraps them to a new width.
  const lastCount = useRef(0);
  if (measured) lastCount.current = totalRows;

  const gutter = `${Math.max(3, String(totalLines ?? 0).length) + 2}ch`;
  return (
    <>
      <div className="flex h-8 shrink-0 items-center gap-1 border-b px-1 font-sans text-faint">
        <SearchInput
          compact
          ref={field}
          label={t(messages.find)}
          maxLength={1000}
          value={search.query}
          onChange={(event) => setSearch({ query: event.target.value, index: 0 })}
          onKeyDown={(event) => event.key === 'Enter' && step(event.shiftKey ? -1 : 1)}
          className="w-52"
        />
        <IconButton
          icon={ChevronUp}
          label={t(messages.previousMatch)}
          disabled={!match?.count}
          onClick={() => step(-1)}
        />
        <IconButton icon={ChevronDown} label={t(messages.nextMatch)} disabled={!match?.count} onClick={() => step(1)} />
        <span role="status" className="flex-1 whitespace-nowrap tabular-nums">
          {match && matchLabel(match)}
        </span>
        <span className="truncate px-1">{measured ? t(messages.lines(totalLines)) : !error && <Spinner />}</span>
        {tools}
      </div>
      <ErrorNotice error={error} className="m-1 font-sans" />
      <WindowedRows
        ref={scroller}
        role="group"
        aria-label={t(messages.wholeText)}
        count={Math.max(totalRows, lastCount.current)}
        rowHeight={ROW_HEIGHT}
        onRange={pages.want}
        onKeyDown={(event) => {
          if (!isShortcut(event, 'f')) return;
          event.preventDefault();
          field.current?.select();
        }}
        className="min-h-0 flex-1"
      >
        {(index) => {
          const page = loaded.get(Math.floor(index / PAGE_ROWS));
          const row = page?.rows[index % PAGE_ROWS];
          return (
            <div key={index} className="flex h-4.5 whitespace-pre [tab-size:2]">
              <span
                aria-hidden
                style={{ width: gutter }}
                className="shrink-0 pr-[1.5ch] text-right text-faint select-none"
              >
                {row?.line}
              </span>
              <span>
                {page && row && (
                  <Covered
                    text={page.text}
                    from={row.offset - page.offset}
                    to={row.offset - page.offset + row.text.length}
                    spans={page.spans}
                    uncovered={uncovered}
                    draw={(from, to) => marked(page, from, to, search.query, match?.offset)}
                  />
                )}
              </span>
            </div>
          );
        }}
      </WindowedRows>
    </>
  );
}

/** A text that is too long to lay out, wrapped into rows that are read and searched on demand. */
export function LongText({ text, part, formattable, className }: TextViewProps) {
  const { ruler, columns } = useColumns();
  const [formatted, setFormatted] = useState(false);
  const partJson = part && JSON.stringify({ ...part, formatted });
  const pages = useMemo(
    () => (columns === undefined ? undefined : new TextPages(text, partJson && JSON.parse(partJson), columns)),
    [text, partJson, columns],
  );
  const tools = part && formattable && (
    <Button size="sm" variant="ghost" icon={Braces} aria-pressed={formatted} onClick={() => setFormatted(!formatted)}>
      {t(messages.formatJson)}
    </Button>
  );
  return (
    <div className={clsx('relative flex min-w-0 flex-col overflow-hidden font-mono text-xs', className)}>
      <div ref={ruler} className="invisible absolute w-[100ch]" />
      {pages && <Reader pages={pages} tools={tools} />}
    </div>
  );
}
