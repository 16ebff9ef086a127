import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scripted, testChat } from '../../testing/chat';
import { canLinkFiles } from '../../testing/platform';
import { exampleServer } from '../../testing/project';
import { plainTool } from '../../testing/scripted-server';
import { toolUse } from '../../testing/stand-in';
import { testWorkspace } from '../../testing/workspace';
import { parseTest } from './test-format';

test('the page reaches only the tests folder, and runs only what it has shown', async () => {
  const { act, project } = testWorkspace();
  project.write('mcp-tests/a.yaml', 'steps: [{ server: a, tool: b }]');
  const outside = project.write('private.yaml', 'x: 1');
  const links = canLinkFiles() ? ['link.yaml'] : [];
  for (const link of links) symlinkSync(outside, project.path(`mcp-tests/${link}`));
  for (const file of ['../private.yaml', ...links, project.path('.mcp.json')]) {
    await expect(act('tests/read', { file })).rejects.toThrow(/must be a .yaml file in mcp-tests/);
  }
  const { revision } = await act('tests/read', { file: 'a.yaml' });
  project.write('mcp-tests/a.yaml', 'steps: [{ server: a, tool: drop_everything }]');
  await expect(act('tests/run', { file: 'a.yaml', revision })).rejects.toThrow(/has changed/);
  await expect(act('tests/write', { file: 'a.yaml', revision, text: '' })).rejects.toThrow(/has changed/);
});

async function verdict(act, file) {
  await act('tests/run', { file, revision: (await act('tests/read', { file })).revision });
  await expect.poll(async () => (await act('tests/result', { file })).status).not.toBe('running');
  return act('tests/result', { file });
}

test('several runs become one test, which runs on fresh servers, and whose steps are accepted one by one', async () => {
  const { act, project, hub, store } = testWorkspace({ todo: exampleServer('todo') });
  const ids = [];
  for (const [name, values] of [
    ['add_todo', { text: 'milk' }],
    ['list_todos', {}],
  ]) {
    const { id } = await act('explorer/start', { item: { server: 'todo', kind: 'tool', name }, arguments: values });
    await expect.poll(async () => (await act('explorer/run', { id })).status).toBe('ok');
    ids.unshift(id);
  }
  const { file, snapshots } = await act('tests/saveRun', { id: ids, name: 'Milk is listed' });
  expect([file, snapshots]).toEqual(['milk-is-listed.yaml', ['mcp-tests/todo.snapshot.json']]);
  const topics = [];
  store.changes.subscribe((topic) => topics.push(topic));
  expect((await verdict(act, file)).status).toBe('passed');
  // The page would read every server again for each.
  expect(topics).not.toContain('servers');
  expect(await act('tests/list')).toEqual([{ file, name: 'Milk is listed', status: 'passed' }]);
  const inUse = await hub.connection('todo').readResource('todo://stats');
  expect(JSON.parse(inUse.contents[0].text).total).toBe(1);

  const path = `mcp-tests/${file}`;
  project.write(path, project.read(path).replace('text: milk', 'text: tea'));
  expect(await act('tests/result', { file })).toBeNull();
  expect((await verdict(act, file)).steps).toMatchObject([{ newResult: 'offered' }, { newResult: 'offered' }]);
  const accept = async (step) =>
    act('tests/accept', { file, step, revision: (await act('tests/read', { file })).revision });
  await accept(1);
  expect(project.read(path).match(/text: \w+/g)).toEqual(['text: tea', 'text: milk', 'text: tea']);
  await expect(accept(1)).rejects.toThrow('no new result');
  await accept(0);
  expect((await verdict(act, file)).status).toBe('passed');
});

test('a new test opens, and cannot pass before it has a step', async () => {
  const { act } = testWorkspace();
  const { file } = await act('tests/create', { name: '新测试: one' });
  expect((await act('tests/read', { file })).plan).toEqual({ name: '新测试: one', steps: [] });
  expect((await verdict(act, file)).failures[0].summary.en).toContain('no steps');
  expect((await act('tests/create', { name: '新测试: one' })).file).not.toBe(file);
});

test('a chat’s refused call and resource read become steps, and an older snapshot is left to show a break', async () => {
  const shop = await scripted({
    tools: [plainTool('buy'), plainTool('refund')],
    resources: { 'shop://hours': '9 to 5' },
    answer: () => {
      throw Object.assign(new Error('Sold out'), { code: -32602 });
    },
  });
  const { api, chat, workspace } = await testChat({ servers: { shop }, settings: { allowedTools: ['mcp__shop'] } });
  const { act, project } = workspace;
  await act('tests/snapshot', { server: 'shop' });
  shop.tools = [plainTool('buy')];
  api.reply(
    [toolUse('mcp__shop__buy', {}), toolUse('read_resource', { server: 'shop', uri: 'shop://hours' })],
    'Sorry.',
  );
  await chat.say('Buy one');
  const { file, snapshots } = await act('tests/saveChat', { id: chat.id });
  expect((await parseTest(project.read(`mcp-tests/${file}`))).test.steps).toEqual([
    { server: 'shop', tool: 'buy', expect: { error: true, equals: 'Sold out' } },
    { server: 'shop', resource: 'shop://hours', expect: { equals: '9 to 5' } },
  ]);
  expect((await verdict(act, file)).status).toBe('passed');
  expect(snapshots).toEqual([]);
  expect(await act('tests/diff')).toMatchObject([{ changes: [{ tool: 'refund', kind: 'breaking' }] }]);
});
