import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '../../lib/store/database';
import { converse, order, unruly } from './rig';
import { times, until } from './watch';

const PAGE_BYTES = 4096;

/** Puts the project and its data on small disks, which only this process and its children see. */
function onSmallDisks(scenario) {
  async function run(rig) {
    const folders = [rig.project.dataDir, rig.project.dir];
    for (const folder of folders) {
      mkdirSync(folder, { recursive: true });
      execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'tmpfs', folder]);
    }
    try {
      return await scenario(rig, folders);
    } finally {
      execFileSync('umount', ['--lazy', ...folders]);
    }
  }
  return { run, mounts: true };
}

async function fullDisk({ serve, project }, folders) {
  const app = await serve();
  await app.connected();
  const [earlier, running] = [await app.newChat(), await app.newChat()];
  const kept = await converse(app, earlier, 'before');
  const config = project.read('.mcp.json');
  await app.act('chat/configure', { id: running, settings: { maxRounds: 10_000 } });
  await app.send(running, order('long', 5000));
  for (const folder of folders) assert.throws(() => writeFileSync(join(folder, 'filler'), Buffer.alloc(9e6)), /ENOSPC/);

  await until('the run to end', async () => (await app.act('chat/list')).chats.every((c) => c.status === 'idle'));
  await assert.rejects(app.send(earlier, order('x'.repeat(500_000))), /disk is full/);
  await assert.rejects(app.explore('echo', { text: 'x'.repeat(500_000) }), /disk is full/);
  await assert.rejects(app.act('config/save', { name: 'new', entry: unruly(), storeSecrets: false }), /full|space/);
  assert.equal(project.read('.mcp.json'), config);
  assert.deepEqual(await app.ended(earlier), kept);
  assert.equal((await app.call('main', 'echo', { bytes: 1e6 })).content[0].text.length, 1e6);

  for (const folder of folders) rmSync(join(folder, 'filler'));
  await converse(app, running, 'after');
  assert.deepEqual((await converse(app, earlier, 'after')).slice(0, kept.length), kept);
  return 'writes were refused with the cause, reads and calls went on, and all worked again once there was room';
}

async function readOnly({ serve, project }, [dataDir, projectDir]) {
  const first = await serve();
  await first.connected();
  const id = await first.newChat();
  execFileSync('mount', ['-o', 'remount,bind,ro', projectDir]);
  await converse(first, id, 'in a read-only project');
  await assert.rejects(first.act('config/save', { name: 'new', entry: unruly(), storeSecrets: false }), /read-only/);
  await assert.rejects(first.act('tests/saveChat', { id }), /mcp-tests/);
  await first.stop();

  execFileSync('mount', ['-o', 'remount,bind,ro', dataDir]);
  for (const folder of [dataDir, join(dataDir, 'new')]) {
    const { code, stderr } = await project.run(['serve', '--no-open', '--port', '0', '--data-dir', folder]);
    assert.equal(code, 1);
    assert.match(stderr, /read-only.*--data-dir/s);
  }
  return 'a read-only project works but for saving, and a read-only data directory is named';
}

async function damaged({ serve, project, stored }) {
  const first = await serve();
  await first.connected();
  const ids = await Promise.all(times(20, first.newChat));
  await Promise.all(ids.map((id) => converse(first, id, id, { bytes: 20_000 })));
  await first.stop();
  const file = stored('plugboard.db');
  const database = new Database(file);
  const { rootpage } = database.get("SELECT rootpage FROM sqlite_schema WHERE name = 'chat_events'");
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  const sound = readFileSync(file);

  const damages = {
    header: Buffer.from(sound).fill('damage', 0, 100),
    cut: sound.subarray(0, sound.length / 2),
    table: Buffer.from(sound).fill('damage', (rootpage - 1) * PAGE_BYTES, rootpage * PAGE_BYTES),
  };
  for (const [name, bytes] of Object.entries(damages)) {
    for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
    writeFileSync(file, bytes);
    const use = async () => {
      const app = await serve();
      await assert.rejects(app.ended(ids[0]), /plugboard\.db.*move it away/s);
      await assert.rejects(app.newChat(), /plugboard\.db.*move it away/s);
      await app.stop();
    };
    // Damage deep in the file shows only when that part is read.
    await (name === 'table' ? use() : assert.rejects(serve(), /with 1: .*plugboard\.db.*move it away/s));
    assert(readFileSync(file).equals(bytes), `The file with a damaged ${name} was changed.`);
  }
  rmSync(file);
  assert.equal((await project.run(['list', '--config', project.configFile])).code, 0);
  return 'three kinds of damage were named, and each file was left byte for byte';
}

export const disks = {
  'full-disk': onSmallDisks(fullDisk),
  'read-only': onSmallDisks(readOnly),
  damaged: { run: damaged },
};
