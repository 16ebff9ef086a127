import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from '@playwright/test';
import envPaths from 'env-paths';
import { printYaml } from '../../lib/checks/tests/test-format';
import type { ReloadState } from '../../lib/contract/actions/reload';
import type { CheckState } from '../../lib/contract/checks';
import type { ProbePlan, ProbeState } from '../../lib/contract/probe';
import { TESTS_FOLDER } from '../../lib/contract/saved-tests';
import { objectOr } from '../../lib/contract/values/json';
import { publishedTools } from '../recall/servers.mjs';
import { type NoteJob, withProject } from './project';
import { resultFor } from './records-server.mjs';

const server = 'records';

export const searchTool = {
  name: 'search_records',
  description: 'Finds the records that match a query.',
  inputSchema: { type: 'object', properties: { query: { type: 'string' }, parent: { type: 'string' } } },
};

/** The tools of 15 published servers, repeated under other names until there are enough. */
async function realTools(count: number) {
  const published = await publishedTools(join(envPaths('plugboard', { suffix: '' }).cache, 'recall'));
  return Array.from({ length: count }, (_, index) => {
    // A stride that shares no factor with their number gives a short list some of every server's tools.
    const { server: from, ...tool } = published[(index * 29) % published.length] as (typeof published)[number];
    return { ...tool, name: `${from}_${tool.name}_${Math.floor(index / published.length)}` };
  });
}

/** The tool with one more optional parameter, and other words for every third. */
function nextRelease(tool: Awaited<ReturnType<typeof realTools>>[number], index: number) {
  const schema = objectOr(tool.inputSchema);
  const properties = { ...objectOr(schema.properties), requestId: { type: 'string' } };
  const description = index % 3 === 0 ? `Beta. ${tool.description}` : tool.description;
  return { ...tool, description, inputSchema: { ...schema, properties } };
}

export async function measureDiff(browser: Browser, count: number, note: NoteJob): Promise<void> {
  const tools = await realTools(count);
  await withProject(browser, tools, note, async ({ job, act, command, restartWith, until, show }) => {
    await job('write the snapshot', () => act('tests/snapshot', { server }));
    const changed = tools.map(nextRelease);
    await job('restart, until the changes are known', async () => {
      await restartWith(changed);
      await until(async () => (await act<ReloadState>('reload/state', { server })).changeCount > 0);
    });
    await job('compare with the snapshot', () => act('tests/diff', { server }));
    await job('load the page of changes', () => show({ view: 'tests', tab: 'changes' }, ' compatible'));
    await command(['diff'], 'requestId');
  });
}

export async function measureProbe(browser: Browser, count: number, note: NoteJob): Promise<void> {
  // The server answers every tool alike, so it cannot keep to a tool's output schema.
  const tools = (await realTools(count)).map((tool) => ({ ...tool, outputSchema: undefined, execution: undefined }));
  await withProject(browser, tools, note, async ({ job, act, command, show, shown }) => {
    await show({ view: 'tests', tab: 'probe' }, 'Probe…');
    const plan = await job('plan', () => act<ProbePlan & { id: string }>('probe/plan', { server, seed: 1 }));
    // Both spend their time waiting to see whether the server dies of a call, so they share that time.
    await Promise.all([
      job('run, with its page open', async () => {
        await act('probe/start', { server, plan: plan.id, tools: plan.tools.map(({ tool }) => tool) });
        await shown('Smallest input');
      }),
      // The server validates nothing, which the probe finds.
      command(['probe', server, '--all', '--seed', '1'], `to ${count} tools`, 'probe --all', 1),
    ]);
    const [{ report } = {}] = await act<ProbeState[]>('probe/states');
    if (report?.tools.length !== count) throw new Error('The probe left out some tools.');
  });
}

export function measureSavedTests(browser: Browser, count: number, note: NoteJob): Promise<void> {
  return withProject(browser, [searchTool], note, async ({ folder, job, act, command, show, until }) => {
    mkdirSync(join(folder, TESTS_FOLDER));
    for (let number = 0; number < count; number++) {
      const steps = ['open', 'mine', 'late'].map((word) => {
        const given = { query: `${word} ${number}` };
        const contains = resultFor(given).content[0]?.text.match(/rec_\w+/g);
        return { server, tool: searchTool.name, arguments: given, expect: { contains } };
      });
      writeFileSync(join(folder, TESTS_FOLDER, `${number}.yaml`), printYaml({ name: `Search ${number}`, steps }));
    }
    await job('load their list', () => show({ view: 'tests' }, 'Search 0'));
    // As for the probe, the two mostly wait.
    await Promise.all([
      job('Check all, with its page open', async () => {
        await act('tests/checkAll');
        await until(async () => (await act<CheckState>('tests/check')).status !== 'running');
      }),
      command(['test'], `${count} tests passed`),
    ]);
    const { test } = await act<CheckState>('tests/check');
    if (test?.done !== count || test.failing > 0) throw new Error(`Check all gave ${JSON.stringify(test)}`);
  });
}

export async function measureClients(browser: Browser, count: number, note: NoteJob): Promise<void> {
  await withProject(browser, await realTools(count), note, async ({ job, show, act }) => {
    await job('load the table', () => show({ view: 'tests', tab: 'clients' }, `${count.toLocaleString('en')} tools`));
    await job('run the doctor', () => act('tests/runDoctor', { server }));
  });
}
