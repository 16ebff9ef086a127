import { test as base, expect } from '@playwright/test';
import { createProject } from '../../lib/testing/project';
import { startServing } from '../../lib/testing/serving';

export { expect };

/** Leaving asks first while a draft is on its way to the storage, and a person would then stay. Playwright leaves. */
export async function reload(page) {
  const mayLeave = () => dispatchEvent(new Event('beforeunload', { cancelable: true }));
  await expect.poll(() => page.evaluate(mayLeave)).toBe(true);
  await page.reload();
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  project: async ({}, use) => {
    const project = createProject();
    await use(project);
    project.remove();
  },

  /** Serves the project. `servers` are written to its config and trusted; other options are `startServing`'s. */
  serve: async ({ project }, use) => {
    const started = [];
    await use(async ({ servers, args = [], ...options } = {}) => {
      const config = servers ? ['--config', project.writeServers(servers)] : [];
      const app = await startServing(project, { ...options, args: [...config, ...args] });
      started.push(app);
      return app;
    });
    await Promise.all(started.map((app) => app.stop()));
  },

  /** The same, and opens the page, at `at` if that is given: `{ view: 'explore', server: 'todo' }`. */
  open: async ({ serve, page }, use) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
    await use(async ({ at = {}, ...options } = {}) => {
      const app = await serve(options);
      await page.goto(`${app.origin}/?${new URLSearchParams(at)}#token=${app.token}`);
      return app;
    });
    expect(faults, 'uncaught errors and policy violations in the page').toEqual([]);
  },
});
