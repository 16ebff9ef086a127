import type { Agent } from '../../../agent/agent';
import { deleteChat } from '../../../agent/chats/chat-log';
import { runReport } from '../../../agent/chats/run-report';
import { DISCARDED_REPLIES } from '../../../agent/loop/reply';
import { messages as agentMessages } from '../../../agent/messages';
import { insistsOnApproval, policyFor, policyServer, whyOff } from '../../../agent/permissions/policy';
import { callableTool } from '../../../agent/profiles/offered-tools';
import { ruleProblems } from '../../../agent/tools/rule-problems';
import type { ProjectConfig } from '../../../config/project-config';
import { variableReader } from '../../../config/variables/taken-out';
import { totalTokens } from '../../../contract/chat/events';
import { foldEvents } from '../../../contract/chat/timeline';
import { PlugboardError } from '../../../contract/errors';
import type { LiveReport, LiveRun, LiveSetup } from '../../../contract/live-tests';
import { OFFLINE_MODEL } from '../../../contract/models/model';
import type { Text } from '../../../contract/text';
import type { Json } from '../../../contract/values/json';
import type { Hub } from '../../../mcp/hub';
import { messages as serverMessages } from '../../../mcp/messages';
import { unlessAborted } from '../../../mcp/waiting';
import { Redaction } from '../../../secrets/redaction';
import { reportedFailure } from '../expectations';
import { messages as testMessages } from '../messages';
import { referenceFiller } from '../references';
import type { SavedTest } from '../test-format';
import { messages } from './messages';
import { allowPolicy, Referee } from './referee';
import { resultsOf, type Series } from './results';
import { redescriber } from './variants';

export interface LiveOptions extends LiveSetup {
  agent: Agent;
  config: ProjectConfig;
  signal: AbortSignal;
  /** The test's file. Each run's chat is kept in this group, outside the list of chats. Without it, none is kept. */
  chatGroup?: string;
  /** Called when a run starts, with its chat, and when it has ended. */
  onProgress?(report: LiveReport, chatId?: string): void;
}

/** What the model is sent, with the variables filled in. Throws for any reference that could never be filled in. */
function scriptOf(test: SavedTest, variable: (name: string) => string) {
  const { prompt = [], systemPrompt = '', live } = test;
  if (prompt.length === 0) throw new PlugboardError('bad_request', messages.noPrompt);
  const steps = test.steps.filter((step) => step.prompt === undefined);
  const saved = new Set(steps.flatMap(({ save }) => Object.keys(save ?? {})));
  referenceFiller(variable, (name) => {
    if (!saved.has(name)) throw new PlugboardError('bad_request', testMessages.unknownValue(name));
    return name;
  })([steps.map((step) => [step.arguments, step.resource, step.answers]), live?.answer?.contains] as Json);
  const fillIn = referenceFiller(variable, (name) => `\${${name}}`);
  return { prompts: prompt.map((text) => String(fillIn(text))), systemPrompt: String(fillIn(systemPrompt)) };
}

/** Throws, before any token is spent, if no model could pass. */
function assertPassable({ agent: { context }, variants }: LiveOptions, test: SavedTest, hub: Hub): void {
  const policy = policyFor({ ...context, hub }, context.preferences.defaults());
  const reached = new Set<string>();
  for (const { server, tool: name, prompt } of test.steps) {
    if (prompt !== undefined) continue;
    const connection = hub.connection(server);
    connection.assertConnected();
    const tool = name !== undefined && callableTool(connection, name) && policy.findTool(server, name);
    // An earlier call may bring a tool into the list.
    if (name !== undefined && !tool && !reached.has(server))
      throw new PlugboardError('not_found', testMessages.toolGone(server, name));
    reached.add(server);
    if (!tool) continue;
    const verdict = policy.ofTool(tool);
    const why = verdict.permission === 'off' ? whyOff(verdict) : insistsOnApproval(tool) && agentMessages.needsPerson;
    if (why) throw new PlugboardError('forbidden', messages.notForModel(tool.source.name, why));
  }

  const servers = hub.connections().map((each) => ({ ...policyServer(each), connected: each.status === 'connected' }));
  const [idle] = ruleProblems(allowPolicy(test, servers), servers);
  if (idle) throw new PlugboardError('bad_request', messages.inAllow(idle.text, idle.suggestions));
  for (const { name, descriptions } of variants) {
    const unknown = descriptions.find(({ server, tool }) => !policy.findTool(server, tool));
    if (unknown) throw new PlugboardError('not_found', messages.nothingToDescribe(name, unknown.server, unknown.tool));
  }
}

function notesOn({ models }: LiveOptions, { steps }: SavedTest, hub: Hub): Text[] {
  const prompts = steps.flatMap(({ prompt }) => prompt ?? []);
  const away = hub.connections().filter(({ status }) => status !== 'connected' && status !== 'disabled');
  return [
    ...(models.includes(OFFLINE_MODEL) ? [messages.offline] : []),
    ...(prompts.length > 0 ? [messages.promptSteps(prompts.join(', '))] : []),
    ...away.map((each) =>
      messages.serverAway(each.name, each.summary().diagnosis?.summary ?? serverMessages.untrusted),
    ),
  ];
}

