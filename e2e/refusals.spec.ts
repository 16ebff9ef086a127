import { exampleServer } from '../lib/testing/project';
import { httpError, toolUse } from '../lib/testing/stand-in';
import { expect, test } from './support/chat-fixtures';
import { reload } from './support/fixtures';

test('a chat goes on after a refused attachment, result and system prompt', async ({ open, page, chat, model }) => {
  const filtered = httpError(400, 'Input data may contain inappropriate content.');
  const unless = (word, reply) => (body) => (JSON.stringify(body).includes(word) ? filtered : reply);
  const failure = chat.transcript.getByRole('alert').last();
  await open({ servers: { weather: exampleServer('weather') }, env: model.env });
  await chat.ready();

  model.reply(...Array(2).fill(unless('taboo', 'The notes are fine.')));
  await page
    .getByRole('main')
    .locator('input[type=file]')
    .setInputFiles([
      { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('买牛奶') },
      { name: 'rude.txt', mimeType: 'text/plain', buffer: Buffer.from('taboo') },
    ]);
  await expect(page.getByRole('button', { name: 'Remove rude.txt' })).toBeVisible();
  await chat.send('Read these');
  await expect(failure).toContainText('inappropriate content');
  await failure.getByRole('button', { name: 'Edit' }).click();
  await expect(chat.field).toHaveValue('Read these');
  await expect(chat.field).toBeFocused();
  await page.getByRole('button', { name: 'Remove rude.txt' }).click();
  await chat.send('Read this one');
  await expect(chat.transcript).toContainText('The notes are fine.');
  expect(model.requests.at(-1).messages[0].content.map(({ text }) => text)).toEqual([
    expect.stringContaining('notes.txt'),
    expect.stringContaining('买牛奶'),
    'Read this one',
  ]);

  model.reply(toolUse('mcp__weather__get_weather', { city: 'Oslo' }), ...Array(2).fill(unless('°C', 'I cannot tell.')));
  await chat.send('Is it cold?');
  await chat.approve('get_weather');
  await expect(failure.getByRole('listitem')).toContainText('The result of get_weather');
  await reload(page);
  await failure.getByRole('button', { name: 'Drop' }).click();
  await expect(chat.call('get_weather', 'Done')).toContainText('Result dropped');
  await failure.getByRole('button', { name: 'Try again' }).click();
  await expect(chat.transcript).toContainText('I cannot tell.');

  model.reply(...Array(2).fill(unless('taboo', 'Hello again.')));
  await chat.setUp('Model', (dialog) => dialog.getByLabel('System prompt').fill('Be taboo.'));
  await chat.send('Hello');
  await failure.getByRole('button', { name: 'System prompt and tools' }).click();
  await page.getByRole('dialog').getByLabel('System prompt').fill('Be kind.');
  await page.getByRole('dialog').getByRole('button', { name: 'Done' }).click();
  await failure.getByRole('button', { name: 'Try again' }).click();
  await expect(chat.transcript).toContainText('Hello again.');
});
