import type { SecretMove } from '@/lib/contract/config';
import { t } from '../../client/locale';
import { CopyButton } from '../../ui/copy-button';
import { Checkbox } from '../../ui/fields';
import { messages } from './messages';

/** Whether keys that were typed or pasted go to Plugboard's store or into the file. Draws nothing without any. */
export function SecretChoice({
  moves,
  store,
  onChange,
}: {
  moves: SecretMove[];
  store: boolean;
  onChange(store: boolean): void;
}) {
  if (moves.length === 0) return null;
  const lines = [...new Set(moves.map(({ shellLine }) => shellLine))].join('\n');
  return (
    <div className="rounded-md bg-panel px-3 py-2">
      <Checkbox
        label={t(messages.storeSecrets(moves.length))}
        className="font-medium"
        checked={store}
        onChange={(event) => onChange(event.target.checked)}
      />
      <div className="pl-5.5 text-xs">
        <p className={store ? 'text-muted' : 'text-warn'}>{t(store ? messages.storedNote : messages.literalNote)}</p>
        {store && (
          <div className="flex items-start justify-between gap-2">
            <pre className="min-w-0 py-0.75 font-mono wrap-anywhere whitespace-pre-wrap">{lines}</pre>
            <CopyButton text={lines} />
          </div>
        )}
      </div>
    </div>
  );
}
