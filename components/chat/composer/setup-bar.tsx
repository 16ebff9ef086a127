import { SlidersHorizontal, Wrench } from 'lucide-react';
import { memo, useState } from 'react';
import { t } from '../../client/locale';
import { ModelPicker } from '../../settings/model-picker';
import { Button, IconButton } from '../../ui/button';
import { onDemand } from '../../ui/on-demand';
import { changeSettings, useSettings, useSetupQuery } from '../chat-setup';
import type { SetupTab } from '../setup/setup-dialog';
import { ContextMeter } from './context-meter';
import { AddModel } from './further-models';
import { messages } from './messages';

const SetupDialog = onDemand(async () => (await import('../setup/setup-dialog')).SetupDialog);

export const SetupBar = memo(function SetupBar({ chatId, running }: { chatId: string | undefined; running: boolean }) {
  const [tab, setTab] = useState<SetupTab>();
  const settings = useSettings(chatId);
  const meter = useSetupQuery('chat/context', chatId).data;
  const toolCount = meter?.servers.reduce((sum, server) => sum + server.toolCount, 0);
  return (
    <>
      <div className="flex min-w-0">
        <ModelPicker value={settings?.model ?? undefined} onChange={(model) => changeSettings(chatId, { model })} />
      </div>
      <AddModel chatId={chatId} />
      <Button size="sm" variant="ghost" icon={Wrench} title={t(messages.toolsHint)} onClick={() => setTab('tools')}>
        <span className="@max-md:sr-only">{t(toolCount ? messages.tools(toolCount) : messages.toolsPlain)}</span>
      </Button>
      <IconButton icon={SlidersHorizontal} label={t(messages.setup)} onClick={() => setTab('model')} />
      <span className="flex-1" />
      {meter && <ContextMeter meter={meter} chatId={chatId} running={running} />}
      {tab && settings && (
        <SetupDialog chatId={chatId} settings={settings} tab={tab} onTab={setTab} onClose={() => setTab(undefined)} />
      )}
    </>
  );
});
