import { onFirstUse } from '@/lib/contract/on-first-use';
import { SCHEMA_TYPES } from '@/lib/contract/schema/keywords';
import { compilePattern } from '@/lib/contract/schema/pattern';
import { isJsonObject, type Json, type JsonObject, listOr, objectOr, textOr } from '@/lib/contract/values/json';
import { gather, keyword, notesOf, type Parts, type Resolve, resolver } from './schema-parts';
import { ANY, type Control, type FieldShape, type Option, type Shape } from './shape';
import { plainText } from './values';

// Unions multiply. Past these bounds the rest of them is left to the JSON editor and the validator.
const MOST_BRANCHES = 5000;
const MOST_NESTED_UNIONS = 8;

const TYPE_SIGNS = {
  object: ['properties', 'additionalProperties', 'patternProperties', 'required'],
  array: ['items', 'prefixItems'],
  string: ['pattern', 'minLength', 'maxLength', 'format'],
  number: ['minimum', 'maximum'],
};

function typesOf(parts: Parts): string[] {
  const declared = parts
    .map((part) => [part.type].flat().filter((type): type is string => SCHEMA_TYPES.includes(type)))
    .filter((types) => types.length > 0);
  const allows = (types: string[], type: string) =>
    types.includes(type) || (type === 'integer' && types.includes('number'));
  if (declared.length > 0) {
    return [...new Set(declared.flat())].filter((type) => declared.every((types) => allows(types, type)));
  }
  const sign = Object.entries(TYPE_SIGNS).find(([, names]) => names.some((name) => keyword(parts, name) !== undefined));
  return sign ? [sign[0]] : [];
}

function optionsOf(parts: Parts): Option[] | undefined {
  const constant = keyword(parts, 'const');
  const values = constant === undefined ? listOr(keyword(parts, 'enum')) : [constant];
  if (values.length === 0) return undefined;
  const names = listOr(keyword(parts, 'enumNames'));
  return values.map((value, index) => ({ value, label: textOr(names[index]) ?? plainText(value) }));
}

function objectControl(parts: Parts, resolve: Resolve): Control {
  const schemas = new Map<string, Json[]>();
  for (const part of parts) {
    for (const [name, schema] of Object.entries(objectOr(part.properties))) {
      schemas.set(name, [...(schemas.get(name) ?? []), schema]);
    }
  }
  // Fields that apply only under a condition are offered as optional; the validator says when they are needed.
  const conditional = parts.flatMap((part) => [
    part.then,
    part.else,
    ...Object.values(objectOr(part.dependentSchemas ?? part.dependencies)),
  ]);
  for (const part of gather(conditional, resolve)) {
    for (const [name, schema] of Object.entries(objectOr(part.properties))) {
      if (!schemas.has(name)) schemas.set(name, [schema]);
    }
  }

  const additional = keyword(parts, 'additionalProperties') ?? keyword(parts, 'unevaluatedProperties');
  const rest = onFirstUse(() => read([additional], resolve));
  const patterned = Object.entries(objectOr(keyword(parts, 'patternProperties'))).map(([pattern, schema]) => ({
    matches: boundedTest(pattern),
    shape: onFirstUse(() => read([schema], resolve)),
  }));
  const other = (name: string) => {
    const fallback = additional === false ? patterned[0] : undefined;
    return ((patterned.find(({ matches }) => matches(name)) ?? fallback)?.shape ?? rest)();
  };

  const required = new Set(parts.flatMap((part) => listOr(part.required)));
  const fields = new Map<string, FieldShape>();
  for (const [name, own] of schemas) {
    if (!own.includes(false))
      fields.set(name, { required: required.has(name), shape: onFirstUse(() => read(own, resolve)) });
  }
  for (const name of required) {
    if (typeof name === 'string' && !fields.has(name)) fields.set(name, { required: true, shape: () => other(name) });
  }
  const source = keyword(parts, 'properties');
  const open = patterned.length > 0 || (additional === undefined ? source === undefined : additional !== false);
  return { kind: 'object', fields, open, other, source };
}

function boundedTest(pattern: string): (name: string) => boolean {
  let allowed = 0;
  const test = compilePattern(pattern, (work) => {
    allowed -= work;
    if (allowed < 0) throw new RangeError(pattern);
  });
  return (name) => {
    allowed = 10_000;
    try {
      return test?.(name) ?? false;
    } catch {
      return false;
    }
  };
}

