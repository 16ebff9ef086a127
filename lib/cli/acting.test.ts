import { expect, test } from 'vitest';
import confirmed from '../../e2e/clients/confirmed.json';
import { handshakeIn } from '../../e2e/clients/predictions';
import { MEASURED_CLIENTS } from '../contract/clients';
import { givenServer, UNEVEN } from '../testing/given';
import { testProject } from '../testing/workspace';

function commands() {
  const project = testProject();
  const server = givenServer(project, UNEVEN);
  const config = project.writeServers({ s: server.entry });
  return { project, server, run: (...args) => project.run(['--config', config, ...args]) };
}

test.each(MEASURED_CLIENTS)('--as %s meets a server as the real client did', async (client) => {
  const { project, server, run } = commands();
  expect((await run('list', '--as', client, '--widen-roots')).code).toBe(0);
  expect(handshakeIn(server.received(), project.dir)).toEqual(confirmed[client].handshake);
});

test('--as bare declares nothing, and says what the server asked for all the same', async () => {
  const { project, server, run } = commands();
  const { stderr } = await run('list', '--as', 'bare');
  expect(handshakeIn(server.received(), project.dir)).toMatchObject({ capabilities: {}, roots: 'refused' });
  expect(stderr).toContain('asked for roots/list');
});

test('list --as names what the model gets and what it does not, and offers no wider root unasked', async () => {
  const { project, server, run } = commands();
  const { stdout, stderr } = await run('list', '--as', 'claude-code', '--json');
  const [{ forModel, dropped }] = JSON.parse(stdout).servers;
  expect(forModel.map(({ tool, name }) => [tool, name])).toEqual([
    ['find-ids', 'mcp__s__find-ids'],
    ['count', 'mcp__s__count'],
  ]);
  expect(dropped).toMatchObject([{ tool: 'weather', reason: expect.stringContaining('城市') }]);
  expect(handshakeIn(server.received(), project.dir).roots).toBe('');
  expect(stderr).toMatch(/Claude Code offers this server the whole of .*--widen-roots/);
});

test('call --as prints what the model gets, and calls no tool that the client loses', async () => {
  const { server, run } = commands();
  const lost = await run('call', 's', 'weather', '--as', 'claude-code');
  expect([lost.code, lost.stderr]).toEqual([1, expect.stringContaining('Claude Code does not give weather')]);
  expect(server.received().map(({ method }) => method)).not.toContain('tools/call');
  expect(await run('call', 's', 'find-ids', '--as', 'claude-code')).toMatchObject({
    code: 0,
    stdout: '{"ids":[1,2]}\n',
    stderr: expect.stringMatching(/\nClaude Code: The model gets the structured content and not the text.*\n$/),
  });
  expect(await run('call', 's', 'count', '--as', 'gemini-cli')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('JSON but not an object'),
  });
});

test('call --as says what the model gets of a JSON-RPC error', async () => {
  const project = testProject();
  const results = { count: { rpcError: { code: -32603, message: 'No album' } } };
  const config = project.writeServers({ s: givenServer(project, { ...UNEVEN, results }).entry });
  expect(await project.run(['--config', config, 'call', 's', 'count', '--as', 'codex'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Codex tells its model: .*Mcp error: -32603: No album/s),
  });
});

test('test --as fails a step whose tool, result or expected text does not reach the model', async () => {
  const { project, run } = commands();
  const steps = [
    { server: 's', tool: 'weather' },
    { server: 's', tool: 'find-ids', expect: { contains: ['250 more'] } },
    { server: 's', tool: 'count' },
  ];
  project.write('t.yaml', JSON.stringify({ name: 'All', steps }));
  async function statuses(...args) {
    const { stdout } = await run('test', 't.yaml', '--json', ...args);
    return JSON.parse(stdout).tests[0].steps.map(({ status }) => status);
  }
  expect((await run('test', 't.yaml', '--as', 'gemini-cli')).stderr).toContain('--widen-roots');
  expect(await statuses()).toEqual(['passed', 'passed', 'passed']);
  expect(await statuses('--as', 'claude-code')).toEqual(['failed', 'failed', 'passed']);
  expect(await statuses('--as', 'gemini-cli')).toEqual(['passed', 'passed', 'failed']);
});

test('ask --as keeps the rules in their usual spelling, whatever the client calls a tool', async () => {
  const { run } = commands();
  const { stdout } = await run(
    'ask',
    'find ids',
    '--as',
    'gemini-cli',
    '--allowed-tools',
    'mcp__s__find-ids',
    '--json',
  );
  expect(JSON.parse(stdout)).toMatchObject({ status: 'done', toolCalls: [{ server: 's', tool: 'find-ids' }] });
});

test('a call that the client cuts prints no piece of a secret', async () => {
  const key = 'q8Zr3Lx7Vn2Kd9Wt5Hb4Mc6Yp1Gs0Jf'.repeat(4);
  const project = testProject();
  const results = { count: { content: [{ type: 'text', text: `${key} `.repeat(2000) }] } };
  const { entry } = givenServer(project, { ...UNEVEN, results });
  const config = project.writeServers({ s: { ...entry, env: { API_KEY: key } } });
  const { stdout, stderr } = await project.run(['--config', config, 'call', 's', 'count', '--as', 'codex']);
  expect([stdout, stderr]).toEqual([expect.stringContaining('tokens truncated'), expect.stringContaining('12,000')]);
  expect(stdout).toContain('••••');
  expect(stdout).not.toContain(key.slice(0, 8));
});
