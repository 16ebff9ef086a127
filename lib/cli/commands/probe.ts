import { createInterface } from 'node:readline';
import { prepareProbe } from '../../checks/probe/plan';
import { probe } from '../../checks/probe/probe';
import { saveFindings } from '../../checks/probe/save';
import { specsToCheck } from '../../checks/servers-to-check';
import type { ServerSpec } from '../../config/launch/server-spec';
import { findingFails } from '../../contract/checks';
import { PlugboardError } from '../../contract/errors';
import type { ProbeFinding, ProbePlan, ProbeProgress, ProbeReport, SavedFindings } from '../../contract/probe';
import { takenOutWords } from '../../contract/taken-out';
import { plural, verbatim } from '../../contract/text';
import { stringifyJson } from '../../contract/values/json';
import { foldRuns, shorten } from '../../contract/values/shorten';
import type { Connection } from '../../mcp/connection';
import { type CommandContext, findingInEnglish, note, type Outcome, UsageError } from '../command';
import { plainText } from '../terminal';
import { paragraph, severityCounts } from './doctor';

interface ProbeOptions {
  readOnly?: boolean;
  all?: boolean;
  creates?: string[];
  seed?: number;
  timeout?: number;
  saveTests?: string;
  strict?: boolean;
  yes?: boolean;
}

type Context = CommandContext<ProbeOptions>;

const EFFECTS = { reads: 'read-only', writes: 'writes', may_destroy: 'may change or delete' };
const LONGEST_SHOWN = 300;
const STDERR_LINES_SHOWN = 8;

/** Masked first, since the half of a secret that a cut leaves would not be found. */
function shown({ workspace }: Context, values: unknown): string {
  const text = stringifyJson(workspace.secrets.maskForTerminal(values));
  const folded = foldRuns(text, (length) => `${length} long`);
  return shorten(folded, LONGEST_SHOWN);
}

function planText(context: Context, { server, seed, tools, skipped }: ProbePlan): string {
  const calls = plural(
    tools.reduce((sum, tool) => sum + tool.calls, 0),
    'real call',
  );
  const creating = tools.filter(({ creates }) => creates).map(({ tool }) => tool);
  const changing = tools.filter(({ effect }) => effect !== 'reads');
  return paragraph([
    tools.length > 0 ? `${calls} to ${server}, and more to narrow down what they find (seed ${seed}):` : `${server}:`,
    ...tools.map(({ tool, effect, calls, startsFrom, isOwnCall }) => {
      const start = `${isOwnCall ? 'your call ' : ''}${shown(context, startsFrom)}`;
      return `${tool} (${EFFECTS[effect]}): ${plural(calls, 'call')}, varying ${start}`;
    }),
    changing.length > 1 &&
      `Tools that change things may get the ids that these return, as ids of new things: ${creating.join(', ') || 'none'}. --creates names others.`,
    ...skipped.map(({ tool, reason }) => `${tool} is not called. ${reason.en}`),
  ]);
}

function agrees(signal: AbortSignal): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, signal });
  return new Promise<boolean>((resolve) => {
    terminal.on('close', () => resolve(false));
    terminal.question('Make these calls? [y/N] ', (answer) => resolve(/^y(?:es)?$/i.test(answer.trim())));
  }).finally(() => terminal.close());
}

/** A terminal gets one line that keeps changing, and a log a line for each tool. */
function progressPrinter(context: Context): { show(progress: ProbeProgress): void; end(): void } {
  const isLive = process.stderr.isTTY && !context.options.verbose;
  const erase = () => isLive && process.stderr.write('\r\x1b[K');
  let lastTool = '';
  return {
    show({ tool, activity, done, total, found }) {
      const line = `[${total === undefined ? `${plural(done, 'call')}, following up` : `${done}/${total}`}] ${tool}`;
      if (isLive) {
        const live = plainText(context.workspace.secrets.maskForTerminal(`${line}: ${activity}, ${found} found`));
        erase();
        process.stderr.write(live.replace(/\s/g, ' ').slice(0, (process.stderr.columns || 80) - 1));
      } else if (tool !== lastTool && activity === 'calling' && !context.options.json) note(context, line);
      lastTool = tool;
    },
    end: erase,
  };
}

