import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { EXPORT_CLIENTS } from '../../contract/servers/config';
import { testConfig } from '../../testing/config';
import { testProject } from '../../testing/workspace';
import { readConfig } from '../reading/read-config';
import { applicationSettings } from './import-servers';

async function add(act, source, values = []) {
  const { servers, values: given } = await act('preview', source);
  return (await act('add', { servers, values: [...given, ...values], storeSecrets: true })).names;
}

test('another client’s config is found, previewed, and added in a form that Claude Code reads', async () => {
  const { project, act, saved, spec } = testConfig();
  const notes = {
    command: 'x',
    args: ['${workspaceFolder}/a', '${input:id}'],
    env: { API_KEY: 'k1', TOKEN: '<your token>' },
  };
  const file = project.write('.vscode/mcp.json', JSON.stringify({ servers: { notes } }));
  project.write('../home/.codex/config.toml', '[mcp_servers.docs]\nurl = "https://example.com/sse"');
  project.write('../home/.cursor/mcp.json', '{');
  expect(await act('found')).toMatchObject([
    { client: 'Cursor', problem: { en: expect.stringContaining('Line 1') } },
    { client: 'VS Code', file, servers: ['notes'] },
    { client: 'Codex', servers: ['docs'] },
  ]);
  expect(JSON.stringify(await act('preview', { found: file }))).not.toMatch(/\bk1\b/);
  expect(existsSync(project.configFile)).toBe(false);

  await add(act, { found: file }, [
    { name: 'INPUT_ID', value: '7' },
    { name: 'NOTES_TOKEN', value: 't' },
  ]);
  expect(saved().notes).toEqual({
    command: 'x',
    args: ['${CLAUDE_PROJECT_DIR:-.}/a', '${INPUT_ID}'],
    env: { API_KEY: '${NOTES_API_KEY}', TOKEN: '${NOTES_TOKEN}' },
  });
  expect(spec('notes').launch).toMatchObject({ args: [`${project.dir}/a`, '7'], env: { API_KEY: 'k1', TOKEN: 't' } });
  expect(await add(act, { found: file })).toEqual(['notes-2']);
  await expect(act('preview', { found: project.write('other.json', '{}') })).rejects.toThrow(/No server/);
});

test('a pasted path into the project holds wherever the project is', async () => {
  const { project, act, saved, spec } = testConfig();
  const args = [project.path('notes.mjs'), `--data=${project.dir}`, `${project.dir}-shared`];
  await add(act, { text: JSON.stringify({ command: 'node', args }) });
  expect(saved().notes.args).toEqual([
    `\${CLAUDE_PROJECT_DIR:-.}${sep}notes.mjs`,
    '--data=${CLAUDE_PROJECT_DIR:-.}',
    args[2],
  ]);
  expect(spec('notes').launch.args).toEqual(args);
});

test('a pasted command that names nothing is named after its folder', () => {
  const nameIn = (folder) => readConfig('node server.mjs', folder, { pasted: true }).servers[0].name;
  expect(['/code/warehouse-mcp', '/code/mcp-server'].map(nameIn)).toEqual(['warehouse', 'server']);
});

test('what was previewed is not added once its .env values have changed', async () => {
  const { project, act } = testConfig();
  const { servers } = await act('preview', { text: 'node $SCRIPT' });
  project.write('.env', 'SCRIPT=other.js');
  await expect(act('add', { servers, values: [], storeSecrets: true })).rejects.toThrow(/changed after/);
});

test('each platform has its own settings folder', () => {
  expect(applicationSettings({ APPDATA: 'C:\\Roaming' }, 'C:\\me', 'win32')).toBe('C:\\Roaming');
  expect(applicationSettings({}, '/me', 'darwin')).toMatch(/Library.Application Support$/);
  expect(applicationSettings({ XDG_CONFIG_HOME: '/x' }, '/me', 'linux')).toBe('/x');
});

