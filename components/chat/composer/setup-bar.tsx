import { SlidersHorizontal, Wrench } from 'lucide-react';
import { memo, useState } from 'react';
import { OFFLINE_MODEL } from '@/lib/contract/models/model';
import type { Text } from '@/lib/contract/text';
import { openDialog } from '../../client/address';
import { t } from '../../client/locale';
import { useQuery } from '../../client/queries';
import { ModelPicker } from '../../settings/model-picker';
import { Button, IconButton } from '../../ui/button';
import { onDemand } from '../../ui/on-demand';
import { changeSettings, useModel, useSettings, useSetupQuery } from '../chat-setup';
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

function Note({ text, action, onAction }: { text: Text; action: Text; onAction(): void }) {
  return (
    <p className="mt-1.5 -mb-1 text-center text-xs text-faint">
      {t(text)}{' '}
      <button type="button" className="text-accent underline underline-offset-2" onClick={onAction}>
        {t(action)}
      </button>
    </p>
  );
}

const openSettings = () => openDialog('settings');

/** Says under the composer that the chat's model is not set up, has moved or is the offline one, and what to do about it. */
export const ModelNote = memo(function ModelNote({ chatId }: { chatId: string | undefined }) {
  const settings = useSettings(chatId);
  const reference = settings?.model ?? undefined;
  const { data: model, error } = useModel(settings);
  const isOffline = model?.reference === OFFLINE_MODEL;
  const usual = useQuery('models/describe', isOffline ? {} : null);
  if (error?.code === 'not_found' || error?.code === 'bad_request') {
    return <Note text={messages.modelNotSetUp} action={messages.setItUp} onAction={openSettings} />;
  }
  const used = settings?.modelOrigin;
  if (used && model?.origin && model.reference === reference && model.origin !== used) {
    const chooseAgain = () => changeSettings(chatId, { model: reference });
    return <Note text={messages.modelMoved(used)} action={messages.goOnAt(model.origin)} onAction={chooseAgain} />;
  }
  if (!isOffline) return null;
  // A chat keeps its model when one is connected, so moving on is a step of its own.
  const real = usual.error || usual.data?.reference === OFFLINE_MODEL ? undefined : usual.data;
  if (!real) return <Note text={messages.offline} action={messages.addModel} onAction={openSettings} />;
  const switchModel = () => changeSettings(chatId, { model: real.reference });
  return <Note text={messages.offline} action={messages.switchTo(t(real.label))} onAction={switchModel} />;
});
