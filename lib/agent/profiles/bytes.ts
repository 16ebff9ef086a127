import type { Json } from '../../contract/values/json';
import { type ImageInfo, inspectImage } from '../content/files';

const IMAGE_TYPES = /^\s*image\/(?:png|jpe?g|gif|webp)\s*(?:;|$)/i;

export const isImageType = (mimeType: Json | undefined) => IMAGE_TYPES.test(String(mimeType));

/** Undefined unless the bytes are an image that models take. */
export function readImage(base64: string): ImageInfo | undefined {
  const info = inspectImage(Buffer.from(base64, 'base64'));
  return info && isImageType(info.mimeType) ? info : undefined;
}

/** Cuts at whole characters. A negative `bytes` takes the end. */
export function withinBytes(text: string, bytes: number): string {
  // No character has fewer bytes than code units, and one more keeps a pair at the cut whole.
  const all = Buffer.from(bytes < 0 ? text.slice(bytes - 1) : text.slice(0, bytes + 1));
  let cut = bytes < 0 ? Math.max(0, all.length + bytes) : bytes;
  while (((all[cut] ?? 0) & 0xc0) === 0x80) cut += bytes < 0 ? 1 : -1;
  return (bytes < 0 ? all.subarray(cut) : all.subarray(0, cut)).toString();
}
