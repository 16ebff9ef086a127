/** Whether a result's text and its structured content say the same. Most clients give their model only one of them. */
import {
  asText,
  isJsonObject,
  type Json,
  type JsonObject,
  listOr,
  objectOr,
  tryParseJson,
} from '../../contract/values/json';

/** Of anything longer, nothing is claimed. Clients cut such a result anyway. */
const MOST_COMPARED = 200_000;
/** Numbers and words. Chinese and Japanese put no space between words, so each of their characters counts as one. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\d+(?:\.\d+)?|(?:(?!\p{sc=Han})\p{L})+/gu;

export function blocksOf({ content }: JsonObject): JsonObject[] {
  return listOr(content).map(objectOr);
}

export function textsOf(result: JsonObject): string[] {
  return blocksOf(result).flatMap(({ type, text }) => (type === 'text' && typeof text === 'string' ? [text] : []));
}

/** The words in a value's strings and numbers, and in the names of its fields. Nothing if it is too large. */
function wordsOf(root: Json): { values: Set<string>; names: Set<string> } | undefined {
  const [values, names]: [string[], string[]] = [[], []];
  let room = MOST_COMPARED;
  function collect(value: Json): boolean {
    if (Array.isArray(value)) return value.every(collect);
    if (isJsonObject(value)) {
      return Object.keys(value).every((name) => names.push(name) && collect(value[name] ?? null));
    }
    const text = asText(value);
    values.push(text);
    room -= text.length + 1;
    return room >= 0;
  }
  if (!collect(root)) return undefined;
  const split = (texts: string[]) => new Set(texts.join(' ').toLowerCase().match(WORD)?.map(plainNumber));
  const spaced = names.map((name) => name.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));
  return { values: split(values), names: split([...names, ...spaced]) };
}

/** 2.50 and 2.5 are one word. */
function plainNumber(word: string): string {
  return /^\d+\.\d+$/.test(word) ? word.replace(/\.?0+$/, '') : word;
}

function wordsOnlyIn(one: Json, other: Json): string[] {
  const [said, known] = [wordsOf(one), wordsOf(other)];
  return said && known ? [...said.values].filter((word) => !known.values.has(word) && !known.names.has(word)) : [];
}

function readTexts(result: JsonObject): Json {
  return textsOf(result).map((text) => (text.length <= MOST_COMPARED ? tryParseJson(text) : undefined) ?? text);
}

/** Whether the text has a word that the structured content lacks. Whether that word matters, only its author knows. */
export function isTextBeyondData(result: JsonObject): boolean {
  return wordsOnlyIn(readTexts(result), result.structuredContent ?? '').length > 0;
}

/** Whether a value of the structured content is missing from the text. */
export function isDataBeyondText(result: JsonObject): boolean {
  const data = result.structuredContent ?? '';
  const isShort = textsOf(result).join('').length < MOST_COMPARED;
  return wordsOf(data) ? wordsOnlyIn(data, readTexts(result)).length > 0 : isShort;
}
