import { Copy, Download } from 'lucide-react';
import { useState } from 'react';
import { request } from '../client/api';
import { useTask } from '../client/hooks';
import { t } from '../client/locale';
import { Button } from './button';
import { copyText } from './copy';
import { common } from './messages';
import { ErrorNotice } from './notice';
import { toastError, toastTakenOut } from './toast';

/** Hands the browser a file to download. */
export function saveFile(name: string, content: BlobPart): void {
  // Never the content's own type: a blob of HTML or SVG, once opened, would run in this origin.
  const url = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Downloads what a route exports, and says which secrets were taken out of it. */
export async function saveExport(route: string, wanted: object, name: string): Promise<void> {
  const response = await request(route, { method: 'POST', body: JSON.stringify(wanted) });
  saveFile(name, await response.blob());
  toastTakenOut(response.headers.get('x-taken-out')?.match(/\w+/g) ?? []);
}

/** The footer of a dialog that shows a file to be used elsewhere. */
export function TakeAway({ name, text }: { name: string; text: string }) {
  const [copied, setCopied] = useState<string>();
  const copying = useTask();
  const copy = async () => (await copying.run(() => copyText(text))) && setCopied(text);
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

/** Opens the browser's file picker, and shows whatever goes wrong with the file that is chosen. */
export function chooseFile(read: (file: File) => Promise<void>, accept = ''): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept });
  input.addEventListener('change', () => input.files?.[0] && read(input.files[0]).catch(toastError));
  input.click();
}
