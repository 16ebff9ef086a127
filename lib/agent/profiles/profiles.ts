/** What each client's model gets of a server. */

import type { Tool } from '@modelcontextprotocol/client';
import type {
  ClientId,
  Compared,
  ComparedResult,
  ComparedServer,
  ComparedTool,
  Difference,
  Fate,
} from '../../contract/clients';
import { type ReplyFlaw, replyFlaw } from '../../contract/reply-flaw';
import type { JsonObject } from '../../contract/values/json';
import type { RpcError } from '../../mcp/json-rpc';
import { pace } from '../../mcp/waiting';
import type { Secrets } from '../../secrets/secrets';
import { definitionTokens } from '../tools/server-tool';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { geminiCli } from './gemini-cli';
import { plugboard } from './plugboard';
import { type CallFacts, type ListFacts, lazyMap, type Profile } from './profile';

export const PROFILES: Record<ClientId, Profile> = {
  plugboard,
  'claude-code': claudeCode,
  codex,
  'gemini-cli': geminiCli,
  bare: plugboard,
};

const WORST_FIRST: Fate[] = ['lost', 'changed', 'whole'];

function compared(all: Difference[], { measuredOn }: Profile): Compared {
  const distinct = [...new Map(all.map((difference) => [difference.message.en, difference])).values()];
  const differences = WORST_FIRST.flatMap((fate) => distinct.filter((difference) => difference.fate === fate));
  return {
    fate: differences[0]?.fate ?? 'whole',
    differences: differences.map((difference) => ({ ...difference, ...(measuredOn && { measuredOn }) })),
  };
}

/** Whether each tool reaches the client's model whole, changed or not at all, with the differences and their fixes. */
function compareTools(client: ClientId, tools: Tool[], facts: ListFacts): Iterable<ComparedTool> {
  const profile = PROFILES[client];
  return lazyMap(profile.tools(tools, facts), ({ forModel, differences }, index) => {
    const { name = '', description, inputSchema = {} } = forModel ?? {};
    const tokens = definitionTokens({ name, ...(description && { description }), input_schema: inputSchema });
    return {
      tool: String(tools[index]?.name),
      ...compared(differences, profile),
      ...(forModel && { forModel: { ...forModel, tokens } }),
    };
  });
}

export interface ListedServer extends ListFacts {
  tools: Tool[];
}

function withInstructions(client: ClientId, tools: ComparedTool[], instructions?: string): ComparedServer {
  const profile = PROFILES[client];
  const passed = instructions ? profile.instructions(instructions) : undefined;
  return {
    client,
    measuredOn: profile.measuredOn,
    tools,
    ...(passed && { instructions: { text: passed.text, ...compared(passed.differences, profile) } }),
  };
}

/** A server's tools and instructions, as a client's model gets them. */
export function compareServer(client: ClientId, { tools, ...facts }: ListedServer): ComparedServer {
  return withInstructions(client, [...compareTools(client, tools, facts)], facts.instructions);
}

const comparisons = new WeakMap<Tool[], Map<string, Promise<ComparedTool[]>>>();
let latest: Promise<unknown> = Promise.resolve();

async function inSlices(tools: Iterable<ComparedTool>): Promise<ComparedTool[]> {
  const all: ComparedTool[] = [];
  for (const tool of tools) {
    all.push(tool);
    await pace();
  }
  return all;
}

/**
 * The same, while the process goes on answering other requests. Each list is compared once, and one at a time, since the
 * slices of several would add up to one long hold.
 */
export async function compareServerInSlices(client: ClientId, { tools, ...facts }: ListedServer) {
  const known = comparisons.get(tools) ?? new Map<string, Promise<ComparedTool[]>>();
  const key = JSON.stringify([client, facts.server, facts.modern, facts.instructions]);
  let comparing = known.get(key);
  if (!comparing) {
    comparing = latest.then(pace).then(() => inSlices(compareTools(client, tools, facts)));
    latest = Promise.allSettled([comparing]).then(() => {});
    comparisons.set(tools, known.set(key, comparing));
  }
  return withInstructions(client, await comparing, facts.instructions);
}

/** A call of a tool by its name. One that is no longer listed is taken to be an ordinary one. */
export function listedCall({ server, modern, tools }: ListedServer, name: string, args: JsonObject): CallFacts {
  const tool: Tool = tools.findLast((each) => each.name === name) ?? { name, inputSchema: { type: 'object' } };
  return { server, modern, tool, arguments: args };
}

/** `flaw` is that of the reply as it was sent, which Plugboard's own connection has repaired since. */
export type ServerResult = { result: JsonObject; flaw?: ReplyFlaw };
export type ServerAnswer = ServerResult | { error: RpcError; flaw?: ReplyFlaw };

/** What a client's model gets of a server's answer to one call. */
export function compareResult(client: ClientId, answer: ServerAnswer, call: CallFacts): ComparedResult {
  const profile = PROFILES[client];
  const flaw = answer.flaw ?? ('result' in answer ? replyFlaw({ jsonrpc: '2.0', result: answer.result }) : undefined);
  const { differences, ...passed } =
    (flaw && profile.flawedReply?.(flaw, call)) ??
    ('result' in answer ? profile.result(answer.result, call) : profile.rpcError(answer.error, call));
  return { ...passed, ...compared(differences, profile) };
}

/**
 * The same, for content that a person will see. A client may cut through a secret, and the piece that is left could not
 * be masked afterwards, so `maskedContent` gives what the client makes of an answer that was masked first.
 */
export function compareResultToShow(client: ClientId, answer: ServerAnswer, call: CallFacts, secrets: Secrets) {
  const real = compareResult(client, answer, call);
  function maskedContent() {
    const masked = secrets.mask(answer);
    return (masked === answer ? real : compareResult(client, masked, call)).content;
  }
  return { ...real, maskedContent };
}
