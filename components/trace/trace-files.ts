import { type RecordingSummary, refuseLargeTrace } from '@/lib/contract/recordings';
import type { TraceFilter } from '@/lib/contract/trace';
import { navigate } from '../client/address';
import { request } from '../client/api';
import { t } from '../client/locale';
import { saveExport } from '../ui/download';
import { toast } from '../ui/toast';
import { messages } from './messages';

export function exportTrace(filter: TraceFilter): Promise<void> {
  const time = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
  return saveExport('/api/payloads/trace', filter, `plugboard-trace-${time}.jsonl`);
}

/** Unlike `File.text`, this also reads the UTF-16 that a redirection in Windows PowerShell writes. */
function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

/** Opens an exported trace as a recording for each of its servers. */
export async function importTrace(file: File): Promise<void> {
  refuseLargeTrace(file.size);
  toast(t(messages.opening(file.name)), 'neutral');
  const response = await request('/api/recordings', { method: 'POST', body: new Blob([await textOf(file)]) });
  const recordings: RecordingSummary[] = await response.json();
  navigate({ view: 'recording', recording: recordings[0]?.id });
  toast(t(messages.opened(file.name, recordings.length)));
}
