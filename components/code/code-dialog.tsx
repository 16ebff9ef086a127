import { Download } from 'lucide-react';
import type { Flavour } from '@/lib/contract/actions/code';
import type { Body } from '../client/api';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { storedSignal, useSignal } from '../client/signal';
import { Button } from '../ui/button';
import { CodeBlock } from '../ui/code-block';
import { CopyButton } from '../ui/copy-button';
import { Dialog } from '../ui/dialog';
import { common } from '../ui/messages';
import { ErrorNotice, Notice } from '../ui/notice';
import { saveFile } from '../ui/save-file';
import { Tabs } from '../ui/tabs';
import { messages } from './messages';

const FLAVOURS = ['agent-sdk', 'plain', 'langchain'] as const;
const chosenFlavour = storedSignal<Flavour>('code-flavour', 'agent-sdk');

export function CodeDialog({ onClose, ...setup }: Omit<Body<'code/program'>, 'flavour'> & { onClose(): void }) {
  const flavour = useSignal(chosenFlavour);
  const { data: program, error } = useQuery(
    'code/program',
    { ...setup, flavour },
    { topics: ['servers', 'config', 'models', 'chat:setup', `chat:${setup.id}`], keepPrevious: true },
  );
  const footer = program && (
    <>
      <CopyButton text={program.source} />
      <Button variant="primary" icon={Download} onClick={() => saveFile('agent.mts', program.source)}>
        {t(common.download)}
      </Button>
    </>
  );
  return (
    <Dialog title={t(messages.getCode)} width="lg" onClose={onClose} footer={footer}>
      <p className="text-muted">{t(messages.intro)}</p>
      <Tabs
        className="-mt-2 border-b"
        label={t(messages.library)}
        value={flavour}
        onChange={chosenFlavour.set}
        options={FLAVOURS.map((value) => ({ value, label: t(messages[value]) }))}
      />
      <ErrorNotice error={error} />
      {program && (
        <>
          <CodeBlock text={`npm install ${program.packages.join(' ')}`} />
          <CodeBlock text={program.source} />
          <p className="text-muted">
            {t(messages.reads)} <span className="font-mono text-xs text-ink">{program.variables.join(', ')}</span>
          </p>
          {program.notes.length > 0 && <Notice>{program.notes.map(t).join('\n')}</Notice>}
        </>
      )}
    </Dialog>
  );
}
