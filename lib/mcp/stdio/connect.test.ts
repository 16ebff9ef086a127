import { describe, expect, test } from 'vitest';
import { fixtureServer } from '../../testing/project';
import { connecting, isRunning, quirky, settled, startedPids } from '../../testing/quirky';
import { testWorkspace } from '../../testing/workspace';

const sent = (observed) =>
  observed('frame')
    .filter(({ direction }) => direction === 'out')
    .map(({ message }) => message.method);

describe('negotiation', () => {
  test.each([
    ['refuses server/discover', {}, 1],
    ['ignores it', { discover: 'ignore' }, 1],
    ['ignores ping as well', { onlyKnown: true }, 1],
    ['exits on it', { discover: 'exit' }, 2],
  ])('a server that %s connects', async (_, quirks, starts) => {
    const { connection, project } = await settled(quirky(quirks));
    expect(connection.summary()).toMatchObject({ status: 'connected', protocolVersion: '2025-11-25' });
    expect(startedPids(project)).toHaveLength(starts);
    const seen = (await connection.callTool('seen')).content[0].text.split('\n');
    expect(seen.filter((method) => method === 'initialize')).toHaveLength(1);
  });

  test('slow starters show their stderr, hold up nobody and negotiate rightly', async () => {
    const serve = fixtureServer('modern').args[0];
    const gate = 'go';
    const { hub, project } = testWorkspace({
      legacy: quirky({ gate }),
      modern: quirky({ gate, serve: `file://${serve}` }),
      dual: quirky({ gate, serve: `file://${serve}` }, '--dual'),
      careless: quirky({ gate, modern: true }),
      quick: quirky(),
    });
    const frames = [];
    hub.options.traffic.record = (each) => each.message?.method === 'initialize' && frames.push(each.server);
    expect((await hub.connection('quick').callTool('echo', { a: 1 })).content[0].text).toBe('{"a":1}');
    await expect.poll(() => frames).toHaveLength(5);
    await expect
      .poll(() => hub.connection('dual').summary())
      .toMatchObject({ status: 'connecting', stderr: ['Downloading…'] });

    project.write(gate, '');
    await hub.settled();
    expect(hub.connections().map((each) => each.summary().protocolVersion)).toEqual([
      '2025-11-25',
      '2026-07-28',
      '2026-07-28',
      '2026-07-28',
      '2025-11-25',
    ]);
    expect((await hub.connection('dual').callTool('echo', { message: 'hi' })).content[0].text).toBe('Echo: hi');
    // Only the one that took both greetings is started again.
    expect(startedPids(project)).toHaveLength(6);
  });

  test('an old version is accepted, and a pinned one is asked for without a probe', async () => {
    expect((await settled(quirky({ version: '2024-11-05' }))).connection.summary().protocolVersion).toBe('2024-11-05');
    const { connection, observed } = await settled({ ...quirky(), protocolVersion: '2025-03-26' });
    expect(connection.summary().protocolVersion).toBe('2025-03-26');
    expect(sent(observed)[0]).toBe('initialize');
    const refused = await settled({ ...quirky(), protocolVersion: '2026-07-28' });
    expect(refused.connection.summary().error).toContain('pins protocol 2026-07-28');
  });
});

test('stray output is reported and costs no reply, and frames carry their call', async () => {
  const { connection, observed } = await settled(quirky({ banner: true }));
  expect(await connection.callTool('mumble', {}, { callId: 'run-1' })).toEqual({ content: [] });
  expect(observed('stdout').map(({ text }) => text)).toEqual(['Quirky server v1 is up', 'working...']);
  expect(connection.details().findings).toMatchObject([
    {
      code: 'stray_stdout',
      summary: { en: expect.stringContaining('Quirky server v1 is up') },
      fix: { en: expect.stringContaining('stderr') },
    },
    { code: 'malformed_reply', tool: 'mumble' },
  ]);
  // A start that takes over a second also draws a ping.
  const handshake = sent(observed).filter((method) => method !== 'ping');
  expect(handshake.slice(0, 3)).toEqual(['server/discover', 'initialize', 'notifications/initialized']);
  expect(observed('frame').filter(({ callId }) => callId === 'run-1')).toMatchObject([
    { message: { method: 'tools/call' } },
  ]);
});

test('arguments stay an array, and the environment holds only what is meant for the server', async () => {
  const args = ['my notes', '', 'C:\\a b', '$HOME', '笔记'];
  const env = { ANTHROPIC_API_KEY: 'sk-ant-not-for-servers', HTTPS_PROXY: 'http://127.0.0.1:1', LC_ALL: 'C' };
  const { connection, project } = await settled({ ...quirky({}, ...args), env: { OWN: 'yes' } }, { env });
  const about = (await connection.callTool('about')).structuredContent;
  expect(about).toMatchObject({
    args,
    cwd: project.dir,
    env: { OWN: 'yes', HTTPS_PROXY: env.HTTPS_PROXY, LC_ALL: 'C' },
  });
  expect(about.env).not.toHaveProperty('ANTHROPIC_API_KEY');
});

test('a crash in a call keeps its evidence, and only Restart starts the server again', async () => {
  const { connection, project, act } = await settled(quirky());
  await expect(connection.callTool('crash', { words: 'Out of cheese' })).rejects.toThrow(/code 3\.\n {2}Out of cheese/);
  expect(connection.summary()).toMatchObject({
    status: 'failed',
    retryAt: undefined,
    diagnosis: { exitCode: 3, stderr: ['Out of cheese'] },
    counts: { tools: 0 },
  });
  await expect(connection.callTool('echo')).rejects.toThrow(/not connected.*code 3/);
  expect(startedPids(project)).toHaveLength(1);
  await act('servers/restart', { server: 'server' });
  expect((await connection.callTool('echo')).content[0].text).toBe('{}');
});

test('a start can be cancelled, and a call that waits for it is told', async () => {
  const { connection, project, act } = connecting(quirky({ gate: 'never' }));
  const called = expect(connection.callTool('echo')).rejects.toThrow('stopped');
  await expect.poll(() => startedPids(project)).toHaveLength(1);
  await act('servers/stop', { server: 'server' });
  await called;
  expect(connection.summary().diagnosis.code).toBe('stopped');
  expect(startedPids(project).filter(isRunning)).toEqual([]);
});

test('only a changed server reconnects, and a removed one ends', async () => {
  const { hub, config, project } = testWorkspace({ a: quirky(), b: quirky(), c: quirky() });
  await hub.settled();
  const [a, b] = config.specs();
  const before = hub.connection('a').catalogue;
  hub.sync([{ ...b, callTimeoutMs: 5000 }, structuredClone(a)]);
  await hub.settled();
  expect(hub.connections().map(({ name }) => name)).toEqual(['b', 'a']);
  expect(hub.connection('a').catalogue).toBe(before);
  expect(startedPids(project)).toHaveLength(4);
  await expect.poll(() => startedPids(project).filter(isRunning)).toHaveLength(2);
});

test('a server that floods requests and reads no reply is ended', async () => {
  const { connection } = await settled(fixtureServer('unruly'));
  await expect(connection.callTool('flood', { kind: 'requests' })).rejects.toThrow('faster than it reads');
  expect(connection.summary()).toMatchObject({ status: 'failed', diagnosis: { code: 'request_flood' } });
});
