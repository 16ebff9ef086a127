import type { ServerSpec } from '../../config/launch/server-spec';
import { errorInfo } from '../../contract/errors';
import type { ProbeCall, ProbedTool, ProbeFinding, ProbeProgress, ProbeReport } from '../../contract/probe';
import { sentences } from '../../contract/text';
import { isSameJson, type Json, type JsonObject } from '../../contract/values/json';
import { formatPath } from '../../contract/values/path';
import type { Connection } from '../../mcp/connection';
import type { Hub } from '../../mcp/hub';
import { unlessAborted } from '../../mcp/waiting';
import { type Fault, faultIn } from './faults';
import { type Input, problemsOf } from './inputs';
import { messages } from './messages';
import { destroyersAmong, type PreparedProbe, type Target, targetOf } from './plan';
import { inTypeOf, SeenValues } from './seen-values';
import { shrinkArguments, shrinkList } from './shrink';
import { Listener, Subject, type Trial } from './subject';

const DEFAULT_TIMEOUT_MS = 10_000;
/** The pause after each call, and the longer one when a death must be pinned on the right call. */
const SETTLE_MS = 10;
const CAREFUL_SETTLE_MS = 200;
const MOST_SUSPECTS = 15;
const MOST_EARLIER_CALLS = 200;
/** Shrinking one finding ends after this many calls, or after this many times the timeout. */
const MOST_SHRINKING_CALLS = 60;
const SHRINKING_TIMEOUTS = 1.5;
const LEAST_SHRINKING_MS = 15_000;
/** Each crash costs a restart, and each hang a timeout. After this many, the rest of a tool's calls are left out. */
const MOST_SETBACKS = { crash: 8, hang: 3 };

export interface ProbeOptions {
  signal: AbortSignal;
  onProgress?(progress: ProbeProgress): void;
}

/** A fault, with the call that showed it. */
interface Sighting {
  target: Target;
  input: Input;
  fault: Fault;
  trial: Trial;
  /** The successful calls before it that may have changed the server's state. */
  earlier: ProbeCall[];
  /** Those of them that it needs. Undefined if it could not be repeated. */
  after: ProbeCall[] | undefined;
}

const settleFor = ({ code }: Fault) => (code === 'crash' ? CAREFUL_SETTLE_MS : SETTLE_MS);
const isSameFault = (a: Fault, b: Fault | undefined) => a.code === b?.code && a.cause === b.cause;
const callOf = ({ target, input }: Pick<Sighting, 'target' | 'input'>) => ({
  tool: target.tool,
  arguments: input.arguments,
});

/** One pass over a plan. */
class Probe {
  readonly #prepared: PreparedProbe;
  readonly #options: ProbeOptions;
  readonly #subject: Subject;
  readonly #timeoutMs: number;
  readonly #seen = new SeenValues();
  readonly #sightings: Sighting[] = [];
  readonly #tallies = new Map<string, ProbedTool>();
  readonly #changes: ProbeCall[] = [];
  /** The first successful call of each tool that makes something. */
  readonly #creations = new Map<Target, ProbeCall>();
  readonly #firstSuccesses = new Map<string, { call: ProbeCall; result: JsonObject }>();
  #restartsMadeUpFor = 0;
  #progress: Required<Omit<ProbeProgress, 'found'>>;

