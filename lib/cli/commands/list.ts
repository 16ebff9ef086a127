import type { Finding } from '../../contract/servers/servers';
import { excerpt } from '../../contract/values/shorten';
import type { Connection } from '../../mcp/connection';
import { messages } from '../../mcp/messages';
import type { CommandContext, Outcome } from '../command';
import { findingInEnglish, note } from '../command';
import { listedServers } from '../connect';

const LONGEST_ALIGNED_NAME = 40;
const DESCRIPTION_CHARACTERS = 90;

type Row = [name: string, description: unknown];

function section(title: string, rows: Row[]): string[] {
  const width = rows.reduce((widest, [name]) => Math.min(Math.max(widest, name.length), LONGEST_ALIGNED_NAME), 0);
  const lines = rows.map(([name, description]) => {
    const short = typeof description === 'string' ? excerpt(description, DESCRIPTION_CHARACTERS) : '';
    return `    ${name.padEnd(width)}  ${short}`.trimEnd();
  });
  return rows.length > 0 ? [`  ${title} (${rows.length})`, ...lines] : [];
}

function serverText(connection: Connection, asClient?: { lines: string[]; findings: Finding[] }): string {
  const { name, status, transport, protocolVersion, error, findings } = connection.details();
  const { tools, resources, resourceTemplates, prompts } = connection.catalogue;
  const named = (item: { name: string; description?: string }): Row => [item.name, item.description];
  return [
    `${name}: ${[status, transport, protocolVersion].filter(Boolean).join(', ')}`,
    ...(error?.split('\n') ?? []).map((line) => `  ${line}`),
    ...section('Tools', tools.map(named)),
    ...section(
      'Resources',
      resources.map((each) => [each.uri, each.description ?? each.name]),
    ),
    ...section(
      'Templates',
      resourceTemplates.map((each) => [each.uriTemplate, each.description ?? each.name]),
    ),
    ...section('Prompts', prompts.map(named)),
    ...((status === 'connected' && asClient?.lines) || []),
    ...(asClient?.findings ?? findings).map(({ severity, summary }) => `  ${severity}: ${summary.en}`),
  ].join('\n');
}

export async function run(context: CommandContext): Promise<Outcome> {
  const { secrets } = context.workspace;
  const connections = await listedServers(context, context.operands[0]);
  const acting = context.options.as && (await import('../acting'));
  const views = connections.map((each) => (acting ? acting.listedAs(each) : undefined));
  const servers = connections.map((connection, index) => {
    const { name, status, error, transport, protocolVersion, findings } = secrets.mask(connection.details());
    return {
      name,
      status,
      error,
      transport,
      protocolVersion,
      ...connection.catalogue,
      ...views[index]?.json,
      findings: findings.map(findingInEnglish),
    };
  });
  if (context.options.json && servers.some(({ status }) => status === 'untrusted')) {
    note(context, `plugboard: ${messages.untrusted.en}`);
  }
  return {
    json: { servers },
    text: () =>
      connections.map((each, index) => serverText(each, views[index])).join('\n\n') || 'No server is configured.',
    failed: servers.some(({ status }) => status !== 'connected' && status !== 'disabled'),
  };
}
