import type { Harness } from '../../../agent/chats/open-chat';
import type { RequestedCall } from '../../../agent/loop/reply';
import { Policy, type PolicyServer } from '../../../agent/permissions/policy';
import { OWN_TOOL_NAMES, READ_RESOURCE } from '../../../agent/tools/own-tools';
import type { Toolbox } from '../../../agent/tools/toolbox';
import { initialSettings } from '../../../contract/chat/settings';
import type { CallEntry } from '../../../contract/chat/timeline';
import type { JudgedCall } from '../../../contract/live-tests';
import type { Answer } from '../../../contract/questions';
import type { Text } from '../../../contract/text';
import { isSameJson, type Json, type JsonObject } from '../../../contract/values/json';
import type { CallOutcome } from '../../../mcp/calls/outcome';
import type { Hub } from '../../../mcp/hub';
import { certainException } from '../../exceptions';
import { asCompared, endsAsExpected, type Mismatch, pick, search } from '../expectations';
import { observe, refusalAsResult } from '../observed';
import { referenceFiller } from '../references';
import type { SavedTest, Step } from '../test-format';
import { messages } from './messages';

type Target = Pick<JudgedCall, 'server' | 'tool'>;

/** A call that the test expects. Its arguments may still hold references. */
interface Expected extends Target {
  arguments: JsonObject;
  step: Step;
}

/** A model reads a resource through a tool of the agent's own, and has no way to get a prompt. */
function expectedCalls({ steps }: SavedTest): Expected[] {
  return steps.flatMap((step): Expected[] => {
    const { server, tool, resource: uri } = step;
    if (tool !== undefined) return [{ server, tool, arguments: step.arguments ?? {}, step }];
    return uri === undefined ? [] : [{ tool: READ_RESOURCE, arguments: { server, uri }, step }];
  });
}

const targetOf = ({ server, tool, name }: RequestedCall | CallEntry): Target => ({ server, tool: tool ?? name });
const isSameTool = (a: Target, b: Target) => a.server === b.server && a.tool === b.tool;
/** Searching for a tool, listing resources and loading a skill reach no server, and are no choice of a tool. */
const isLookUp = ({ server, tool }: Target) =>
  server === undefined && tool !== READ_RESOURCE && OWN_TOOL_NAMES.includes(tool);

/** A test's `allow`, read as a chat's `allowedTools` are. */
export function allowPolicy({ live }: SavedTest, servers: PolicyServer[]): Policy {
  return new Policy({ ...initialSettings, allowedTools: live?.allow ?? [] }, servers, new Map());
}

/** Decides, in one live run, which calls reach a server, and afterwards says what was wrong with the run. */
export class Referee implements Harness {
  readonly hub: Hub;
  /** The servers that have been sent a call. */
  readonly called = new Set<string>();
  readonly #test: SavedTest;
  readonly #variable: (name: string) => string;
  readonly #expected: Expected[];
  /** By call id. Each step accounts for one call. Their order is free, since independent calls may come in any. */
  readonly #matched = new Map<string, Expected>();
  readonly #allowed = new Set<string>();
  readonly #outcomes = new Map<Expected, CallOutcome>();

  constructor(test: SavedTest, hub: Hub, variable: (name: string) => string) {
    this.hub = hub;
    this.#test = test;
    this.#variable = variable;
    this.#expected = expectedCalls(test);
  }

