import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { navigate } from '../client/address';
import { t } from '../client/locale';
import { IconButton } from '../ui/button';
import { messages } from './messages';

export function PaneHeader({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-2 border-b px-4 py-1.5">
      <IconButton
        icon={ArrowLeft}
        label={t(messages.backToList)}
        onClick={() => navigate({ view: 'tests' })}
        className="-ml-1.5 @2xl:hidden"
      />
      <h2 className="min-w-32 flex-1 truncate text-base font-semibold">{title}</h2>
      {children}
    </div>
  );
}
