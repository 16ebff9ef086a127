import AxeBuilder from '@axe-core/playwright';
import { startEverything } from '../lib/testing/http-servers';
import { fixtureServer } from '../lib/testing/project';
import { text, toolUse } from '../lib/testing/stand-in';
import { expect, test } from './support/chat-fixtures';
import { explorerPage } from './support/explorer-page';

const PASSWORD = 'hunter2-sesame';
const COMMAND = 'ok\nrm -rf /important';
const KEY = `ghp_${'a1B2'.repeat(9)}`;
const DATA = { Key: 'report.pdf', object_key: 'a/b.txt', issueIdOrKey: 'ISS-3', spaceKey: 'DOCS', token: 'USDC' };

const covers = (place) => place.getByRole('button', { name: 'Show the covered value' });

/** The value is nowhere in this place until one click shows it, and another takes it away again. */
async function showsOnClick(place, value, cover = covers(place).first()) {
  await expect(cover).toBeVisible();
  expect(await place.innerHTML()).not.toContain(value);
  await cover.click();
  await expect(place).toContainText(value);
  await place.getByRole('button', { name: 'Cover the value again' }).click();
  await expect(place).not.toContainText(value);
}

test('a possible credential is covered wherever it is drawn, and data is not', async ({
  open,
  page,
  project,
  chat,
  model,
}) => {
  const sent = { ...DATA, password: PASSWORD, secret: COMMAND };
  model.reply(
    [toolUse('mcp__loud__echo', sent), toolUse('mcp__loud__echo', { password: 'short-1' })],
    [text(`The **password**: \`${PASSWORD}\`, as agreed.\n\n\`\`\`json\n{"auth": "${KEY}", "n": 1}\n\`\`\``)],
  );
  await open({ servers: { loud: fixtureServer('outpouring') }, env: model.env });
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const { request, result, field, ...explorer } = explorerPage(page);
  const trace = page.getByRole('region', { name: 'Trace', exact: true });
  const details = trace.getByRole('region', { name: 'Entry details' });

  await test.step('a message and an approval', async () => {
    await chat.ready();
    await chat.field.fill(`Sign in with ${KEY} please`);
    await chat.sendButton.click();
    await showsOnClick(chat.transcript.getByRole('article', { name: 'You' }), KEY);

    const card = chat.transcript.getByRole('article', { name: 'echo: Needs approval' }).first();
    for (const [name, value] of Object.entries(DATA)) await expect(card).toContainText(`${name}"${value}"`);
    await expect(covers(card)).toHaveCount(2);
    await showsOnClick(card, PASSWORD);
    await covers(card).last().press('Enter');
    await expect(card).toContainText('rm -rf /important');
    const axe = new AxeBuilder({ page }).include('section[aria-label=Conversation]');
    expect((await axe.analyze()).violations).toEqual([]);
  });

  await test.step('results, a reply, and what the model saw', async () => {
    await chat.approve('echo', 'Always allow');
    const card = chat.transcript.getByRole('article', { name: 'echo: Done' }).first();
    await expect(chat.transcript).toContainText('The password: covered, as agreed.');
    await chat.idle();
    expect(await page.content()).not.toMatch(new RegExp(`${PASSWORD}|${KEY}|short-1`));

    await showsOnClick(chat.call('echo', 'Done').getByRole('figure'), 'short-1');
    await showsOnClick(card.getByRole('tree'), PASSWORD);
    // The server repeats what it received.
    await card.getByRole('button', { name: 'Copy result' }).click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(JSON.stringify(sent));
    await card.getByRole('button', { expanded: true }).click();
    await expect(card).toContainText('token: "USDC", password: "covered"');

    await showsOnClick(chat.transcript.locator('p', { hasText: 'as agreed' }), PASSWORD);
    await showsOnClick(chat.transcript.locator('pre'), KEY);

    await page.getByRole('button', { name: /^What the model saw/ }).click();
    await page.getByRole('radio', { name: 'Reply' }).click();
    await showsOnClick(page.getByRole('dialog'), PASSWORD);
    await page.keyboard.press('Escape');
  });

  await test.step('a form and the trace', async () => {
    await page.getByRole('link', { name: 'Explore', exact: true }).click();
    await explorer.run('login', { user: 'ada', password: PASSWORD });
    await explorer.gives('ada has a password of 14 characters');
    await expect(field('user')).toHaveCSS('-webkit-text-security', 'none');
    await expect(field('password')).toHaveCSS('-webkit-text-security', 'disc');
    await covers(request).click();
    await expect(field('password')).toHaveCSS('-webkit-text-security', 'none');

    await trace.getByRole('option').filter({ hasText: 'DB_PASSWORD=covered' }).click();
    await showsOnClick(details, PASSWORD);
    expect(await trace.innerHTML()).not.toContain(PASSWORD);
  });

  await test.step('history and Compare', async () => {
    await explorer.fill({ password: 'hunter3' });
    await explorer.send();
    await explorer.gives('of 7 characters');
    await explorer.tab('History');
    const history = page.getByRole('list', { name: 'History' });
    await expect(history.getByRole('listitem')).toHaveText([/"password": ?"covered"/, /"password": ?"covered"/]);
    for (const box of await history.getByRole('checkbox').all()) await box.check();
    const differences = page.getByRole('region', { name: 'Differences' });
    await showsOnClick(differences.locator('del').first(), PASSWORD);
    await showsOnClick(differences.locator('ins').first(), 'hunter3');
  });

  await test.step('a table', async () => {
    await explorer.pick('echo');
    await request.getByRole('radio', { name: 'JSON' }).click();
    const rows = [
      { name: 'Authorization', value: `Bearer ${PASSWORD}` },
      { name: 'Accept', value: 'text/html' },
    ];
    await request.getByRole('textbox', { name: 'Arguments' }).fill(JSON.stringify({ rows }));
    await explorer.send();
    await expect(result.getByRole('cell')).toHaveText(['Authorization', 'Bearer covered', 'Accept', 'text/html']);
    await showsOnClick(result.getByRole('table'), PASSWORD);
  });

  await test.step('a key that wraps across two pages of 5 MB', async () => {
    await explorer.run('amid', { words: `before api_key=${'Zq9'.repeat(100)}END after`, line: '127' });
    await expect(result).toContainText('50,000 lines');
    await result.getByRole('searchbox', { name: 'Find in text' }).fill('after');
    const whole = result.getByRole('group', { name: 'Whole text' });
    await expect(whole).toContainText(/before.*api_key=(?:covered){3,}\s*after/);
    await showsOnClick(whole, `${'Zq9'.repeat(100)}END`, covers(whole).last());
  });

  await test.step("a server's last output", async () => {
    await explorer.pick('die');
    await explorer.send();
    await page.getByRole('navigation', { name: 'Servers' }).getByRole('link', { name: /loud/ }).click();
    await showsOnClick(page.getByRole('figure').filter({ hasText: 'out of cheese' }), PASSWORD);
  });

  await test.step("a test's steps", async () => {
    const steps = [{ server: 'loud', tool: 'login', arguments: { user: 'ada', password: PASSWORD } }];
    project.write('mcp-tests/login.yaml', JSON.stringify({ name: 'Signs in', steps }));
    await page.getByRole('link', { name: 'Tests', exact: true }).click();
    await page.getByRole('link', { name: 'Signs in' }).click();
    await showsOnClick(page.getByRole('main'), PASSWORD);
  });
});

test('an HTTP header is covered in the trace', async ({ open, page }) => {
  const everything = await startEverything();
  try {
    await open({ servers: { everything: everything.entry } });
    const trace = page.getByRole('region', { name: 'Trace', exact: true });
    await trace.getByRole('option').filter({ hasText: 'tools/list' }).first().click();
    await trace.getByRole('radio', { name: 'HTTP' }).click();
    const session = trace.locator('dt:text-is("mcp-session-id") + dd').last();
    await expect(session).toHaveText('covered');
    await covers(session).click();
    await expect(session).toHaveText(/^[\da-f-]{36}$/);
  } finally {
    await everything.stop();
  }
});

test('Get code shows the code that reads a secret, with no cover on it', async ({ open, page, chat }) => {
  await open({ servers: { s: fixtureServer('modern', '--dual', '--api-key=Zq8vN3kLw0pXy7Tt5RrB') } });
  await chat.ready();
  await page.getByRole('button', { name: 'Get code' }).click();
  await expect(page.getByRole('dialog')).toContainText('"--api-key=" + env("S_API_KEY")');
  await expect(page.getByRole('dialog')).toContainText('S_API_KEY stands for the secret in args of the server s.');
});
