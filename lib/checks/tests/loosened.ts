import { isJsonNumber, isJsonObject, isSameJson, type Json } from '../../contract/values/json';
import { childOf } from '../../contract/values/path';
import { isLooseStep, mapLeaves } from './observed';
import { ANY, any, isTime } from './wildcards';

/** What `--update` does about values that differ between two runs, though they are neither made ids nor clock times. */

const WORD = new RegExp(String.raw`(\$\{[^}]{0,100}\}|${ANY.time}|\d+(?:\.\d+)?(?![\w-])|[\w-]+)`);

const generalPath = (path: string[]) => path.map((step) => (isLooseStep(step) ? '*' : step)).join('.');

function loosenedText(first: string, second: string): string {
  const [ours, theirs] = [first.split(WORD), second.split(WORD)];
  if (ours.length !== theirs.length) return first;
  const loosen = (part: string, other = '') => {
    if (part === other || part === any('time') || part === any('date')) return part;
    if (isTime(part) && (isTime(other) || other === any('time'))) return any('time');
    return any([part, other].every((word) => /^[\d.]+$/.test(word)) ? 'number' : 'id');
  };
  return ours.map((part, index) => (index % 2 === 0 ? part : loosen(part, theirs[index]))).join('');
}

/** The first template, made to fit the second too as far as they differ only in times, numbers and single words. */
export function loosened(first: Json, second: Json): { equals: Json; ignore: string[] } {
  const ignore = new Set<string>();
  const equals = mapLeaves(first, (leaf, path) => {
    const other = path.reduce<Json | undefined>(childOf, second);
    if (isSameJson(leaf, other) || Array.isArray(other) || isJsonObject(other)) return leaf;
    if (isJsonNumber(leaf) && path.length > 0) ignore.add(generalPath(path));
    else if (typeof leaf === 'string' && typeof other === 'string') return loosenedText(leaf, other);
    return leaf;
  });
  return { equals, ignore: [...ignore] };
}
