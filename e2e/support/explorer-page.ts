import { expect } from '@playwright/test';

/** The explorer, as a person works it. */
export function explorerPage(page) {
  const list = page.getByRole('navigation', { name: 'What the servers offer' });
  const request = page.getByRole('region', { name: 'Request', exact: true });
  const result = page.getByRole('region', { name: 'Result', exact: true });
  const field = (name) => request.getByLabel(new RegExp(`^${name}( ?optional)?$`));

  const explorer = {
    list,
    request,
    result,
    field,
    status: result.getByRole('status').first(),
    tab: (name) => page.getByRole('main').getByRole('tab', { name }).click(),
    /** Opens an item of the tab in view. */
    async pick(label) {
      await list.getByRole('searchbox').fill(label);
      await list.getByRole('link', { name: label }).first().click();
      await expect(list.getByRole('link', { name: label }).first()).toHaveAttribute('aria-current', 'page');
    },
    async fill(values) {
      for (const [name, value] of Object.entries(values)) {
        const isSelect = await field(name).evaluate((control) => control.tagName === 'SELECT');
        await (isSelect ? field(name).selectOption({ label: value }) : field(name).fill(value));
      }
    },
    send: () => request.getByRole('button', { name: /^(Run|Read|Preview)$/ }).click(),
    async run(label, values = {}) {
      await explorer.pick(label);
      await explorer.fill(values);
      await explorer.send();
    },
    /** Waits for the run on view to end well, with this in its result. */
    async gives(text) {
      await expect(result).toContainText(text);
      await expect(explorer.status).toHaveText('Done');
    },
    answer: (name) => result.getByRole('form').getByRole('button', { name }).click(),
  };
  return explorer;
}
