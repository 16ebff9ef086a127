import { t } from '../../client/locale';
import { ModelPicker } from '../../settings/model-picker';
import { messages } from './messages';
import { RunFields, type SettingsProps } from './run-fields';

export function ModelTab({ settings, onChange }: SettingsProps) {
  return (
    <>
      <div className="flex flex-wrap gap-4">
        <div className="flex min-w-0 flex-1 basis-48 flex-col gap-1">
          <span className="text-xs font-medium">{t(messages.model)}</span>
          <div className="flex h-7.5 items-center rounded-md border border-line-strong bg-canvas px-0.5 *:flex-1 *:justify-between">
            <ModelPicker value={settings.model ?? undefined} onChange={(model) => onChange({ model })} />
          </div>
        </div>
      </div>
      <RunFields settings={settings} onChange={onChange} />
    </>
  );
}
