import type { CommandContext, Outcome } from '../command';
import { callOptions, startServer } from '../connect';
import { contentText, listOf } from '../content-text';

export async function run(context: CommandContext): Promise<Outcome> {
  const [server = '', uri = ''] = context.operands;
  const result = await startServer(context, server).readResource(uri, callOptions(context));
  return { json: result, text: () => listOf(result.contents).map(contentText).join('\n') };
}
