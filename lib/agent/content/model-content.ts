import type { ResultPart } from '../../contract/clients';
import type { ImageBlock, TextBlock } from '../../contract/models/model';
import { estimateTokens } from '../../contract/models/tokens';
import {
  isJsonObject,
  isSameJson,
  type Json,
  type JsonObject,
  objectOr,
  stringifyJson,
  tryParseJson,
} from '../../contract/values/json';
import { shorten, textStart, wholeWords } from '../../contract/values/shorten';
import { IMAGE_LIMITS, imageBlock, inspectImage, isText } from './files';

/** The longest start of the text that is estimated to fit. */
export function startWithin(text: string, tokens: number): string {
  let start = textStart(text, Math.max(0, tokens * 4));
  for (let size = estimateTokens(start); start && size > tokens; size = estimateTokens(start)) {
    start = textStart(start, Math.floor((start.length * tokens) / size));
  }
  return wholeWords(text, start.length);
}

/** Model APIs refuse JSON that holds a lone surrogate. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\uFFFD');
}

/** The same for every string and key of a JSON value. */
export function wellFormedJson<Value>(value: Value): Value {
  const json = JSON.stringify(value);
  // `JSON.stringify` escapes only the surrogates that are alone.
  const mended = json.replace(/\\(?:\\|ud[89a-f]..)/g, (escaped) => (escaped.length > 2 ? '\uFFFD' : escaped));
  return mended === json ? value : JSON.parse(mended);
}

export type Content = TextBlock | ImageBlock;

/** APIs scale a large image down to about this. */
const IMAGE_TOKENS = 1600;
/** Of a longer text, only this much is counted, and the rest is taken to be like it. */
const COUNTED_CHARACTERS = 400_000;

export const textBlock = (text: string): TextBlock => ({ type: 'text', text: wellFormed(text) });

function details(fields: unknown[]): string {
  return fields.filter((field) => typeof field === 'string' && field).join(', ');
}

function binary(data: unknown, label: string, mimeType: unknown): Content {
  const bytes = Buffer.from(typeof data === 'string' ? data.replace(/^data:[^,]*,/, '') : '', 'base64');
  const image = imageBlock(bytes);
  if (image) return image;
  if (label !== 'Audio' && bytes.length > 0 && isText(bytes)) return { type: 'text', text: bytes.toString() };
  const info = inspectImage(bytes);
  const facts = details([mimeType, info && `${info.width}×${info.height} px`, `${bytes.length} bytes`]);
  const limits = info || label === 'Image' ? ` Images are limited to ${IMAGE_LIMITS}.` : '';
  return { type: 'text', text: `[${label} (${facts}) that cannot be passed to you. The user has it.${limits}]` };
}

function resource(contents: JsonObject): Content[] {
  const heading = `[Resource: ${shorten(details([contents.uri, contents.mimeType]), 500)}]`;
  if (typeof contents.text === 'string') return [{ type: 'text', text: `${heading}\n${contents.text}` }];
  return [{ type: 'text', text: heading }, binary(contents.blob, 'Binary data', contents.mimeType)];
}

function convert(item: unknown): Content[] {
  if (!isJsonObject(item)) return [{ type: 'text', text: typeof item === 'string' ? item : stringifyJson(item) }];
  if (item.type === 'text' && typeof item.text === 'string') return [{ type: 'text', text: item.text }];
  if (item.type === 'image') return [binary(item.data, 'Image', item.mimeType)];
  if (item.type === 'audio') return [binary(item.data, 'Audio', item.mimeType)];
  if (item.type === 'resource' && isJsonObject(item.resource)) return resource(item.resource);
  if (item.type !== 'resource_link') return [{ type: 'text', text: stringifyJson(item) }];
  return [
    { type: 'text', text: `[Resource link: ${details([item.uri, item.name, item.mimeType, item.description])}]` },
  ];
}

/** MCP content, however malformed, as text and images. Pass it through `withinTokens` before it goes to a model. */
export function contentForModel(content: unknown): Content[] {
  return [content ?? []]
    .flat()
    .flatMap(convert)
    .filter((block) => block.type !== 'text' || /\S/.test(block.text));
}

/** Whether a text, or the list of all texts, already holds the structured content or its only field. */
function isRepeated(data: Json, blocks: Content[]): boolean {
  const texts = blocks.flatMap((block) => (block.type === 'text' ? [block.text] : []));
  if (texts.length === 0) return false;
  const fields = isJsonObject(data) ? Object.values(data) : [];
  const forms = fields.length === 1 ? [data, ...fields] : [data];
  const holds = (values: Json[]) => [...values, values].some((value) => forms.some((form) => isSameJson(value, form)));
  return holds(texts) || holds(texts.map((text) => tryParseJson(text) ?? text));
}

/** The same for a tool's result. It is never empty. */
export function resultForModel(result: unknown): Content[] {
  const { content, structuredContent, isError: _, _meta, resultType: __, ...rest } = objectOr(result);
  const blocks = contentForModel(content);
  const data = structuredContent ?? (content === undefined && Object.keys(rest).length ? rest : undefined);
  if (data !== undefined && !isRepeated(data, blocks)) blocks.push({ type: 'text', text: stringifyJson(data) });
  return blocks.length ? blocks : [textBlock('(The tool returned no content.)')];
}

/** What a client's profile passes on, as a model API takes it. */
export function partsForModel(parts: ResultPart[]): Content[] {
  const blocks = parts.map((part) => (part.type === 'text' ? part : binary(part.data, 'Binary data', part.mimeType)));
  return blocks.filter((block) => block.type !== 'text' || /\S/.test(block.text));
}

export function contentTokens(block: Content): number {
  if (block.type === 'image') return IMAGE_TOKENS;
  const scale = Math.max(1, block.text.length / COUNTED_CHARACTERS);
  return Math.ceil(estimateTokens(block.text.slice(0, COUNTED_CHARACTERS)) * scale);
}

export function tokensIn(blocks: Content[]): number {
  return blocks.reduce((sum, block) => sum + contentTokens(block), 0);
}

export interface Capped {
  content: Content[];
  cut?: { tokens: number; keptTokens: number };
}

/** As much as fits, and then a note that says what is missing. */
export function withinTokens(blocks: Content[], limit: number): Capped {
  const content: Content[] = [];
  let tokens = 0;
  for (const block of blocks) {
    const room = limit - tokens;
    tokens += contentTokens(block);
    if (block.type === 'image') {
      if (tokens <= limit) content.push(block);
    } else if (room > 0) {
      const text = tokens <= limit ? block.text : startWithin(block.text, room);
      if (/\S/.test(text)) content.push(textBlock(text));
    }
  }
  if (tokens <= limit) return { content };
  const note = `[Output truncated: this is about ${limit} of ${tokens} tokens. The user has the whole. If you need the rest, ask for a smaller part.]`;
  return { content: [...content, textBlock(note)], cut: { tokens, keptTokens: limit } };
}
