import { modernKeywords } from '../../agent/tools/schema-keywords';
import { isJsonObject, type Json, type JsonObject, listOr, objectOr } from '../../contract/values/json';
import { pointedAt } from '../../contract/values/path';

/** One form that a value may take: a schema with a single type, and no references or unions of its own. */
export type Shape = JsonObject;
export type ShapesOf = (schema: Json | undefined) => Shape[];

const MOST_SHAPES = 8;

export function typeOfValue(value: Json | undefined): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

export function typeOfShape(shape: Shape): string {
  if (typeof shape.type === 'string') return shape.type;
  if (shape.properties) return 'object';
  return shape.items ? 'array' : 'string';
}

function merge(first: Shape, second: Shape): Shape {
  const merged = { ...first, ...second };
  if (first.required && second.required) merged.required = [...listOr(first.required), ...listOr(second.required)];
  if (first.properties && second.properties) {
    const properties = { ...objectOr(first.properties) };
    for (const [name, schema] of Object.entries(objectOr(second.properties))) {
      properties[name] = Object.hasOwn(properties, name) ? { allOf: [properties[name] ?? {}, schema] } : schema;
    }
    merged.properties = properties;
  }
  return merged;
}

/**
 * Reads the parts of one schema as shapes. It only proposes values, and may be rough about it: the validator has the
 * last word on each.
 */
export function shapeReader(root: Json): ShapesOf {
  const known = new Map<Json, Shape[]>();
  return function shapesOf(schema): Shape[] {
    if (!isJsonObject(schema)) return [{}];
    const read = known.get(schema);
    if (read) return read;
    // A reference back to a schema that is still being read adds nothing.
    known.set(schema, [{}]);
    const { $ref, allOf, anyOf, oneOf, type, ...own } = modernKeywords(schema);
    const choices: Shape[][] = [
      typeof $ref === 'string' ? shapesOf(pointedAt(root, $ref)) : [],
      ...listOr(allOf).map(shapesOf),
      listOr(anyOf).flatMap(shapesOf),
      listOr(oneOf).flatMap(shapesOf),
      [type ?? []].flat().map((name) => ({ type: name })),
    ];
    const shapes = choices
      .filter((choice) => choice.length > 0)
      .reduce((sofar, choice) => sofar.flatMap((a) => choice.map((b) => merge(a, b))).slice(0, MOST_SHAPES), [{}])
      .map((shape) => merge(shape, own))
      .sort((a, b) => Number(a.type === 'null') - Number(b.type === 'null'));
    known.set(schema, shapes);
    return shapes;
  };
}
