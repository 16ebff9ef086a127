import { startEverything } from '../lib/testing/http-servers';
import { exampleServer, publishedServer } from '../lib/testing/project';
import { gate, httpError, text, thinking, toolUse } from '../lib/testing/stand-in';
import { expect, test } from './support/chat-fixtures';
import { ChatPage, firstRun } from './support/chat-page';
import { reload } from './support/fixtures';

const SLOW = 'trigger-long-running-operation';
const slowCall = () => toolUse(`mcp__everything__${SLOW}`, { duration: 600, steps: 3000 });

test('a first run needs no key, and a suggestion leads to a finished call', async ({ open, page, chat }) => {
  await open();
  await firstRun(page);

  await chat.list.getByRole('button', { name: 'New chat' }).click();
  await page.getByRole('list', { name: 'Things to try' }).getByRole('button').first().click();
  await chat.approve('list_todos');
  await expect(chat.call('list_todos', 'Done')).toBeVisible();

  await chat.list.getByRole('searchbox').fill('北京');
  await expect(chat.list.getByRole('link')).toHaveCount(1);
  await chat.list.getByRole('link').click();
  await chat.list.getByRole('button', { name: /^Actions/ }).click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await page.getByRole('textbox', { name: 'Chat title' }).fill('Forecasts');
  await page.keyboard.press('Enter');
  await chat.list.getByRole('link', { name: /^Forecasts/ }).hover();
  await chat.list.getByRole('button', { name: 'Actions for Forecasts' }).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await chat.ready(3);
  await chat.list.getByRole('searchbox').clear();
  await expect(chat.list.getByRole('link')).toHaveText([/^Use list_todos/]);
});

test('one request uses three servers, and each call shows before the answer', async ({
  open,
  page,
  project,
  chat,
  model,
}) => {
  const everything = await startEverything();
  try {
    const notes = project.write('notes.txt', 'Buy oat milk');
    const answer = gate();
    model.reply(
      [thinking('The notes come first.'), toolUse('mcp__files__read_text_file', { path: notes })],
      [toolUse('mcp__todo__add_todo', { text: 'Buy oat milk' }), toolUse('mcp__everything__get-sum', { a: 20, b: 22 })],
      [text('All **three** ', answer, 'are done.')],
    );
    const servers = {
      files: publishedServer('filesystem', project.dir),
      todo: exampleServer('todo'),
      everything: everything.entry,
    };
    const app = await open({ servers, env: model.env });
    await chat.ready(3);

    await chat.send('Turn my notes into a todo, and add 20 and 22');
    await chat.approve('read_text_file');
    await expect(chat.call('read_text_file', 'Done')).toContainText('Buy oat milk');
    await expect(chat.transcript).toContainText('The notes come first.');
    await chat.approve('add_todo');
    await expect(chat.call('add_todo', 'Done')).toContainText('false');
    await chat.approve('get-sum');
    await expect(chat.call('get-sum', 'Done')).toContainText('is 42');
    await expect(chat.transcript.locator('strong')).toHaveText('three');

    const secondTab = new ChatPage(await page.context().newPage());
    await secondTab.page.goto(page.url());
    await expect(secondTab.transcript).toContainText('All three');
    await expect(secondTab.transcript).not.toContainText('are done');
    answer.open();
    for (const tab of [secondTab, chat])
      await expect(tab.transcript.getByText('All three are done.', { exact: true })).toHaveCount(1);
    await secondTab.page.close();

    const { events } = await app.json(`/api/chats/${new URL(page.url()).searchParams.get('chat')}`);
    await page.goto(`${app.origin}/?view=chat&call=${events.find((event) => event.type === 'result').callId}`);
    await expect(chat.call('read_text_file', 'Done')).toBeInViewport();
    await chat.call('get-sum', 'Done').getByRole('button', { name: 'Open in the explorer' }).click();
    await expect(page.getByLabel(/^b\b/)).toHaveValue('22');
  } finally {
    await everything.stop();
  }
});

