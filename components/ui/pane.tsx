import { ArrowLeft, type LucideIcon } from 'lucide-react';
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
      {title !== undefined && <h2 className="max-w-fit grow-999 basis-40 truncate text-base font-semibold">{title}</h2>}
      {children}
    </div>
  );
}

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, actions, children }: EmptyStateProps) {
  return (
    <div className="flex h-full flex-col items-center justify-center gap-1 p-6 text-center">
      <span className="mb-2 rounded-lg border bg-panel p-2.5 text-faint">
        <Icon aria-hidden className="size-5" />
      </span>
      <h2 className="text-base font-semibold">{title}</h2>
      {children && <div className="max-w-md text-muted">{children}</div>}
      {actions && <div className="mt-3 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
