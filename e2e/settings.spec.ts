import AxeBuilder from '@axe-core/playwright';
import { exampleServer } from '../lib/testing/project';
import { startOpenAiStandIn, startStandIn, startVendorStandIn } from '../lib/testing/stand-in';
import { ChatPage } from './support/chat-page';
import { test as base, expect, reload } from './support/fixtures';

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  apis: async ({}, use) => {
    const [anthropic, openai] = await Promise.all([startStandIn(), startOpenAiStandIn()]);
    await use({ anthropic, openai });
    await Promise.all([anthropic.close(), openai.close()]);
  },
});

test('sets up two providers and chooses a default model', async ({ open, page, apis }) => {
  await open({ servers: { todo: exampleServer('todo') }, at: { view: 'chat', dialog: 'settings' } });
  const dialog = page.getByRole('dialog', { name: 'Settings' });
  const defaultModel = dialog.getByRole('button', { name: /^Default model/ });
  await expect(defaultModel).toHaveText('Offline (rule-based, not an LLM)');

  await dialog.getByLabel('Base URL').fill(`${apis.anthropic.url}/v1/`);
  await dialog.getByLabel('API key').fill('a-wrong-key');
  await dialog.getByRole('button', { name: 'Check connection' }).click();
  await expect(dialog.getByRole('alert')).toContainText('did not accept the API key');
  await dialog.getByLabel('API key').fill(apis.anthropic.key);
  await dialog.getByRole('button', { name: 'Check connection' }).click();
  await expect(dialog.getByText('Connected. It offers 4 models.')).toBeVisible();
  expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([]);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(defaultModel).toHaveText('Claude Sonnet 5.6');

  await dialog.getByRole('button', { name: 'Add provider' }).click();
  await page.getByRole('menuitem', { name: 'OpenAI-compatible…' }).click();
  await expect(dialog.getByLabel('Name', { exact: true })).toBeFocused();
  await page.keyboard.type('Gateway');
  await dialog.getByLabel('Base URL').fill(apis.openai.url);
  await dialog.getByLabel('API key').fill(apis.openai.key);
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('button', { name: /Gateway.*Key saved/ })).toBeVisible();

  await defaultModel.click();
  await expect(page.getByRole('option', { name: /chat-model/ })).toBeVisible();
  expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([]);
  await page.keyboard.type('chat');
  await page.keyboard.press('Enter');
  await expect(defaultModel).toHaveText('chat-model');
  await reload(page);
  await expect(defaultModel).toHaveText('chat-model');
  expect(await page.content()).not.toContain(apis.openai.key);

  await dialog.getByRole('tab', { name: 'Secrets' }).click();
  await dialog.getByRole('button', { name: 'Forget Gateway' }).click();
  await page.getByRole('dialog', { name: 'Forget Gateway?' }).getByRole('button', { name: 'Forget' }).click();
  await expect(dialog.getByRole('region', { name: 'Model keys' }).getByRole('listitem')).toHaveText([/^Anthropic/]);
  expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([]);
  await dialog.getByRole('tab', { name: 'Models' }).click();
  await dialog.getByRole('button', { name: /Gateway.*No key/ }).click();
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('dialog', { name: 'Remove Gateway?' }).getByRole('button', { name: 'Remove' }).click();
  await expect(defaultModel).toHaveText('gateway:chat-model');
  await page.keyboard.press('Escape');
  await expect(page.getByText('This model’s provider is not set up.')).toBeVisible();
  await page.getByRole('textbox', { name: 'Message' }).fill('A company secret');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Gateway is not set up')).toBeVisible();
  expect(apis.anthropic.requests).toEqual([]);
});

