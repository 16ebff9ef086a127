import { exampleServer, publishedServer } from '../lib/testing/project';
import { toolUse } from '../lib/testing/stand-in';
import { expect, test } from './support/chat-fixtures';
import { reload } from './support/fixtures';

const lastMessage = (model) => JSON.stringify(model.requests.at(-1).messages.at(-1));

test('files, resources and prompts reach the model', async ({ open, page, chat, model }) => {
  await open({ servers: { everything: publishedServer('everything') }, env: model.env });
  await chat.ready();

  await chat.field.pressSequentially('/args-pr');
  await expect(page.getByRole('option', { name: 'args-prompt' })).toBeVisible();
  await page.keyboard.press('Enter');
  const form = page.getByRole('form', { name: 'args-prompt' });
  await form.getByLabel('city').fill('Lisbon');
  await form.getByRole('button', { name: 'Add' }).click();
  await chat.field.pressSequentially('Compare @architecture');
  await page.getByRole('option', { name: 'architecture.md' }).click();
  await expect(chat.field).toHaveValue('Compare ');

  const picture = await chat.sendButton.screenshot();
  const files = page.locator('input[type=file]');
  await files.setInputFiles([
    { name: 'button.png', mimeType: 'image/png', buffer: picture },
    { name: 'data.bin', mimeType: 'application/octet-stream', buffer: Buffer.from([0, 159, 146, 150, 0, 255]) },
  ]);
  await chat.field.evaluate((field) => {
    const holding = (name, content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      return transfer;
    };
    field.dispatchEvent(new DragEvent('drop', { bubbles: true, dataTransfer: holding('notes.txt', '第一条笔记') }));
    field.dispatchEvent(new ClipboardEvent('paste', { bubbles: true, clipboardData: holding('log.txt', 'disk full') }));
  });
  await expect(page.getByRole('main').getByRole('button', { name: /^Remove/ })).toHaveCount(6);
  await chat.sendButton.click();
  await expect(page.getByRole('main').getByRole('alert')).toContainText('data.bin');
  await page.getByRole('button', { name: 'Remove data.bin' }).click();

  model.reply('Compared.');
  await chat.sendButton.click();
  await expect(chat.transcript).toContainText('Compared.');
  for (const part of ['Lisbon', 'Architecture', '第一条笔记', 'disk full', picture.toString('base64')]) {
    expect(JSON.stringify(model.requests[0].messages)).toContain(part);
  }
  await chat.transcript.getByRole('button', { name: 'notes.txt' }).click();
  await expect(chat.transcript).toContainText('第一条笔记');
});

