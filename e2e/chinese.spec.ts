import { readFileSync } from 'node:fs';
import { exampleServer, publishedServer } from '../lib/testing/project';
import { expect, test } from './support/chat-fixtures';
import { reload } from './support/fixtures';
import { tour } from './support/tour';

test.use({ locale: 'zh-CN' });

/** Products, keys and the protocol's own terms, which Chinese writes as English does. */
const NAMES =
  /\b(?:Plugboard|Claude(?: Desktop| Code| Sonnet| Agent)?|Anthropic|Cursor|Windsurf|Codex|Gemini CLI|VS Code|GitHub|SQLite|LangChain|Python|Everything|Markdown|Streamable|OAuth|Token|Ping|Ctrl|Esc|stdio|stderr|stdout|string|kB|Switch to English|vault|greeter|greet|[A-Z]+)\b/g;

/** Whatever is quoted in the source of the tour's servers: their words are shown as they are. */
const serversWords = ['../examples/todo.ts', '../lib/testing/servers/unwell.mjs']
  .flatMap((file) => [...readFileSync(new URL(file, import.meta.url), 'utf8').matchAll(/'([^'\n]{4,})'/g)])
  .map(([, words]) => words)
  .sort((a, b) => b.length - a.length);

/** Runs in the page: all that is shown or read out, apart from code and data, which are set in monospace. */
function wordsInPage() {
  const prose = [...document.querySelectorAll('body *:not(script)')].filter(
    (element) => !getComputedStyle(element).fontFamily.includes('monospace'),
  );
  const texts = prose.flatMap((element) => [
    ...[...element.childNodes].map((node) => node.nodeType === Node.TEXT_NODE && node.data),
    ...['aria-label', 'placeholder', 'alt'].map((name) => element.getAttribute(name)),
    !element.querySelector('.font-mono') && element.title,
  ]);
  return [document.title, ...texts].filter(Boolean);
}

/** A Chinese sentence may name a field or a command, but holds no English phrase. */
function isEnglish(text) {
  // The doctor quotes a part of a description.
  const unquoted = text.replace(/“(.+?)”/g, (whole, quote) =>
    serversWords.some((words) => words.includes(quote)) ? '·' : whole,
  );
  const ours = serversWords.reduce((rest, words) => rest.replaceAll(words, '·'), unquoted);
  const words = ours.replace(/[!-~]*\w[_/.-]\w[!-~]*/g, '·').replace(NAMES, '·');
  return /\p{Script=Han}/u.test(text) ? /[a-z]+:? [a-z]+:? [a-z]+/i.test(words) : /[a-z]{2}/i.test(words);
}

test('no view shows English in a Chinese browser', async ({ page, open, project, model }) => {
  const english = new Map();
  await tour({ page, open, project, model }, 'zh', async (view) => {
    for (const text of (await page.evaluate(wordsInPage)).filter(isEnglish))
      english.set(text, english.get(text) ?? view);
  });
  expect(Object.fromEntries(english)).toEqual({});
});

test('Chinese names, paths, search and input methods work, and the language can be switched', async ({
  page,
  open,
  project,
  context,
}) => {
  const file = project.write('我的 资料/笔记.txt', '春眠不觉晓');
  await open({
    servers: { 天气: exampleServer('weather'), 文件: publishedServer('filesystem', project.path('我的 资料')) },
  });
  const main = page.getByRole('main');
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
  await expect(page).toHaveTitle('对话 · Plugboard');
  await expect(main).toContainText('2 个服务器');

  const input = await context.newCDPSession(page);
  /** Types as a pinyin input method does, with an Enter that only confirms the candidate. */
  async function compose(field, pinyin, characters) {
    await field.focus();
    await input.send('Input.imeSetComposition', {
      text: pinyin,
      selectionStart: pinyin.length,
      selectionEnd: pinyin.length,
    });
    await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
    await input.send('Input.insertText', { text: characters });
    await expect(field).toHaveValue(characters);
  }

  await compose(main.getByRole('textbox', { name: '消息' }), 'beijing tianqi', '北京天气怎么样？');
  await page.keyboard.press('Enter');
  await main.getByRole('button', { name: '允许一次' }).click();
  await expect(main.getByRole('article', { name: 'get_weather: 已完成' })).toContainText('北京');
  await expect(main.getByRole('article', { name: '你' })).toHaveCount(1);

  const chats = page.getByRole('navigation', { name: '对话' });
  await chats.getByRole('searchbox').fill('上海');
  await expect(chats.getByRole('link')).toHaveCount(0);
  await chats.getByRole('searchbox').fill('京');
  await expect(chats.getByRole('link')).toContainText('北京天气');

  await page.keyboard.press('Control+k');
  await compose(page.getByRole('dialog').getByRole('combobox'), 'wenjian', '文件 read text');
  await page
    .getByRole('dialog')
    .getByRole('option', { name: /^read_text_file/ })
    .click();
  await compose(main.getByRole('textbox', { name: /^path/ }), 'biji', file);
  await main.getByRole('button', { name: '运行', exact: true }).click();
  await expect(main.getByRole('region', { name: '结果' })).toContainText('春眠不觉晓');

  const offered = page.getByRole('navigation', { name: '服务器提供的内容' });
  await compose(offered.getByRole('searchbox'), 'tianqi', '天气');
  await expect(offered.getByRole('link')).toHaveText([/^get_weather/]);
  await compose(page.getByRole('searchbox', { name: '搜索跟踪' }), 'chunmian', '春眠');
  await expect(page.getByRole('listbox', { name: '跟踪条目' }).getByRole('option')).toHaveText([/春眠不觉晓/]);

  await page.getByRole('button', { name: '主题与语言' }).click();
  await page.getByRole('menuitemradio', { name: 'English' }).click();
  await expect(main.getByRole('region', { name: 'Result' })).toContainText('春眠不觉晓');
  await reload(page);
  await expect(main.getByRole('textbox', { name: /^path/ })).toHaveValue(file);
  await expect(page.locator('html')).toHaveAttribute('lang', 'en');
  await expect(page).toHaveTitle('read_text_file · 文件 · Plugboard');
});
