import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { order } from './rig';
import { memoryOf, readRuns } from './watch';

const MINUTES = Number(process.env.STRESS_MINUTES ?? 20);
const ROUND_MS = 1000;
const MOST_GROWTH_MIB = 20;

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

async function run({ serve, model }) {
  const app = await serve();
  await app.connected();
  const samples = [];
  for (const end = Date.now() + MINUTES * 60_000; Date.now() < end; ) {
    const [round, paced] = [samples.length, pause(ROUND_MS)];
    const id = await app.newChat();
    const stream = await app.request(`/api/events?chat=${id}`);
    await app.send(id, order(id, 2, { bytes: round % 10 ? 0 : 300_000 }));
    assert.equal((await readRuns(stream.body, 1)).at(-1).status, 'done');
    await app.explore('echo', { text: id });
    await app.act('trace/window', { filter: {}, count: 100 });
    if (round % 2) await app.act('chat/delete', { id });
    await paced;
    if (round % 60 === 59) {
      // The trace may grow to its own limit, which the floods try. Left alone, it would hide a leak.
      await app.act('trace/clear');
      await app.act('servers/restart', { server: 'main' });
      await app.connected();
    }
    model.requests.length = model.received.length = 0;
    samples.push(memoryOf(app.pid));
  }
  const size = Math.floor(samples.length / 4);
  const quarters = [0, 1, 2, 3].map((n) => median(samples.slice(n * size, (n + 1) * size)));
  const report = `${samples.length} rounds in ${MINUTES} minutes; MiB by quarter: ${quarters.join(', ')}`;
  // The first quarter is the warm-up.
  assert(quarters[3] - quarters[1] < MOST_GROWTH_MIB, report);
  return report;
}

export const soak = { run, minutes: MINUTES + 3 };
