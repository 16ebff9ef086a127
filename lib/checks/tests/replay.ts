import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { answerForModel } from '../../agent/content/attachments';
import { tokensIn } from '../../agent/content/model-content';
import type { ProjectConfig } from '../../config/project-config';
import { variableReader } from '../../config/variables/taken-out';
import { errorInfo, PlugboardError } from '../../contract/errors';
import type { Answer } from '../../contract/questions';
import type { ReplyFlaw } from '../../contract/reply-flaw';
import type { Failure, StepResult, TestResult } from '../../contract/saved-tests';
import { sentences, verbatim } from '../../contract/text';
import { literalPattern } from '../../contract/values/escape';
import { asText, exactDigits, isSameJson, type Json, type JsonObject, stringifyJson } from '../../contract/values/json';
import type { Connection } from '../../mcp/connection';
import { describe } from '../../mcp/diagnosis/server-failure';
import { findings as knownFindings } from '../../mcp/findings';
import { Redaction } from '../../secrets/redaction';
import { certainException } from '../exceptions';
import { malformedResult } from '../schema-issues';
import { toolChanges } from '../snapshot/changes';
import type { TestedResult } from './as-client';
import { Clock, clockFields, echoedTimes, holdsTime, startOf } from './clock';
import {
  asCompared,
  differences,
  endsAsExpected,
  isOtherItem,
  type Mismatch,
  pick,
  reportedFailure,
  unmet,
} from './expectations';
import { loosened } from './loosened';
import { IdOrigins, StandIns, stillIn } from './made-ids';
import { messages } from './messages';
import { mapLeaves, type Observed, observe, refusalAsResult, textValueOf } from './observed';
import { isIdField, KnownValues, referenceFiller, savedReference, variablesIn } from './references';
import { stepMayChange, targetsOfChanges } from './step-effects';
import { type Expectation, plannedStep, type SavedTest, type Step } from './test-format';
import { merged, type Update } from './updates';
import {
  ANY_SECRET,
  isLostId,
  keysAndTokensIn,
  realExpectation,
  type SecretsIn,
  withWildcardsFilled,
} from './wildcards';

export interface ReplayOptions {
  config: ProjectConfig;
  /** Every server that the test names, started for it. */
  servers: Map<string, Connection>;
  signal: AbortSignal;
  /** Whether the updates are going to be written. */
  update?: boolean;
  /** The steps that have just been updated. What differs in their results now differs from run to run. */
  justUpdated?: Set<unknown>;
  onStep(step: StepResult): void;
  /** Called with what the server answered to a step. */
  onAnswer?(callId: string, answer: JsonObject, flaw?: ReplyFlaw): void;
  /** Hears each result of a tool that its server lists. */
  onResult?(tested: TestedResult): void;
}

/** How long a server gets to crash after a reply. A long test shares `inAll` among its steps. */
const AFTERMATH_MS = { step: 25, lastStep: 100, inAll: 3000 };
const PING_MS = 1000;
const STDERR_WAIT_MS = 20;
/** What a test's `tools` hold of a tool. */
const KEPT_OF_TOOL = ['description', 'inputSchema', 'outputSchema', 'annotations'];

const savesMadeId = (step: Step, name: string) => step.expect?.made?.includes(savedReference(name));

/** What saving would note of a call that has just been made. */
interface CallFacts {
  made: string[];
  clock: ReturnType<typeof clockFields>;
}

/** A step cannot run because of what an earlier one did. */
class Blocked extends PlugboardError {}

/** One pass over a test's steps, with no model. */
export class Replay {
  /** What would make the test pass where a result or a definition has only changed. */
  readonly updates: Update[] = [];
  readonly #options: ReplayOptions;
  readonly #redaction: Redaction;
  /** The secrets that the servers were started with and that the test was given, however ordinary they look. */
  readonly #given: string[];
  readonly #fillIn: (template: Json) => Json;
  readonly #fillInExpected: (template: Json) => Json;
  /** Undefined where a step was to save a value and could not. */
  readonly #saved = new Map<string, Json | undefined>();
  #targets = new Set<string>();
  /** The arguments of the latest call. */
  #sent: JsonObject = {};
  /** The steps whose calls were answered or refused as the test says, whatever their results held. */
  readonly #wentAsPlanned = new Set<Step>();
  /** The first tool that may change things and did not go so. Later results come from another state than the test's. */
  #derailedBy?: string;
  readonly #known = new KnownValues();
  readonly #clock = new Clock();
  readonly #origins = new IdOrigins();
  readonly #standIns = new StandIns(this.#origins);
  /** The servers that answer a ping. */
  readonly #pinged = new Set<Connection>();
  readonly #down = new Set<Connection>();

