import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isFolder } from '../config/paths';
import {
  type CheckState,
  changeFails,
  type DiffState,
  type DoctorState,
  findingFails,
  type Problem,
  type Problems,
  type ServerFindings,
} from '../contract/checks';
import { errorInfo, PlugboardError } from '../contract/errors';
import { TESTS_FOLDER, type TestResult } from '../contract/saved-tests';
import type { Finding } from '../contract/servers/servers';
import {
  type Change,
  itemOf,
  type SnapshotDiff,
  type SnapshotWritten,
  type Standing,
  standingOf,
} from '../contract/snapshots';
import { unlessAborted } from '../mcp/waiting';
import type { Store } from '../store/open-store';
import { runCheck } from './check';
import { examine, runDoctor } from './doctor/doctor';
import { specOf, specsToCheck } from './servers-to-check';
import { snapshotFileOf, snapshotsIn } from './snapshot/snapshot-files';
import { acceptSnapshot, diffSnapshots, orphanSnapshots, type SnapshotOptions } from './snapshot/snapshots';
import type { ProjectTests } from './tests/project-tests';
import { fileStamp } from './tests/test-files';

const PROBLEMS_SHOWN = 5;
const busy = { en: 'A check is already running.', zh: '已有检查正在运行。' };

/** What a result was true of. It no longer counts once any of these is another. */
type Basis = unknown[];
type Kept<Value> = { value: Value; at: number; basis: Basis };

const isSame = (a: Basis, b: Basis) => a.length === b.length && a.every((part, index) => part === b[index]);
const firstOf = (all: Problem[]): Problems => ({ problems: all.slice(0, PROBLEMS_SHOWN), failing: all.length });
const placeOf = (server: string, item?: string) => (item === undefined ? server : `${server} / ${item}`);

function doctorPart(reports: ServerFindings[]): CheckState['doctor'] {
  const counts = { error: 0, warning: 0, info: 0 };
  for (const { severity } of reports.flatMap(({ findings }) => findings)) counts[severity]++;
  const problems = reports.flatMap(({ server, findings }) =>
    findings
      .filter((each) => findingFails({}, each))
      .map(({ tool, summary }) => ({ place: placeOf(server, tool), summary })),
  );
  return { servers: reports.length, counts, ...firstOf(problems) };
}

function diffPart(diffs: SnapshotDiff[]): CheckState['diff'] {
  const counts: Record<Standing, number> = { uncompared: 0, breaking: 0, compatible: 0, wording: 0 };
  for (const change of diffs.flatMap(({ changes }) => changes)) counts[standingOf(change)]++;
  const problems = diffs.flatMap(({ server, changes }) =>
    changes
      .filter((each) => changeFails({}, each))
      .map((change) => ({ place: placeOf(server, itemOf(change)), summary: change.summary })),
  );
  const withoutSnapshot = diffs.filter(({ file }) => !file).map(({ server }) => server);
  return { compared: diffs.length - withoutSnapshot.length, withoutSnapshot, counts, ...firstOf(problems) };
}

function testPart(results: TestResult[], total: number): CheckState['test'] {
  const problems = results
    .filter(({ status }) => status === 'failed')
    .map(({ file, name, steps, failures }) => {
      const [first] = [...steps.flatMap((step) => step.failures), ...failures];
      return { place: name, test: file, summary: first?.summary ?? { en: 'Failed', zh: '失败' } };
    });
  const count = (...wanted: string[]) => results.filter(({ status }) => wanted.includes(status)).length;
  return { done: count('passed', 'failed', 'skipped'), skipped: count('skipped'), total, ...firstOf(problems) };
}

/**
 * The doctor, the diff and Check all, as the page sees them. Each starts further processes of the servers, so none runs
 * unasked, and their results live here, so that a reload loses none.
 */
export class ProjectChecks {
  readonly #options: SnapshotOptions & { store: Store };
  readonly #tests: ProjectTests;
  readonly #findings = new Map<string, Kept<Finding[]>>();
  readonly #changes = new Map<string, Kept<Change[]>>();
  readonly #examining = new Set<string>();
  readonly #comparing = new Set<string>();
  #check?: Omit<CheckState, 'isOutdated'> & { basis?: Basis };
  #abort = new AbortController();

