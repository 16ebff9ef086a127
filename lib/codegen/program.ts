import type { Agent } from '../agent/agent';
import { chatTools, type SetupRequest } from '../agent/inspection';
import { plainSpelling } from '../agent/tools/names';
import { ANY_SECRET } from '../config/masker';
import type { ProjectConfig } from '../config/project-config';
import type { Flavour, Program } from '../contract/actions/code';
import type { ServerAccess } from '../contract/chat';
import { OFFLINE_MODEL } from '../contract/model';
import type { Text } from '../contract/text';
import { DEFAULT_MODEL } from '../models/models';
import { literal } from './literal';
import { messages } from './messages';
import { ServerWriter } from './servers';
import { ENV_FUNCTION, SERVER_TYPE, SHARED, templates } from './templates';

const NOT_CARRIED = ['envFile', 'caFile', 'oauth', 'roots', 'protocolVersion'] as const;

/** In these programs two tools can share a name. It is then allowed only if both are. */
function permissionLists(servers: ServerAccess[]) {
  const tools = servers.flatMap(({ server, tools }) =>
    tools.map((access) => ({ ...access, name: plainSpelling(`mcp__${server}__${access.tool}`) })),
  );
  const notAllowed = new Set(tools.filter(({ permission }) => permission !== 'allow').map(({ name }) => name));
  return {
    allowed: tools.filter(({ name }) => !notAllowed.has(name)).map(({ name }) => name),
    hidden: tools
      .filter(({ visibility }) => visibility !== 'visible' && visibility !== 'deferred')
      .map(({ name }) => name),
  };
}

/** A chat's servers, model, system prompt and permissions as a program that runs without Plugboard. */
export async function writeProgram(
  { agent, config }: { agent: Agent; config: ProjectConfig },
  flavour: Flavour,
  request: SetupRequest,
): Promise<Program> {
  const { hub, masker, models, preferences } = agent.context;
  const settings = { ...(request.id ? agent.get(request.id).settings : preferences.defaults()), ...request.settings };
  const snapshot = config.snapshot();
  // Whatever secret is left, as in a system prompt, is taken out rather than shown as a mask.
  const redact = (text: string) => masker.redact(text, ANY_SECRET);
  const writer = new ServerWriter(snapshot, redact);
  const notes: Text[] = [];

  const accesses = (await chatTools(agent, request)).servers;
  const kept = accesses.flatMap((access) => {
    const { entry, trusted } = snapshot.servers.find(({ name }) => name === access.server) ?? {};
    // A server that does not start would stop the program before its first request.
    const works = access.status === 'connected' || access.status === 'connecting';
    return entry && trusted && works && access.permission !== 'off' ? [{ ...access, entry }] : [];
  });
  const leftOut = accesses.map(({ server }) => server).filter((name) => !kept.some(({ server }) => server === name));
  if (leftOut.length > 0) notes.push(messages.leftOut(leftOut));
  const servers = kept.map(({ server, status, entry }) => {
    const lost = NOT_CARRIED.filter(
      (field) => entry[field] !== undefined || (field === 'oauth' && hub.authorizations.flow(server)?.accessToken),
    );
    if (lost.length > 0) notes.push(messages.notCarried(server, lost));
    if (status !== 'connected') notes.push(messages.notConnected(server));
    return [server, writer.write({ name: server, entry }, hub.find(server)?.summary().transport)];
  });

  const reference = settings.model ?? models.defaultReference();
  const isAnthropic = reference !== OFFLINE_MODEL && !reference.includes(':');
  if (!isAnthropic) notes.push(messages.otherModel(DEFAULT_MODEL));

  const { packages, imports, main } = templates[flavour];
  const { allowed, hidden } = permissionLists(kept);
  const serversCode = literal(Object.fromEntries(servers));
  const source = [
    `// Save as agent.mts, then: npx tsx agent.mts "your request"\nimport { createInterface } from "node:readline/promises";\n${imports}`,
    SERVER_TYPE,
    `const servers: Record<string, Server> = ${serversCode};`,
    [
      `const model = ${literal(isAnthropic ? reference : DEFAULT_MODEL)};`,
      `const systemPrompt: string | undefined = ${literal(redact(settings.systemPrompt) || undefined)};`,
      `const maxRounds = ${settings.maxRounds};`,
      ...(flavour === 'agent-sdk' ? [`const projectDir = ${literal(snapshot.sources.projectDir)};`] : []),
    ].join('\n'),
    `// Allowed tools run at once, hidden ones are kept from the model, and the rest ask first.\nconst allowed: string[] = ${literal(allowed.map(redact))};\nconst hidden: string[] = ${literal(hidden.map(redact))};`,
    ...(serversCode.includes('env("') ? [ENV_FUNCTION] : []),
    SHARED,
    main,
  ].join('\n\n');
  return {
    source: `${source}\n`,
    packages,
    variables: ['ANTHROPIC_API_KEY', ...writer.variables],
    notes,
  };
}
