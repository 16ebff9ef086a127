import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../client/locale';
import { IconButton } from './button';
import { common } from './messages';

interface PaneHeaderProps {
  title?: string;
  onBack(): void;
  children?: ReactNode;
}

/** The top line of a detail beside a list. Where the centre has no room for both, it leads back to the list. */
export function PaneHeader({ title, onBack, children }: PaneHeaderProps) {
  return (
    <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b px-4 py-1.5">
      <IconButton
        icon={ArrowLeft}
        label={t(common.backToList)}
        onClick={onBack}
        className="-ml-1.5 @2xl/centre:hidden"
      />
      {title !== undefined && <h2 className="max-w-[calc(100%-2rem)] truncate text-base font-semibold">{title}</h2>}
      {children}
    </div>
  );
}