  constructor(options: SnapshotOptions & { store: Store }, tests: ProjectTests) {
    this.#options = options;
    this.#tests = tests;
  }

  doctor(): Promise<DoctorState[]> {
    const isChecking = this.#check?.status === 'running' && !this.#check.doctor;
    const states = this.#options.hub
      .connections()
      .filter(({ status }) => status !== 'disabled')
      .map(async (connection) => {
        const server = connection.name;
        const kept = this.#findings.get(server);
        const running = isChecking || this.#examining.has(server);
        if (kept && isSame(kept.basis, this.#serverBasis(server)))
          return { server, running, findings: kept.value, checkedAt: kept.at };
        return { server, running, findings: connection.status === 'connecting' ? [] : await examine(connection) };
      });
    return Promise.all(states);
  }

  /** Resolves when the doctor has finished with the named server, or with all. */
  async runDoctor(only?: string): Promise<void> {
    if (this.#check?.status === 'running') throw new PlugboardError('conflict', busy);
    const { signal } = this.#abort;
    const specs = specsToCheck(this.#options, only).filter(({ name }) => !this.#examining.has(name));
    const runs = specs.map((spec) =>
      this.#during(this.#examining, [spec.name], async () => {
        await this.#listed([spec.name], signal);
        const basis = this.#serverBasis(spec.name);
        const value = await runDoctor(this.#options.hub, spec, { signal });
        if (!signal.aborted) this.#findings.set(spec.name, { value, basis, at: Date.now() });
      }),
    );
    await Promise.all(runs).catch((error) => signal.aborted || Promise.reject(error));
  }

  /** Each server that is switched on, and each snapshot that has lost its server. */
  changes(): DiffState[] {
    const snapshots = snapshotsIn(this.#options.projectDir);
    const orphans = orphanSnapshots(this.#options);
    const isChecking = this.#check?.status === 'running' && !this.#check.diff;
    return [...this.#servers(), ...orphans.map(({ server }) => server)].map((server) => {
      const { file } = snapshots.find((each) => each.server === server || each.file === snapshotFileOf(server)) ?? {};
      const kept = this.#changes.get(server);
      const fresh = file && kept && isSame(kept.basis, this.#snapshotBasis(server)) ? kept : undefined;
      const running = file !== undefined && (isChecking || this.#comparing.has(server));
      return { server, file, running, changes: fresh?.value ?? [], comparedAt: fresh?.at };
    });
  }

  diff(only?: string): Promise<SnapshotDiff[]> {
    const servers = only === undefined ? this.changes().map(({ server }) => server) : [only];
    return this.#during(this.#comparing, servers, async () => {
      await this.#listed(servers);
      const keep = this.#diffKeeper(servers);
      return keep(await diffSnapshots(this.#options, only));
    });
  }

  accept(server: string): Promise<SnapshotWritten> {
    return this.#during(this.#comparing, [server], async () => {
      const written = await acceptSnapshot(this.#options, specOf(this.#options.config, server));
      this.#diffKeeper([server])([{ server, changes: [] }]);
      return written;
    });
  }

  check(): CheckState | null {
    if (!this.#check) return null;
    const { basis, ...state } = this.#check;
    return {
      ...state,
      isOutdated: basis !== undefined && state.status !== 'running' && !isSame(basis, this.#projectBasis()),
    };
  }

  /** Answers once it has started. */
  checkAll(): void {
    if (this.#check?.status === 'running') throw new PlugboardError('conflict', busy);
    this.stop();
    const { signal } = this.#abort;
    const startedAt = Date.now();
    this.#check = { status: 'running', startedAt };
    this.#publish();
    void this.#runAll(signal)
      .then(
        (isPassed) => ({ status: isPassed ? 'passed' : 'failed' }) as const,
        (error) => ({ status: 'failed', error: errorInfo(error).text }) as const,
      )
      .then((ending) =>
        this.#tell({ ...(signal.aborted ? { status: 'stopped' } : ending), ms: Date.now() - startedAt }),
      );
  }

  /** Stops the doctor and Check all. */
  stop(): void {
    this.#abort.abort();
    this.#abort = new AbortController();
  }

  async #runAll(signal: AbortSignal): Promise<boolean> {
    await this.#listed(this.#servers(), signal);
    const bases = new Map(this.#servers().map((server) => [server, this.#serverBasis(server)]));
    const keepDiffs = this.#diffKeeper(this.changes().map(({ server }) => server));
    this.#tell({ basis: this.#projectBasis() });
    const { doctor, failedParts } = await runCheck(this.#options, {
      signal,
      onDoctor: (reports) => {
        signal.throwIfAborted();
        for (const { server, findings } of reports)
          this.#findings.set(server, { value: findings, basis: bases.get(server) ?? [], at: Date.now() });
        this.#tell({ doctor: doctorPart(reports) });
      },
      onDiff: (diffs) => this.#tell({ diff: diffPart(keepDiffs(diffs)) }),
      runTests: async (files, onResult) => {
        const results: TestResult[] = [];
        this.#tell({ test: testPart(results, files.length) });
        for (const file of files) {
          signal.throwIfAborted();
          results.push(await this.#tests.runAsItIs(file, { signal, onResult }));
          this.#tell({ test: testPart(results, files.length) });
          // A test that was stopped on its own page leaves no verdict to give.
          if (results.at(-1)?.status === 'stopped' && !signal.aborted) this.stop();
        }
        return { failed: results.some(({ status }) => status === 'failed') };
      },
    });
    this.#tell({ doctor: doctorPart(doctor) });
    return failedParts.length === 0;
  }

  /** Notes what these servers and their snapshots are now, for diffs that are about to be made. */
  #diffKeeper(servers: string[]): (diffs: SnapshotDiff[]) => SnapshotDiff[] {
    const bases = new Map(servers.map((server) => [server, this.#snapshotBasis(server)]));
    return (diffs) => {
      for (const { server, changes } of diffs)
        this.#changes.set(server, { value: changes, basis: bases.get(server) ?? [], at: Date.now() });
      return diffs;
    };
  }

  #servers(): string[] {
    return this.#options.config.specs().flatMap(({ name, state }) => (state === 'disabled' ? [] : name));
  }

  /** A server that is still starting would outdate the result at once. */
  async #listed(servers: string[], signal?: AbortSignal): Promise<void> {
    await unlessAborted(Promise.all(servers.map((server) => this.#options.hub.find(server)?.listed())), signal);
  }

  /** The attempts of a server that keeps failing to connect all count as the same. */
  #serverBasis(server: string): Basis {
    const connection = this.#options.hub.find(server);
    if (connection?.status !== 'connected') return [server, JSON.stringify(connection?.spec)];
    return [server, connection.summary().startedAt, connection.catalogue.tools];
  }

  #snapshotBasis(server: string): Basis {
    return [...this.#serverBasis(server), fileStamp(join(this.#options.projectDir, snapshotFileOf(server)))];
  }

  #projectBasis(): Basis {
    const folder = join(this.#options.projectDir, TESTS_FOLDER);
    const files = isFolder(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
    const stamps = files.filter((file) => /\.(?:ya?ml|json)$/i.test(file)).map((file) => fileStamp(join(folder, file)));
    return [...this.#servers().flatMap((server) => this.#serverBasis(server)), ...stamps];
  }

  async #during<Value>(running: Set<string>, servers: string[], work: () => Promise<Value>): Promise<Value> {
    for (const server of servers) running.add(server);
    this.#publish();
    try {
      return await work();
    } finally {
      for (const server of servers) running.delete(server);
      this.#publish();
    }
  }

  #tell(change: Partial<CheckState & { basis: Basis }>): void {
    if (this.#check) Object.assign(this.#check, change);
    this.#publish();
  }

  #publish(): void {
    this.#options.store.changes.publish('tests:checks');
  }
}
