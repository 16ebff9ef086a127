import { greeterEntry, greeterSource } from '../lib/testing/editable-server';
import { fixtureServer } from '../lib/testing/project';
import { explorerPage } from './support/explorer-page';
import { expect, reload, test } from './support/fixtures';

function testsPage(page) {
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')];
  const list = page.getByRole('navigation', { name: 'Checks and tests' });
  const click = (name, scope = main) => scope.getByRole('button', { name, exact: true }).click();
  return { main, dialog, click, go: (name) => list.getByRole('link', { name }).click() };
}

test('Check all gives the command’s verdict, from a pass through a break to accepting it', async ({
  page,
  open,
  project,
}) => {
  project.write('greeter.mjs', greeterSource());
  await open({ servers: { greeter: greeterEntry }, at: { view: 'explore', server: 'greeter' } });
  const { main, dialog, click, go } = testsPage(page);
  const explorer = explorerPage(page);
  await expect(main.getByRole('list', { name: 'Tokens by tool' })).toContainText(/greet\d+100%/);
  for (const name of ['Ada', 'Bob', 'Eve']) {
    await explorer.run('greet', { name });
    await explorer.gives(`Hello, ${name}`);
  }
  await explorer.result.getByRole('radio', { name: 'For the model' }).click();
  await expect(explorer.result).toContainText(/~4 tokens.*Hello, Eve.*About 4 tokens/);

  await page.getByRole('link', { name: 'Tests', exact: true }).click();
  await click('New test');
  await dialog.getByRole('textbox', { name: 'Name' }).fill('Two are greeted');
  for (const name of [/Bob/, /Ada/]) await dialog.getByRole('checkbox', { name }).check();
  await click('Save', dialog);
  await expect(main).toContainText(/Ada"}Expectsexactly "Hello, Ada".*Bob"}Expectsexactly "Hello, Bob"/);
  await expect(main).not.toContainText('Eve');

  const report = main.getByRole('region', { name: 'Release check' });
  async function checkAll(verdict) {
    await go('Release check');
    await click('Check all');
    const command = project.run(['check', '--config', project.configFile]);
    await expect(report.getByRole('status')).toHaveText(new RegExp(`^${verdict} Checked`));
    expect((await command).code).toBe(verdict === 'Passed' ? 0 : 1);
  }
  await checkAll('Passed');
  await expect(report).toContainText(/No changes.*1 of 1 passed/);

  project.write('greeter.mjs', greeterSource({ greeting: 'Hi' }).replace("['name']", "['name', 'title']"));
  await checkAll('Failed');
  await reload(page);
  await expect(report).toContainText(/1 breaking.*"title" is now required.*0 of 1 passed/);

  await report.getByRole('link', { name: /Two are greeted/ }).click();
  const accept = main.getByRole('button', { name: 'Accept the new result' });
  await accept.last().click();
  await expect(accept).toHaveCount(1);
  expect(project.read('mcp-tests/two-are-greeted.yaml')).toMatch(/Hello, Ada.*Hi, Bob/s);
  await main.getByRole('button', { name: 'Result', exact: true }).first().click();
  await main.getByRole('radio', { name: 'For the model' }).click();
  await expect(main).toContainText('Hi, AdaAbout 3 tokens');
  await accept.click();

  await go('Changes');
  await click('Accept changes');
  await click('Accept changes', dialog);
  await expect(main.getByRole('region', { name: 'greeter' })).toContainText('No changes');
  await go('Release check');
  await expect(report.getByRole('status')).toContainText('Out of date');
  await checkAll('Passed');
});

test('a step says which of its ids and times may differ', async ({ page, open, project }) => {
  const expecting = (expected) => ({ server: 'flawed', tool: 'add_note', expect: expected });
  const steps = [expecting({ equals: { id: 'N-1' }, made: ['N-1'], savedAt: '2027-01-05T10:00:00+00:00' })];
  project.write('mcp-tests/saved.yaml', JSON.stringify({ name: 'Saved', steps }));
  project.write('mcp-tests/typed.yaml', JSON.stringify({ name: 'Typed', steps: [expecting({ equals: 'Added' })] }));
  await open({ servers: { flawed: fixtureServer('flawed') }, at: { view: 'tests', test: 'saved.yaml' } });
  const { main, go } = testsPage(page);
  await expect(main).toContainText('exactly {"id":"N-1"}but another id may stand for N-1');
  await expect(main).toContainText('move with the clock');
  await go(/Typed/);
  await expect(main).toContainText('exactly "Added"');
  await expect(main).not.toContainText(/another id|move with the clock/);
});

test('the probe asks first, outlasts a reload, stops, and turns a finding into a test', async ({
  page,
  open,
  project,
}) => {
  const flawed = { ...fixtureServer('flawed'), env: { CALL_LOG: project.write('calls.log', '') } };
  await open({ servers: { flawed }, at: { view: 'tests', tab: 'probe' } });
  const { main, dialog, click } = testsPage(page);
  const report = main.getByRole('region', { name: 'flawed' });
  const called = () => [...new Set(project.read('calls.log').match(/(?<=^\{"name":")\w+/gm))];
  const box = (name) => dialog.getByRole('checkbox', { name, exact: true });

  await click('Probe…', report);
  await expect(box('greet')).toBeChecked();
  await expect(box('add_note')).not.toBeChecked();
  await expect(box('drop_notes')).not.toBeChecked();
  await box('All tools').check();
  await expect(dialog).toContainText('chosen tools may change or delete real data');
  await box('All tools').uncheck();
  for (const tool of ['greet', 'stuck']) await box(tool).check();
  await dialog.getByRole('textbox', { name: 'Timeout' }).fill('600');
  expect(called()).toEqual([]);
  await dialog.getByRole('button', { name: /^Make \d+ calls$/ }).click();

  await expect(report).toContainText('Calling stuck');
  await reload(page);
  await expect(report).toContainText(/Calling stuck.*1 finding so far/);
  await click('Stop', report);
  await expect(report).toContainText('The probe was stopped.');
  expect(called()).toEqual(['greet', 'stuck']);

  const finding = report.getByRole('article', { name: 'greet' });
  await expect(finding).toContainText(/reading 'trim'.*Smallest input\{"name":"probe"\}/);
  await click('Save as test', finding);
  await finding.getByRole('link', { name: 'Open its test' }).click();
  await click('Run');
  await expect(main).toContainText(/Failed.*an answer or a clear refusal.*reading 'trim'/);
  await page.goBack();
  await click('Open in Explore', finding);
  await expect(explorerPage(page).field('name')).toHaveValue('probe');
});
