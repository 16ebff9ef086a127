/** What other clients lose of a server. It is a warning, and an error for a client that the person has named. */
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
import { sentences, type Text } from '../../contract/text';
import type { Connection } from '../../mcp/connection';
import { describe } from '../../mcp/diagnosis/server-failure';
import { UNDECLARED, WIDER_ROOTS } from '../../mcp/findings';
import type { Hub } from '../../mcp/hub';
import { unlessAborted } from '../../mcp/waiting';
import { type TestedResult, textsNotPassed } from '../tests/as-client';
import { ignoredOfEntry } from './client-launch';

type Loss = Pick<Difference, 'code' | 'message' | 'fix'>;

export function asFinding(client: OtherClient, isNamed: boolean, { code, message, fix }: Loss, tool?: string): Finding {
  const name = (locale: keyof Text) => [CLIENT_NAMES[client][locale], PROFILES[client].measuredOn].join(' ').trim();
  const summary = { en: `${name('en')}: ${message.en}`, zh: `${name('zh')}：${message.zh}` };
  return { code, severity: isNamed ? 'error' : 'warning', client, tool, summary, fix };
}

export interface ToolLoss {
  /** Absent if it is of the whole list, or of the server's instructions. */
  tool?: string;
  difference: Difference;
}

export const lostFirst = (a: ToolLoss, b: ToolLoss) =>
  Number(b.difference.fate === 'lost') - Number(a.difference.fate === 'lost');

export async function definitionLosses(connection: Connection, client: OtherClient, isNamed: boolean) {
  const losses = await listedLosses(listedBy(connection), client);
  return losses.sort(lostFirst).map(({ tool, difference }) => asFinding(client, isNamed, difference, tool));
}

export async function listedLosses(listed: ListedServer, client: OtherClient): Promise<ToolLoss[]> {
  const { tools, instructions } = await compareServerInSlices(client, listed);
  // What the list as a whole causes is one finding, however many tools it costs.
  const isOfList = ({ differences: [why] }: Compared) => why?.code === 'list_refused' || why?.code === 'later_page';
  const ofServer = [tools.find(isOfList), instructions].flatMap((each) => each?.differences ?? []);
  const others = tools.filter((tool) => !isOfList(tool));
  return [{ tool: undefined, differences: ofServer }, ...others].flatMap(({ tool, differences }) =>
    differences.filter(isLoss).map((difference) => ({ tool, difference })),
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
    const ignored = spec.state === 'ready' && ignoredOfEntry(client, spec.launch, hub.options.projectDir);
    return [
      // The server may well do without it, so this is never an error.
      ...(ignored ? [asFinding(client, false, ignored)] : []),
      ...(client === 'bare' ? [] : await definitionLosses(connection, client, true)),
      // The advice on wider roots is about an option that the doctor does not have.
      ...asked.map((finding) => ({ ...finding, client, ...(finding.code === WIDER_ROOTS && { fix: undefined }) })),
    ];
  });
}

/**
 * The same for a result that a test has brought. A dropped text may only retell the data, which no comparison of words
 * can rule out. So it is an error only if the model then lacks one of the texts that the test expects.
 */
export function resultLosses({ connection, call, answer, expected }: TestedResult, named: OtherClient[]): Finding[] {
  return MEASURED_CLIENTS.flatMap((client) => {
    const passed = compareResult(client, answer, callFacts(connection, call));
    return passed.differences.filter(isLoss).map((loss) => {
      const isNamed = named.includes(client);
      if (loss.code !== 'text_dropped') return asFinding(client, isNamed, loss, call.tool.name);
      const missing = textsNotPassed(passed, expected).map((text) => JSON.stringify(text));
      const proof = {
        en: `A test expects ${missing.join(', ')} in it.`,
        zh: `有测试要求其中包含 ${missing.join('、')}。`,
      };
      const message = missing.length > 0 ? sentences([loss.message, proof]) : loss.message;
      return asFinding(client, isNamed && missing.length > 0, { ...loss, message }, call.tool.name);
    });
  });
}
