import { plainTool, startScriptedServer } from '../lib/testing/scripted-server';
import { gate, startStandIn, toolUse } from '../lib/testing/stand-in';
import { expect, reload, test } from './support/fixtures';

const BETTER = 'Gets rid of an issue, and keeps its history.';

test('a live test shows a wrong choice of tool, and a better description mends it', async ({ page, open, project }) => {
  const tracker = await startScriptedServer({
    tools: [
      plainTool('close_issue', { description: 'Sets the state.' }),
      plainTool('delete_issue', { description: 'Gets rid of an issue.' }),
    ],
  });
  const held = gate();
  let runs = 0;
  const model = await startStandIn({
    replies({ messages, tools }) {
      if (messages.length > 1) return 'That is all.';
      const choice = toolUse(tools.find(({ description }) => description.startsWith('Gets rid')).name, { id: 'ISS-3' });
      return ++runs === 3 ? [held, choice] : choice;
    },
  });
  project.write(
    'mcp-tests/close.yaml',
    `name: ${'An issue is closed. '.repeat(12)}\nprompt: Get rid of ISS-3\nsteps: [{ server: tracker, tool: close_issue, arguments: { id: ISS-3 } }]`,
  );
  try {
    await open({ servers: { tracker: tracker.entry }, env: model.env, at: { view: 'tests', test: 'close.yaml' } });
    const main = page.getByRole('main');
    const results = main.getByRole('region', { name: 'Results of the live runs' });
    const own = results.getByRole('region', { name: /server’s descriptions$/ });
    const variant = results.getByRole('region', { name: /Variant A$/ });
    const description = main.getByRole('textbox', { name: 'Description of close_issue' });
    const start = main.getByRole('button', { name: 'Run live' });

    await main.getByRole('radio', { name: 'Live' }).click();
    await main.getByLabel('Runs each').fill('4');
    await main.getByRole('button', { name: 'Try other descriptions' }).click();
    await expect(description).toHaveValue('Sets the state.');
    await expect(start).toBeDisabled();
    await description.fill(BETTER);
    await start.click();

    await held.reached;
    await reload(page);
    await expect(main).toContainText('2 / 8');
    await expect(description).toHaveValue(BETTER);
    await main.getByRole('button', { name: 'Stop' }).click();
    await expect(results.getByRole('status')).toHaveText('Stopped');
    await expect(variant).toContainText('Too few runs to tell');

    await start.click();
    await expect(results.getByRole('status')).toHaveText('Failed');
    await expect(main.getByRole('link', { name: /^Not run An issue .* Live Failed$/ })).toBeVisible();
    // A long name is cut, and leaves the buttons on its line.
    const title = await main.getByRole('heading', { name: /^An issue/ }).boundingBox();
    expect((await main.getByRole('button', { name: 'Delete' }).boundingBox()).y).toBeLessThan(title.y + title.height);
    await expect(own).toContainText('0 of 4 runs passed');
    await expect(own).toContainText('95% interval 0% to 49%');
    await expect(own.getByRole('listitem')).toHaveText(['delete_issue in place of close_issue 4']);
    await expect(variant.getByRole('listitem')).toHaveText(['close_issue as expected 4']);
    await expect(variant).toContainText('Better than');
    expect(new Set(tracker.calls.map(({ name }) => name))).toEqual(new Set(['close_issue']));

    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await main.getByLabel('Act as').selectOption('codex');
    await main.getByRole('button', { name: 'Copy as a command' }).click();
    await expect(page.getByText('without your other descriptions')).toBeVisible();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
      /close\.yaml'? --live --runs '?4'? --model \S+ --as codex /,
    );

    await own.getByRole('link', { name: 'Run 2: failed' }).click();
    await expect(main.getByRole('article', { name: /^delete_issue/ })).toContainText('neither expects nor allows');
    await expect(main).toContainText('run 2 of the live test close.yaml');
    await expect(page.getByRole('navigation', { name: 'Chats' }).getByRole('link')).toHaveCount(0);
    await page.goBack();
    await expect(variant).toContainText('4 of 4 runs passed');
  } finally {
    tracker.close();
    await model.close();
  }
});
