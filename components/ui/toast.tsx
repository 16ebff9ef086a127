import { X } from 'lucide-react';
import { errorInfo } from '@/lib/contract/errors';
import { t } from '../client/locale';
import { signal, useSignal } from '../client/signal';
import { IconButton } from './button';
import { common } from './messages';
import { Notice } from './notice';

const SHOWN_MS = { ok: 3000, danger: 10_000 };
const current = signal<{ text: string; tone: keyof typeof SHOWN_MS } | undefined>(undefined);

export function toast(text: string, tone: keyof typeof SHOWN_MS = 'ok'): void {
  const shown = { text, tone };
  current.set(shown);
  setTimeout(() => current.get() === shown && current.set(undefined), SHOWN_MS[tone]);
}

/** For a failure that has no place of its own to appear, such as a menu action's. */
export function toastError(error: unknown): void {
  toast(t(errorInfo(error).text), 'danger');
}

export function Toasts() {
  const shown = useSignal(current);
  return (
    <div aria-live="polite" className="fixed right-4 bottom-4 z-50 max-w-[min(28rem,calc(100vw-2rem))]">
      {shown && (
        <div className="relative rounded-md shadow-float">
          <Notice tone={shown.tone} className="pr-9">
            {shown.text}
          </Notice>
          <IconButton
            icon={X}
            label={t(common.close)}
            className="absolute top-1.5 right-1.5"
            onClick={() => current.set(undefined)}
          />
        </div>
      )}
    </div>
  );
}
