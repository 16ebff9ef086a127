import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { isPosix } from '../../testing/platform';
import { createProject, fixtureServer } from '../../testing/project';
import { startStandIn, toolUse } from '../../testing/stand-in';
import { testProject, testWorkspace } from '../../testing/workspace';
import { faultIn } from './faults';
import { saveFindings } from './save';

function withFlawed(project, { args = [], ...entry } = {}) {
  const env = { CALL_LOG: project.path('calls.log') };
  const config = project.writeServers({ flawed: { ...fixtureServer('flawed', ...args), env, ...entry } });
  return async (...words) => {
    const { code, stdout, stderr } = await project.run([...words, '--json', '--config', config]);
    return { code, stderr, ...JSON.parse(stdout) };
  };
}

const callsIn = (project) =>
  existsSync(project.path('calls.log')) ? project.read('calls.log').trim().split('\n').map(JSON.parse) : [];

describe('a server with a fault in most tools', () => {
  const project = createProject();
  let report = {};
  beforeAll(async () => {
    report = await withFlawed(project)('probe', 'flawed', '--all', '--seed=1', '--timeout=2', '--save-tests=found');
  }, 120_000);
  afterAll(project.remove);

  test('each fault is found once, with its smallest input, and no refusal is', () => {
    const found = report.findings.map(({ severity, tool, code, arguments: values }) => [severity, tool, code, values]);
    expect(found).toEqual([
      ['error', 'greet', 'unhandled_exception', { name: 'probe' }],
      ['error', 'pad', 'unhandled_exception', { text: 'a'.repeat(101) }],
      ['error', 'late', 'crash', { count: -1 }],
      ['error', 'stuck', 'hang', { text: '' }],
      ['error', 'half', 'output_mismatch', { count: 1 }],
      ['error', 'length', 'malformed_result', { text: '' }],
      ['error', 'get_note', 'unhandled_exception', { id: 'N-1', words: 0 }],
      ['error', 'confirm', 'unhandled_exception', { text: '' }],
      ['error', 'chatty', 'stray_stdout', { text: '' }],
      ['error', 'search', 'unhandled_exception', { query: 'C++ is hard :(' }],
      ['error', 'set_volume', 'invalid_input_accepted', {}],
      ['error', 'archive_note', 'unhandled_exception', { id: 'N-1' }],
      ['warning', 'lax', 'invalid_input_accepted', { limit: 1.5 }],
      ['warning', 'set_volume', 'invalid_input_accepted', { level: null }],
    ]);
    expect(report.code).toBe(1);
    // A call that was sent to a dying process is counted, and never logged.
    expect(report.calls).toBeCloseTo(callsIn(project).length, -1);
  });

  test('a fault that needs an earlier call names it', () => {
    const { after } = report.findings.find(({ tool }) => tool === 'get_note');
    expect(after).toEqual([{ tool: 'add_note', arguments: { text: 'probe' } }]);
  });

  test('each saved test fails while its fault is there, and passes once it is mended', async () => {
    expect(readdirSync(project.path('found'))).toHaveLength(13);
    const names = readdirSync(project.path('found')).map((file) => project.read(`found/${file}`).split('\n')[0]);
    expect(new Set(names).size).toBe(13);
    const statuses = async (args) =>
      (await withFlawed(project, { args })('test', 'found')).tests.map((each) => each.status);
    expect(await statuses([])).toEqual(Array(13).fill('failed'));
    expect(await statuses(['--mended'])).toEqual(Array(13).fill('passed'));
  }, 60_000);
});

