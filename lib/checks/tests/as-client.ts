import type { Tool } from '@modelcontextprotocol/client';
import { callableTool, callFacts, clientOf } from '../../agent/profiles/offered-tools';
import { compareResult, type ServerAnswer } from '../../agent/profiles/profiles';
import { CLIENT_NAMES, type ComparedResult, inWords } from '../../contract/clients';
import { sentences } from '../../contract/text';
import type { JsonObject } from '../../contract/values/json';
import type { Connection } from '../../mcp/connection';
import type { Mismatch } from './expectations';

/** A tool's result in a test, with the texts that its step expects it to contain. */
export interface TestedResult {
  connection: Connection;
  call: { tool: Tool; arguments: JsonObject };
  answer: ServerAnswer;
  expected: string[];
}

export function textsNotPassed({ content, fate }: ComparedResult, expected: string[]): string[] {
  if (fate === 'whole') return [];
  const seen = content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
  return expected.filter((text) => !seen.includes(text) && !seen.includes(JSON.stringify(text).slice(1, -1)));
}

/**
 * What a step also has to pass when its connection acts as another client. It throws, before anything is called, if
 * that client loses the tool. Otherwise it gives the check of a result: the result must reach the model, and so must
 * each text that the step expects it to contain.
 */
export async function clientCheck(connection: Connection, name: string, args: JsonObject) {
  await connection.listed(['tools']);
  const tool = callableTool(connection, name);
  const client = CLIENT_NAMES[clientOf(connection)];
  return (answer: ServerAnswer, expected: string[]): Mismatch[] => {
    if (!tool) return [];
    const call = callFacts(connection, { tool, arguments: args });
    const passed = compareResult(clientOf(connection), answer, call);
    const { fate, differences } = passed;
    const why = differences.filter((each) => each.fate !== 'whole').map(inWords);
    if (fate === 'lost') {
      return [
        { summary: sentences([{ en: `${client.en} loses the result.`, zh: `${client.zh} 会丢失该结果。` }, ...why]) },
      ];
    }
    return textsNotPassed(passed, expected).map((text) => {
      const quoted = JSON.stringify(text);
      const missing = {
        en: `In ${client.en}, the model does not get ${quoted}.`,
        zh: `在 ${client.zh} 中，模型得不到 ${quoted}。`,
      };
      return { summary: sentences([missing, ...why]) };
    });
  };
}
