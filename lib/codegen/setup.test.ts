import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { transformSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../config/paths';
import { scripted, testChat } from '../testing/chat';
import { checkProgram } from '../testing/programs';
import { fixtureServer, publishedServer } from '../testing/project';
import { plainTool } from '../testing/scripted-server';
import { startStandIn } from '../testing/stand-in';
import { testProject, testWorkspace } from '../testing/workspace';

test('the plain program does what its chat did and no more, from a copy of the project', async () => {
  await checkProgram('plain', { customTools: ['bare'] });
});

test('a program ends after its answer, although a server outlives its launcher', async () => {
  const project = testProject();
  const api = await startStandIn({ replies: ['Done.'] });
  onTestFinished(() => api.close());
  // It ignores the end of its input, and goes only with the project.
  project.write(
    'server.cjs',
    `setInterval(() => require('node:fs').existsSync(__filename) || process.exit(), 100);
    require('node:readline').createInterface(process.stdin).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      const started = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'stays', version: '1' } };
      const result = { initialize: started, 'tools/list': { tools: [{ name: 'wait', inputSchema: { type: 'object' } }] } }[method];
      const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
    });`,
  );
  project.write(
    'launcher.cjs',
    "require('node:child_process').spawn(process.execPath, ['server.cjs'], { stdio: 'inherit' });",
  );
  const { act, hub } = testWorkspace({ stays: { command: process.execPath, args: ['launcher.cjs'] } }, { project });
  await hub.settled();
  const { file, source } = await act('code/program', { flavour: 'plain' });
  expect(source).toContain('mcp__stays__wait');
  project.write(file, source);
  symlinkSync(join(packageRoot, 'node_modules'), project.path('node_modules'), 'junction');

  const options = { cwd: project.dir, env: { ...project.env, ...api.env }, timeout: 50_000 };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['node_modules/jiti/lib/jiti-cli.mjs', file, 'Hello'],
    options,
  );
  expect(stdout).toBe('Done.\n');
});

