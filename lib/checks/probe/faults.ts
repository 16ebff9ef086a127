import type { ProbeFinding } from '../../contract/probe';
import { describeProblem } from '../../contract/schema/validate';
import { sentences, type Text, verbatim } from '../../contract/text';
import { type JsonObject, stringifyJson } from '../../contract/values/json';
import { valueAt } from '../../contract/values/path';
import { shorten } from '../../contract/values/shorten';
import { findings } from '../../mcp/findings';
import { changesThings } from '../../mcp/tool-effects';
import { type UnhandledException, unhandledException } from '../exceptions';
import { malformedResult } from '../schema-issues';
import { leavesOf, observe } from '../tests/observed';
import { isIdField } from '../tests/references';
import { type Input, problemsOf } from './inputs';
import { messages } from './messages';
import type { Target } from './plan';
import { TIMEOUTS_WITH_PROGRESS, type Trial } from './subject';

export interface Fault extends Pick<ProbeFinding, 'code' | 'severity' | 'summary' | 'fix'> {
  /** The same for two calls that run into the same fault. */
  cause: string;
}

export interface Circumstances {
  target: Target;
  timeoutMs: number;
  /** The tool has succeeded in time, so it is not simply a slow one. */
  hasSucceeded: boolean;
}

/** How a tool that does not set `isError` begins a refusal. */
const REFUSAL_IN_WORDS =
  /^\W{0,4}(?:error|invalid|failed|cannot|could not|unknown|missing|no such|错误|无效)|"(?:error":\s*["{]|(?:ok|success)":\s*false)/i;
const NAMED_AS_IN_A_CALL = ['output_mismatch', 'unlisted_parameters'] as const;
const WORDS_READ = 200;
const LONGEST_QUOTE = 120;

