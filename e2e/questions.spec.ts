import AxeBuilder from '@axe-core/playwright';
import { fixtureServer, publishedServer } from '../lib/testing/project';
import { startStandIn, toolUse } from '../lib/testing/stand-in';
import { explorerPage } from './support/explorer-page';
import { expect, reload, test } from './support/fixtures';

const click = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
const result = (page) => explorerPage(page).result;

test('an older server asks for a form, a page and a completion', async ({ open, page, context }) => {
  const app = await open({
    servers: { everything: publishedServer('everything') },
    at: { view: 'explore', server: 'everything', tool: 'trigger-elicitation-request' },
  });
  await click(page, 'Run');
  const form = page.getByRole('form', { name: 'everything asks you for information' });
  await expect(form.getByLabel('Integer', { exact: true })).toHaveValue('42');
  await click(form, 'Accept');
  await expect(form.getByLabel('String', { exact: true })).toHaveAccessibleDescription(/Required/);
  await form.getByLabel('String', { exact: true }).fill('Ada');
  await form.getByLabel('Titled Single Select Enum', { exact: true }).selectOption('Wonder Woman');
  await form.getByLabel('Salmon').check();
  expect((await new AxeBuilder({ page }).include('form').analyze()).violations).toEqual([]);
  await click(form, 'Accept');
  await expect(result(page)).toContainText(/Name: Ada.*Favorite Integer: 42.*hero-3.*fish-1.*fish-2/s);

  await click(page, 'Run');
  await form.getByLabel('String', { exact: true }).fill('Grace');
  await form.getByLabel('Integer', { exact: true }).clear();
  await expect(form.getByLabel('Integer', { exact: true })).toHaveAttribute('placeholder', 'Not set');
  await form.getByLabel('Tuna').uncheck();
  await click(form, 'Accept');
  // The server wants at least one fish.
  await click(form, 'Send anyway');
  await expect(result(page)).toContainText('"titledMultipleSelectEnum": []');
  await expect(result(page)).not.toContainText('"integer"');

  await explorerPage(page).run('trigger-url-elicitation', { url: 'javascript:void(0)' });
  const visit = page.getByRole('form', { name: 'everything asks you to open a web page' });
  await expect(visit).toContainText('will not open it');
  await expect(visit.getByRole('button', { name: 'Open page' })).toHaveCount(0);
  await click(visit, 'Decline');
  await expect(result(page)).toContainText('declined');

  const url = `${app.origin}/icon.svg`;
  await explorerPage(page).run('trigger-url-elicitation', { url });
  await expect(visit).toContainText(url);
  expect(context.pages()).toHaveLength(1);
  const [tab] = await Promise.all([context.waitForEvent('page'), click(visit, 'Open page')]);
  await expect(tab).toHaveURL(url);
  await tab.close();
  await click(visit, 'Done, continue');
  await expect(result(page)).toContainText('completed the URL elicitation');

  await explorerPage(page).run('trigger-sampling-request', { prompt: 'Name a colour' });
  const sampling = page.getByRole('form', { name: 'everything asks for an answer from a model' });
  await expect(sampling).toContainText('Name a colour');
  await sampling.getByLabel('Answer').fill('Vermilion');
  await click(sampling, 'Send answer');
  await expect(sampling).toHaveCount(0);
  await expect(result(page)).toContainText('Vermilion');
});

test('a 2026-07-28 server asks in input rounds', async ({ open, page }) => {
  await open({
    servers: { modern: fixtureServer('modern') },
    at: { view: 'explore', server: 'modern', tool: 'ask_name' },
  });
  await click(page, 'Run');
  const card = page.getByRole('form', { name: /^modern asks/ });
  await click(card, 'Cancel');
  await expect(result(page)).toContainText('No name: cancel');

  await click(page, 'Run');
  const name = card.getByLabel('Name', { exact: true });
  await name.fill('李');
  await name.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await name.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
  await name.fill('李雷');
  await name.press('Enter');
  await expect(result(page)).toContainText('Hello, 李雷!');

  await explorerPage(page).run('ask_visit');
  await expect(card).toContainText('Site example.com');
  await click(card, 'Decline');
  await expect(result(page)).toContainText('Visit: decline');

  await explorerPage(page).run('ask_model');
  await click(card, 'Ask the model');
  await expect(card.getByLabel('Answer')).toHaveAccessibleDescription(/^From /);
  await expect(card.getByLabel('Answer')).not.toHaveValue('');
  await card.getByLabel('Answer').fill('Two pins find their home');
  await click(card, 'Send answer');
  await expect(result(page)).toContainText('The model said: Two pins find their home');
});

test('in a chat, questions of both eras appear inside their call and survive a reload', async ({ open, page }) => {
  const model = await startStandIn({});
  page.on('close', () => model.close());
  const transcript = page.getByRole('region', { name: 'Conversation' });
  const allow = (tool) => click(transcript.getByRole('article', { name: `${tool}: Needs approval` }), 'Allow once');
  model.reply(
    toolUse('mcp__modern__ask_name'),
    toolUse('mcp__everything__trigger-sampling-request', { prompt: 'Name a colour' }),
    'Vermilion',
    'All answered.',
  );
  await open({
    servers: { modern: fixtureServer('modern'), everything: publishedServer('everything') },
    env: model.env,
  });
  await expect(page.getByText('tools from 2 servers')).toBeVisible();
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill('Ask me things');
  await page.keyboard.press('Enter');

  await allow('ask_name');
  const form = transcript.getByRole('article', { name: 'ask_name' }).getByRole('form', { name: /^modern asks/ });
  await expect(form).toBeVisible();
  await reload(page);
  await form.getByLabel('Name', { exact: true }).fill('Ada');
  await click(form, 'Accept');

  await allow('trigger-sampling-request');
  const sampling = transcript.getByRole('form', { name: /^everything asks/ });
  await click(sampling, 'Ask the model');
  await expect(sampling.getByLabel('Answer')).toHaveValue('Vermilion');
  await click(sampling, 'Send answer');
  await expect(transcript).toContainText('All answered.');
  await expect(transcript.getByRole('article', { name: 'ask_name' })).toContainText(/s \+ .+ for answers/);
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(/Hello, Ada!.*Vermilion/);
});

test('a server that got no roots is offered the project in one click', async ({ open, page }) => {
  await open({ servers: { files: publishedServer('filesystem') }, at: { view: 'explore', server: 'files' } });
  await expect(page.getByText('The server asked for roots, and was offered none.')).toBeVisible();
  await click(page, 'Offer the project folder');
  await expect(page.getByText('The server asked for roots')).toHaveCount(0);
  await expect(async () => {
    await explorerPage(page).run('list_allowed_directories');
    await expect(result(page)).toContainText('/project', { timeout: 1000 });
  }).toPass();
});
