import clsx from 'clsx';
import { StepForward } from 'lucide-react';
import { t } from '../../client/locale';
import { Button } from '../../ui/button';
import { Popover } from '../../ui/menu';
import { onDemand } from '../../ui/on-demand';
import { changeSettings, useSettings } from '../chat-setup';
import { messages } from './messages';

const StepOptions = onDemand(async () => (await import('./step-options')).StepOptions);

export function StepButton({ chatId }: { chatId: string | undefined }) {
  const stepping = useSettings(chatId)?.stepping;
  const isOn = stepping?.before || stepping?.after;
  const trigger = (
    <Button
      size="sm"
      variant="ghost"
      icon={StepForward}
      title={t(messages.stepHint)}
      className={clsx(isOn && 'bg-accent-soft text-accent!')}
    >
      <span className="@max-xl:sr-only">{t(isOn ? messages.stepping : messages.step)}</span>
    </Button>
  );
  return (
    <Popover label={t(messages.step)} align="end" trigger={trigger} className="w-84">
      {stepping && (
        <StepOptions
          chatId={chatId}
          stepping={stepping}
          onChange={(next) => changeSettings(chatId, { stepping: next })}
        />
      )}
    </Popover>
  );
}
