import { callableTool, callFacts, clientOf } from '../../agent/profiles/offered-tools';
import { compareResult } from '../../agent/profiles/profiles';
import { CLIENT_NAMES, inWords } from '../../contract/clients';
import { sentences } from '../../contract/text';
import type { JsonObject } from '../../contract/values/json';
import type { Connection } from '../../mcp/connection';
import type { Mismatch } from './expectations';

/**
 * What a step also has to pass when its connection acts as another client. It throws, before anything is called, if
 * that client loses the tool. Otherwise it gives the check of a result: the result must reach the model, and so must
 * each text that the step expects it to contain.
 */
export async function clientCheck(connection: Connection, name: string, args: JsonObject) {
  await connection.listed(['tools']);
  const tool = callableTool(connection, name);
  const client = CLIENT_NAMES[clientOf(connection)];
  return (result: JsonObject, expected: string[]): Mismatch[] => {
    if (!tool) return [];
    const call = callFacts(connection, { tool, arguments: args });
    const { content, fate, differences } = compareResult(clientOf(connection), { result }, call);
    const why = differences.filter((each) => each.fate !== 'whole').map(inWords);
    if (fate === 'lost') {
      return [
        { summary: sentences([{ en: `${client.en} loses the result.`, zh: `${client.zh} 会丢失该结果。` }, ...why]) },
      ];
    }
    const seen = content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
    const isSeen = (text: string) => seen.includes(text) || seen.includes(JSON.stringify(text).slice(1, -1));
    return (fate === 'whole' ? [] : expected.filter((text) => !isSeen(text))).map((text) => {
      const quoted = JSON.stringify(text);
      const missing = {
        en: `In ${client.en}, the model does not get ${quoted}.`,
        zh: `在 ${client.zh} 中，模型得不到 ${quoted}。`,
      };
      return { summary: sentences([missing, ...why]) };
    });
  };
}
