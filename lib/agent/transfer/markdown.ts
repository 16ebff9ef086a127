import { fromMarkdown } from 'mdast-util-from-markdown';
import { totalInput } from '../../contract/chat/events';
import { takenOutWords } from '../../contract/taken-out';
import type { Locale, Text } from '../../contract/text';
import { backticksAround, codeSpan } from '../../contract/values/escape';
import { isJsonObject, type Json, type JsonObject, stringifyJson } from '../../contract/values/json';
import type { ChatHead, ChatPart, FileAttachment, FileCall } from './chat-file';
import { messages } from './messages';

/** Longer prose is not parsed, since some texts take a parser far more than linear time. */
const LONGEST_PROSE = 30_000;

type Node = ReturnType<typeof fromMarkdown> | ReturnType<typeof fromMarkdown>['children'][number];

const escaped = (text: string) => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');

/** Any text as a code block, which nothing in the text can close. */
export function fenced(text: string, language = 'text'): string {
  const fence = backticksAround(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Words for a heading, with no markup. */
function plainLine(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&#~]/g, '\\$&');
}

/** Where a viewer would run HTML, fetch an image, or link to something other than the web. */
function activeParts(node: Node): [start: number, end: number][] {
  const isActive =
    ['html', 'image', 'imageReference', 'definition'].includes(node.type) ||
    (node.type === 'link' && !/^https?:\/\//i.test(node.url));
  if (isActive) return [[node.position?.start.offset ?? 0, node.position?.end.offset ?? 0]];
  return 'children' in node ? node.children.flatMap(activeParts) : [];
}

/** A model's Markdown with its active parts turned into text. The quote ends whatever it leaves open. */
export function quoted(markdown: string): string {
  if (markdown.length > LONGEST_PROSE) return fenced(markdown);
  const quote = `> ${markdown.trimEnd().replace(/\r\n?|\n/g, '\n> ')}`;
  const parts = activeParts(fromMarkdown(quote));
  if (parts.length === 0) return quote;
  let [safe, copied] = ['', 0];
  for (const [start, end] of parts) {
    safe += quote.slice(copied, start) + quote.slice(start, end).split('\n> ').map(escaped).join('\n> ');
    copied = end;
  }
  safe += quote.slice(copied);
  return activeParts(fromMarkdown(safe)).length === 0 ? safe : fenced(markdown);
}

const json = (value: unknown) => fenced(stringifyJson(value, 2), 'json');

function contentBlock(block: Json): string {
  return isJsonObject(block) && block.type === 'text' && typeof block.text === 'string'
    ? fenced(block.text)
    : json(block);
}

function resultBlocks(result: JsonObject): string[] {
  const { content, ...rest } = result;
  if (!Array.isArray(content) || content.length === 0) return [json(result)];
  return [...content.map(contentBlock), ...(Object.keys(rest).length ? [json(rest)] : [])];
}

/** A chat for reading. What came from a server is always inside code, so that no viewer takes it for markup. */
export async function* chatMarkdown(
  { title, settings, takenOut }: ChatHead,
  parts: AsyncIterable<ChatPart>,
  locale: Locale,
): AsyncGenerator<string> {
  const label = (text: Text, detail?: string) => `**${text[locale]}**${detail ? ` ${detail}` : ''}`;

  const droppedNote = ({ dropped }: { dropped?: true }) => (dropped ? [`*${messages.dropped[locale]}*`] : []);

  function attachment(each: FileAttachment): string[] {
    const heading = label(messages.attachment, codeSpan('name' in each ? each.name : each.uri));
    return [heading, ...(each.kind === 'prompt' ? [json(each.messages)] : each.content.map(contentBlock))];
  }

  function call({ name, server, tool, editedArguments, editedResult, answer, ms, ...asked }: FileCall): string[] {
    return [
      `### ${messages.call[locale]} ${codeSpan(server === undefined ? name : `${server} / ${tool}`)}`,
      label(messages.arguments),
      json(asked.arguments),
      ...(editedArguments ? [label(messages.editedArguments), json(editedArguments)] : []),
      label(messages.result, `(${answer.outcome}${ms === undefined ? '' : `, ${ms} ms`})`),
      ...('result' in answer ? resultBlocks(answer.result) : [fenced(answer.error[locale])]),
      ...(editedResult ? [label(messages.editedResult), ...resultBlocks(editedResult)] : []),
      ...droppedNote(asked),
    ];
  }

  function blocksOf(entry: ChatPart): string[] {
    switch (entry.type) {
      case 'message':
        return [
          `## ${messages.you[locale]}`,
          ...(entry.text.trim() ? [quoted(entry.text)] : []),
          ...entry.attachments.flatMap(attachment),
          ...droppedNote(entry),
        ];
      case 'round':
        return [`## ${codeSpan(entry.model)}`];
      case 'text':
        return entry.text.trim() ? [quoted(entry.text)] : [];
      case 'thinking':
        return entry.text.trim() ? [label(messages.thinking), fenced(entry.text)] : [];
      case 'call':
        return call(entry);
      case 'notice':
        return [label(messages.notice), fenced(entry.text[locale])];
      case 'compacted':
        return [label(messages.summary), quoted(entry.summary), ...droppedNote(entry)];
      case 'run_ended': {
        const { status, usage, reason } = entry;
        const figures = messages.runEnded(status, totalInput(usage), usage.outputTokens);
        return [`*${figures[locale]}*`, ...(reason ? [fenced(reason[locale])] : [])];
      }
    }
  }

  const notes = takenOut.length > 0 ? [plainLine(takenOutWords(takenOut)[locale])] : [];
  const prompt = settings.systemPrompt.trim() ? [label(messages.systemPrompt), fenced(settings.systemPrompt)] : [];
  yield `${[`# ${plainLine(title)}`, ...notes, ...prompt].join('\n\n')}\n`;
  for await (const part of parts) for (const block of blocksOf(part)) yield `\n${block}\n`;
}