test.each([
  [
    'filesystem',
    { folders: '.\n"/my notes"\n' },
    { args: ['-y', '@modelcontextprotocol/server-filesystem', '.', '/my notes'] },
  ],
  ['github', { token: 'typed-key' }, { env: { GITHUB_PERSONAL_ACCESS_TOKEN: 'typed-key' } }],
  ['sqlite', { file: 'a.db' }, { args: [expect.stringMatching(/examples.sqlite\.mjs$/), 'a.db'] }],
  [
    'bearer',
    { url: 'https://example.com/mcp', token: 'Bearer typed-key' },
    { headers: { Authorization: 'Bearer typed-key' } },
  ],
  [
    'key-in-url',
    { url: 'https://example.com/mcp', parameter: 'key', key: 'typed-key&' },
    { url: 'https://example.com/mcp?key=typed-key%26' },
  ],
  [
    'key-in-url',
    { url: 'https://example.com/mcp', parameter: 'ak', key: 'typed-key' },
    { url: 'https://example.com/mcp?ak=typed-key' },
  ],
])('the %s starter needs only its fields, and keeps its key out of the file', async (starter, fields, launch) => {
  const { project, act, spec } = testConfig();
  const [name] = await add(act, { starter, values: Object.entries(fields).map(([name, value]) => ({ name, value })) });
  expect(spec(name).launch).toMatchObject(launch);
  expect(project.read('.mcp.json')).not.toContain('typed-key');
});

test('an export is in each client’s form, with no secret and no untrusted server', async () => {
  const local = { command: 'node', args: ['a.js', '${MODE}'], env: { SKY_KEY: 'literal' }, startTimeout: 5 };
  const remote = { url: 'https://example.com/mcp', headers: { Authorization: 'Bearer ${T}' } };
  const { project, act, trustAll } = testConfig({ local, remote }, { env: { T: 'from-shell', MODE: 'fast' } });
  project.write('a.js', '');
  await trustAll();
  project.writeServers({ local, remote, unseen: { command: 'x' } });
  const exported = await Promise.all(EXPORT_CLIENTS.map((client) => act('export', { client })));
  for (const { text, notes } of exported) {
    expect(text).not.toMatch(/literal|from-shell|unseen|••••/);
    expect(notes.map(({ en }) => en).join()).toMatch(/(?:startTimeout|Codex).*unseen/);
    expect(readConfig(text, project.dir).problems).toEqual([]);
  }
  const [desktop, code, cursor, vscode] = exported.slice(0, 4).map(({ text }) => JSON.parse(text));
  expect(desktop.mcpServers.local).toEqual({
    command: 'node',
    args: [project.path('a.js'), 'fast'],
    env: { SKY_KEY: '${SKY_KEY}' },
  });
  expect(desktop.mcpServers.remote).toEqual({
    command: 'npx',
    args: ['-y', 'mcp-remote', remote.url, '--header', 'Authorization:${HEADER_AUTHORIZATION}'],
    env: { HEADER_AUTHORIZATION: 'Bearer ${T}' },
  });
  expect(code.mcpServers.remote).toEqual({ type: 'http', ...remote });
  expect(cursor.mcpServers.local.env).toEqual({ SKY_KEY: '${env:SKY_KEY}' });
  expect(vscode.servers.local).toMatchObject({ args: ['a.js', '${env:MODE}'], env: { SKY_KEY: '${input:SKY_KEY}' } });
  expect(vscode.inputs.map(({ id }) => id)).toEqual(['SKY_KEY', 'T']);
});

test('an export carries exclusions where it can, and says which tools will be offered where it cannot', async () => {
  const { act, trustAll } = testConfig({
    'my.files': { command: 'x', disabledTools: ['write_*'], includeTools: ['read', 'write_note'] },
    remote: { url: 'https://example.com/mcp', excludeTools: ['drop'] },
  });
  await trustAll();
  const notesOf = ({ notes }) => notes.map(({ en }) => en).join('\n');
  for (const client of ['Claude Desktop', 'Claude Code', 'Cursor', 'VS Code']) {
    const exported = await act('export', { client });
    expect(notesOf(exported)).toMatch(new RegExp(`my.files: ${client} will offer these tools.*: write_\\*`));
    expect(notesOf(exported)).toContain(`my.files: ${client} will offer all`);
    expect(notesOf(exported).includes(`remote: ${client} will offer`)).toBe(client !== 'Claude Desktop');
  }
  const desktop = JSON.parse((await act('export', { client: 'Claude Desktop' })).text);
  expect(desktop.mcpServers.remote.args.slice(-2)).toEqual(['--ignore-tool', 'drop']);
  expect(notesOf(await act('export', { client: 'Claude Code' }))).toContain('{"deny":["mcp__my_files__write_*"]}');
});

