import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { converse, order, unruly } from './rig';
import { processesWith, times } from './watch';

async function two({ serve, project, env }) {
  const apps = await Promise.all([serve(), serve()]);
  const [first, second] = apps;
  await Promise.all(apps.map((app) => app.connected()));
  assert.equal(first.token, second.token);
  const ids = await Promise.all(times(10, (n) => apps[n % 2].newChat()));
  const ask = ['ask', order('asked', 3), '--allowed-tools', 'mcp__main__echo', '--config', project.configFile];
  const [asked] = await Promise.all([project.run(ask, env), ...ids.map((id, n) => converse(apps[n % 2], id, 'one'))]);
  assert.equal(asked.code, 0, asked.stderr);
  await Promise.all(ids.map((id, n) => converse(apps[(n + 1) % 2], id, 'the other')));

  const [id] = ids;
  const endless = { text: order('endless', 1, { kind: 'unended' }, 'flood') };
  const answers = await Promise.all(apps.map((app) => app.request(`/api/chats/${id}/messages`, endless)));
  assert.deepEqual(answers.map(({ status }) => status).sort(), [200, 409]);
  const [winner, survivor] = answers[0].ok ? apps : apps.toReversed();
  await winner.stop('SIGKILL');
  assert.equal((await survivor.ended(id)).at(-1).status, 'interrupted');
  await converse(survivor, id, 'taken over');
  return 'two Plugboards and a command shared 10 chats, and one took over the run of the other';
}

async function port({ serve, project }) {
  const holder = createServer().listen(0, '127.0.0.1');
  await once(holder, 'listening');
  const journal = project.path('journal');
  const taken = holder.address().port;
  await assert.rejects(serve({ main: unruly('--journal', journal) }, { port: taken }), /with 1: .*Port \d+ is in use/);
  assert.deepEqual(processesWith(journal), []);

  await once(holder.close(), 'close');
  const racers = await Promise.allSettled(times(3, () => serve({}, { port: taken })));
  const losers = racers.filter(({ status }) => status === 'rejected');
  assert.equal(losers.length, 2, 'Only the Plugboard that has the port may print its address.');
  for (const { reason } of losers) assert.match(reason.message, /in use/);
  return 'a taken port is named, also when three race for it';
}

export const neighbours = { two: { run: two }, port: { run: port } };
