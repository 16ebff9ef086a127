import { rmSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { FileWatch } from '../../config/file-watch';
import type { ProjectConfig } from '../../config/project-config';
import { errorInfo, PlugboardError } from '../../contract/errors';
import {
  type SavedAs,
  TESTS_FOLDER,
  type TestFile,
  type TestListing,
  type TestResult,
} from '../../contract/saved-tests';
import type { JsonObject } from '../../contract/values/json';
import type { Packed } from '../../contract/values/payload';
import type { Hub } from '../../mcp/hub';
import { mapInSlices, pace } from '../../mcp/waiting';
import { Redaction } from '../../secrets/redaction';
import type { Store } from '../../store/open-store';
import { loadTest } from './load-test';
import { messages } from './messages';
import { emptyTest, type Recording, saveTest } from './record';
import { nameOf, type RunOptions, runTest } from './run-test';
import {
  fileStamp,
  newTestName,
  pathInProject,
  readTestText,
  resultsFileOf,
  revisionOf,
  testsIn,
  writeTestText,
} from './test-files';
import { parseTest, plannedStep, type SavedTest } from './test-format';
import { applyUpdates, type Update } from './updates';

type Options = { projectDir: string; hub: Hub; config: ProjectConfig; store: Store };

const ANSWERS_KEPT = 300;
/** The page reads every test's status and every step's result again when it hears of progress, so more of them make that rarer. */
const PROGRESS_DELAY_MS = { least: 20, forEachRow: 0.5 };

/** File systems keep times coarsely, so a file that was written more lately may be written again with the same stamp. */
const STAMP_SETTLES_MS = 2000;

type Parsed = { test?: SavedTest; problem?: TestFile['problem'] };

/** A test's file as it was last read. */
interface Seen {
  text: string;
  revision: string;
  stamp?: string;
  parsed?: Promise<Parsed>;
}

interface LastRun {
  /** Of the file that the result is about. */
  revision?: string;
  result?: TestResult;
  updates: Update[];
  abort: AbortController;
  finished?: Promise<TestResult>;
}

/** The project's tests folder as the page sees it. Runs live here, so that a reload loses none. */
export class ProjectTests {
  readonly #options: Options;
  readonly #runs = new Map<string, LastRun>();
  /** The page asks again and again during a run, and long or many tests are slow to read. */
  readonly #seen = new Map<string, Seen>();
  /** What the latest steps got, by their call ids. The page asks for one when it is opened. */
  readonly #answers = new Map<string, Packed>();
  readonly #watch = new FileWatch(() => this.#publish());

  constructor(options: Options) {
    this.#options = options;
  }

  async list(): Promise<TestListing[]> {
    const folder = join(this.#options.projectDir, TESTS_FOLDER);
    const files = testsIn(folder);
    const paths = files.map((file) => join(folder, file));
    this.#watch.follow([folder, ...paths, ...paths.map(resultsFileOf)]);
    const listed: TestListing[] = [];
    for (const file of files) {
      await pace();
      const parsed = await this.#parse(file).catch(() => undefined);
      listed.push({ file, name: nameOf(parsed?.test, file), status: this.result(file)?.status });
    }
    return listed;
  }

  async read(file: string): Promise<TestFile> {
    const { test, problem, ...read } = await this.#parse(file);
    if (!test) return { ...read, problem };
    const steps = await mapInSlices(test.steps, (written) => {
      const step = {
        ...plannedStep(written),
        answers: written.answers,
        save: written.save,
        expect: (written.expect ?? {}) as JsonObject,
      };
      const tool = this.#options.hub.find(step.server)?.catalogue.tools.find(({ name }) => name === step.name);
      return { ...step, destructive: step.kind === 'tool' && tool?.annotations?.destructiveHint === true };
    });
    return { ...read, plan: { name: nameOf(test, file), steps } };
  }

  write(file: string, revision: string, text: string): void {
    writeTestText(this.#unchanged(file, revision), text);
    this.#publish();
  }

  remove(file: string): void {
    this.stop(file);
    const path = this.#path(file);
    rmSync(path);
    rmSync(resultsFileOf(path), { force: true });
    this.#runs.delete(file);
    this.#seen.delete(file);
    this.#publish();
  }

  create(title: string): { file: string } {
    const { projectDir, hub, config } = this.#options;
    const name = new Redaction(config.options.secrets).apply(title);
    const file = newTestName(projectDir, name);
    const example = hub.connections().find(({ catalogue }) => catalogue.tools.length > 0);
    writeTestText(this.#path(file), emptyTest(name, example?.name, example?.catalogue.tools[0]?.name));
    this.#publish();
    return { file };
  }

  async save(recording: Recording, name = recording.name): Promise<SavedAs> {
    const { projectDir } = this.#options;
    const pathFor = (title: string) => this.#path(newTestName(projectDir, title));
    const saved = await saveTest(this.#options, { ...recording, name }, pathFor);
    this.#publish();
    return { ...saved, file: relative(join(projectDir, TESTS_FOLDER), saved.file).replaceAll(sep, '/') };
  }

  /** Runs only the revision whose calls the person was shown. */
  run(file: string, revision: string, { update = false }): void {
    if (this.result(file)?.status === 'running') throw new PlugboardError('conflict', messages.alreadyRunning);
    void this.#start(file, this.#unchanged(file, revision), revision, { update });
  }

  /** For Check all, which runs every file as the command does. A run that is under way gives way to it. */
  async runAsItIs(file: string, { signal, onResult }: Pick<RunOptions, 'signal' | 'onResult'>): Promise<TestResult> {
    this.stop(file);
    await this.#runs.get(file)?.finished;
    const stop = () => this.stop(file);
    signal.throwIfAborted();
    signal.addEventListener('abort', stop);
    return this.#start(file, this.#path(file), this.#revision(file), { onResult }).finally(() =>
      signal.removeEventListener('abort', stop),
    );
  }

  /** The tests whose destructive calls Check all would make before the person has ever run them. */
  async unseenDestructive(): Promise<{ file: string; name: string; tools: string[] }[]> {
    const unseen = [];
    for (const { file, name, status } of await this.list()) {
      const steps = (status === undefined && (await this.read(file).catch(() => undefined))?.plan?.steps) || [];
      const tools = new Set(steps.filter((step) => step.destructive).map((step) => `${step.server} / ${step.name}`));
      if (tools.size > 0) unseen.push({ file, name, tools: [...tools] });
    }
    return unseen;
  }

  answer(callId: string): Packed {
    const answer = this.#answers.get(callId);
    if (!answer) throw new PlugboardError('not_found', messages.answerGone);
    return answer;
  }

  /** Writes the result that the person was shown. The verdict stays only while it has others to accept. */
  async accept(file: string, revision: string, step: number): Promise<void> {
    const path = this.#unchanged(file, revision);
    const loaded = await loadTest(path);
    const [run, result] = [this.#runs.get(file), this.result(file)];
    const update = run?.updates.find(({ path: [list, index] }) => list === 'steps' && index === step);
    const accepted = result?.steps[step];
    if (!run || !update || accepted?.newResult !== 'offered')
      throw new PlugboardError('conflict', messages.nothingToAccept);
    const [refusal] = (await applyUpdates(loaded, [update])).refusals;
    if (refusal) throw new PlugboardError('conflict', refusal);
    accepted.newResult = 'accepted';
    if (result?.steps.some(({ newResult }) => newResult === 'offered')) run.revision = revisionOf(path);
    else if (this.#runs.get(file) === run) this.#runs.delete(file);
    this.#publish();
  }

  stop(file: string): void {
    this.#runs.get(file)?.abort.abort();
  }

  /** A verdict lasts until the file changes, wherever that is edited. */
  result(file: string): TestResult | undefined {
    const { result, revision } = this.#runs.get(file) ?? {};
    return result && (result.status === 'running' || revision === this.#revision(file)) ? result : undefined;
  }

  #start(file: string, path: string, revision: string | undefined, options: Pick<RunOptions, 'update' | 'onResult'>) {
    const run: LastRun = { revision, updates: [], abort: new AbortController() };
    this.#runs.set(file, run);
    run.finished = runTest(path, file, {
      ...this.#options,
      ...options,
      signal: run.abort.signal,
      onUpdates: (updates) => Object.assign(run, { updates }),
      onAnswer: (callId, answer, flaw) => this.#keepAnswer(callId, answer, flaw),
      onProgress: (result) => {
        run.result = result;
        if (result.updated && result.status !== 'running') run.revision = this.#revision(file);
        this.#publishProgress(result);
      },
    });
    return run.finished;
  }

  #keepAnswer(callId: string, answer: JsonObject, flaw: Packed['flaw']): void {
    const { payloads } = this.#options.store;
    // A full disk must not fail a step that the command would pass.
    const packed = this.#ifReadable(() => payloads.packResult(answer, flaw));
    if (packed) this.#answers.set(callId, packed);
    for (const [oldest, { id }] of this.#answers) {
      if (this.#answers.size <= ANSWERS_KEPT) break;
      this.#answers.delete(oldest);
      if (id !== undefined) payloads.remove(id);
    }
  }

  #look(file: string): Seen {
    const named = join(this.#options.projectDir, TESTS_FOLDER, file);
    const known = this.#seen.get(file);
    const stamp = this.#ifReadable(() => fileStamp(named) + fileStamp(resultsFileOf(named)));
    if (stamp !== undefined && known?.stamp === stamp) return known;
    const path = this.#path(file);
    const text = readTestText(path);
    const isSettled = Date.now() - statSync(path).ctimeMs > STAMP_SETTLES_MS;
    const seen = {
      text,
      revision: revisionOf(path, text),
      stamp: isSettled && path === named ? stamp : undefined,
      parsed: known?.text === text ? known.parsed : undefined,
    };
    this.#seen.set(file, seen);
    return seen;
  }

  async #parse(file: string): Promise<Parsed & Pick<Seen, 'text' | 'revision'>> {
    const seen = this.#look(file);
    const { text, revision } = seen;
    seen.parsed ??= parseTest(text).then(
      ({ test }) => ({ test }),
      (error) => ({ problem: errorInfo(error).text }),
    );
    return { text, revision, ...(await seen.parsed) };
  }

  #revision(file: string): string | undefined {
    return this.#ifReadable(() => this.#look(file).revision);
  }

  /** A file that cannot be read is still listed, and says why when it is opened. */
  #ifReadable<Value>(read: () => Value): Value | undefined {
    try {
      return read();
    } catch {
      return undefined;
    }
  }

  #path(file: string): string {
    return pathInProject(this.#options.projectDir, file);
  }

  #unchanged(file: string, revision: string): string {
    const path = this.#path(file);
    if (revisionOf(path) !== revision) throw new PlugboardError('conflict', messages.stale);
    return path;
  }

  #publishProgress({ steps }: TestResult): void {
    const { least, forEachRow } = PROGRESS_DELAY_MS;
    this.#options.store.changes.publishWithin('tests:runs', least + forEachRow * (this.#seen.size + steps.length));
  }

  #publish(): void {
    this.#options.store.changes.publish('tests');
  }
}