function findingText(context: Context, finding: ProbeFinding): string {
  const { severity, tool, code, summary, fix, fitsSchema, after = [], stderr = [] } = finding;
  const validity = fitsSchema === undefined ? '' : fitsSchema ? ' (valid)' : ' (invalid)';
  const end = STDERR_LINES_SHOWN / 2;
  const written =
    stderr.length > STDERR_LINES_SHOWN + 1 ? [...stderr.slice(0, end), '…', ...stderr.slice(-end)] : stderr;
  // Many servers log every request.
  const isTelling = code === 'crash' || stderr.some((line) => /error|exception|panic|traceback/i.test(line));
  return paragraph([
    `${severity}: ${tool} (${code})`,
    summary.en,
    ...after.map((call) => `After: ${call.tool} ${shown(context, call.arguments)}`),
    `Arguments${validity}: ${shown(context, finding.arguments)}`,
    isTelling && written.length > 0 && paragraph(['Stderr:', ...written]),
    fix && `Fix: ${fix.en}`,
  ]);
}

function reportText(context: Context, report: ProbeReport, saved: SavedFindings | undefined): string {
  const { findings, tools, calls, seed, unfinished } = report;
  const refusing = tools.filter(({ succeeded }) => succeeded === 0).map(({ tool }) => tool);
  const unsaved = saved ? findings.length - saved.files.length : 0;
  return [
    ...findings.map((finding) => findingText(context, finding)),
    refusing.length > 0 &&
      `No call succeeded, so the probe did not get far: ${refusing.join(', ')}. It starts from your own call in the page or in a saved test, which has to work on a fresh server. If the tool needs a new thing, probe the tool that makes one too, and name it in --creates.`,
    ...tools.map(
      ({ tool, omitted }) => omitted > 0 && `${plural(omitted, 'call')} to ${tool} left out after crashes or hangs.`,
    ),
    ...(saved?.files ?? []).map((file) => `Saved ${file}`),
    unsaved > 0 &&
      `${plural(unsaved, 'finding')} not saved: a test cannot hold a suspicion, a stray line, or what is not repeatable.`,
    saved && saved.takenOut.length > 0 && takenOutWords(saved.takenOut).en,
    unfinished?.en,
    `${plural(calls, 'call')} to ${plural(tools.length, 'tool')} (seed ${seed}): ${severityCounts(findings)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export async function run(context: Context): Promise<Outcome> {
  const { workspace, operands, options, signal } = context;
  const [server, ...tools] = operands;
  if (options.all && (options.readOnly || tools.length > 0)) {
    throw new UsageError('--all goes with neither --read-only nor the name of a tool.');
  }
  if (!options.all && !options.readOnly && tools.length === 0) {
    throw new UsageError(
      'The probe really calls tools, so say which: name them, or give --read-only for those marked so, or --all. Nothing was called.',
    );
  }
  const scope = options.all ? 'all' : options.readOnly ? 'read_only' : 'named';
  const timeoutMs = options.timeout === undefined ? undefined : options.timeout * 1000;
  let skipped: ProbePlan['skipped'] = [];

  async function prepare(connection: Connection) {
    const prepared = await prepareProbe(workspace, connection, {
      scope,
      tools,
      creating: options.creates,
      seed: options.seed,
      timeoutMs,
    });
    ({ skipped } = prepared.plan);
    note(context, planText(context, prepared.plan));
    if (prepared.targets.length === 0 && scope === 'named') {
      throw new PlugboardError('forbidden', verbatim('There is no tool left to call.'));
    }
    const asks = prepared.targets.length > 0 && process.stdin.isTTY && process.stderr.isTTY && !options.yes;
    if (asks && !(await agrees(signal))) throw new PlugboardError('cancelled', verbatim('Nothing was called.'));
    return prepared;
  }

  const [spec] = specsToCheck(workspace, server) as [ServerSpec];
  const progress = progressPrinter(context);
  const report = await probe(workspace.hub, spec, prepare, { signal, onProgress: progress.show }).finally(progress.end);
  const saved = options.saveTests === undefined ? undefined : saveFindings(workspace.config, options.saveTests, report);
  const { calls, seed, tools: probed, findings, unfinished } = report;
  const json = workspace.secrets.mask({
    calls,
    seed,
    findings: findings.map(findingInEnglish),
    tools: probed,
    skipped: skipped.map(({ tool, reason }) => ({ tool, reason: reason.en })),
    unfinished: unfinished?.en,
    ...saved,
  });
  const failed = unfinished !== undefined || findings.some((finding) => findingFails(options, finding));
  return { json, text: () => reportText(context, report, saved), failed };
}
