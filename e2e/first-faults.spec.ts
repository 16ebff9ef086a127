import { greeterEntry, greeterSource } from '../lib/testing/editable-server';
import { startOAuthServer } from '../lib/testing/oauth-server';
import { expect, test } from './support/fixtures';

test('a crash names its error, a failed sign-in its cause once, and negotiation is no fault', async ({
  page,
  open,
  project,
}) => {
  project.write('greeter.mjs', greeterSource());
  project.write('broken.mjs', 'throw new RangeError("No room");');
  const vault = await startOAuthServer({ registration: false });
  await open({
    servers: {
      vault: { type: 'http', url: vault.url },
      greeter: greeterEntry,
      broken: { ...greeterEntry, args: ['broken.mjs'] },
    },
    at: { view: 'explore', server: 'vault' },
  });
  await expect(page.getByRole('navigation', { name: 'Servers', exact: true })).toContainText('RangeError: No room');

  const cause = 'does not let Plugboard register itself';
  await expect(page.getByRole('region', { name: 'OAuth' })).toContainText(cause);
  await expect(page.getByRole('main').getByText(cause)).toHaveCount(1);

  const trace = page.getByRole('region', { name: 'Trace' });
  await trace.getByRole('searchbox').fill('Method not found');
  await trace.getByRole('option', { name: /greeter.*server\/discover.*Method not found/ }).click();
  await expect(trace).toContainText('This is no fault');
});
