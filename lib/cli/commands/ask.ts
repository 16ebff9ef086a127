import { resolve } from 'node:path';
import { chatTools } from '../../agent/chats/inspection';
import { runReport } from '../../agent/chats/run-report';
import { policyFor } from '../../agent/permissions/policy';
import { OWN_TOOL_NAMES, READ_RESOURCE } from '../../agent/tools/own-tools';
import { parseRule, type RuleList } from '../../agent/tools/rules';
import type { ServerSpec } from '../../config/launch/server-spec';
import { PRESETS_FOLDER, type Preset } from '../../contract/chat/chat';
import { type ChatEvent, noUsage } from '../../contract/chat/events';
import type { ChatSettings, PermissionChoice } from '../../contract/chat/settings';
import { errorInfo, PlugboardError } from '../../contract/errors';
import { OFFLINE_MODEL } from '../../contract/models/model';
import { takenOutWords } from '../../contract/taken-out';
import { verbatim } from '../../contract/text';
import { messages } from '../../mcp/messages';
import { unlessAborted } from '../../mcp/waiting';
import { type AgentWorkspace, withAgent } from '../../workspace/agent-workspace';
import { type CommandContext, type CommonOptions, note, type Outcome, UsageError } from '../command';
import { showStderr } from '../connect';

interface AskOptions {
  preset?: string;
  allowedTools?: string[];
  disallowedTools?: string[];
  systemPrompt?: string;
  maxIterations?: number;
  model?: string;
  saveTest?: string;
}

/** The project's preset goes before the person's own of that name, so that a script does the same for everyone. */
function presetNamed(presets: Preset[], name: string): Preset {
  const preset = presets.findLast((each) => each.name === name);
  if (preset?.problem) throw new PlugboardError('bad_request', preset.problem);
  if (preset) return preset;
  const names = [...new Set(presets.map((each) => each.name))].join(', ');
  const hint = names ? `The presets are: ${names}.` : `Save one in the page, or write ${PRESETS_FOLDER}/${name}.yaml.`;
  throw new PlugboardError('not_found', verbatim(`There is no preset named ${name}. ${hint}`));
}

type Layers = [defaults: ChatSettings] | [defaults: ChatSettings, preset: ChatSettings];

/** What the defaults or the preset switch off stays off, but only the command line allows a tool. */
function settingsFor(options: AskOptions & CommonOptions, layers: Layers): ChatSettings {
  const [defaults, base = defaults] = layers;
  return {
    ...base,
    // Nobody is there to end a pause.
    stepping: defaults.stepping,
    actAs: options.as,
    allowedTools: options.allowedTools ?? [],
    disallowedTools: [...layers, options].flatMap(({ disallowedTools = [] }) => disallowedTools),
    permissions: layers.flatMap(({ permissions }) => permissions.filter(({ permission }) => permission === 'off')),
    systemPrompt: options.systemPrompt ?? base.systemPrompt,
    maxRounds: options.maxIterations ?? base.maxRounds,
    model: options.model ?? base.model ?? defaults.model,
  };
}

/** A server may be off but for some of its tools. Those stay on, if the command line allows them. */
function exceptionsIn({ agent }: AgentWorkspace, settings: ChatSettings, layers: ChatSettings[]): PermissionChoice[] {
  const byRules = policyFor(agent.context, { ...settings, permissions: [] });
  const policies = layers.map((layer) => policyFor(agent.context, layer));
  return layers
    .flatMap(({ permissions }) => permissions)
    .flatMap(({ server, tool: name }) => {
      const tool = name === undefined ? undefined : byRules.findTool(server, name);
      if (!tool || byRules.ofTool(tool).source !== 'allowedTools') return [];
      const isOff = policies.some((policy) => policy.ofTool(tool).permission === 'off');
      return isOff ? [] : { server, tool: name, permission: 'allow' as const };
    });
}

function serversNamed(rule: string, specs: ServerSpec[], list: RuleList): string[] | undefined {
  const servers = specs.map(({ name }) => ({ name, tools: [] }));
  return parseRule(rule, servers, list)?.servers.map(({ name }) => name);
}

/** The servers that the run can use. A rule that names none needs them all, if only to suggest what it meant. */
function neededServers(specs: ServerSpec[], { allowedTools, pinnedResources }: ChatSettings): string[] {
  const allowed = allowedTools
    .filter((rule) => rule === READ_RESOURCE || !OWN_TOOL_NAMES.includes(rule))
    .flatMap((rule) => serversNamed(rule, specs, 'allowedTools') ?? specs.map(({ name }) => name));
  return [...allowed, ...pinnedResources.map(({ server }) => server)];
}

/** Gives the servers that were left alone: one that the run cannot use must not hold it up. */
async function connect(
  { config, hub, models }: AgentWorkspace,
  settings: ChatSettings,
  signal: AbortSignal,
): Promise<ServerSpec[]> {
  config.assertReadable();
  const specs = config.specs();
  if (specs.some(({ state }) => state === 'untrusted')) {
    throw new PlugboardError('forbidden', messages.untrusted);
  }
  const needed = neededServers(specs, settings);
  hub.sync(specs.filter(({ name }) => needed.includes(name)));
  // The provider is asked about its model while the servers start. The run reports any failure.
  setImmediate(() => models.resolve(settings.model ?? undefined).catch(() => {}));
  // After Ctrl-C the run is stopped as soon as it starts, and reported as any other.
  await unlessAborted(Promise.all(hub.connections().map((each) => each.listed())), signal).catch(() => {});
  return specs.filter(({ name }) => !needed.includes(name));
}

