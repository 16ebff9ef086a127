import { exampleServer } from '../lib/testing/project';
import { gate, text } from '../lib/testing/stand-in';
import { expect, test } from './support/chat-fixtures';
import { explorerPage } from './support/explorer-page';

const MOST_TAB_STOPS = 80;

/** Runs in the page: what has the focus, if nothing shows that it does. A text field shows it with its caret. */
function unmarkedFocus() {
  const focused = document.activeElement;
  if (focused === document.body || focused.matches('textarea')) return undefined;
  const { outlineStyle, backgroundColor, opacity } = getComputedStyle(focused);
  const marked = focused.matches('hr') ? backgroundColor !== 'rgba(0, 0, 0, 0)' : outlineStyle !== 'none';
  return marked && opacity !== '0' ? undefined : focused.outerHTML.slice(0, 200);
}

/** Presses Tab until `target` has the focus, and checks that the focus can be seen at every stop on the way. */
async function tabTo(target, key = 'Tab') {
  const page = target.page();
  await expect(target).toBeVisible();
  for (let stops = 0; stops < MOST_TAB_STOPS; stops++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press(key);
    expect(await page.evaluate(unmarkedFocus)).toBeUndefined();
  }
  await expect(target).toBeFocused();
}

test('with no mouse: add servers, run a tool, read its trace, and approve a call in a chat', async ({
  page,
  open,
  chat,
}) => {
  const { keyboard } = page;
  const explorer = explorerPage(page);
  await open();
  await tabTo(page.getByRole('button', { name: 'Add the examples' }), 'Shift+Tab');
  await keyboard.press('Enter');
  await chat.ready(3);

  await keyboard.press('Control+k');
  await expect(page.getByRole('dialog').getByRole('combobox')).toBeFocused();
  await keyboard.type('add todo');
  await expect(page.getByRole('dialog').getByRole('option').first()).toContainText('add_todo');
  await keyboard.press('Enter');
  await expect(page).toHaveTitle('add_todo · todo · Plugboard');
  await tabTo(explorer.request.getByRole('textbox'));
  await keyboard.type('milk');
  await keyboard.press('Control+Enter');
  await explorer.gives('milk');

  const entries = page.getByRole('listbox', { name: 'Trace entries' });
  await tabTo(entries);
  await keyboard.press('ArrowUp');
  await expect(page.getByRole('region', { name: 'Entry details' })).toContainText('milk');
  await keyboard.press('Escape');
  await keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Find anything');
  await keyboard.press('Escape');
  await expect(entries).toBeFocused();

  await tabTo(page.getByRole('link', { name: 'Chat', exact: true }));
  await keyboard.press('Enter');
  await tabTo(page.getByRole('button', { name: 'Skip to the content' }), 'Shift+Tab');
  await keyboard.press('Enter');
  await expect(page.getByRole('main')).toBeFocused();
  await tabTo(chat.field);
  await keyboard.type("What's the weather in Beijing?");
  await keyboard.press('Enter');
  await expect(page.locator('[aria-live]').filter({ hasText: 'get_weather' })).toContainText('approval');
  await tabTo(page.getByRole('button', { name: 'Allow once' }), 'Shift+Tab');
  await keyboard.press('Enter');
  await expect(chat.call('get_weather', 'Done')).toContainText('°C');
});

test('a streaming reply leaves a reader where they are, and is announced once it is whole', async ({
  page,
  open,
  chat,
  model,
}) => {
  const paragraphs = (word) => Array.from({ length: 40 }, (_, n) => `${word} ${n + 1}.\n\n`).join('');
  const [start, middle, end] = [gate(), gate(), gate()];
  model.reply([start, text(paragraphs('Early'), middle, paragraphs('Late'), end, 'The end.')]);
  await open({ servers: { weather: exampleServer('weather') }, env: model.env });
  await chat.ready(1);
  await chat.send('Talk at length');
  start.open();
  await expect(chat.transcript.getByText('Early 40.')).toBeInViewport();

  await tabTo(chat.transcript, 'Shift+Tab');
  await page.keyboard.press('Home');
  await expect.poll(() => chat.transcript.evaluate(({ scrollTop }) => scrollTop)).toBe(0);
  middle.open();
  await expect(chat.transcript.getByText('Late 40.')).toBeAttached();
  const announced = page.locator('[aria-live]').filter({ hasText: 'Early 1.' });
  await expect(announced).toHaveCount(0);
  end.open();
  await expect(announced).toContainText('Finished');
  expect(await chat.transcript.evaluate(({ scrollTop }) => scrollTop)).toBe(0);

  await tabTo(page.getByRole('button', { name: 'Jump to the latest' }));
  await page.keyboard.press('Enter');
  await expect(chat.transcript.getByText('The end.')).toBeInViewport();
});
