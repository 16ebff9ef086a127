import { readFileSync } from 'node:fs';
import { exampleServer } from '../lib/testing/project';
import { listedModel, startStandIn, toolUse } from '../lib/testing/stand-in';
import { expect, test } from './support/chat-fixtures';
import { reload } from './support/fixtures';

const servers = { todo: exampleServer('todo') };
const addTodo = (text) => [toolUse('mcp__todo__add_todo', { text })];
const lastTurn = (model) => JSON.stringify(model.requests.at(-1).messages.at(-1));

test('stepping edits a call and its result across a reload, and the chat is exported and imported', async ({
  open,
  page,
  project,
  chat,
  model,
}) => {
  model.reply(addTodo('Buy milk'), 'It went wrong.', addTodo('Buy tea'));
  await open({ servers, env: model.env });
  await chat.ready();
  await chat.setUp('Tools', (dialog) => dialog.getByRole('radio', { name: 'Allow' }).first().click());
  await page.getByRole('button', { name: 'Step', exact: true }).click();
  await page.getByRole('checkbox', { name: 'todo / add_todo' }).check();
  await page.keyboard.press('Escape');
  await chat.send('Remember the milk');

  const before = chat.call('add_todo', 'Paused before');
  await before.getByRole('button', { name: 'Edit arguments' }).click();
  await before.getByRole('textbox', { name: 'text' }).fill('Buy oat milk');
  await before.getByRole('button', { name: 'Run the call' }).click();
  const after = chat.call('add_todo', 'Paused after');
  await expect(after).toContainText('Buy oat milk');
  await reload(page);
  await after.getByRole('button', { name: 'Make it an error' }).click();
  await after.getByRole('textbox', { name: 'What the model gets instead' }).fill('The list is full');
  await after.getByRole('button', { name: 'Continue', exact: true }).click();
  await expect(chat.transcript).toContainText('It went wrong.');
  expect(lastTurn(model)).toMatch(/"is_error":true/);
  expect(lastTurn(model)).toContain('The list is full');

  async function download(item) {
    await page.getByRole('button', { name: 'More chat actions' }).click();
    const [file] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: item }).click(),
    ]);
    return readFileSync(await file.path(), 'utf8');
  }
  async function upload(text) {
    const choosing = page.waitForEvent('filechooser');
    await chat.list.getByRole('button', { name: 'Import a chat' }).click();
    await (await choosing).setFiles(project.write('chat.json', text));
  }
  const [markdown, json] = [await download('Export as Markdown'), await download('Export as JSON')];
  expect(markdown).toContain('```text\nThe list is full\n```');
  await upload(markdown);
  await expect(page.getByText('This file is not JSON')).toBeVisible();
  await upload(`\uFEFF${json.replaceAll('\n', '\r\n')}`);
  await expect(chat.transcript).toContainText('Imported from a file');

  const edited = chat.call('add_todo', 'Tool error');
  await expect(edited).toContainText('Result edited');
  await edited.getByRole('button', { name: 'What the model asked for' }).click();
  await expect(edited).toContainText('"Buy milk"');
  await edited.getByRole('button', { name: 'What the server really answered' }).click();
  await expect(edited.getByText(/Buy oat milk/).nth(1)).toBeVisible();
  await chat.send('Try tea');
  await expect(chat.call('add_todo', 'Needs approval')).toContainText('Buy tea');
});

test('a branch with another prompt is compared with its source, and runs no call again', async ({
  open,
  page,
  chat,
  model,
}) => {
  model.reply(
    addTodo('Buy milk'),
    'I have added the milk to your list.',
    'Added.',
    [toolUse('mcp__todo__list_todos', {})],
    'One item.',
  );
  await open({ servers, env: model.env });
  await chat.ready();
  await chat.send('Remember the milk');
  await chat.approve('add_todo');
  await chat.transcript.getByRole('button', { name: 'Fork', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Do the last round again' }).click();
  await page.getByRole('textbox', { name: 'System prompt' }).fill('Be brief');
  await page.getByRole('button', { name: 'Fork and run' }).click();

  const [original, branch] = ['Original', 'Branch 2'].map((name) => page.getByRole('region', { name, exact: true }));
  await expect(branch).toContainText('Forked from Original · other system prompt');
  await expect(branch).toContainText('Added.');
  await expect(branch).toContainText('0 in 1 round');
  await expect(original).toContainText('I have added the milk');
  expect(JSON.stringify(model.requests.at(-1).system)).toContain('Be brief');
  await page.getByRole('radio', { name: 'Differences' }).click();
  await expect(page.getByRole('main')).toContainText(/I have added the milk to your list\..*Added\./s);

  await branch.getByRole('button', { name: 'Open Branch 2 alone' }).click();
  await chat.transcript.getByRole('button', { name: 'Edit and fork from this message' }).click();
  await page.getByRole('dialog').getByRole('textbox', { name: 'Message' }).fill('What is on the list?');
  await page.getByRole('checkbox', { name: 'Show beside this chat' }).uncheck();
  await page.getByRole('button', { name: 'Fork and run' }).click();
  await chat.approve('list_todos');
  await expect(chat.transcript).toContainText('One item.');
  expect(lastTurn(model).match(/Buy milk/g)).toHaveLength(1);
});

test('one message goes to three models, each with its own approvals', async ({ open, page, chat }) => {
  const model = await startStandIn({
    models: ['claude-sonnet-5-6', 'second', 'third'].map((id) => listedModel(id, { display_name: id })),
    replies: ({ model, messages }) =>
      messages.length === 1 ? addTodo(`From ${model}`) : `Reply ${messages.length} of ${model}.`,
  });
  try {
    await open({ servers, env: model.env });
    await chat.ready();
    for (const name of ['second', 'third']) {
      await page.getByRole('button', { name: 'Also ask another model' }).click();
      await page.getByRole('option', { name }).click();
    }
    await chat.field.fill('Add something');
    await chat.sendButton.click();
    const [first, second, third] = ['Original', 'Branch 2', 'Branch 3'].map((name) =>
      page.getByRole('region', { name, exact: true }),
    );
    await second.getByRole('button', { name: 'Allow once' }).click();
    await expect(second).toContainText('Reply 3 of second.');
    await expect(third.getByRole('article', { name: 'Needs approval' })).toContainText('From third');
    await expect(first.getByRole('article', { name: 'Needs approval' })).toContainText('From claude');
    await chat.stopButton.click();
    await chat.send('And now?');
    await expect(second).toContainText('Reply 5 of second.');
    await expect(third).toContainText('Reply 3 of third.');
    expect(model.refusals).toEqual([]);
  } finally {
    await model.close();
  }
});
