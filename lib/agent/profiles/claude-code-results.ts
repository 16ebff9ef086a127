import type { Difference, ResultPart } from '../../contract/clients';
import { isIgnoredByAll, type ReplyFlaw } from '../../contract/reply-flaw';
import {
  asText,
  isJsonObject,
  isSameJson,
  type JsonObject,
  objectOr,
  parseJson,
  withPlainNumbers,
} from '../../contract/values/json';
import { blocksOf, isDataBeyondText, isTextBeyondData, textsOf } from '../../mcp/calls/text-and-data';
import type { RpcError } from '../../mcp/json-rpc';
import { wellFormed, wellFormedJson } from '../content/model-content';
import { plainSpelling } from '../tools/names';
import { isImageType, readImage } from './bytes';
import { ofResult } from './differences';
import { checkAs2020 } from './output-schema';
import { type CallFacts, found, type PassedResult, SOME, textPart } from './profile';
import { misfit, STRICT } from './shapes';

const INVALID_RESPONSE =
  "The server's response is not a valid MCP response, so it was not read. The request may have run.";
const malformedResult = (server: string) => `MCP server "${server}" returned a malformed result ${SOME.words}`;

const LONGEST_INLINE = 50_000;
const LONGEST_PREVIEWED = 100_000;
const MOST_REQUESTED = 500_000;
const PREVIEW = 2000;
/** What an image and the note about it count for, in characters. */
const IMAGE_LENGTH = 6800;
const LONGEST_SIDE = 2000;
const LONGEST_ERROR = 11_024;
const ERROR_ENDS = 5000;

const lengthOf = (parts: ResultPart[]) =>
  parts.reduce((sum, part) => sum + (part.type === 'text' ? part.text.length : 0), 0);
const hasImage = (parts: ResultPart[]) => parts.some(({ type }) => type === 'media');

function image(data: string, differences: Difference[]): ResultPart[] {
  const info = readImage(data);
  if (!info) {
    differences.push(ofResult.blocksDropped(['image']));
    return [textPart(`[Image could not be processed: ${SOME.words}]`), textPart(`[Image source: ${SOME.file}]`)];
  }
  const isScaled = Math.max(info.width, info.height) > LONGEST_SIDE;
  if (isScaled) differences.push(ofResult.imageScaled(LONGEST_SIDE));
  const original = isScaled ? `, original ${info.width}x${info.height}, ${SOME.words}` : '';
  return [{ type: 'media', mimeType: info.mimeType, data }, textPart(`[Image: source: ${SOME.file}${original}]`)];
}

function link({ name, uri, description }: JsonObject): string {
  return `[Resource link: ${name}] ${uri}${description ? ` (${description})` : ''}`;
}

function convert(block: JsonObject, server: string, differences: Difference[]): ResultPart[] {
  if (block.type === 'text') return [textPart(String(block.text))];
  if (block.type === 'resource_link') return [textPart(link(block))];
  const { uri, text, blob, data = blob, mimeType } = block.type === 'resource' ? objectOr(block.resource) : block;
  const kind = block.type === 'audio' ? 'Audio' : 'Image';
  const origin = uri === undefined ? `[${kind} from ${server}] ` : `[Resource from ${server} at ${uri}] `;
  if (block.type === 'resource' && typeof text === 'string') return [textPart(origin + text)];
  // Bytes that are an image count as one, whatever type they are said to have.
  if (block.type !== 'audio' && (isImageType(mimeType) || readImage(String(data)))) {
    return [...(uri === undefined ? [] : [textPart(origin)]), ...image(String(data), differences)];
  }
  differences.push(ofResult.blocksDropped([String(mimeType ?? block.type)]));
  const facts = `${mimeType || 'unknown type'}, ${Buffer.byteLength(String(data), 'base64')} bytes`;
  return [textPart(`${origin}Binary content (${facts}) saved to ${SOME.file}`)];
}

function failure(text: string, ...differences: Difference[]): PassedResult {
  const isCut = text.length > LONGEST_ERROR;
  const gap = `\n\n... [${text.length - 2 * ERROR_ENDS} characters truncated] ...\n\n`;
  const kept = isCut ? text.slice(0, ERROR_ENDS) + gap + text.slice(-ERROR_ENDS) : text;
  return {
    content: [textPart(kept || 'Command failed with no output')],
    isError: true,
    differences: found(...differences, isCut && ofResult.cut(2 * ERROR_ENDS, 'characters')),
  };
}

/** Of a failure, the model gets the texts, the links and the images. */
function passFailure(result: JsonObject, server: string): PassedResult {
  const blocks = blocksOf(result);
  const lines = blocks.flatMap((block) =>
    block.type === 'resource_link' ? [link(block)] : block.type === 'text' ? [String(block.text)] : [],
  );
  const images = blocks.filter(
    ({ type, resource }) => type === 'image' || (objectOr(resource).blob && isImageType(objectOr(resource).mimeType)),
  );
  const others = blocks.filter(
    (block) => !['text', 'resource_link'].includes(`${block.type}`) && !images.includes(block),
  );
  const differences = found(
    others.length > 0 && ofResult.blocksDropped(others.map(({ type }) => String(type))),
    'structuredContent' in result && ofResult.dataDropped(isDataBeyondText(result) ? 'changed' : 'whole'),
  );
  const pictures = images.flatMap((block) => convert(block, server, differences));
  const failed = failure(lines.length ? lines.join('\n').trim() : 'Unknown error', ...differences);
  if (!hasImage(pictures)) return { ...failed, content: [...failed.content, ...pictures] };
  const content = [textPart('This tool call failed.\n'), ...failed.content, ...pictures];
  return { ...failed, content, isError: false };
}

