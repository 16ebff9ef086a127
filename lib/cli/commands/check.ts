import { join } from 'node:path';
import { runCheck } from '../../checks/check';
import { type Suite, textReport } from '../../checks/tests/reports';
import { changeFails, type Gate } from '../../contract/checks';
import { Redaction } from '../../secrets/redaction';
import type { CommandContext, Outcome } from '../command';
import { changeLines, diffOutcome } from './diff';
import { type DoctorOptions, doctorOutcome, findingText } from './doctor';
import { runTests, type TestOptions, testsFolder, writeJunit } from './test';

type CheckOptions = DoctorOptions & Gate & Pick<TestOptions, 'junit'>;

/** One case for each server, which fails if it has any problem. */
function suiteByServer(name: string, ms: number, servers: [server: string, problems: string[]][]): Suite {
  const cases = servers.map(([server, problems]) => ({
    name: server,
    status: problems.length > 0 ? ('failed' as const) : ('passed' as const),
    ms: 0,
    problems,
  }));
  return { name, file: name, ms, cases };
}

export async function run(context: CommandContext<CheckOptions>): Promise<Outcome> {
  const { workspace, options, signal } = context;
  const folder = testsFolder(context);
  const startedAt = performance.now();
  let [examinedAt, comparedAt] = [startedAt, startedAt];
  const report = await runCheck(workspace, {
    signal,
    strict: options.strict,
    failOn: options.failOn,
    clients: options.client,
    onDoctor() {
      examinedAt = performance.now();
    },
    onDiff() {
      comparedAt = performance.now();
    },
    runTests: (files, onResult) =>
      runTests(
        context,
        files.map((file) => join(folder, file)),
        onResult,
      ),
  });

  const redaction = new Redaction(workspace.secrets);
  const servers = report.doctor.map(({ server }) => server);
  const found = report.doctor.flatMap(({ server, findings }) => findings.map((finding) => ({ server, ...finding })));
  const doctor = doctorOutcome(context, servers.length, found);
  const diffs = redaction.apply(report.diff);
  const diff = diffOutcome(diffs, options);
  const {
    failedParts,
    test: { suites, results, ...test },
  } = report;
  const failing = redaction.apply(doctor.failing);
  const isReported = writeJunit(context, [
    suiteByServer(
      'doctor',
      examinedAt - startedAt,
      servers.map((server) => [server, failing.filter((finding) => finding.server === server).map(findingText)]),
    ),
    suiteByServer(
      'diff',
      comparedAt - examinedAt,
      diffs
        .filter(({ file }) => file)
        .map(({ server, changes }) => [
          server,
          changeLines([{ server, changes: changes.filter((change) => changeFails(options, change)) }]),
        ]),
    ),
    ...suites,
  ]);
  const shown = redaction.apply(doctor.json.findings.filter(({ severity }) => severity !== 'info'));
  const others = found.length > shown.length ? ['"plugboard doctor" also lists the notes.'] : [];
  const text = () =>
    [
      ['Doctor', ...shown.map(findingText), doctor.total, ...others].join('\n'),
      `Diff\n${diff.text()}`,
      `Tests\n${suites.length > 0 ? textReport(results, { isBrief: true }) : `There are no tests in ${folder}.`}`,
    ]
      .map((part) => part.replace(/\n(?=.)/g, '\n  '))
      .concat(failedParts.length > 0 ? `Failed: ${failedParts.join(', ')}` : 'Passed')
      .join('\n\n');
  const json = { doctor: doctor.json, diff: diff.json, test: test.json };
  return { json, text, failed: failedParts.length > 0 || !isReported };
}
