import { randomInt } from 'node:crypto';
import type { Tool } from '@modelcontextprotocol/client';
import { excludingField, insistsOnApproval, policyServer } from '../../agent/permissions/policy';
import type { ServerTool } from '../../agent/tools/server-tool';
import { PlugboardError } from '../../contract/errors';
import type { PlannedTool, ProbePlan, ProbeRequest } from '../../contract/probe';
import type { Text } from '../../contract/text';
import { type JsonObject, listOr, objectOr } from '../../contract/values/json';
import type { Connection } from '../../mcp/connection';
import { hasDoubtfulHint, isMarkedReadOnly, nameSaysCreates, nameSaysDestroys } from '../../mcp/tool-effects';
import { pace } from '../../mcp/waiting';
import type { Store } from '../../store/open-store';
import { completed, type Input, inputsFor, problemsOf } from './inputs';
import { messages } from './messages';
import { ownCalls } from './own-calls';

export interface Target extends PlannedTool {
  definition: Tool;
  inputs: Input[];
  /** It starts from ids that the server gave out during the probe. */
  usesSeenValues?: boolean;
}

/** A plan, with the calls that it stands for. */
export interface PreparedProbe {
  plan: ProbePlan;
  targets: Target[];
  timeoutMs?: number;
}

function effectOf(tool: Tool): PlannedTool['effect'] {
  if (isMarkedReadOnly(tool)) return hasDoubtfulHint(tool) ? 'may_destroy' : 'reads';
  return objectOr(tool.annotations).destructiveHint === false ? 'writes' : 'may_destroy';
}

/** Lists and creations go first, as their results name the things that the other tools ask for. */
function turnOf({ effect, definition, creates }: Target): number {
  if (effect === 'reads') return listOr(objectOr(definition.inputSchema).required).length === 0 ? 0 : 2;
  return creates ? 1 : effect === 'writes' ? 3 : 4;
}

/** The targets in the order of their calls. `creating` is the person's word on which of them make new things. */
export function inTurn(targets: Target[], creating?: string[]): Target[] {
  const creates = (target: Target) =>
    creating ? target.effect !== 'reads' && creating.includes(target.tool) : target.creates;
  return targets.map((target) => ({ ...target, creates: creates(target) })).sort((a, b) => turnOf(a) - turnOf(b));
}

/** These go last, or the others would find nothing left. The hint says nothing where every tool that writes has it. */
export function destroyersAmong(targets: Target[]): Set<Target> {
  const isMarked = ({ definition }: Target) => objectOr(definition.annotations).destructiveHint === true;
  const writing = targets.filter(({ effect }) => effect !== 'reads');
  const hintCounts = !writing.every(isMarked);
  return new Set(
    writing.filter((each) => nameSaysDestroys(each.definition) || (hintCounts && isMarked(each) && !each.creates)),
  );
}

export async function targetOf(definition: Tool, seed: number, known: JsonObject[]): Promise<Target> {
  const effect = effectOf(definition);
  const options = {
    tool: definition.name,
    seed,
    known,
    isReadOnly: effect === 'reads',
    deletes: nameSaysDestroys(definition),
  };
  const inputs = await inputsFor(objectOr(definition.inputSchema), options);
  const [calls, startsFrom] = [inputs.length, inputs[0]?.arguments ?? {}];
  const creates = effect !== 'reads' && nameSaysCreates(definition);
  return { tool: definition.name, effect, calls, startsFrom, isOwnCall: known.length > 0, definition, inputs, creates };
}

/** Works out what a probe would call, from what a connected server lists. It calls nothing. */
export async function prepareProbe(
  project: { store: Store; projectDir: string },
  connection: Connection,
  { scope, tools: names = [], creating, seed = randomInt(1_000_000), timeoutMs }: ProbeRequest,
): Promise<PreparedProbe> {
  const server = policyServer(connection);
  const listed = server.tools.map(({ source }) => source.name);
  const unknown = [...names, ...(creating ?? [])].find((name) => !listed.includes(name));
  if (unknown !== undefined) throw new PlugboardError('not_found', messages.noSuchTool(server.name, unknown, listed));

  function whySkipped(tool: ServerTool): Text | undefined {
    const field = excludingField(server, tool);
    if (field) return messages.excluded(field);
    if (scope === 'read_only' && !isMarkedReadOnly(tool.source)) return messages.notReadOnly;
    if (scope === 'read_only' && hasDoubtfulHint(tool.source)) return messages.doubtfulHint;
    return insistsOnApproval(tool) && names.length === 0 ? messages.needsPerson : undefined;
  }

  const isWhole = scope !== 'named' && names.length === 0;
  const asked = server.tools.filter(({ source }) => isWhole || names.includes(source.name));
  const own = await ownCalls(
    project,
    server.name,
    asked.map(({ source }) => source.name),
  );
  const planned: Target[] = [];
  const skipped: ProbePlan['skipped'] = [];
  for (const tool of asked) {
    const { name, inputSchema } = tool.source;
    const reason = whySkipped(tool);
    const calls = await Promise.all((own.get(name) ?? []).map((each) => completed(objectOr(inputSchema), each, seed)));
    // The schema may have changed since the person's call.
    const known = calls.filter((values) => !problemsOf(inputSchema, values)?.length);
    if (reason) skipped.push({ tool: name, reason });
    else planned.push(await targetOf(tool.source, seed, known));
    await pace();
  }
  const targets = inTurn(planned, creating);
  const tools = targets.map(({ tool, effect, calls, startsFrom, isOwnCall, creates }) => ({
    tool,
    effect,
    calls,
    startsFrom,
    isOwnCall,
    creates,
  }));
  return { plan: { server: server.name, seed, tools, skipped }, targets, timeoutMs };
}
