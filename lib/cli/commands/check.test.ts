import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scripted } from '../../testing/chat';
import { givenServer } from '../../testing/given';
import { plainTool } from '../../testing/scripted-server';
import { testProject } from '../../testing/workspace';

const KEY = 'sk-ant-api03-Zq8vN2xLr5TmW7yKp4HsB9dFc3GjA6eU';
const closeIssue = (description, parameter) =>
  plainTool('close_issue', {
    description,
    inputSchema: { type: 'object', properties: { [parameter]: { type: 'string' } }, required: [parameter] },
  });

async function tracker() {
  const server = await scripted({
    tools: [plainTool('list_issues', { description: `Uses ${KEY}` }), closeIssue('Closes an issue', 'id')],
  });
  const project = testProject();
  project.writeServers({ 'acme/tracker': server.entry });
  const run = (...args) => project.run([...args, '--config', project.configFile]);
  return { server, project, run, json: async (...args) => JSON.parse((await run(...args, '--json')).stdout) };
}
const FILE = 'mcp-tests/acme%2Ftracker.snapshot.json';

test('check passes a rewording, and fails a removed tool and a renamed parameter until a snapshot accepts them', async () => {
  const { server, project, run, json } = await tracker();
  project.write('mcp-tests/a.yaml', 'steps: [{ server: acme/tracker, tool: close_issue, arguments: { id: a } }]');
  expect(await run('diff')).toMatchObject({ code: 1, stderr: expect.stringContaining('no snapshot') });
  expect((await json('snapshot')).files).toEqual([FILE]);
  expect(project.read(FILE)).toMatch(/"name": "close_issue"[\s\S]*"description": "Uses <secret>"/);

  server.tools = [closeIssue('Shuts an issue', 'id'), server.tools[0]];
  expect(await run('check')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/1 wording[\s\S]*1 of 1 test passed/),
  });
  expect((await run('diff', '--fail-on', 'any')).code).toBe(1);

  server.tools = [closeIssue('Closes an issue', 'issue_id')];
  const failed = await run('check', '--json', '--junit', 'report.xml');
  expect(failed.code).toBe(1);
  const { doctor, diff, test: tests } = JSON.parse(failed.stdout);
  expect([Array.isArray(doctor.findings), tests.passed]).toEqual([true, 1]);
  expect(diff.changes.map(({ tool, kind, code }) => `${tool} ${kind} ${code}`)).toEqual([
    'close_issue breaking input_required_field_added',
    'close_issue breaking input_field_removed',
    'list_issues breaking tool_removed',
  ]);
  expect(project.read('report.xml')).toMatch(/name="diff" tests="1" failures="1"[\s\S]*The tool was removed/);

  expect((await run('snapshot')).stdout).toMatch(/accepts these changes[\s\S]*list_issues: The tool was removed/);
  expect((await run('diff')).code).toBe(0);
});

test('a snapshot that cannot be compared fails, and one of a server that is down is not written', async () => {
  const { server, project, run, json } = await tracker();
  await run('snapshot');
  const saved = project.read(FILE);
  project.write(FILE, `\uFEFF${saved.replaceAll('\n', '\r\n')}`);
  project.write('mcp-tests/gone.snapshot.json', saved);
  expect((await json('diff')).changes).toMatchObject([{ server: 'gone', kind: 'breaking', code: 'server_removed' }]);
  rmSync(project.path('mcp-tests/gone.snapshot.json'));
  project.write(FILE, Buffer.from(`\uFEFF${saved}`, 'utf16le'));
  expect((await json('diff')).changes).toEqual([]);
  project.write(FILE, Buffer.from(saved.replace('"tools"', '"é": 0, "tools"'), 'latin1'));
  expect((await json('diff')).changes).toMatchObject([{ message: expect.stringContaining('UTF-8') }]);

  project.write(FILE, saved.replace('"tools": [', '<<<<<<< HEAD\n"tools": ['));
  expect((await json('diff')).changes).toMatchObject([
    { code: 'snapshot_unreadable', message: expect.stringMatching(/line 7/i) },
  ]);

  project.write(FILE, saved);
  server.tools = undefined;
  expect((await json('diff')).changes).toMatchObject([{ kind: 'breaking', code: 'server_unavailable' }]);
  expect(await run('diff')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^not compared: acme\/tracker: .*\n1 snapshot could not be compared\n$/s),
  });
  expect((await run('snapshot')).code).toBe(1);
  expect(project.read(FILE)).toBe(saved);
});

test('test looks in mcp-tests, and says how a named config serves custom tools', async () => {
  const project = testProject();
  project.writeServers({});
  project.write('maths.tools.ts', '');
  project.write('mcp-tests/a.yaml', 'steps: [{ server: maths, tool: add }]');
  expect(await project.run(['test', '--config', project.configFile])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('"maths": { "command": "plugboard", "args": ["tools", "maths.tools.ts"] }'),
  });
});

test('check tells one cause once, and only counts the notes and the steps that pass', async () => {
  const { project, run } = await tracker();
  const closing = (id) => `  - { server: acme/tracker, tool: close_issue, arguments: { id: "${id}" } }\n`;
  const listing = '  - { server: acme/tracker, tool: list_issues }\n';
  project.write('mcp-tests/a.yaml', `steps:\n${listing}${closing('${env:ISSUE}').repeat(3)}`);
  project.write('mcp-tests/b.yaml', `steps:\n${closing('${env:ISSUE}')}`);
  const { stdout } = await run('check');
  expect(stdout.match(/ISSUE is not set/g)).toHaveLength(1);
  expect(stdout).toContain('✗ acme/tracker close_issue, and 2 later steps');
  expect(stdout).toMatch(/1 server checked: 0 errors, .*\n.*"plugboard doctor" also lists/);
  expect(stdout).not.toMatch(/info:|✓ acme/);
});

test('check warns of what a tool writes to stdout in a test, which the doctor cannot see', async () => {
  const project = testProject();
  const { entry } = givenServer(project, { tools: [plainTool('lend')], logged: 'Lending a book' });
  const run = (...args) => project.run([...args, '--config', project.writeServers({ s: entry })]);
  project.write('mcp-tests/a.yaml', 'steps: [{ server: s, tool: lend }, { server: s, tool: lend }]');
  expect((await run('doctor')).stdout).not.toContain('stdout');
  expect((await run('check')).stdout.match(/warning: s\n.*to stdout: Lending a book/g)).toHaveLength(1);
});
