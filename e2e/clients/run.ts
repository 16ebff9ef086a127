/**
 * Runs the real Claude Code, Codex and Gemini CLI with no network, and fails where one differs from its profile.
 * Options: --client A,B  --only corpus,code-mode,generated,published,launch,tap,watch,export,program  --seed N  --latest  --record
 */
import { randomInt } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import envPaths from 'env-paths';
import { installServers, publishedTools } from '../../bench/recall/servers.mjs';
import { PROFILES } from '../../lib/agent/profiles/profiles';
import { MEASURED_CLIENTS } from '../../lib/contract/clients';
import { bundle } from '../../scripts/bundle.mjs';
import { root } from '../../scripts/project.mjs';
import { checkAgentProgram } from './agent-program';
import { compareCodeMode, compareWithClient } from './compare';
import { CORPUS } from './corpus';
import { checkExport } from './exported-configs';
import { generatedServers } from './generated';
import { type Installed, installClients } from './install';
import { checkLaunch } from './launch';
import { checkListingAgain } from './listing-again';
import { handshakeIn, mismatch, summarize } from './predictions';
import { type GivenServer, type RealClient, runWithoutNetwork } from './real-clients';
import { checkTap } from './tapped';

const DEFINITIONS = 1000;
const RESULTS = 100;
const MOST_SHOWN = 20;
const CONFIRMED = join(root, 'e2e/clients/confirmed.json');
const PUBLISHED = join(envPaths('plugboard', { suffix: '' }).cache, 'recall');

const { values: options } = parseArgs({
  options: {
    client: { type: 'string', default: MEASURED_CLIENTS.join() },
    only: { type: 'string' },
    seed: { type: 'string', default: String(randomInt(2 ** 31)) },
    latest: { type: 'boolean' },
    record: { type: 'boolean' },
    // Set by this script for the run of itself that has no network.
    installed: { type: 'string' },
  },
});

function report(title: string, differences: string[]): boolean {
  console.log(`${differences.length ? '✗' : '✓'} ${title}`);
  for (const line of differences.slice(0, MOST_SHOWN)) console.log(`    ${line}`);
  if (differences.length > MOST_SHOWN) console.log(`    and ${differences.length - MOST_SHOWN} more`);
  return differences.length === 0;
}

function score(noun: string, cases: { fate: string }[], wrong: string[]): string[] {
  const fates = ['whole', 'changed', 'lost'].map(
    (fate) => `${cases.filter((each) => each.fate === fate).length} ${fate}`,
  );
  return cases.length ? [`${cases.length - wrong.length} of ${cases.length} ${noun} (${fates.join(', ')})`] : [];
}

async function checkServers(
  installed: Installed,
  client: RealClient,
  title: string,
  servers: Record<string, GivenServer>,
) {
  const { predicted, definitions, results, instructions, run } = await compareWithClient(installed, client, servers);
  const scores = [
    ...score(
      'definitions',
      predicted.tools.flatMap(({ definition, result }) => (result ? [] : definition)),
      definitions,
    ),
    ...score(
      'results',
      predicted.tools.flatMap(({ result }) => result ?? []),
      results,
    ),
  ];
  const agrees = report(`${title}: ${scores.join(', ')}`, [...definitions, ...results, ...instructions]);
  return { agrees, predicted, run };
}

/** Each check says whether the client did as predicted. */
const CHECKS: Record<string, (installed: Installed, client: RealClient) => Promise<boolean>> = {
  async corpus(installed, client) {
    const { agrees, predicted, run } = await checkServers(installed, client, 'Corpus', CORPUS);
    const confirmed = JSON.parse(readFileSync(CONFIRMED, 'utf8'));
    const handshake = handshakeIn(run.received.names, run.project);
    if (agrees && options.record) {
      confirmed[client] = { version: installed[client].version, handshake, cases: summarize(predicted) };
      writeFileSync(CONFIRMED, `${JSON.stringify(confirmed, null, 2)}\n`);
    }
    // npm test compares Plugboard's own handshake, as this client, with the confirmed one.
    const drift = mismatch(confirmed[client]?.handshake, handshake);
    return report('Capabilities and roots', drift ? [drift] : []) && agrees;
  },
  'code-mode': async (installed, client) =>
    client !== 'codex' || report('Code mode: the same tools, and whole results', await compareCodeMode(installed)),
  async generated(installed, client) {
    const servers = generatedServers(Number(options.seed), DEFINITIONS, RESULTS);
    return (await checkServers(installed, client, `Seed ${options.seed}`, servers)).agrees;
  },
  async published(installed, client) {
    const servers: Record<string, GivenServer> = {};
    for (const { server, ...tool } of await publishedTools(PUBLISHED)) {
      servers[server] ??= { tools: [] };
      servers[server].tools.push(tool);
    }
    return (await checkServers(installed, client, `${Object.keys(servers).length} published servers`, servers)).agrees;
  },
  launch: async (installed, client) =>
    report("A server's variables and folder are as documented", await checkLaunch(installed, client)),
  tap: async (installed, client) =>
    report('Calls through the tap are recorded, and see each save', await checkTap(installed, client)),
  watch: async (installed, client) =>
    report('After a save it lists again, or not, as documented', await checkListingAgain(installed, client)),
  export: async (installed, client) =>
    report('An exported config gives its servers what they get here', await checkExport(installed, client)),
  program: async (installed, client) =>
    client !== 'claude-code' || report('The Agent SDK program from Get code', await checkAgentProgram(installed)),
};

function chosen(option: string, written: string | undefined, known: readonly string[]): string[] {
  const names = written?.split(',') ?? [...known];
  if (names.every((name) => known.includes(name))) return names;
  console.error(`--${option} takes any of ${known.join(', ')}.`);
  process.exit(2);
}

const clients = chosen('client', options.client, MEASURED_CLIENTS) as RealClient[];
const checks = chosen('only', options.only, Object.keys(CHECKS));

if (options.installed) {
  const installed: Installed = JSON.parse(options.installed);
  for (const client of clients) {
    const [{ version }, { measuredOn }] = [installed[client], PROFILES[client]];
    console.log(
      `\n${client} ${version}${version === measuredOn ? '' : `, whose profile was measured on ${measuredOn}`}`,
    );
    for (const name of checks) if (!(await CHECKS[name](installed, client))) process.exitCode = 1;
  }
} else {
  const installed = JSON.stringify(installClients({ latest: options.latest }));
  if (checks.includes('published')) installServers(PUBLISHED);
  if (checks.some((name) => ['tap', 'watch', 'program'].includes(name))) await bundle();
  const args = [...process.argv.slice(2), '--seed', options.seed, '--installed', installed];
  process.exitCode = runWithoutNetwork(join(root, 'e2e/clients/run.ts'), args);
}
