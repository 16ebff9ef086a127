import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { plugboard } from '../bench/contenders/plugboard';
import { MOST_SCRIPT_KB, scriptKilobytes, startLoadServer } from '../bench/page-rows';
import { connectOtherClient } from '../lib/testing/other-client';
import manifest from '../package.json' with { type: 'json' };
import { installPacked } from '../scripts/outside.mjs';
import { firstRun } from './support/chat-page';
import { expect, test } from './support/fixtures';

const MOST_INSTALLED_MIB = 60;

test('the packed tarball, installed outside the checkout, is small, does a first run and records a client', async ({
  page,
  open,
  project,
}) => {
  test.slow();
  const modules = installPacked(join(project.home, 'installed'));
  const files = readdirSync(modules, { recursive: true }).map((name) => join(modules, name));
  expect(files.filter((file) => basename(file).startsWith('.env'))).toEqual([]);
  expect(files.reduce((sum, file) => sum + statSync(file).size, 0) / 2 ** 20).toBeLessThan(MOST_INSTALLED_MIB);

  const app = await open({ bin: join(modules, 'plugboard/bin/plugboard.mjs') });
  // proxy.ts takes the page from Next's build output, whose layout another version of Next may change.
  expect(manifest.devDependencies.next).toMatch(/^\d+\.\d+\.\d+$/);
  const shell = await page.request.get(app.origin);
  const [, nonce] = shell.headers()['content-security-policy'].match(/'nonce-([^']+)'/);
  expect(new Set((await shell.text()).match(/<script( nonce="[^"]*")?/g))).toEqual(
    new Set([`<script nonce="${nonce}"`]),
  );
  await firstRun(page);
  expect(project.read('.mcp.json')).toContain('installed');
  const listed = execSync(`"${join(modules, '.bin/plugboard')}" list weather --data-dir "${project.dataDir}"`, {
    cwd: project.dir,
    env: project.env,
  });
  expect(String(listed)).toContain('get_weather');

  await page.getByRole('button', { name: 'Watch a client' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('tab', { name: 'Claude Desktop' }).click();
  await expect(dialog.locator('pre')).toHaveText([/mcpServers.*installed.*"tap"/s]);
  const [[name, entry]] = Object.entries(JSON.parse(await dialog.locator('pre').textContent()).mcpServers);
  const client = await connectOtherClient(entry);
  try {
    const [tool] = (await client.listTools()).tools;
    await client.callTool({ name: tool.name, arguments: {} });
    await dialog.getByRole('button', { name: `Open other-client → ${name}` }).click();
    await expect(page.getByRole('main').getByRole('article', { name: tool.name })).toBeVisible();
  } finally {
    await client.close();
  }
});

test('a first tool call stays within its budget of script, and a view loads when its link is pointed at', async ({
  page,
  open,
}) => {
  const { loadOrigin, stop } = await startLoadServer();
  const loading = new Set();
  page.on('request', (sent) => sent.resourceType() === 'script' && loading.add(sent));
  page.on('requestfinished', (sent) => loading.delete(sent));
  try {
    await open({ servers: { load: { type: 'http', url: `${loadOrigin}/0/mcp`, disabled: true } } });
    await (await plugboard.prepareToConnect(page)).connect.click();
    await (await plugboard.prepareCall(page, 'echo', 'message', 'hello')).click();
    await expect(page.getByRole('main').getByText('reply-1- hello').first()).toBeVisible();
    await expect.poll(() => loading.size).toBe(0);
    const kilobytes = await scriptKilobytes(page);
    expect(kilobytes).toBeGreaterThan(100);
    expect(kilobytes).toBeLessThanOrEqual(MOST_SCRIPT_KB);

    await page.getByRole('link', { name: 'Tests', exact: true }).hover();
    await expect.poll(() => scriptKilobytes(page)).toBeGreaterThan(kilobytes);
  } finally {
    stop();
  }
});
