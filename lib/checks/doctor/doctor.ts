import type { ServerSpec } from '../../config/launch/server-spec';
import { MEASURED_CLIENTS, type OtherClient } from '../../contract/clients';
import type { Finding } from '../../contract/servers/servers';
import type { Connection } from '../../mcp/connection';
import { describe } from '../../mcp/diagnosis/server-failure';
import type { Hub } from '../../mcp/hub';
import { messages } from '../../mcp/messages';
import { unlessAborted } from '../../mcp/waiting';
import type { Observe } from '../../mcp/wire';
import { BehaviourCheck } from './behaviour';
import { behaviourFindings } from './behaviour-findings';
import { definitionLosses, lossesOfNamed } from './clients';
import { examineCatalogue, examineWords } from './definitions';
import { findings } from './findings';
import { checkHttp } from './http';

const SLOW_START_MS = 5000;
const SEVERITIES = ['error', 'warning', 'info'];

export const worstFirst = (a: Finding, b: Finding) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

/** What is wrong with a server, going by what it has listed and done so far, worst first. It sends nothing. */
export async function examine(connection: Connection): Promise<Finding[]> {
  const { name, status, diagnosis, instructions, connectMs = 0, findings: noticed } = connection.details();
  if (status === 'untrusted') return [{ code: 'untrusted', severity: 'error', summary: messages.untrusted }];
  if (diagnosis) {
    const { code, fix } = diagnosis;
    return [{ code, severity: 'error', summary: describe({ ...diagnosis, fix: undefined }), fix }, ...noticed];
  }
  return [
    ...noticed,
    ...(connectMs > SLOW_START_MS ? [findings.slowStart((connectMs / 1000).toFixed(1))] : []),
    ...examineWords('instructions', instructions),
    ...(await examineCatalogue(name, connection.catalogue)),
  ].sort(worstFirst);
}

export interface DoctorOptions {
  signal: AbortSignal;
  /** What these lose is an error. What the other measured clients lose is a warning. */
  clients?: OtherClient[];
}

/** The whole check-up, worst first: definitions and behaviour. It uses a connection of its own, and calls no tool. */
export async function runDoctor(
  hub: Hub,
  spec: ServerSpec,
  { signal, clients = [] }: DoctorOptions,
): Promise<Finding[]> {
  let headers: Record<string, string> = {};
  const observe: Observe = (seen) => {
    if (seen.kind === 'http' && seen.method === 'POST') headers = seen.requestHeaders;
  };

  async function* watch(connection: Connection): AsyncGenerator<Finding> {
    const check = new BehaviourCheck(connection, signal);
    yield* check.run();
    if (spec.state !== 'ready' || !(await check.isUp())) return yield unchecked(connection);
    const { launch } = spec;
    if (launch.transport === 'stdio') yield* check.endOfInput();
    else yield* checkHttp({ launch, details: connection.details(), env: hub.options.env, headers, signal });
  }

  let isReachable = false;
  const all = await hub.withOwnConnection(spec, { purpose: 'doctor', observe }, async (own) => {
    await unlessAborted(own.listed(), signal);
    // A server that holds a port or a lock cannot run twice.
    const inUse = spec.state === 'ready' ? hub.find(spec.name) : undefined;
    const listed = own.status !== 'connected' && inUse?.status === 'connected' ? inUse : own;
    const found = await examine(listed);
    if (listed.status !== 'connected') return found;
    isReachable = listed === own;
    // A named client gets a connection of its own below, if the server can run a second time.
    for (const client of MEASURED_CLIENTS.filter((each) => !(isReachable && clients.includes(each)))) {
      found.push(...(await definitionLosses(listed, client, clients.includes(client))));
    }
    if (listed !== own) found.push(unchecked(own));
    else for await (const finding of watch(own)) found.push(finding);
    return found;
  });
  for (const client of isReachable ? clients : []) all.push(...(await lossesOfNamed(hub, spec, client, signal)));
  return all.sort(worstFirst);
}

function unchecked(connection: Connection): Finding {
  return behaviourFindings.unchecked(connection.summary().diagnosis?.summary ?? messages.stopped);
}
