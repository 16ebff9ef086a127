import { AgentSettings } from '../chat/agent-settings';
import { closeDialog, openDialog, useAddress } from '../client/address';
import { t } from '../client/locale';
import { Dialog } from '../ui/dialog';
import { Tabs } from '../ui/tabs';
import { messages } from './messages';
import { ModelSettings } from './model-settings';

const sections = ['models', 'agent'] as const;

/** The address's `subject` names the section. */
export function SettingsDialog() {
  const section = useAddress('subject') === 'agent' ? 'agent' : 'models';
  return (
    <Dialog title={t(messages.settings)} onClose={closeDialog}>
      <Tabs
        label={t(messages.settings)}
        value={section}
        options={sections.map((value) => ({ value, label: t(messages[value]) }))}
        onChange={(value) => openDialog('settings', value)}
        className="-mx-4 -mt-4 border-b px-4"
      />
      <div role="tabpanel" aria-label={t(messages[section])} className="flex min-h-88 flex-col gap-4">
        {section === 'agent' ? <AgentSettings /> : <ModelSettings />}
      </div>
    </Dialog>
  );
}
