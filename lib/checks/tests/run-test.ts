import { basename } from 'node:path';
import type { ProjectConfig } from '../../config/project-config';
import { errorInfo, PlugboardError } from '../../contract/errors';
import { type LiveReport, passesLive } from '../../contract/live-tests';
import type { TestResult } from '../../contract/saved-tests';
import type { Text } from '../../contract/text';
import type { Hub } from '../../mcp/hub';
import { unlessAborted } from '../../mcp/waiting';
import { specOf } from '../servers-to-check';
import { type LoadedTest, loadTest } from './load-test';
import { messages } from './messages';
import { Replay, type ReplayOptions } from './replay';
import type { SavedTest } from './test-format';
import { withFreshServers } from './test-servers';
import { applyUpdates, type Update } from './updates';

export interface RunOptions extends Pick<ReplayOptions, 'onAnswer'> {
  hub: Hub;
  config: ProjectConfig;
  signal: AbortSignal;
  /** Writes what has changed into the test, and then runs it again to see that it passes. */
  update?: boolean;
  /** Runs in place of the replay. */
  live?(test: SavedTest, onProgress: (report: LiveReport) => void): Promise<unknown>;
  /** Called with the same result as it fills. */
  onProgress?(result: TestResult): void;
  onResult?: ReplayOptions['onResult'];
  /** Without `update`: what it would have written. */
  onUpdates?(updates: Update[]): void;
}

export function nameOf(test: SavedTest | undefined, file: string): string {
  return test?.name ?? basename(file).replace(/\.ya?ml$/i, '');
}

function serversOf({ steps, tools = [] }: SavedTest): string[] {
  return [...new Set([...steps, ...tools].map(({ server }) => server))];
}

function replay({ test }: LoadedTest, result: TestResult, options: RunOptions, justUpdated?: Set<unknown>) {
  const { hub, config, signal, update, onAnswer, onResult } = options;
  const specs = serversOf(test).map((server) => specOf(config, server));
  Object.assign(result, { steps: [], failures: [], changes: undefined });
  return withFreshServers(hub, specs, test.without, async (servers) => {
    await unlessAborted(Promise.all([...servers.values()].map((connection) => connection.listed())), signal);
    const pass = new Replay({
      ...{ config, servers, signal, update, justUpdated, onAnswer, onResult },
      onStep(step) {
        if (step !== result.steps.at(-1)) result.steps.push(step);
        options.onProgress?.(result);
      },
    });
    await pass.runSteps(test);
    signal.throwIfAborted();
    const { failures, changes } = pass.checkDefinitions(test);
    result.failures.push(...failures);
    if (changes.length > 0) result.changes = changes;
    return pass.updates;
  });
}

async function run(path: string, result: TestResult, options: RunOptions): Promise<void> {
  const loaded = await loadTest(path);
  result.name = nameOf(loaded.test, path);
  const hasPrompt = Boolean(loaded.test.prompt?.length);
  const skip = (why: Text) => void Object.assign(result, { status: 'skipped', notes: [why] });
  if (options.live) {
    if (!hasPrompt) return skip(messages.notLive);
    await options.live(loaded.test, (report) => Object.assign(result, report));
    return;
  }
  if (serversOf(loaded.test).length === 0) {
    if (hasPrompt) return skip(messages.onlyLive);
    throw new PlugboardError('bad_request', messages.noSteps);
  }
  const updates = await replay(loaded, result, options);
  if (!options.update) return options.onUpdates?.(updates);
  if (updates.length === 0) return;

  const { applied, refusals } = await applyUpdates(loaded, updates);
  if (applied > 0) {
    result.updated = true;
    const updated = await loadTest(path);
    const steps = new Set(updates.flatMap(({ path: [list, index] }) => (list === 'steps' ? index : [])));
    const varying = await replay(updated, result, options, refusals.length > 0 ? new Set() : steps);
    if (varying.length > 0 && refusals.length === 0) await applyUpdates(updated, varying);
  }
  result.failures.push(...refusals.map((summary) => ({ summary })));
}

/** Runs the test at `path`, which is reported as `file`. Whatever goes wrong is part of the result. */
export async function runTest(path: string, file: string, options: RunOptions): Promise<TestResult> {
  const startedAt = performance.now();
  const result: TestResult = { file, name: nameOf(undefined, file), status: 'running', ms: 0, steps: [], failures: [] };
  options.onProgress?.(result);
  await run(path, result, options).catch(
    (error) => options.signal.aborted || result.failures.push({ summary: errorInfo(error).text }),
  );
  const passed =
    result.failures.length === 0 &&
    result.steps.every(({ status }) => status === 'passed') &&
    passesLive(result.live ?? []);
  if (result.status === 'running') result.status = options.signal.aborted ? 'stopped' : passed ? 'passed' : 'failed';
  result.ms = performance.now() - startedAt;
  options.onProgress?.(result);
  return result;
}
