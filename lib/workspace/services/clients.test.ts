import { expect, test } from 'vitest';
import { givenServer, UNEVEN } from '../../testing/given';
import { connectOtherClient } from '../../testing/other-client';
import { plugboardBin } from '../../testing/project';
import { testProject, testWorkspace } from '../../testing/workspace';

const plain = (name, rest) => ({ name, inputSchema: { type: 'object' }, ...rest });
const textOf = ({ parts }) => parts.map(({ text }) => text).join('\n');

async function given(lists) {
  const project = testProject();
  const workspace = testWorkspace({ s: givenServer(project, lists).entry }, { project });
  await workspace.hub.connection('s').listed();
  return workspace;
}

test('the table puts losses first, has a row for instructions, and admits to tools that it cannot judge', async () => {
  const forApp = plain('refresh', { _meta: { ui: { visibility: ['app'] } } });
  const tools = [plain('fine'), forApp, plain('a b'), plain('a_b')];
  const { act } = await given({ tools, instructions: 'x'.repeat(5000) });
  const [{ rows, isPartial }] = (await act('clients/table')).servers;
  expect(rows.map(({ tool, cells }) => [tool, ...cells.map(({ code }) => code)])).toEqual([
    ['a b', undefined, 'name_changed', 'name_collision'],
    ['a_b', 'name_collision', 'name_changed', undefined],
    ['refresh', 'app_only', 'app_only', 'app_only_shown'],
    [undefined, 'long_description', undefined, undefined],
    ['fine', undefined, undefined, undefined],
  ]);
  expect(isPartial).toBe(false);
  for (const odd of [plain('fine'), plain(undefined)]) {
    const other = await given({ tools: [plain('fine'), odd] });
    expect((await other.act('clients/table')).servers[0].isPartial).toBe(true);
  }
  expect(await act('clients/instructions', { server: 's', client: 'claude-code' })).toMatchObject({ fate: 'changed' });
  expect(await act('clients/tool', { server: 's', tool: 'gone' })).toBeNull();
});

test("Plugboard's own limit on a result is not put down to another client", async () => {
  const { act, store } = await given({
    tools: [plain('read', { _meta: { 'anthropic/maxResultSizeChars': 100_000 } })],
  });
  const text = '字'.repeat(60_000);
  const answer = { id: store.payloads.pack({ content: [{ type: 'text', text }] }).id };
  const by = (client) =>
    act('explorer/resultForModel', { server: 's', kind: 'tool', answer, call: { tool: 'read' }, client });
  expect((await by('plugboard')).keptTokens).toBeLessThan(60_000);
  const passed = await by('claude-code');
  expect([passed.keptTokens, textOf(passed) === text]).toEqual([undefined, true]);
  expect(passed.fates).toMatchObject({ 'claude-code': 'whole', codex: 'changed', 'gemini-cli': 'changed' });
});

test('a recorded result is judged by the recorded definition, of a server that the project does not have', async () => {
  const project = testProject();
  const { act } = testWorkspace({}, { project });
  const outputSchema = { type: 'object', required: ['total'] };
  const { command, args } = givenServer(project, { ...UNEVEN, tools: [plain('find-ids', { outputSchema })] }).entry;
  const tap = [plugboardBin, 'tap', '--name', 'far', '--data-dir', project.dataDir, '--', command, ...args];
  const client = await connectOtherClient({ command: process.execPath, args: tap });
  await client.listTools();
  await client.close();
  const [{ id: recording }] = await act('recordings/list');

  const { clients } = await act('clients/tool', { server: '', tool: 'find-ids', recording });
  expect(clients.codex.forModel.name).toBe('mcp__far__find_ids');
  const request = {
    server: 'far',
    kind: 'tool',
    answer: { value: UNEVEN.results['find-ids'] },
    call: { tool: 'find-ids' },
  };
  const { differences } = await act('explorer/resultForModel', { ...request, client: 'gemini-cli', recording });
  expect(differences).toMatchObject([{ code: 'output_mismatch', fate: 'lost' }]);
});

test('a client that a new chat no longer acts as loses its connections', async () => {
  const { act, hub } = await given(UNEVEN);
  const twins = ['codex', 'claude-code'].map((client) => hub.as(client).connection('s'));
  await Promise.all(twins.map((twin) => twin.listed()));
  expect((await act('clients/acting', { client: 'codex' })).servers).toMatchObject([{ lostCount: 0, changedCount: 1 }]);
  await act('clients/release', { kept: 'claude-code' });
  expect(twins.map(({ status }) => status === 'connected')).toEqual([false, true]);
});
