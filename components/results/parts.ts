import { stringifyJson } from '@/lib/contract/values/json';
import { type Path, valueAt } from '@/lib/contract/values/path';
import type { Packed, PayloadPart } from '@/lib/contract/values/payload';
import { request } from '../client/api';

/** Where to find the whole of what is at this path, if the page holds only a preview of it. */
export function partAt({ id, cuts = [] }: Packed, path: Path): PayloadPart | undefined {
  const isCut = path.length === 0 || cuts.some((cut) => path.every((step, depth) => cut.path[depth] === step));
  return id !== undefined && isCut ? { id, path } : undefined;
}

/** How many characters or items the whole has, where the preview has fewer. */
export function wholeLength({ cuts }: Packed, path: Path): number | undefined {
  return cuts?.find((cut) => String(cut.path) === String(path))?.length;
}

export async function fetchPart({ id, ...part }: PayloadPart, as: 'text' | 'bytes', signal?: AbortSignal) {
  const url = `/api/payloads/${id}${as === 'bytes' ? '?decode' : ''}`;
  return (await request(url, { method: 'POST', body: JSON.stringify(part), signal })).blob();
}

export function shownText(value: unknown): string {
  return typeof value === 'string' ? value : stringifyJson(value, 2);
}

/** The whole text at a path, from the page or from the server. */
export async function textAt(packed: Packed, path: Path): Promise<Blob> {
  const part = partAt(packed, path);
  return part ? fetchPart(part, 'text') : new Blob([shownText(valueAt(packed.value, path))]);
}

const EXTENSIONS = new Map([
  ['plain', 'txt'],
  ['markdown', 'md'],
  ['jpeg', 'jpg'],
  ['mpeg', 'mp3'],
  ['javascript', 'js'],
  ['octet-stream', 'bin'],
]);

/** A name to save under: the last part of the URI if that has an extension, or else one that fits the type. */
export function fileName({ uri, mimeType }: { uri?: string; mimeType?: string }, otherwise: string): string {
  const last =
    uri
      ?.replace(/[?#].*/s, '')
      .split(/[/\\:]/)
      .pop() || 'result';
  const name = new URLSearchParams(`name=${last.replace(/[+&]/g, encodeURIComponent)}`).get('name') ?? last;
  if (/\.\w{1,8}$/.test(name)) return name;
  const subtype = /\/(?:x-)?([\w-]+)/.exec(mimeType ?? '')?.[1]?.toLowerCase();
  return `${name}.${subtype ? (EXTENSIONS.get(subtype) ?? subtype) : otherwise}`;
}
