import { startOAuthServer } from '../lib/testing/oauth-server';
import { expect, test } from './support/fixtures';

test('signs in to a protected server, stays signed in after a restart, and signs out', async ({
  page,
  open,
  context,
}) => {
  const vault = await startOAuthServer();
  const setUp = { servers: { vault: { type: 'http', url: vault.url } }, at: { view: 'explore', server: 'vault' } };
  const first = await open(setUp);
  const oauth = page.getByRole('region', { name: 'OAuth' });

  const [signInTab] = await Promise.all([
    context.waitForEvent('page'),
    oauth.getByRole('link', { name: /^Sign in at/ }).click(),
  ]);
  await signInTab.getByRole('link', { name: 'Allow' }).click();
  await expect(signInTab.getByRole('heading')).toHaveText('Signed in to vault');
  await signInTab.reload();
  await expect(signInTab.getByText('has already been used')).toBeVisible();
  await signInTab.close();

  await expect(oauth.getByText('Signed in', { exact: true })).toBeVisible();
  await oauth.getByText('Get a token').click();
  await expect(oauth).toContainText('"access_token": "••••');
  for (const token of vault.issued) expect(await page.content()).not.toContain(token);

  await first.stop();
  const second = await open(setUp);
  expect((await second.json('/api/call', { server: 'vault', tool: 'read_note' })).content[0].text).toBe(
    'read_note ran',
  );
  await oauth.getByRole('button', { name: 'Sign out' }).click();
  await expect(oauth.getByRole('link', { name: /^Sign in at/ })).toBeVisible();

  const registrations = () => vault.requests.filter(({ path }) => path === '/register').length;
  const before = registrations();
  await oauth.getByRole('button', { name: 'Start again' }).click();
  await expect.poll(registrations).toBe(before + 1);
  vault.close();
});
