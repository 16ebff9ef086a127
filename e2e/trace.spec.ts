import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { fixtureServer } from '../lib/testing/project';
import { expect, reload, test } from './support/fixtures';

const servers = { loud: fixtureServer('outpouring') };

async function openTrace(open, page, at = {}) {
  const app = await open({ servers, at });
  const trace = page.getByRole('region', { name: 'Trace', exact: true });
  const list = trace.getByRole('listbox');
  await expect(list).toContainText('Connected');
  return {
    app,
    trace,
    list,
    rows: list.getByRole('option'),
    button: (name) => trace.getByRole('button', { name, exact: true }),
    call: (tool, toolArguments = {}) => app.json('/api/call', { server: 'loud', tool, arguments: toolArguments }),
  };
}

test('a flood is followed, paused, searched and collapsed, and outlives a reload and its server', async ({
  open,
  page,
}) => {
  const { app, trace, list, rows, button, call } = await openTrace(open, page);
  await call('flood', { count: 100_000 });
  await expect(rows.last()).toContainText('logged 100000 steps');
  await expect(rows.last()).toBeInViewport();
  expect(await rows.count()).toBeLessThan(60);

  await list.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await expect(list).toContainText('step 49990 done');
  const counted = await trace.getByText(/^100,\d+ rows$/).textContent();
  await call('flood', { count: 1 });
  await expect(trace.getByText(/^100,\d+ rows$/)).not.toHaveText(counted);
  await expect(list).toContainText('step 49990 done');
  await button('Latest').click();
  await expect(rows.last()).toContainText('logged 1 steps');

  await button('Pause').click();
  await call('flood', { count: 2 });
  await expect(trace).toContainText('Paused · 4 new');
  await expect(rows.last()).toContainText('logged 1 steps');
  await button('Resume').click();
  await expect(rows.last()).toContainText('logged 2 steps');

  await call('die');
  await reload(page);
  await expect(list).toContainText('out of cheese');
  await expect(list).toContainText('code 7');
  const search = trace.getByRole('searchbox');
  await search.fill('"die","arguments"');
  await expect(rows).toHaveText([/tools\/call.*die.*no reply/]);
  await search.fill('step 77777 ');
  await expect(rows).toHaveText([/step 77777 done/]);
  await search.clear();
  await trace.getByLabel('Filter by kind').selectOption('Server logs');
  await button('Collapse repeats').click();
  await expect(rows).toHaveText([/×100,003/]);

  await button('Collapse repeats').click();
  await expect(trace).toContainText('100,003 rows');
  await list.evaluate((element) => element.scrollTo(0, element.scrollHeight * 0.9));
  await expect(list).toContainText('step 90005 done');
  await app.json('/api/page/servers/restart', { server: 'loud' });
  await call('flood', { count: 100_000 });
  await expect(trace).toContainText('20,001 older entries were dropped');
  await expect(list).toContainText('step 90005 done');

  await button('Clear the trace').click();
  await expect(list).toBeHidden();
});

test('a call is inspected by keyboard, resent with its secret, exported, and traced back to its run', async ({
  open,
  page,
}) => {
  const { trace, list, rows, button } = await openTrace(open, page, { view: 'explore', server: 'loud', tool: 'login' });
  await page.getByRole('textbox', { name: 'user' }).fill('ada');
  await page.getByLabel('password').first().fill('open-sesame');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(list).toContainText('DB_PASSWORD=covered');
  await page.getByRole('button', { name: 'Show in trace' }).click();
  await trace.getByLabel('Filter by kind').selectOption('Requests');
  await expect(rows).toHaveCount(2);

  const details = trace.getByRole('region', { name: 'Entry details' });
  await list.press('End');
  await expect(details).toContainText('ada has a password of 11 characters');
  await list.press('ArrowUp');
  await expect(details).toContainText('password:"covered"');
  expect((await new AxeBuilder({ page }).include('section[aria-label=Trace]').analyze()).violations).toEqual([]);

  await button('Edit and resend').click();
  const dialog = page.getByRole('dialog');
  const params = dialog.getByRole('textbox', { name: 'Params' });
  await params.fill((await params.inputValue()).replace('"ada"', '"grace"'));
  await params.press('ControlOrMeta+Enter');
  await expect(dialog).toContainText('grace has a password of 11 characters');
  await dialog.getByLabel('Method').fill('no/such');
  await dialog.getByRole('button', { name: 'Send' }).click();
  await expect(dialog).toContainText('Method not found');
  await page.keyboard.press('Escape');

  await page.getByRole('link', { name: 'Chat', exact: true }).click();
  await button('Show the run').click();
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('ada has a password');

  await button('One call: show all again').click();
  await trace.getByLabel('Filter by kind').selectOption('All kinds');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button('Export, with secrets taken out').click(),
  ]);
  const exported = readFileSync(await download.path(), 'utf8');
  expect(exported).not.toContain('open-sesame');
  const entries = exported.trim().split('\n').map(JSON.parse);
  const calls = entries.filter(({ kind, method }) => kind === 'request' && method === 'tools/call');
  expect(calls.map(({ message }) => message.params.arguments.user)).toEqual(['ada', 'grace']);
});
