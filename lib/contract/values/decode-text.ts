import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

/** For a file that starts with these bytes: UTF-8, or UTF-16 with a byte order mark, as Windows PowerShell writes it. */
export function decoderFor(start: Uint8Array, { fatal = true, ignoreBOM = false } = {}): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8', { fatal, ignoreBOM });
}

/** The text in a file that a person brings, or undefined if the bytes are no such text. */
export function decodeText(bytes: Uint8Array, options?: TextDecoderOptions): string | undefined {
  try {
    const text = decoderFor(bytes, options).decode(bytes);
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}