  refusal(call: RequestedCall, toolbox: Toolbox): Text | undefined {
    const target = targetOf(call);
    if (isLookUp(target)) return undefined;
    const taken = new Set(this.#matched.values());
    const expected = this.#expected.find(
      (each) => !taken.has(each) && isSameTool(each, target) && this.#fits(each, call.arguments),
    );
    const server = call.server ?? String(call.arguments.server);
    if (expected) this.#matched.set(call.callId, expected);
    else {
      const policy = allowPolicy(this.#test, toolbox.servers);
      const tool = toolbox.byName.get(call.name);
      if ((tool ? policy.ofTool(tool) : policy.ofResources(server)).permission !== 'allow') return messages.notRun;
      this.#allowed.add(call.callId);
    }
    this.called.add(server);
    return undefined;
  }

  answers(callId: string): Answer[] | undefined {
    const answers = this.#matched.get(callId)?.step.answers;
    return answers && (this.#filled(answers as Json) as Answer[]);
  }

  onOutcome(callId: string, outcome: CallOutcome): void {
    const expected = this.#matched.get(callId);
    if (expected) this.#outcomes.set(expected, outcome);
  }

  /** `rounds` hold every call that the model asked for, also those that the policy stopped before `refusal`. */
  judge(rounds: (CallEntry & { sent: JsonObject })[][], answer: string | undefined) {
    const calls: JudgedCall[] = [];
    const mismatches: Mismatch[] = [];
    let due = this.#expected;
    /** The steps whose absence a wrong call already explains. */
    const replaced = new Set<Expected | undefined>();
    for (const round of rounds) {
      const made = new Set(round.map(({ callId }) => this.#matched.get(callId)));
      due = due.filter((each) => !made.has(each));
      for (const entry of round) {
        const call = { ...targetOf(entry), arguments: entry.sent };
        if (isLookUp(call)) continue;
        if (this.#matched.has(entry.callId) || this.#allowed.has(entry.callId)) {
          calls.push({ ...call, verdict: this.#allowed.has(entry.callId) ? 'allowed' : 'expected' });
          continue;
        }
        const meant = due.find((each) => isSameTool(each, call));
        const passedOver = meant ?? due[0];
        replaced.add(passedOver);
        if (meant) {
          calls.push({ ...call, verdict: 'wrong_arguments' });
          const [expected, actual] = [this.#filled(meant.arguments), entry.sent].map(this.#counted);
          mismatches.push({ summary: messages.wrongArguments(call.tool), expected, actual });
          continue;
        }
        const insteadOf = passedOver && nameBeside(passedOver, call);
        calls.push({ ...call, verdict: 'unexpected', insteadOf });
        const name = passedOver ? nameBeside(call, passedOver) : call.tool;
        mismatches.push({ summary: insteadOf ? messages.insteadOf(name, insteadOf) : messages.unexpected(name) });
      }
    }
    mismatches.push(
      ...due.filter((each) => !replaced.has(each)).map(({ tool }) => ({ summary: messages.notCalled(tool) })),
      ...[...this.#outcomes].flatMap(([expected, outcome]) => wrongEnding(expected, outcome)),
      ...(answer === undefined ? [] : this.#wrongAnswer(answer)),
    );
    return { calls, mismatches, sameArguments: due.length === 0 };
  }

  /** Arguments without those that may differ, or be absent on either side. */
  #counted = (values: Json): Json => asCompared({ ignore: this.#test.live?.ignore }, values);

  #fits(expected: Expected, sent: JsonObject): boolean {
    return isSameJson(this.#counted(this.#filled(expected.arguments)), this.#counted(sent));
  }

  /** A reference to a value that no step has saved yet stays as it is written, and so fits no call. */
  #filled(template: Json): Json {
    return referenceFiller(this.#variable, (name) => this.#saved(name) ?? `\${${name}}`)(template);
  }

  #saved(name: string): Json | undefined {
    const [{ step }, outcome] = [...this.#outcomes].findLast(([{ step }]) => step.save?.[name] !== undefined) ?? [{}];
    const [source, observed] = [step?.save?.[name], outcome && observedIn(outcome)];
    return source !== undefined && observed ? pick(source, observed) : undefined;
  }

  /** A model chooses its own capitals, so `contains` takes any. */
  #wrongAnswer(actual: string): Mismatch[] {
    const { contains = [], matches } = this.#test.live?.answer ?? {};
    const lacking = contains.filter((text) => !actual.toLowerCase().includes(String(this.#filled(text)).toLowerCase()));
    return [
      ...lacking.map((text) => ({ summary: messages.answerLacks(text), actual })),
      ...(matches !== undefined && !search(matches, actual)
        ? [{ summary: messages.answerMisses(matches), actual }]
        : []),
    ];
  }
}

/** A tool's name, with its server if the other tool has the same. */
function nameBeside({ server, tool }: Target, other: Target): string {
  return tool === other.tool && server !== undefined ? `${server} ${tool}` : tool;
}

/** Undefined if the server neither answered nor refused. */
function observedIn({ result, status, rpcError }: CallOutcome) {
  const raw = result ?? (status === 'protocol_error' && refusalAsResult(rpcError?.message ?? ''));
  return raw ? observe(raw) : undefined;
}

/** A result is not compared, but its call has to succeed, or be refused where the step expects that. */
function wrongEnding({ tool, step, arguments: given }: Expected, outcome: CallOutcome): Mismatch[] {
  const observed = observedIn(outcome);
  if (!observed) return [{ summary: messages.callFailed(tool), actual: outcome.error?.message }];
  const { isError, text } = observed;
  const hasThrown = certainException({ reply: text, isError, stderr: outcome.stderr, arguments: given }) !== undefined;
  if (!hasThrown && endsAsExpected(step.expect ?? {}, observed)) return [];
  return [
    isError || hasThrown
      ? { summary: messages.callFailed(tool), actual: text }
      : { summary: messages.callSucceeded(tool) },
  ];
}
