/** What `--as CLIENT` adds to the commands. */
import type { Tool } from '@modelcontextprotocol/client';
import { callableTool, callFacts, clientOf, compareConnection } from '../agent/profiles/offered-tools';
import { compareResultToShow, type ServerAnswer, type ServerResult } from '../agent/profiles/profiles';
import { CLIENT_NAMES, type Difference, inWords, type ResultPart } from '../contract/clients';
import type { JsonObject } from '../contract/values/json';
import type { Connection } from '../mcp/connection';
import { UNDECLARED, WIDER_ROOTS } from '../mcp/findings';
import { type CommandContext, inEnglish, note, type Outcome } from './command';

export { callableTool };

const nameOf = (connection: Connection) => CLIENT_NAMES[clientOf(connection)].en;

function linesAbout(differences: Difference[]): string[] {
  return differences.filter(({ fate }) => fate !== 'whole').map((difference) => inWords(difference).en);
}

function textOf(content: ResultPart[]): string {
  const lines = content.map((part) =>
    part.type === 'text' ? part.text : `[${part.mimeType}, ${Buffer.byteLength(part.data, 'base64')} bytes]`,
  );
  return lines.join('\n');
}

const isReported = (code: string) => code === WIDER_ROOTS || code === UNDECLARED;

/** Says at once where a server asks for something that this client answers differently. */
export function reportActing(context: CommandContext): void {
  const said = new Set<string>();
  context.workspace.hub.options.onFinding = (server, { code, summary, fix }) => {
    const line = `plugboard: ${server}: ${summary.en} ${fix?.en ?? ''}`.trim();
    if (isReported(code) && !said.has(line)) note(context, line);
    said.add(line);
  };
}

/** The fields that `list --json` adds to a server, and the lines that `list` adds. */
export function listedAs(connection: Connection) {
  const { tools, instructions, measuredOn } = compareConnection(connection);
  const affected = tools.filter(({ fate }) => fate !== 'whole');
  const dropped = tools.filter(({ fate }) => fate === 'lost');
  const client = [nameOf(connection), measuredOn].filter(Boolean).join(' ');
  return {
    json: {
      forModel: tools.flatMap(({ tool, forModel, fate, differences }) =>
        forModel ? [{ tool, ...forModel, fate, differences: inEnglish(differences) }] : [],
      ),
      dropped: dropped.map(({ tool, differences: [why] }) => ({
        tool,
        reason: why?.message.en,
        code: why?.code,
        fix: why?.fix?.en,
      })),
    },
    /** Without those that `reportActing` has shown. */
    findings: connection.details().findings.filter(({ code }) => !isReported(code)),
    lines: [
      `  ${client}: ${tools.length - affected.length} whole, ${affected.length - dropped.length} changed, ${dropped.length} lost`,
      ...affected.flatMap(({ tool, differences }) => linesAbout(differences).map((line) => `    ${tool}: ${line}`)),
      ...linesAbout(instructions?.differences ?? []).map((line) => `    (instructions): ${line}`),
    ],
  };
}

/** Says what the model gets of a JSON-RPC error. The command still fails with that error. */
export function noteRefusal(
  context: CommandContext,
  connection: Connection,
  call: { tool: Tool; arguments: JsonObject },
  refusal: ServerAnswer,
): void {
  const { secrets } = context.workspace;
  const passed = compareResultToShow(clientOf(connection), refusal, callFacts(connection, call), secrets);
  note(context, `${nameOf(connection)} tells its model: ${textOf(passed.maskedContent())}`);
  for (const line of linesAbout(passed.differences)) note(context, `${nameOf(connection)}: ${line}`);
}

/** A call's outcome, with what the model gets in place of the result's own text. */
export function calledAs(
  context: CommandContext,
  connection: Connection,
  call: { tool: Tool; arguments: JsonObject },
  answer: ServerResult,
): Outcome {
  const { result } = answer;
  const { content, maskedContent, isError, fate, differences } = compareResultToShow(
    clientOf(connection),
    answer,
    callFacts(connection, call),
    context.workspace.secrets,
  );
  for (const line of linesAbout(differences)) note(context, `${nameOf(connection)}: ${line}`);
  return {
    json: { ...result, forModel: { content, isError, fate, differences: inEnglish(differences) } },
    text: () => textOf(maskedContent()),
    failed: result.isError === true || fate === 'lost',
  };
}
