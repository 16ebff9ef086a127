import { expect, test } from 'vitest';
import { testChat } from '../../testing/chat';
import { quirky, quirkyHttp, settled } from '../../testing/quirky';
import { fetchList } from './fetch-list';

const codes = (connection) => connection.details().findings.map(({ code }) => code);
const each = (count) => ({ tools: count, resources: count, resourceTemplates: count, prompts: count });

test('many pages give everything, and many tools a finding', async () => {
  const { connection } = await settled(quirky({ pages: 100 }));
  await connection.listed();
  expect(connection.summary().counts).toEqual(each(200));
  expect(connection.summary().toolTokens).toBeGreaterThan(2000);
  expect(codes(connection)).toEqual(['too_many_tools']);
});

test('a cursor that repeats gives everything once, and a finding on each list', async () => {
  const { connection } = await settled(quirky({ pages: 3, loop: true }));
  await connection.listed();
  expect(connection.summary().counts).toEqual(each(6));
  expect(codes(connection)).toEqual(Array(4).fill('cursor_loop'));
});

test('an empty cursor ends a list only before 2026-07-28', async () => {
  const pages = async (_, params) => (params ? { tools: [{ name: 'b' }] } : { tools: [{ name: 'a' }], nextCursor: '' });
  expect((await fetchList('tools', false, pages)).items).toEqual([{ name: 'a' }]);
  expect((await fetchList('tools', true, pages)).items).toEqual([{ name: 'a' }, { name: 'b' }]);
});

test.each([false, true])('malformed tools and a missing list cost nothing else (modern: %s)', async (modern) => {
  const { url } = await quirkyHttp({ malformed: true, modern });
  const { connection } = await settled({ url });
  await connection.listed();
  expect(connection.details().findings).toMatchObject([
    ...(modern ? [] : [{ code: 'bad_server_info' }]),
    { code: 'malformed_item' },
    { code: 'bad_input_schema', tool: 'shapeless' },
    { code: 'bad_output_schema', tool: 'odd' },
    ...(modern ? [{ code: 'invalid_header_parameter', tool: 'headed' }] : []),
    { code: 'list_failed', summary: { en: expect.stringContaining('resources/templates/list') } },
  ]);
  const names = connection.catalogue.tools.map(({ name }) => name);
  expect([names.includes('shapeless'), names.includes('headed')]).toEqual([true, !modern]);
  expect(connection.summary().counts).toMatchObject({ resources: 1, prompts: 1 });
  const result = { content: [{ type: 'hologram' }], extra: true };
  expect(await connection.callTool('say', { result })).toMatchObject(result);
});

test('a tool that a call adds is there when the call returns, and the page is told', async () => {
  const { connection, store } = await settled(quirky());
  const { prompts } = connection.catalogue;
  const topics = [];
  store.changes.subscribe((topic) => topics.push(topic));
  await connection.callTool('grow');
  expect(connection.catalogue.tools.at(-1).name).toBe('added0');
  expect(connection.catalogue.prompts).toBe(prompts);
  expect(topics).toEqual(expect.arrayContaining(['servers', 'servers:catalogue']));
});

test('a server that announces a change whenever it is listed is usable, and not flooded', async () => {
  const { connection } = await settled(quirky({ restless: true }));
  const seen = (await connection.callTool('seen')).content[0].text.split('\n');
  expect(seen.filter((method) => method === 'tools/list').length).toBeLessThan(20);
});

test.each([
  [{ modern: true, ttlMs: 0 }, 2],
  [{ modern: true, ttlMs: 3_600_000 }, 1],
  [{}, 1],
])('with %j and no announcements, a message brings the listings of tools to %i', async (quirks, listings) => {
  const { url, requests } = await quirkyHttp(quirks);
  const { chat } = await testChat({ servers: { s: { url } }, replies: ['Hi'] });
  await chat.say('Hello');
  await expect.poll(() => requests.filter(({ body }) => body.includes('"tools/list"'))).toHaveLength(listings);
});
