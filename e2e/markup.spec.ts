import { fixtureServer } from '../lib/testing/project';
import { httpError, text, thinking, toolUse } from '../lib/testing/stand-in';
import { expect, test } from './support/chat-fixtures';
import { explorerPage } from './support/explorer-page';

const LINK = 'javascript:alert(1)';
/** The image is on Plugboard's own origin, where the content security policy would let it load. */
const MARKUP = `"'><b data-planted>bold</b><img data-planted src=/planted onerror=alert(1)><script data-planted>alert(1)</script> [link](${LINK}) <${LINK}> ![image](/planted)`;
const AS_TEXT = '<b data-planted>bold</b>';
const DRAWN = '[data-planted], [href*="javascript:" i], [src*="javascript:" i], [src*="planted"]';

const parrot = { ...fixtureServer('parrot', LINK, MARKUP), env: { TOOL_NAME: MARKUP } };
const servers = { parrot, [MARKUP]: { ...parrot, env: { PARROT_DIES: 'yes' } } };
const showsText = (scope) => expect(scope).toContainText(AS_TEXT);

/** Notes whatever markup takes effect, however briefly. */
const effects = [];
test.beforeEach(async ({ page }) => {
  effects.length = 0;
  page.on('dialog', (dialog) => effects.push('a script ran') && dialog.dismiss());
  page.on('request', (request) => request.url().endsWith('/planted') && effects.push('an image was fetched'));
  await page.exposeFunction('noteDrawn', (html) => effects.push(html));
  await page.addInitScript((selector) => {
    const look = () => document.querySelectorAll(selector).forEach((found) => void window.noteDrawn(found.outerHTML));
    new MutationObserver(look).observe(document, { subtree: true, childList: true, attributes: true });
  }, DRAWN);
});
test.afterEach(() => expect([...new Set(effects)]).toEqual([]));

test('markup from a server stays text in the explorer, its questions, the trace and the palette', async ({
  open,
  page,
}) => {
  const app = await open({ servers, at: { view: 'explore', server: MARKUP } });
  const explorer = explorerPage(page);
  const main = page.getByRole('main');
  const go = (at) => page.goto(`${app.origin}/?${new URLSearchParams({ view: 'explore', server: 'parrot', ...at })}`);
  await expect(main).toContainText(`${MARKUP} yes`);
  await go({});
  await expect(main).toContainText('Instructions');
  await showsText(main);

  for (const at of [{ tool: 'fail' }, { prompt: 'speak' }, { resource: LINK }, { tool: 'say' }]) {
    await go(at);
    await showsText(explorer.request);
    await explorer.send();
    await showsText(explorer.result);
  }
  for (const view of await explorer.result.getByRole('tab').all()) {
    await view.click();
    await expect(explorer.result).toContainText('data-planted');
  }
  await go({ tool: 'ask' });
  await explorer.send();
  await expect(explorer.result.getByRole('form')).toContainText([AS_TEXT, LINK, AS_TEXT]);

  const trace = page.getByRole('region', { name: 'Trace', exact: true });
  for (const kind of ['Server logs', 'stderr, stdout', 'Notifications', 'Requests']) {
    await trace.getByLabel('Filter by kind').selectOption(kind);
    await trace.getByRole('listbox').getByRole('option').last().click();
    await expect(trace.getByRole('region', { name: 'Entry details' })).toContainText('data-planted');
  }
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill('bold');
  await showsText(page.getByRole('dialog'));
});

test('markup from a model stays text in the chat and in a test saved from it', async ({ open, page, chat, model }) => {
  model.reply(
    [thinking(MARKUP), text(MARKUP), toolUse('mcp__parrot__say', { [MARKUP]: MARKUP }), toolUse('mcp__parrot__fail')],
    `${MARKUP}\n\n| ${MARKUP} |\n| - |\n\n\`\`\`html\n${MARKUP}\n\`\`\`\n\n<div data-planted>\n\nThe end.`,
    httpError(400, MARKUP),
  );
  const app = await open({ servers, env: model.env });
  await chat.ready(1);
  await chat.send(MARKUP);
  await showsText(chat.call('say', 'Needs approval'));
  await chat.approve('say');
  await chat.approve('fail');
  await expect(chat.transcript).toContainText('The end.');
  await showsText(chat.list);
  await chat.send('Once more');
  await expect(chat.transcript).toContainText(/Once more.*<b data-planted>/s);
  await chat.setUp('Tools', (dialog) => expect(dialog).toContainText('parrot'));

  const { file } = await app.json('/api/page/tests/saveChat', { id: new URL(page.url()).searchParams.get('chat') });
  await page.goto(`${app.origin}/?${new URLSearchParams({ view: 'tests', test: file })}`);
  await showsText(page.getByRole('main'));
});
