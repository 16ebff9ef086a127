/** What other clients lose of a server. It is a warning, and an error for a client that the person has named. */
import type { Tool } from '@modelcontextprotocol/client';
import { callFacts, listedBy } from '../../agent/profiles/offered-tools';
import { compareResult, compareServerInSlices, type ListedServer, PROFILES } from '../../agent/profiles/profiles';
import type { ServerSpec } from '../../config/launch/server-spec';
import {
  CLIENT_NAMES,
  type Compared,
  type Difference,
  isLoss,
  MEASURED_CLIENTS,
  type OtherClient,
} from '../../contract/clients';
import type { Finding } from '../../contract/servers/servers';
import type { Text } from '../../contract/text';
import type { JsonObject } from '../../contract/values/json';
import type { Connection } from '../../mcp/connection';
import { describe } from '../../mcp/diagnosis/server-failure';
import { UNDECLARED, WIDER_ROOTS } from '../../mcp/findings';
import type { Hub } from '../../mcp/hub';
import { unlessAborted } from '../../mcp/waiting';

type Loss = Pick<Difference, 'code' | 'message' | 'fix'>;

export function asFinding(client: OtherClient, isNamed: boolean, { code, message, fix }: Loss, tool?: string): Finding {
  const name = (locale: keyof Text) => [CLIENT_NAMES[client][locale], PROFILES[client].measuredOn].join(' ').trim();
  const summary = { en: `${name('en')}: ${message.en}`, zh: `${name('zh')}：${message.zh}` };
  return { code, severity: isNamed ? 'error' : 'warning', client, tool, summary, fix };
}

export function definitionLosses(connection: Connection, client: OtherClient, isNamed: boolean): Promise<Finding[]> {
  return listedLosses(listedBy(connection), client, isNamed);
}

export async function listedLosses(listed: ListedServer, client: OtherClient, isNamed: boolean): Promise<Finding[]> {
  const { tools, instructions } = await compareServerInSlices(client, listed);
  // What the list as a whole causes is one finding, however many tools it costs.
  const isOfList = ({ differences: [why] }: Compared) => why?.code === 'list_refused' || why?.code === 'later_page';
  const ofServer = [tools.find(isOfList), instructions].flatMap((each) => each?.differences ?? []);
  const others = tools.filter((tool) => !isOfList(tool));
  return [{ tool: undefined, differences: ofServer }, ...others].flatMap(({ tool, differences }) =>
    differences.filter(isLoss).map((difference) => asFinding(client, isNamed, difference, tool)),
  );
}

/** A server may refuse a client, or list other tools for it, so this connects as that client. It calls no tool. */
export function lossesOfNamed(hub: Hub, spec: ServerSpec, client: OtherClient, signal: AbortSignal) {
  return hub.withOwnConnection(spec, { purpose: `doctor as ${client}`, actingAs: client }, async (connection) => {
    await unlessAborted(connection.listed(), signal);
    const { diagnosis, findings } = connection.details();
    if (diagnosis) {
      const { en, zh } = describe({ ...diagnosis, fix: undefined });
      const message = { en: `It cannot connect. ${en}`, zh: `无法连接。${zh}` };
      return [asFinding(client, true, { code: 'client_refused', message, fix: diagnosis.fix })];
    }
    const asked = findings.filter(({ code }) => code === UNDECLARED || code === WIDER_ROOTS);
    return [
      ...(client === 'bare' ? [] : await definitionLosses(connection, client, true)),
      // The advice on wider roots is about an option that the doctor does not have.
      ...asked.map((finding) => ({ ...finding, client, ...(finding.code === WIDER_ROOTS && { fix: undefined }) })),
    ];
  });
}

/** The same for a result that a test has brought. */
export function resultLosses(
  connection: Connection,
  call: { tool: Tool; arguments: JsonObject },
  result: JsonObject,
  named: OtherClient[],
): Finding[] {
  return MEASURED_CLIENTS.flatMap((client) =>
    compareResult(client, { result }, callFacts(connection, call))
      .differences.filter(isLoss)
      .map((difference) => asFinding(client, named.includes(client), difference, call.tool.name)),
  );
}
