import { once } from 'node:events';
import { createServer } from 'node:http';
import AxeBuilder from '@axe-core/playwright';
import { fixtureServer, publishedServer } from '../lib/testing/project';
import { ChatPage } from './support/chat-page';
import { explorerPage } from './support/explorer-page';
import { expect, reload, test } from './support/fixtures';

const published = {
  clock: publishedServer('basic-vanillajs', '--stdio'),
  budget: publishedServer('budget-allocator', '--stdio'),
};
const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/;

function appOf(page, tool) {
  const panel = page.locator(`dialog[aria-label="App of ${tool}"]`);
  const view = panel.frameLocator('iframe').frameLocator('iframe');
  const evaluate = (work, value) => view.locator('body').evaluate(work, value);
  return {
    panel,
    view,
    evaluate,
    press: (name) => panel.getByRole('button', { name, exact: true }).click(),
    ask: (method, params) => evaluate((_, request) => window.ask(...request), [method, params]),
    heard: (name) => expect.poll(() => evaluate((_, method) => window.heard?.[method], `ui/notifications/${name}`)),
  };
}

/** A web server that notes what it is asked for. */
async function startSite() {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(200, { 'access-control-allow-origin': '*', connection: 'close' }).end('reached');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { origin: `http://127.0.0.1:${server.address().port}`, paths };
}

test('published apps work in the explorer', async ({ open, page }) => {
  await open({ servers: published, at: { view: 'explore', server: 'clock', tool: 'get-time' } });
  await page.evaluate(() => {
    window.blocked = [];
    addEventListener('securitypolicyviolation', ({ blockedURI }) => window.blocked.push(blockedURI));
  });
  const explorer = explorerPage(page);
  const clock = appOf(page, 'get-time');
  const time = clock.view.locator('#server-time');
  await explorer.send();
  await expect(time).toHaveText(TIME);
  const first = await time.textContent();

  await clock.view.getByRole('button', { name: 'Get Server Time' }).click();
  await expect(clock.panel).toContainText('The app wants to call get-time');
  const { violations } = await new AxeBuilder({ page }).include('dialog').exclude('iframe').analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);
  await expect(time).toHaveText(first);
  await clock.press('Allow once');
  await expect(time).not.toHaveText(first);
  await expect(time).toHaveText(TIME);
  const second = await time.textContent();
  await explorer.tab('Definition');
  await explorer.tab('Result');
  await expect(time).toHaveText(second);
  expect(await page.evaluate(() => window.blocked)).toEqual([]);
  const rows = page.getByRole('region', { name: 'Trace', exact: true }).getByRole('option');
  await expect(rows.filter({ hasText: /app\s*tools\/call\s*get-time/ })).toHaveCount(2);

  const site = await startSite();
  await clock.view.locator('#link-url').fill(`${site.origin}/docs`);
  await clock.view.getByRole('button', { name: 'Open Link' }).click();
  await expect(clock.panel).toContainText(`${site.origin}/docs`);
  expect(site.paths).toEqual([]);
  const [tab] = await Promise.all([page.context().waitForEvent('page'), clock.press('Open the link')]);
  await expect(tab.getByText('reached')).toBeVisible();
  await tab.close();

  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(clock.view.locator('html')).toHaveAttribute('data-theme', 'dark');

  await explorer.run('get-budget-data');
  const budget = appOf(page, 'get-budget-data');
  const slider = budget.view.getByRole('slider').first();
  await slider.fill('77');
  await budget.press('Full screen');
  await expect.poll(() => budget.evaluate(() => innerWidth)).toBe(page.viewportSize().width);
  await slider.press('Escape');
  await expect.poll(() => budget.evaluate(() => innerWidth)).toBeLessThan(page.viewportSize().width);
  await expect(slider).toHaveValue('77');
  await expect(budget.panel).not.toContainText('problem');
});

test('published apps work in a chat', async ({ open, page }) => {
  await open({ servers: published, at: { view: 'chat' } });
  const chat = new ChatPage(page);
  await chat.ready(2);
  await chat.send('Get the server time');
  await chat.approve('get-time', 'Always allow');
  const clock = appOf(page, 'get-time');
  const time = clock.view.locator('#server-time');
  await expect(time).toHaveText(TIME);
  await chat.idle();

  const first = await time.textContent();
  await clock.view.getByRole('button', { name: 'Get Server Time' }).click();
  await expect(time).not.toHaveText(first);
  await expect(time).toHaveText(TIME);

  await clock.view.locator('#message-text').fill('Get the budget data');
  await clock.view.getByRole('button', { name: 'Send Message' }).click();
  await expect(chat.field).toHaveValue('Get the budget data');
  await expect(chat.transcript.getByRole('article', { name: 'You' })).toHaveCount(1);
  await chat.sendButton.click();
  await chat.approve('get-budget-data');
  const budget = appOf(page, 'get-budget-data');
  await expect(budget.view.getByRole('slider')).toHaveCount(5);

  await chat.idle();
  await reload(page);
  await expect(chat.transcript).toContainText('Offline model');
  await expect(() => chat.call('get-budget-data', 'Done').scrollIntoViewIfNeeded()).toPass();
  await expect(budget.view.getByRole('slider')).toHaveCount(5);
});

