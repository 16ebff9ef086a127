import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Browser, Page } from '@playwright/test';
import { type Address, hrefOf } from '../../components/client/address';
import type { ServerSummary } from '../../lib/contract/servers/servers';
import { root } from '../../scripts/project.mjs';
import { TOKEN } from '../contenders/contender';
import { ask, plugboardBin, plugboardWith } from '../contenders/plugboard';
import { timeProgram } from '../process-rows';
import { withApp } from '../running';

const LONGEST_JOB_MS = 300_000;

export const recordsServer = [join(root, 'bench/wide/records-server.mjs'), 'tools.json'];

export type NoteJob = (label: string, figures: { ms: number; waitMs?: number; moreMiB?: number }) => void;

/** A running Plugboard with one server, `records`, and the means to time a job in it. */
export interface Project {
  folder: string;
  page: Page;
  /** Node's arguments for a command of this project. */
  argumentsFor(words: string[]): string[];
  act<Answer>(action: string, body?: object): Promise<Answer>;
  /** For a route that takes or gives a file. */
  transfer(path: string, body?: string): Promise<string>;
  until(check: () => Promise<unknown>): Promise<void>;
  /** Restarts the server with other tools, and waits until they are listed. */
  restartWith(tools: object[]): Promise<void>;
  show(address: Address, text: string): Promise<void>;
  shown(text: string): Promise<void>;
  /** Notes the job's time, the longest that another request waited meanwhile, and the memory that it added. */
  job<Result>(label: string, work: () => Promise<Result>): Promise<Result>;
  command(words: string[], expected: string, label?: string, exitCode?: number): Promise<void>;
}

export function withProject(
  browser: Browser,
  tools: object[],
  note: NoteJob,
  work: (project: Project) => Promise<void>,
): Promise<void> {
  // With a known secret, as in most projects, every answer is searched for it.
  const env = { RECORDS_API_KEY: 'made-up-4f9c2e71b8d0a6' };
  const app = plugboardWith({ records: { command: process.execPath, args: recordsServer, env } });
  const writeTools = (folder: string, list: object[]) =>
    writeFileSync(join(folder, 'tools.json'), JSON.stringify(list));
  const launch: typeof app.launch = (setting) => {
    writeTools(setting.folder, tools);
    return app.launch(setting);
  };
  return withApp(browser, { ...app, launch }, undefined, async ({ page, origin, folder, memory }) => {
    const workerData = { url: `${origin}/api/page/chat/defaults`, token: TOKEN };
    const bystander = new Worker(join(root, 'bench/wide/bystander.mjs'), { workerData });
    async function longestWait(): Promise<number> {
      bystander.postMessage('');
      return (await once(bystander, 'message'))[0];
    }
    const listed = (count: number) =>
      project.until(async () => {
        const [server] = (await project.act<{ servers: ServerSummary[] }>('servers/list')).servers;
        return server?.status === 'connected' && server.counts.tools === count;
      });
    const place = ['--config', join(folder, 'config.json'), '--data-dir', join(folder, 'data')];
    const project: Project = {
      folder,
      page,
      argumentsFor: (words) => [plugboardBin, ...place, ...words],
      act: (action, body = {}) => ask(origin, `/api/page/${action}`, body),
      async transfer(path, body) {
        const headers = { authorization: `Bearer ${TOKEN}` };
        const response = await fetch(origin + path, { method: body ? 'POST' : 'GET', headers, body });
        if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
        return response.text();
      },
      async until(check) {
        const startedAt = Date.now();
        // Asking takes processor time from the job, so a longer one is asked after less often.
        for (; !(await check()); await pause(25 + (Date.now() - startedAt) / 100))
          if (Date.now() - startedAt > LONGEST_JOB_MS) throw new Error(`This never came true: ${check}`);
      },
      async restartWith(list) {
        writeTools(folder, list);
        await project.act('servers/restart', { server: 'records' });
        await listed(list.length);
      },
      async show(address, text) {
        await page.goto(origin + hrefOf(address), { waitUntil: 'commit' });
        await project.shown(text);
      },
      async shown(text) {
        const isShown = (wanted: string) => document.querySelector('main')?.textContent?.includes(wanted);
        await page.waitForFunction(isShown, text, { polling: 25, timeout: LONGEST_JOB_MS });
      },
      async job(label, run) {
        const before = memory();
        await longestWait();
        const startedAt = performance.now();
        const result = await run();
        const ms = performance.now() - startedAt;
        note(label, { ms, waitMs: await longestWait(), moreMiB: memory() - before });
        return result;
      },
      async command(words, expected, label = words.join(' '), exitCode = 0) {
        note(`\`plugboard ${label}\``, {
          ms: await timeProgram([process.execPath, ...project.argumentsFor(words)], folder, expected, {}, exitCode),
        });
      },
    };
    try {
      await listed(tools.length);
      await work(project);
    } finally {
      await bystander.terminate();
    }
  });
}
