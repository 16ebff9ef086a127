import AxeBuilder from '@axe-core/playwright';
import { expect, test } from './support/chat-fixtures';
import { tour } from './support/tour';

const PHONE = { width: 390, height: 780 };

async function graveViolations(page, options) {
  // The builder puts axe into the page anew for each analysis, which takes as long as the analysis itself.
  if (!(await page.evaluate(() => 'axe' in window))) await new AxeBuilder({ page }).analyze();
  const violations = await page.evaluate(
    async (rules) => (await window.axe.run({ resultTypes: ['violations'], ...rules })).violations,
    options,
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
}

/** Runs in the page. Code, tables, rows of tabs and compared chats may scroll sideways in their own frame. */
function sidewaysOverflow() {
  const mayScroll =
    'pre, textarea, select, [role=tablist], [role=tree], :has(> table), :has(> section + section):not(.flex-col), .font-mono';
  const scrolls = (element) => element === document.body || /auto|scroll/.test(getComputedStyle(element).overflowX);
  const tooWide = [...document.querySelectorAll('body, body *')].filter(
    (element) => element.scrollWidth > element.clientWidth + 1 && scrolls(element) && !element.matches(mayScroll),
  );
  const outOfReach = [...document.querySelectorAll('a, button, input, select')].filter(
    (control) => control.getBoundingClientRect().right > innerWidth + 1 && !control.parentElement.closest(mayScroll),
  );
  return [...tooWide, ...outOfReach].map((element) => element.outerHTML.slice(0, 200));
}

test('every view passes axe in both themes, and fits a phone', async ({ page, open, project, model }) => {
  test.slow();
  const desktop = page.viewportSize();
  await tour({ page, open, project, model }, 'en', async (view) => {
    expect.soft(await graveViolations(page), `${view}, light`).toEqual([]);

    await page.emulateMedia({ colorScheme: 'dark' });
    expect.soft(await graveViolations(page, { runOnly: ['color-contrast'] }), `${view}, dark`).toEqual([]);
    await page.emulateMedia({ colorScheme: 'light' });

    await page.setViewportSize(PHONE);
    await expect
      .configure({ soft: true, timeout: 5000 })
      .poll(() => page.evaluate(sidewaysOverflow), `${view}, on a phone`)
      .toEqual([]);
    await page.setViewportSize(desktop);
  });
});

test('a newcomer reaches a finished tool call in three clicks', async ({ page, open, chat }) => {
  await open();
  await page.getByRole('button', { name: 'Add the examples' }).click();
  await chat.ready(3);
  await page.getByRole('button', { name: 'list_todos' }).click();
  await chat.approve('list_todos');
  await expect(chat.call('list_todos', 'Done')).toBeVisible();
});
