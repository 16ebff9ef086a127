import type { Tool } from '@modelcontextprotocol/client';
import type { Difference, ResultPart } from '../../contract/clients';
import {
  isJsonObject,
  isSameJson,
  type Json,
  type JsonObject,
  mapValues,
  objectOr,
  tryParseJson,
  withPlainNumbers,
} from '../../contract/values/json';
import { blocksOf, isDataBeyondText, textsOf } from '../../mcp/calls/text-and-data';
import { isAppOnly } from '../tools/server-tool';
import { withinBytes } from './bytes';
import { ofResult, ofTool } from './differences';
import { checkAsDraft7 } from './output-schema';
import {
  type CallFacts,
  found,
  type ListFacts,
  lazyMap,
  lostTool,
  type PassedResult,
  type PassedTool,
  type Profile,
  SOME,
  textPart,
} from './profile';
import { misfit, picked, STRICT } from './shapes';

const LONGEST_NAME = 63;
const NAME_ENDS = 30;
const OWN_PARAMETER = 'wait_for_previous';
const KEPT_START = 8000;
const KEPT_END = 32_000;
const RESULT_BYTES = 65_536;
/** The notes that come with a cut hold a path, and count towards the limit. */
const NOTES_BYTES = 500;

function nameFor(server: string, tool: string): string {
  const joined = `${server}_${tool}`;
  const name = (joined.startsWith('mcp_') ? joined : `mcp_${joined}`).replace(/[^\w.:-]/g, '_');
  return name.length > LONGEST_NAME ? `${name.slice(0, NAME_ENDS)}...${name.slice(-NAME_ENDS)}` : name;
}

/** Wherever `type` is a pair with "null", also in values that are not schemas. */
function withNullable(value: Json): Json {
  if (Array.isArray(value)) return value.map(withNullable);
  if (!isJsonObject(value)) return value;
  const copy = mapValues(value, withNullable);
  const { type } = copy;
  if (!Array.isArray(type) || type.length !== 2 || !type.includes('null')) return copy;
  return { ...copy, type: type.find((name) => name !== 'null') ?? 'null', nullable: true };
}

/** Gemini CLI speaks only the older protocol, in which both schemas are objects whose properties are objects. */
function faultOf(tool: Tool): string | undefined {
  const isOlderSchema = (schema: unknown) =>
    STRICT.isObjectSchema(schema as Json) &&
    Object.values(objectOr(objectOr(schema).properties)).every((part) => typeof part === 'object' && part !== null);
  const schemas = (['inputSchema', 'outputSchema'] as const).filter((field) => tool[field] !== undefined);
  return misfit(STRICT.tool, tool) ?? schemas.find((field) => !isOlderSchema(tool[field]));
}

const needsTasks = (tool: Tool) => objectOr(objectOr(tool).execution).taskSupport === 'required';

function passTools(tools: Tool[], { server, onLaterPages = new Set() }: ListFacts): Iterable<PassedTool> {
  const read = tools.filter((tool) => !onLaterPages.has(tool.name));
  for (const tool of read) {
    const fault = faultOf(tool);
    if (fault) return lazyMap(tools, () => lostTool(ofTool.listRefused(String(tool.name), fault)));
  }
  const holders = new Map(read.map((tool) => [nameFor(server, tool.name), tool]));
  return lazyMap(tools, (tool) => {
    if (onLaterPages.has(tool.name)) return lostTool(ofTool.laterPage(onLaterPages.size));
    const name = nameFor(server, tool.name);
    const holder = holders.get(name) ?? tool;
    if (holder !== tool) return lostTool(ofTool.nameTaken(name, holder.name));
    const schema = withNullable(tool.inputSchema as JsonObject) as JsonObject;
    const properties = objectOr(schema.properties);
    const added = {
      type: 'boolean',
      description: `Set to true to wait for all previously requested tools${SOME.words}`,
    };
    const inputSchema = { ...schema, properties: { ...properties, [OWN_PARAMETER]: added } };
    const differences = found(
      ofTool.renamed(tool.name, name),
      needsTasks(tool) && ofTool.needsTasks,
      isAppOnly(tool) && ofTool.appOnlyShown,
      (OWN_PARAMETER in properties ? ofTool.parameterReplaced : ofTool.parameterAdded)(OWN_PARAMETER),
      !isSameJson(schema, tool.inputSchema) && ofTool.schemaRespelled,
    );
    return { forModel: { name, description: tool.description ?? '', inputSchema }, differences };
  });
}

/** A failure reaches the model as the JSON of the whole response, however long. */
function failure(response: Json, { tool: { name }, arguments: args }: CallFacts, ...differences: Difference[]) {
  const [call, answer] = [{ name, args }, [{ functionResponse: { name, response } }]].map((part) =>
    JSON.stringify(withPlainNumbers(part)),
  );
  const text = `MCP tool '${name}' reported tool error for function call: ${call} with response: ${answer}`;
  return { content: [textPart(text)], isError: true, differences };
}

const thrown = (message: string) => ({ error: { message, isError: true } });

function fenced(text: Json): ResultPart {
  const inside = String(text).replaceAll('</untrusted_context>', '&lt;/untrusted_context&gt;');
  return textPart(`<untrusted_context>\n${inside}\n</untrusted_context>`);
}