test('the set-up decides what the model gets, and each round can be inspected', async ({
  open,
  page,
  project,
  chat,
  model,
}) => {
  project.write(
    '.claude/skills/tidy/SKILL.md',
    '---\nname: tidy\ndescription: Keeps lists short\n---\nDrop what is done.',
  );
  await open({ servers: { todo: exampleServer('todo') }, env: model.env });
  await chat.ready();

  await chat.setUp('Model', async (dialog) => {
    await dialog.getByLabel('System prompt').fill('Answer like a butler.');
    await dialog.getByLabel('Round limit').fill('2');
    await dialog.getByRole('tab', { name: 'Rules' }).click();
    await dialog.getByLabel('allowedTools', { exact: true }).fill('list_todos');
    await dialog.getByRole('button', { name: 'Use mcp__todo__list_todos' }).click();
    await dialog.getByRole('tab', { name: 'Tools' }).click();
    await expect(dialog.getByLabel('Permission for list_todos').getByRole('radio', { name: 'Allow' })).toBeChecked();
    await dialog.getByLabel('Permission for complete_todo').getByRole('radio', { name: 'Off' }).click();
    await dialog.getByRole('tab', { name: 'Skills' }).click();
    await dialog.getByRole('button', { name: /^tidy/ }).click();
    await expect(dialog).toContainText('Drop what is done.');
    await dialog.getByRole('switch').click();
    await dialog.getByRole('tab', { name: 'Presets' }).click();
    await dialog.getByRole('textbox').fill('Butler');
    await page.keyboard.press('Enter');
    await expect(dialog).toContainText('In use');
    await dialog.getByRole('checkbox', { name: 'Save it in the project' }).check();
    await dialog.getByRole('textbox').fill('Shared');
    await page.keyboard.press('Enter');
    await expect(dialog.getByRole('listitem').filter({ hasText: 'Shared' })).toContainText('A file allows nothing');
    expect(project.read('mcp-presets/Shared.yaml')).toContain('mcp__todo__complete_todo');
  });

  await expect(page.getByText('It can use 2 tools from 1 server')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Things to try' }).getByRole('listitem')).toHaveText([
    /list_todos/,
    /add_todo/,
  ]);

  const add = (text) => toolUse('mcp__todo__add_todo', { text });
  model.reply([add('Polish the silver')], [add('Sell the silver')]);
  await chat.send('Plan the day');
  const card = chat.call('add_todo', 'Needs approval');
  await card.getByRole('button', { name: 'Edit arguments' }).click();
  await card.getByRole('textbox', { name: 'text' }).fill('Polish the brass');
  await chat.approve('add_todo');
  await expect(chat.call('add_todo', 'Done')).toContainText('Edited');
  await chat.deny('add_todo', 'It is an heirloom');
  await expect(chat.transcript).toContainText('Round limit reached');
  const [first] = model.requests;
  expect(JSON.stringify(first.system)).toContain('Answer like a butler.');
  expect(JSON.stringify(first)).not.toMatch(/complete_todo|Keeps lists short/);

  await chat.transcript.getByRole('button', { name: 'What the model saw' }).click();
  const rounds = page.getByRole('dialog', { name: 'What the model saw' });
  await rounds.getByRole('button', { name: 'Round 2' }).click();
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await rounds.getByRole('button', { name: 'Copy as JSON' }).click();
  await expect(rounds.getByRole('button', { name: 'Copied' })).toBeVisible();
  expect(JSON.parse(await page.evaluate(() => navigator.clipboard.readText()))).toEqual(model.requests[1]);
  await page.keyboard.press('Escape');

  model.reply([toolUse('mcp__todo__list_todos')], 'Very good.');
  await chat.transcript.getByRole('button', { name: 'Continue' }).click();
  await expect(chat.call('list_todos', 'Done')).toContainText('Polish the brass');
  await expect(chat.transcript).toContainText('Very good.');
  expect(JSON.stringify(model.requests[2].messages)).toContain('It is an heirloom');

  model.reply('The brass is on the list.', 'Indeed.');
  await page.getByRole('button', { name: /^Context/ }).click();
  await page.getByRole('button', { name: 'Compact now' }).click();
  await expect(chat.transcript).toContainText('Compacted from');
  await chat.setUp('Pinned', (dialog) => dialog.getByRole('switch', { name: 'Pin todo://stats' }).click());
  await chat.send('How many?');
  await expect(chat.transcript).toContainText('Indeed.');
  expect(lastMessage(model)).toContain('todo://stats');
  expect(JSON.stringify(model.requests.at(-1).messages)).not.toContain('Sell the silver');
});

test('an edit outlasts "Always allow" on another call, another view and a reload', async ({
  open,
  page,
  chat,
  model,
}) => {
  await open({ servers: { todo: { ...exampleServer('todo'), excludeTools: ['complete_todo'] } }, env: model.env });
  await chat.ready();
  await chat.setUp('Tools', async (dialog) => {
    await dialog.getByLabel('Permission for add_todo').getByRole('radio', { name: 'Ask' }).click();
    await expect(dialog).toContainText(`"excludeTools" in the server's config hides it`);
    await expect(
      dialog.getByLabel('Permission for complete_todo').getByRole('radio', { name: 'Allow' }),
    ).toBeDisabled();
  });

  const add = (text) => toolUse('mcp__todo__add_todo', { text });
  model.reply([add('Buy tea'), add('Buy gin')], 'Both added.');
  await chat.send('Plan the shopping');
  const waiting = chat.transcript.getByRole('article', { name: 'add_todo: Needs approval' });
  await expect(waiting).toHaveCount(2);
  await waiting.last().getByRole('button', { name: 'Edit arguments' }).click();
  await waiting.getByRole('textbox', { name: 'text', exact: true }).fill('Buy milk');
  await waiting.first().getByRole('button', { name: 'Always allow' }).click();
  await expect(chat.call('add_todo', 'Done')).toContainText('Buy tea');
  await page.getByRole('link', { name: 'Explore' }).click();
  await page.goBack();
  await reload(page);
  await expect(waiting.getByRole('textbox', { name: 'text', exact: true })).toHaveValue('Buy milk');
  await chat.approve('add_todo');
  await expect(chat.transcript).toContainText('Both added.');
  expect(lastMessage(model)).toMatch(/Buy tea.*Buy milk/);
  expect(lastMessage(model)).not.toContain('Buy gin');
});
