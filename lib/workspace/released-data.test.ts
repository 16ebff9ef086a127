import { createHash } from 'node:crypto';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { exampleScript, packageRoot } from '../config/paths';
import { driveChat } from '../testing/chat';
import { startStandIn, toolUse } from '../testing/stand-in';
import { testProject, testWorkspace } from '../testing/workspace';

// Version 0.1.0 wrote these files: database schema 3, chat export 1 and saved-test YAML 1. They are never edited.
const released = (path) => join(packageRoot, 'lib/testing/released', path);
const [CHAT, BRANCH, RUN] = ['aa3c7eb75112b3be', 'd0ceecb72d1bc5e3', 'run_2fcfb11b0455a5e2a7'];
const STORED_TOKEN = 'k7Qw2Zx9Lm4Vb8Rt3Np6';
const exported = readFileSync(released('chat-export.json'), 'utf8');

const entriesOf = async (workspace, id) => (await driveChat(workspace, id).exportFile()).entries;

/** The project and its data, laid out as that version did. */
function releasedProject() {
  const project = testProject();
  const digest = createHash('sha256').update(project.dir).digest('hex').slice(0, 16);
  cpSync(released('data'), join(project.dataDir, 'projects', `project-${digest}`), { recursive: true });
  cpSync(released('project'), project.dir, { recursive: true });
  cpSync(exampleScript('todo'), project.path('todo.mjs'));
  return project;
}

async function openReleased() {
  const [project, api] = [releasedProject(), await startStandIn({})];
  onTestFinished(api.close);
  const workspace = testWorkspace(JSON.parse(project.read('mcp.json')).mcpServers, { project, env: api.env });
  await workspace.hub.connection('todo').listed();
  return { api, workspace, act: workspace.act };
}

test('chats of the released version open whole, and go on', async () => {
  const { api, workspace, act } = await openReleased();
  expect(await entriesOf(workspace, CHAT)).toEqual(JSON.parse(exported).entries);
  expect((await act('chat/family', { id: CHAT })).map(({ id }) => id)).toEqual([CHAT, BRANCH]);
  expect(JSON.stringify(await act('chat/list', { query: 'milk' }))).toContain(CHAT);

  // The second tool runs unasked only if "always allow" was kept.
  api.reply(
    [toolUse('mcp__todo__add_todo', { text: 'eggs' })],
    toolUse('mcp__todo__complete_todo', { id: 1 }),
    'Done.',
  );
  const chat = driveChat(workspace, CHAT);
  expect(await chat.say('Now eggs')).toMatchObject({ status: 'done' });
  expect(chat.outcomes()).toEqual(['ok', 'ok', 'ok', 'ok']);
  expect(JSON.stringify(api.requests[0].messages)).toMatch(/"image".*买牛奶.*It is \*\*done\*\*/);
  expect(api.refusals).toEqual([]);
});

test('runs, drafts, variables, keys and presets of the released version are kept', async () => {
  const { workspace, act } = await openReleased();
  expect((await act('explorer/notableRuns')).saved).toMatchObject([{ id: RUN, saved: { name: 'A long one' } }]);
  expect((await act('explorer/runText', { id: RUN })).outcome).toContain('long '.repeat(5200));
  const item = { kind: 'tool', server: 'todo', name: 'add_todo' };
  expect(await act('explorer/draft', { item })).toMatchObject({ value: { text: 'half typed' } });
  expect(JSON.stringify(workspace.config.specs())).toContain(STORED_TOKEN);
  expect(workspace.secrets.mask(`${STORED_TOKEN} h5Jd8Wq1Xc6Kz3Mv9Bf2`)).toMatch(/^••••\w{8} ••••\w{8}$/);
  expect((await act('models/settings')).providers).toContainEqual(
    expect.objectContaining({ name: 'Lab', baseUrl: 'https://lab.test/v1' }),
  );
  expect(await act('chat/presets')).toMatchObject([{ name: 'Terse', settings: { systemPrompt: 'Be brief.' } }]);
});

test('a chat export of the released version is imported whole', async () => {
  const workspace = testWorkspace();
  const { id } = await workspace.act('chat/import', { text: exported });
  expect(await entriesOf(workspace, id)).toEqual([
    ...JSON.parse(exported).entries,
    expect.objectContaining({ type: 'notice' }),
  ]);
});

test('a saved test of the released version passes, and can fail', async () => {
  const project = releasedProject();
  const run = () => project.run(['test', 'mcp-tests', '--config', 'mcp.json']);
  expect(await run()).toMatchObject({ code: 0 });
  project.write('todo.mjs', project.read('todo.mjs').replace('done:!1', 'done:!0'));
  expect(await run()).toMatchObject({ code: 1 });
});
