import { stripVTControlCharacters } from 'node:util';
import { unicodeEscape } from '../contract/values/escape';

/** Text from a server or a model must not move the cursor, retitle the window or write to the clipboard. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');
}

/** JSON escapes the C0 controls but not the C1 ones, which some terminals also obey. */
export function plainJson(json: string): string {
  return json.replace(/[\u007f-\u009f]/g, unicodeEscape);
}

/**
 * Resolves once the text has left the process, so that exiting cannot cut it short. Rejects if it was lost, as on a
 * full disk. A reader that leaves early, such as `head`, has had what it wanted.
 */
export function write(stream: NodeJS.WriteStream, text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    stream.write(text, (cause?: NodeJS.ErrnoException | null) => {
      if (!cause || cause.code === 'EPIPE') resolve();
      else reject(new Error(`The output could not be written: ${cause.message}`, { cause }));
    });
  });
}

/** Calls back once, though Ctrl-C under npm arrives twice: from the terminal and from npm. */
export function onInterrupt(handle: () => void): void {
  void new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  }).then(handle);
}
