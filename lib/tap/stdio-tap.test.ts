import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { isPosix } from '../testing/platform';
import { createProject, plugboardBin } from '../testing/project';
import { isRunning } from '../testing/quirky';
import { recordingsOf, startTap } from '../testing/tap';
import { testProject } from '../testing/workspace';
import { withVariables } from './tapped-secrets';

const node = (source) => ['--', process.execPath, '-e', source];
const ECHO = 'process.stdin.pipe(process.stdout); process.stdin.pipe(process.stderr)';
/** Ignores the end of its input and SIGTERM, as does the child that it starts. */
const STUBBORN = `const stay = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)"; eval(stay);
  const { pid } = require('child_process').spawn(process.execPath, ['-e', stay], { stdio: 'inherit' });
  console.log(JSON.stringify({ pids: [process.pid, pid] }));
  process.stdin.on('data', () => process.exit(3));`;

test('a secret that stands twice in a command gets one variable', () => {
  const args = ['--token=k3y-0123456789', '--token=k3y-0123456789', '--token=k3y-9876543210'];
  expect(withVariables({ command: 'x', args }).entry.args).toEqual([
    '--token=${TOKEN}',
    '--token=${TOKEN}',
    '--token=${TOKEN_2}',
  ]);
});

test('any bytes, cut into any chunks, pass unchanged in both directions and on stderr', async () => {
  const child = testProject().spawn(['tap', ...node(ECHO)]);
  onTestFinished(() => void child.kill());
  const readers = [child.stdout, child.stderr].map((stream) => stream[Symbol.asyncIterator]());
  async function read(reader, length) {
    const chunks = [];
    for (let got = 0; got < length; got += chunks.at(-1).length) chunks.push((await reader.next()).value);
    return Buffer.concat(chunks);
  }
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 300, size: 'max' }).map(Buffer.from),
    fc.json().map((json) => Buffer.from(`{"jsonrpc":"2.0", "id":9007199254740993,"result":${json}}\n`)),
    fc.string({ unit: 'grapheme' }).map(Buffer.from),
    fc.constantFrom('\n', '\r\n', '\uFEFF', '\0').map(Buffer.from),
    fc.tuple(fc.integer({ min: 60_000, max: 200_000 }), fc.nat(255)).map(([size, byte]) => Buffer.alloc(size, byte)),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece), fc.array(fc.nat()), async (pieces, cuts) => {
      const whole = Buffer.concat(pieces);
      const echoes = readers.map((reader) => read(reader, whole.length));
      let start = 0;
      for (const end of [...cuts.map((cut) => cut % (whole.length + 1)), whole.length].sort((a, b) => a - b)) {
        child.stdin.write(whole.subarray(start, end));
        start = end;
        await nextTurn();
      }
      for (const echo of await Promise.all(echoes)) expect(echo.equals(whole)).toBe(true);
    }),
    { seed: 17, numRuns: 150, endOnFailure: true },
  );
  child.stdin.end();
  expect(await Promise.all(readers.map(async (reader) => (await reader.next()).done))).toEqual([true, true]);
});

test('the server gets the same arguments, folder and environment, and its exit code comes back', async () => {
  const project = testProject();
  const source =
    'console.log(JSON.stringify([process.argv.slice(1), process.cwd(), process.env])); process.exitCode = 7';
  const words = ['-e', source, '--', '--watch', '--project', 'a b', '', '--help'];
  const env = { ODD_VALUE: ' 上海\n$HOME ' };
  const direct = spawn(process.execPath, words, { cwd: project.dir, env: { ...project.env, ...env } });
  const [expected, tapped] = await Promise.all([
    buffer(direct.stdout),
    project.run(['tap', '--', process.execPath, ...words], env),
  ]);
  expect(tapped).toEqual({ code: 7, stdout: String(expected), stderr: '' });
});

test('a command that does not exist is named, with the code that a shell gives', async () => {
  const { code, stdout, stderr } = await testProject().run(['tap', '--', 'no-such-server']);
  expect([code, stdout, stderr]).toEqual([127, '', expect.stringContaining('no-such-server could not be started')]);
});

