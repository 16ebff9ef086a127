import { runDoctor } from '../../checks/doctor/doctor';
import { specsToCheck } from '../../checks/servers-to-check';
import { findingFails } from '../../contract/checks';
import type { OtherClient } from '../../contract/clients';
import type { Finding } from '../../contract/servers/servers';
import { plural } from '../../contract/text';
import { type CommandContext, findingInEnglish, type Outcome } from '../command';

export interface DoctorOptions {
  strict?: boolean;
  client?: OtherClient[];
}

/** As in "1 error, 2 warnings". */
export function severityCounts(findings: Pick<Finding, 'severity'>[]): string {
  const count = (wanted: string) => findings.filter(({ severity }) => severity === wanted).length;
  const notes = count('info') > 0 ? [plural(count('info'), 'note')] : [];
  return [plural(count('error'), 'error'), plural(count('warning'), 'warning'), ...notes].join(', ');
}

/** A heading, with its lines indented below it. */
export function paragraph(lines: (string | false | undefined)[]): string {
  return lines.filter(Boolean).join('\n').replaceAll('\n', '\n  ');
}

export function findingText(finding: ReturnType<typeof findingInEnglish<ServerFinding>>): string {
  const { server, tool, severity, message, fix } = finding;
  return paragraph([`${severity}: ${[server, tool].filter(Boolean).join(' ')}`, message, fix && `Fix: ${fix}`]);
}

type ServerFinding = Finding & { server: string };

/** The outcome also has the findings that make it fail, and its last line, for `check`. */
export function doctorOutcome(
  { workspace, options }: CommandContext<DoctorOptions>,
  servers: number,
  found: ServerFinding[],
) {
  const findings = workspace.secrets.mask(found).map(findingInEnglish);
  const total = `${plural(servers, 'server')} checked: ${severityCounts(findings)}`;
  const text = () => [...findings.map(findingText), total].join('\n');
  const failing = findings.filter((finding) => findingFails(options, finding));
  return { json: { findings }, text, failed: failing.length > 0, failing, total };
}

/** One list of findings for each server. */
function examineServers(context: CommandContext<DoctorOptions>): Promise<ServerFinding[][]> {
  const { workspace, operands, options, signal } = context;
  return Promise.all(
    specsToCheck(workspace, operands[0]).map(async (spec) => {
      const found = await runDoctor(workspace.hub, spec, { signal, clients: options.client });
      return found.map((finding) => ({ server: spec.name, ...finding }));
    }),
  );
}

export async function run(context: CommandContext<DoctorOptions>): Promise<Outcome> {
  const reports = await examineServers(context);
  return doctorOutcome(context, reports.length, reports.flat());
}
