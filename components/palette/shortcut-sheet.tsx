import type { Text } from '@/lib/contract/text';
import { closeDialog } from '../client/address';
import { t } from '../client/locale';
import { Kbd } from '../ui/badge';
import { Dialog } from '../ui/dialog';
import { shortcutLabel } from '../ui/keys';
import { messages } from './messages';

const groups: { title: Text; keys: [Text, string][] }[] = [
  {
    title: messages.anywhere,
    keys: [
      [messages.findAnything, shortcutLabel('K')],
      [messages.toggleTrace, shortcutLabel('J')],
      [messages.shortcuts, '?'],
      [messages.closeDialog, 'Esc'],
    ],
  },
  {
    title: messages.chat,
    keys: [
      [messages.send, '↵'],
      [messages.newLine, '⇧ ↵'],
      [messages.attach, '@'],
      [messages.runPrompt, '/'],
      [messages.stopAgent, 'Esc'],
    ],
  },
  {
    title: messages.inExplorer,
    keys: [
      [messages.run, shortcutLabel('↵')],
      [messages.runAnyway, shortcutLabel('⇧ ↵')],
      [messages.filterList, '/'],
      [messages.moveInList, '↑ ↓'],
    ],
  },
];

export function ShortcutSheet() {
  return (
    <Dialog width="sm" title={t(messages.shortcuts)} onClose={closeDialog}>
      {groups.map(({ title, keys }) => (
        <section key={title.en}>
          <h3 className="eyebrow mb-1">{t(title)}</h3>
          <dl>
            {keys.map(([meaning, key]) => (
              <div key={key} className="flex min-h-7 items-center justify-between gap-4">
                <dt>{t(meaning)}</dt>
                <dd>
                  <Kbd>{key}</Kbd>
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </Dialog>
  );
}
