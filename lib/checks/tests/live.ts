import { isDeepStrictEqual } from 'node:util';
import type { Agent } from '../../agent/agent';
import { runReport } from '../../agent/run-report';
import { totalTokens } from '../../contract/chat-events';
import type { PermissionChoice } from '../../contract/chat-settings';
import { PlugboardError } from '../../contract/errors';
import { asText, type Json } from '../../contract/json';
import { valueAt } from '../../contract/path';
import type { LiveResult, PlannedStep } from '../../contract/saved-tests';
import { type Text, verbatim } from '../../contract/text';
import { messages } from './messages';
import { leavesOf } from './observed';
import { plannedStep, type SavedTest } from './test-format';

export interface LiveOptions {
  agent: Agent;
  models: string[];
  runs: number;
  signal: AbortSignal;
}

type Report = ReturnType<typeof runReport>;
type MadeCall = Report['toolCalls'][number];

const isSameTool = (step: PlannedStep, call: MadeCall) => call.server === step.server && call.tool === step.name;

/** Ids and secrets, which the test holds as references, may be anything. */
function hasSameArguments(step: PlannedStep, call: MadeCall): boolean {
  return leavesOf(step.arguments as Json).every(
    ({ leaf, path }) => asText(leaf).includes('${') || isDeepStrictEqual(valueAt(call.arguments, path), leaf),
  );
}

/** The steps that no call accounts for. Order is free, since a model may make independent calls in any. */
function unmatched(steps: PlannedStep[], calls: MadeCall[], matches: typeof isSameTool): PlannedStep[] {
  const unused = new Set(calls);
  return steps.filter((step) => !unused.delete([...unused].find((call) => matches(step, call)) as MadeCall));
}

/** One try, in a chat that is not kept. The model is offered the tools that the test names, and no others. */
async function converse(
  { agent, signal }: LiveOptions,
  test: SavedTest,
  steps: PlannedStep[],
  model: string,
): Promise<Report[]> {
  const permissions: PermissionChoice[] = [
    ...agent.context.hub.connections().map(({ name }) => ({ server: name, permission: 'off' as const })),
    ...steps.map(({ server, name }) => ({ server, tool: name, permission: 'allow' as const })),
  ];
  const { id } = agent.create({
    model,
    permissions,
    systemPrompt: test.systemPrompt ?? '',
    allowedTools: [],
    pinnedResources: [],
  });
  const stop = () => agent.stop(id);
  signal.addEventListener('abort', stop);
  try {
    const reports: Report[] = [];
    for (const text of test.prompt ?? []) {
      signal.throwIfAborted();
      await agent.send(id, { text, attachments: [] });
      await agent.ended(id);
      reports.push(runReport(agent.context, id));
      if (reports.at(-1)?.status !== 'done') break;
    }
    return reports;
  } finally {
    signal.removeEventListener('abort', stop);
    await agent.delete(id);
  }
}

function missOf(steps: PlannedStep[], reports: Report[]): Text | undefined {
  const broken = reports.find(({ status }) => status !== 'done');
  if (broken) return broken.error ? verbatim(broken.error) : messages.runEnded(broken.status);
  const missing = unmatched(
    steps,
    reports.flatMap(({ toolCalls }) => toolCalls),
    isSameTool,
  );
  return missing.length > 0 ? messages.notCalled(missing.map(({ name }) => name).join(', ')) : undefined;
}

/** Lets each model redo the test's prompt. `start` gives every try fresh servers. */
export async function runLive(
  options: LiveOptions,
  test: SavedTest,
  start: () => Promise<void>,
): Promise<LiveResult[]> {
  const steps = test.steps.map(plannedStep).filter(({ kind }) => kind === 'tool');
  if (!test.prompt?.length || steps.length === 0) throw new PlugboardError('bad_request', messages.noPrompt);
  const { runs } = options;
  const results: LiveResult[] = [];
  for (const model of options.models) {
    const result: LiveResult = { model, runs, matched: 0, sameArguments: 0, meanTokens: 0, meanMs: 0, misses: [] };
    for (let run = 0; run < runs; run++) {
      await start();
      const startedAt = performance.now();
      const reports = await converse(options, test, steps, model);
      result.meanMs += (performance.now() - startedAt) / runs;
      result.meanTokens += reports.reduce((sum, { usage }) => sum + totalTokens(usage), 0) / runs;
      const reason = missOf(steps, reports);
      if (reason) {
        const same = result.misses.find((miss) => miss.reason.en === reason.en);
        if (same) same.count++;
        else result.misses.push({ reason, count: 1 });
        continue;
      }
      result.matched++;
      const calls = reports.flatMap(({ toolCalls }) => toolCalls);
      if (unmatched(steps, calls, (step, call) => isSameTool(step, call) && hasSameArguments(step, call)).length === 0)
        result.sameArguments++;
    }
    results.push(result);
  }
  return results;
}