/** Reads a run's chat. `error` is a failure of the model's API, which says nothing about the model's choices. */
function judged({ agent }: LiveOptions, referee: Referee, chatId: string): Omit<LiveRun, 'ms'> | { error: Text } {
  const { chats, store, secrets } = agent.context;
  const entries = foldEvents(chats.events.after(chatId, 0));
  const endings = entries.filter((entry) => entry.type === 'run_ended');
  const { status = 'stopped', reason = messages.unfinished } = endings.at(-1) ?? {};
  if (status === 'stopped' || status === 'interrupted') throw new PlugboardError('cancelled', serverMessages.cancelled);
  const lastReply = entries.findLast((entry) => entry.type === 'round')?.reply;
  const isDeclined = lastReply !== undefined && DISCARDED_REPLIES.includes(lastReply.stopReason);
  if (status === 'error' && !isDeclined) return { error: reason };

  const rounds = new Map<unknown, Parameters<Referee['judge']>[0][number]>();
  for (const entry of entries) {
    if (entry.type !== 'call' || !entry.arguments) continue;
    const round = rounds.get(entry.round) ?? [];
    round.push({ ...entry, sent: store.payloads.unpack(entry.arguments) });
    rounds.set(entry.round, round);
  }
  const answer = status === 'done' ? runReport(agent.context, chatId).text : undefined;
  const { calls, mismatches, sameArguments } = referee.judge([...rounds.values()], answer);
  if (status !== 'done') mismatches.push({ summary: reason });
  const redaction = new Redaction(secrets).noteSent([calls, mismatches]);
  return {
    passed: mismatches.length === 0,
    sameArguments,
    calls,
    failures: mismatches.map((mismatch) => reportedFailure(redaction, mismatch)),
    tokens: endings.reduce((sum, { usage }) => sum + totalTokens(usage), 0),
  };
}

/** One try, in a chat with the defaults of any new chat. */
async function converse(
  options: LiveOptions,
  { prompts, systemPrompt }: ReturnType<typeof scriptOf>,
  { series, referee, onStart }: { series: Series; referee: Referee; onStart(chatId: string): void },
): Promise<LiveRun | { error: Text }> {
  const { agent, signal, chatGroup, client } = options;
  const { model, variant, details } = series;
  const { id } = agent.create({ model, systemPrompt, pinnedResources: [], actAs: client ?? null }, chatGroup ?? '');
  const stop = () => agent.stop(id);
  agent.setHarness(id, referee);
  signal.addEventListener('abort', stop);
  try {
    if (chatGroup !== undefined) {
      const text = messages.beganAsRun(details.length + 1, chatGroup, variant);
      agent.open(id).log.append({ type: 'notice', level: 'info', text });
    }
    onStart(id);
    const startedAt = performance.now();
    for (const text of prompts) {
      signal.throwIfAborted();
      await agent.send(id, { text, attachments: [] });
      await agent.ended(id);
      if (runReport(agent.context, id).status !== 'done') break;
    }
    const ms = performance.now() - startedAt;
    const run = judged(options, referee, id);
    return 'error' in run ? run : { ...run, ms, ...(chatGroup !== undefined && { chatId: id }) };
  } finally {
    signal.removeEventListener('abort', stop);
    agent.setHarness(id, undefined);
    if (chatGroup === undefined) await deleteChat(agent.context.chats, id);
  }
}

/**
 * Lets each model redo the test's prompt with all the project's servers, on connections of its own. The models and
 * variants take turns, so that their figures can be compared whenever the runs are stopped.
 */
export async function runLive(options: LiveOptions, test: SavedTest): Promise<LiveReport> {
  const { agent, config, signal, client, variants, onProgress } = options;
  const variable = variableReader(config);
  const script = scriptOf(test, variable);
  const models = [...new Set(options.models)];
  await unlessAborted(Promise.all(models.map((model) => agent.context.models.resolve(model))), signal);

  const series = models.flatMap((model) =>
    [undefined, ...variants].map((variant): Series => ({ model, variant: variant?.name, details: [] })),
  );
  const redescribers = new Map(variants.map((variant) => [variant.name, redescriber(variant)]));
  let redescribe: ReturnType<typeof redescriber> | undefined;
  const notes = new Map<string, Text>();
  const report = () => ({ live: resultsOf(series, test.live?.pass ?? 1), notes: [...notes.values()] });
  const changes: Parameters<Hub['withOwnHub']>[1] = {
    purpose: 'live test',
    actingAs: client,
    amendCatalogue: (server, catalogue) => redescribe?.(server, catalogue) ?? catalogue,
  };

  return agent.context.hub.withOwnHub(config.specs(), changes, async (hub) => {
    let used = new Set<string>();
    for (let run = 0; run < options.runs; run++) {
      for (const each of series) {
        if (series.some(({ model, error }) => error && model === each.model)) continue;
        // No run may meet what another left behind. A server that got no call is still as it started.
        await Promise.all([...used].map((server) => hub.find(server)?.stop()));
        signal.throwIfAborted();
        for (const server of used) hub.find(server)?.restart();
        redescribe = each.variant === undefined ? undefined : redescribers.get(each.variant);
        await unlessAborted(Promise.all(hub.connections().map((connection) => connection.listed())), signal);
        assertPassable(options, test, hub);
        for (const note of notesOn(options, test, hub)) notes.set(note.en, note);

        const referee = new Referee(test, hub, variable);
        const onStart = (chatId: string) => onProgress?.(report(), chatId);
        const ended = await converse(options, script, { series: each, referee, onStart });
        if ('error' in ended) each.error = ended.error;
        else each.details.push(ended);
        used = referee.called;
        onProgress?.(report());
      }
    }
    return report();
  });
}
