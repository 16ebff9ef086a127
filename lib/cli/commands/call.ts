import type { ServerAnswer, ServerResult } from '../../agent/profiles/profiles';
import { PlugboardError } from '../../contract/errors';
import type { Progress } from '../../contract/servers/servers';
import { asText, fromText, objectOr, stringifyJson } from '../../contract/values/json';
import type { CallRequest } from '../../mcp/calls/outcome';
import type { Connection } from '../../mcp/connection';
import { expanded, jsonArguments, readPairs, typedArguments } from '../arguments';
import { type CommandContext, note, type Outcome, UsageError } from '../command';
import { listedServers, showStderr, startServer } from '../connect';

type Context = CommandContext<{ args?: string }>;

/** Some servers log an error only after they have replied with it. */
const STDERR_WAIT_MS = 50;

function oneOrMore(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined ? [] : [value];
}

/** A content block or a resource's contents, for a terminal. Binary data is only described; `--json` has it. */
function contentText(content: unknown): string {
  const { type, text, data, blob, mimeType, uri, resource } = objectOr(content);
  if (typeof text === 'string') return asText(text);
  if (resource) return contentText(resource);
  const binary = data ?? blob;
  if (typeof binary === 'string') return `[${mimeType ?? 'binary'}, ${Buffer.byteLength(binary, 'base64')} bytes]`;
  return type === 'resource_link' ? `[link] ${uri}` : stringifyJson(content, 2);
}

function messageText(message: unknown): string {
  const { role, content } = objectOr(message);
  return `${role}: ${oneOrMore(content).map(contentText).join('\n')}`;
}

function progressLine({ progress, total, message, task }: Progress): string {
  const amount = total === undefined ? progress || undefined : `${progress}/${total}`;
  return [task && `task ${task.status}`, amount, message].filter(Boolean).join(' · ');
}

/** Ctrl-C cancels the call. Progress, findings and the server's stderr go to stderr, which leaves stdout to the result. */
async function send(
  context: Context,
  connection: Connection,
  request: CallRequest,
  onRpcError?: (answer: ServerAnswer) => void,
): Promise<ServerResult> {
  let shown = '';
  function onProgress(progress: Progress): void {
    const line = progressLine(progress);
    if (line && line !== shown && !context.options.json) note(context, line);
    shown = line;
  }
  const outcome = await connection.call(request, { signal: context.signal, onProgress, stderrWaitMs: STDERR_WAIT_MS });
  for (const { severity, summary, fix } of outcome.findings)
    note(context, `${severity}: ${summary.en} ${fix?.en ?? ''}`);
  showStderr(context, connection.name, outcome);
  if (!outcome.error) return { result: outcome.result, flaw: outcome.flaw };
  if (outcome.rpcError) onRpcError?.({ error: outcome.rpcError, flaw: outcome.flaw });
  const { code, text, details } = outcome.error;
  throw new PlugboardError(code, text, {
    details: { ...objectOr(details), outcome: outcome.status, stderr: outcome.stderr },
  });
}

/** If the server cannot be asked, the call that follows says why. */
async function schemaOf(context: Context, connection: Connection, name: string): Promise<unknown> {
  const tool = await connection.lookUpTool(name, context.signal).catch(() => undefined);
  if (!tool && connection.status === 'connected' && !context.signal.aborted) {
    note(context, `warning: ${connection.name} lists no tool "${name}", so the values' types are guessed.`);
  }
  return tool?.inputSchema;
}

export async function call(context: Context): Promise<Outcome> {
  const [server = '', name = '', ...words] = context.operands;
  const pairs = readPairs(context, words);
  const given = await jsonArguments(context);
  const acting = context.options.as && (await import('../acting'));
  // Whether a client keeps a tool depends on the whole list.
  const [connection = startServer(context, server)] = acting ? await listedServers(context, server) : [];
  const offered = acting?.callableTool(connection, name);
  const typed = pairs.size > 0 && (await typedArguments(context, pairs, await schemaOf(context, connection, name)));
  const args = { ...given, ...typed };
  const asked = offered && { tool: offered, arguments: args };
  const answer = await send(context, connection, { kind: 'tool', name, arguments: args }, (refusal) => {
    if (asked) acting?.noteRefusal(context, connection, asked, refusal);
  });
  if (acting && asked) return acting.calledAs(context, connection, asked, answer);
  const { result } = answer;
  const text = () =>
    oneOrMore(result.content).map(contentText).join('\n') || stringifyJson(result.structuredContent ?? result, 2);
  return { json: result, text, failed: result.isError === true };
}

export async function read(context: Context): Promise<Outcome> {
  const [server = '', uri = ''] = context.operands;
  const request = { kind: 'resource', name: expanded(context, uri) } as const;
  const { result } = await send(context, startServer(context, server), request);
  return { json: result, text: () => oneOrMore(result.contents).map(contentText).join('\n') };
}

export async function prompt(context: Context): Promise<Outcome> {
  const [server = '', name = '', ...words] = context.operands;
  const pairs = [...readPairs(context, words)].map(([argument, [text = '', ...more]]) => {
    if (more.length > 0) throw new UsageError(`${argument} is given twice, and a prompt's argument is one text.`);
    return [argument, fromText(text)];
  });
  // A prompt's arguments are all text, though people write `{"days": 3}`.
  const given = Object.entries(await jsonArguments(context)).map(([argument, value]) => [
    argument,
    fromText(asText(value)),
  ]);
  const request = { kind: 'prompt', name, arguments: Object.fromEntries([...given, ...pairs]) } as const;
  const { result } = await send(context, startServer(context, server), request);
  return { json: result, text: () => oneOrMore(result.messages).map(messageText).join('\n\n') };
}
