import { fixtureServer } from '../lib/testing/project';
import { explorerPage } from './support/explorer-page';
import { expect, reload, test } from './support/fixtures';

const servers = { modern: fixtureServer('modern') };

test('a bad call is sent on purpose, and runs are saved, compared, repeated and found again', async ({
  open,
  page,
}) => {
  const app = await open({ servers, at: { view: 'explore', server: 'modern', tool: 'echo' } });
  const explorer = explorerPage(page);
  const { request, result, field, gives } = explorer;

  await explorer.send();
  await expect(field('message')).toBeFocused();
  // The second click of a double click, which comes after a quick run has ended, makes no further run.
  const secondClick = async (button) => {
    await button.hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  };
  await request.getByRole('button', { name: 'Send anyway' }).click();
  await expect(explorer.status).toHaveText('Error');
  await secondClick(request.getByRole('button', { name: 'Send anyway' }));

  await field('message').fill('first');
  await page.keyboard.press('ControlOrMeta+Enter');
  await gives('Echo: first');
  await secondClick(request.getByRole('button', { name: 'Run', exact: true }));
  await secondClick(result.getByRole('button', { name: 'Run again' }));
  await result.getByRole('button', { name: 'Save this run' }).click();
  await result.getByLabel('Name this saved run').fill('Baseline');
  await field('message').fill('second');
  await page.keyboard.press('Enter');
  await gives('Echo: second');

  await result.getByRole('button', { name: 'Show in trace' }).click();
  const trace = page.getByRole('region', { name: 'Trace' });
  await expect(trace).toContainText('Echo: second');
  await expect(trace).not.toContainText('Echo: first');

  await explorer.tab('History');
  const rows = page.getByRole('list', { name: 'History' }).getByRole('listitem');
  await expect(rows).toHaveCount(3);
  await rows.filter({ hasText: 'Baseline' }).getByRole('checkbox').check();
  await rows.filter({ hasText: 'second' }).getByRole('checkbox').check();
  await expect(page.getByRole('region', { name: 'Differences' })).toContainText(/Echo: first.*Echo: second/s);

  await request.getByRole('button', { name: 'Repeat and time' }).click();
  await page.getByLabel('Times').fill('12');
  await page.getByRole('button', { name: 'Start', exact: true }).click();
  await expect(result.getByRole('region', { name: 'Timings' })).toContainText(/Calls12Errors0p50\d.*p95\d/);

  const { saved } = await app.json('/api/page/explorer/notableRuns', {});
  await page.goto(`${app.origin}/?view=explore&run=${saved[0].id}`);
  await gives('Echo: first');
  await result.getByRole('button', { name: 'More for this run' }).click();
  await page.getByRole('menuitem', { name: 'Put its arguments in the form' }).click();
  await expect(field('message')).toHaveValue('first');
  await request.getByRole('button', { name: 'Bring back the earlier draft' }).click();
  await expect(field('message')).toHaveValue('second');
});

test('a call outlives a reload, and after a crash it is interrupted and the draft is kept', async ({ open, page }) => {
  const at = { view: 'explore', server: 'modern', tool: 'count' };
  const app = await open({ servers, at });
  const explorer = explorerPage(page);
  await explorer.fill({ delayMs: '50', steps: '6000' });
  await explorer.send();
  await expect(explorer.result).toContainText(/Step \d/);

  await reload(page);
  await expect(explorer.result).toContainText(/Step \d/);
  await expect(explorer.status).toHaveText('Running');

  await app.stop('SIGKILL');
  await open({ servers, at });
  await expect(explorer.status).toHaveText('Interrupted');
  await expect(explorer.field('steps')).toHaveValue('6000');
});

test('on a phone the list and the detail take turns, and the palette finds anything', async ({ open, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await open({ servers, at: { view: 'explore' } });
  const explorer = explorerPage(page);
  await explorer.list.getByRole('link', { name: 'bump' }).click();
  await expect(explorer.list).toBeHidden();
  await page.getByRole('button', { name: 'Back to the list' }).click();
  await expect(explorer.list).toBeVisible();

  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill('modern://counter');
  await expect(page.getByRole('option', { selected: true, name: 'Resource' })).toContainText('counter');
  await page.keyboard.press('Enter');
  await explorer.gives('Counter: 0');

  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Find anything');
});
