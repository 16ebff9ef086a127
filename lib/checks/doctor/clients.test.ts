import { expect, test } from 'vitest';
import { givenServer, UNEVEN } from '../../testing/given';
import { testProject } from '../../testing/workspace';

function checker(given, entry = {}) {
  const project = testProject();
  const config = project.writeServers({ s: { ...givenServer(project, given).entry, ...entry } });
  async function losses(...args) {
    const { code, stdout } = await project.run([...args, '--json', '--config', config]);
    const { doctor, findings = doctor?.findings ?? [] } = JSON.parse(stdout);
    const ofClients = findings.filter(({ client }) => client);
    return [
      code,
      ...ofClients.map(({ severity, client, code, tool = '' }) => `${severity} ${client} ${code} ${tool}`.trim()),
    ];
  }
  return { project, config, losses };
}

test('what a client loses is a warning, and an error once that client is named', async () => {
  const { losses } = checker(UNEVEN);
  expect(await losses('doctor')).toEqual([
    0,
    'warning claude-code property_name weather',
    'warning codex keywords_removed find-ids',
  ]);
  expect(await losses('doctor', '--client', 'codex,bare')).toEqual([
    1,
    'error codex keywords_removed find-ids',
    'warning claude-code property_name weather',
    'warning bare undeclared_capability',
  ]);
  expect(await losses('doctor', '--client', 'cursor')).toEqual([2]);
});

test('a list that a client refuses whole is one finding, and only a description that a client cuts is reported', async () => {
  const tool = (name, length, more) => ({
    name,
    description: 'd'.repeat(length),
    inputSchema: { type: 'object' },
    ...more,
  });
  const { losses } = checker({ tools: [tool('fits', 4096), tool('long', 4097), tool('odd', 9, { title: null })] });
  expect((await losses('doctor')).slice(1)).toEqual([
    'warning claude-code long_description long',
    'warning gemini-cli list_refused',
  ]);
});

test('a server that speaks only the new protocol fails for a client that speaks only the old', async () => {
  const { losses } = checker({ tools: [], modern: 'only' });
  expect(await losses('doctor', '--client', 'claude-code,gemini-cli')).toEqual([1, 'error gemini-cli client_refused']);
});

test("check adds what clients lose of its tests' results", async () => {
  const { project, losses } = checker({ ...UNEVEN, tools: UNEVEN.tools.slice(1) });
  const steps = ['find-ids', 'find-ids', 'count'].map((tool) => ({ server: 's', tool }));
  project.write('mcp-tests/t.yaml', JSON.stringify({ name: 'All', steps }));
  expect(await losses('check')).toEqual([
    0,
    'warning codex keywords_removed find-ids',
    'warning claude-code text_dropped find-ids',
    'warning codex text_dropped find-ids',
    'warning gemini-cli text_not_an_object count',
  ]);
  expect(await losses('check', '--client', 'gemini-cli')).toEqual(
    expect.arrayContaining([1, 'error gemini-cli text_not_an_object count', 'warning codex text_dropped find-ids']),
  );
});

test('the pages that a client does not read are one finding, and their tools cannot be called as that client', async () => {
  const tools = ['a', 'b', 'c'].map((name) => ({ name, inputSchema: { type: 'object' } }));
  const { project, config, losses } = checker({ tools, pageSize: 1 });
  expect(await losses('doctor')).toEqual([0, 'warning gemini-cli later_page']);
  const { stderr } = await project.run(['call', 's', 'b', '--as', 'gemini-cli', '--config', config]);
  expect(stderr).toContain('leaves out 2 tools');
});

test('a dropped text fails a check only if the model then lacks what a test expects', async () => {
  const tools = [{ name: 'save', description: 'Saves a note.', inputSchema: { type: 'object' } }];
  const results = { save: { content: [{ type: 'text', text: 'Saved 7' }], structuredContent: { id: 7 } } };
  const { project, losses } = checker({ tools, results });
  function expecting(...texts) {
    const steps = texts.map((contains) => ({ server: 's', tool: 'save', expect: { contains } }));
    project.write('mcp-tests/t.yaml', JSON.stringify({ name: 'Save', steps }));
    return losses('check', '--client', 'codex');
  }
  expect(await expecting('7')).toEqual([0, 'warning claude-code text_dropped save', 'warning codex text_dropped save']);
  expect(await expecting('7', 'Saved')).toEqual(expect.arrayContaining([1, 'error codex text_dropped save']));
});

test('a reply that Plugboard repairs is judged as it was sent', async () => {
  const tools = [{ name: 'a', description: 'Gives one.', inputSchema: { type: 'object' } }];
  const results = { a: { content: [{ type: 'text', text: 'One' }], _meta: null } };
  const { project, config, losses } = checker({ tools, results });
  project.write('mcp-tests/t.yaml', JSON.stringify({ name: 'A', steps: [{ server: 's', tool: 'a' }] }));
  expect(await losses('check', '--client', 'gemini-cli')).toEqual([
    1,
    'warning gemini-cli wider_roots',
    'warning claude-code reply_refused a',
    'error gemini-cli reply_ignored a',
  ]);
  const call = (...args) => project.run(['call', 's', 'a', '--config', config, ...args]);
  expect(await call('--as', 'gemini-cli')).toMatchObject({ code: 1, stdout: expect.stringContaining('timed out') });
  expect(await call()).toMatchObject({ code: 0, stderr: expect.stringContaining('"_meta" of its result is null') });
});

test('the doctor names what a named client ignores of an entry', async () => {
  const { losses } = checker({ tools: [] }, { cwd: '..', env: { PYTHONPATH: 'src' } });
  expect(await losses('doctor', '--client', 'claude-code,gemini-cli')).toEqual(
    expect.arrayContaining([0, 'warning claude-code cwd_ignored', 'warning gemini-cli env_ignored']),
  );
});
