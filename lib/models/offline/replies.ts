import type { Locale } from '../../contract/text';
import { backticksAround, codeSpan } from '../../contract/values/escape';
import { stringifyJson, tryParseJson } from '../../contract/values/json';
import { HAN } from '../words/words';
import type { Filling } from './filling';
import { messages } from './messages';
import type { Exchange } from './respond';
import { type Field, type OfferedTool, profileOf, type ToolProfile } from './tool-profile';

const LONGEST_RESULT = 2000;
const MOST_LISTED = 12;
const DENIAL = /^[^\n]{0,30}\b(?:person|user) (?:denied|declined)\b/i;
const MARKDOWN = /[\n`*_[\]<>#|\\~&]|^\s|^[-+]|^\d+[.)]/;

/** Somebody else's words, set so that none of them is read as Markdown. */
function quotation(text: string): string {
  const json = /^[[{]/.test(text) ? tryParseJson(text) : undefined;
  if (json === undefined && !MARKDOWN.test(text)) return `> ${text}`;
  const fence = backticksAround(text, 3);
  return json === undefined ? `${fence}\n${text}\n${fence}` : `${fence}json\n${stringifyJson(json, 2)}\n${fence}`;
}

/** Of a description in both languages, the first sentence in the person's. */
function firstSentence(description: string, language: Locale): string {
  const sentences = description.slice(0, 2000).split(/(?<=\.)\s+|(?<=。)\s*|\n+/);
  const sentence = sentences.find((candidate) => HAN.test(candidate) === (language === 'zh')) ?? sentences[0] ?? '';
  return [...sentence.trim()]
    .slice(0, 160)
    .join('')
    .replace(/[\\`*_[\]<>|~]/g, '\\$&');
}

export function report({ result }: Exchange, toolName: string, language: Locale): string {
  const tool = codeSpan(toolName);
  const parts = result.content.map((part) =>
    part.type === 'image' ? messages.image[language] : 'text' in part ? part.text : '',
  );
  const text = parts.join('\n').trim();
  if (!text) return messages.returnedNothing(tool)[language];
  const heading = !result.is_error ? messages.returned : DENIAL.test(text) ? messages.denied : messages.failed;
  if (text.length <= LONGEST_RESULT) return `${heading(tool)[language]}\n\n${quotation(text)}`;
  // The cut falls between words, since half of a secret would not be masked.
  const start = text.slice(0, LONGEST_RESULT);
  const shown = start.slice(0, Math.max(0, ...[...' \n,，。'].map((mark) => start.lastIndexOf(mark))));
  return [heading(tool)[language], quotation(`${shown}…`), messages.shortened[language]].join('\n\n');
}

function formHint({ kind, options }: Field) {
  if (kind === 'choice')
    return messages.oneOf(
      options
        .slice(0, 30)
        .map((option) => codeSpan(String(option)))
        .join(', '),
    );
  return { number: messages.aNumber, boolean: messages.yesOrNo, json: messages.someJson }[kind as string];
}

/** The sentence by which a later turn knows that it is an answer. */
export const question = (step: Filling, field: Field) => messages.ask(codeSpan(step.tool.name), codeSpan(field.name));

export function askFor(step: Filling, field: Field, language: Locale): string {
  const hints = [
    firstSentence(field.description, language),
    formHint(field)?.[language],
    field.list && messages.aList[language],
  ];
  return [question(step, field)[language], hints.filter(Boolean).join(' ')].filter(Boolean).join('\n\n');
}

function exampleOf({ name, fields }: ToolProfile, language: Locale): string {
  const assignments = fields.flatMap((field) => (field.required ? `${field.name}=…` : []));
  return codeSpan([language === 'zh' ? '使用' : 'Use', name, ...assignments].join(' '));
}

export function askWhetherMeant({ tool, unread }: Filling, language: Locale): string {
  return messages.didYouMean(unread.map(codeSpan).join(', '), codeSpan(tool.name), exampleOf(tool, language))[language];
}

export function help(tools: OfferedTool[], canSearch: boolean, language: Locale): string {
  const [first] = tools;
  const lines = tools.slice(0, MOST_LISTED).map(({ name, description }) => {
    const sentence = firstSentence(description, language);
    return `- ${codeSpan(name)}${sentence && `: ${sentence}`}`;
  });
  if (tools.length > MOST_LISTED) lines.push(`- ${messages.andMore(tools.length - MOST_LISTED)[language]}`);
  if (canSearch) lines.push(`- ${messages.hiddenTools[language]}`);
  if (!first) return messages.noMatch[language];
  return [
    messages.noMatch[language],
    messages.canCall[language],
    lines.join('\n'),
    messages.howToAsk(exampleOf(profileOf(first), language))[language],
  ].join('\n\n');
}
