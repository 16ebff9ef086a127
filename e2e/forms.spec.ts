import AxeBuilder from '@axe-core/playwright';
import { fixtureServer } from '../lib/testing/project';
import { explorerPage } from './support/explorer-page';
import { expect, test } from './support/fixtures';

const at = (tool) => ({
  servers: { odd: fixtureServer('awkward-schemas') },
  at: { view: 'explore', server: 'odd', tool },
});
const field = (page, name) => page.getByRole('main').getByLabel(name, { exact: true });
const click = (page, name) => page.getByRole('button', { name, exact: true }).click();

async function choose(page, name, action) {
  await click(page, `Options: ${name}`);
  await page.getByRole('menuitem', { name: action }).click();
  await expect(field(page, `Options: ${name}`)).toBeFocused();
}

async function expectSent({ page, project }, json, button = 'Run') {
  project.write('received.json', '');
  await click(page, button);
  await expect.poll(() => project.read('received.json')).toBe(json);
}

test('what is typed reaches the server with its type and every digit, and each tool keeps its draft', async ({
  open,
  page,
  project,
}) => {
  await open(at('scalars'));
  await field(page, 'a').fill('007');
  await choose(page, 'note', 'Set to null');
  await choose(page, 'blank', 'Set to empty text');
  await field(page, 'id').fill('9007199254740995');
  let typed = '';
  for (const key of '-3.05') {
    typed += key;
    await field(page, 'price').press(key);
    await expect(field(page, 'price')).toHaveValue(typed);
  }
  await field(page, 'unit').selectOption('celsius');
  await field(page, 'unit').selectOption('Not set');
  await expect(field(page, 'untouched')).toHaveAttribute('placeholder', 'Not set · default: 5');
  await expect(field(page, 'note')).toHaveAttribute('placeholder', 'null');
  await expect(field(page, 'blank')).toHaveAttribute('placeholder', '"" (empty text)');

  await explorerPage(page).pick('nested');
  await expect(field(page, 'Add item: rows')).toBeVisible();
  await expect(field(page, 'a')).toHaveValue('');
  await field(page, 'a').fill('other');
  await explorerPage(page).pick('scalars');
  await expect(field(page, 'id')).toHaveValue('9007199254740995');
  await expectSent(
    { page, project },
    '{"confirmed":false,"retries":0,"a":"007","note":null,"blank":"","id":9007199254740995,"price":-3.05}',
  );
});

test('lists, recursion, variants and maps are filled in without writing JSON', async ({ open, page, project }) => {
  await open(at('nested'));
  for (const name of ['first', 'second', 'third']) {
    await click(page, 'Add item: rows');
    await page.keyboard.type(name);
  }
  await choose(page, 'rows[2]', 'Move up');
  await click(page, 'Remove: rows[0]');
  await field(page, 'rows[1].size').fill('0');

  await click(page, 'Fill in: tree');
  await expect(field(page, 'tree.child.name')).toHaveCount(0);
  await click(page, 'Fill in: tree.child');
  await page.keyboard.type('leaf');

  await field(page, 'Variant: pet').selectOption('dog');
  await field(page, 'pet.good').getByRole('radio', { name: 'false' }).click();

  // The second name passes through the first while it is typed.
  for (const name of ['x', 'xy']) {
    await click(page, 'Add field: labels');
    await page.keyboard.type(name);
    await field(page, `labels.${name}`).fill(String(name.length));
  }
  expect((await new AxeBuilder({ page }).include('[data-place]').analyze()).violations).toEqual([]);
  await expectSent(
    { page, project },
    '{"rows":[{"name":"third"},{"name":"second","size":0}],"tree":{"child":{"name":"leaf"}},"pet":{"kind":"dog","good":false},"labels":{"x":1,"xy":2}}',
  );

  await explorerPage(page).pick('either');
  await field(page, 'Variant: arguments').selectOption('By point');
  await field(page, 'point[1]').fill('2.5');
  await expectSent({ page, project }, '{"point":[0,2.5]}');
});

test('JSON and the form stay in step, and a bad call can be sent on purpose', async ({ open, page, project }) => {
  await open(at('scalars'));
  await page.getByRole('radio', { name: 'JSON' }).click();
  const editor = field(page, 'Arguments as JSON');
  await editor.fill('{"confirmed"：true}');
  await expect(page.getByRole('button', { name: /Line 1, column 13.*full-width/ })).toBeVisible();

  await editor.fill('{"confirmed":true,"retries":9,"price":"5","__proto__":[9007199254740995]}');
  await click(page, 'Format');
  await expect(editor).toHaveValue(/\[\n {4}9007199254740995\n {2}\]/);
  await editor.press('Tab');
  await expect(editor).not.toBeFocused();

  await page.getByRole('radio', { name: 'Form', exact: true }).click();
  await expect(field(page, 'retries')).toHaveAccessibleDescription(/Must be at most 3/);
  await expect(field(page, 'price')).toHaveAccessibleDescription(/Must be a number/);
  await expect(field(page, '__proto__[0]')).toHaveValue('9007199254740995');
  await field(page, 'a').fill('two\nlines');
  await click(page, 'Run');
  await expectSent(
    { page, project },
    String.raw`{"confirmed":true,"retries":9,"price":"5","__proto__":[9007199254740995],"a":"two\nlines"}`,
    'Send anyway',
  );
});
