/** How clients check schemas. */

import { SCHEMA_TYPES } from '../../contract/schema/keywords';
import { isJsonNumber, isJsonObject, type Json } from '../../contract/values/json';
import { isBoolean, isCount, isString, isStringList } from './shapes';

const isSet = (value: Json) => isStringList(value) && new Set(value as Json[]).size === (value as Json[]).length;

function isType(value: Json): boolean {
  const types = [value].flat();
  return types.length > 0 && isSet(types) && types.every((type) => SCHEMA_TYPES.includes(type));
}

function byKeyword<Value>(groups: Record<string, Value>): Map<string, Value> {
  return new Map(Object.entries(groups).flatMap(([names, value]) => names.split(' ').map((name) => [name, value])));
}

const IS_VALID = byKeyword<(value: Json) => boolean>({
  type: isType,
  required: isSet,
  'enum examples': Array.isArray,
  'minimum maximum exclusiveMinimum exclusiveMaximum': isJsonNumber,
  multipleOf: (value) => typeof value === 'number' && value > 0,
  'minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains': isCount,
  'title description pattern format contentEncoding contentMediaType $ref $dynamicRef $comment $schema': isString,
  'uniqueItems deprecated readOnly writeOnly': isBoolean,
  $id: (value) => isString(value) && /^[^#]*#?$/.test(value),
  '$anchor $dynamicAnchor': (value) => isString(value) && /^[A-Za-z_][\w.-]*$/.test(value),
  dependentRequired: (value) => isJsonObject(value) && Object.values(value).every(isSet),
});

/** The schemas inside a keyword's value, by what their place adds to the keyword's. */
const SUBSCHEMAS = byKeyword<(value: Json) => [string, Json][] | false>({
  'items additionalProperties unevaluatedProperties unevaluatedItems propertyNames contains contentSchema not if then else':
    (value) => [['', value]],
  'anyOf oneOf allOf prefixItems': (value) =>
    Array.isArray(value) && value.length > 0 && value.map((part, index) => [`.${index}`, part]),
  'properties patternProperties dependentSchemas $defs definitions': (value) =>
    isJsonObject(value) && Object.entries(value).map(([name, part]) => [`.${name}`, part]),
  dependencies: (value) =>
    isJsonObject(value) && Object.entries(value).flatMap(([name, part]) => (isSet(part) ? [] : [[`.${name}`, part]])),
});

/** Where a schema breaks the meta-schema of JSON Schema 2020-12. */
export function faultIn2020(schema: Json, place = ''): string | undefined {
  if (isBoolean(schema)) return undefined;
  if (!isJsonObject(schema)) return place;
  for (const [keyword, value] of Object.entries(schema)) {
    const here = place ? `${place}.${keyword}` : keyword;
    const parts = SUBSCHEMAS.get(keyword)?.(value) ?? [];
    if (!parts || IS_VALID.get(keyword)?.(value) === false) return here;
    for (const [step, part] of parts) {
      const fault = faultIn2020(part, here + step);
      if (fault) return fault;
    }
  }
  return undefined;
}