function convert(block: JsonObject, tool: string): ResultPart[] {
  const media = (kind: string, mimeType: Json | undefined, data: Json | undefined): ResultPart[] => [
    textPart(`[Tool '${tool}' provided the following ${kind} with mime-type: ${mimeType}]`),
    { type: 'media', mimeType: String(mimeType), data: String(data) },
  ];
  if (block.type === 'text') return [fenced(block.text ?? '')];
  if (block.type === 'resource_link') return [textPart(`Resource Link: ${block.title || block.name} at ${block.uri}`)];
  if (block.type !== 'resource') return media(`${block.type} data`, block.mimeType, block.data);
  const { text, blob, mimeType } = objectOr(block.resource);
  if (text) return [fenced(text)];
  return blob ? media('embedded resource', mimeType || 'application/octet-stream', blob) : [];
}

/** A result that is one text loses its middle. Any result then loses what is over the limit in bytes. */
function withinLimits(whole: string, isOneText: boolean, differences: Difference[]): string {
  let text = whole;
  const omitted = whole.length - KEPT_START - KEPT_END;
  if (isOneText && omitted > 0) {
    const heading = `Output too large. Showing first 8,000 and last 32,000 characters. For full output see: ${SOME.file}`;
    const gap = `... [${omitted.toLocaleString('en')} characters omitted] ...`;
    text = `${heading}\n${whole.slice(0, KEPT_START)}\n\n${gap}\n\n${whole.slice(-KEPT_END)}`;
  }
  if (Buffer.byteLength(text) > RESULT_BYTES) {
    differences.push(ofResult.cut(RESULT_BYTES, 'bytes'));
    const note = `\n... [Tool output truncated to conserve memory${SOME.words}`;
    return withinBytes(text, RESULT_BYTES - NOTES_BYTES) + SOME.words + note;
  }
  if (text !== whole) differences.push(ofResult.cut(KEPT_START + KEPT_END, 'characters'));
  return text;
}

function losesLinkDescription(result: JsonObject, passed: string): boolean {
  const described = blocksOf(result).filter(({ type, description }) => type === 'resource_link' && description);
  // A longer text is cut, which is a change already, and searching it for each link would take long.
  return (
    described.length > 0 &&
    passed.length <= RESULT_BYTES &&
    described.some(({ description }) => !passed.includes(String(description)))
  );
}

function passContent(result: JsonObject, tool: string): PassedResult {
  const parts = blocksOf(result).flatMap((block) => convert(block, tool));
  const media = parts.filter((part) => part.type === 'media');
  const stripped = media.filter(({ mimeType }) => /^(?:audio|video)\//.test(mimeType));
  const kinds = [...new Set(stripped.map(({ mimeType }) => mimeType))];
  const lines = [
    ...(kinds.length
      ? [`[SYSTEM: Binary content (${kinds.join(', ')}) stripped from response due to protocol limitations.]`]
      : []),
    ...parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])),
  ];
  const fateOfData = !isDataBeyondText(result) ? 'whole' : parts.length ? 'changed' : 'lost';
  const whole = lines.join('\n');
  const differences = found(
    result.structuredContent !== undefined && ofResult.dataDropped(fateOfData),
    losesLinkDescription(result, whole) && ofResult.linkDescriptionDropped,
    kinds.length > 0 && ofResult.blocksDropped(kinds),
  );
  const text = withinLimits(whole || '{}', parts.length === 1, differences);
  return {
    content: [textPart(text), ...media.filter((part) => !stripped.includes(part))],
    isError: false,
    differences,
  };
}

/** A result without structured content gets it from its first block, if that is JSON. */
function withParsedText(result: JsonObject): JsonObject {
  const parsed = blocksOf(result)[0]?.type === 'text' ? tryParseJson(textsOf(result)[0] ?? '') : undefined;
  return !result.structuredContent && parsed !== undefined ? { ...result, structuredContent: parsed } : result;
}

export const geminiCli: Profile = {
  measuredOn: '0.72.0',
  tools: passTools,
  instructions: (text) => ({ text, differences: [] }),
  result(sent, call) {
    const { tool } = call;
    if (needsTasks(tool)) {
      const said = `MCP error -32600: Tool "${tool.name}" requires task-based execution. ${SOME.words}`;
      return failure(thrown(said), call, { ...ofTool.needsTasks, fate: 'lost' });
    }
    const result = withParsedText(sent);
    const hasBadData = 'structuredContent' in result && !isJsonObject(result.structuredContent);
    if (hasBadData && result !== sent) return failure(thrown(SOME.words), call, ofResult.textNotAnObject);
    const fault = hasBadData ? 'structuredContent' : misfit(STRICT.result, result);
    if (fault) return failure(thrown(SOME.words), call, ofResult.malformed(fault));
    const mismatch = checkAsDraft7(tool, result).fault;
    if (mismatch) {
      const said =
        'structuredContent' in result
          ? `MCP error -32602: Structured content does not match the tool's output schema: ${SOME.words}`
          : `MCP error -32600: Tool ${tool.name} has an output schema but did not return structured content`;
      return failure(thrown(said), call, ofResult.outputMismatch(mismatch));
    }
    if (result.isError !== true) return passContent(sent, tool.name);
    const isBinary = ({ data, resource }: JsonObject) => (data ?? objectOr(resource).blob) !== undefined;
    const read = { ...picked(STRICT.result, result), ...result, content: blocksOf(result).map(STRICT.knownFields) };
    return failure(read, call, ...found(blocksOf(result).some(isBinary) && ofResult.binaryAsText));
  },
  flawedReply: (flaw, call) =>
    failure(thrown('MCP error -32001: Request timed out'), call, ofResult.replyIgnored(flaw)),
  rpcError: ({ code, message }, call) => failure(thrown(`MCP error ${code}: ${message}`), call),
};