/** A result with an image cannot go into a file, so its texts are cut. */
function cutAroundImages(parts: ResultPart[]): ResultPart[] {
  let room = LONGEST_PREVIEWED - IMAGE_LENGTH * parts.filter(({ type }) => type === 'media').length;
  const kept = parts.flatMap((part) => {
    if (part.type === 'media' || part.text.startsWith('[Image: source: ')) return [part];
    const before = room;
    room -= part.text.length;
    return before <= 0 ? [] : [room >= 0 ? part : textPart(part.text.slice(0, before) + SOME.words)];
  });
  return [...kept, textPart(`\n\n[OUTPUT TRUNCATED - exceeded 25000 token limit]${SOME.words}`)];
}

function withinLimits(parts: ResultPart[], { tool }: CallFacts, differences: Difference[]): ResultPart[] {
  const requested = objectOr(tool._meta)['anthropic/maxResultSizeChars'];
  const own = typeof requested === 'number' && requested > 0 ? Math.min(requested, MOST_REQUESTED) : undefined;
  const length = lengthOf(parts);
  if (hasImage(parts)) {
    if (length <= LONGEST_PREVIEWED) return parts;
    differences.push(ofResult.cut(LONGEST_PREVIEWED, 'characters'));
    return cutAroundImages(parts);
  }
  if (!own && length > LONGEST_PREVIEWED) {
    differences.push(ofResult.movedToFile(LONGEST_PREVIEWED, 0));
    const saved = `exceeds maximum allowed tokens. Output has been saved to ${SOME.file}\n${SOME.words}`;
    return [textPart(`Error: result (${SOME.number} characters${SOME.words}) ${saved}`)];
  }
  if (length <= (own ?? LONGEST_INLINE)) return parts;
  differences.push(ofResult.movedToFile(own ?? LONGEST_INLINE, PREVIEW));
  const [only] = parts;
  const whole = parts.length === 1 && only?.type === 'text' ? only.text : JSON.stringify(parts, null, 2);
  const lastBreak = whole.lastIndexOf('\n', PREVIEW - 1);
  const preview =
    whole.length > PREVIEW ? `${whole.slice(0, lastBreak > PREVIEW / 2 ? lastBreak : PREVIEW)}\n...` : whole;
  // Where the preview ends depends on the length of any path in it.
  const [start, ...afterPath] = preview.split(SOME.file);
  const known = afterPath.length > 0 ? start + SOME.words : start;
  const heading = `Output too large (${SOME.words}). Full output saved to: ${SOME.file}\n\nPreview (first 2KB):`;
  return [textPart(`<persisted-output>\n${heading}\n${known}\n</persisted-output>`)];
}

function faultOf(result: JsonObject, modern: boolean): string | undefined {
  if (modern && result.content === undefined) return 'content';
  if (!modern && 'structuredContent' in result && !isJsonObject(result.structuredContent)) return 'structuredContent';
  return misfit(STRICT.result, result);
}

function passWellFormed(result: JsonObject, call: CallFacts): PassedResult {
  const { server, tool, modern } = call;
  const { unreadable, fault: mismatch } = modern ? checkAs2020(tool, result) : {};
  if (unreadable) {
    return failure(
      `Tool '${tool.name}' has an invalid outputSchema: ${SOME.words}`,
      ofResult.outputSchemaRefused(unreadable),
    );
  }
  const fault = faultOf(result, modern);
  if (fault) return failure(malformedResult(server), ofResult.malformed(fault));
  if (mismatch && result.isError !== true) {
    const said =
      'structuredContent' in result
        ? `Structured content does not match the tool's output schema: ${SOME.words}`
        : `Tool ${tool.name} has an output schema but did not return structured content`;
    return failure(said, ofResult.outputMismatch(mismatch));
  }
  if (result.isError === true) return passFailure(result, server);

  const differences: Difference[] = [];
  const { structuredContent: data, toolResult } = result;
  const blocks = blocksOf(result).filter(({ type }) => data === undefined || type !== 'text');
  const parts = blocks.flatMap((block) => convert(block, server, differences));
  if (data !== undefined) {
    const json = JSON.stringify(withPlainNumbers(data));
    parts.push(textPart(json));
    if (textsOf(result).length) differences.push(ofResult.textDropped(!isTextBeyondData(result)));
    if (!isSameJson(parseJson(json), data)) differences.push(ofResult.numbersRounded);
  }
  const said = toolResult === undefined ? parts : [textPart(asText(toolResult))];
  const content = said.some((part) => part.type === 'media' || part.text.trim())
    ? withinLimits(said, call, differences)
    : [textPart(`(mcp__${plainSpelling(server)}__${plainSpelling(tool.name)} completed with no output)`)];
  return { content, isError: false, differences };
}

export const passResult = (result: JsonObject, call: CallFacts) => passWellFormed(wellFormedJson(result), call);

export function passFlawedReply(flaw: ReplyFlaw, { server, tool, modern }: CallFacts): PassedResult | undefined {
  if (flaw === 'errorCode' || flaw === 'resultBesideError' || (flaw === 'metaField' && modern)) return undefined;
  if (flaw === 'strayField' || isIgnoredByAll(flaw)) {
    const said = `MCP server "${server}" tool "${tool.name}" timed out after ${SOME.words}`;
    return failure(said, ofResult.replyIgnored(flaw));
  }
  return failure(flaw === 'metaField' ? malformedResult(server) : INVALID_RESPONSE, ofResult.replyRefused(flaw));
}

export function passRpcError({ message }: RpcError): PassedResult {
  return failure(wellFormed(message));
}
