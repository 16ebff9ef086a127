import { randomBytes } from 'node:crypto';
import { plainTool, silence, startScriptedServer } from '../lib/testing/scripted-server';
import { toolUse } from '../lib/testing/stand-in';
import { expect, test } from './support/chat-fixtures';
import { explorerPage } from './support/explorer-page';
import { reload } from './support/fixtures';

const click = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
const note = plainTool('note', { inputSchema: { type: 'object', properties: { text: { type: 'string' } } } });

/** All that this origin keeps in the browser, as text. */
function browserStorage(page) {
  return page.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const kept = [{ ...localStorage }, { ...sessionStorage }];
    for (const { name } of await indexedDB.databases()) {
      const database = await result(indexedDB.open(name));
      for (const store of database.objectStoreNames) {
        kept.push(await result(database.transaction(store).objectStore(store).getAllKeys()));
        kept.push(await result(database.transaction(store).objectStore(store).getAll()));
      }
    }
    return JSON.stringify(kept, (_, value) => (value instanceof ArrayBuffer ? new TextDecoder().decode(value) : value));
  });
}

test('every editor keeps what was typed through Escape, another view and a reload, and none of it in clear', async ({
  open,
  page,
  project,
  chat,
  model,
}) => {
  test.slow();
  const notes = await startScriptedServer({ tools: [note] });
  const keyed = { ...notes.entry, headers: { 'X-Key': '${NOTES_KEY}' } };
  project.write('mcp-tests/first.yaml', 'steps:\n  - { server: notes, tool: note }\n');
  model.reply([toolUse('mcp__notes__note', { text: 'a' })]);
  const app = await open({ servers: { notes: notes.entry, keyed }, env: model.env });
  await chat.ready();
  await page.getByRole('button', { name: 'Step', exact: true }).click();
  await page.getByRole('checkbox', { name: 'Pause after a call' }).check();
  await page.keyboard.press('Escape');
  await chat.send('Take a note');
  const inChat = new URL(page.url()).search;

  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')];
  const go = (query) =>
    page.evaluate((search) => {
      history.pushState(history.state, '', `/${search}`);
      dispatchEvent(new PopStateEvent('popstate', { state: history.state }));
    }, query);
  const box = (scope, name) => scope.getByRole('textbox', { name, exact: true });
  const chatMenu = async (name) => {
    await click(page, 'More chat actions');
    await page.getByRole('menuitem', { name }).click();
  };
  const waiting = chat.call('note', 'Needs approval');

  /** `at` is the editor's address. `enter` opens it each time, and `begin` only before the typing. */
  const editors = [
    { at: inChat, field: chat.field },
    { at: '?view=chat', field: chat.field },
    { at: inChat, begin: () => click(waiting, 'Edit arguments'), field: box(waiting, 'text') },
    { at: inChat, enter: () => chatMenu('Rename'), field: box(dialog, 'Chat title') },
    { at: inChat, enter: () => click(main, 'Edit and fork from this message'), field: box(dialog, 'Message') },
    { at: '?view=explore&server=notes&tool=note', field: explorerPage(page).field('text') },
    { at: '?view=explore&server=keyed', field: main.getByLabel('NOTES_KEY') },
    {
      at: '?view=tests&test=first.yaml',
      begin: () => main.getByRole('radio', { name: 'YAML' }).click(),
      field: box(main, 'The test as YAML'),
    },
    { at: '?view=tests', enter: () => click(page, 'Send a raw request'), field: box(dialog, 'Params') },
    { at: '?dialog=edit-config', field: box(dialog, 'Config file') },
    { at: '?dialog=edit-server&subject=keyed', field: box(dialog, 'URL') },
    {
      at: '?dialog=edit-server&subject=keyed',
      begin: () => click(dialog, 'Change'),
      field: dialog.getByLabel('NOTES_KEY', { exact: true }),
    },
    { at: '?dialog=add-server&subject=paste', field: box(dialog, 'Config, URL or command') },
    { at: '?dialog=add-server&subject=form', field: box(dialog, 'Command') },
    {
      at: '?dialog=add-server&subject=gallery',
      enter: () => dialog.getByRole('button', { name: /^GitHub/ }).click(),
      field: dialog.locator('input[type=password]:visible').first(),
    },
    {
      at: '?dialog=settings',
      enter: () => dialog.getByRole('button', { name: /^Anthropic/ }).click(),
      field: dialog.getByLabel('API key'),
    },
  ];

  async function walk(work) {
    for (const [index, editor] of editors.entries()) {
      await go(editor.at);
      await editor.enter?.();
      await work(editor, `typed-${index}`);
      // In the composer, Escape stops the run.
      if (await dialog.isVisible()) await page.keyboard.press('Escape');
      await expect(dialog).toHaveCount(0);
    }
  }
  const isKept = ({ field }, text) => expect(field).toHaveValue(text);

  // The explorer also gives its arguments to the server, which here never answers.
  await page.route('**/explorer/saveDraft', () => {});
  await walk(async ({ begin, field }, text) => {
    await begin?.();
    await field.fill(text);
  });
  await walk(isKept);
  await reload(page);
  const stored = await browserStorage(page);
  expect(stored).toContain('config-file');
  expect(stored).not.toContain('typed-');
  expect(stored).not.toContain((await app.json('/api/page/stored/draftKey', {})).key);
  await walk(isKept);

  await go(inChat);
  await click(waiting, 'Allow once');
  const paused = chat.call('note', 'Paused after');
  await click(paused, 'Edit result');
  expect(notes.calls).toEqual([{ name: 'note', arguments: { text: 'typed-2' } }]);
  await box(paused, 'What the model gets instead').fill('typed result');
  await go('?view=tests');
  await go(inChat);
  await reload(page);
  await expect(box(paused, 'What the model gets instead')).toHaveValue('typed result');

  await go('?dialog=edit-config');
  await expect(dialog).toContainText('Your unsaved changes were kept.');
  await click(dialog, 'Cancel');
  await go('?dialog=edit-config');
  await expect(box(dialog, 'Config file')).toHaveValue(/mcpServers/);

  await go('?dialog=edit-server&subject=keyed');
  await box(dialog, 'URL').fill(notes.entry.url);
  await box(dialog, 'Name').fill('   ');
  await click(dialog, 'Save');
  await expect(dialog.getByRole('alert')).toHaveText('Give the server a name.');
  await box(dialog, 'Name').fill('keyed');
  await dialog.getByLabel('NOTES_KEY', { exact: true }).fill('typed-under-change');
  await click(dialog, 'Save');
  await expect(page.getByRole('link', { name: /^keyed.*Connected/ })).toBeVisible();
  notes.close();
});

