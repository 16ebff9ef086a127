import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createSocketServer } from 'node:net';
import { cachedDataVersionTag } from 'node:v8';
import { expect, onTestFinished, test } from 'vitest';
import { listen, proxyFor } from '../../testing/quirky';
import { createFetch } from './fetch';
import { proxyAddress, proxySetting } from './proxy';

const ALL = { ALL_PROXY: 'all:1' };

test.each([
  ['https://a.test', { HTTPS_PROXY: 'upper:1', https_proxy: 'lower:1', ...ALL }, 'http://lower:1/'],
  ['https://a.test', { https_proxy: '', HTTP_PROXY: 'plain:1', ...ALL }, 'http://all:1/'],
  ['http://a.test', { HTTPS_PROXY: 'secure:1' }, undefined],
  ['https://a.test', { HTTPS_PROXY: ' corp ' }, 'http://corp:1080/'],
  ['https://a.test', { all_proxy: 'SOCKS5H://u:p@socks:9' }, 'socks5://u:p@socks:9'],
  ['http://127.0.0.2:1', ALL, undefined],
  ['http://[::1]:1', ALL, undefined],
  ['http://app.localhost', ALL, undefined],
  ['https://api.corp.test', { ...ALL, NO_PROXY: 'x.test, .CORP.test' }, undefined],
  ['https://notcorp.test', { ...ALL, NO_PROXY: 'corp.test' }, 'http://all:1/'],
  ['https://corp.test', { ...ALL, NO_PROXY: 'corp.test:8443' }, 'http://all:1/'],
  ['http://10.1.2.3', { ...ALL, no_proxy: '10.0.0.0/8' }, undefined],
  ['http://11.1.2.3', { ...ALL, no_proxy: '10.0.0.0/8,1.2.3,11.0.0.0/99' }, 'http://all:1/'],
])('%s with %o goes through %s', (url, env, proxy) => {
  const setting = proxySetting(env, new URL(url));
  expect(setting && proxyAddress(setting.value).href).toBe(proxy);
});

const site = () => listen(createServer((_, response) => response.end('here')));
const read = async (env, url) => (await createFetch(env)(url)).text();

test("a direct request leaves V8's flags as they were, so that compiled code is still reused", async () => {
  const tag = cachedDataVersionTag();
  expect(await read({}, `http://127.0.0.1:${(await site()).port}`)).toBe('here');
  expect(cachedDataVersionTag()).toBe(tag);
});

test('a proxy needs no scheme', async () => {
  const { env, asked } = await proxyFor('inside.test', (await site()).port);
  expect(await read({ ALL_PROXY: env.HTTP_PROXY.replace('http://', '') }, 'http://inside.test')).toBe('here');
  expect(asked).toEqual(['inside.test:80']);
});

test('a SOCKS proxy gets the password, and the host by its name', async () => {
  const { port } = await site();
  const said = [];
  const socks = createSocketServer(async (socket) => {
    onTestFinished(() => void socket.destroy());
    // A choice of password login, its success, and a connection that is made.
    for (const answer of [
      [5, 2],
      [1, 0],
      [5, 0, 0, 1, 0, 0, 0, 0, 0, 0],
    ]) {
      said.push(String(await once(socket, 'data')));
      socket.write(Buffer.from(answer));
    }
    socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  await once(socks.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void socks.close());
  const env = { ALL_PROXY: `socks5h://me:p%40ss@127.0.0.1:${socks.address().port}` };
  expect(await read(env, 'http://inside.test')).toBe('here');
  expect(said.slice(1)).toEqual([expect.stringContaining('p@ss'), expect.stringContaining('inside.test')]);
});

test('a proxy that cannot be used fails only the requests that need it, and is named', async () => {
  const env = { HTTP_PROXY: 'socks4://127.0.0.1:9' };
  expect(await read(env, (await site()).origin)).toBe('here');
  const { cause } = await read(env, 'http://inside.test').catch((error) => error);
  expect(cause.message).toContain('HTTP_PROXY is not the address');
});