  constructor(connection: Connection, listener: Listener, prepared: PreparedProbe, options: ProbeOptions) {
    this.#prepared = prepared;
    this.#options = options;
    this.#timeoutMs = prepared.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const onRestart = () => this.#tell({ activity: 'restarting' });
    this.#subject = new Subject({
      connection,
      listener,
      signal: options.signal,
      timeoutMs: this.#timeoutMs,
      onRestart,
    });
    const total = prepared.targets.reduce((sum, { calls }) => sum + calls, 0);
    this.#progress = { tool: '', activity: 'calling', done: 0, total };
  }

  async run(): Promise<ProbeReport> {
    const { plan, targets } = this.#prepared;
    let unfinished: ProbeReport['unfinished'];
    try {
      const destroys = destroyersAmong(targets);
      await this.#probeAsIdsAppear(targets.filter((target) => !destroys.has(target)));
      for (const target of destroys) await this.#probeTool(target);
      // A restart loses the state that later tools need, so these wait for the end.
      for (const target of targets) await this.#tryOnNewThing(target);
      for (const sighting of this.#sightings) await this.#repeatAfresh(sighting);
    } catch (error) {
      unfinished = this.#options.signal.aborted ? messages.stopped : errorInfo(error).text;
    }
    const { server, seed } = plan;
    const tools = [...this.#tallies.values()];
    const [calls, timeoutMs] = [this.#subject.calls, this.#timeoutMs];
    return { server, seed, timeoutMs, calls, tools, findings: this.#findings(), unfinished };
  }

  /** A tool that refuses its first call waits for the others, one of which may make what it needs. */
  async #probeAsIdsAppear(targets: Target[]): Promise<void> {
    const known = this.#creations.size;
    const waiting: Target[] = [];
    for (const target of targets) if (!(await this.#probeTool(target, { mayWait: true }))) waiting.push(target);
    if (this.#creations.size > known) return this.#probeAsIdsAppear(waiting);
    for (const target of waiting) await this.#probeTool(target);
  }

  /** False if the tool is left for later. */
  async #probeTool(planned: Target, { mayWait = false } = {}): Promise<boolean> {
    const tally = this.#tallies.get(planned.tool) ?? { tool: planned.tool, calls: 0, succeeded: 0, omitted: 0 };
    this.#tallies.set(planned.tool, tally);
    const doneBefore = this.#progress.done;
    const setbacks = { crash: 0, hang: 0 };
    let target = planned;
    let recent: Input[] = [];
    for (let place = 0; place < target.inputs.length; place++) {
      const input = target.inputs[place] as Input;
      this.#tell({ tool: target.tool, activity: 'calling', done: doneBefore + Math.min(place, planned.calls) });
      if (setbacks.crash >= MOST_SETBACKS.crash || setbacks.hang >= MOST_SETBACKS.hang) {
        tally.omitted = target.inputs.length - place;
        break;
      }
      const isLast = place === target.inputs.length - 1;
      const sighting = await this.#try(target, input, isLast ? CAREFUL_SETTLE_MS : SETTLE_MS);
      const code = sighting?.fault.code;
      if (code === 'crash' || code === 'hang') setbacks[code]++;
      if (sighting) await this.#record(code === 'crash' ? await this.#findCulprit(sighting, recent) : sighting);
      recent = code === 'crash' ? [] : [input, ...recent].slice(0, MOST_SUSPECTS);
      if (place > 0 || code === 'hang') continue;
      if (tally.succeeded === 0) target = await this.#withSeenValues(target, tally);
      if (mayWait && !sighting && tally.succeeded === 0 && target === planned) return false;
      await this.#seeWhetherItCreates(target);
    }
    this.#tell({ done: doneBefore + planned.calls });
    return true;
  }

  async #seeWhetherItCreates(target: Target): Promise<void> {
    const first = this.#firstSuccesses.get(target.tool);
    if (!first || this.#seen.possiblyMade(target, first.call.arguments, first.result).length === 0) return;
    const { outcome } = await this.#subject.call(first.call, 0);
    if (outcome.status !== 'ok') return;
    this.#changes.push(first.call);
    if (this.#seen.noteRepeat(target, first.call.arguments, first.result, outcome.result))
      this.#creations.set(target, first.call);
  }

  /** Makes one call, and gives the fault that it shows. */
  async #try(target: Target, input: Input, settleMs: number): Promise<Sighting | undefined> {
    if (target.usesSeenValues) await this.#createAgain();
    const tally = this.#tallies.get(target.tool) as ProbedTool;
    const call = callOf({ target, input });
    const earlier = [...new Set([...this.#creations.values(), ...this.#changes.slice(-MOST_EARLIER_CALLS)])];
    const trial = await this.#subject.call(call, settleMs);
    const fault = faultIn(trial, input, { target, timeoutMs: this.#timeoutMs, hasSucceeded: tally.succeeded > 0 });
    tally.calls++;
    if (trial.outcome.status === 'ok' && !trial.death) {
      if (tally.succeeded++ === 0) {
        this.#firstSuccesses.set(target.tool, { call, result: trial.outcome.result });
        this.#seen.note(target, call.arguments, trial.outcome.result);
        if (target.creates) this.#creations.set(target, call);
      }
      if (target.effect !== 'reads') this.#changes.push(call);
    }
    return fault && { target, input, fault, trial, earlier, after: [] };
  }

  /** A process that was restarted may have forgotten what the probe had made. */
  async #createAgain(): Promise<void> {
    if (!this.#subject.isProcess || (this.#subject.isUp && this.#restartsMadeUpFor === this.#subject.restarts)) return;
    await this.#create([...this.#creations]);
  }

  /** The creations up to the last one that these arguments need. A later one might fill in what they name. */
  #creationsFor({ effect }: Target, values: JsonObject): [Target, ProbeCall][] {
    const makers = new Set(Object.entries(values).map(([field, value]) => this.#seen.makerOf(field, value, effect)));
    const all = [...this.#creations];
    return all.slice(0, all.findLastIndex(([{ tool }]) => makers.has(tool)) + 1);
  }

  async #create(creations: [Target, ProbeCall][]): Promise<void> {
    for (const [target, call] of creations) {
      let { outcome } = await this.#subject.call(call, 0);
      // What it was made from may be gone, or have another id by now.
      const [start] = outcome.status === 'ok' ? [] : this.#seen.startsFor(target);
      if (start) ({ outcome } = await this.#subject.call({ ...call, arguments: start }, 0));
      if (outcome.status === 'ok') this.#seen.note(target, start ?? call.arguments, outcome.result);
    }
    this.#restartsMadeUpFor = this.#subject.restarts;
  }

  /**
   * The calls so far have filled in, or used up, the things that they were aimed at. One that was just made still has
   * its empty fields, which is where a tool is likeliest to trip.
   */
  async #tryOnNewThing(target: Target): Promise<void> {
    const { omitted } = this.#tallies.get(target.tool) as ProbedTool;
    const creations = this.#creationsFor(target, this.#seen.startsFor(target)[0] ?? {});
    if (omitted > 0 || creations.length === 0) return;
    this.#tell({ tool: target.tool, activity: 'calling' });
    await this.#create(creations);
    const [start = target.startsFrom] = this.#seen.startsFor(target);
    const aimed = { ...target, startsFrom: start, usesSeenValues: true };
    const sighting = await this.#try(aimed, { arguments: start }, CAREFUL_SETTLE_MS);
    if (sighting) await this.#record(sighting);
  }

  /** A tool that refuses a made-up id would be probed no deeper than its first line. */
  async #withSeenValues(target: Target, tally: ProbedTool): Promise<Target> {
    if (this.#seen.startsFor(target).length > 0) await this.#createAgain();
    for (const start of this.#seen.startsFor(target)) {
      const better = {
        ...(await targetOf(target.definition, this.#prepared.plan.seed, [start])),
        creates: target.creates,
        usesSeenValues: true,
      };
      const sighting = await this.#try(better, { arguments: start }, SETTLE_MS);
      if (sighting) await this.#record(sighting);
      if (sighting || tally.succeeded > 0) return better;
    }
    return target;
  }

  /** A server may die some time after the reply to the call that doomed it. */
  async #findCulprit(crash: Sighting, recent: Input[]): Promise<Sighting> {
    if (this.#isKnown(crash) || !this.#subject.isProcess) return crash;
    for (const suspect of [crash.input, ...recent]) {
      const again = await this.#try(crash.target, suspect, CAREFUL_SETTLE_MS);
      if (again?.fault.code === 'crash') return again;
    }
    return { ...crash, after: undefined };
  }

  #isKnown({ target, input, fault }: Sighting): boolean {
    return this.#sightings.some(
      (known) =>
        known.target.tool === target.tool &&
        isSameFault(known.fault, fault) &&
        (known.input.field === undefined ||
          input.field === undefined ||
          known.input.field === input.field ||
          isSameJson(known.input.arguments, input.arguments)),
    );
  }

  async #record(sighting: Sighting): Promise<void> {
    if (this.#isKnown(sighting)) return;
    // It is listed before it is shrunk, since the server may not come back.
    this.#sightings.push(sighting);
    const { target, input, fault } = sighting;
    if (!sighting.after || (fault.code === 'hang' && fault.severity === 'warning')) return;
    const placesIn = (values: JsonObject) =>
      (problemsOf(target.definition.inputSchema, values) ?? []).map(({ path }) => formatPath(path)).join();
    const mistakes = placesIn(input.arguments);
    const hasTime = this.#allowance();
    await shrinkArguments(input.arguments, target.startsFrom, async (values) => {
      // Valid input stays valid, and a mistake stays the only one.
      if (!hasTime() || placesIn(values) !== mistakes) return false;
      this.#tell({ activity: 'shrinking' });
      const smaller = await this.#try(target, { ...input, arguments: values }, settleFor(fault));
      if (!smaller || !isSameFault(fault, smaller.fault) || smaller.fault.severity !== fault.severity) return false;
      Object.assign(sighting, { ...smaller, earlier: sighting.earlier });
      return true;
    });
    this.#sightings.pop();
    if (!this.#isKnown(sighting)) this.#sightings.push(sighting);
  }

  /** A saved test meets a server that has just started. This finds the earlier calls that it must then make first. */
  async #repeatAfresh(sighting: Sighting): Promise<void> {
    const { target, input, fault, earlier } = sighting;
    // A crash that was repeated has had its fresh start.
    const isSettled = sighting.after !== undefined && fault.code === 'crash' && !target.usesSeenValues;
    if (!this.#subject.isProcess || fault.severity !== 'error' || fault.code === 'hang' || isSettled) return;
    const showsAfter = async (calls: ProbeCall[]) => {
      const { after, arguments: values } = await this.#restartAndRepeat(calls, callOf({ target, input }));
      this.#tell({ tool: target.tool, activity: 'shrinking' });
      const again = await this.#try(
        { ...target, usesSeenValues: false },
        { ...input, arguments: values },
        settleFor(fault),
      );
      if (again?.fault.code === fault.code) Object.assign(sighting, { after, input: again.input });
      return again?.fault.code === fault.code;
    };
    if (await showsAfter([])) return;
    const creations = earlier.filter((call) => [...this.#creations.values()].includes(call));
    const needed = this.#creationsFor(target, input.arguments).map(([, call]) => call);
    for (const enough of [needed.length < creations.length ? needed : [], creations, earlier]) {
      if (enough.length === 0 || !(await showsAfter(enough))) continue;
      const hasTime = this.#allowance(Infinity);
      return shrinkList(enough, async (calls) => hasTime() && calls.length > 0 && showsAfter(calls));
    }
    sighting.after = undefined;
  }

  /** A fresh server may give out other ids. Those then take the place of the old, in these calls and in the `last`. */
  async #restartAndRepeat(calls: ProbeCall[], last: ProbeCall): Promise<{ after: ProbeCall[]; arguments: JsonObject }> {
    this.#subject.restartBeforeNextCall();
    const firsts = new Map<string | undefined, { call: ProbeCall; made: NonNullable<ProbeCall['made']> }>();
    const renewed = (tool: string, field: string, old: Json) => {
      const { effect } = this.#prepared.targets.find((each) => each.tool === tool) as Target;
      const first = firsts.get(this.#seen.makerOf(field, old, effect));
      const id = first ? inTypeOf(old, first.made.id) : old;
      if (first && id !== old) first.call.made = first.made;
      return id;
    };
    const withNewIds = ({ tool, arguments: values }: ProbeCall) =>
      Object.fromEntries(Object.entries(values).map(([field, value]) => [field, renewed(tool, field, value)]));
    const after: ProbeCall[] = [];
    for (const earlier of calls) {
      const { tool } = earlier;
      const call = { tool, arguments: withNewIds(earlier) };
      after.push(call);
      const { outcome } = await this.#subject.call(call, 0);
      const maker = firsts.has(tool) ? undefined : [...this.#creations.keys()].find((each) => each.tool === tool);
      const made = maker && outcome.status === 'ok' && this.#seen.madeBy(maker, call.arguments, outcome.result);
      if (made) firsts.set(tool, { call, made });
    }
    return { after, arguments: withNewIds(last) };
  }

  #allowance(calls = MOST_SHRINKING_CALLS): () => boolean {
    const lastCall = this.#subject.calls + calls;
    const deadline = performance.now() + Math.max(LEAST_SHRINKING_MS, this.#timeoutMs * SHRINKING_TIMEOUTS);
    return () => this.#subject.calls < lastCall && performance.now() < deadline && !this.#options.signal.aborted;
  }

  #findings(): ProbeFinding[] {
    const findings = this.#sightings.map(({ target, input, fault, trial, after }): ProbeFinding => {
      const note = after ? after.length > 0 && messages.afterOthers(after.length) : messages.notRepeated;
      const problems = problemsOf(target.definition.inputSchema, input.arguments);
      return {
        server: this.#prepared.plan.server,
        ...callOf({ target, input }),
        severity: fault.severity,
        code: fault.code,
        summary: note ? sentences([note, fault.summary]) : fault.summary,
        fix: fault.fix,
        fitsSchema: problems && problems.length === 0,
        after: after?.length ? after : undefined,
        isRepeatable: after !== undefined,
        stderr: trial.stderr.length > 0 ? trial.stderr : undefined,
      };
    });
    return findings.sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  }

  #tell(change: Partial<ProbeProgress>): void {
    this.#progress = { ...this.#progress, ...change };
    const { tool, activity, done, total } = this.#progress;
    const count = done < total ? { done, total } : { done: this.#subject.calls };
    this.#options.onProgress?.({ tool, activity, ...count, found: this.#sightings.length });
  }
}

/**
 * Probes a server on a connection of its own. `prepare` is given that connection once the tools are listed, and
 * returns the plan that the person has agreed to, or throws.
 */
export function probe(
  hub: Hub,
  spec: ServerSpec,
  prepare: (connection: Connection) => Promise<PreparedProbe>,
  options: ProbeOptions,
): Promise<ProbeReport> {
  const listener = new Listener();
  return hub.withOwnConnection(spec, { purpose: 'probe', observe: listener.observe }, async (connection) => {
    await unlessAborted(connection.listed(['tools']), options.signal);
    connection.assertConnected();
    return new Probe(connection, listener, await prepare(connection), options).run();
  });
}
