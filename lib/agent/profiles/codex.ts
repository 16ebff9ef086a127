/** Codex with a model that calls tools as functions. docs/clients.md says how its code mode differs. */

import { createHash } from 'node:crypto';
import type { Tool } from '@modelcontextprotocol/client';
import type { Difference, ResultPart } from '../../contract/clients';
import { sentences } from '../../contract/text';
import {
  isJsonObject,
  type Json,
  type JsonObject,
  nestsDeeper,
  objectOr,
  stringifyJson,
} from '../../contract/values/json';
import { blocksOf, isTextBeyondData, textsOf } from '../../mcp/calls/text-and-data';
import { wellFormedJson } from '../content/model-content';
import { isAppOnly } from '../tools/server-tool';
import { readImage, withinBytes } from './bytes';
import { codexSchema } from './codex-schema';
import { ofResult, ofTool } from './differences';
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
import { LENIENT, misfit } from './shapes';

const LONGEST_NAME = 128;
const DIGEST_LENGTH = 12;
/** A deeper message is never read, and Codex waits for the list until it gives up. */
const DEEPEST_TOOL = 124;
const RESULT_BYTES = 12_000;
const BYTES_PER_TOKEN = 4;
const HEADING = `Wall time: ${SOME.number} seconds\nOutput:`;
const HEADING_BYTES = 'Wall time: 0.0000 seconds\nOutput:'.length;
const LONGEST_SIDE = 2048;
/** Of 32 by 32 pixels. */
const MOST_PATCHES = 2500;

const TOOL = { ...LENIENT.tool, outputSchema: (value: Json | undefined) => isJsonObject(value ?? {}) };

/** Codex cannot parse a message that holds a lone surrogate, and goes on waiting for another. */
const hasHalfCharacter = (value: unknown) => wellFormedJson(value) !== value;

const spelled = (name: string) => name.replace(/\W/gu, '_') || '_';

/** The namespace and the name, joined. A name that is too long or not the only one of its spelling gets a digest. */
function nameFor(server: string, tool: string, isShared: boolean): string {
  const prefix = `mcp__${spelled(server)}__`;
  const plain = prefix + spelled(tool);
  if (!isShared && plain.length <= LONGEST_NAME) return plain;
  const digest = createHash('sha1').update([server, server, '', tool, tool].join('\0')).digest('hex');
  return `${plain.slice(0, LONGEST_NAME - DIGEST_LENGTH - 1)}_${digest.slice(0, DIGEST_LENGTH)}`;
}

function passTools(tools: Tool[], { server, instructions = '' }: ListFacts): Iterable<PassedTool> {
  if (hasHalfCharacter(instructions)) return lazyMap(tools, () => lostTool(ofTool.halfCharacter()));
  for (const tool of tools) {
    if (hasHalfCharacter(tool)) return lazyMap(tools, () => lostTool(ofTool.halfCharacter(String(tool.name))));
    const fault = nestsDeeper(tool, DEEPEST_TOOL) ? 'inputSchema' : misfit(TOOL, tool);
    if (fault) return lazyMap(tools, () => lostTool(ofTool.listRefused(String(tool.name), fault)));
  }
  const bySpelling = new Map<string, Map<string, Tool>>();
  for (const tool of tools) {
    const alike = bySpelling.get(spelled(tool.name)) ?? new Map();
    bySpelling.set(spelled(tool.name), alike.has(tool.name) ? alike : alike.set(tool.name, tool));
  }
  return lazyMap(tools, (tool) => {
    const alike = bySpelling.get(spelled(tool.name));
    const name = nameFor(server, tool.name, alike?.size !== 1);
    if (alike?.get(tool.name) !== tool) return lostTool(ofTool.nameTaken(name, tool.name));
    if (isAppOnly(tool)) return lostTool(ofTool.appOnly);
    const { schema: inputSchema, differences } = codexSchema(tool.inputSchema as JsonObject);
    if (!inputSchema) return { differences };
    const forModel = { name, description: tool.description ?? '', inputSchema };
    return { forModel, differences: found(ofTool.renamed(tool.name, name), ...differences) };
  });
}

/** Codex holds a priority as a 32-bit float, and writes the fewest digits that tell it apart, with 1 as 1.0. */
function asFloat(value: number): string {
  const single = Math.fround(value);
  const candidates = Array.from({ length: 9 }, (_, index) => Number(single.toPrecision(index + 1)));
  return String(candidates.find((each) => Math.fround(each) === single)).replace(/^-?\d+$/, '$&.0');
}

/** The annotations are the last of a block's known fields, so no other text can be taken for their priority. */
function withFloatPriority(known: JsonObject): string {
  const [json, { priority }] = [stringifyJson(known), objectOr(known.annotations)];
  if (typeof priority !== 'number') return json;
  const at = json.lastIndexOf('"priority":') + '"priority":'.length;
  return json.slice(0, at) + asFloat(priority) + json.slice(at + String(priority).length);
}

