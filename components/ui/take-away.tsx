import { Copy, Download } from 'lucide-react';
import { useState } from 'react';
import { t } from '../client/locale';
import { useTask } from '../client/use-task';
import { Button } from './button';
import { common } from './messages';
import { ErrorNotice } from './notice';
import { saveFile } from './save-file';

/** The footer of a dialog that shows a file to be used elsewhere. */
export function TakeAway({ name, text }: { name: string; text: string }) {
  const [copied, setCopied] = useState<string>();
  const copying = useTask();
  const copy = async () => (await copying.run(() => navigator.clipboard.writeText(text))) && setCopied(text);
  return (
    <>
      <ErrorNotice error={copying.error} className="w-full" />
      <Button icon={Download} onClick={() => saveFile(name, text)}>
        {t(common.download)}
      </Button>
      <Button variant="primary" icon={Copy} onClick={copy}>
        {t(copied === text ? common.copied : common.copy)}
      </Button>
    </>
  );
}