test('a message is shown and kept while its attachments are slow, too many, large or unreadable', async ({
  open,
  page,
  chat,
  model,
}) => {
  const files = await startScriptedServer({ tools: [note], resources: { 'slow://report': silence() } });
  model.reply('Read.');
  await page.addInitScript(() => {
    if (!sessionStorage.opened) localStorage['plugboard.draft.new'] = '{"text":"From 0.1","attachments":[]}';
    sessionStorage.opened = true;
  });
  await open({ servers: { files: files.entry }, env: model.env });
  await expect(chat.field).toHaveValue('From 0.1');
  expect(await browserStorage(page)).not.toContain('From 0.1');

  await chat.ready();
  await chat.setUp('Tools', async (dialog) => {
    await dialog.getByRole('radio', { name: 'Off' }).first().click();
    await dialog.getByRole('radio', { name: 'Allow' }).last().click();
  });
  const main = page.getByRole('main');
  const attach = (...chosen) => main.locator('input[type=file]').setInputFiles(chosen);
  const file = (name, buffer) => ({ name, mimeType: 'application/octet-stream', buffer });
  await attach(file('photo.png', randomBytes(2_000_000)));
  await expect(main.getByText('photo.png')).toBeVisible();
  await reload(page);
  await click(main, 'Remove photo.png');
  await chat.setUp('Tools', (dialog) => expect(dialog.getByRole('radio', { name: 'Allow' }).last()).toBeChecked());

  await chat.field.fill('@report');
  await page.getByRole('option', { name: 'slow://report' }).click();
  await chat.field.fill('Sum it up');
  for (const end of [() => chat.stopButton.click(), () => reload(page)]) {
    await chat.sendButton.click();
    await expect(main.getByRole('status')).toContainText(/slow:\/\/report.*Sum it up.*Reading the attachments/);
    await end();
    await expect(chat.field).toHaveValue('Sum it up');
  }

  delete files.resources['slow://report'];
  await chat.sendButton.click();
  await expect(main.getByRole('alert')).toContainText('not sent, because slow://report could not be read from files');

  await attach(...Array.from({ length: 20 }, (_, index) => file(`${index}.txt`, Buffer.from('text'))));
  await expect(main).toContainText('at most 20 attachments. Remove 1');
  await expect(chat.sendButton).toBeDisabled();
  await click(main, 'Remove slow://report');
  await chat.sendButton.click();
  await expect(chat.transcript).toContainText('Read.');
  expect(model.requests).toHaveLength(1);
  await expect(chat.list.getByRole('link')).toHaveCount(1);
  files.close();
});
