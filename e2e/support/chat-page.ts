import { expect } from '@playwright/test';

/** The chat, as a person works it. */
export class ChatPage {
  constructor(page) {
    this.page = page;
    this.field = page.getByRole('textbox', { name: 'Message', exact: true });
    this.transcript = page.getByRole('region', { name: 'Conversation' });
    this.list = page.getByRole('navigation', { name: 'Chats' });
    this.stopButton = page.getByRole('main').getByRole('button', { name: 'Stop', exact: true });
    this.sendButton = page.getByRole('main').getByRole('button', { name: 'Send', exact: true });
  }

  /** Waits until this many servers have connected and the empty chat says so. */
  async ready(servers = 1) {
    await expect(this.page.getByText(new RegExp(`tools? from ${servers} servers?\\.`))).toBeVisible();
  }

  /** Waits for the run before to end. */
  async send(text) {
    await this.field.fill(text);
    await this.sendButton.click();
    await expect(this.transcript.getByRole('article', { name: 'You' }).last()).toContainText(text);
  }

  async idle() {
    await expect(this.sendButton).toBeVisible();
  }

  /** The newest card of this tool, in a state such as `Needs approval`, `Running` or `Done`. */
  call(tool, state) {
    return this.transcript.getByRole('article', { name: `${tool}: ${state}` }).last();
  }

  async approve(tool, choice = 'Allow once') {
    await this.call(tool, 'Needs approval').getByRole('button', { name: choice }).click();
  }

  async deny(tool, reason) {
    await this.approve(tool, 'Deny');
    await this.transcript.getByRole('textbox', { name: 'Tell the model why' }).fill(reason);
    await this.page.keyboard.press('Enter');
  }

  /** Does `work` with the set-up dialog, open at this tab. */
  async setUp(tab, work) {
    await this.page.getByRole('button', { name: 'Chat set-up' }).click();
    const dialog = this.page.getByRole('dialog', { name: 'Chat set-up' });
    await dialog.getByRole('tab', { name: tab }).click();
    await work(dialog);
    await dialog.getByRole('button', { name: 'Done' }).click();
  }
}

/** A first run, in a page opened on a project with no config and no key: from the first screen to two tool results. */
export async function firstRun(page) {
  const chat = new ChatPage(page);
  await page
    .getByRole('main')
    .getByRole('button', { name: /example/i })
    .click();
  await chat.ready(3);
  await expect(page.getByText('is not an LLM')).toBeVisible();

  for (const [question, city] of [
    ["What's the weather in Beijing?", 'Beijing'],
    ['今天北京天气怎么样？', '北京'],
  ]) {
    await chat.send(question);
    await expect(chat.call('get_weather', 'Needs approval')).toContainText(`"${city}"`);
    await chat.approve('get_weather');
    await expect(chat.call('get_weather', 'Done').filter({ hasText: city })).toContainText(/°C/);
    await chat.idle();
  }
}
