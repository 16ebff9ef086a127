import { exampleServer } from '../lib/testing/project';
import { gate, text } from '../lib/testing/stand-in';
import { expect, test } from './support/chat-fixtures';
import { ChatPage } from './support/chat-page';

test('more windows than a browser has connections all follow a chat, whichever holds the stream', async ({
  open,
  page,
  chat,
  model,
}) => {
  const rest = gate();
  model.reply([text('The first half', rest, ' and the second.')]);
  await open({ servers: { todo: exampleServer('todo') }, env: model.env });
  await chat.send('Answer in two halves');
  const windows = [chat];
  while (windows.length < 7) {
    windows.push(new ChatPage(await page.context().newPage()));
    await windows.at(-1).page.goto(page.url());
    await expect(windows.at(-1).transcript).toContainText('The first half');
  }

  await windows.pop().page.close();
  rest.open();
  for (const each of windows) {
    await expect(each.transcript.getByText('The first half and the second.', { exact: true })).toHaveCount(1);
    await each.idle();
  }
});