test('gives the ids of new things to the tools that need them, and those from a queue to none that changes things', async () => {
  const project = testProject();
  const run = withFlawed(project, { args: ['--depot'] });
  const options = ['--all', '--creates=register_bin', '--seed=1', '--save-tests=found'];
  const { findings, tools, stderr } = await run('probe', 'flawed', ...options);
  // The words of JSON.parse differ with each cursor, and yet it is one fault.
  expect(findings).toMatchObject([
    { tool: 'list_bins', code: 'unhandled_exception' },
    { tool: 'first_in_bin', after: [{ tool: 'register_bin' }], isRepeatable: true },
  ]);
  // A new bin is empty, which is what first_in_bin trips over, and what retire_bin needs once receive has filled the rest.
  expect(tools.filter(({ succeeded }) => succeeded === 0).map(({ tool }) => tool)).toEqual(['first_in_bin', 'close']);
  expect(stderr).toContain('as ids of new things: register_bin.');
  // The desk and the tickets were there before the probe.
  expect(JSON.stringify(callsIn(project))).not.toMatch(/[DT]-\d/);
  // Each bin has a random id, which the saved test takes from its own first step.
  const [{ steps }] = (await run('test', 'found')).tests;
  expect(steps).toMatchObject([{ status: 'passed' }, { name: 'first_in_bin', status: 'failed' }]);
  expect(JSON.stringify(steps[1].failures)).toContain('Cannot read properties');
});

test('tries an unknown name, although it has created a thing under each of its usual texts', async () => {
  const { findings } = await withFlawed(testProject(), { args: ['--shop'] })('probe', 'flawed', '--all');
  expect(findings).toMatchObject([{ tool: 'restock', code: 'unhandled_exception', isRepeatable: true }]);
});

test('calls only what was asked for and is not excluded', async () => {
  const project = testProject();
  const run = withFlawed(project, { includeTools: ['sound', 'add_note', 'drop_notes'] });
  expect((await run('probe', 'flawed')).code).toBe(2);
  expect(await run('probe', 'flawed', 'greet')).toMatchObject({ code: 1, error: { code: 'forbidden' } });
  expect(callsIn(project)).toEqual([]);
  const { code, findings, stderr } = await run('probe', 'flawed', '--read-only');
  expect([code, findings]).toEqual([0, []]);
  expect(stderr).toContain('drop_notes is not called. It is marked read-only, but its name');
  expect(new Set(callsIn(project).map(({ name }) => name))).toEqual(new Set(['sound']));
});

test("starts from the person's own call, which gets past what made-up input cannot", async () => {
  const { project, act } = testWorkspace({ flawed: fixtureServer('flawed') });
  const item = { kind: 'tool', server: 'flawed', name: 'unlock' };
  await act('explorer/start', { item, arguments: { code: 'open-sesame', tags: ['x', 'y'] } });
  await expect.poll(async () => JSON.stringify(await act('explorer/history', { item }))).toContain('"ok"');
  const { findings } = await withFlawed(project)('probe', 'flawed', 'unlock');
  expect(findings).toMatchObject([{ code: 'unhandled_exception', arguments: { code: 'open-sesame', tags: [] } }]);
});

const unlocking = { code: 'open-sesame', tags: ['x'] };
const behindTheCode = [{ code: 'unhandled_exception', arguments: { code: 'open-sesame', tags: [] } }];

test('starts from a call in a chat', async () => {
  const project = testProject();
  const run = withFlawed(project);
  const api = await startStandIn({ replies: [toolUse('mcp__flawed__unlock', unlocking), 'Done.'] });
  onTestFinished(api.close);
  await project.run(['ask', 'Open it', '--config', project.configFile, '--allowed-tools', 'mcp__flawed__*'], api.env);
  expect((await run('probe', 'flawed', 'unlock')).findings).toMatchObject(behindTheCode);
});

