import type { ReloadSettings, ReloadState } from '@/lib/contract/actions/reload';
import { api } from '../client/api';
import { t } from '../client/locale';
import { Checkbox, Switch } from '../ui/fields';
import { toastError } from '../ui/toast';
import { messages } from './messages';

export function ReloadControls({ server, state: { watch, rerun, files } }: { server: string; state: ReloadState }) {
  const configure = (change: Partial<ReloadSettings>) =>
    api('reload/configure', { server, ...change }).catch(toastError);
  return (
    <span className="flex flex-wrap items-center gap-x-3 gap-y-1">
      <Switch label={t(messages.reloadOnSave)} checked={watch} onChange={(on) => configure({ watch: on })} />
      <span className="self-baseline text-muted">{watch ? t(messages.watching(files)) : '\u200B'}</span>
      {watch && (
        <Checkbox
          label={t(messages.rerun)}
          checked={rerun}
          onChange={(event) => configure({ rerun: event.target.checked })}
        />
      )}
    </span>
  );
}
