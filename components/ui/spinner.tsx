import clsx from 'clsx';
import { LoaderCircle } from 'lucide-react';
import { t } from '../client/locale';
import { common } from './messages';

export function Spinner({ className }: { className?: string }) {
  return <LoaderCircle aria-hidden className={clsx('motion-safe:animate-spin', className)} />;
}

/** Fills its pane. It appears late, so that a quick load shows no flicker. */
export function Loading() {
  return (
    <div
      role="status"
      className="flex h-full items-center justify-center gap-2 p-6 text-faint transition-opacity delay-300 starting:opacity-0"
    >
      <Spinner />
      {t(common.loading)}
    </div>
  );
}
