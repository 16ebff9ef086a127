import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { exampleScript } from '../../lib/config/paths';
import type { ServerSummary } from '../../lib/contract/servers/servers';
import { bareClient } from '../contenders/commands';
import { ask, plugboard, plugboardBin, plugboardWith } from '../contenders/plugboard';
import { call, connected, filter, type PageBench } from '../page-rows';
import { loadServer, timeProgram } from '../process-rows';
import { inScratchFolder, withApp } from '../running';
import type { Note } from './run-wide';

const timeCommand = (args: string[], folder: string, expected: string) =>
  timeProgram([process.execPath, ...args], folder, expected, { ENABLE_TOOL_SEARCH: 'true' });

const MEMORY_WAIT_MS = 35_000;

function timeWithConfig(servers: object, argumentsFor: (config: string, folder: string) => string[], expected: string) {
  return inScratchFolder((folder) => {
    const config = join(folder, 'config.json');
    writeFileSync(config, JSON.stringify({ mcpServers: servers }));
    return timeCommand(argumentsFor(config, folder), folder, expected);
  });
}

function timeOurCommand(servers: object, words: string[], expected: string): Promise<number> {
  return timeWithConfig(
    servers,
    (config, folder) => [plugboardBin, ...words, '--json', '--config', config, '--data-dir', folder],
    expected,
  );
}

export async function measureManyServers({ browser }: PageBench, count: number, note: Note): Promise<void> {
  const entry = { command: process.execPath, args: [exampleScript('todo')] };
  const servers = Object.fromEntries(Array.from({ length: count }, (_, number) => [`todo-${number}`, entry]));
  await withApp(browser, plugboardWith(servers), undefined, async ({ origin, startMs, spawnedAt }) => {
    const summaries = async () => (await ask<{ servers: ServerSummary[] }>(origin, '/api/servers')).servers;
    // Seldom, and timed by the servers' own record, since asking takes processor time from them.
    while ((await summaries()).some(({ status }) => status !== 'connected')) await pause(500);
    const lastAt = Math.max(...(await summaries()).map(({ startedAt = 0, connectMs = 0 }) => startedAt + connectMs));
    note('N servers: spawn to usable page', 'ms', startMs);
    note('N servers: spawn to all connected, page included', 'ms', lastAt - performance.timeOrigin - spawnedAt);
  });
  note('N servers: `plugboard list`', 'ms', await timeOurCommand(servers, ['list'], 'add_todo'));
  note(
    'N servers: bare clients listing in parallel',
    'ms',
    await timeWithConfig(servers, (config) => [bareClient, config], 'add_todo'),
  );
}

export async function measureManyTools(bench: PageBench, count: number, note: Note): Promise<void> {
  await connected(bench, plugboard, `${count}/${count}`, async (page, connecting) => {
    const filtering = await filter(page, plugboard);
    note('N tools and N resources: connect to visible', 'ms', connecting.ms);
    note('N tools and N resources: filter keystroke', 'ms', filtering.ms);
    note(
      'N tools and N resources: longest task over 50 ms',
      'ms',
      Math.max(connecting.longestTaskMs, filtering.longestTaskMs),
    );
  });
  const servers = { load: { command: process.execPath, args: [loadServer, String(count), String(count)] } };
  note('N tools and N resources: `plugboard list`', 'ms', await timeOurCommand(servers, ['list'], 'big_text'));
  const searching = [
    'ask',
    'archive the webhook in region 62',
    '--model',
    'offline',
    '--allowed-tools',
    'mcp__load__*',
    '--max-iterations',
    '5',
  ];
  note('N tools: `plugboard ask` with a tool search', 'ms', await timeOurCommand(servers, searching, 'tool_search'));
}

/** One heavy call through the page, the HTTP API and the command. The app then joins those that are `idling`. */
export async function measureHeavyCall(
  bench: PageBench,
  label: string,
  tool: string,
  size: number,
  note: Note,
  idling: Promise<void>[],
): Promise<void> {
  const args = { size: String(size) };
  let onIdle = () => {};
  const running = connected(bench, plugboard, 0, async (page, _, memory) => {
    await call(bench, page, plugboard, 'echo', 'warm up');
    const before = memory();
    const { ms, longestTaskMs } = await call(bench, page, plugboard, tool, args.size);
    note(`${label}: click to visible`, 'ms', ms);
    note(`${label}: longest task over 50 ms`, 'ms', longestTaskMs);
    const startedAt = performance.now();
    await ask(new URL(page.url()).origin, '/api/call', { server: 'load', tool, arguments: args });
    note(`${label}: \`POST /api/call\``, 'ms', performance.now() - startedAt);
    note(`${label}: more memory just after both`, 'MiB', memory() - before);
    onIdle();
    await pause(MEMORY_WAIT_MS);
    note(`${label}: more memory ${MEMORY_WAIT_MS / 1000} s later`, 'MiB', memory() - before);
  });
  idling.push(running);
  await new Promise<void>((resolve, reject) => {
    onIdle = resolve;
    running.catch(reject);
  });
  const servers = { load: { type: 'http', url: `${bench.loadOrigin}/0/mcp` } };
  note(
    `${label}: \`plugboard call\``,
    'ms',
    await timeOurCommand(servers, ['call', 'load', tool, '--args', JSON.stringify(args)], 'reply-'),
  );
}
