import assert from 'node:assert/strict';
import { expect } from '@playwright/test';
import { ChatPage } from '../../e2e/support/chat-page';
import { converse, launchBrowser, order, unruly } from './rig';
import { memoryOf, processesWith, readRuns, times } from './watch';

const WAIT = { timeout: 60_000 };

async function servers({ serve, project }) {
  const journal = project.path('journal');
  const names = times(20, (n) => `server-${n}`);
  const app = await serve(Object.fromEntries(names.map((name) => [name, unruly('--journal', journal)])));
  await app.connected();
  await Promise.all(names.map((server) => app.act('servers/restart', { server })));
  await app.connected();
  assert.equal(processesWith(journal).length, 20);
  const call = async (server, text) =>
    assert.equal((await app.call(server, 'echo', { text })).content[0].text, `${text} `);
  await Promise.all(names.flatMap((server) => times(25, (n) => call(server, `${server}/${n}`))));
  const memory = memoryOf(app.pid);
  assert.equal(await app.stop(), 0);
  assert.deepEqual(processesWith(journal), []);
  return `20 servers restarted together and answered 500 calls at once; ${memory} MiB`;
}

async function chats({ serve, model }) {
  const app = await serve();
  await app.connected();
  const ids = await Promise.all(times(20, app.newChat));
  const stream = await app.request(`/api/events?${ids.map((id) => `chat=${id}`).join('&')}`);
  const [streamed] = await Promise.all([readRuns(stream.body, 20), ...ids.map((id) => app.send(id, order(id, 15)))]);
  const results = (events) => events.flatMap(({ result }) => result?.value.content[0].text ?? []);
  for (const id of ids) {
    const expected = times(15, (n) => `${id}/${n} `);
    assert.deepEqual(results(await app.ended(id)), expected);
    assert.deepEqual(results(streamed.filter(({ chatId }) => chatId === id)), expected);
  }
  assert.deepEqual(model.refusals, []);
  return `20 chats made 15 calls each, stored and streamed once and in order; ${memoryOf(app.pid)} MiB`;
}

/** A headless browser counts every tab as visible, so these are ten windows in view. */
async function tabs({ serve }) {
  const app = await serve();
  await app.connected();
  const ids = await Promise.all(times(5, app.newChat));
  const browser = await launchBrowser();
  const context = await browser.newContext();
  const open = await Promise.all(
    [...ids, ...ids].map(async (id) => {
      const chat = new ChatPage(await context.newPage());
      await chat.page.goto(`${app.origin}/?chat=${id}#token=${app.token}`, WAIT);
      assert.equal(await chat.page.evaluate(() => document.visibilityState), 'visible');
      return { id, chat };
    }),
  );
  const allShow = async (mark, windows = open) => {
    for (const { id, chat } of windows) {
      await expect(chat.transcript.getByText(`${mark} ${id} done`, { exact: true })).toHaveCount(1, WAIT);
      await chat.sendButton.waitFor(WAIT);
    }
  };
  for (const { id, chat } of open.slice(0, ids.length)) await chat.field.fill(order(`typed ${id}`, 3), WAIT);
  await Promise.all(open.slice(0, ids.length).map(({ chat }) => chat.sendButton.click(WAIT)));
  await allShow('typed');

  const other = await serve();
  await other.connected();
  await Promise.all(ids.map((id) => converse(other, id, `elsewhere ${id}`)));
  await allShow('elsewhere');

  // The window that holds the stream stops in a debugger, and the person turns to another.
  const focus = ({ chat }) => chat.page.evaluate(() => dispatchEvent(new Event('focus')));
  await focus(open[0]);
  const debuggee = await context.newCDPSession(open[0].chat.page);
  await debuggee.send('Debugger.enable');
  const paused = new Promise((resolve) => debuggee.once('Debugger.paused', resolve));
  void debuggee.send('Runtime.evaluate', { expression: 'debugger' });
  await paused;
  await focus(open[1]);
  await Promise.all(ids.map((id) => converse(app, id, `paused ${id}`)));
  await allShow('paused', open.slice(1));
  await debuggee.send('Debugger.resume');
  await allShow('paused');

  while (open.length > 1) {
    const mark = `${open.length} windows`;
    await Promise.all(ids.map((id) => app.send(id, order(`${mark} ${id}`, 1))));
    await focus(open.at(-1));
    await open.pop().chat.page.close();
    await allShow(mark);
    await Promise.all(ids.map(app.ended));
  }
  await browser.close();
  return '10 windows in view of one browser followed 5 chats, also with a second Plugboard, one window paused, and each closed in turn';
}

export const crowds = { servers: { run: servers }, chats: { run: chats }, tabs: { run: tabs, minutes: 6 } };
