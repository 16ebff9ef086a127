import type { Agent } from '../../agent/agent';
import { eventsOf } from '../../agent/chats/chat-log';
import { READ_RESOURCE } from '../../agent/tools/own-tools';
import { type CallEntry, foldEvents, sentArguments } from '../../contract/chat/timeline';
import type { Run } from '../../contract/explorer/runs';
import { type JsonObject, objectOr } from '../../contract/values/json';
import { mapInSlices } from '../../mcp/waiting';
import type { Payloads } from '../../store/payloads/payloads';
import { refusalAsResult } from './observed';
import type { RecordedCall, Recording } from './record';

/** An edited result is left aside for the real one, since a replay meets the real server. */
function callOfChat(entry: CallEntry, payloads: Payloads): RecordedCall | undefined {
  const [sent, { result: packed, refusal, answers } = {}] = [sentArguments(entry), entry.answer];
  const result = packed ? (payloads.unpack(packed) as JsonObject) : refusal !== undefined && refusalAsResult(refusal);
  if (!sent || !result) return undefined;
  const given = payloads.unpack(sent);
  const { server, tool, startedAt: at } = entry;
  if (server !== undefined && tool !== undefined)
    return { server, kind: 'tool', name: tool, arguments: given, result, answers, at };
  // The chat keeps a resource as the model got it, wrapped as a tool's result.
  const read = packed
    ? { contents: [result.content ?? []].flat().map((part) => objectOr(part).resource ?? null) }
    : result;
  return {
    server: String(given.server),
    kind: 'resource',
    name: String(given.uri),
    arguments: {},
    result: read,
    answers,
    at,
  };
}

/** A chat's messages, and the calls that a server answered or refused, in the order in which the model asked. */
export async function recordingOfChat(agent: Agent, chatId: string): Promise<Recording> {
  const { chats, store } = agent.context;
  const { title, settings } = agent.get(chatId);
  const entries = foldEvents(await eventsOf(chats, chatId));
  const forServers = entries
    .filter((entry) => entry.type === 'call')
    .filter(({ tool, name }) => tool !== undefined || name === READ_RESOURCE);
  const calls = await mapInSlices(forServers, (entry) => callOfChat(entry, store.payloads));
  const prompts = entries.flatMap((entry) =>
    entry.type === 'message' && !entry.dropped && entry.text.trim() ? entry.text : [],
  );
  return {
    name: title,
    prompts,
    systemPrompt: settings.systemPrompt,
    calls: calls.filter((call) => call !== undefined),
    leftOut: forServers.filter((_, index) => !calls[index]).map(({ tool, name }) => tool ?? name),
  };
}

function callOfRun(run: Run, payloads: Payloads): RecordedCall | undefined {
  const refusal = run.rpcError ? String(objectOr(payloads.unpack(run.rpcError)).message) : run.refusal;
  const result = run.result
    ? (payloads.unpack(run.result) as JsonObject)
    : refusal !== undefined && refusalAsResult(refusal);
  if (!result) return undefined;
  const { server, kind, name } = run.item;
  const request: Omit<RecordedCall, 'result'> =
    kind === 'tool' || kind === 'prompt'
      ? { server, kind, name, arguments: payloads.unpack(run.arguments) }
      : { server, kind: 'resource', name: run.uri ?? name, arguments: {} };
  return { ...request, result, answers: run.answers, at: run.startedAt };
}

/** Runs from the explorer, in the order in which they were made. */
export function recordingOfRuns(chosen: Run[], payloads: Payloads): Recording {
  const runs = chosen.toSorted((a, b) => a.startedAt - b.startedAt);
  const calls = runs.map((run) => callOfRun(run, payloads));
  const names = [...new Set(runs.map(({ item }) => item.name))].slice(0, 3);
  return {
    name: runs[0]?.saved?.name || `${runs[0]?.item.server} ${names.join(', ')}`,
    calls: calls.filter((call) => call !== undefined),
    leftOut: runs.filter((_, index) => !calls[index]).map(({ item }) => item.name),
  };
}
