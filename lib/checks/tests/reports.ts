import { structuredPatch } from 'diff';
import { choiceWords, comparisonWords, doubtAbout, type LiveResult, percent } from '../../contract/live-tests';
import type { Failure, StepResult, TestResult } from '../../contract/saved-tests';
import { plural } from '../../contract/text';

const DIFF_TIME_MS = 2000;
const DIFF_END_LINES = 50;
const MARKS = { passed: '✓', failed: '✗', skipped: '-', stopped: '-', running: '…' };

const indent = (text: string) => text.replace(/^/gm, '  ');

/** The difference of one large result would otherwise bury the rest of the report. */
function startAndEnd(diff: string): string {
  const lines = diff.split('\n');
  const extra = lines.length - 2 * DIFF_END_LINES;
  if (extra > 1) lines.splice(DIFF_END_LINES, extra, `[${extra} lines were left out. --json has both sides.]`);
  return lines.join('\n');
}

function failureText({ summary, expected, actual }: Failure): string {
  if (expected === undefined || actual === undefined) return actual ? `${summary.en}\n${indent(actual)}` : summary.en;
  const patch = structuredPatch('', '', `${expected}\n`, `${actual}\n`, '', '', { context: 3, timeout: DIFF_TIME_MS });
  const hunks = patch?.hunks.map(({ lines }) => lines.join('\n').trimEnd()).join('\n…\n');
  return `${summary.en} (- expected, + actual)\n${indent(hunks ? startAndEnd(hunks) : 'They differ too much, or too far from their start, to show.')}`;
}

const stepName = ({ server, name }: StepResult) => `${server} ${name}`;

interface Case {
  name: string;
  status: StepResult['status'];
  ms: number;
  problems: string[];
  /** Shown above the problems, whatever the status. */
  details?: string[];
}

/** What a JUnit report holds of a test, the doctor or the diff. */
export interface Suite {
  name: string;
  file: string;
  ms: number;
  cases: Case[];
}

function stepProblems({ failures, stderr, loosened }: StepResult): string[] {
  return [
    ...failures.map(failureText),
    ...(stderr ? [`The server wrote to stderr:\n${indent(stderr.join('\n'))}`] : []),
    ...(loosened ? ['Parts of this result differ from run to run, and are no longer checked. Review the file.'] : []),
  ];
}

/** A variant decides nothing, so it neither passes nor fails. */
function liveCase(result: LiveResult): Case {
  const { model, variant, runs, matched, rate, interval, pass, meanTokens, meanMs, choices, comparison, error } =
    result;
  const needed = variant === undefined ? `, and the test needs ${percent(pass)}` : '';
  const figures = [
    `${matched} of ${plural(runs, 'run')} passed: ${percent(rate)} (95% interval ${interval.map(percent).join(' to ')})${needed}`,
    `${plural(Math.round(meanTokens), 'token')} and ${Math.round(meanMs)} ms a run`,
    ...[comparison && comparisonWords(comparison), doubtAbout(result)].flatMap((words) => words?.en ?? []),
    'Chosen:',
    ...choices.map((choice) => {
      const words = [choice.server, choice.tool, choiceWords(choice).en].filter(Boolean).join(' ');
      return indent(`${String(choice.runs).padStart(String(runs).length)} × ${words}`);
    }),
  ];
  const misses = result.misses.map(
    ({ reason, count, ...sides }) => `${count} × ${failureText({ summary: reason, ...sides })}`,
  );
  return {
    name: variant === undefined ? model : `${model} with ${variant}`,
    status: variant !== undefined && !error ? 'skipped' : result.passed ? 'passed' : 'failed',
    ms: meanMs * runs,
    details: runs > 0 ? figures : [],
    problems: [
      ...(error ? [`The model's API failed, so no more runs were made. ${error.en}`] : []),
      ...(misses.length > 0 ? ['Failures:', ...misses.map(indent)] : []),
    ],
  };
}

function casesOf({ status, steps, failures, live = [], notes = [] }: TestResult): Case[] {
  return [
    ...steps.map(
      (step): Case => ({
        name: stepName(step),
        status: step.status,
        ms: step.ms ?? 0,
        problems: stepProblems(step),
      }),
    ),
    ...live.map(liveCase),
    ...(status === 'skipped' ? [{ name: 'skipped', status, ms: 0, problems: notes.map(({ en }) => en) }] : []),
    ...(failures.length > 0
      ? [{ name: 'the test as a whole', status: 'failed' as const, ms: 0, problems: failures.map(failureText) }]
      : []),
  ];
}

