import { createReadStream, readFileSync, statSync } from 'node:fs';
import { parse } from 'dotenv';
import { errorInfo, isPlugboardError, PlugboardError } from '../../contract/errors';
import { MOST_CONFIG_MEGABYTES } from '../../contract/servers/config';
import { decoderFor, decodeText } from '../../contract/values/decode-text';
import { editMessages, fileMessages } from '../messages';

export function assertWithinLimit(bytes: number, megabytes = MOST_CONFIG_MEGABYTES): void {
  if (bytes > megabytes * 2 ** 20) throw new PlugboardError('too_large', fileMessages.tooLarge(megabytes));
}

/** Whether there is such a file. It throws if there is one that must not be read. */
export function isFileToRead(file: string, megabytes?: number): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return false;
  // A config may name any path, and reading a pipe or a device might never end.
  if (!stats.isFile()) throw new PlugboardError('bad_request', fileMessages.notAFile);
  assertWithinLimit(stats.size, megabytes);
  return true;
}

const readBytes = (file: string, megabytes?: number) =>
  isFileToRead(file, megabytes) ? readFileSync(file) : undefined;

/** For a file that would take long to decode in one piece. */
export async function* textPieces(file: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const bytes of createReadStream(file)) {
    decoder ??= decoderFor(bytes);
    yield decoder.decode(bytes, { stream: true });
  }
  yield decoder?.decode() ?? '';
}

/** A config's exact text, byte order mark included, or undefined if there is no such file. */
export function readConfigText(file: string, megabytes?: number): string | undefined {
  const bytes = readBytes(file, megabytes);
  const text = bytes && decodeText(bytes, { ignoreBOM: true });
  if (bytes && text === undefined) throw new PlugboardError('bad_request', fileMessages.notUtf8);
  return text;
}

/** The variables of a `.env` file, which is never written, so that the encoding of its comments does not matter. */
export function readVariableFile(file: string): Record<string, string> | undefined {
  const bytes = readBytes(file);
  if (!bytes) return undefined;
  const text = decodeText(bytes, { fatal: false });
  // The other parser takes time with the square of a run of blank lines.
  const variables = parse(text ?? '', { fast: true });
  if (text === undefined || Object.values(variables).some((value) => value.includes('\uFFFD'))) {
    throw new PlugboardError('bad_request', fileMessages.notUtf8);
  }
  return variables;
}

/** The error for a file of the project that could not be saved. */
export function notWritten(file: string, cause: unknown): PlugboardError {
  if (isPlugboardError(cause)) return cause;
  return new PlugboardError('internal', editMessages.cannotWrite(file, errorInfo(cause).message), { cause });
}
