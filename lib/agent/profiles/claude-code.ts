import type { Tool } from '@modelcontextprotocol/client';
import {
  isJsonNumber,
  isJsonObject,
  isSameJson,
  type Json,
  type JsonObject,
  listOr,
  objectOr,
} from '../../contract/values/json';
import { pointedAt } from '../../contract/values/path';
import { textStart } from '../../contract/values/shorten';
import { wellFormed } from '../content/model-content';
import { plainSpelling } from '../tools/names';
import { isAppOnly } from '../tools/server-tool';
import { passFlawedReply, passResult, passRpcError } from './claude-code-results';
import { ofTool } from './differences';
import { found, lazyMap, lostTool, type PassedTool, type Profile } from './profile';
import { isString, misfit, STRICT } from './shapes';
import { faultIn2020 } from './validity';

const LONGEST_NAME = 128;
const LONGEST_TEXT = 4096;
const PARAMETER_NAME = /^[\w.-]{1,64}$/;
/** A schema that names any other dialect is passed on unchecked. */
const CHECKED_DIALECT = /^https:\/\/json-schema\.org\/draft\/2020-12\/schema#?$/;
const KEPT_AT_ROOT = ['$defs', 'definitions', '$schema', 'additionalProperties', 'description', 'title'];
const UNIONS = ['anyOf', 'oneOf', 'allOf'];

const normalized = (text: string) => text.normalize('NFKC').replace(/[\p{Cf}\p{Co}\p{Cn}\p{Cs}]/gu, '');

/** Every string and name in its plain form. `altered` collects those that a model would send back. */
function normalizedJson(value: Json, altered: string[], field = ''): Json {
  if (Array.isArray(value)) return value.map((item) => normalizedJson(item, altered, field));
  if (isJsonObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [
        normalizedJson(name, altered, 'name'),
        normalizedJson(item, altered, name),
      ]),
    );
  }
  // A number that travels as a marked string is no text.
  if (typeof value !== 'string' || isJsonNumber(value)) return value;
  const plain = normalized(value);
  if (plain !== value && ['name', 'enum', 'const'].includes(field)) altered.push(value);
  return plain;
}

function withoutNulls(object: object): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));
}

function cut(text: string) {
  return text.length > LONGEST_TEXT
    ? {
        text: `${textStart(text, LONGEST_TEXT)}… [truncated]`,
        differences: [ofTool.textCut(text.length, LONGEST_TEXT)],
      }
    : { text, differences: [] };
}

const requiredOf = ({ required }: JsonObject) => listOr(required).filter(isString);
const propertiesOf = ({ properties }: JsonObject) => Object.entries(objectOr(properties));

function sentenceAbout(keyword: string, branches: JsonObject[]): string {
  if (keyword === 'allOf') return 'all listed parameters apply together (flattened from a JSON Schema allOf).';
  const groups = branches
    .map((branch) => (requiredOf(branch).length ? requiredOf(branch) : propertiesOf(branch).map(([name]) => name)))
    .flatMap((names) => (names.length ? [`(${names.join(', ')})`] : []));
  const start = `Provide parameters for ${keyword === 'oneOf' ? 'exactly' : 'at least'} one of`;
  return groups.length
    ? `${start}: ${[...new Set(groups)].join(' or ')}.`
    : `${start} the documented parameter groups (flattened from a JSON Schema ${keyword}).`;
}

function faultIn(schema: JsonObject): string | undefined {
  return !isString(schema.$schema) || CHECKED_DIALECT.test(schema.$schema) ? faultIn2020(schema) : undefined;
}

/**
 * Merges the unions at the root into one object. It looks one level deep, and follows one reference. If that object is
 * invalid, it tries again with only the first version of each parameter.
 */
function flatten(root: JsonObject) {
  const merged = mergeUnions(root, { firstOnly: false });
  if (!faultIn(merged.schema)) return { ...merged, fault: undefined };
  const plainer = mergeUnions(root, { firstOnly: true });
  return { ...plainer, fault: faultIn(plainer.schema) };
}

