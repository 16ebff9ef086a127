import { SCHEMA_TYPES } from '../../contract/schema/keywords';
import { isJsonNumber, isJsonObject, type Json, type JsonObject, listOr, objectOr } from '../../contract/values/json';

const TYPES = new Map([
  ...SCHEMA_TYPES.map((type) => [type, type] as const),
  ...Object.entries({ dict: 'object', list: 'array', str: 'string', float: 'number', int: 'integer', bool: 'boolean' }),
]);

const isCount = (value: Json) => Number.isInteger(value) && Number(value) >= 0;

function checks(names: string, check: (value: Json) => boolean) {
  return names.split(' ').map((name) => [name, check] as const);
}

const IS_VALID = new Map([
  ...checks('minimum maximum exclusiveMinimum exclusiveMaximum', isJsonNumber),
  ...checks('multipleOf', (value) => typeof value === 'number' && value > 0),
  ...checks('minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains', isCount),
  ...checks('title description pattern format $ref $comment', (value) => typeof value === 'string'),
  ...checks('uniqueItems deprecated readOnly writeOnly', (value) => typeof value === 'boolean'),
  ...checks('required examples', Array.isArray),
  ...checks('enum anyOf oneOf allOf prefixItems', (value) => Array.isArray(value) && value.length > 0),
  ...checks('properties patternProperties dependentSchemas dependentRequired $defs definitions', isJsonObject),
  ...checks('id additionalItems dependencies nullable $recursiveRef $recursiveAnchor', () => false),
]);

function knownTypes({ type, nullable }: JsonObject): Json | undefined {
  const types = [type].flat().map((name) => TYPES.get(String(name).toLowerCase()));
  if (types.length === 0 || types.includes(undefined)) return undefined;
  const unique = [...new Set(nullable === true ? [...types, 'null'] : types)] as string[];
  return unique.length === 1 && !Array.isArray(type) ? unique[0] : unique;
}

/** One schema's own keywords as draft 2020-12 spells them, without any whose value that draft forbids. */
export function modernKeywords(schema: JsonObject): JsonObject {
  const modern: Record<string, Json | undefined> = { ...schema, type: knownTypes(schema) };
  if (schema.exclusiveMinimum === true) Object.assign(modern, { exclusiveMinimum: schema.minimum, minimum: undefined });
  if (schema.exclusiveMaximum === true) Object.assign(modern, { exclusiveMaximum: schema.maximum, maximum: undefined });
  if (Array.isArray(schema.items)) Object.assign(modern, { prefixItems: schema.items, items: schema.additionalItems });
  if (isJsonObject(schema.dependencies)) {
    const entries = Object.entries(schema.dependencies);
    modern.dependentRequired = Object.fromEntries(entries.filter(([, value]) => Array.isArray(value)));
    modern.dependentSchemas = Object.fromEntries(entries.filter(([, value]) => !Array.isArray(value)));
  }
  const flagged = Object.entries(objectOr(schema.properties))
    .filter(([, property]) => isJsonObject(property) && property.required === true)
    .map(([name]) => name);
  if (flagged.length) modern.required = [...listOr(schema.required), ...flagged];
  return Object.fromEntries(
    Object.entries(modern).filter(([name, value]) => value !== undefined && (IS_VALID.get(name)?.(value) ?? true)),
  ) as JsonObject;
}
