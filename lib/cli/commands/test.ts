import { join, relative, resolve } from 'node:path';
import { messages } from '../../checks/tests/messages';
import { junitReport, type Suite, suiteOf, textReport } from '../../checks/tests/reports';
import { type RunOptions, runTest } from '../../checks/tests/run-test';
import { testsIn, writeTestText } from '../../checks/tests/test-files';
import { isFolder } from '../../config/paths';
import { errorInfo, PlugboardError } from '../../contract/errors';
import { countRuns } from '../../contract/live-tests';
import { TESTS_FOLDER, type TestResult } from '../../contract/saved-tests';
import { takenOutWords } from '../../contract/taken-out';
import { Redaction } from '../../secrets/redaction';
import { type CommandContext, inEnglish, note, type Outcome, UsageError } from '../command';

export interface TestOptions {
  junit?: string;
  update?: boolean;
  live?: boolean;
  runs?: number;
  model?: string[];
  descriptions?: string[];
}

/** The project's tests folder, from where the command was started. */
export function testsFolder({ workspace }: CommandContext): string {
  return relative(process.cwd(), join(workspace.projectDir, TESTS_FOLDER)) || '.';
}

function testsAt(path: string): string[] {
  const names = testsIn(path);
  if (names.length === 0) throw new PlugboardError('not_found', messages.noTests(path));
  return names.map((name) => join(path, name));
}

async function liveRunner({ workspace, options, signal }: CommandContext<TestOptions>) {
  const [{ withAgent }, { runLive }, { readVariant }] = await Promise.all([
    import('../../workspace/agent-workspace'),
    import('../../checks/tests/live/live'),
    import('../../checks/tests/live/variants'),
  ]);
  const variants = await Promise.all([...new Set(options.descriptions)].map(readVariant));
  const { agent, models, config } = withAgent(workspace);
  const setup = {
    runs: options.runs ?? 1,
    models: options.model?.length ? [...new Set(options.model)] : [models.defaultReference()],
    variants,
    client: options.as,
  };
  const showProgress = (text: string) =>
    process.stderr.isTTY && !options.verbose && process.stderr.write(`\r\x1b[K${text}`);
  const live: RunOptions['live'] = (test, onReport) =>
    runLive(
      {
        ...{ ...setup, agent, config, signal },
        onProgress(report, chatId) {
          onReport(report);
          const ended = report.live.reduce((sum, { runs }) => sum + runs, 0);
          if (chatId) showProgress(`Run ${ended + 1} of ${countRuns(setup)}…`);
        },
      },
      test,
    ).finally(() => showProgress(''));
  return { live, close: () => agent.close() };
}

/** Says whether it was written. The results are printed either way. */
export function writeJunit(context: CommandContext<TestOptions>, suites: Suite[]): boolean {
  const { junit } = context.options;
  try {
    if (junit) writeTestText(resolve(junit), junitReport(suites));
    return true;
  } catch (error) {
    note(context, `plugboard: No JUnit report was written. ${errorInfo(error).message}`);
    return false;
  }
}

export async function runTests(
  context: CommandContext<TestOptions>,
  files: string[],
  onResult?: RunOptions['onResult'],
): Promise<Outcome & { suites: Suite[]; results: TestResult[] }> {
  const { workspace, options, signal } = context;
  const runner = options.live ? await liveRunner(context) : undefined;
  const results: TestResult[] = [];
  const redaction = new Redaction(workspace.secrets);
  for (const file of files) {
    if (signal.aborted) break;
    const result = await runTest(resolve(file), file, {
      ...workspace,
      signal,
      update: options.update,
      onResult,
      live: runner?.live,
    });
    redaction.noteSent(result.steps.map((step) => step.arguments));
    redaction.noteSent(result.live?.map(({ details }) => details.map(({ calls }) => calls)));
    results.push(redaction.apply(result));
  }
  await runner?.close();

  if (redaction.takenOut.length > 0) note(context, `plugboard: ${takenOutWords(redaction.takenOut).en}`);
  const passed = results.filter(({ status }) => status === 'passed').length;
  const skipped = results.filter(({ status }) => status === 'skipped').length;
  const json = inEnglish({ passed, failed: results.length - passed - skipped, skipped, tests: results });
  // Whoever asks for live runs must not be told that all is well when no model was tried.
  const failed = passed + skipped < files.length || (runner !== undefined && passed === 0);
  return { json, text: () => textReport(results), failed, results, suites: results.map(suiteOf) };
}

export async function run(context: CommandContext<TestOptions>): Promise<Outcome> {
  const { workspace, options, operands } = context;
  if (!options.live && (options.runs || options.model || options.descriptions))
    throw new UsageError('--runs, --model and --descriptions go with --live.');
  if (options.live && options.update) throw new UsageError('--update cannot go with --live.');
  workspace.config.assertReadable();
  const files =
    operands.length > 0
      ? operands.flatMap((path) => (isFolder(path) ? testsAt(path) : path))
      : testsAt(testsFolder(context));
  const { suites, results: _, ...outcome } = await runTests(context, files);
  return { ...outcome, failed: !writeJunit(context, suites) || outcome.failed };
}
