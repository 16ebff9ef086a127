import type { ModelTool } from '../../contract/models/model';
import { isJsonObject, type Json, type JsonObject, listOr, objectOr } from '../../contract/values/json';
import { childOf, type Path, pointedAt } from '../../contract/values/path';
import { type SearchableTool, summaryOf } from '../tool-index';
import { relatedTerms, splitWords, termsOf } from '../words/words';
import { ACTIONS, type Action } from './grammar';

/** What a field holds. `text` is prose, and `name` a short string such as a city. */
export type FieldKind =
  | 'choice'
  | 'boolean'
  | 'number'
  | 'json'
  | 'url'
  | 'email'
  | 'date'
  | 'path'
  | 'glob'
  | 'sql'
  | 'id'
  | 'text'
  | 'name';

/** One value that a tool takes. The fields of a required object, or of its first item, count one by one. */
export interface Field {
  path: Path;
  name: string;
  description: string;
  kind: FieldKind;
  required: boolean;
  list: boolean;
  integer: boolean;
  options: Json[];
  fallback?: Json;
  /** Which end of "from A to B" it is. */
  role?: 'source' | 'target';
  nameTerms: string[];
  descriptionTerms: string[];
}

const DEEPEST = 3;
const KINDS_BY_NAME: [FieldKind, RegExp][] = [
  ['url', /\b(?:ur[li]|link|href|endpoint|website)s?$/],
  ['email', /\b(?:e ?mail|cc|bcc)s?\b/],
  ['date', /\b(?:date|datetime|deadline|due|since|until)\b|\btime$/],
  ['glob', /\b(?:pattern|glob)s?$/],
  ['path', /\b(?:path|file|filename|file name|filepath|dir|directory|folder|cwd)s?$/],
  ['sql', /\bsql\b/],
  ['id', /\b(?:id|uuid|sha|number|sku)s?$/],
  [
    'text',
    /\b(?:text|message|msg|content|body|query|q|title|subject|topic|description|note|comment|prompt|question|task|todo|item|summary|thought|input|keyword|term|command|code|expression|observation|reason)s?$/,
  ],
];

/** Follows a local reference, and takes the first variant that is not null. */
function plainSchema(schema: Json | undefined, root: JsonObject, depth = 0): JsonObject {
  if (!isJsonObject(schema) || depth > 8) return {};
  const { $ref, anyOf, oneOf, allOf, ...own } = schema;
  const variants = [anyOf, oneOf, allOf].find(Array.isArray);
  const inner =
    typeof $ref === 'string' ? pointedAt(root, $ref) : variants?.find((variant) => childOf(variant, 'type') !== 'null');
  return { ...plainSchema(inner, root, depth + 1), ...own };
}

/** The options of an enum, or of a description that starts like `One of: "a", "b"`. */
function optionsOf(schema: JsonObject, description: string): Json[] {
  if (Array.isArray(schema.enum)) return schema.enum.filter((option) => option !== null);
  const [listed = ''] = /^one of:?(?:,? "[^"]*")+/i.exec(description) ?? [];
  return Array.from(listed.matchAll(/"([^"]*)"/g), ([, option = '']) => option);
}

const typeOf = (schema: JsonObject) => [schema.type].flat().find((type) => type !== 'null');

function kindOf(schema: JsonObject, spacedName: string, description: string): FieldKind {
  const type = typeOf(schema);
  if (type === 'boolean') return type;
  if (type === 'number' || type === 'integer') return 'number';
  if (type === 'object' || type === 'array' || schema.properties) return 'json';
  const named = (words: string) => KINDS_BY_NAME.find(([, pattern]) => pattern.test(words))?.[0];
  const kind = named(typeof schema.format === 'string' ? schema.format : '') ?? named(spacedName);
  if (kind === 'text' && /\bSQL\b/.test(description)) return 'sql';
  return kind ?? 'name';
}

function roleOf(spacedName: string): Field['role'] {
  if (/\b(?:from|source|src|origin|old|start)\b/.test(spacedName)) return 'source';
  return /\b(?:to|destination|dest|target|new|end|recipient)s?\b/.test(spacedName) ? 'target' : undefined;
}

function fieldsOf(root: JsonObject, object = root, parent: Path = []): Field[] {
  const requiredNames = listOr(object.required);
  return Object.entries(objectOr(object.properties)).flatMap(([name, declared]) => {
    const outer = plainSchema(declared, root);
    const list = typeOf(outer) === 'array';
    const item = list ? plainSchema(outer.items, root) : outer;
    const schema = item.const === undefined ? item : { ...item, enum: [item.const] };
    const required = requiredNames.includes(name);
    const path = [...parent, name];
    if (required && isJsonObject(schema.properties) && parent.length < DEEPEST) {
      const inner = fieldsOf(root, schema, list ? [...path, 0] : path);
      if (inner.some((field) => field.required)) return inner;
    }
    const description = typeof outer.description === 'string' ? outer.description.slice(0, 500) : '';
    const options = optionsOf(schema, description);
    const words = splitWords(name);
    const spacedName = words.map((word) => word.text.toLowerCase()).join(' ');
    return {
      path,
      name,
      description,
      kind: options.length ? 'choice' : kindOf(schema, spacedName, description),
      required,
      list,
      integer: typeOf(schema) === 'integer',
      options,
      fallback: outer.default,
      role: roleOf(spacedName),
      nameTerms: words.filter((word) => !word.stop).map((word) => word.term),
      descriptionTerms: termsOf(description),
    };
  });
}

export interface OfferedTool extends SearchableTool {
  definition: ModelTool;
  server: string;
  description: string;
}

export function offeredTool(definition: ModelTool): OfferedTool {
  const [, server = '', name = definition.name] =
    /^mcp__(.+?)__(.+)$/.exec(definition.name) ?? /^mcp_(.+?)_(.+)$/.exec(definition.name) ?? [];
  return { definition, server, name, description: definition.description ?? '', inputSchema: definition.input_schema };
}

/** What the offline model knows about a tool, all of it read from the tool's definition. */
export interface ToolProfile extends OfferedTool {
  fields: Field[];
  nameTerms: string[];
  /** The terms of its server's name and of the first sentence of its description. */
  summaryTerms: string[];
  /** The verb of its name, unless that is the whole name, and what that verb does. */
  verb?: string;
  action?: Action;
}

export function profileOf(tool: OfferedTool): ToolProfile {
  const nameTerms = termsOf(tool.name);
  const summary = termsOf(summaryOf(tool.description));
  const verb = nameTerms.length > 1 ? nameTerms.find((term) => ACTIONS.has(term)) : undefined;
  return {
    ...tool,
    fields: fieldsOf(tool.definition.input_schema),
    nameTerms,
    summaryTerms: [...summary, ...termsOf(tool.server)],
    verb,
    action: ACTIONS.get(verb ?? summary[0] ?? ''),
  };
}

/** 1 if the term is among these, less if a synonym is, and otherwise 0. */
export function closeness(term: string, terms: readonly string[]): number {
  if (!term) return 0;
  if (terms.includes(term)) return 1;
  const related = relatedTerms(term);
  return terms.some((other) => related.has(other)) ? 0.75 : 0;
}

/** Whether the word speaks of the tool, rather than of a value for it. */
export function describesTool(term: string, tool: ToolProfile): boolean {
  const known = [tool.nameTerms, tool.summaryTerms, ...tool.fields.map((field) => field.nameTerms)];
  return known.some((terms) => closeness(term, terms) > 0);
}
