import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../client/locale';
import { IconButton } from '../../ui/button';
import { messages } from './messages';

export function BackHeading({ onBack, children }: { onBack(): void; children: ReactNode }) {
  return (
    <div className="-ml-1 flex items-center gap-1.5">
      <IconButton autoFocus icon={ArrowLeft} label={t(messages.back)} onClick={onBack} />
      <h3 className="min-w-0 font-medium wrap-anywhere">{children}</h3>
    </div>
  );
}
