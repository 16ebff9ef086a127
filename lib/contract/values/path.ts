import { isJsonObject, type Json } from './json';

/** A place in a JSON value: names of fields and indexes of items. */
export type Path = (string | number)[];

/** A field or item. Inherited names, such as `constructor`, are not fields. */
export function childOf(parent: Json | undefined, step: string | number): Json | undefined {
  if (Array.isArray(parent)) return parent[Number(step)];
  return isJsonObject(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined;
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce(childOf, root as Json | undefined);
}

/** The steps of a pointer such as `#/$defs/a~1b`. */
export function pointerSegments(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((segment) => percentDecoded(segment).replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** What a local `$ref` points at. */
export function pointedAt(root: Json, reference: string): Json | undefined {
  if (reference !== '#' && !reference.startsWith('#/')) return undefined;
  return pointerSegments(reference).reduce<Json | undefined>(childOf, root);
}

function percentDecoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** As a programmer would write it: `items[2].name`. */
export function formatPath(path: Path): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step)).join('');
}
