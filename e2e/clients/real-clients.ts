/** Runs one real client, with a config and a script of calls, and reports what reached its model. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { stringify as toToml } from 'smol-toml';
import { root } from '../../scripts/project.mjs';
import type { Installed } from './install';
import { type MODEL_APIS, type Script, startModelApi } from './model-apis';

export type RealClient = keyof typeof MODEL_APIS;

const GIVEN_SERVER = join(root, 'lib/testing/servers/given.mjs');
const LONGEST_RUN_MS = 300_000;
const KEY = 'stand-in-key-0123456789';
const PROMPT = 'Use the tools.';

/**
 * `config` is the file that names the servers, from the scratch folder. Everything else that a run needs is in other
 * files, arguments or variables, so that a config can be loaded as it was written.
 */
const DRIVERS = {
  'claude-code': {
    config: 'project/.mcp.json',
    write: (mcpServers) => JSON.stringify({ mcpServers }),
    model: 'claude-sonnet-5-6',
    start: (url: string, model: string, servers: string[]) => ({
      args: [
        ...['-p', PROMPT, '--model', model, '--tools', '', '--permission-mode', 'default'],
        ...['--mcp-config', '.mcp.json', '--strict-mcp-config', '--allowedTools'],
        servers.map((name) => `mcp__${name.replace(/[^\w-]/g, '_')}__*`).join(','),
      ],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: KEY,
        ENABLE_TOOL_SEARCH: 'false',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      },
    }),
  },
  codex: {
    config: 'home/.codex/config.toml',
    write: (servers) => toToml({ mcp_servers: servers }),
    model: 'stand-in',
    start: (url: string, model: string, servers: string[]) => ({
      args: [
        ...['exec', '--skip-git-repo-check', '--model', model, '-c', 'model_provider="stand-in"'],
        ...['-c', `model_providers.stand-in={name="stand-in",base_url="${url}/v1",wire_api="responses"}`],
        ...servers.flatMap((name) => ['-c', `mcp_servers.${name}.default_tools_approval_mode="approve"`]),
        PROMPT,
      ],
    }),
  },
  'gemini-cli': {
    config: 'project/.gemini/settings.json',
    write: (mcpServers) => JSON.stringify({ mcpServers }),
    model: 'gemini-2.5-flash',
    start: (url: string, model: string) => ({
      args: ['--model', model, '--approval-mode', 'yolo', '-p', PROMPT],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_NO_RELAUNCH: 'true' },
      files: {
        'home/.gemini/settings.json': JSON.stringify({
          security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
          privacy: { usageStatisticsEnabled: false },
          // A script of many calls would be taken for a model that is stuck.
          model: { disableLoopDetection: true },
        }),
      },
    }),
  },
};

/**
 * What `lib/testing/servers/given.mjs` sends. A result of `{ rpcError }` is sent as that JSON-RPC error, and one of
 * `{ reply }` as the fields of the message itself, behind its `textBefore` on the same line.
 */
export interface GivenServer {
  tools: object[];
  results?: Record<string, object>;
  instructions?: string;
  /** Whether it speaks protocol 2026-07-28 too, or only that. */
  modern?: boolean | 'only';
  /** How many tools one page of its list has. By default, all. */
  pageSize?: number;
  /** How long the client is to wait for a reply, for a server whose replies it may ignore. */
  patienceSeconds?: number;
}

export interface ClientRun {
  /** Servers that send what they are given, by name. */
  given?: Record<string, GivenServer>;
  /** Any other stdio servers, by name. */
  servers?: Record<string, { command: string; args?: string[]; env?: Record<string, string> }>;
  /** In place of those two: the text of the client's own config file, and the names of the servers in it. */
  config?: { text: string; servers: string[] };
  /** Further files, by their path from the folder that the client works in. */
  files?: Record<string, string>;
  env?: Record<string, string>;
  model?: string;
  script?: Script;
}

export const hasNetwork = () => Object.values(networkInterfaces()).some((all) => all.some(({ internal }) => !internal));

/** Runs a TypeScript file in a network namespace that has only loopback, and gives its exit status. Install first. */
export function runWithoutNetwork(file: string, args: string[]): number {
  const isolated = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  const command = [process.execPath, join(root, 'node_modules/jiti/lib/jiti-cli.mjs'), file, ...args];
  const { status, error } = spawnSync('unshare', [...isolated, ...command], { stdio: 'inherit' });
  if (error) console.error('The real clients run only without a network. That needs Linux, with unshare and ip.');
  return status ?? 1;
}

function receivedBy(file: string): object[] {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').trimEnd().split('\n') : [];
  return lines.map((line) => JSON.parse(line));
}

/** The client gets a scratch home and project and none of this process's variables. See `runWithoutNetwork`. */
export async function runClient(installed: Installed, client: RealClient, run: ClientRun) {
  if (hasNetwork()) throw new Error('A real client must not be started where it can reach a network.');
  const driver = DRIVERS[client];
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'plugboard-clients-')));
  const [home, project] = [join(scratch, 'home'), join(scratch, 'project')];
  const api = await startModelApi(client, run.script);
  try {
    const given = Object.entries(run.given ?? {}).map(([name, server], index) => {
      const file = join(scratch, `server-${index}.json`);
      writeFileSync(file, JSON.stringify(server));
      const seconds = server.patienceSeconds;
      const limit = seconds && (client === 'codex' ? { tool_timeout_sec: seconds } : { timeout: seconds * 1000 });
      return { name, file, entry: { command: process.execPath, args: [GIVEN_SERVER, file], ...limit } };
    });
    const servers = { ...Object.fromEntries(given.map(({ name, entry }) => [name, entry])), ...run.servers };
    const config = run.config ?? { text: driver.write(servers), servers: Object.keys(servers) };
    const { args, env, files } = driver.start(api.url, run.model ?? driver.model, config.servers);
    const inProject = Object.entries(run.files ?? {}).map(([path, content]) => [join('project', path), content]);
    for (const folder of [home, project]) mkdirSync(folder);
    for (const [path, content] of [[driver.config, config.text], ...Object.entries(files ?? {}), ...inProject]) {
      mkdirSync(dirname(join(scratch, path)), { recursive: true });
      writeFileSync(join(scratch, path), content);
    }

    const [command, ...first] = installed[client].command;
    const child = spawn(command, [...first, ...args], {
      cwd: project,
      env: { HOME: home, TMPDIR: scratch, PATH: `${dirname(installed.node)}:/usr/bin:/bin`, ...env, ...run.env },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: LONGEST_RUN_MS,
    });
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    /** The messages that each given server received. */
    const received = Object.fromEntries(given.map(({ name, file }) => [name, receivedBy(`${file}.received`)]));
    return { ...api.seen, received, status, stdout, stderr, project };
  } finally {
    api.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
