import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { installPacked } from '../scripts/outside.mjs';
import { firstRun } from './support/chat-page';
import { expect, test } from './support/fixtures';

const MOST_INSTALLED_MIB = 60;
const MOST_FIRST_LOAD_BYTES = 280_000;

test('the packed tarball, installed outside the checkout, is small and does a first run', async ({
  page,
  open,
  project,
}) => {
  test.slow();
  const modules = installPacked(join(project.home, 'installed'));
  const files = readdirSync(modules, { recursive: true }).map((name) => join(modules, name));
  expect(files.filter((file) => basename(file).startsWith('.env'))).toEqual([]);
  expect(files.reduce((sum, file) => sum + statSync(file).size, 0) / 2 ** 20).toBeLessThan(MOST_INSTALLED_MIB);

  await open({ bin: join(modules, 'plugboard/bin/plugboard.mjs') });
  await firstRun(page);
  expect(project.read('.mcp.json')).toContain('installed');
  const listed = execSync(`"${join(modules, '.bin/plugboard')}" list weather --data-dir "${project.dataDir}"`, {
    cwd: project.dir,
    env: project.env,
  });
  expect(String(listed)).toContain('get_weather');
});

test('the first load stays within its budget of script', async ({ page, open }) => {
  await open();
  await expect(page.getByRole('button', { name: 'Add the examples' })).toBeVisible();
  await expect(page.getByRole('searchbox', { name: 'Search the trace' })).toBeVisible();
  const sizes = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .flatMap(({ name, transferSize }) => (name.endsWith('.js') ? transferSize : [])),
  );
  expect(Math.min(...sizes)).toBeGreaterThan(0);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(MOST_FIRST_LOAD_BYTES);
});
