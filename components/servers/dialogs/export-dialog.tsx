import { Copy, Download } from 'lucide-react';
import { useState } from 'react';
import { EXPORT_CLIENTS, type ExportClient } from '@/lib/contract/config';
import { closeDialog } from '../../client/address';
import { t } from '../../client/locale';
import { useQuery } from '../../client/queries';
import { useTask } from '../../client/use-task';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { common } from '../../ui/messages';
import { ErrorNotice, Notice } from '../../ui/notice';
import { saveFile } from '../../ui/save-file';
import { Tabs } from '../../ui/tabs';
import { fileName } from '../use-config';
import { messages } from './messages';

export function ExportDialog() {
  const [client, setClient] = useState<ExportClient>('Claude Desktop');
  const [copied, setCopied] = useState<string>();
  const { data, error } = useQuery('config/export', { client }, { keepPrevious: true });
  const copying = useTask();
  const copy = async (text: string) =>
    (await copying.run(() => navigator.clipboard.writeText(text))) && setCopied(text);
  return (
    <Dialog
      title={t(messages.exportTitle)}
      onClose={closeDialog}
      footer={
        data && (
          <>
            <Button icon={Download} onClick={() => saveFile(fileName(data.file), data.text)}>
              {t(common.download)}
            </Button>
            <Button variant="primary" icon={Copy} onClick={() => copy(data.text)}>
              {t(copied === data.text ? common.copied : common.copy)}
            </Button>
          </>
        )
      }
    >
      <Tabs<ExportClient>
        label={t(messages.client)}
        className="-mx-4 -mt-4 border-b px-4"
        value={client}
        options={EXPORT_CLIENTS.map((value) => ({ value, label: value }))}
        onChange={setClient}
      />
      <ErrorNotice error={error ?? copying.error} />
      {data && (
        <>
          <p className="text-xs text-muted">
            {t(messages.mergeInto)} <span className="font-mono wrap-anywhere text-ink">{data.file}</span>
          </p>
          {data.notes.length > 0 && <Notice className="text-xs">{data.notes.map(t).join('\n')}</Notice>}
          <pre className="rounded-md border bg-canvas px-2.5 py-2 font-mono text-xs wrap-anywhere whitespace-pre-wrap">
            {data.text}
          </pre>
        </>
      )}
    </Dialog>
  );
}
