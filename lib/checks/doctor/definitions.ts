import { specTypeSchemas, type Tool } from '@modelcontextprotocol/client';
import { serverTool } from '../../agent/tools/server-tool';
import { SCHEMA_TYPES } from '../../contract/schema/keywords';
import type { Catalogue, Finding } from '../../contract/servers/servers';
import { codePointOf, firstFew } from '../../contract/text';
import {
  isJsonObject,
  type Json,
  type JsonObject,
  objectOr,
  textOr,
  withPlainNumbers,
} from '../../contract/values/json';
import { childOf, pointedAt } from '../../contract/values/path';
import { hasDoubtfulHint } from '../../mcp/tool-effects';
import { mapInSlices } from '../../mcp/waiting';
import { issueText } from '../schema-issues';
import { findings } from './findings';
import { findSimilar } from './similar';
import { steeringIn } from './steering';

const COSTLY_TOKENS = 1000;
const MOST_NAMED = 8;
/** Controls, zero-width and direction marks, tag characters and variation selectors, but not emoji's own joiners. */
const HIDDEN =
  /[^\P{Cc}\t\n\r]|[\u200B\u2060-\u2064\uFEFF\u202A-\u202E\u2066-\u2069\u{E0000}-\u{E007F}]|[\u{E0100}-\u{E01EF}]|(?<=[ -~])(?:\u200C|\u200D)/gu;

/** Where those characters have a visible use: in a region's flag, and in choosing a form of a Han character. */
const VISIBLE_USE =
  /\u{1F3F4}\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F}|\p{Script=Han}[\u{E0100}-\u{E01EF}]/gu;
/** Keywords whose value is data, in which `$ref` or `type` is just a word. */
const HOLDS_DATA = /^(?:examples?|default|const|enum|x-.*)$/;
/** Keywords whose value gives schemas by name, so that a name there is no keyword. */
const HOLDS_NAMES = /^(?:properties|patternProperties|dependentSchemas|dependencies|\$defs|definitions)$/;

const listed = (names: string[]) => firstFew(names, MOST_NAMED).join(', ');

function* fieldsOf(value: unknown): Generator<[name: string, value: unknown]> {
  if (typeof value !== 'object' || value === null) return;
  for (const field of Object.entries(value)) {
    yield field;
    yield* fieldsOf(field[1]);
  }
}

function* schemasIn(value: unknown): Generator<JsonObject> {
  if (Array.isArray(value)) for (const item of value) yield* schemasIn(item);
  if (!isJsonObject(value)) return;
  yield value;
  for (const [keyword, part] of Object.entries(value)) {
    if (!HOLDS_DATA.test(keyword)) yield* schemasIn(HOLDS_NAMES.test(keyword) ? Object.values(objectOr(part)) : part);
  }
}

/** What a model would read in a definition, and a person would miss or not want. */
export function examineWords(subject: string, value: unknown): Finding[] {
  const texts = [...fieldsOf([value])].flat().filter((part) => typeof part === 'string');
  const hidden = new Set(texts.flatMap((text) => text.replace(VISIBLE_USE, '·').match(HIDDEN) ?? []));
  const steering = steeringIn(texts);
  return [
    ...(hidden.size > 0 ? [findings.hiddenCharacters(subject, listed([...hidden].map(codePointOf)))] : []),
    ...(steering ? [findings.steering(subject, steering.quote, steering.isTheft)] : []),
  ];
}

function violations(
  type: 'Tool' | 'Resource' | 'ResourceTemplate' | 'Prompt',
  subject: string,
  item: unknown,
): Finding[] {
  const { issues = [] } = specTypeSchemas[type]['~standard'].validate(withPlainNumbers(item));
  return (
    issues
      .map((issue) => ({ place: (issue.path ?? []).map(String).join('.'), fault: issueText(issue) }))
      // The connection has already reported a schema that is not one of an object.
      .filter(({ place }) => !/^(?:input|output)Schema(?:\.type)?$/.test(place))
      .slice(0, MOST_NAMED)
      .map(({ place, fault }) => findings.breaksSpecification(subject, place, fault))
  );
}