test('Codex and Gemini CLI get variables and exclusions in their own spelling', async () => {
  const url = 'https://example.com/mcp';
  const servers = {
    'my.files': {
      command: 'x',
      args: ['${MODE}', '--token', '${T}'],
      env: { SKY_KEY: '${SKY_KEY}', PLAIN: 'a' },
      disabledTools: ['drop', 'write_*'],
      includeTools: ['read', 'drop'],
      timeout: 2500,
    },
    remote: { url, headers: { Authorization: 'Bearer ${R}', 'X-Key': '${K}', 'X-Team': 'a' } },
    old: { type: 'sse', url },
  };
  const { project, act, trustAll } = testConfig(servers, { env: { MODE: 'fast' } });
  await trustAll();
  const [codex, gemini] = await Promise.all(['Codex', 'Gemini CLI'].map((client) => act('export', { client })));
  expect([codex.file, gemini.file]).toEqual(['.codex/config.toml', '.gemini/settings.json'].map(project.path));
  expect(parseToml(codex.text).mcp_servers).toEqual({
    my_files: {
      command: 'x',
      args: ['fast', '--token', '${T}'],
      cwd: project.dir,
      env_vars: ['SKY_KEY'],
      env: { PLAIN: 'a' },
      tool_timeout_sec: 2.5,
      disabled_tools: ['drop'],
      enabled_tools: ['read', 'drop'],
    },
    remote: { url, bearer_token_env_var: 'R', env_http_headers: { 'X-Key': 'K' }, http_headers: { 'X-Team': 'a' } },
    old: { command: 'npx', args: ['-y', 'mcp-remote', url], cwd: project.dir },
  });
  expect(codex.notes.map(({ en }) => en).join()).toMatch(
    /Set SKY_KEY, R, K .*Replace \$\{T\} .*here: write_\*\..*my_files/,
  );
  const { disabledTools: _, ...local } = servers['my.files'];
  expect(JSON.parse(gemini.text).mcpServers).toEqual({
    'my.files': { ...local, excludeTools: ['drop'] },
    remote: { httpUrl: url, headers: servers.remote.headers },
    old: servers.old,
  });
  expect(gemini.notes.map(({ en }) => en).join()).toMatch(/here: write_\*\./);
});

test('Claude Desktop is found where Windows keeps a packaged app, and Continue and Goose in their YAML', async () => {
  const project = testProject();
  const { act } = testConfig(undefined, { project, env: { LOCALAPPDATA: project.path('../local') } });
  const desktop = '../local/Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json';
  const file = project.write(desktop, '{"mcpServers": {"a": {"command": "x"}}}');
  project.write('.continue/mcpServers/b.yaml', 'mcpServers:\n  - name: b\n    command: x');
  const goose = process.platform === 'win32' ? 'AppData/Roaming/Block/goose/config' : '.config/goose';
  project.write(`../home/${goose}/config.yaml`, 'extensions:\n  c:\n    cmd: x');
  expect(await act('found')).toMatchObject([
    { client: 'Claude Desktop', file, servers: ['a'] },
    { client: 'Continue', servers: ['b'] },
    { client: 'Goose', servers: ['c'] },
  ]);
  expect((await act('export', { client: 'Claude Desktop' })).file).toBe(file);
});

test('an export keeps a dollar sign from Gemini CLI, and tells Codex of a variable that it needs in both ways', async () => {
  const env = { PRICE: 'in $USD', SKY_KEY: '${SKY_KEY}' };
  const servers = { s: { command: 'x', args: ['$filter', '--token', '${SKY_KEY}'], env } };
  const { act, trustAll } = testConfig(servers, { env: { SKY_KEY: 'pa$word-0123456789' } });
  await trustAll();
  const [codex, gemini] = await Promise.all(['Codex', 'Gemini CLI'].map((client) => act('export', { client })));
  expect(codex.notes.map(({ en }) => en).join()).toMatch(/Set SKY_KEY .*Replace \$\{SKY_KEY\} /);
  expect(JSON.parse(gemini.text).mcpServers.s).toMatchObject({
    args: ['${DOLLAR:-$}filter', '--token', '${SKY_KEY}'],
    env: { PRICE: 'in ${DOLLAR:-\\$}USD' },
  });
  expect(gemini.notes.map(({ en }) => en).join()).toContain('a $ in the value of SKY_KEY');
});
