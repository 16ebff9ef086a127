import { firstFew } from '@/lib/contract/text';
import { isJsonNumber, isJsonObject, type Json } from '@/lib/contract/values/json';
import { childOf } from '@/lib/contract/values/path';
import { ANY, constantOf, type Shape, type ShapeOf, typeLabel } from './shape';
import { blankValue } from './starting-values';
import { fromNumberText, isSame, isText, plainText, type Value } from './values';

function hasType(shape: Shape, value: Json): boolean {
  switch (shape.kind) {
    case 'text':
      return isText(value);
    case 'number':
      return isJsonNumber(value);
    case 'boolean':
      return typeof value === 'boolean';
    case 'choice':
      return shape.options.some((option) => isSame(option.value, value));
    case 'object':
      return isJsonObject(value);
    case 'list':
      return Array.isArray(value);
    case 'variants':
      return shape.variants.some((variant) => hasType(variant, value));
  }
}

/** Whether the shape's own control can show the value without disguising its type. */
function canShow(shape: Shape, value: Value): boolean {
  if (value === undefined || value === null || hasType(shape, value)) return true;
  if (shape.kind === 'choice') return typeof value !== 'object';
  // A number field holds text that is not yet a number, but "5" there would pass for 5.
  return shape.kind === 'number' && isText(value) && fromNumberText(value) === value && !/[\r\n]/.test(value);
}

/** The fields of an object that have one fixed value, and so tell variants apart. */
function tagsOf(shape: Shape): [string, Json][] {
  if (shape.kind !== 'object') return [];
  return [...shape.fields].flatMap(([name, field]) => {
    const constant = constantOf(field.shape());
    return constant === undefined ? [] : [[name, constant]];
  });
}

export function contradicts(shape: Shape, value: Json): boolean {
  const differs = ([name, tag]: [string, Json]) => !isSame(childOf(value, name) ?? tag, tag);
  return !hasType(shape, value) || tagsOf(shape).some(differs);
}

function likeness(shape: Shape, value: Json): number {
  if (!hasType(shape, value)) return -Infinity;
  if (shape.kind === 'list')
    return Array.isArray(value) && value[0] !== undefined && !hasType(shape.item(0), value[0]) ? -1 : 0;
  if (shape.kind !== 'object') return 0;
  let score = contradicts(shape, value) ? -1000 : 0;
  for (const [name, field] of shape.fields) score += childOf(value, name) !== undefined ? 2 : field.required ? -1 : 0;
  return score;
}

/** The variant that a value most looks like; the first, if there is no value to go by. */
export function likeliestVariant({ variants }: ShapeOf<'variants'>, value: Value): Shape | undefined {
  if (value === undefined || value === null) return variants[0];
  const scores = variants.map((variant) => likeness(variant, value));
  return variants[scores.indexOf(Math.max(...scores))];
}

/** The shape to draw a value with. One of the wrong type is kept, beside a picker that offers the right one. */
export function shapeFor(shape: Shape, value: Value): Shape {
  if (canShow(shape, value) || value === undefined) return shape;
  const expected = shape.kind === 'variants' ? shape.variants : [shape];
  const actual = ANY.variants.filter((variant) => hasType(variant, value));
  return { ...shape, kind: 'variants', variants: [...expected, ...actual] };
}

/** The value after a change of variant, keeping whatever still makes sense. */
export function convertedTo(shape: Shape, value: Value): Json {
  const blank = blankValue(shape);
  if (shape.kind === 'text' && isJsonNumber(value)) return plainText(value ?? null);
  if (shape.kind === 'number' && isText(value) && isJsonNumber(fromNumberText(value))) return fromNumberText(value);
  if (shape.kind === 'list' && value && hasType(shape.item(0), value) && !Array.isArray(value)) return [value];
  if (shape.kind !== 'object' || !isJsonObject(value) || !isJsonObject(blank)) return blank;
  const shared = Object.entries(value).filter(([name]) => shape.fields.has(name));
  return { ...blank, ...Object.fromEntries([...shared, ...tagsOf(shape)]) };
}

export function variantLabel(shape: Shape): string {
  const [tag] = tagsOf(shape);
  const name = shape.title ?? shape.typeName ?? (tag && plainText(tag[1]));
  if (name) return name;
  if (shape.kind === 'list' && shape.fixed === 0 && shape.item(0).kind !== 'variants')
    return `${typeLabel(shape.item(0))}[]`;
  if (shape.kind !== 'object' || shape.fields.size === 0) return typeLabel(shape);
  const names = [...shape.fields.keys()];
  return `{ ${firstFew(names, 4).join(', ')} }`;
}
