import { t } from '../../client/locale';
import { ModelPicker } from '../../settings/model-picker';
import { Checkbox, Field, Select } from '../../ui/fields';
import { useModel } from '../chat-setup';
import { effortNames, messages } from './messages';
import { RunFields, type SettingsProps } from './run-fields';

export function ModelTab({ settings, onChange }: SettingsProps) {
  const { efforts = [], thinking = 'none' } = useModel(settings).data?.capabilities ?? {};
  const mayChoose = thinking === 'budget' || thinking === 'adaptive';
  const offered = (value: string | null) => efforts.find((effort) => effort === value) ?? null;
  return (
    <>
      <div className="flex flex-wrap gap-4">
        <div className="flex min-w-0 flex-1 basis-48 flex-col gap-1 [&>button]:justify-between">
          <span className="text-xs font-medium">{t(messages.model)}</span>
          <ModelPicker
            label={t(messages.model)}
            value={settings.model ?? undefined}
            onChange={(model) => onChange({ model })}
          />
        </div>
        <Field label={t(messages.effort)} className="flex-1 basis-48">
          {(props) => (
            <Select
              {...props}
              disabled={efforts.length === 0}
              value={offered(settings.effort) ?? ''}
              onChange={({ target }) => onChange({ effort: offered(target.value) })}
            >
              <option value="">{t(messages.modelDefault)}</option>
              {efforts.map((effort) => (
                <option key={effort} value={effort}>
                  {t(effortNames[effort])}
                </option>
              ))}
            </Select>
          )}
        </Field>
      </div>
      <Checkbox
        label={t(messages.thinking)}
        disabled={!mayChoose}
        checked={mayChoose ? settings.thinking : thinking === 'always'}
        onChange={({ target }) => onChange({ thinking: target.checked })}
        className="self-start has-disabled:text-faint"
      />
      <RunFields settings={settings} onChange={onChange} />
    </>
  );
}
