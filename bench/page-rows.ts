import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import type { Browser, Page } from '@playwright/test';
import type { Contender } from './contenders/contender';
import { loadServer } from './process-rows';
import { median, type Report, type Row } from './report';
import { withApp } from './running';
import { type Lap, time } from './stopwatch';
import { converse, open, withChat } from './wide/chat-rows';
import type { InstantModel } from './wide/instant-model';

export const MOST_SCRIPT_KB = 425;
/** One frame at 60 a second. */
const FRAME_MS = 17;

const rows = {
  script: { label: 'Script up to the end of a first call', unit: 'kB', atMost: MOST_SCRIPT_KB },
  memory: { label: 'Memory after a first call', unit: 'MiB', below: 'Official' },
  firstEcho: { label: 'First echo, click to visible', unit: 'ms' },
  echo: { label: 'Later echoes, click to visible', unit: 'ms', timesBetter: 2, atMost: FRAME_MS },
  heldEcho: { label: 'Later echoes, with the button held for 80 ms as by a hand', unit: 'ms' },
  connect: { label: '1,000 tools, connect to visible', unit: 'ms', timesBetter: 6 },
  filter: { label: 'Filter keystroke at 1,000 tools', unit: 'ms', timesBetter: 4 },
  text: { label: '5 MB text result visible', unit: 'ms', timesBetter: 8 },
  json: { label: '5 MB one-line JSON result visible', unit: 'ms', timesBetter: 20 },
  flood: { label: '10,000 log notifications, then the result', unit: 'ms', timesBetter: 15 },
  kept: { label: 'Of those, kept', unit: 'lines', atLeast: 10_000 },
  longestTask: { label: 'Longest main-thread task over 50 ms in the rows above', unit: 'ms', atMost: 50 },
  chatTask: { label: 'Longest task over 50 ms as the first chat opens', unit: 'ms', atMost: 50 },
} satisfies Record<string, Row>;

/** First in the server's order and in the alphabet, so every client has it on screen as soon as it lists any. */
const EARLY_TOOL = 'about_server';
/** What an app loads just after showing a result counts too. */
const SETTLES_MS = 1000;
/** An instant click moves the focus in the same task, and Chromium then reads no response until it has drawn that. */
const HELD_MS = 80;

export interface PageBench {
  browser: Browser;
  /** Where the load server listens. */
  loadOrigin: string;
}

export async function startLoadServer(): Promise<{ loadOrigin: string; stop(): void }> {
  const server = spawn(process.execPath, [loadServer, '--http']);
  return { loadOrigin: `http://127.0.0.1:${Number(await once(server.stdout, 'data'))}`, stop: () => server.kill() };
}

/** All the script that the page has fetched, as it was transferred: compressed, and with its headers. */
export function scriptKilobytes(page: Page): Promise<number> {
  return page.evaluate(() =>
    (performance.getEntriesByType('resource') as PerformanceResourceTiming[])
      .filter((entry) => /\.m?js$/.test(new URL(entry.name).pathname))
      .reduce((sum, entry) => sum + entry.transferSize / 1000, 0),
  );
}

async function connect(page: Page, contender: Contender, serverUrl: string, isPreparing: boolean): Promise<Lap> {
  const { connect: control, next } = await contender.prepareToConnect(page, serverUrl);
  await control.hover();
  return time(page, { shown: EARLY_TOOL, next, isPreparing }, () => control.click());
}

export async function call(
  bench: PageBench,
  page: Page,
  contender: Contender,
  tool: string,
  value: string,
  { isPreparing = false, heldMs = 0 } = {},
): Promise<Lap> {
  const run = await contender.prepareCall(page, tool, tool === 'echo' ? 'message' : 'size', value);
  await run.hover();
  const calls = Number(await (await fetch(`${bench.loadOrigin}/calls`)).text());
  return time(page, { shown: `reply-${calls + 1}-`, isPreparing }, () => run.click({ delay: heldMs }));
}

