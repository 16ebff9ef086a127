import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testProject } from '../../testing/workspace';
import { ChatStore } from '../chats/chat-store';
import { projectDataDir } from '../data-dir';
import { openStore } from '../open-store';
import { Database } from './database';
import { loadingAdvice } from './libsql';

const PAGE_BYTES = 4096;
const DAMAGED = /plugboard\.db is damaged.*move it away/;

/** The bytes of a database with a few chats, whose long messages each fill several pages. */
function soundDatabase() {
  const { dataDir, dir } = testProject();
  const store = openStore(dataDir, dir);
  const chats = new ChatStore(store);
  const ids = ['one', 'two', 'three'].map((word) => {
    const id = chats.create({});
    for (const seq of [1, 2, 3]) {
      chats.events.append(id, {
        event: { type: 'message', seq, text: `${word} `.repeat(1000 * seq), attachments: [] },
      });
    }
    return id;
  });
  store.documents.collection('notes').set('long', 'note '.repeat(2000));
  store.database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  let copies = 0;
  function placed(bytes) {
    const projectDir = join(dir, String(copies++));
    const file = join(projectDataDir(dataDir, projectDir), 'plugboard.db');
    writeFileSync(file, bytes);
    return { file, open: () => openStore(dataDir, projectDir) };
  }
  return { bytes: readFileSync(join(store.folder, 'plugboard.db')), ids, placed };
}

test('whichever page is overwritten, reading works or names the damage, and then nothing is written', () => {
  const { bytes, ids, placed } = soundDatabase();
  const noise = fc.sample(fc.noBias(fc.uint8Array({ minLength: 300, maxLength: 300 })), { seed: 1, numRuns: 1 });
  let noticed = 0;
  for (let start = 0; start < bytes.length; start += PAGE_BYTES) {
    for (const filling of [0, ...noise]) {
      const damaged = Buffer.from(bytes).fill(filling, start, start + PAGE_BYTES);
      const { file, open } = placed(damaged);
      let store: ReturnType<typeof open> | undefined;
      try {
        store = open();
        const chats = new ChatStore(store);
        chats.search(['two']);
        for (const id of ids) Array.from(chats.events.upTo(chats.get(id).id, 3));
        store.documents.collection('notes').entries();
      } catch (error) {
        noticed++;
        expect(error.message, `page at ${start}`).toMatch(DAMAGED);
        expect(() => (store ?? open()).documents.collection('notes').set('new', 1)).toThrow(DAMAGED);
        expect(readFileSync(file).equals(damaged)).toBe(true);
      }
      store?.database.close();
    }
  }
  expect(noticed).toBeGreaterThan(bytes.length / PAGE_BYTES);
});

test('damage is remembered by the next start, which reads what is left, until the file is replaced', () => {
  const { bytes, ids, placed } = soundDatabase();
  const inNote = bytes.indexOf('note '.repeat(500));
  const { file, open } = placed(Buffer.from(bytes).fill(0xff, inNote, inNote + 10));
  utimesSync(file, 1, 1);
  expect(() => open().documents.collection('notes').get('long')).toThrow(DAMAGED);

  const restarted = new ChatStore(open());
  expect(() => restarted.create({})).toThrow(DAMAGED);
  expect(restarted.events.after(ids[0], 0)).toHaveLength(3);

  writeFileSync(file, bytes);
  new ChatStore(open()).create({});
});

test('a new database opens while another process is making it', async () => {
  const file = testProject().path('new.db');
  const holding = new Int32Array(new SharedArrayBuffer(4));
  const other = `
    const { file, holding } = require('node:worker_threads').workerData;
    const database = new (require('libsql'))(file);
    database.exec('BEGIN IMMEDIATE');
    Atomics.store(holding, 0, 1);
    Atomics.wait(holding, 0, 1, 200);
    database.exec('ROLLBACK');`;
  new Worker(other, { eval: true, workerData: { file, holding } });
  await expect.poll(() => holding[0], { interval: 1 }).toBe(1);
  expect(new Database(file).get('PRAGMA journal_mode')).toEqual({ journal_mode: 'wal' });
});

test.each([
  ['win32-arm64', 'MODULE_NOT_FOUND', 'x64 build of Node.js'],
  ['win32-x64', 'ERR_DLOPEN_FAILED', 'Visual C++'],
  ['win32-x64', 'MODULE_NOT_FOUND', '--omit=optional'],
  ['linux-x64', 'ERR_DLOPEN_FAILED', 'linux-x64 (no such library)'],
])('a library that does not load on %s, with %s, gets its own advice', (system, code, advice) => {
  expect(loadingAdvice(Object.assign(new Error('no such library\nRequire stack:'), { code }), system).en).toContain(
    advice,
  );
});