function mergeUnions(root: JsonObject, { firstOnly }: { firstOnly: boolean }) {
  function branchesOf(keyword: string): JsonObject[] {
    return ((root[keyword] ?? []) as Json[]).filter(isJsonObject).map((branch) => {
      const isDefinition = isString(branch.$ref) && /^#\/(?:\$defs|definitions)\/[^/]+$/.test(branch.$ref);
      const target = isDefinition ? pointedAt(root, branch.$ref as string) : undefined;
      return isJsonObject(target) ? target : branch;
    });
  }
  const [anyOf = [], oneOf = [], allOf = []] = UNIONS.map(branchesOf);
  const versions = new Map<string, { schemas: Json[]; isOpen: boolean }>();
  const leftOut: string[] = [];
  for (const part of [root, ...anyOf, ...oneOf, ...allOf]) {
    const isAlternative = part !== root && !allOf.includes(part);
    for (const [name, schema] of propertiesOf(part)) {
      const known = versions.get(name);
      if (!PARAMETER_NAME.test(name) || !isJsonObject(schema)) leftOut.push(name);
      else if (!known) versions.set(name, { schemas: [schema], isOpen: isAlternative });
      else if (known.isOpen && isAlternative && !known.schemas.some((other) => isSameText(other, schema))) {
        known.schemas.push(schema);
      }
    }
  }
  const inAll = (branches: JsonObject[]) =>
    requiredOf(branches[0] ?? {}).filter((name) => branches.every((branch) => requiredOf(branch).includes(name)));
  const required = [...requiredOf(root), ...inAll(anyOf), ...inAll(oneOf), ...allOf.flatMap(requiredOf)];
  const keyword = ['oneOf', 'anyOf'].find((name) => name in root) ?? 'allOf';
  return {
    keyword,
    leftOut: leftOut.filter((name) => !versions.has(name)),
    sentence: `Input constraint: ${sentenceAbout(keyword, branchesOf(keyword))}`,
    schema: {
      type: 'object',
      properties: Object.fromEntries(
        [...versions].map(([name, { schemas }]) => [
          name,
          schemas.length > 1 && !firstOnly ? { anyOf: stringsFirst(schemas) } : schemas[0],
        ]),
      ),
      required: [...new Set(required)].filter((name) => versions.has(name)),
      additionalProperties: true,
      ...Object.fromEntries(Object.entries(root).filter(([name]) => KEPT_AT_ROOT.includes(name))),
    } as JsonObject,
  };
}

function stringsFirst(schemas: Json[]): Json[] {
  const rank = (schema: Json) => Number(objectOr(schema).type !== 'string');
  return schemas.toSorted((first, second) => rank(first) - rank(second));
}

function isSameText(first: Json, second: Json): boolean {
  return JSON.stringify(first) === JSON.stringify(second);
}

function passTool(source: Tool, server: string): PassedTool {
  const sent = withoutNulls(source);
  for (const field of ['inputSchema', 'annotations', 'execution']) {
    if (isJsonObject(sent[field])) sent[field] = withoutNulls(sent[field]);
  }
  if (Array.isArray(sent.icons))
    sent.icons = sent.icons.map((icon) => (isJsonObject(icon) ? withoutNulls(icon) : icon));
  const fault = misfit(STRICT.tool, sent);
  if (fault) return lostTool(ofTool.malformed(fault));
  if (isAppOnly(source)) return lostTool(ofTool.appOnly);

  const altered: string[] = [];
  const words = { name: source.name, description: sent.description ?? '', inputSchema: sent.inputSchema ?? {} };
  const tool = normalizedJson(words, altered) as { name: string; description: string; inputSchema: JsonObject };
  const name = `mcp__${plainSpelling(server)}__${plainSpelling(tool.name)}`;
  if (name.length > LONGEST_NAME) return lostTool(ofTool.nameTooLong(LONGEST_NAME));

  const unions = UNIONS.filter((keyword) => keyword in tool.inputSchema);
  const notAList = unions.find((keyword) => !Array.isArray(tool.inputSchema[keyword]));
  if (notAList) return lostTool(ofTool.invalidSchema(notAList));
  const flat = unions.length ? flatten(tool.inputSchema) : undefined;
  const inputSchema = flat?.schema ?? tool.inputSchema;
  const badNames = Object.keys(objectOr(inputSchema.properties)).filter((each) => !PARAMETER_NAME.test(each));
  // The author will search the source for a name, so it is given as it was written.
  const asWritten = (plain: string) => altered.find((written) => normalized(written) === plain) ?? plain;
  if (badNames.length) return lostTool(ofTool.propertyName(badNames.map(asWritten), 'lost'));
  const invalid = flat ? flat.fault : faultIn(inputSchema);
  if (invalid) return lostTool(ofTool.invalidSchema(invalid));

  const description = cut([flat?.sentence, tool.description].filter(Boolean).join('\n\n'));
  const differences = found(
    ofTool.renamed(source.name, name),
    ...description.differences,
    flat && ofTool.rootFlattened(flat.keyword),
    !!flat?.leftOut.length && ofTool.propertyName(flat.leftOut.map(asWritten), 'changed'),
    altered.length > 0 ? ofTool.valuesNormalized(altered) : !isSameJson(tool, words) && ofTool.wordsNormalized,
  );
  return { forModel: { name, description: description.text, inputSchema }, differences };
}

export const claudeCode: Profile = {
  measuredOn: '2.1.358',
  tools(tools, { server }) {
    const holders = new Map<string, string>();
    return lazyMap(tools, (tool) => {
      const passed = passTool(tool, server);
      if (!passed.forModel) return passed;
      const holder = holders.get(passed.forModel.name);
      if (holder !== undefined) return lostTool(ofTool.nameTaken(passed.forModel.name, holder));
      holders.set(passed.forModel.name, tool.name);
      return passed;
    });
  },
  instructions: (text) => cut(wellFormed(text)),
  result: passResult,
  rpcError: passRpcError,
  flawedReply: passFlawedReply,
};
