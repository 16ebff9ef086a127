import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { startUnruly } from '../../lib/testing/http-servers';
import { converse, MOST_MEMORY_MIB, order, unruly } from './rig';
import { memoryOf, readRuns, times } from './watch';

const KINDS = ['logs', 'large', 'progress', 'changes', 'requests', 'unended'];
const FLOOD_MS = 10_000;
const SLOWEST_CALL_MS = 3000;

async function floodWith(kind, main, serve) {
  const app = await serve({ main, calm: unruly() });
  await app.connected();
  const id = await app.newChat();
  await app.send(id, order(kind, 1, { kind }, 'flood'));
  let [slowest, memory] = [0, 0];
  for (const end = Date.now() + FLOOD_MS; Date.now() < end; await pause(250)) {
    const start = Date.now();
    await app.call('calm', 'echo');
    slowest = Math.max(slowest, Date.now() - start);
    await app.act('trace/window', { filter: { collapse: true }, count: 100 });
    memory = Math.max(memory, memoryOf(app.pid));
  }
  const report = `${kind}: another server's slowest call ${slowest} ms, ${memory} MiB`;
  assert(slowest < SLOWEST_CALL_MS && memory < MOST_MEMORY_MIB, report);
  await app.act('chat/stop', { id });
  await app.ended(id);
  await app.act('servers/restart', { server: 'main' });
  await app.connected();
  await converse(app, id, 'afterwards');
  assert.equal(await app.stop(), 0);
  console.log(`  ${report}`);
}

async function overStdio({ serve }) {
  for (const kind of [...KINDS, 'stray', 'stderr']) await floodWith(kind, unruly(), serve);
  return 'each flood could be stopped, and its server used again';
}

async function overHttp({ serve }) {
  const { entry, stop } = await startUnruly();
  try {
    for (const kind of KINDS) await floodWith(kind, entry, serve);
  } finally {
    await stop();
  }
  return 'each flood could be stopped, and its server used again';
}

/** Twenty readers are owed 20 MB each, far more than their sockets hold. */
async function stall({ serve, model }) {
  const app = await serve();
  await app.connected();
  const ids = await Promise.all(times(50, app.newChat));
  const path = `/api/events?${ids.map((id) => `chat=${id}`).join('&')}`;
  const stalled = await Promise.all(times(20, () => app.request(path)));
  const before = memoryOf(app.pid);
  for (const id of ids) {
    await app.send(id, order(id, 10, { bytes: 40_000 }));
    await app.ended(id);
    model.requests.length = model.received.length = 0;
  }
  const growth = memoryOf(app.pid) - before;
  assert(growth < 300, `Memory grew by ${growth} MiB.`);
  const events = await readRuns(stalled[0].body, ids.length);
  assert.equal(events.filter(({ outcome }) => outcome === 'ok').length, 500);
  return `20 stalled readers held up no chat, and one that woke got all 500 results; ${growth} MiB more`;
}

export const floods = {
  flood: { run: overStdio, minutes: 6 },
  'http-flood': { run: overHttp, minutes: 6 },
  stall: { run: stall },
};
