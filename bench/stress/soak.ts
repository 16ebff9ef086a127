import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { startUnruly } from '../../lib/testing/http-servers';
import { order, unruly } from './rig';
import { memoryOf, readRuns, until } from './watch';

const MINUTES = Number(process.env.STRESS_MINUTES ?? 20);
const ROUND_MS = 200;
const ROUNDS_A_LAP = 50;
const WARM_UP_LAPS = 12;
const MIB = 2 ** 20;
/** How much each part of `weigh.mjs` may grow. In the full time, a leak of 200 bytes a round is too much. */
const MOST_GROWTH = { data: 0.75 * MIB, code: 2 * MIB, native: 8 * MIB, files: 2 };

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

async function round(app, n) {
  const id = await app.newChat();
  const stream = await app.request(`/api/events?chat=${id}`);
  // As the page sends it. The other route has a path for each chat, and Next keeps a bounded cache of paths.
  await app.act('chat/send', { id, message: { text: order(id, 2, { bytes: n % 10 === 1 ? 300_000 : 0 }) } });
  assert.equal((await readRuns(stream.body, 1)).at(-1).status, 'done');
  await app.explore('echo', { text: id });
  await app.call('remote', 'echo', { text: id });
  await app.act('chat/list', { query: id, limit: 20 });
  await app.act('trace/window', { filter: {}, count: 100 });
  if (n % 10) await app.act('chat/delete', { id });
}

async function lap(app, model, roundMs) {
  for (let n = 0; n < ROUNDS_A_LAP; n++) await Promise.all([round(app, n), pause(roundMs)]);
  model.requests.length = model.received.length = 0;
  for (const server of ['main', 'remote']) await app.act('servers/restart', { server });
  await app.connected();
  // The trace may grow to its own limit, which the floods try. Left alone, it would hide a leak.
  await app.act('trace/clear');
}

async function weigh(app) {
  const from = app.stderr().length;
  process.kill(app.pid, 'SIGUSR2');
  const [, weight] = await until('the weight', () => /weight (.*)\n/.exec(app.stderr().slice(from)));
  return JSON.parse(weight);
}

async function run({ serve, model, env }) {
  const remote = await startUnruly();
  try {
    const NODE_OPTIONS = `${env.NODE_OPTIONS} --expose-gc --import ${new URL('weigh.mjs', import.meta.url)}`;
    const app = await serve({ main: unruly(), remote: remote.entry }, { env: { ...env, NODE_OPTIONS } });
    await app.connected();
    for (let n = 0; n < WARM_UP_LAPS; n++) await lap(app, model, 0);
    const weights = [];
    for (const end = Date.now() + MINUTES * 60_000; Date.now() < end || weights.length < 4; ) {
      await lap(app, model, ROUND_MS);
      weights.push(await weigh(app));
    }

    const quarter = Math.floor(weights.length / 4);
    // The first quarter is still warm-up.
    const ends = [weights.slice(quarter, 2 * quarter), weights.slice(-quarter)];
    const parts = Object.entries(MOST_GROWTH).map(([part, most]) => {
      const [first, last] = ends.map((some) => median(some.map((weight) => weight[part])));
      const shown = (amount) => (part === 'files' ? amount : `${(amount / MIB).toFixed(2)} MiB`);
      return { flat: last - first <= most, text: `${part} ${shown(first)} to ${shown(last)}` };
    });
    const report = `${weights.length * ROUNDS_A_LAP} rounds, ${memoryOf(app.pid)} MiB; from the second quarter to the last: ${parts.map(({ text }) => text).join(', ')}`;
    assert.deepEqual(
      parts.filter(({ flat }) => !flat),
      [],
      report,
    );
    return report;
  } finally {
    await remote.stop();
  }
}

export const soak = { run, minutes: MINUTES + 8 };