/** Connects a fresh copy of the app to the load server with this many more tools, or `TOOLS/RESOURCES`. */
export function connected<Result>(
  bench: PageBench,
  contender: Contender,
  counts: number | string,
  work: (page: Page, connecting: Lap, memory: () => number) => Promise<Result>,
  { isPreparing = false } = {},
): Promise<Result> {
  const serverUrl = `${bench.loadOrigin}/${counts}/mcp`;
  return withApp(
    bench.browser,
    contender,
    serverUrl,
    async ({ page, memory }) => work(page, await connect(page, contender, serverUrl, isPreparing), memory),
    isPreparing ? 0 : undefined,
  );
}

export async function filter(page: Page, contender: Contender): Promise<Lap> {
  await (await contender.filterBox(page)).focus();
  // Some of the tools have a k, and the early one has none.
  return time(page, { gone: EARLY_TOOL }, () => page.keyboard.press('k'));
}

export const PREPARING = { isPreparing: true };

const heavyCalls = [
  [rows.text, 'big_text', '5'],
  [rows.json, 'big_json', '5'],
  [rows.flood, 'flood', '10000'],
] as const;

/** It makes each large result once, which must not count against whoever asks first. */
export async function warmLoadServer({ loadOrigin }: PageBench): Promise<void> {
  for (const [, name, size] of heavyCalls) {
    const body = JSON.stringify({ id: 1, method: 'tools/call', params: { name, arguments: { size } } });
    await (await fetch(`${loadOrigin}/0/mcp`, { method: 'POST', body })).text();
  }
}

/** One sample of each row that is measured in the page. */
export async function measurePage(bench: PageBench, contender: Contender, report: Report): Promise<void> {
  let longestTaskMs = 0;
  const add = (row: Row, lap: Lap) => {
    report.add(row, contender.name, lap.ms);
    longestTaskMs = Math.max(longestTaskMs, lap.longestTaskMs);
  };

  await connected(bench, contender, 0, async (page, _, memory) => {
    add(rows.firstEcho, await call(bench, page, contender, 'echo', 'hello'));
    await pause(SETTLES_MS);
    report.add(rows.script, contender.name, await scriptKilobytes(page));
    report.add(rows.memory, contender.name, memory());
    for (const heldMs of [0, HELD_MS]) {
      const laps: Lap[] = [];
      for (let round = 0; round < 3; round++) {
        laps.push(await call(bench, page, contender, 'echo', `hello ${round}`, { heldMs }));
      }
      add(heldMs ? rows.heldEcho : rows.echo, {
        ms: median(laps.map((lap) => lap.ms)),
        longestTaskMs: Math.max(...laps.map((lap) => lap.longestTaskMs)),
      });
    }
  });
  await connected(bench, contender, 1000, async (page, connecting) => {
    add(rows.connect, connecting);
    add(rows.filter, await filter(page, contender));
  });
  for (const [row, tool, size] of heavyCalls) {
    if (report.hasFrozen(row, contender.name)) continue;
    const work = async (page: Page) => {
      await call(bench, page, contender, 'echo', 'warm up', PREPARING);
      add(row, await call(bench, page, contender, tool, size));
      const kept = row === rows.flood ? await contender.logsKept?.(new URL(page.url()).origin) : undefined;
      if (kept !== undefined) report.add(rows.kept, contender.name, kept);
    };
    await connected(bench, contender, 0, work, PREPARING);
  }
  report.add(rows.longestTask, contender.name, longestTaskMs);
}

/** Opens a finished reply of prose, code and tables in a page that has shown no chat yet. */
export function measureChatOpening(browser: Browser, model: InstantModel, report: Report): Promise<void> {
  return withChat(browser, model, async ({ page, origin }) => {
    model.play({ calls: 1, tokens: 1000, end: 'The very end.' });
    await converse(origin, 'Write');
    report.add(rows.chatTask, 'Plugboard', (await open(page, /Write/, 'The very end.')).longestTaskMs);
  });
}