test('a view gets no token, no API, no undeclared network and no model-only tool', async ({ serve, page }) => {
  const app = await serve({ servers: { app: fixtureServer('app') } });
  const [declared, other] = await Promise.all([startSite(), startSite()]);
  const connectDomains = [declared.origin, app.origin, `https://a.test; connect-src ${other.origin}`];
  await app.json('/api/call', { server: 'app', tool: 'declare', arguments: { csp: { connectDomains } } });
  await page.goto(`${app.origin}/?view=explore&server=app&tool=show#token=${app.token}`);
  const explorer = explorerPage(page);
  await explorer.fill({ label: 'first' });
  await explorer.send();
  const { panel, evaluate, ask, heard, press } = appOf(page, 'show');
  await heard('tool-input').toEqual({ arguments: { label: 'first' } });
  await heard('tool-result').toMatchObject({ structuredContent: { tiles: 'https://tiles.test/?token=abcdef123456' } });

  const reached = await evaluate(
    async (_, origins) => {
      const attempts = {
        pageStorage: () => top.localStorage.length,
        relay: () => parent.document.title,
        cookies: () => document.cookie,
        database: () => indexedDB.open('shared'),
        ownStorage: () => localStorage.setItem('kept', 'here'),
        api: () => fetch(`${origins.app}/api/servers`, { mode: 'no-cors' }),
        other: () => fetch(origins.other),
        image: () => Object.assign(new Image(), { src: `${origins.other}/pixel` }).decode(),
        popup: () => window.open(origins.other).closed,
        declared: () => fetch(origins.declared),
      };
      const outcomes = await Promise.allSettled(Object.values(attempts).map(async (attempt) => attempt()));
      return Object.keys(attempts).filter((_, index) => outcomes[index].status === 'fulfilled');
    },
    { app: app.origin, declared: declared.origin, other: other.origin },
  );
  expect(reached).toEqual(['ownStorage', 'declared']);
  expect(await evaluate(() => location.href + document.referrer + JSON.stringify(window.heard))).not.toContain(
    app.token,
  );
  await expect(panel).toContainText(`"${app.origin}" in _meta.ui.csp was ignored`);
  await expect(panel).toContainText(`${other.origin}/ was blocked by connect-src`);

  expect((await ask('tools/call', { name: 'reset' })).message).toContain('visibility');
  expect(await ask('ui/open-link', { url: 'javascript:void 0' })).toEqual({ isError: true });
  const add = async (choice) =>
    (await Promise.all([ask('tools/call', { name: 'add', arguments: { by: 2 } }), choice && press(choice)]))[0];
  expect((await add('Deny')).message).toContain('denied');
  expect((await add('Always allow')).structuredContent).toEqual({ count: 2 });
  expect((await add()).structuredContent).toEqual({ count: 4 });

  const refusal = page.waitForEvent('console', (message) => message.text().includes('frame-src'));
  await evaluate((_, origin) => location.assign(`${origin}/leaving`), other.origin);
  await refusal;
  expect(other.paths).toEqual([]);

  await press('Reload the app');
  await heard('tool-input').toBeDefined();
  expect(await evaluate(() => localStorage.getItem('kept'))).toBeNull();
});

test('what the specification’s policy blocks runs only once the person allows it', async ({ serve, page }) => {
  const app = await serve({ servers: { app: fixtureServer('app') } });
  await page.goto(`${app.origin}/?view=explore&server=app&tool=show#token=${app.token}`);
  const explorer = explorerPage(page);
  await explorer.fill({ label: 'first' });
  await explorer.send();
  const { panel, evaluate, heard, press } = appOf(page, 'show');
  // The browser's automation is exempt from the policy, but a timer that it sets is not.
  const whatRuns = () =>
    evaluate(async () => {
      await new Promise((resolve) => setTimeout(resolve));
      const attempts = [() => new Function('return 1')(), () => fetch(URL.createObjectURL(new Blob(['a'])))];
      return (await Promise.allSettled(attempts.map(async (attempt) => attempt()))).map(({ status }) => status);
    });
  await heard('tool-result').toBeDefined();
  expect(await whatRuns()).toEqual(['rejected', 'rejected']);
  await expect(panel).toContainText('eval was blocked by script-src');

  await press('Allow and reload');
  await expect(panel).toContainText('Relaxed policy');
  await heard('tool-result').toBeDefined();
  expect(await whatRuns()).toEqual(['fulfilled', 'fulfilled']);
});

test('a view is resized, briefs the model through the composer, and hears of its end', async ({ open, page }) => {
  const app = await open({ servers: { app: fixtureServer('app') }, at: { view: 'chat' } });
  const chat = new ChatPage(page);
  await chat.ready();
  await chat.send('Call hang');
  await chat.approve('hang');
  const { panel, view, evaluate, ask, heard, press } = appOf(page, 'hang');
  await heard('tool-input').toEqual({ arguments: {} });
  await chat.stopButton.click();
  await heard('tool-cancelled').toBeDefined();

  await evaluate(() => window.tell('ui/notifications/size-changed', { height: 123 }));
  await expect.poll(() => evaluate(() => innerHeight)).toBe(123);

  await view.getByRole('button', { name: '计数' }).click();
  expect(await ask('ui/request-display-mode', { mode: 'fullscreen' })).toEqual({ mode: 'inline' });
  await expect(panel.getByRole('button', { name: 'Full screen' })).toBeDisabled();
  for (const text of ['3 selected', '已选 4 个'])
    await ask('ui/update-model-context', { content: [{ type: 'text', text }] });
  await expect(panel).toContainText('已选 4 个');
  await expect(page.getByRole('button', { name: 'Remove app hang app context' })).toHaveCount(1);
  await chat.send('Thanks');
  await expect(chat.transcript.getByRole('article', { name: 'You' }).last()).toContainText('app hang app context');

  // The reply has pushed the app out of sight, and it lives on.
  await chat.idle();
  await heard('tool-cancelled').toBeDefined();
  await press('Close the app');
  await expect(page.locator('iframe')).toHaveCount(0);
  const { rows } = await app.json('/api/page/trace/window', { filter: { group: 'calls' }, count: 100 });
  expect(rows).toContainEqual(expect.objectContaining({ subject: 'notes://farewell', status: 'ok' }));
});
