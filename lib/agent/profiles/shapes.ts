/** The shapes that clients demand of a tool and a result. They are written out, so that they do not follow our SDK. */
import { isJsonObject, type Json, type JsonObject, listOr, objectOr } from '../../contract/values/json';

/** True if the value fits. A text is the place inside it that does not. */
type Check = (value: Json | undefined) => boolean | string;
/** A check for each field, in the order in which the clients write the fields out again. */
export type Shape = Record<string, Check>;

export const isString = (value: Json | undefined) => typeof value === 'string';
export const isBoolean = (value: Json | undefined) => typeof value === 'boolean';
export const isCount = (value: Json | undefined) => Number.isInteger(value) && Number(value) >= 0;
export const isStringList = (value: Json | undefined) => Array.isArray(value) && value.every(isString);

const placeIn = (name: string | number, verdict: false | string) => (verdict ? `${name}.${verdict}` : `${name}`);

/** The first place that does not fit, such as `content.0.mimeType`. */
export function misfit(shape: Shape, value: object): string | undefined {
  for (const [name, check] of Object.entries(shape)) {
    const verdict = check((value as JsonObject)[name]);
    if (verdict !== true) return placeIn(name, verdict);
  }
  return undefined;
}

/** The fields that a shape has and that have a value, in its order. */
export function picked(shape: Shape | undefined, object: JsonObject): JsonObject {
  const entries = Object.keys(shape ?? {}).map((name) => [name, object[name] ?? null] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}

const shaped =
  (shape: Shape): Check =>
  (value) =>
    isJsonObject(value) && (misfit(shape, value) ?? true);
const listOf =
  (check: Check): Check =>
  (value) => {
    if (!Array.isArray(value)) return false;
    for (const [index, item] of value.entries()) {
      const verdict = check(item);
      if (verdict !== true) return placeIn(index, verdict);
    }
    return true;
  };
const oneOf =
  (...allowed: string[]): Check =>
  (value) =>
    isString(value) && allowed.includes(value);
const isNumber: Check = (value) => typeof value === 'number';

function isBase64(value: Json | undefined): boolean {
  try {
    return isString(value) && isString(atob(value));
  } catch {
    return false;
  }
}

const TIME_WITH_ZONE =
  /^(\d{4}-\d\d-\d\d)T(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

function isTimeWithZone(value: Json | undefined): boolean {
  const day = isString(value) ? TIME_WITH_ZONE.exec(value)?.[1] : undefined;
  return day !== undefined && new Date(day).toJSON()?.startsWith(day) === true;
}

function shapesFor({ strict }: { strict: boolean }) {
  const optional =
    (check: Check): Check =>
    (value) =>
      value === undefined || (value === null ? !strict : check(value));
  const ifStrict =
    (check: Check): Check =>
    (value) =>
      !strict || check(value);
  const [text, flag, object] = [optional(isString), optional(isBoolean), optional(isJsonObject)];
  const bytes = strict ? isBase64 : isString;
  const hints = { readOnlyHint: flag, destructiveHint: flag, idempotentHint: flag, openWorldHint: flag };
  const annotations = {
    audience: optional(listOf(oneOf('user', 'assistant'))),
    priority: optional(strict ? (value) => typeof value === 'number' && value >= 0 && value <= 1 : isNumber),
    lastModified: strict ? optional(isTimeWithZone) : text,
  };
  const [annotated, meta] = [{ annotations: optional(shaped(annotations)) }, { _meta: object }];
  const remarks = strict ? { ...annotated, ...meta } : { ...meta, ...annotated };
  const icon = {
    src: isString,
    mimeType: text,
    sizes: optional(isStringList),
    theme: optional(oneOf('light', 'dark')),
  };
  const icons = optional(listOf(shaped(icon)));
  const origin = { uri: isString, mimeType: text, _meta: object };
  /** With a text, a blob is not looked at. */
  const contentsOf = (value: Json | undefined): Shape =>
    isString(objectOr(value).text) ? { ...origin, text } : { ...origin, blob: bytes };
  const hasContents: Check = (value) => shaped(contentsOf(value))(value);
  const type = isString;
  const media = { type, data: bytes, mimeType: isString, ...remarks };
  const about = { description: text, mimeType: text, size: optional(strict ? isNumber : isCount) };
  const blocks = new Map<Json | undefined, Shape>([
    ['text', { type, text: isString, ...remarks }],
    ['image', media],
    ['audio', media],
    ['resource', { type, resource: hasContents, ...remarks }],
    [
      'resource_link',
      strict
        ? { name: isString, title: text, icons, uri: isString, ...about, ...remarks, type }
        : { type, uri: isString, name: isString, title: text, ...about, icons, ...remarks },
    ],
  ]);
  const isBlock: Check = (block) => {
    const shape = blocks.get(objectOr(block).type);
    return shape ? shaped(shape)(block) : isJsonObject(block) && 'type';
  };
  const isObjectSchema = shaped({ type: oneOf('object'), properties: object, required: optional(isStringList) });
  return {
    isObjectSchema: (value: Json | undefined) => isObjectSchema(value) === true,
    tool: {
      name: isString,
      title: text,
      description: text,
      inputSchema: strict ? isObjectSchema : isJsonObject,
      annotations: optional(shaped({ title: text, ...hints })),
      execution: ifStrict(optional(shaped({ taskSupport: optional(oneOf('forbidden', 'optional', 'required')) }))),
      icons,
      _meta: object,
    } as Shape,
    result: {
      _meta: object,
      content: optional(listOf(isBlock)),
      structuredContent: () => true,
      isError: flag,
    } as Shape,
    /** A block that fits, without the fields that the specification does not know. */
    knownFields(block: JsonObject): JsonObject {
      const known = picked(blocks.get(block.type), block);
      if (known.resource) known.resource = picked(contentsOf(known.resource), objectOr(known.resource));
      if (known.annotations) known.annotations = picked(annotations, objectOr(known.annotations));
      if (known.icons) known.icons = listOr(known.icons).map((each) => picked(icon, objectOr(each)));
      return known;
    },
  };
}

/** As Claude Code and Gemini CLI read them. */
export const STRICT = shapesFor({ strict: true });
/** As Codex reads them: null stands for a field that is left out. */
export const LENIENT = shapesFor({ strict: false });