/** A message without the parts that change with the input. */
function causeIn(line: string, values: JsonObject): string {
  const sent = stringifyJson(values);
  return line
    .replace(/(['"])(.*?)(?:\1|…$)/g, (whole, _, inside) => (sent.includes(inside) ? '' : whole))
    .replace(/\bnull\b|\bundefined\b|[-\d.]+|Received .*|interface \{\} is .*/g, '');
}

function exceptionFault({ kind, line, operation }: UnhandledException, values: JsonObject, isInvalid: boolean): Fault {
  const cause = operation ?? causeIn(line, values);
  const fault = { code: 'unhandled_exception', fix: messages.exceptionFix, cause } as const;
  switch (kind) {
    case 'passed_on':
      return { ...fault, severity: 'error', summary: messages.exception(line) };
    case 'withheld':
      // Some SDKs turn down a wrong type in just these words, before the tool has run.
      return {
        ...fault,
        severity: isInvalid ? 'warning' : 'error',
        summary: messages.withheldException(line),
        cause: `withheld ${isInvalid}`,
      };
    case 'suspected':
      return { ...fault, severity: 'warning', summary: messages.suspectedException(line) };
  }
}

/** A tool may be right to take long over `seconds: 60`, or over a million rows, but not over a high id. */
function asksForMuch(values: JsonObject, { target, timeoutMs }: Circumstances): boolean {
  return leavesOf(values).some(
    ({ leaf, path }) =>
      typeof leaf === 'number' &&
      !isIdField(path) &&
      leaf >= Math.max(timeoutMs / 1000, 1) &&
      leaf !== valueAt(target.startsFrom, path),
  );
}

/** What one call shows to be wrong with a tool, if anything. A clear refusal shows nothing. */
export function faultIn(trial: Trial, input: Input, circumstances: Circumstances): Fault | undefined {
  const fault = faultInAnswer(trial, input, circumstances);
  if (fault || trial.stray === undefined || trial.outcome.error?.code === 'too_large') return fault;
  // Unlike a greeting at the start, this lands among the replies, and can tear one of them apart.
  const { summary, fix } = findings.strayOutput(shorten(trial.stray, LONGEST_QUOTE));
  return { code: 'stray_stdout', severity: 'error', summary, fix, cause: '' };
}

function faultInAnswer(trial: Trial, input: Input, circumstances: Circumstances): Fault | undefined {
  const { outcome, stderr, death, isBlocked, httpStatus = 0 } = trial;
  const { target, timeoutMs, hasSucceeded } = circumstances;
  const values = input.arguments;
  const thrown = unhandledException({ isError: true, stderr, arguments: values })?.line;
  const withCause = (...texts: (Text | false | undefined)[]) =>
    sentences([...texts, thrown !== undefined && verbatim(thrown)].filter((text) => !!text));

  if (death) {
    const describe = outcome.result ? messages.crashedAfterReply : messages.crashed;
    const summary = withCause(describe(death.summary));
    return { code: 'crash', severity: 'error', summary, fix: messages.crashFix, cause: causeIn(thrown ?? '', values) };
  }
  if (outcome.status === 'timeout' || outcome.status === 'cancelled') {
    const isSilent = outcome.status === 'timeout';
    const isStuck = thrown !== undefined || (isSilent && hasSucceeded && !asksForMuch(values, circumstances));
    const seconds = timeoutMs / 1000;
    const waited = isSilent ? messages.noAnswer(seconds) : messages.noEnd(seconds * TIMEOUTS_WITH_PROGRESS);
    const summary = withCause(waited, isBlocked && messages.blocked);
    return { code: 'hang', severity: isStuck ? 'error' : 'warning', summary, fix: messages.hangFix, cause: '' };
  }
  if (outcome.error && !outcome.rpcError) {
    // A 4xx is the server's refusal, and a reply that is too large for Plugboard is no fault of the server.
    if (outcome.status === 'not_sent' || outcome.error.code === 'too_large') return undefined;
    if (httpStatus >= 400 && httpStatus < 500) return undefined;
    const summary = messages.noUsableReply(outcome.diagnosis?.summary ?? outcome.error.text);
    const severity = httpStatus === 500 ? 'error' : 'warning';
    return { code: 'unhandled_exception', severity, summary, fix: messages.exceptionFix, cause: 'no reply' };
  }

  const broken = outcome.findings.find(({ severity, code }) => severity === 'error' || code === 'empty_result');
  if (broken) {
    const { severity, summary, fix } = broken;
    const code = NAMED_AS_IN_A_CALL.find((name) => name === broken.code) ?? 'malformed_result';
    return { code, severity, summary, fix, cause: causeIn(summary.en, values) };
  }
  const malformed = outcome.result && malformedResult(outcome.result);
  if (malformed) {
    const cause = causeIn(malformed.en, values);
    return { code: 'malformed_result', severity: 'error', summary: malformed, fix: messages.malformedFix, cause };
  }

  const reply = outcome.result ? observe(outcome.result).text : outcome.rpcError?.message;
  // Where even the first call misses the schema, the schema is misread or broken, and proves nothing.
  const isJudged = problemsOf(target.definition.inputSchema, target.startsFrom)?.length === 0;
  const [problem] = (isJudged && problemsOf(target.definition.inputSchema, values)) || [];
  const exception = unhandledException({ reply, isError: outcome.status !== 'ok', stderr, arguments: values });
  if (exception) return exceptionFault(exception, values, problem !== undefined);
  if (!problem || input.isTolerable || outcome.status !== 'ok') return undefined;
  if (REFUSAL_IN_WORDS.test(reply?.slice(0, WORDS_READ) ?? '')) return undefined;
  const summary = messages.accepted(describeProblem(problem));
  // A tool that changes things has by now acted on the bad value. A search that clamps its limit harms nobody, and
  // many a sound tool ignores or converts a value of the wrong type.
  const severity = changesThings(target.definition) && problem.keyword !== 'type' ? 'error' : 'warning';
  return { code: 'invalid_input_accepted', severity, summary, fix: messages.acceptedFix, cause: severity };
}
