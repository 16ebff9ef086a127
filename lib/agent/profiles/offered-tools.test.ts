import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { scripted, testChat } from '../../testing/chat';
import { givenServer, UNEVEN } from '../../testing/given';
import { plainTool, said } from '../../testing/scripted-server';
import { toolUse } from '../../testing/stand-in';
import { testProject } from '../../testing/workspace';

async function actingChat(actAs, { entry = {}, ...script } = {}) {
  const project = testProject();
  project.write('work/notes.txt', '');
  const server = givenServer(project, UNEVEN);
  const settings = { actAs, allowedTools: ['mcp__s__*'] };
  const started = await testChat({ project, servers: { s: { ...server.entry, ...entry } }, settings, ...script });
  const twin = () => started.workspace.hub.as(actAs).connection('s');
  await twin().listed();
  return { ...started, project, server, twin };
}

test("a chat that acts as a client gives its model that client's tools and results, and other chats are as before", async () => {
  const { chat, newChat, api, toolNames, lastTurn, server } = await actingChat('claude-code', {
    replies: [[toolUse('mcp__s__find-ids'), toolUse('mcp__s__weather')], 'Done', 'Hello'],
  });
  await chat.say('Go');
  expect(toolNames()).toEqual(['mcp__s__find-ids', 'mcp__s__count']);
  expect(lastTurn()[0].content).toEqual([{ type: 'text', text: '{"ids":[1,2]}' }]);
  expect(chat.outcomes().sort()).toEqual(['not_run', 'ok']);
  expect(chat.events('result').flatMap(({ findings = [] }) => findings.map(({ code }) => code))).toEqual([
    'text_dropped',
  ]);
  expect((await chat.act('tools')).servers[0].tools[0]).toMatchObject({
    visibility: 'lost',
    why: { en: expect.stringContaining('城市') },
  });

  await (await newChat()).say('Hi');
  expect(api.requests.at(-1).tools).toHaveLength(3);
  const declared = server
    .received()
    .flatMap(({ method, params }) => (method === 'initialize' ? params.capabilities : []));
  expect(declared.map((capabilities) => 'sampling' in capabilities)).toEqual([true, false]);
});

test('the model is told of a failure where the client would tell it, and the card keeps the real result', async () => {
  const { chat, lastTurn, toolNames } = await actingChat('gemini-cli', { replies: [toolUse('mcp_s_count'), 'Done'] });
  await chat.say('Go');
  expect(toolNames()).toEqual(['mcp_s_weather', 'mcp_s_find-ids', 'mcp_s_count']);
  expect(lastTurn()[0]).toMatchObject({ is_error: true, content: [{ text: expect.stringContaining('tool error') }] });
  expect(chat.outcomes()).toEqual(['ok']);
});

test('a server gets the wider root only while the person agrees, and only as it was then', async () => {
  const { chat, workspace, project, server, twin } = await actingChat('claude-code', { entry: { roots: ['work'] } });
  const [narrow, wide] = [project.path('work'), project.dir].map((folder) => [pathToFileURL(folder).href]);
  async function offered() {
    await twin().listed();
    await twin().ping();
    return server
      .received()
      .findLast(({ id }) => id === 'roots')
      .result.roots.map(({ uri }) => uri);
  }
  const agree = (agreed) => chat.act('widenRoots', { client: 'claude-code', server: 's', agreed });

  expect(await offered()).toEqual(narrow);
  const asked = { project: project.dir, own: [project.path('work')], agreed: false };
  expect((await chat.act('tools')).servers[0].widerRoots).toEqual(asked);
  await agree(true);
  expect(await offered()).toEqual(wide);
  await agree(false);
  expect(await offered()).toEqual(narrow);
  await agree(true);
  await offered();
  workspace.hub.sync(workspace.config.specs().map((spec) => ({ ...spec, callTimeoutMs: 5000 })));
  expect(await offered()).toEqual(narrow);
});

test("a client's connection restarts and stops with the server, and ends when no chat acts as it", async () => {
  const { chat, workspace, twin } = await actingChat('codex');
  const [first, second] = [workspace.hub.connection('s'), twin()];
  first.restart();
  expect(second.status).toBe('connecting');
  await first.stop();
  expect(second.status).toBe(first.status);
  first.restart();
  await second.listed();
  expect(second.status).toBe('connected');
  await chat.act('configure', { settings: { actAs: null } });
  expect([second.status === 'connected', first.status === 'disabled']).toEqual([false, false]);
});

test("tools of two servers that a client would give one name do not take each other's place", async () => {
  const project = testProject();
  const having = (name) => givenServer(project, { tools: [{ name, inputSchema: { type: 'object' } }] }, `${name}.json`);
  const servers = { a: having('b_c'), a_b: having('c') };
  const { chat, toolNames, workspace } = await testChat({
    project,
    servers,
    settings: { actAs: 'gemini-cli' },
    replies: ['Hi'],
  });
  await Promise.all(
    workspace.hub
      .as('gemini-cli')
      .connections()
      .map((connection) => connection.listed()),
  );
  await chat.say('Hi');
  expect(toolNames()).toEqual(['mcp__a__b_c', 'mcp__a_b__c']);
});

test('a client that cuts a long result leaves no piece of a secret to read', async () => {
  const key = 'q8Zr3Lx7Vn2Kd9Wt5Hb4Mc6Yp1Gs0Jf'.repeat(4);
  const server = await scripted({ tools: [plainTool('dump')] });
  server.answer = () => said(`${key} `.repeat(2000));
  const { chat, lastTurn } = await testChat({
    servers: { s: { ...server.entry, headers: { 'X-Api-Key': key } } },
    settings: { actAs: 'gemini-cli', allowedTools: ['mcp__s'] },
    replies: [toolUse('mcp_s_dump'), 'Done'],
  });
  await chat.say('Go');
  expect(chat.outcomes()).toEqual(['ok']);
  expect(JSON.stringify(lastTurn())).not.toContain(key.slice(0, 8));
});