test.each([
  [[]],
  [['node']],
  [['--url', 'http://127.0.0.1:1']],
  [['--watch', '--url', 'http://127.0.0.1:1', '--port', '0']],
])('wrong usage exits with 2, and prints nothing on stdout: %j', async (args) =>
  expect(await testProject().run(['tap', ...args])).toMatchObject({ code: 2, stdout: '' }),
);

test('a signal reaches the server, and the signal that ends the server ends the tap', async () => {
  const source = `process.on('SIGINT', () => console.log('{"got":"SIGINT"}')); console.log('{}'); process.stdin.resume()`;
  const tap = startTap(testProject(), node(source));
  await expect.poll(() => tap.received).toHaveLength(1);
  if (isPosix) {
    tap.child.kill('SIGINT');
    await expect.poll(() => tap.received[1]).toEqual({ got: 'SIGINT' });
  }
  tap.child.kill('SIGTERM');
  expect(await tap.ended).toEqual([null, 'SIGTERM']);
});

test('a slow reader holds the server back, and still gets the last byte', async () => {
  const project = testProject();
  const source = `const line = 'x'.repeat(999999) + '\\n';
    for (let n = 0; n < 30; n++) { process.stdout.write(line, () => console.error(n)); }`;
  const child = project.spawn(['tap', ...node(source)]);
  let progress = '';
  child.stderr.on('data', (chunk) => {
    progress += chunk;
  });
  let bytes = 0;
  for await (const chunk of child.stdout) {
    bytes += chunk.length;
    if (bytes < 1e6) expect(progress).not.toContain('29');
    await nextTurn();
  }
  expect(bytes).toBe(30e6);
});

test("a call's recorded time covers what the server itself counted", async () => {
  const project = testProject();
  const source = `require('readline').createInterface(process.stdin).on('line', (line) => {
    const start = performance.now();
    require('crypto').pbkdf2Sync(line, 'salt', 1000, 32, 'sha256');
    const result = { content: [], ms: performance.now() - start };
    console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result }));
  })`;
  const tap = startTap(project, node(source));
  const counted = [];
  // A server that runs before the tap gets its next turn is a matter of chance, so there are many calls.
  while (counted.length < 300) counted.push((await tap.call('work')).ms);
  await tap.end();
  const { calls } = await (await recordingsOf(project).newest()).calls(counted.length);
  expect(counted.filter((ms, index) => !(calls[index].ms >= ms - 0.01))).toEqual([]);
});

test('messages pass when nothing can be recorded', async () => {
  const project = testProject();
  writeFileSync(project.dataDir, 'a file where the folder should be');
  const tap = startTap(project, node('process.stdin.pipe(process.stdout)'));
  await expect.poll(tap.stderr).toContain('not recorded');
  tap.send({ method: 'hello' });
  expect(await tap.end()).toEqual([0, null]);
  expect(tap.received).toEqual([{ jsonrpc: '2.0', method: 'hello' }]);
});

test.concurrent.for([
  ['the tap is killed', [], (tap) => tap.kill('SIGKILL')],
  ['a watching tap is killed', ['--watch'], (tap) => tap.kill('SIGKILL')],
  ['the server exits without its child', [], (tap) => tap.stdin.write('\n')],
])('no orphan is left when %s', async ([, flags, act], { expect, onTestFinished }) => {
  const project = createProject();
  onTestFinished(project.remove);
  const tap = project.spawn(['tap', ...flags, ...node(STUBBORN)]);
  const { pids } = JSON.parse((await once(tap.stdout, 'data'))[0]);
  expect(pids.filter(isRunning)).toHaveLength(2);
  act(tap);
  await expect.poll(() => [tap.pid, ...pids].filter(isRunning)).toEqual([]);
});

test('no orphan is left when the client is killed, and the recording ends', async () => {
  const project = testProject();
  const args = [plugboardBin, '--data-dir', project.dataDir, 'tap', ...node(STUBBORN)];
  const source = `require('child_process').spawn(process.execPath, ${JSON.stringify(args)}).stdout.pipe(process.stdout)`;
  const client = spawn(process.execPath, ['-e', source], { cwd: project.dir });
  const { pids } = JSON.parse((await once(client.stdout, 'data'))[0]);
  const { recordings } = recordingsOf(project);
  await expect.poll(() => recordings.list()).toMatchObject([{ live: true }]);
  client.kill('SIGKILL');
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  await expect.poll(() => recordings.list()).toMatchObject([{ live: false }]);
});
