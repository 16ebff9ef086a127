import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Browser } from '@playwright/test';
import { type ChatFile, FORMAT, VERSION } from '../../lib/agent/transfer/chat-file';
import { noUsage } from '../../lib/contract/chat/events';
import { MODEL_CLIENTS } from '../../lib/contract/clients';
import type { Run } from '../../lib/contract/explorer/runs';
import type { RecordingDetails, RecordingSummary } from '../../lib/contract/recordings';
import {
  type SavedAs,
  TESTS_FOLDER,
  type TestFile,
  type TestListing,
  type TestResult,
} from '../../lib/contract/saved-tests';
import type { JsonObject } from '../../lib/contract/values/json';
import { searchTool } from './check-rows';
import { type NoteJob, type Project, recordsServer, withProject } from './project';
import { resultFor } from './records-server.mjs';

const CALLS_AT_ONCE = 50;
const { name: tool } = searchTool;

/** Makes this many calls through a real tap. */
async function record({ folder, argumentsFor }: Project, calls: number): Promise<void> {
  const words = ['tap', '--', process.execPath, ...recordsServer];
  // The tap takes no config, since it is given its server.
  const args = argumentsFor(words).toSpliced(1, 2);
  const tap = spawn(process.execPath, args, { cwd: folder, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(tap, 'exit');
  const send = (message: object) => tap.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'bench', version: '1' };
  send({ id: 0, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } });
  let [sent, answered] = [0, -1];
  for await (const _ of createInterface(tap.stdout)) {
    if (++answered === calls) tap.stdin.end();
    while (sent < Math.min(calls, answered + CALLS_AT_ONCE))
      send({ id: ++sent, method: 'tools/call', params: { name: tool, arguments: { query: `topic ${sent}` } } });
  }
  await exited;
}

export function measureRecording(browser: Browser, messages: number, note: NoteJob): Promise<void> {
  return withProject(browser, [searchTool], note, async (project) => {
    const { job, act, show, transfer, command } = project;
    await record(project, messages / 2);
    const [{ id = '' } = {}] = await act<RecordingSummary[]>('recordings/list');
    await job('load its page', () => show({ view: 'recording', recording: id }, tool));
    const { callCount } = await act<RecordingDetails>('recordings/details', { id });
    if (callCount !== messages / 2) throw new Error(`The recording has ${callCount} calls.`);
    await job('search it', () => act('trace/window', { filter: { recording: id, search: 'Topic 77' }, count: 100 }));
    const text = await job('export it', () => transfer('/api/payloads/trace', JSON.stringify({ recording: id })));
    const [imported]: RecordingSummary[] = JSON.parse(
      await job('import that file', () => transfer('/api/recordings', text)),
    );
    if ((await act<RecordingDetails>('recordings/details', { id: imported?.id })).callCount !== callCount)
      throw new Error('The imported recording lacks calls.');
    // A test holds fewer steps than the larger one has calls.
    const calls = Array.from({ length: callCount * 0.06 }, (_, index) => `call-${index + 1}`);
    await job('save 6% of its calls as a test', () => act('tests/saveRecording', { id, calls }));
    await command(['trace', id], `topic ${messages / 2}`, 'trace ID');
  });
}

/** A chat in which each call is given an id that the one before it returned. */
function chatFile(calls: number): ChatFile {
  const at = new Date().toISOString();
  const round = { type: 'round', at, model: 'offline', usage: noUsage, ms: 900 } as const;
  let parent = 'none';
  const rounds = Array.from({ length: calls }, (_, number): ChatFile['entries'][number] => {
    const given = { query: `topic ${number}`, parent };
    const result = resultFor(given);
    parent = result.content[0]?.text.match(/rec_\w+/)?.[0] ?? '';
    const call = { name: `mcp__records__${tool}`, server: 'records', tool, arguments: given, startedAt: at, ms: 12 };
    return {
      ...round,
      stopReason: 'tool_use',
      blocks: [
        { type: 'text', text: `Next I will look at **topic ${number}**.` },
        { type: 'call', ...call, answer: { outcome: 'ok', result: result as unknown as JsonObject } },
      ],
    };
  });
  return {
    format: FORMAT,
    version: VERSION,
    takenOut: [],
    title: 'Every topic',
    settings: { model: null, effort: null, thinking: true, systemPrompt: '' },
    entries: [
      { type: 'message', at, text: 'Go through every topic', attachments: [] },
      ...rounds,
      { ...round, stopReason: 'end_turn', blocks: [{ type: 'text', text: 'That was the last topic.' }] },
      { type: 'run_ended', at, status: 'done', usage: noUsage },
    ],
  };
}

export function measureLongChat(browser: Browser, calls: number, note: NoteJob): Promise<void> {
  return withProject(browser, [searchTool], note, async (project) => {
    const { folder, page, job, act, show, transfer, until, command } = project;
    const text = JSON.stringify(chatFile(calls), null, 2);
    const { id } = await job('import it', () => act<{ id: string }>('chat/import', { text }));
    await job('load its page', () => show({ view: 'chat', chat: id }, 'That was the last topic.'));
    await job('`GET /api/chats/ID`', () => transfer(`/api/chats/${id}`));
    await job('export it', () => transfer('/api/payloads/chat', JSON.stringify({ id, format: 'json' })));
    const { file } = await job('save it as a test', () => act<SavedAs>('tests/saveChat', { id }));
    // One result is made to differ, so that there is one to accept.
    const path = join(folder, TESTS_FOLDER, file);
    writeFileSync(path, readFileSync(path, 'utf8').replace('Checkout fails', 'Checkout works'));
    await job('load that test’s page', () => show({ view: 'tests', test: file }, 'topic 0'));
    const { revision } = await act<TestFile>('tests/read', { file });
    await job('run that test, with its page open', async () => {
      await act('tests/run', { file, revision });
      await until(async () => (await act<TestListing[]>('tests/list'))[0]?.status !== 'running');
    });
    const { steps } = await act<TestResult>('tests/result', { file });
    const step = steps.findIndex(({ newResult }) => newResult === 'offered');
    await job('accept a new result in it', () => act('tests/accept', { file, revision, step }));
    await page.goto('about:blank');
    await job('branch the chat at its end', () => act('chat/fork', { id }));
    await job('delete the chat', () => act('chat/delete', { id }));
    await command(['test'], '1 test passed');
  });
}

export function measureLargeResult(browser: Browser, megabytes: number, note: NoteJob): Promise<void> {
  return withProject(browser, [searchTool], note, async ({ job, act, until }) => {
    const [server, kind, given] = ['records', 'tool', { megabytes }];
    const { result } = await job('get it', async () => {
      let run = await act<Run>('explorer/start', { item: { server, kind, name: tool }, arguments: given });
      await until(async () => {
        run = await act<Run>('explorer/run', { id: run.id });
        return run.status !== 'running';
      });
      return run;
    });
    const request = { server, kind, answer: { id: result?.id }, call: { tool, arguments: given } };
    await job('show it as each client’s model gets it', async () => {
      for (const client of MODEL_CLIENTS) await act('explorer/resultForModel', { ...request, client });
    });
  });
}