test('the Agent SDK is handed no server to start, reads no file that a request names, and loads no settings', async () => {
  const { source } = await testWorkspace().act('code/program', { flavour: 'agent-sdk' });
  expect(source).toMatch(/verbatimPrompts: true,.*persistSession: false,.*DISABLE_AUTO_MEMORY: "1"/s);
  expect(source).toMatch(/mcpServers: .*relay\(.*strictMcpConfig: true,\s+settingSources: \[\],.*"dontAsk"/s);
});

test('every flavour reads secrets from the environment, and a root follows the variable of its argument', async () => {
  const project = testProject();
  const shared = `${project.dir}-shared`;
  const env = { SERVICE_TOKEN: 'typed-into-the-file', CACHE: `${project.home}/.cache`, SHARED: shared };
  const files = { ...publishedServer('filesystem', '${NOTES}', '.'), env };
  const { act, hub } = testWorkspace({ files }, { project, env: { NOTES: project.home } });
  await hub.settled();
  for (const flavour of ['agent-sdk', 'plain', 'langchain', 'python']) {
    const { source, language } = await act('code/program', { flavour });
    if (language === 'typescript') transformSync(source, { loader: 'ts' });
    expect(source).toMatch(/SERVICE_TOKEN"?: env\("SERVICE_TOKEN"\)/);
    expect(source).not.toContain('typed-into-the-file');
    expect(source).toMatch(/roots"?: \[env\("NOTES"\), "\."\]/);
    expect(source).toMatch(/CACHE"?: (home|HOME) \+ "\/\.cache"/);
    expect(source).toContain(JSON.stringify(shared));
  }
});

test('a path into the project in the system prompt follows the program to a copy', async () => {
  const project = testProject();
  const { dir } = project;
  const { act } = testWorkspace({}, { project });
  const others = `, not ${dir}-old, ${dir}.bak, /mnt${dir} or \${HOME}.`;
  const systemPrompt = `Work in ${dir}. Edit \`${dir}/costs.xlsx\`${others}`;
  for (const flavour of ['agent-sdk', 'plain', 'langchain', 'python']) {
    const { source } = await act('code/program', { flavour, settings: { systemPrompt } });
    const folder = flavour === 'python' ? 'PROJECT' : 'project';
    expect(source).toContain(`"Work in " + ${folder} + ". Edit \`" + ${folder} + "/costs.xlsx\`${others}"`);
  }
});

test('what a program leaves out is named', async () => {
  const tools = [plainTool('quick'), plainTool('slow', { execution: { taskSupport: 'required' } })];
  const { entry } = await scripted({ tools, resources: { 'note://a': 'A' } });
  const { act, hub } = testWorkspace({ s: { ...entry, protocolVersion: '2025-11-25' }, off: entry });
  await hub.settled();
  const settings = {
    permissions: [{ server: 'off', permission: 'off' }],
    tokenBudget: 5000,
    toolSearch: 'true',
    pinnedResources: [{ server: 's', uri: 'note://a' }],
    stepping: { before: true, after: false, tools: [] },
  };
  const { notes } = await act('code/program', { flavour: 'plain', settings });
  const said = notes.map(({ en }) => en).join('\n');
  const named = [': off.', 's: protocolVersion', 'resources of s.', ': slow.', '5000', 'search', 'note://a'];
  for (const words of [...named, 'does not pause', 'keeps failing']) expect(said).toContain(words);
});

test('a program that gives the skill tool another name says so', async () => {
  const project = testProject();
  project.write('.claude/skills/release/SKILL.md', '---\nname: release\ndescription: Makes a release.\n---\nTag it.');
  const { act } = testWorkspace({}, { project });
  async function said(flavour, settings = {}) {
    const { notes } = await act('code/program', { flavour, settings });
    return notes.map(({ en }) => en).join('\n');
  }
  expect(await said('agent-sdk')).toContain('load_skill is named mcp__skills__load_skill');
  expect(await said('agent-sdk', { disabledSkills: ['release'] })).not.toContain('load_skill');
  expect(await said('plain')).not.toContain('load_skill');
});

test("a program does not take a gateway's key to Anthropic, and gives its model no key that the chat's did not get", async () => {
  const { api, workspace } = await testChat();
  const systemPrompt = `Use ${api.key} or ${workspace.secrets.maskOf(api.key)}.`;
  for (const flavour of ['agent-sdk', 'plain', 'langchain', 'python']) {
    const { source, variables, notes } = await workspace.act('code/program', { flavour, settings: { systemPrompt } });
    expect(variables).toEqual(['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL']);
    expect(source).toMatch(/missing = .*\["ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"\]/);
    expect(notes[0].en).toContain(api.env.ANTHROPIC_BASE_URL);
    expect(source).toContain('"Use ${ANTHROPIC_API_KEY} or ${ANTHROPIC_API_KEY}."');
  }
  const { source } = await testWorkspace().act('code/program', { flavour: 'plain' });
  expect(source).not.toContain('ANTHROPIC_BASE_URL');
});

test("a program asks for the provider's extra headers, and sends the key in the headers that the chat does", async () => {
  const { api, workspace } = await testChat();
  const program = () => workspace.act('code/program', { flavour: 'plain' });
  const before = await program();
  expect(before.source).toContain('X-Api-Key');
  expect(before.variables).not.toContain('ANTHROPIC_CUSTOM_HEADERS');

  const headers = [
    { name: 'anthropic-workspace-id', value: 'wrkspc_1' },
    { name: 'x-api-key', value: '' },
  ];
  const provider = { id: 'anthropic', name: 'Anthropic', format: 'anthropic', baseUrl: api.env.ANTHROPIC_BASE_URL };
  await workspace.act('models/saveProvider', { ...provider, apiKey: api.key, headers });
  const after = await program();
  expect(after.source).not.toContain('X-Api-Key');
  expect(after.variables).toContain('ANTHROPIC_CUSTOM_HEADERS');
  expect(after.source).toContain('your extra headers for Anthropic (anthropic-workspace-id)');
});

test("a variable from an envFile does not take the place of another server's, or of the model's key", async () => {
  const project = testProject();
  project.write('a.env', 'API_KEY=Zq8vN3kLw0pXy7Tt\nMODE=safe\nANTHROPIC_API_KEY=Rt6yU8iOp3aS5dFg7hJz');
  project.write('b.env', 'API_KEY=Hn4bV7cXs2dF9gJk\nMODE=safe');
  const server = fixtureServer('modern', '--dual');
  const servers = {
    a: { ...server, envFile: 'a.env' },
    b: { ...server, envFile: 'b.env', env: { COPY: '${API_KEY}' } },
  };
  const { act, hub } = testWorkspace(servers, { project });
  await hub.settled();
  const { source, variables, meanings } = await act('code/program', { flavour: 'plain' });
  expect(variables).toEqual(['ANTHROPIC_API_KEY', 'API_KEY', 'MODE', 'ANTHROPIC_API_KEY_2', 'API_KEY_2']);
  expect(source).toContain('{ API_KEY: env("API_KEY_2"), MODE: env("MODE"), COPY: env("API_KEY_2") }');
  expect(source).toMatch(/const secrets = .*"API_KEY_2"/);
  expect(meanings.API_KEY_2.en).toBe('API_KEY in the envFile of the server b');
});

test("a secret in the system prompt shares a server's variable only if it is the same secret", async () => {
  const env = { PASSWORD: 'Zq8vN3kLw0pXy7Tt', API_KEY: '${API_KEY}' };
  const { act, hub } = testWorkspace(
    { s: { ...fixtureServer('modern', '--dual'), env } },
    { env: { API_KEY: 'Hn4bV7cXs2dF9gJk1mQw' } },
  );
  await hub.settled();
  const systemPrompt = `Sign in with ${env.PASSWORD}. Quote api_key=Rt6yU8iOp3aS5dFg7hJz and ANTHROPIC_API_KEY=Lk9jH7gF5dS3aQ1wE2rT`;
  const { source, meanings, notes } = await act('code/program', { flavour: 'plain', settings: { systemPrompt } });
  expect(source).toContain(
    '"Sign in with ${S_PASSWORD}. Quote api_key=" + env("API_KEY_2") + " and ANTHROPIC_API_KEY=" + env("ANTHROPIC_API_KEY_2");',
  );
  expect(Object.entries(meanings).map(([name, { en }]) => `${name}: ${en}`)).toEqual([
    'S_PASSWORD: the secret in env (PASSWORD) of the server s',
    'API_KEY_2: the api_key in the system prompt',
    'ANTHROPIC_API_KEY_2: the ANTHROPIC_API_KEY in the system prompt',
  ]);
  expect(notes.map(({ en }) => en).join()).toContain('The system prompt holds a secret');
});
