import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { dirname, join } from 'node:path';
import { packageRoot } from '../lib/config/paths';
import { pageApi } from '../lib/contract/page-api';
import { expect, reload, test } from './support/fixtures';

/** Every route file under app/api with each method that it exports, and every action of the page. */
function apiRoutes() {
  const folder = join(packageRoot, 'app');
  const files = readdirSync(folder, { recursive: true }).filter((file) => /^api.*[\\/]route\.ts$/.test(file));
  const routes = files.flatMap((file) => {
    const path = `/${dirname(file)
      .replaceAll('\\', '/')
      .replace(/\[[^\]]+\]/g, 'x')}`;
    const methods = readFileSync(join(folder, file), 'utf8').match(/\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\b/g);
    return methods.map((method) => ({ method, path }));
  });
  const actions = Object.entries(pageApi).flatMap(([area, actions]) =>
    Object.keys(actions).map((action) => ({ method: 'POST', path: `/api/page/${area}/${action}` })),
  );
  return [...routes, ...actions];
}

// fetch would not send another Host.
async function statusOf(app, { method = 'GET', path }, headers) {
  const [response] = await once(
    request({ host: '127.0.0.1', port: app.port, method, path, headers }).end(),
    'response',
  );
  response.destroy();
  return response.statusCode;
}

test('no API route answers without the token, or to a foreign Host or Origin', async ({ serve }) => {
  const app = await serve();
  const authorization = `Bearer ${app.token}`;
  const attempts = [
    [401, {}],
    [401, { authorization: 'Bearer wrong' }],
    [401, { cookie: `token=${app.token}` }],
    [403, { authorization, host: `rebound.example:${app.port}` }],
    [
      403,
      { authorization, host: `127.0.0.1.rebound.example:${app.port}`, 'x-forwarded-host': `127.0.0.1:${app.port}` },
    ],
    [403, { authorization, origin: 'https://other.example' }],
    [403, { authorization, origin: `http://127.0.0.1:${app.port + 1}` }],
    [403, { authorization, origin: 'null' }],
  ];
  const routes = apiRoutes();
  expect(routes).toContainEqual({ method: 'POST', path: '/api/call' });
  for (const route of routes) {
    const statuses = await Promise.all(attempts.map(([, headers]) => statusOf(app, route, headers)));
    expect(statuses, `${route.method} ${route.path}`).toEqual(attempts.map(([status]) => status));
  }
  expect(await statusOf(app, { path: '/api/servers' }, { authorization, origin: app.origin })).toBe(200);
  for (const path of ['/', '/oauth/callback?state=x'])
    expect(await statusOf(app, { path }, { host: 'rebound.example' })).toBe(403);
  expect(await statusOf(app, { path: '/elsewhere' })).toBe(404);
});

test('the page asks for its token, keeps it out of the address, and loads nothing from elsewhere', async ({
  serve,
  page,
  context,
}) => {
  const app = await serve();
  const origins = new Set();
  page.on('request', (sent) => origins.add(new URL(sent.url()).origin));

  const response = await page.goto(app.origin);
  expect(response.headers()['content-security-policy']).toMatch(
    /script-src 'self' 'nonce-[^']+' 'sha256-[^']+';.*frame-ancestors 'none'/,
  );
  await page.getByLabel('Address or token').fill('wrong');
  await page.getByRole('button', { name: 'Open' }).click();
  await expect(page.getByLabel('Address or token')).toBeEmpty();

  await page.goto(app.address);
  await expect(page.getByRole('link', { name: 'Explore' })).toBeVisible();
  await expect(page).toHaveURL(`${app.origin}/`);
  await app.stop();
  await expect(page.getByText('Plugboard is not running')).toBeVisible();

  await serve({ port: app.port });
  await expect(page.getByText('Plugboard is not running')).toBeHidden();
  await reload(page);
  await expect(page.getByRole('link', { name: 'Explore' })).toBeVisible();
  expect(await context.cookies()).toEqual([]);
  expect([...origins]).toEqual([app.origin]);
});

test('bad and oversized requests get a clear refusal', async ({ serve }) => {
  const app = await serve();
  const refusal = async (body) => {
    const response = await app.request('/api/call', body);
    return [response.status, (await response.json()).error.message];
  };
  expect(await refusal('{"server":')).toEqual([400, expect.stringContaining('not JSON')]);
  expect(await refusal({ server: 'a' })).toEqual([400, expect.stringContaining('tool')]);
  expect(await refusal({ server: 'a', tool: 'b' })).toEqual([404, expect.stringContaining('"a"')]);
  const oversized = { authorization: `Bearer ${app.token}`, 'content-length': String(65 * 1024 * 1024) };
  expect(await statusOf(app, { method: 'POST', path: '/api/call' }, oversized)).toBe(413);
  const hugeTrace = { ...oversized, 'content-length': String(251e6) };
  expect(await statusOf(app, { method: 'POST', path: '/api/recordings' }, hugeTrace)).toBe(413);
  // Both are refused while most of the body is still to be sent.
  expect(await refusal('x'.repeat(65 * 1024 * 1024))).toEqual([413, expect.stringContaining('64 MB')]);
  const notATrace = await app.request('/api/recordings', `{}\n${'x'.repeat(30e6)}`);
  expect((await notATrace.json()).error.message).toMatch(/line 1/i);
});

test('a port in use is named', async ({ serve, project }) => {
  const { port } = await serve();
  const second = await project.run(['serve', '--no-open', '--port', String(port)]);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`Port ${port} is in use`) });
});
