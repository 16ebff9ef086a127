import { appendFile, mkdir, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { endOfString, isJsonObject, type Json, mapValues, parseJson, stringifyJson } from '../contract/values/json';
import { inPieces, mapInSlices, pace } from './waiting';

// For files of many megabytes. `depth` says how far down the parts are that get handled one at a time: the items of
// `{ "tools": [...] }` are at depth 2.

/** Parses a text that comes in pieces, which may end anywhere, and never holds the whole of it. */
export async function parsePieces(pieces: Iterable<string> | AsyncIterable<string>, depth: number): Promise<Json> {
  const parts: Json[] = [];
  let [outline, passed, level] = ['', '', 0];
  /** If a piece ends in a string: a quote, and the backslash of an escape that is under way. */
  let reopening = '';
  for await (const piece of pieces) {
    // The added quote ends such a string, unless it is escaped.
    const text = `${reopening}${piece}" `;
    const end = text.length - 2;
    const sign = /["{}[\]]/g;
    let copied = reopening.length;
    reopening = '';
    for (let match = sign.exec(text); match && match.index < end; match = sign.exec(text)) {
      const { 0: found, index } = match;
      if (found === '"') {
        sign.lastIndex = endOfString(text, index);
        if (sign.lastIndex > end) reopening = sign.lastIndex === text.length ? '"\\' : '"';
      } else if (found === '{' || found === '[') {
        if (level++ === depth) [outline, passed, copied] = [outline + passed + text.slice(copied, index), '', index];
      } else if (--level === depth) {
        outline += `[${parts.length}]`;
        parts.push(parseJson(passed + text.slice(copied, index + 1)));
        [passed, copied] = ['', index + 1];
        await pace();
      }
    }
    passed += text.slice(copied, end);
  }
  function filled(value: Json, levelsLeft: number): Json {
    if (typeof value !== 'object' || value === null) return value;
    if (levelsLeft === 0) return parts[(value as [number])[0]] as Json;
    if (Array.isArray(value)) return value.map((item) => filled(item, levelsLeft - 1));
    return mapValues(value, (item) => filled(item, levelsLeft - 1));
  }
  return filled(parseJson(outline + passed), depth);
}

/** `parseJson`, while the process goes on answering other requests. */
export async function parseInSlices(text: string, depth: number): Promise<Json> {
  await pace();
  // Only the whole text gives a fault its true position.
  const value = await parsePieces([text], depth).catch(() => parseJson(text));
  await pace();
  return value;
}

/** `stringifyJson` with an indent of two, a part at a time. */
export function* printedParts(value: unknown, depth: number, margin = '\n'): Generator<string> {
  const isList = Array.isArray(value);
  const fields = depth > 0 && (isList || isJsonObject(value)) ? Object.entries(value) : [];
  const [opening, closing] = isList ? '[]' : '{}';
  const inner = `${margin}  `;
  let isEmpty = true;
  for (const [name, item] of fields) {
    if (item === undefined && !isList) continue;
    yield `${isEmpty ? opening : ','}${inner}${isList ? '' : `${JSON.stringify(name)}: `}`;
    yield* printedParts(item, depth - 1, inner);
    isEmpty = false;
  }
  yield isEmpty ? stringifyJson(value, 2).replaceAll('\n', margin) : margin + closing;
}

interface WriteOptions {
  mode?: number;
  /** Gets the size of the new text before it replaces the old, and throws if it must not. */
  check?(bytes: number): void;
}

/** Replaces a file whole or not at all, while the process goes on answering other requests. */
export async function writeInSlices(file: string, value: unknown, depth: number, { mode, check }: WriteOptions = {}) {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await mkdir(dirname(file), { recursive: true });
  // The library takes its data only in one piece, so its draft is filled from here.
  await writeFileAtomic(file, '', {
    mode,
    async tmpfileCreated(draft) {
      await writeFile(draft, inPieces(printedParts(value, depth)));
      await appendFile(draft, '\n');
      check?.((await stat(draft)).size);
    },
  });
}

const LONG_LIST = 500;
const DEEPEST_LIST = 3;

function holdsLongList(value: unknown, depth: number): value is object {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value) && value.length > LONG_LIST) return true;
  return depth > 0 && Object.values(value).some((item) => holdsLongList(item, depth - 1));
}

/** Applies a change of strings and names, such as masking, to an answer. A long list gets it a part at a time. */
export async function changeInSlices<Value>(
  value: Value,
  change: <Part>(part: Part) => Part,
  depth = DEEPEST_LIST,
): Promise<Value> {
  if (!holdsLongList(value, depth)) return change(value);
  if (Array.isArray(value) && value.length > LONG_LIST) {
    const items = [...value];
    const starts = Array.from({ length: Math.ceil(items.length / LONG_LIST) }, (_, index) => index * LONG_LIST);
    const changed = await mapInSlices(starts, (start) => change(items.slice(start, start + LONG_LIST)));
    await pace();
    return changed.flat() as Value;
  }
  const fields: [string, unknown][] = [];
  for (const [name, item] of Object.entries(value))
    fields.push([change(name), await changeInSlices(item, change, depth - 1)]);
  return (Array.isArray(value) ? fields.map(([, item]) => item) : Object.fromEntries(fields)) as Value;
}