function convert(block: JsonObject, differences: Difference[]): ResultPart[] {
  const { type } = block;
  if (type === 'text') return block.text ? [textPart(String(block.text))] : [];
  if (type === 'resource' || type === 'resource_link') {
    const known = LENIENT.knownFields(block);
    if ('blob' in objectOr(known.resource)) differences.push(ofResult.binaryAsText);
    return [textPart(withFloatPriority(known))];
  }
  const data = String(block.data).replace(/^data:[^,]*,/, '');
  const isDecoded = data.length % 4 === 0 && !/[^A-Za-z\d+/=]/.test(data);
  const info = type === 'image' ? readImage(data) : undefined;
  if (!info || !isDecoded) {
    differences.push(info ? ofResult.looseBase64 : ofResult.blocksDropped([String(block.mimeType)]));
    const audio = '<audio content omitted because you do not support audio input>';
    return [textPart(type === 'audio' ? audio : 'image content omitted because it could not be processed')];
  }
  const patches = Math.ceil(info.width / 32) * Math.ceil(info.height / 32);
  if (Math.max(info.width, info.height) > LONGEST_SIDE || patches > MOST_PATCHES) {
    differences.push(ofResult.imageScaled(LONGEST_SIDE));
  }
  return [{ type: 'media', mimeType: info.mimeType, data }];
}

function withoutMiddle(text: string, startBytes: number, endBytes: number): string {
  return `${withinBytes(text, startBytes)}…${SOME.number} tokens truncated…${withinBytes(text, -endBytes)}`;
}

/** The texts share one allowance, in whole tokens. The one that exceeds it loses its middle, and later ones go. */
function withinAllowance(parts: ResultPart[], differences: Difference[]): ResultPart[] {
  const rounded = (bytes: number) => Math.ceil(bytes / BYTES_PER_TOKEN) * BYTES_PER_TOKEN;
  let room = RESULT_BYTES - rounded(HEADING_BYTES);
  const kept = parts.flatMap((part) => {
    if (part.type === 'media') return [part];
    const before = room;
    room -= rounded(Buffer.byteLength(part.text));
    if (before <= 0) return [];
    return [room >= 0 ? part : textPart(withoutMiddle(part.text, before / 2, before / 2))];
  });
  if (room < 0) differences.push(ofResult.cut(RESULT_BYTES, 'bytes'));
  const omitted = kept.length < parts.length ? [textPart(`[omitted ${SOME.number} text items ...]`)] : [];
  return [textPart(HEADING), ...kept, ...omitted];
}

function passData(result: JsonObject, differences: Difference[]): ResultPart[] {
  const others = blocksOf(result).flatMap(({ type }) => (type === 'text' ? [] : [String(type)]));
  const json = stringifyJson(result.structuredContent);
  const before = HEADING_BYTES + 1;
  const isCut = before + Buffer.byteLength(json) > RESULT_BYTES;
  differences.push(
    ...found(
      textsOf(result).length > 0 && ofResult.textDropped(!isTextBeyondData(result)),
      others.length > 0 && ofResult.blocksDropped(others),
      isCut && ofResult.cut(RESULT_BYTES, 'bytes'),
    ),
  );
  return [textPart(`${HEADING}\n${isCut ? withoutMiddle(json, RESULT_BYTES / 2 - before, RESULT_BYTES / 2) : json}`)];
}

function failure(cause: string, { server, tool }: CallFacts, ...differences: Difference[]): PassedResult {
  const text = `tool call error: tool call failed for \`${server}/${tool.name}\`\n\nCaused by:\n    ${cause}`;
  return { content: withinAllowance([textPart(text)], differences), isError: false, differences };
}

const timedOut = (call: CallFacts, why: Difference) =>
  failure(`timed out awaiting tools/call after ${SOME.words}`, call, why);

function faultOf(result: JsonObject): string | undefined {
  const isEmpty = Object.keys(LENIENT.result).every((name) => (result[name] ?? null) === null);
  return isEmpty ? 'content' : misfit(LENIENT.result, result);
}

const CODE_MODE = {
  en: "In code mode, which Codex uses with OpenAI's current models, the model's script gets the whole result and can print about 40 kB of it.",
  zh: 'Codex 对 OpenAI 的现行模型使用代码模式：模型编写的脚本会得到完整结果，并可输出其中约 40 kB。',
};

function withCodeModeNote(difference: Difference): Difference {
  return difference.fate === 'whole'
    ? difference
    : { ...difference, message: sentences([difference.message, CODE_MODE]) };
}

export const codex: Profile = {
  measuredOn: '0.177.4',
  tools: passTools,
  instructions: (text) =>
    hasHalfCharacter(text) ? { text: '', differences: [ofTool.halfCharacter()] } : { text, differences: [] },
  result(result, call) {
    if (hasHalfCharacter(result)) return timedOut(call, ofResult.halfCharacter);
    const fault = faultOf(result);
    if (fault) return failure('Unexpected response type', call, ofResult.malformed(fault));
    const differences = found(result.isError === true && ofResult.errorUnmarked);
    const content =
      (result.structuredContent ?? null) === null
        ? withinAllowance(
            blocksOf(result).flatMap((block) => convert(block, differences)),
            differences,
          )
        : passData(result, differences);
    return { content, isError: false, differences: differences.map(withCodeModeNote) };
  },
  flawedReply(flaw, call) {
    if (flaw === 'nullMeta' || flaw === 'metaField' || flaw === 'strayField') return undefined;
    return flaw === 'metaType' || flaw === 'resultType'
      ? failure('Unexpected response type', call, ofResult.replyRefused(flaw))
      : timedOut(call, ofResult.replyIgnored(flaw));
  },
  rpcError(error, call) {
    if (hasHalfCharacter(error)) return timedOut(call, ofResult.halfCharacter);
    const { code, message, data } = error;
    return failure(`Mcp error: ${code}: ${message}${data === undefined ? '' : `(${stringifyJson(data)})`}`, call);
  },
};
