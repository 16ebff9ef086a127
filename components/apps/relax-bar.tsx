import { t } from '../client/locale';
import { Button } from '../ui/button';
import { messages } from './messages';

export function RelaxBar({ onRelax }: { onRelax(): void }) {
  return (
    <div className="flex items-center gap-2 border-b bg-warn-soft py-1.5 pr-1.5 pl-3 text-xs">
      <p className="flex-1">{t(messages.needsRelaxing)}</p>
      <Button size="sm" onClick={onRelax}>
        {t(messages.relax)}
      </Button>
    </div>
  );
}
