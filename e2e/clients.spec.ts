import { pathToFileURL } from 'node:url';
import { givenServer, UNEVEN } from '../lib/testing/given';
import { toolUse } from '../lib/testing/stand-in';
import { expect, test } from './support/chat-fixtures';
import { reload } from './support/fixtures';

test('an author finds what each client loses of a tool and of a result, and mends it', async ({
  page,
  open,
  project,
}) => {
  const app = await open({ servers: { s: givenServer(project, UNEVEN).entry }, at: { view: 'tests', tab: 'clients' } });
  const main = page.getByRole('main');
  const table = main.getByRole('table', { name: 'Tools against clients' });
  const cells = (name) => table.getByRole('row', { name }).getByRole('cell');
  await expect(table.getByRole('columnheader')).toHaveText(['Tool', /^Claude Code \d/, /^Codex \d/, /^Gemini CLI \d/]);
  await expect(cells(/^s 3 tools/)).toHaveText(['1 lost', '1 changed', 'All whole']);
  await expect(cells(/^weather/)).toHaveText(['Lost parameter name', 'Whole', 'Whole']);
  await expect(main).toContainText('Cursor, VS Code and Claude Desktop are not measured');

  await cells(/^find-ids/)
    .nth(1)
    .click();
  await expect(table.getByRole('deletion')).toHaveText(['"maximum": 10']);
  await expect(table).toContainText(/Fix: .*description.*Measured on Codex \d/);
  await main.getByRole('checkbox', { name: 'Only differences' }).check();
  await expect(table.getByRole('rowheader')).toHaveText([/^s/, 'weather', 'find-ids']);

  await table.getByRole('link', { name: 'Open the tool' }).click();
  await main.getByRole('tab', { name: 'For the model' }).click();
  await expect(main.getByRole('radio', { name: 'Codex Changed' })).toBeChecked();
  await expect(main).toContainText('mcp__s__find_ids');
  await main.getByRole('button', { name: 'Run', exact: true }).click();
  const result = main.getByRole('region', { name: 'Result' });
  await result.getByRole('radio', { name: 'For the model' }).click();
  await expect(result.locator('pre')).toContainText('{"ids":[1,2]}');
  await expect(result.locator('pre')).not.toContainText('250 more');
  await expect(result).toContainText('If the model needs them, put them into structuredContent too.');
  await result.getByRole('radio', { name: 'Gemini CLI' }).click();
  await expect(result.locator('pre')).toContainText('1, 2, 250 more');
  await expect(result.locator('pre')).not.toContainText('ids');

  await page.goBack();
  await cells(/^weather/)
    .first()
    .click();
  await expect(table).toContainText('because of the parameter name "城市"');
  const mended = JSON.parse(JSON.stringify(UNEVEN).replace('城市', 'city'));
  mended.results.weather = { content: [{ type: 'text', text: 'Sunny' }], _meta: null };
  givenServer(project, mended);
  await app.request('/api/page/servers/restart', { server: 's' });
  await expect(cells(/^weather/)).toHaveText(['Whole', 'Whole', 'Whole']);
  await expect(table).toContainText('The model gets all of it.');

  // Plugboard repairs this reply for itself, and must still judge it as it was sent.
  await table.getByRole('link', { name: 'Open the tool' }).click();
  await main.getByRole('button', { name: 'Run', exact: true }).click();
  await result.getByRole('radio', { name: 'For the model' }).click();
  await result.getByRole('radio', { name: 'Gemini CLI Lost' }).click();
  await expect(result.locator('pre')).toContainText('Request timed out');
});

test('a chat acts as a client, says what it lost, and widens roots only when told to', async ({
  page,
  open,
  project,
  model,
  chat,
}) => {
  const server = givenServer(project, UNEVEN);
  project.write('work/notes.txt', '');
  await open({ servers: { s: { ...server.entry, roots: ['./work'] } }, env: model.env });
  await chat.ready();
  const offered = () => server.received().flatMap(({ result }) => result?.roots.map(({ uri }) => uri) ?? []);
  const [work, whole] = [project.path('work'), project.path('.')].map((folder) => pathToFileURL(folder).href);

  await page.getByRole('button', { name: 'Act as' }).click();
  await page.getByRole('radio', { name: 'Claude Code' }).check();
  await page.keyboard.press('Escape');
  const bar = page.getByRole('region', { name: 'Acting as Claude Code' });
  await bar.getByRole('button', { name: '1 tool lost weather' }).click();
  await expect(bar.getByRole('listitem')).toContainText('because of the parameter name "城市"');
  await expect(page.getByRole('list', { name: 'Things to try' }).getByRole('listitem')).toHaveText([
    /find-ids/,
    /count/,
  ]);
  const { params } = server.received().findLast(({ method }) => method === 'initialize');
  expect(Object.keys(params.capabilities).sort()).toEqual(['elicitation', 'roots']);

  await expect(bar).toContainText('Claude Code would offer s the whole project as its root');
  await bar.getByRole('button', { name: 'Keep its own roots' }).click();
  model.reply(toolUse('mcp__s__find-ids', {}), 'Found.');
  await chat.send('Find them');
  await chat.approve('find-ids');
  await expect(chat.transcript).toContainText('Found.');
  expect(offered()).toEqual([work, work]);
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(['mcp__s__find-ids', 'mcp__s__count']);

  await bar.getByRole('button', { name: 'Review' }).click();
  await bar.getByRole('button', { name: 'Offer the project' }).click();
  await expect.poll(offered).toEqual([work, work, whole]);
  await bar.getByRole('button', { name: 'Take back' }).click();
  await expect.poll(offered).toEqual([work, work, whole, work]);

  await bar.getByRole('button', { name: 'Stop acting' }).click();
  await expect(bar).toBeHidden();
  await expect(page.getByRole('button', { name: '3 tools' })).toBeVisible();
  // The card still shows what the model got then.
  await reload(page);
  const card = chat.call('find-ids', 'Done');
  await expect(card).toContainText('As Claude Code');
  await card.hover();
  await card.getByRole('radio', { name: 'For the model' }).click();
  await expect(card.getByRole('radio', { name: 'Claude Code Changed' })).toBeChecked();
  const [{ content }] = model.requests[1].messages.at(-1).content;
  await expect(card.locator('pre')).toHaveText(content.map(({ text }) => text));
});