  constructor(options: ReplayOptions) {
    this.#options = options;
    const { config } = options;
    this.#redaction = new Redaction(config.options.secrets);
    this.#given = config
      .snapshot()
      .servers.flatMap(({ expansion }) => config.secrets.inEntry(expansion?.entry ?? {}).map(({ value }) => value));
    const read = variableReader(config);
    const variable = (name: string) => {
      const value = read(name);
      if (config.secrets.find(value, name).length === 0) this.#known.set(`env:${name}`, value);
      else if (!this.#given.includes(value)) this.#given.push(value);
      return value;
    };
    this.#fillIn = referenceFiller(variable, (name) => this.#savedValue(name));
    this.#fillInExpected = referenceFiller(variable, (name) =>
      this.#standIns.keptApart(savedReference(name), this.#savedValue(name)),
    );
  }

  async runSteps({ steps }: SavedTest): Promise<void> {
    const { servers, signal, onStep } = this.#options;
    await Promise.all([...servers.values()].map((connection) => this.#tryPing(connection)));
    this.#targets = targetsOfChanges(steps, servers);
    const lastSteps = new Map(steps.map((step) => [step.server, step]));
    const aftermathMs = Math.min(AFTERMATH_MS.step, Math.floor(AFTERMATH_MS.inAll / steps.length));
    for (const [index, step] of steps.entries()) {
      if (signal.aborted) return;
      const result: StepResult = {
        ...plannedStep(step),
        status: 'running',
        callId: `test_${randomUUID()}`,
        failures: [],
      };
      onStep(result);
      try {
        const waitMs = lastSteps.get(step.server) === step ? AFTERMATH_MS.lastStep : aftermathMs;
        result.failures = (await this.#runStep(step, index, result, waitMs)).map(this.#reported);
        result.status = result.failures.length > 0 ? 'failed' : 'passed';
      } catch (error) {
        result.failures = [this.#reported({ summary: errorInfo(error).text })];
        result.status = error instanceof Blocked || signal.aborted ? 'skipped' : 'failed';
      }
      if (!this.#wentAsPlanned.has(step) && stepMayChange(step, servers)) this.#derailedBy ??= step.tool;
      const showsStderr = result.status === 'failed' && result.stderr?.length;
      result.stderr = showsStderr ? this.#redaction.conceal(result.stderr, ANY_SECRET) : undefined;
      for (const name of Object.keys(step.save ?? {})) if (!this.#saved.has(name)) this.#saved.set(name, undefined);
      onStep(result);
    }
  }

  /** Judges the test's `tools` as `diff` would. A server that went down in a step has already failed the test. */
  checkDefinitions({ tools = [] }: SavedTest): Required<Pick<TestResult, 'failures' | 'changes'>> {
    const judged = { failures: [] as Failure[], changes: [] as NonNullable<TestResult['changes']> };
    const kept = (tool: object): JsonObject =>
      JSON.parse(
        JSON.stringify(Object.fromEntries(Object.entries(tool).filter(([key]) => KEPT_OF_TOOL.includes(key)))),
      );
    for (const [index, written] of tools.entries()) {
      const { server, name } = written;
      const connection = this.#options.servers.get(server);
      if (!connection || this.#down.has(connection)) continue;
      const listed = connection.catalogue.tools.find((tool) => tool.name === name);
      if (!listed) {
        const { error } = connection.summary();
        judged.failures.push(this.#reported({ summary: error ? verbatim(error) : messages.toolGone(server, name) }));
        continue;
      }
      const actual = kept(listed);
      const expected = withWildcardsFilled(kept(written), actual, { secretsIn: this.#secretsIn }) as JsonObject;
      const changes = this.#redaction.conceal(toolChanges(name, expected, actual), ANY_SECRET);
      if (changes.length === 0) continue;
      const fresh = this.#redaction.conceal(actual, ANY_SECRET);
      this.updates.push({
        path: ['tools', index],
        fields: Object.fromEntries(KEPT_OF_TOOL.map((key) => [key, fresh[key]])),
      });
      const breaking = changes.filter(({ kind }) => kind === 'breaking').map(({ summary }) => summary);
      const summary = sentences([messages.toolChanged(server, name), ...breaking]);
      if (breaking.length > 0) judged.failures.push(this.#reported({ summary, expected, actual }));
      else judged.changes.push(...changes.map((change) => ({ server, ...change })));
    }
    return judged;
  }

  /** A server that ignores a ping, or dies of one, is the doctor's business, and is not sent another. */
  async #tryPing(connection: Connection): Promise<void> {
    if (connection.status !== 'connected') return;
    const ping = connection.ping({ timeoutMs: PING_MS, signal: this.#options.signal });
    if (
      await ping.then(
        () => true,
        () => false,
      )
    )
      this.#pinged.add(connection);
    else if (connection.summary().status === 'failed') {
      connection.restart();
      await connection.listed();
    }
  }

  /** Waits to see whether the server survives the call that it has just answered. */
  async #deathAfterReply(connection: Connection, waitMs: number): Promise<Mismatch[]> {
    if (waitMs > 0) await sleep(waitMs);
    // On a busy machine, a process that is bound to die may not have got to it yet. It does before it answers.
    if (this.#pinged.has(connection) && connection.status === 'connected')
      await connection.ping({ timeoutMs: PING_MS, signal: this.#options.signal }).catch(() => {});
    const { diagnosis } = connection.summary();
    if (!diagnosis) return [];
    this.#down.add(connection);
    return [{ summary: messages.diedAfter(describe({ ...diagnosis, fix: undefined })) }];
  }

  async #runStep(step: Step, index: number, result: StepResult, waitMs: number): Promise<Mismatch[]> {
    const { servers, signal } = this.#options;
    const { server, kind, name, callId } = result;
    const connection = servers.get(server) as Connection;
    if (this.#down.has(connection)) throw new Blocked('conflict', messages.diedEarlier(server));
    const answers = this.#fillIn((step.answers ?? []) as Json) as Answer[];
    const given = this.#fillIn(result.arguments as Json) as JsonObject;
    const request = kind === 'resource' ? { kind, name: String(this.#fillIn(name)) } : { kind, name, arguments: given };
    this.#redaction.noteSent([request, answers]);
    const isActing = kind === 'tool' && connection.actingAs !== undefined;
    const asClient = isActing && (await (await import('./as-client')).clientCheck(connection, name, given));
    const options = {
      callId,
      signal,
      answers,
      unattended: true,
      stderrWaitMs: STDERR_WAIT_MS,
      timeoutMs: step.timeoutMs,
    };
    const sentAt = Date.now();
    const outcome = await connection.call(request, options);
    this.#sent = given;
    this.#clock.noteCall(step.expect ?? {}, sentAt, startOf(connection));
    this.#standIns.noteCall(step.expect?.made ?? []);
    const { findings, questions: asked, stderr } = outcome;
    result.ms = outcome.ms;
    if (outcome.status === 'disconnected') this.#down.add(connection);
    else result.stderr = stderr;
    // What follows a question that nobody answered is not what the test is about, and must not reach `--update`.
    if (!step.declineQuestions && findings.some(({ code }) => code === knownFindings.unanswered.code))
      throw new PlugboardError('conflict', messages.unanswered);
    // Only the server's own refusal is an error that a test can expect: a crash or a timeout is not.
    if (outcome.error && outcome.status !== 'protocol_error') throw outcome.error;
    const raw = outcome.result ?? refusalAsResult(outcome.rpcError?.message ?? '');
    const tool = kind === 'tool' && connection.catalogue.tools.findLast((each) => each.name === name);
    const death = await this.#deathAfterReply(connection, waitMs);

    this.#redaction.note([raw, stderr]);
    const observed = observe(raw);
    // Before any cut to a chat's limit, which would let every larger bound pass.
    result.tokens = tokensIn(answerForModel(kind, raw));
    this.#options.onAnswer?.(callId, this.#redaction.conceal(raw, ANY_SECRET), outcome.flaw);
    const lost = this.#save(step, given, observed);
    const exception = certainException({ reply: observed.text, isError: observed.isError, stderr, arguments: given });
    if (exception) return [{ summary: messages.unhandled(exception) }, ...death];
    if (endsAsExpected(step.expect ?? {}, observed)) this.#wentAsPlanned.add(step);
    if (lost.length > 0) return [...unmet({ error: step.expect?.error }, observed, 0), ...lost, ...death];
    const brokenPromises = findings.filter(({ severity }) => severity === 'error').map(({ summary }) => ({ summary }));
    // A step that takes any answer still needs one that a client can read.
    const malformed = kind === 'tool' && step.expect?.error === 'allowed' && malformedResult(outcome.result ?? {});
    if (malformed) brokenPromises.push({ summary: malformed });
    const notAsked = asked < answers.length ? [{ summary: messages.notAsked(asked, answers.length) }] : [];
    const mayChange = stepMayChange(step, servers);
    const beside = step.expect?.text === undefined ? null : textValueOf(observed);
    const made = this.#origins.madeBy(given, [observed.value, beside], mayChange);
    const reused = this.#reusedIds(step);
    const misaimed = mayChange ? [] : this.#otherItems(step, observed);
    if (misaimed.length > 0) return [...misaimed, ...death];
    const expected = this.#settled(step, index, observed, result, {
      made,
      clock: clockFields(sentAt, startOf(connection)),
    });
    const failures = [...notAsked, ...reused, ...unmet(expected, observed, result.tokens), ...brokenPromises, ...death];
    if (this.#derailedBy && this.#wentAsPlanned.has(step) && differences(expected, observed).length > 0)
      failures.push({ summary: messages.mayFollowFrom(this.#derailedBy) });
    if (!outcome.result) return failures;
    const tested = { answer: { result: outcome.result, flaw: outcome.flaw }, expected: expected.contains ?? [] };
    if (tool) this.#options.onResult?.({ connection, call: { tool, arguments: given }, ...tested });
    return failures.length > 0 || !asClient ? failures : asClient(tested.answer, tested.expected);
  }

  /** Takes the values that the step saves, and names those that are missing. */
  #save(step: Step, given: JsonObject, observed: Observed): Mismatch[] {
    return Object.entries(step.save ?? {}).flatMap(([name, source]) => {
      const value = pick(source, observed);
      const isId =
        savesMadeId(step, name) || isIdField([name]) || (typeof source === 'string' && isIdField(source.split('.')));
      // `equals` cannot notice this, since it holds the saved value against itself.
      if (isId && isLostId(value, stringifyJson(given))) {
        this.#saved.set(name, undefined);
        return { summary: messages.notAnId(name, JSON.stringify(value)) };
      }
      this.#saved.set(name, value);
      if (value === undefined)
        return { summary: messages.notSaved(name, typeof source === 'string' ? source : `/${source.pattern}/`) };
      this.#known.set(name, value);
      return [];
    });
  }

  /** `equals` holds a saved id against itself, and so cannot notice that it is an old one. */
  #reusedIds(step: Step): Mismatch[] {
    return Object.keys(step.save ?? {})
      .filter((name) => savesMadeId(step, name))
      .filter((name) => !this.#standIns.claim(asText(this.#savedValue(name))))
      .map((name) => ({ summary: messages.notNew(name) }));
  }

  /** A place in a list may now hold something else, which a later step must not change or delete, even under `--update`. */
  #otherItems({ save = {}, expect }: Step, observed: Observed): Mismatch[] {
    const targets = Object.entries(save).filter(([name]) => this.#targets.has(name));
    if (targets.length === 0) return [];
    const expected = this.#filled(expect ?? {}, observed);
    const others = targets.filter(([, source]) => isOtherItem(source, expected, observed)).map(([name]) => name);
    if (others.length === 0) return [];
    for (const name of others) this.#saved.set(name, undefined);
    return [...differences(expected, observed), ...others.map((name) => ({ summary: messages.otherItem(name) }))];
  }

  #filled(expect: Expectation, observed: Observed, timesMayMove = true): Expectation {
    const { equals, text, contains, made } = expect;
    const filled = {
      ...expect,
      equals: equals === undefined ? undefined : this.#fillInExpected(equals),
      text: text === undefined ? undefined : this.#fillInExpected(text),
      contains: contains?.map((wanted) => String(this.#fillIn(wanted))),
    };
    const isEcho = echoedTimes(this.#sent, filled.equals ?? null);
    const leeway = {
      secretsIn: this.#secretsIn,
      gapsIn: (written: string, name: string) => [
        ...this.#standIns.gapsIn(written, name),
        ...(timesMayMove && !isEcho(written, name) ? this.#clock.gapsIn(written) : []),
      ],
    };
    // A first pass learns the new ids, which a sentence may mention before the field that holds them.
    if (made) realExpectation(filled, observed, leeway);
    return realExpectation(filled, observed, leeway);
  }

  /** What the step is held to. Where its result differs, this also notes the update that would mend it. */
  #settled(step: Step, index: number, observed: Observed, result: StepResult, facts: CallFacts): Expectation {
    const written = step.expect ?? {};
    const expected = this.#filled(written, observed);
    // A call that has begun to fail is never accepted as the new normal, nor is what follows from it.
    if (this.#derailedBy || !endsAsExpected(expected, observed) || differences(expected, observed).length === 0)
      return expected;
    const { justUpdated } = this.#options;
    const path = ['steps', index, 'expect'];
    if (!justUpdated) {
      this.updates.push({ path, fields: this.#accepted(written, observed, facts) });
      result.newResult = 'offered';
      return expected;
    }
    const fresh = this.#rewritten(written, expected, observed);
    const fields: Pick<Expectation, 'equals' | 'text' | 'ignore'> = {};
    for (const field of ['equals', 'text'] as const) {
      if (written[field] === undefined) continue;
      const { equals, ignore } = loosened(written[field], fresh[field] ?? null);
      fields[field] = equals;
      if (ignore.length > 0) fields.ignore = [...new Set([...(fields.ignore ?? written.ignore ?? []), ...ignore])];
    }
    const relaxed = this.#filled({ ...written, ...fields }, observed);
    if (!justUpdated.has(index) || differences(relaxed, observed).length > 0) return expected;
    this.updates.push({ path, fields });
    result.loosened = true;
    return relaxed;
  }

  /** The fields that make a step expect this result. All its times are written anew, since they share one `savedAt`. */
  #accepted(written: Expectation, observed: Observed, facts: CallFacts): Update['fields'] {
    const stopsRepeating = written.textRepeatsValue && !isSameJson(observed.value, textValueOf(observed));
    const held = stopsRepeating ? { ...written, text: null } : written;
    const fresh = this.#rewritten(held, this.#filled(held, observed, false), observed);
    const values = Object.values(fresh);
    // An id that was checked before is meant to be.
    const checked = new Set(stillIn([written.equals ?? null, written.text ?? null], facts.made));
    const added = stillIn(values, facts.made).filter((id) => !checked.has(id));
    const made = [...new Set([...(written.made ?? []), ...added])];
    return {
      ...fresh,
      ...(stopsRepeating && { textRepeatsValue: undefined }),
      ...(made.length > 0 && { made }),
      ...(holdsTime(stringifyJson(values)) && facts.clock),
    };
  }

  /** The step's `equals` and `text`, if it has them, with this result wherever they no longer fit. */
  #rewritten(written: Expectation, filled: Expectation, observed: Observed) {
    const fresh: { equals?: Json; text?: Json } = {};
    for (const field of ['equals', 'text'] as const) {
      const before = written[field];
      if (before === undefined) continue;
      const value = field === 'text' ? textValueOf(observed) : observed.value;
      const actual = asCompared({ equals: filled[field], ignore: written.ignore }, value);
      fresh[field] = merged(before, filled[field], actual, this.#asWritten(actual, before));
    }
    return fresh;
  }

  /** A result as a test writes it. A variable that the step already used is put back, however short its value. */
  #asWritten(actual: Json, before: Json): Json {
    let template = this.#redaction.conceal(this.#known.toExpected(actual), ANY_SECRET);
    for (const name of new Set(variablesIn(JSON.stringify(before)))) {
      const reference = `\${env:${name}}`;
      const value = String(this.#fillIn(reference));
      const word = new RegExp(String.raw`\$\{[^}]*\}|(?<![A-Za-z\d])${literalPattern(value)}(?![A-Za-z\d])`, 'g');
      const putBack = (text: string) => text.replace(word, (found) => (value && found === value ? reference : found));
      template = mapLeaves(template, (leaf) => (typeof leaf === 'string' && !exactDigits(leaf) ? putBack(leaf) : leaf));
    }
    return this.#standIns.asWritten(template);
  }

  /** `--update` writes out any key or token that is no secret. */
  #secretsIn: SecretsIn = (text, name) => [
    ...this.#given,
    ...this.#redaction.find(text, name).map(({ value }) => value),
    ...(this.#options.update ? [] : keysAndTokensIn(text, name)),
  ];

  #reported = (mismatch: Mismatch): Failure => reportedFailure(this.#redaction, mismatch);

  #savedValue(name: string): Json {
    if (!this.#saved.has(name)) throw new PlugboardError('bad_request', messages.unknownValue(name));
    const value = this.#saved.get(name);
    if (value === undefined) throw new Blocked('conflict', messages.needsEarlier(name));
    return value;
  }
}