test('a preset, a key and a message are enough, and a secret header stays out of the page', async ({ open, page }) => {
  const qwen = await startVendorStandIn('qwen', { replies: () => 'Hello from Qwen.' });
  const secret = 'k7Qm2-gateway-token-9Xw4';
  await open({ servers: { todo: exampleServer('todo') }, at: { view: 'chat', dialog: 'settings' } });
  const dialog = page.getByRole('dialog', { name: 'Settings' });
  const form = dialog.getByRole('form', { name: 'Qwen' });
  await dialog.getByRole('button', { name: 'Add provider' }).click();
  await page.getByRole('menuitem', { name: 'Qwen' }).click();
  await form.getByRole('radio', { name: 'Mainland China' }).click();
  await expect(form.getByLabel('Base URL')).toHaveValue('https://dashscope.aliyuncs.com/compatible-mode/v1');
  await form.getByLabel('Base URL').fill(qwen.url);
  await form.getByLabel('API key').fill(qwen.key);
  await form.getByText('More settings').click();
  await form.getByRole('button', { name: 'Add a header' }).click();
  await form.getByLabel('Header 1 name').fill('X-Gateway-Token');
  await form.getByLabel('Header 1 value').fill(secret);
  expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([]);
  await form.getByRole('button', { name: 'Save' }).click();
  await expect(dialog.getByRole('button', { name: /^Default model/ })).toHaveText('qwen-plus');

  await dialog.getByRole('button', { name: /Qwen.*Key saved/ }).click();
  await expect(form.getByLabel('Header 1 value')).toHaveValue('');
  await form.getByLabel('Output limit').fill('2000');
  await form.getByRole('button', { name: 'Save' }).click();
  await expect(form).toBeHidden();
  await page.keyboard.press('Escape');
  const chat = new ChatPage(page);
  await chat.send('Hello');
  await expect(chat.transcript).toContainText('Hello from Qwen.');
  expect([qwen.requests[0].max_tokens, qwen.received.at(-1).headers['x-gateway-token']]).toEqual([2000, secret]);
  await qwen.close();
});

test('a base URL in .env is shown, and used only once it is trusted', async ({ open, page, project, apis }) => {
  const { url, key, received } = apis.anthropic;
  project.write('.env', `ANTHROPIC_BASE_URL=${url}\nANTHROPIC_API_KEY=${key}\n`);
  await open({ at: { dialog: 'settings' } });
  const defaultModel = page.getByRole('button', { name: /^Default model/ });
  await expect(page.getByText(`ANTHROPIC_BASE_URL=${url}`)).toBeVisible();
  await expect(defaultModel).toContainText('Offline');
  expect(received).toEqual([]);

  await page.getByRole('button', { name: 'Trust this address' }).click();
  await expect(defaultModel).toHaveText('Claude Sonnet 5.6');
  project.write('.env', `ANTHROPIC_BASE_URL=${url}/other\nANTHROPIC_API_KEY=${key}\n`);
  await expect(page.getByRole('button', { name: 'Trust this address' })).toBeVisible();
  await expect(defaultModel).toContainText('Offline');

  await page.getByRole('tab', { name: 'Secrets' }).click();
  await expect(page.getByRole('checkbox', { name: 'ANTHROPIC_API_KEY is secret' })).toBeChecked();
  expect(await page.content()).not.toContain(key);
  await page.getByRole('checkbox', { name: 'ANTHROPIC_BASE_URL is secret' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'ANTHROPIC_BASE_URL' })).toContainText('••••');
});

test('a chat stays offline when a model is connected, until the person moves it', async ({ open, page, apis }) => {
  await open({ servers: { todo: exampleServer('todo') }, at: { view: 'chat' } });
  const chat = new ChatPage(page);
  await chat.send('A private thought');
  await page.getByRole('button', { name: 'Connect a real model' }).click();
  const dialog = page.getByRole('dialog', { name: 'Settings' });
  await dialog.getByLabel('Base URL').fill(apis.anthropic.url);
  await dialog.getByLabel('API key').fill(apis.anthropic.key);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog.getByRole('button', { name: /^Default model/ })).toHaveText('Claude Sonnet 5.6');
  await page.keyboard.press('Escape');

  await chat.send('Another');
  await expect(chat.transcript.getByText('I am the offline model')).toHaveCount(2);
  expect(apis.anthropic.requests).toEqual([]);

  apis.anthropic.reply('Hello from Claude.');
  await page.getByRole('button', { name: 'Go on with Claude Sonnet 5.6' }).click();
  await chat.send('Now you');
  await expect(chat.transcript).toContainText('Hello from Claude.');

  const other = await startStandIn({ replies: () => 'Hello from elsewhere.' });
  await page.getByRole('button', { name: 'Settings', exact: true }).click();
  await dialog.getByRole('button', { name: /Anthropic.*Key saved/ }).click();
  await dialog.getByLabel('Base URL').fill(other.url);
  await dialog.getByLabel('API key').fill(other.key);
  await dialog.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(dialog.getByRole('button', { name: other.url })).toBeVisible();
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: `Go on at ${other.url}` }).click();
  await chat.send('And you');
  await expect(chat.transcript).toContainText('Hello from elsewhere.');
  await other.close();
});