async function warnings(
  { agent, hub, models }: AgentWorkspace,
  settings: ChatSettings,
  unused: ServerSpec[],
): Promise<string[]> {
  const { problems, servers } = await chatTools(agent, { settings });
  return [
    ...models.warnings().map((text) => text.en),
    ...((settings.model ?? models.defaultReference()) === OFFLINE_MODEL
      ? ['The offline model is answering. It is rule-based, not an LLM.']
      : []),
    ...hub.connections().flatMap((each) => {
      const { name, error } = each.summary();
      return error ? [`${name} is not connected: ${error}`] : [];
    }),
    ...servers.flatMap(({ tools }) =>
      tools.flatMap(({ name, visibility, permission, why }) =>
        visibility === 'lost' && permission === 'allow' ? `${name}: ${why?.en}` : [],
      ),
    ),
    ...problems
      .filter(({ rule, list }) => !serversNamed(rule, unused, list))
      .map(({ text, suggestions }) =>
        suggestions.length ? `${text.en} Did you mean ${suggestions.join(' or ')}?` : text.en,
      ),
    ...(unused.length && !settings.allowedTools.length
      ? ["No MCP tool is offered. Allow some, as in --allowed-tools 'mcp__SERVER__*'."]
      : []),
  ];
}

function progressLines(event: ChatEvent, showCalls: boolean): string[] {
  switch (event.type) {
    case 'notice':
      return [event.text.en];
    case 'retry':
      return [`Trying again. ${event.reason.en}`];
    case 'run_ended':
      return event.reason ? [event.reason.en] : [];
    case 'result': {
      const found = event.findings?.map(({ summary }) => summary.en) ?? [];
      return event.error && showCalls ? [event.error.en, ...found] : found;
    }
    case 'reply':
      return event.blocks.flatMap((block) => (showCalls && block.type === 'call' ? [`Calling ${block.name}`] : []));
    case 'message':
    case 'run_started':
    case 'round_started':
    case 'delta':
    case 'approval_asked':
    case 'approval':
    case 'call_started':
    case 'progress':
    case 'paused':
    case 'resumed':
    case 'forked':
    case 'compacted':
    case 'dropped':
      return [];
  }
}

/** Gives the lines that tell what was written. */
async function saveAsTest(workspace: AgentWorkspace, chatId: string, file: string): Promise<string[]> {
  const [{ recordingOfChat }, { saveTest }] = await Promise.all([
    import('../../checks/tests/recordings'),
    import('../../checks/tests/record'),
  ]);
  // A snapshot is taken of a fresh process, which may need the port or the lock that this one holds.
  await Promise.all(workspace.hub.connections().map((connection) => connection.stop()));
  const recording = await recordingOfChat(workspace.agent, chatId);
  const { takenOut, snapshots, notes } = await saveTest(workspace, recording, () => resolve(file));
  return [
    ...snapshots.map((snapshot) => `Also wrote ${snapshot}, which "plugboard check" compares the server with.`),
    ...[...notes, ...(takenOut.length > 0 ? [takenOutWords(takenOut)] : [])].map(({ en }) => en),
  ];
}

export async function run(context: CommandContext<AskOptions>): Promise<Outcome> {
  const { options, signal } = context;
  const [text = ''] = context.operands;
  if (!text.trim()) throw new UsageError('The text to ask is empty.');
  const workspace = withAgent(context.workspace);
  const { agent, secrets } = workspace;
  const { chats, preferences } = agent.context;
  const say = (line: string) => note(context, `plugboard: ${line}`);
  workspace.hub.onOutcome = (server, outcome) => showStderr(context, server, outcome);
  try {
    if (options.saveTest) (await import('../../checks/tests/test-files')).assertFree(resolve(options.saveTest));
    const preset = options.preset === undefined ? undefined : presetNamed(await preferences.presets(), options.preset);
    const layers: Layers = preset ? [preferences.defaults(), preset.settings] : [preferences.defaults()];
    const settings = settingsFor(options, layers);
    const wanted = preset?.wantedTools ?? preset?.settings.allowedTools ?? [];
    if (preset && !options.allowedTools) {
      const meant = wanted.length > 0 ? ` This one is meant for --allowed-tools with: ${wanted.join(',')}` : '';
      say(`A preset allows no tool by itself.${meant}`);
    }
    const unused = await connect(workspace, settings, signal);
    settings.permissions.push(...exceptionsIn(workspace, settings, layers));
    for (const line of await warnings(workspace, settings, unused)) say(line);
    const { id } = agent.create(settings);
    let seen = 0;
    chats.events.subscribe(() => {
      for (const event of chats.events.after(id, seen)) {
        seen = event.seq;
        for (const line of progressLines(event, !options.json)) say(line);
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
      try {
        for (const line of await saveAsTest(workspace, id, options.saveTest)) say(line);
      } catch (error) {
        say(errorInfo(error).message);
        failed = true;
      }
    }
    const json = { ...report, error: report.error && secrets.maskForTerminal(report.error) };
    return { json, text: () => report.text, failed };
  } catch (thrown) {
    // A script reads the same shape whether or not the run began.
    const error = secrets.maskForTerminal(errorInfo(thrown).message);
    say(error);
    return { json: { status: 'error', text: '', toolCalls: [], usage: noUsage, error }, text: () => '', failed: true };
  } finally {
    await agent.close();
  }
}
