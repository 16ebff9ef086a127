import { fileURLToPath } from 'node:url';
import { errorInfo, PlugboardError } from '../../contract/errors';
import type { ServerEntry } from '../../contract/servers/config';
import { isHeaderName } from '../../contract/servers/http';
import type { Diagnosis } from '../../contract/servers/servers';
import { sentences, type Text } from '../../contract/text';
import { entryMessages as messages } from '../messages';
import { assertUrl } from '../reading/read-entry';
import { toolFiltersOf } from '../reading/tool-filters';
import { absolutePath, type Expansion, expandHome } from '../variables/expand-entry';
import type { VariableSources } from '../variables/sources';
import type { Launch, OAuthSettings, ServerSpec } from './server-spec';

/** Claude Code ignores a shorter `timeout` too: other clients write seconds under the same key. */
export const SHORTEST_CALL_TIMEOUT_MS = 1000;

export function entryDiagnosis(summary: Text): Diagnosis {
  return { code: 'invalid_entry', summary, fix: messages.fixEntry };
}

function unmetNeeds(
  { variables, placeholders, envFile }: Expansion,
  { dotenvProblem }: VariableSources,
): Diagnosis | undefined {
  const missing = variables.filter(({ source }) => source === 'missing').map(({ name }) => name);
  if (missing.length === 0)
    return envFile?.problem && { code: 'env_file', summary: envFile.problem, fix: messages.fixEnvFile };
  const unset = missing.filter((name) => !placeholders.has(name));
  const causes = [
    ...(unset.length ? [messages.unset(unset), dotenvProblem] : []),
    ...placeholders.values(),
    envFile?.problem,
  ].filter((cause) => cause !== undefined);
  return {
    code: unset.length ? 'missing_variables' : 'placeholder',
    summary: sentences(causes),
    fix: unset.length ? messages.fixUnset : messages.fixPlaceholder,
    variables: missing,
  };
}

function oauthSettings({ oauth }: ServerEntry): OAuthSettings | undefined {
  if (!oauth) return undefined;
  const { clientId, clientSecret, clientMetadataUrl, scope, scopes, grant } = oauth;
  const settings = {
    clientId,
    clientSecret,
    clientMetadataUrl,
    grant,
    scope:
      scope ??
      [scopes]
        .flat()
        .filter((item) => typeof item === 'string')
        .join(' '),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value));
}

function rootFolder(root: string, sources: VariableSources): string {
  if (root.startsWith('file://')) return fileURLToPath(root);
  if (root.includes('://')) throw new PlugboardError('bad_request', messages.badRoot(root));
  return absolutePath(root, sources);
}

function launchOf({ entry, envFile }: Expansion, sources: VariableSources): Launch {
  if (entry.url === undefined) {
    if (!entry.command) throw new PlugboardError('bad_request', messages.noTarget);
    return {
      transport: 'stdio',
      command: expandHome(entry.command, sources),
      args: entry.args ?? [],
      env: { ...Object.fromEntries(envFile?.variables ?? []), ...entry.env },
      cwd: absolutePath(entry.cwd ?? '.', sources),
    };
  }
  assertUrl(entry.url);
  const headers = entry.headers ?? {};
  for (const [name, value] of Object.entries(headers)) {
    if (!isHeaderName(name) || /[^\t -~\x80-\xff]/.test(value.trim()))
      throw new PlugboardError('bad_request', messages.badHeader(name));
  }
  return {
    transport: entry.type === 'http' || entry.type === 'sse' ? entry.type : 'auto',
    url: entry.url,
    headers,
    caFile: entry.caFile ? absolutePath(entry.caFile, sources) : undefined,
    oauth: oauthSettings(entry),
  };
}

/** What the hub needs in order to start a trusted entry, or why it cannot be started. */
export function launchSpec(name: string, expansion: Expansion, sources: VariableSources): ServerSpec {
  const diagnosis = unmetNeeds(expansion, sources);
  if (diagnosis) return { name, state: 'invalid', diagnosis };
  const { timeout = 0, startTimeout, protocolVersion, alwaysLoad, roots } = expansion.entry;
  try {
    return {
      name,
      state: 'ready',
      launch: launchOf(expansion, sources),
      roots: roots?.filter(Boolean).map((root) => rootFolder(root, sources)),
      startTimeoutMs: startTimeout || undefined,
      callTimeoutMs: timeout >= SHORTEST_CALL_TIMEOUT_MS ? timeout : undefined,
      protocolVersion,
      alwaysLoad,
      toolFilters: toolFiltersOf(expansion.entry),
      emptyVariables: expansion.variables.filter(({ value }) => value === '').map((variable) => variable.name),
    };
  } catch (error) {
    return { name, state: 'invalid', diagnosis: entryDiagnosis(errorInfo(error).text) };
  }
}
