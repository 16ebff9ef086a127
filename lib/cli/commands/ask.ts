import { resolve } from 'node:path';
import { chatTools } from '../../agent/inspection';
import { runReport } from '../../agent/run-report';
import type { ChatEvent } from '../../contract/chat-events';
import type { ChatSettings } from '../../contract/chat-settings';
import { errorInfo, PlugboardError } from '../../contract/errors';
import { OFFLINE_MODEL } from '../../contract/model';
import { messages } from '../../mcp/messages';
import { unlessAborted } from '../../mcp/waiting';
import { type AgentWorkspace, withAgent } from '../../workspace/agent-workspace';
import { type CommandContext, type Outcome, UsageError } from '../command';
import { plainText } from '../terminal';

interface AskOptions {
  allowedTools?: string[];
  disallowedTools?: string[];
  systemPrompt?: string;
  maxIterations?: number;
  model?: string;
  saveTest?: string;
}

/** What the page has switched off stays off, but only the command line allows a tool. */
function settingsFor(options: AskOptions, defaults: ChatSettings): Partial<ChatSettings> {
  return {
    allowedTools: options.allowedTools ?? [],
    disallowedTools: [...defaults.disallowedTools, ...(options.disallowedTools ?? [])],
    permissions: defaults.permissions.filter(({ permission }) => permission === 'off'),
    systemPrompt: options.systemPrompt ?? defaults.systemPrompt,
    maxRounds: options.maxIterations ?? defaults.maxRounds,
    model: options.model ?? defaults.model,
  };
}

async function connect({ config, configFile, hub }: AgentWorkspace, signal: AbortSignal): Promise<void> {
  config.assertReadable();
  const specs = config.specs();
  // With --config, only the project's custom tools can be untrusted, and the run goes on without them.
  if (!configFile && specs.some(({ state }) => state === 'untrusted')) {
    throw new PlugboardError('forbidden', messages.untrusted);
  }
  hub.sync(specs);
  // After Ctrl-C the run is stopped as soon as it starts, and reported as any other.
  await unlessAborted(Promise.all(hub.connections().map((each) => each.listed())), signal).catch(() => {});
}

async function warnings({ agent, hub, models }: AgentWorkspace, settings: Partial<ChatSettings>): Promise<string[]> {
  const { problems, servers } = await chatTools(agent, { settings });
  const hasTools = servers.some(({ tools }) => tools.length > 0);
  return [
    ...models.warnings().map((text) => text.en),
    ...((settings.model ?? models.defaultReference()) === OFFLINE_MODEL
      ? ['The offline model is answering. It is rule-based, not an LLM.']
      : []),
    ...hub.connections().flatMap((each) => {
      const { name, error } = each.summary();
      return error ? [`${name} is not connected: ${error}`] : [];
    }),
    ...problems.map(({ text, suggestions }) =>
      suggestions.length ? `${text.en} Did you mean ${suggestions.join(' or ')}?` : text.en,
    ),
    ...(hasTools && !settings.allowedTools?.length
      ? ["No MCP tool is offered. Allow some, as in --allowed-tools 'mcp__SERVER__*'."]
      : []),
  ];
}

function progressLines(event: ChatEvent, showCalls: boolean): string[] {
  if (event.type === 'notice') return [event.text.en];
  if (event.type === 'retry') return [`Trying again. ${event.reason.en}`];
  if (event.type === 'run_ended') return event.reason ? [event.reason.en] : [];
  if (event.type === 'result' && showCalls) return event.error ? [event.error.en] : [];
  if (event.type !== 'reply' || !showCalls) return [];
  return event.blocks.flatMap((block) => (block.type === 'call' ? [`Calling ${block.name}`] : []));
}

async function saveTest(workspace: AgentWorkspace, chatId: string, file: string): Promise<void> {
  const [{ recordingOfChat }, { recordTest }, { writeTestText }] = await Promise.all([
    import('../../checks/tests/from-chat'),
    import('../../checks/tests/record'),
    import('../../checks/tests/test-files'),
  ]);
  writeTestText(resolve(file), recordTest(workspace, recordingOfChat(workspace.agent, chatId)));
}

export async function run(context: CommandContext<AskOptions>): Promise<Outcome> {
  const { options, signal } = context;
  const [text = ''] = context.operands;
  if (!text.trim()) throw new UsageError('The text to ask is empty.');
  const workspace = withAgent(context.workspace);
  const { agent, masker } = workspace;
  const { chats, preferences } = agent.context;
  const note = (line: string) => process.stderr.write(`plugboard: ${plainText(masker.maskText(line))}\n`);
  try {
    const settings = settingsFor(options, preferences.defaults());
    await connect(workspace, signal);
    for (const line of await warnings(workspace, settings)) note(line);
    const { id } = agent.create(settings);
    let seen = 0;
    chats.events.subscribe(() => {
      for (const event of chats.events.after(id, seen)) {
        seen = event.seq;
        for (const line of progressLines(event, !options.json)) note(line);
      }
    });
    await agent.send(id, { text, attachments: [] });
    if (signal.aborted) agent.stop(id);
    signal.addEventListener('abort', () => agent.stop(id));
    await agent.ended(id);
    const report = runReport(agent.context, id);
    let failed = report.status !== 'done';
    if (options.saveTest && !failed) {
      // The answer is printed even if it makes no test.
      await saveTest(workspace, id, options.saveTest).catch((error) => {
        note(errorInfo(error).message);
        failed = true;
      });
    }
    const json = { ...report, error: report.error && masker.maskText(report.error) };
    return { json, text: () => report.text, failed };
  } finally {
    await agent.close();
  }
}
