import { join } from 'node:path';
import {
  CHECK_PARTS,
  type CheckPart,
  changeFails,
  findingFails,
  type Gate,
  type ServerFindings,
} from '../contract/checks';
import type { OtherClient } from '../contract/clients';
import { PlugboardError } from '../contract/errors';
import { TESTS_FOLDER } from '../contract/saved-tests';
import type { Finding } from '../contract/servers/servers';
import type { SnapshotDiff } from '../contract/snapshots';
import { STRAY_STDOUT } from '../mcp/findings';
import { resultLosses } from './doctor/clients';
import { runDoctor } from './doctor/doctor';
import { specsToCheck } from './servers-to-check';
import { messages } from './snapshot/messages';
import { diffSnapshots, type SnapshotOptions } from './snapshot/snapshots';
import type { RunOptions } from './tests/run-test';
import { testsIn } from './tests/test-files';

export interface CheckOptions<Tests> extends Gate {
  signal: AbortSignal;
  clients?: OtherClient[];
  /** Runs these files of the tests folder, each with `runTest`, and keeps their results as its caller needs them. */
  runTests(files: string[], onResult: RunOptions['onResult']): Promise<Tests>;
  onDoctor?(reports: ServerFindings[]): void;
  onDiff?(diffs: SnapshotDiff[]): void;
}

/** `plugboard check` and Check all: the doctor, the diff and the tests. Each runs whatever the one before has found. */
export async function runCheck<Tests extends { failed?: boolean }>(
  project: SnapshotOptions,
  options: CheckOptions<Tests>,
) {
  const { signal, clients = [] } = options;
  const specs = specsToCheck(project);
  if (specs.length === 0) throw new PlugboardError('not_found', messages.noServers);

  const doctor = await Promise.all(
    specs.map(async (spec) => ({
      server: spec.name,
      findings: await runDoctor(project.hub, spec, { signal, clients }),
    })),
  );
  options.onDoctor?.(doctor);
  const diff = await diffSnapshots({ ...project, signal });
  options.onDiff?.(diff);

  // The doctor calls no tool, so only the tests show what clients lose of results, and what a tool writes to stdout.
  const kindOf = (server: string, { tool, client, code, severity }: Finding) =>
    JSON.stringify([server, tool, client, code, severity]);
  const noted = new Set(doctor.flatMap(({ server, findings }) => findings.map((each) => kindOf(server, each))));
  const test = await options.runTests(testsIn(join(project.projectDir, TESTS_FOLDER)), (tested) => {
    const { connection } = tested;
    const report = doctor.find(({ server }) => server === connection.name);
    const strayed = connection.details().findings.filter(({ code }) => code === STRAY_STDOUT);
    for (const finding of [...strayed, ...resultLosses(tested, clients)]) {
      const kind = kindOf(connection.name, finding);
      if (!noted.has(kind)) report?.findings.push(finding);
      noted.add(kind);
    }
  });

  const fails: Record<CheckPart, boolean | undefined> = {
    doctor: doctor.some(({ findings }) => findings.some((finding) => findingFails(options, finding))),
    diff: diff.some(({ changes }) => changes.some((change) => changeFails(options, change))),
    test: test.failed,
  };
  return { doctor, diff, test, failedParts: CHECK_PARTS.filter((part) => fails[part]) };
}
