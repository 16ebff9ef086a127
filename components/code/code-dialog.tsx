import type { Flavour } from '@/lib/contract/actions/code';
import type { RequestOf } from '@/lib/contract/page-api';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { storedSignal, useSignal } from '../client/signal';
import { FencedCode } from '../markdown/fenced-code';
import { CodeBlock } from '../ui/copy';
import { Dialog } from '../ui/dialog';
import { TakeAway } from '../ui/download';
import { ErrorNotice } from '../ui/notice';
import { Tabs } from '../ui/tabs';
import { messages } from './messages';

const FLAVOURS = ['agent-sdk', 'plain', 'langchain', 'python'] as const;
const chosenFlavour = storedSignal<Flavour>('code-flavour', 'agent-sdk');

export function CodeDialog({ onClose, ...setup }: Omit<RequestOf<'code/program'>, 'flavour'> & { onClose(): void }) {
  const flavour = useSignal(chosenFlavour);
  const { data: program, error } = useQuery('code/program', { ...setup, flavour }, { keepPrevious: true });
  const footer = program && <TakeAway name={program.file} text={program.source} />;
  return (
    <Dialog title={t(messages.getCode)} width="lg" onClose={onClose} footer={footer}>
      <Tabs
        className="-mx-4 -mt-4 border-b px-4"
        label={t(messages.library)}
        value={flavour}
        onChange={chosenFlavour.set}
        options={FLAVOURS.map((value) => ({ value, label: t(messages[value]) }))}
      />
      <ErrorNotice error={error} />
      {program && (
        <div className="flex flex-col gap-2.5">
          <p className="text-muted">{t(messages.intro(program.file))}</p>
          <CodeBlock text={`${program.install}\n${program.run}`} />
          <p className="text-muted">
            {t(messages.reads)} <span className="font-mono text-xs text-ink">{program.variables.join(', ')}</span>
          </p>
          <ul className="-mt-1.5 list-disc space-y-0.5 pl-4 text-xs wrap-anywhere text-muted empty:hidden">
            {Object.entries(program.meanings).map(([variable, meaning]) => (
              <li key={variable}>
                <span className="font-mono text-ink">{variable}</span> {t(messages.standsFor(t(meaning)))}
              </li>
            ))}
          </ul>
          <section aria-label={t(messages.differences)}>
            <h3 className="font-medium">{t(messages.differences)}</h3>
            <ul className="mt-1 list-disc space-y-0.5 pl-4 text-xs wrap-anywhere text-muted">
              {program.notes.map((note) => (
                <li key={note.en}>{t(note)}</li>
              ))}
            </ul>
          </section>
          <FencedCode language={program.language} parts={[program.source]} redacted />
        </div>
      )}
    </Dialog>
  );
}
