import { expect, onTestFinished, test } from 'vitest';
import { startModern } from '../testing/http-servers';
import { fixtureServer, publishedServer } from '../testing/project';
import { quirky, startedPids } from '../testing/quirky';
import { testProject } from '../testing/workspace';

function commands(servers) {
  const project = testProject();
  const config = project.writeServers(servers);
  const run = (...args) => project.run(['--config', config, ...args]);
  async function json(...args) {
    const { code, stdout } = await run(...args, '--json');
    return { code, ...JSON.parse(stdout) };
  }
  return { project, run, json };
}

test('list gives every server in file order, and fails if one does', async () => {
  const { json, run } = commands({
    z: quirky(),
    broken: { command: 'no-such-program' },
    off: { ...quirky(), disabled: true },
  });
  expect(await json('list')).toMatchObject({
    code: 1,
    servers: [
      { name: 'z', status: 'connected', protocolVersion: '2025-11-25', prompts: [{ name: 'prompt0' }] },
      { name: 'broken', status: 'failed', error: expect.stringContaining('no-such-program'), tools: [] },
      { name: 'off', status: 'disabled' },
    ],
  });
  expect(await run('list', 'z')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^z: connected.*\n {2}Tools/),
  });
});

test('the doctor does not pass a named server that is switched off', async () => {
  const { run } = commands({ off: { ...quirky(), disabled: true } });
  expect(await run('doctor', 'off')).toMatchObject({ code: 1, stderr: expect.stringContaining('switched off') });
});

test('call starts one server, once, and fetches no list before it', async () => {
  const { run, project } = commands({ other: quirky(), server: quirky() });
  const { stdout } = await run('call', 'server', 'seen');
  expect(stdout).toBe('server/discover\ninitialize\nnotifications/initialized\ntools/call\n');
  expect(startedPids(project)).toHaveLength(1);
});

test('call prints the result whole, and its exit code tells how it went', async () => {
  const { run, json } = commands({ server: quirky() });
  const digits = await run('call', 'server', 'digits', '--args', '{"n":9007199254740995}', '--json');
  expect(digits.stdout).toContain('"n": 9007199254740995');
  const result = { isError: true, content: [{ type: 'text', text: 'No' }], _meta: { a: 1 } };
  expect(await json('call', 'server', 'say', '--args', JSON.stringify({ result }))).toEqual({ code: 1, ...result });
  expect(await run('call', 'server', 'ask')).toMatchObject({ code: 0, stdout: '{"action":"decline"}\n' });
  expect(await run('call', 'serve', 'echo')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('The servers are: server'),
  });
  expect((await run('call', 'server', 'echo', '--args', '[]')).code).toBe(2);
});

test('call gives a result that misses its outputSchema, with the finding', async () => {
  const { run } = commands({ server: quirky() });
  const { code, stdout, stderr } = await run('call', 'server', 'sum', '--args', '{"total":"three"}', '--json');
  expect([code, JSON.parse(stdout).structuredContent]).toEqual([0, { total: 'three' }]);
  expect(stderr).toMatch(/sum does not match its outputSchema/);
});

test('a config that was merely found starts nothing', async () => {
  const { project } = commands({ server: quirky() });
  for (const args of [
    ['call', 'server', 'echo'],
    ['list', '--json'],
  ]) {
    expect(await project.run(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('--config') });
  }
  expect(startedPids(project)).toEqual([]);
});

test('read, prompt and a call that needs headers work with a 2026-07-28 server', async () => {
  const remote = await startModern();
  onTestFinished(remote.stop);
  const { run, json } = commands({ local: fixtureServer('modern'), remote: remote.entry });
  expect((await json('read', 'local', 'modern://cities/Oslo')).contents[0].text).toBe('All about Oslo');
  expect((await run('prompt', 'remote', 'trip', '--args', '{"city":7}')).stdout).toBe('user: Plan a trip to 7.\n');
  expect((await run('call', 'remote', 'locate', '--args', '{"region":"north"}')).stdout).toBe('In north\n');
});

test('a tool that runs only as a task works, with its status on stderr', async () => {
  const { run } = commands({ everything: publishedServer('everything') });
  expect(await run('call', 'everything', 'simulate-research-query', '--args', '{"topic":"tides"}')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Research Report: tides'),
    stderr: expect.stringContaining('task working'),
  });
});
