import clsx from 'clsx';
import { useState } from 'react';
import { t } from '../client/locale';
import { Markdown } from '../markdown/markdown';
import { messages } from './messages';

const LONG = { characters: 400, lines: 8 };

/** A server's own words. Long ones start folded, so that the form stays in sight. */
export function Description({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  const long = text.length > LONG.characters || text.split('\n').length > LONG.lines;
  return (
    <div className="text-muted">
      <div
        className={clsx(
          long && !open && 'not-focus-within:max-h-28 not-focus-within:overflow-clip not-focus-within:mask-b-from-60%',
        )}
      >
        <Markdown text={text} />
      </div>
      {long && (
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)} className="h-6 text-xs text-accent">
          {t(open ? messages.showLess : messages.showAll)}
        </button>
      )}
    </div>
  );
}