function listControl(parts: Parts, resolve: Resolve): Control {
  const items = keyword(parts, 'items');
  const tuple = listOr(keyword(parts, 'prefixItems') ?? items).map((schema) =>
    onFirstUse(() => read([schema], resolve)),
  );
  const others = parts.map((part) => (Array.isArray(part.items) ? part.additionalItems : part.items));
  const rest = onFirstUse(() => read(others, resolve));
  const maxItems = keyword(parts, 'maxItems');
  const closed = others.includes(false) || (tuple.length > 0 && others.every((schema) => schema === undefined));
  const most = typeof maxItems === 'number' ? maxItems : closed ? tuple.length : Infinity;
  return { kind: 'list', fixed: tuple.length, most, item: (index) => (tuple[index] ?? rest)() };
}

function controlOf(type: string, parts: Parts, resolve: Resolve): Control {
  if (type === 'object') return objectControl(parts, resolve);
  if (type === 'array') return listControl(parts, resolve);
  if (type === 'boolean') return { kind: 'boolean' };
  if (type !== 'string') return { kind: 'number', integer: type === 'integer' };
  const format = textOr(keyword(parts, 'format'));
  const long =
    keyword(parts, 'contentMediaType') !== undefined || /^(?:textarea|multi-?line|markdown)$/.test(format ?? '');
  return { kind: 'text', format, long };
}

/** The branches of a union, unless they only say which fields are required. */
function branchesOf(part: JsonObject): Json[] {
  const branches = listOr(part.oneOf ?? part.anyOf).filter((branch) => branch !== false);
  const shapesNothing = (branch: Json) => isJsonObject(branch) && Object.keys(branch).join() === 'required';
  return branches.every(shapesNothing) ? [] : branches;
}

/** Every form that the value may take, with unions and lists of types spread out. */
function alternatives(parts: Parts, resolve: Resolve, spread: JsonObject[], budget: { branches: number }): Shape[] {
  const union = parts.find((part) => !spread.includes(part) && branchesOf(part).length > 0);
  const branches = union ? branchesOf(union) : [];
  if (union && spread.length < MOST_NESTED_UNIONS && branches.length <= budget.branches) {
    budget.branches -= branches.length;
    return branches.flatMap((branch) => {
      const own = gather([branch], resolve);
      // Shared fields come first, as the author listed them, while the branch names and describes itself.
      const { title, typeName, description } = notesOf(own);
      return alternatives([...new Set([...parts, ...own])], resolve, [...spread, union], budget).map((shape) => {
        const inner = own.some((part) => branchesOf(part).length > 0);
        return inner ? shape : { ...shape, title, typeName, description };
      });
    });
  }
  const notes = notesOf(parts);
  if (keyword(parts, 'prefixItems')) notes.limits = [];
  const options = optionsOf(parts.toReversed());
  const types = typesOf(parts);
  if (options) return [{ ...notes, kind: 'choice', options }];
  if (types.length === 0) return ANY.variants.map((variant) => ({ ...variant, nullable: true }));
  return types.map((type) =>
    type === 'null'
      ? { ...notes, kind: 'choice', options: [{ value: null, label: 'null' }] }
      : { ...notes, ...controlOf(type, parts, resolve) },
  );
}

function read(schemas: (Json | undefined)[], resolve: Resolve): Shape {
  const parts = gather(schemas, resolve);
  const all = alternatives(parts, resolve, [], { branches: MOST_BRANCHES });
  const choices = all.filter((shape) => shape.kind === 'choice');
  const listed = choices.flatMap(({ options, title }) =>
    options.map((option) => (title && all.length > 1 && options.length === 1 ? { ...option, label: title } : option)),
  );
  const options = listed.filter((option) => option.value !== null);
  const variants: Shape[] = all.filter((shape) => shape.kind !== 'choice');
  const [choice] = choices;
  if (choice && (options.length > 0 || variants.length === 0)) {
    const merged = { ...choice, title: undefined, description: undefined, options };
    variants.unshift(
      choices.filter((shape) => shape.options[0]?.value !== null).length === 1 ? { ...choice, options } : merged,
    );
  }

  const notes = notesOf(parts);
  const nullable = options.length < listed.length || all.some((shape) => shape.nullable);
  const [only] = variants;
  if (only && variants.length === 1) {
    return { ...only, title: notes.title, description: notes.description ?? only.description, nullable };
  }
  const unconstrained = typesOf(parts).length === 0 && parts.every((part) => branchesOf(part).length === 0);
  return {
    ...notes,
    ...(unconstrained && { typeName: ANY.typeName }),
    nullable,
    kind: 'variants',
    variants: variants.map((variant) => (variant.kind === 'object' ? { ...variant, tagged: true } : variant)),
  };
}

/** Reads any JSON Schema, however odd. Arguments are an object, so that is what a schema without a type means. */
export function readShape(schema: unknown): Shape {
  const root = objectOr(schema);
  const resolve = resolver(root);
  const shape = read([root], resolve);
  return shape.kind === 'variants' && shape.typeName === ANY.typeName ? read([{ type: 'object' }], resolve) : shape;
}
