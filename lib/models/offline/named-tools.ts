import type { Clause } from './tokens';
import type { OfferedTool } from './tool-profile';
import { headOf } from './wish';

const CALLING = /^(?:use|call|run|使用|调用|运行)$/;
const BY_MEANS_OF = /^(?:with|using|via|用)$/;
const AROUND_A_NAME = /^(?:please|use|call|run|the|tool|with|on|工具|请)$/;
const IDENTIFIER = /[_-]|[a-z][A-Z]/;

/** A dot cannot be part of the name under which a tool is offered. */
const asOffered = (text: string) => text.replaceAll('.', '_');

/** The tools that the clause calls by name. A name that is an ordinary word must follow "use" or the like. */
export function namedTools(clause: Clause, tools: OfferedTool[]): OfferedTool[] {
  const { message, tokens } = clause;
  const first = tokens.findIndex(({ stop }) => !stop);
  const words = headOf(clause).flatMap((token, at) => {
    const [word = ''] =
      /^[\w.-]*\w/.exec(message.slice(token.start + Number(token.kind === 'quoted'), token.end + 100)) ?? [];
    const framed = tokens[at - 1]?.lower === 'the' && tokens[at + 1]?.lower === 'tool';
    const before = tokens[at - (framed ? 2 : 1)]?.lower ?? '';
    const called = CALLING.test(before) || (IDENTIFIER.test(word) && (at <= first || BY_MEANS_OF.test(before)));
    // A tool named `hello` or `help` has no other word by which it could be found.
    return called || (at === 0 && token.stop) ? asOffered(word) : [];
  });
  const spoken = new Set(words);
  return tools.filter(({ name, definition }) => spoken.has(name) || spoken.has(definition.name));
}

/** The clause without "use NAME with". */
export function withoutName({ message, tokens }: Clause, tool: OfferedTool): Clause {
  const from = tokens[0]?.start ?? 0;
  const name = message.includes(tool.definition.name, from) ? tool.definition.name : tool.name;
  const start = asOffered(message).indexOf(name, from);
  const rest = tokens.filter((token, at) => {
    const introduces = token.kind === 'word' && token.end <= start && (tokens[at + 1]?.end ?? 0) > start;
    return !introduces && (token.end <= start || token.start >= start + name.length);
  });
  const firstKept = rest.findIndex(({ lower }) => !AROUND_A_NAME.test(lower));
  return { message, tokens: firstKept < 0 ? [] : rest.slice(firstKept) };
}