test('starts from a step of a saved test, but not from one that is meant to fail', async () => {
  const project = testProject();
  const step = { server: 'flawed', tool: 'unlock' };
  const steps = [
    { ...step, arguments: { code: 'wrong' }, expect: { error: true } },
    { ...step, arguments: unlocking },
    { server: 'flawed', tool: 'add_note', arguments: { text: 'Milk' }, save: { note: { pattern: 'Added (.+)' } } },
    { server: 'flawed', tool: 'assign_note', arguments: { id: '${note}', owner: 'sales' } },
  ];
  project.write('mcp-tests/unlock.yaml', JSON.stringify({ name: 'Unlock', steps }));
  const { findings } = await withFlawed(project)('probe', 'flawed', 'unlock', 'add_note', 'assign_note');
  expect(findings).toMatchObject(behindTheCode);
  // The id that the test saves is replaced by one that the probe has made.
  expect(callsIn(project)).toContainEqual({ name: 'assign_note', values: { id: 'N-1', owner: 'sales' } });
});

test("a finding's test names the project's folder by its variable", () => {
  const { config, project } = testWorkspace({});
  const finding = {
    tool: 'read',
    arguments: { path: project.dir },
    severity: 'error',
    code: 'crash',
    isRepeatable: true,
  };
  const { files } = saveFindings(config, project.path('found'), { server: 'files', findings: [finding] });
  expect(readFileSync(files[0], 'utf8')).toContain('path: ${env:workspaceFolder}');
});

test('the progress does not look complete while calls are still made', async () => {
  const project = testProject();
  withFlawed(project);
  const tools = ['add_note', 'get_note', 'assign_note'];
  const { stderr } = await project.run(['probe', 'flawed', ...tools, '--config', project.configFile]);
  expect(stderr).toMatch(/^\[0\/\d+\] add_note$/m);
  expect(stderr).not.toMatch(/\[(\d+)\/\1\]/);
  expect(stderr).toMatch(/^\[\d+ calls, following up\] /m);
});

test('a warning fails only with --strict', async () => {
  const run = withFlawed(testProject());
  expect((await run('probe', 'flawed', 'lax')).code).toBe(0);
  expect((await run('probe', 'flawed', 'lax', '--strict')).code).toBe(1);
});

if (isPosix) {
  test('Ctrl-C during a call reports and saves what was found so far, and calls nothing more', async () => {
    const project = testProject();
    withFlawed(project);
    const options = ['--timeout=600', '--save-tests=found', '--json', '--config', project.configFile];
    const child = project.spawn(['probe', 'flawed', 'greet', 'stuck', 'half', ...options]);
    onTestFinished(() => child.kill('SIGKILL'));
    const ended = Promise.all([text(child.stdout), once(child, 'exit')]);
    const stuck = { name: 'stuck', values: { text: '' } };
    await expect.poll(() => callsIn(project).at(-1), { timeout: 20_000 }).toEqual(stuck);
    child.kill('SIGINT');
    const [stdout, [code]] = await ended;
    expect(JSON.parse(stdout)).toMatchObject({ unfinished: 'The probe was stopped.', findings: [{ tool: 'greet' }] });
    expect([code, callsIn(project).at(-1), readdirSync(project.path('found')).length]).toEqual([1, stuck, 1]);
  });
}

test('silence over a high id is a hang, and over a high count may be only slowness', () => {
  const trial = { outcome: { status: 'timeout' }, stderr: [] };
  const circumstances = { target: { startsFrom: {} }, timeoutMs: 10_000, hasSucceeded: true };
  const severityOf = (values) => faultIn(trial, { arguments: values }, circumstances).severity;
  expect([severityOf({ issueId: 1000 }), severityOf({ rows: 1000 })]).toEqual(['error', 'warning']);
});

test('a Go panic over one wrong type is the same fault as that over another', () => {
  const causeOf = (type, name) => {
    const stderr = [`panic: interface conversion: interface {} is ${type}, not string`, 'goroutine 24 [running]:'];
    const trial = { outcome: {}, stderr, death: { summary: { en: 'Exited.', zh: '已退出。' } } };
    return faultIn(trial, { arguments: { name } }, {}).cause;
  };
  expect(causeOf('float64', 42)).toContain('interface conversion');
  expect(causeOf('[]interface {}', [])).toBe(causeOf('float64', 42));
});
