import { PlugboardError } from '@/lib/contract/errors';
import { addAttachment } from '../draft';
import { messages } from './messages';

const LARGEST_FILE_BYTES = 20_000_000;

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(';base64,')[1] ?? '');
    reader.onerror = () => reject(new PlugboardError('bad_request', messages.fileUnreadable(file.name)));
    reader.readAsDataURL(file);
  });
}

/** Attaches all that it can, and then throws for the first that it could not. The server decides what each one is. */
export async function attachFiles(chatId: string | undefined, files: File[]): Promise<void> {
  const readings = await Promise.allSettled(
    files.map(async (file) => {
      if (file.size > LARGEST_FILE_BYTES) throw new PlugboardError('too_large', messages.fileTooLarge(file.name));
      return { kind: 'file', name: file.name, data: await base64Of(file) } as const;
    }),
  );
  for (const reading of readings) if (reading.status === 'fulfilled') addAttachment(chatId, reading.value);
  const failure = readings.find((reading) => reading.status === 'rejected');
  if (failure) throw failure.reason;
}