test('the chat goes on after Stop, a reload in mid-call and a killed process', async ({
  open,
  serve,
  page,
  chat,
  model,
}) => {
  const options = { servers: { everything: publishedServer('everything') }, env: model.env };
  const app = await open(options);
  await chat.ready();

  async function expectAnswer(words) {
    model.reply(words);
    await chat.send('Still there?');
    await expect(chat.transcript).toContainText(words);
  }

  model.reply([slowCall()]);
  await chat.send('Take your time');
  await chat.approve(SLOW, 'Always allow');
  await expect(chat.call(SLOW, 'Running').getByRole('progressbar')).toBeVisible();
  await chat.stopButton.click();
  await expect(chat.call(SLOW, 'Cancelled')).toBeVisible();
  await expectAnswer('Yes, after Stop.');

  model.reply([toolUse('mcp__everything__trigger-elicitation-request')], 'You declined.');
  await chat.send('Ask me something');
  await chat.approve('trigger-elicitation-request');
  const decline = chat.call('trigger-elicitation-request', 'Running').getByRole('button', { name: 'Decline' });
  await expect(decline).toBeVisible();
  await chat.field.fill('Half a thought');
  await reload(page);
  await expect(chat.field).toHaveValue('Half a thought');
  await expect(chat.list.getByRole('img', { name: 'Waiting for you' })).toBeVisible();
  await decline.click();
  await expect(chat.transcript).toContainText('You declined.');
  await expectAnswer('Yes, after a reload.');

  model.reply([slowCall()]);
  await chat.send('Once more');
  await expect(chat.call(SLOW, 'Running').getByRole('progressbar')).toBeVisible();
  await app.stop('SIGKILL');
  await serve({ ...options, port: app.port });
  await expect(chat.call(SLOW, 'Interrupted')).toBeVisible();
  await expect(chat.transcript).toContainText('Yes, after a reload.');
  await expectAnswer('Yes, after a crash.');
});

test('a retry, a failure and a long stream leave the reader in control', async ({ open, page, chat, model }) => {
  await open({ servers: { todo: exampleServer('todo') }, env: model.env });
  await chat.ready();
  model.reply(httpError(429, 'Slow down', { headers: { 'retry-after': '50' } }), httpError(401, 'invalid x-api-key'));
  await chat.send('Write a lot');
  await expect(chat.transcript).toContainText(/Trying again in \d+ s/);
  await chat.stopButton.click();
  await chat.transcript.getByRole('button', { name: 'Continue' }).click();
  await expect(chat.transcript.getByRole('alert')).toContainText('key');

  const pause = gate();
  const paragraphs = (word) => Array.from({ length: 60 }, (_, index) => `${word} ${index + 1}.\n\n`);
  model.reply([text(...paragraphs('Early'), pause, ...paragraphs('Late'))]);
  await chat.transcript.getByRole('button', { name: 'Try again' }).click();
  await expect(chat.transcript.getByText('Early 60.')).toBeInViewport();
  // Exactly, so as to wait for the paragraph: a piece is plain text until there has been time to parse it.
  await chat.transcript.getByText('Early 10.', { exact: true }).scrollIntoViewIfNeeded();
  const jump = page.getByRole('button', { name: 'Jump to the latest' });
  await expect(jump).toBeVisible();
  pause.open();
  await chat.idle();
  await expect(chat.transcript.getByText('Late 60.')).toBeAttached();
  await expect(chat.transcript.getByText('Early 10.')).toBeInViewport();
  await jump.click();
  await expect(chat.transcript.getByText('Late 60.')).toBeInViewport();
});

test('the end stays in view when a card above it shrinks as the last row grows', async ({ open, chat, model }) => {
  const pause = gate();
  const calls = Array.from({ length: 8 }, () => [toolUse('mcp__todo__list_todos')]);
  model.reply(...calls, [text('Nearly.\n\n', pause, 'More.\n\n'.repeat(20), 'The end.')]);
  await open({ servers: { todo: exampleServer('todo') }, env: model.env });
  await chat.ready();
  await chat.send('Look again and again');
  await chat.approve('list_todos', 'Always allow');
  await expect(chat.transcript.getByText('Nearly.')).toBeInViewport();

  // A card does this when its result arrives whole, but only by chance in the same frame.
  await chat.transcript.evaluate(async (scroller) => {
    const rows = [...scroller.firstElementChild.children];
    const above = rows.findLast((row) => row.getBoundingClientRect().bottom < scroller.getBoundingClientRect().top);
    Object.assign(above.style, { maxHeight: '1px', overflow: 'hidden' });
    rows.at(-1).firstElementChild.style.paddingBottom = '40px';
    await new Promise((scrolled) => scroller.addEventListener('scroll', scrolled));
  });
  pause.open();
  await expect(chat.transcript.getByText('The end.')).toBeInViewport();
});
