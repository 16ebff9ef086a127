import assert from 'node:assert/strict';
import { chromium, expect } from '@playwright/test';
import playwright from '../../e2e/playwright.config';
import { ChatPage } from '../../e2e/support/chat-page';
import { order, unruly } from './rig';
import { memoryOf, processesWith, readRuns, times } from './watch';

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

/** A headless browser counts every tab as visible. */
function setHidden({ page }, hidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);
}

async function tabs({ serve }) {
  const app = await serve();
  await app.connected();
  const ids = await Promise.all(times(5, app.newChat));
  const browser = await chromium.launch(playwright.use.launchOptions);
  const context = await browser.newContext();
  const open = [];
  for (const id of [...ids, ...ids]) {
    const chat = new ChatPage(await context.newPage());
    await chat.page.goto(`${app.origin}/?chat=${id}#token=${app.token}`);
    await chat.field.waitFor();
    await setHidden(chat, true);
    open.push({ id, chat });
  }
  for (const [index, { id, chat }] of open.entries()) {
    await setHidden(chat, false);
    if (index < ids.length) await chat.field.fill(order(id, 3)).then(() => chat.sendButton.click());
    await expect(chat.transcript).toContainText(`${id} done`, { timeout: 30_000 });
    if (index < ids.length) await setHidden(chat, true);
  }
  await browser.close();
  return '10 tabs followed 5 chats, five at a time in view, and hidden ones caught up';
}

export const crowds = { servers: { run: servers }, chats: { run: chats }, tabs: { run: tabs } };