/** Cases that went wrong in just the same way become one. `told` has the file in which each cause came first. */
function byCause(cases: Case[], file: string, told: Map<string, string>): Case[] {
  const groups = new Map<unknown, [Case, ...Case[]]>();
  for (const each of cases) {
    const cause = each.problems.length > 0 && !each.details ? JSON.stringify([each.status, each.problems]) : each;
    if (!groups.get(cause)?.push(each)) groups.set(cause, [each]);
  }
  return Array.from(groups, ([cause, [first, ...others]]) => {
    const name = others.length > 0 ? `${first.name}, and ${plural(others.length, 'later step')}` : first.name;
    if (typeof cause !== 'string' || first.status !== 'failed') return { ...first, name };
    const earlier = told.get(cause);
    told.set(cause, earlier ?? file);
    return { ...first, name, problems: earlier ? [`It fails as in ${earlier}.`] : first.problems };
  });
}

/** A cause that stops many steps, such as a missing variable, is told once. A brief report leaves out passed steps. */
export function textReport(results: TestResult[], { isBrief = false } = {}): string {
  const told = new Map<string, string>();
  const files = results.map((result) => {
    const cases = byCause(casesOf(result), result.file, told)
      .filter(({ status, problems }) => !isBrief || status !== 'passed' || problems.length > 0)
      .flatMap(({ name, status, problems, details = [] }) => [
        `${MARKS[status]} ${name}`,
        ...[...details, ...problems].map(indent),
      ]);
    const heading = `${MARKS[result.status]} ${result.name} (${result.file}, ${Math.round(result.ms)} ms${result.updated ? ', updated' : ''})`;
    const notes = (result.changes ?? []).map(
      ({ kind, server, tool, summary }) => `${kind}: ${server} ${tool}: ${summary.en}`,
    );
    const leftOut = result.live ? (result.notes ?? []).map(({ en }) => `note: ${en}`) : [];
    return [heading, ...[...cases, ...notes, ...leftOut].map(indent)].join('\n');
  });
  const passed = results.filter(({ status }) => status === 'passed').length;
  const skipped = results.filter(({ status }) => status === 'skipped').length;
  const total = `${passed} of ${plural(results.length - skipped, 'test')} passed${skipped > 0 ? `, ${skipped} skipped` : ''}`;
  return `${files.join('\n')}\n\n${total}`;
}

/** XML 1.0 cannot hold most control characters, even escaped. */
function xml(text: string): string {
  return text
    .replace(/[^\P{Cc}\t\n\r]|\p{Surrogate}|[\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function suiteOf(result: TestResult): Suite {
  return { name: result.name, file: result.file, ms: result.ms, cases: casesOf(result) };
}

export function junitReport(results: Suite[]): string {
  const seconds = (ms: number) => (ms / 1000).toFixed(3);
  const suites = results.map((result) => {
    const { cases } = result;
    const count = (wanted: Case['status']) => cases.filter(({ status }) => status === wanted).length;
    const elements = cases.map(({ name, status, ms, problems, details = [] }, index) => {
      const lines = [...details, ...problems];
      const body = `message="${xml(lines[0]?.split('\n')[0] ?? '')}">${xml(lines.join('\n'))}`;
      const tag = status === 'failed' ? 'failure' : 'skipped';
      const output = details.length > 0 ? `<system-out>${xml(lines.join('\n'))}</system-out>` : '';
      const outcome = status === 'passed' ? output : `<${tag} ${body}</${tag}>`;
      return `    <testcase classname="${xml(result.file)}" name="${index + 1}. ${xml(name)}" time="${seconds(ms)}">${outcome}</testcase>`;
    });
    const counts = `tests="${cases.length}" failures="${count('failed')}" skipped="${count('skipped')}"`;
    return [
      `  <testsuite name="${xml(result.name)}" ${counts} time="${seconds(result.ms)}">`,
      ...elements,
      '  </testsuite>',
    ].join('\n');
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites name="plugboard">',
    ...suites,
    '</testsuites>',
    '',
  ].join('\n');
}
