import { errorInfo } from '../../contract/errors';
import type { Finding } from '../../contract/servers/servers';
import { type JsonObject, objectOr } from '../../contract/values/json';
import { variableAdvice } from '../diagnosis/variables';
import { findings } from '../findings';
import { rpcErrorOf } from '../json-rpc';
import type { LiveServer } from '../live-server';
import { paramHeaders } from '../remote/param-headers';
import { unlessAborted, within } from '../waiting';
import type { Call } from './call';
import { emptyResult, isInputRefused, refusedResult, textBeyondData, unlistedParameters } from './result-faults';
import { followTask, taskIn } from './tasks';

const HEADER_MISMATCH = -32020;
const TASK_TTL_MS = 60 * 60_000;
const CATCH_UP_MS = 2000;
/** A result with no structured content seldom has a schema, so a slow list may hold it up only briefly. */
const UNLIKELY_SCHEMA_MS = 250;
const ERROR_CHARACTERS_READ = 4000;

/** One tool call from its first request to its result, as a task if the server wants that. */
export async function callTool(server: LiveServer, call: Call, name: string, args: JsonObject) {
  const { catalogue } = server;
  const { spec, context, onFinding } = server.attempt;
  // None of the other clients runs tasks.
  const canBeTask =
    !context.actingAs && !server.modern && server.capabilities.tasks?.requests?.tools?.call !== undefined;
  const mustBeTask = () => canBeTask && objectOr(catalogue.tool(name)?.execution).taskSupport === 'required';
  const lookUp = () => unlessAborted(catalogue.lookUpTool(name), call.signal);

  function send(): Promise<JsonObject> {
    const headers = server.mirrorsHeaders ? paramHeaders(catalogue.tool(name)?.inputSchema, args) : undefined;
    const params = { name, arguments: args, ...(mustBeTask() && { task: { ttl: TASK_TTL_MS } }) };
    return server.converse(call, 'tools/call', params, headers);
  }

  /** Both faults are refusals, so the tool has not run, and both are mended by reading its definition. */
  async function isWorthRepeating(error?: unknown): Promise<boolean> {
    if (server.mirrorsHeaders && rpcErrorOf(error)?.code === HEADER_MISMATCH) {
      await unlessAborted(catalogue.reload('tools'), call.signal);
      return true;
    }
    if (wasKnown || !canBeTask || (error && !rpcErrorOf(error))) return false;
    await lookUp();
    return mustBeTask();
  }

  function report(finding: Finding | undefined): void {
    if (!finding) return;
    onFinding(finding);
    call.noteFinding(finding);
  }

  function suspectCredentials(said: string): void {
    const advice = variableAdvice(spec, context.env, said.slice(0, ERROR_CHARACTERS_READ));
    report(advice && findings.credentials(advice.code, advice.fix));
  }

  if (server.mirrorsHeaders) await lookUp();
  const wasKnown = catalogue.tool(name) !== undefined;
  // A measured client's own profile says what it drops.
  const hasProfile = (server.attempt.context.actingAs ?? 'bare') !== 'bare';
  let result: JsonObject;
  try {
    result = await send().then(
      async (first) => (first.isError && (await isWorthRepeating()) ? send() : first),
      async (error) => ((await isWorthRepeating(error)) ? send() : Promise.reject(error)),
    );
  } catch (error) {
    if (rpcErrorOf(error)) {
      const { message } = errorInfo(error);
      suspectCredentials(message);
      report(refusedResult(name, message));
    }
    throw error;
  } finally {
    if (call.flaw && !hasProfile) report(findings.malformedReply(name, call.flaw));
  }
  const task = taskIn(server, result);
  if (task) result = await followTask(server, call, task);

  const definition = catalogue.tool(name);
  const definitionWithin = (ms: number) => definition ?? within(ms, catalogue.lookUpTool(name));
  // Whoever acts on this result should see the tools that the call itself added.
  await within(CATCH_UP_MS, catalogue.caughtUp(['tools']));
  if (result.isError) {
    suspectCredentials(JSON.stringify(result.content ?? ''));
    const said = String(objectOr([result.content].flat()[0]).text);
    report(refusedResult(name, said));
    const refusing = isInputRefused(said) && (await definitionWithin(CATCH_UP_MS));
    if (refusing) report(unlistedParameters(refusing));
    return result;
  }
  report(emptyResult(name, result));
  if (!hasProfile) report(textBeyondData(name, result));
  const patienceMs = result.structuredContent === undefined ? UNLIKELY_SCHEMA_MS : CATCH_UP_MS;
  const { outputSchema } = (await definitionWithin(patienceMs)) ?? {};
  if (outputSchema) report((await import('./check-output')).checkOutput(name, outputSchema, result));
  return result;
}