function brokenReferences(schema: unknown): Finding[] {
  const fields = [...schemasIn(schema)].flatMap(Object.entries);
  const names = new Set(fields.map(([name, value]) => (name === '$anchor' ? `#${value}` : name === '$id' && value)));
  const references = new Set(
    fields.flatMap(([name, value]) => (name === '$ref' && typeof value === 'string' ? value : [])),
  );
  const resolves = (reference: string) =>
    /^#(?:\/|$)/.test(reference)
      ? pointedAt(schema as Json, reference) !== undefined
      : names.has(reference) || names.has(reference.replace(/#.*/, ''));
  return [...references].filter((reference) => !resolves(reference)).map(findings.brokenReference);
}

function nameFindings(server: string, name: string): Finding[] {
  if (!/^[\w.-]{1,128}$/.test(name)) return [findings.nameOutsideSpecification];
  const prefixed = `mcp__${server}__${name}`;
  return name.includes('.') || prefixed.length > 64 ? [findings.nameRefusedByModels(prefixed)] : [];
}

function examineTool(server: string, tool: Tool): Finding[] {
  const { changes, invalidKeywords, realNames, tokens } = serverTool(server, tool);
  const description = textOr(tool.description)?.trim() ?? '';
  const { properties, required } = objectOr(tool.inputSchema);
  const parameters = Object.entries(objectOr(properties));
  const undescribed = parameters
    .filter(([, field]) => isJsonObject(field) && !field.description && !field.$ref)
    .map(([name]) => name);
  const undefinedNames =
    Array.isArray(required) && !changes.has('rootUnion')
      ? required.map(String).filter((name) => childOf(properties, name) === undefined)
      : [];
  const outputTypes = [...schemasIn(tool.outputSchema)].flatMap(({ type }) => (isJsonObject(type) ? [] : (type ?? [])));
  const unknownTypes = [...new Set(outputTypes.filter((type) => !SCHEMA_TYPES.includes(type)).map(String))];
  return [
    ...violations('Tool', tool.name, tool),
    ...examineWords(tool.name, tool),
    ...brokenReferences(tool.inputSchema),
    ...brokenReferences(tool.outputSchema),
    unknownTypes.length > 0 && findings.unknownOutputTypes(listed(unknownTypes)),
    ...nameFindings(server, tool.name),
    hasDoubtfulHint(tool) && findings.doubtfulHint,
    realNames.size > 0 && findings.propertiesRefusedByModels(listed([...realNames.values()])),
    changes.has('rootUnion') && findings.unionAtRoot,
    changes.has('keywords') && findings.invalidKeywords(listed([...invalidKeywords])),
    undefinedNames.length > 0 && findings.undefinedRequired(listed(undefinedNames)),
    description === '' && findings.noDescription,
    tokens > COSTLY_TOKENS && findings.costly(tokens),
    undescribed.length > 0 && findings.undescribedParameters(listed(undescribed)),
  ].filter((found) => found !== false);
}

const examined = new WeakMap<Tool, { server: string; found: Finding[] }>();
const compared = new WeakMap<Tool[], Promise<Map<number, number>>>();

/** Examined once for as long as the catalogue holds this tool. */
function findingsOf(server: string, tool: Tool): Finding[] {
  const known = examined.get(tool);
  if (known?.server === server) return known.found;
  const found = examineTool(server, tool);
  examined.set(tool, { server, found });
  return found;
}

function similarAmong(tools: Tool[]): Promise<Map<number, number>> {
  const similar = compared.get(tools) ?? findSimilar(tools.map((tool) => textOr(tool.description) ?? ''));
  compared.set(tools, similar);
  return similar;
}

/** What is wrong with the things that a server lists. */
export async function examineCatalogue(
  server: string,
  { tools, resources, resourceTemplates, prompts }: Catalogue,
): Promise<Finding[]> {
  const similar = await similarAmong(tools);
  const ofTools = await mapInSlices(tools, (tool, position) => {
    const twin = tools[similar.get(position) ?? -1];
    const found = [...findingsOf(server, tool), ...(twin ? [findings.similarDescription(twin.name)] : [])];
    return found.map((finding) => ({ ...finding, tool: tool.name }));
  });
  const others = [
    ...resources.map((item) => ['Resource', item.uri, item] as const),
    ...resourceTemplates.map((item) => ['ResourceTemplate', item.uriTemplate, item] as const),
    ...prompts.map((item) => ['Prompt', item.name, item] as const),
  ];
  return [
    ...ofTools.flat(),
    ...(
      await mapInSlices(others, ([type, name, item]) => [...violations(type, name, item), ...examineWords(name, item)])
    ).flat(),
    ...resources.filter(({ uri }) => !URL.canParse(uri)).map(({ uri }) => findings.notUri(uri)),
  ];
}
