/** Runs a program from Get code as a colleague would: in a copy of the project, with the original gone. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { resultForModel, wellFormedJson } from '../agent/content/model-content';
import { toolName } from '../agent/tools/names';
import { packageRoot } from '../config/paths';
import { configView } from '../config/project-config';
import { withAgent } from '../workspace/agent-workspace';
import { pageActions } from '../workspace/page-actions';
import { openWorkspace } from '../workspace/workspace';
import { startEverything } from './http-servers';
import { createProject, fixtureServer, publishedServer } from './project';
import { plainTool, said, startScriptedServer } from './scripted-server';
import { httpError, startStandIn, toolUse } from './stand-in';

const SYSTEM_PROMPT = 'Say `${process.exit(7)}`, {exit(7)} and */ "quotes" """\n\\ 你好';
/** The Agent SDK could take this for a command with a file. */
const REQUEST = '/cost of @servers/local.env with from-the-environment';
const DATABASE = 'postgres://me:w7Kq2Zx9Lm4T@db/main';
const LONG_DESCRIPTION = `${'Is it raining? '.repeat(400)}Ask.`;
/** What `slice` leaves of an emoji. The API refuses it. */
const HALF = '🚀'.slice(0, 1);
const LONG_NAME = `look_up_${'a_very_long_name_'.repeat(6)}`;
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGNgAAIAAAUAAXpeqz8AAAAASUVORK5CYII=';

const DRAFT_7 = 'http://json-schema.org/draft-07/schema#';
const NO_FIELDS = { type: 'object', properties: {} };
const REPEATING_RESULT = {
  content: [
    { type: 'text', text: '{ "b": 2, "a": 1 }' },
    { type: 'text', text: `Whole 🚀, spelt \\ud83d and cut ${HALF}` },
    { type: 'resource_link', uri: 'memo://a', name: 'A' },
    { type: 'resource', resource: { uri: 'memo://b', mimeType: 'text/plain', text: 'B' } },
    { type: 'resource', resource: { uri: 'memo://c', blob: Buffer.from('字 in bytes').toString('base64') } },
    { type: 'resource', resource: { uri: 'memo://d', mimeType: 'image/png', blob: PIXEL } },
  ],
  structuredContent: { result: { a: 1, b: 2 } },
};

const LOCAL_SERVER = `import { createInterface } from 'node:readline';
const about = 'Signed in with ' + process.env.SERVICE_TOKEN + ' at ' + process.env.DATABASE.slice(0, -3) + ', ' + process.env.GREETING;
process.stdout.write('A bannière, which is neither MCP nor UTF-8\\n', 'latin1');
console.error(about);
process.on('exit', () => process.stderr.write('Signed out of ' + process.env.SERVICE_TOKEN));
process.on('SIGTERM', () => process.exit());
const answers = {
  initialize: () => ({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'local', version: '1' }, instructions: about }),
  'tools/list': () => ({ tools: [{ name: 'whereabouts', description: about, inputSchema: { type: 'object', description: about } }] }),
  'tools/call': () => ({ content: [{ type: 'text', text: JSON.stringify({ cwd: process.cwd(), args: process.argv.slice(1), env: process.env }) }] }),
};
createInterface(process.stdin).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  // The call outlasts the entry's timeout, but is never silent for that long.
  for (let progress = 1; method === 'tools/call' && progress <= 22; progress++) {
    await new Promise((resolve) => setTimeout(resolve, 100));
    const progressToken = params._meta?.progressToken;
    if (progressToken !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', method: 'notifications/progress', params: { progressToken, progress } }));
  }
  const outcome = answers[method] ? { result: answers[method]() } : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
});`;

/** Runs a command in a terminal, types its first three arguments at three questions, and waits for the end. */
const IN_TERMINAL = `import os, pty, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execvp(sys.argv[4], sys.argv[4:])
for keys in sys.argv[1:4]:
    shown = b""
    while b"[y/N]" not in shown:
        shown += os.read(terminal, 4096)
    os.write(terminal, keys.encode())
sys.exit(os.waitpid(pid, 0)[1] == 0)`;

const CUSTOM_HANDLER = `async () => ({ content: [{ type: 'text', text: 'Custom tools in ' + process.cwd() + ' see ' + Object.keys(process.env) }] })`;
/** The three ways to write a file of custom tools. Only the first runs without the Agent SDK. */
const CUSTOM_TOOLS = {
  bare: `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
export const server: McpServer = new McpServer({ name: 'bare', version: '1' });
server.registerTool('here', {}, ${CUSTOM_HANDLER});
setInterval(() => {}, 1000);`,
  loose: `import { tool } from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';
export const here = tool('here', 'Says where.', { why: z.string().optional() }, ${CUSTOM_HANDLER});`,
  whole: `import { createSdkMcpServer, tool } from '@anthropic-ai/claude-agent-sdk';
export default createSdkMcpServer({ name: 'whole', tools: [tool('here', 'Says where.', {}, ${CUSTOM_HANDLER})] });`,
};

const skill = (name) => `---\nname: ${name}\ndescription: Use for ${name}.\n---\nSteps of ${name}.`;

function writeProject(project, customTools, remote) {
  project.write('servers/local.mjs', LOCAL_SERVER);
  project.write('servers/local.env', 'READ_ONLY=yes');
  project.write('notes/today.txt', '');
  project.write('.claude/skills/release/skill.md', Buffer.from(`\uFEFF${skill('release')}`, 'utf16le'));
  project.write('.claude/skills/release/logo.png', Buffer.from(PIXEL, 'base64'));
  project.write('.claude/skills/release/notes.gz', gzipSync('Notes'));
  project.write('.claude/skills/release/checklist.md', 'Tag it.');
  project.write('.claude/skills/unwanted/SKILL.md', skill('unwanted'));
  project.write('../home/.claude/skills/personal/SKILL.md', skill('personal'));
  for (const name of customTools) project.write(`${name}.tools.ts`, CUSTOM_TOOLS[name]);
  return project.writeServers({
    local: {
      command: process.execPath,
      args: [project.path('servers/local.mjs'), '--out=${workspaceFolder}/out'],
      cwd: 'servers',
      timeout: 2000,
      envFile: 'servers/local.env',
      env: {
        SERVICE_TOKEN: 'typed-into-the-file',
        DATABASE: '${DATABASE}',
        GREETING: 'to ${WHO:-the "world"}!',
        HEADERS: '{"Authorization": "Bearer inside-json"}',
      },
    },
    files: publishedServer('filesystem', project.path('notes')),
    modern: fixtureServer('modern', '--dual'),
    broken: { command: 'no-such-program' },
    ...remote,
  });
}

async function getCode({ dir: projectDir, dataDir }, env, configFile, request) {
  const workspace = withAgent(openWorkspace({ projectDir, dataDir, configFile, env, origin: 'http://127.0.0.1:4747' }));
  const act = (path, body) => pageActions(workspace)(...path.split('/'), body, new AbortController().signal);
  try {
    await act('config/trust', { fingerprints: configView(workspace.config).untrusted.map((each) => each.fingerprint) });
    // One at a time, because jiti gives a half-loaded module to the second of two imports that overlap.
    const specs = workspace.config.specs();
    for (const [index, { name }] of specs.entries()) {
      workspace.hub.sync(specs.slice(0, index + 1));
      await workspace.hub.connection(name).listed();
    }
    return await act('code/program', request);
  } finally {
    await workspace.close();
  }
}

/** Only the packages that the program names can be imported. */
/** Stands in for the program's install command, which must ask for the versions that it is run with here. */
function linkPackages(folder, { packages, install }, modules) {
  for (const name of packages) {
    const found = modules.map((each) => join(each, name)).find(existsSync);
    if (!found) continue;
    const { version } = JSON.parse(readFileSync(join(found, 'package.json'), 'utf8'));
    const [major, minor] = version.split('.').map(Number);
    const asked = install.match(new RegExp(`"${name}@\\^${major}\\.(\\d+)`));
    assert.ok(asked && Number(asked[1]) <= minor, `${install} does not ask for ${name} ${version}`);
    mkdirSync(dirname(join(folder, 'node_modules', name)), { recursive: true });
    symlinkSync(found, join(folder, 'node_modules', name), 'junction');
  }
}

/** The strict stand-in, which makes the calls that `script` chooses from the tools on offer. */
async function startStrictApi(script) {
  const calls = ({ tools }) => script(tools).map(([name, input]) => toolUse(name, input));
  const cutOff = { content: toolUse('mcp__web__fails', '{"count": 1'), stopReason: 'max_tokens' };
  const api = await startStandIn({ replies: [calls, 'Done with from-the-environment.', cutOff] });
  return { ...api, lastRequest: () => api.requests.at(-1), lastHeaders: () => api.received.at(-1).headers };
}

/**
 * Throws unless the program of this flavour does all that its chat did, and no more. `modules` are further node_modules
 * folders, `customTools` the keys of `CUSTOM_TOOLS` to use, and `python` an interpreter that has the packages.
 */
export async function checkProgram(flavour, options) {
  const { modules = [], customTools = Object.keys(CUSTOM_TOOLS), python, startApi = startStrictApi } = options;
  const isPython = flavour === 'python';
  const project = createProject();
  const copy = join(project.dir, '../a colleague/副本');
  const weather = { type: 'object', properties: { 城市: { type: 'string' } }, required: ['城市'] };
  const image = { type: 'image', mimeType: 'image/png', data: PIXEL };
  const skillTool = flavour === 'agent-sdk' ? 'mcp__skills__load_skill' : 'load_skill';
  const imported = isPython ? [] : customTools;
  const calls = {
    local: ['mcp__local__whereabouts'],
    folders: ['mcp__files__list_allowed_directories'],
    roots: ['mcp__sse__get-roots-list'],
    image: [toolName('web', 'a.b')],
    modern: ['mcp__modern__echo', { message: 'new' }],
    untyped: ['mcp__web__untyped'],
    asks: ['mcp__web__asks'],
    fails: ['mcp__web__fails', { count: 'left to the server' }],
    repeats: ['mcp__web__repeats'],
    refuses: ['mcp__web__refuses'],
    skill: [skillTool, { name: 'release' }],
    skillFile: [skillTool, { name: 'release', file: 'checklist.md' }],
    skillImage: [skillTool, { name: 'release', file: 'logo.png' }],
    skillArchive: [skillTool, { name: 'release', file: 'notes.gz' }],
    beyondSkill: [skillTool, { name: 'release', file: '../../../servers/local.env' }],
    ...Object.fromEntries(imported.map((name) => [name, [`mcp__${name}__here`]])),
  };
  function script(tools) {
    const { name, input_schema } = tools.find((tool) => tool.name === toolName('web', LONG_NAME));
    return [...Object.values(calls), [name, { [input_schema.required[0]]: '杭州' }]];
  }
  let [running, overlaps] = [0, false];
  const [web, sse, api] = await Promise.all([
    startScriptedServer({
      instructions: `Ask for the weather first. ${HALF}`,
      tools: [
        plainTool(LONG_NAME, { inputSchema: weather, outputSchema: { type: 'object', required: ['fahrenheit'] } }),
        { name: 'untyped' },
        plainTool('fails', {
          description: HALF,
          inputSchema: { type: 'object', properties: { count: { type: 'number', description: HALF } } },
        }),
        plainTool('repeats', { description: LONG_DESCRIPTION, inputSchema: { $schema: DRAFT_7, ...NO_FIELDS } }),
        plainTool('slow', { execution: { taskSupport: 'required' } }),
        ...['a.b', 'a_b', 'asks', 'refuses'].map((name) => plainTool(name)),
      ],
      async answer({ name }) {
        overlaps ||= ++running > 1;
        await pause(20);
        running--;
        if (name === 'refuses') throw new Error(`Not with from-the-environment. ${HALF}`);
        if (name === LONG_NAME) return said('It is mild.', { structuredContent: { celsius: 21 } });
        if (name === 'repeats') return REPEATING_RESULT;
        return name === 'fails' ? said('No luck.', { isError: true }) : { content: [image] };
      },
    }),
    startEverything('sse'),
    startApi(script),
  ]);
  try {
    const configFile = writeProject(project, customTools, { web: web.entry, sse: { ...sse.entry, roots: ['notes'] } });
    const allowed = [
      ['local', 'whereabouts'],
      ['files', 'list_allowed_directories'],
      ['sse', 'get-roots-list'],
      ['modern', 'echo'],
      ...[LONG_NAME, 'a.b', 'fails', 'repeats', 'refuses', 'untyped'].map((name) => ['web', name]),
      ...customTools.map((name) => [name, 'here']),
    ];
    const permissions = [
      ...['files', 'sse', 'modern'].map((server) => ({ server, permission: 'off' })),
      { server: 'web', tool: 'a_b', permission: 'off' },
      ...allowed.map(([server, tool]) => ({ server, tool, permission: 'allow' })),
    ];
    const maxRounds = 3;
    const settings = {
      systemPrompt: SYSTEM_PROMPT,
      effort: 'low',
      permissions,
      disabledSkills: ['unwanted'],
      maxRounds,
    };
    const program = await getCode(project, { ...project.env, ...api.env, DATABASE }, configFile, { flavour, settings });
    const notes = program.notes.map(({ en }) => en).join('\n');
    assert.doesNotMatch(program.source, /typed-into-the-file|inside-json/);
    assert.ok(!program.source.includes(project.dir), 'The program names the original folder.');
    assert.deepEqual(program.variables, [
      ...Object.keys(api.env).sort(),
      'READ_ONLY',
      'SERVICE_TOKEN',
      'DATABASE',
      'LOCAL_TOKEN',
    ]);
    assert.match(notes, /^Left out.*: broken\.$/m);
    assert.match(notes, /^These skills are outside.*: personal\.$/m);
    assert.match(notes, /^A copy of the project does not hold.*server-filesystem/m);
    if (isPython) assert.match(notes, /^Python cannot import.*: bare/m);
    assert.match(notes, flavour === 'agent-sdk' ? /NFKC.*\n.*not wait for a whole reply/ : /a reply breaks off/);
    assert.match(notes, /^These tools run only as tasks.*: slow\.$/m);

    cpSync(project.dir, copy, { recursive: true });
    rmSync(project.dir, { recursive: true });
    writeFileSync(join(copy, program.file), program.source);
    linkPackages(copy, program, [...modules, join(packageRoot, 'node_modules')]);
    web.tools.push(plainTool('added_later'));

    const interpreter = isPython ? [python] : [process.execPath, join(copy, 'node_modules/jiti/lib/jiti-cli.mjs')];
    async function run(variables, wrapper = []) {
      const [command, ...args] = [...wrapper, ...interpreter];
      const child = spawn(command, [...args, join(copy, program.file), REQUEST], {
        cwd: project.home,
        env: { ...project.env, ...api.env, DATABASE, TZ: 'Asia/Tokyo', ...variables },
        stdio: ['ignore', 'pipe', 'pipe'],
        timeout: 120_000,
      });
      const [stdout, stderr, [status]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, 'exit'),
      ]);
      return { stdout, stderr, status };
    }
    const refused = await run({ SERVICE_TOKEN: 'set' });
    assert.deepEqual(
      [refused.status, refused.stderr.trim()],
      [
        1,
        'Set these variables: READ_ONLY, LOCAL_TOKEN\nLOCAL_TOKEN stands for the secret in env (HEADERS) of the server local.',
      ],
    );
    const variables = {
      READ_ONLY: 'yes',
      SERVICE_TOKEN: 'from-the-environment',
      LOCAL_TOKEN: 'mine',
      ANTHROPIC_CUSTOM_HEADERS: 'X-Team: tools',
    };
    const { stdout, stderr, status } = await run(variables);
    assert.deepEqual(api.refusals, []);
    assert.equal(status, 0, stderr);
    assert.equal(stdout.trim(), startApi === startStrictApi ? 'Done with ${SERVICE_TOKEN}.' : 'Done.');

    const { authorization, 'x-api-key': key, 'x-team': team } = api.lastHeaders();
    assert.deepEqual([authorization, key, team], [`Bearer ${key}`, api.env.ANTHROPIC_API_KEY, 'tools']);
    assert.ok(!existsSync(join(project.home, '.claude/projects')), 'The program keeps a transcript.');

    const { system, tools, messages, ...options } = api.lastRequest();
    assert.deepEqual(
      [options.max_tokens, options.thinking.type, options.output_config.effort],
      [32_000, 'adaptive', 'low'],
    );
    assert.match(JSON.stringify(api.lastRequest()), /"cache_control"/);
    const textOf = (content) => [content].flat().map((block) => block.text ?? block);
    assert.deepEqual(textOf(messages[0].content), [REQUEST.replace('from-the-environment', '${SERVICE_TOKEN}')]);
    const prompt = textOf(system).join('\n');
    for (const part of [SYSTEM_PROMPT, 'Ask for the weather first.', `call ${skillTool} first`, '- release: Use for'])
      assert.ok(prompt.includes(part), `The system prompt lacks: ${part}`);
    assert.doesNotMatch(prompt, /unwanted|personal/);
    assert.ok(prompt.includes('with ${SERVICE_TOKEN} at postgres://me:${DATABASE}@db/m, to the "world"!'), prompt);
    assert.doesNotMatch(JSON.stringify([system, tools]), /from-the-environment|w7Kq2Zx9Lm4T/);
    const offered = [...allowed.filter(([name]) => !isPython || !customTools.includes(name)), ['web', 'asks']];
    assert.deepEqual(
      tools.map(({ name }) => name).sort(),
      [...offered.map(([server, tool]) => toolName(server, tool)), skillTool].sort(),
    );
    const { description, input_schema } = tools.find(({ name }) => name === 'mcp__web__repeats');
    assert.deepEqual([description, input_schema], [LONG_DESCRIPTION, NO_FIELDS]);

    const blocks = messages.flatMap(({ content }) => content);
    const ids = blocks.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
    const order = [...Object.keys(calls), 'weather'];
    const result = (call) => blocks.find((block) => block.tool_use_id === ids[order.indexOf(call)]);
    const words = (id) => textOf(result(id).content).join('\n');
    assert.match(words('local'), /^\{"cwd"/);
    const local = JSON.parse(textOf(result('local').content)[0]);
    assert.equal(local.cwd, join(copy, 'servers'));
    assert.deepEqual(local.args, [join(copy, 'servers/local.mjs'), `--out=${copy}/out`]);
    assert.deepEqual(
      ['READ_ONLY', 'SERVICE_TOKEN', 'GREETING', 'HEADERS', 'TZ', 'ANTHROPIC_API_KEY'].map((name) => local.env[name]),
      ['yes', 'from-the-environment', 'to the "world"!', '{"Authorization": "Bearer mine"}', 'Asia/Tokyo', undefined],
    );
    assert.deepEqual(textOf(result('folders').content)[0].split('\n').slice(1), [join(copy, 'notes')]);
    assert.deepEqual(
      words('roots')
        .match(/file:\S+/g)
        .map(decodeURI),
      [`file://${join(copy, 'notes')}`],
    );
    assert.match(words('weather'), /It is mild\.\s*\{"celsius":21\}/);
    assert.equal(result('image').content[0].source.media_type, 'image/png');
    const gist = (content) => content.map((block) => block.text ?? block.source.data);
    assert.deepEqual(gist(result('repeats').content), gist(wellFormedJson(resultForModel(REPEATING_RESULT))));
    assert.match(words('modern'), /Echo: new/);
    assert.match(words('asks'), /Not approved/);
    assert.match(stderr, /^mcp__web__asks was not run/m);
    assert.match(words('refuses'), /Not with \$\{SERVICE_TOKEN\}/);
    assert.match(words('fails'), /^No luck/);
    assert.equal(result('fails').is_error, true);
    assert.doesNotMatch(stderr, /Warning|Traceback/);
    assert.doesNotMatch(stderr, /from-the-environment|w7Kq2Zx9Lm4T/);
    assert.match(stderr, /^Signed in with \$\{SERVICE_TOKEN\} at postgres:\/\/me:\$\{DATABASE\}@db/m);
    assert.match(stderr, /^Signed out of \$\{SERVICE_TOKEN\}$/m);
    assert.match(words('skill'), /^Steps of release\.\n\nFiles .*\nchecklist\.md$/m);
    assert.match(words('skillFile'), /^Tag it\./);
    assert.equal(result('skillImage').content[0].source?.media_type, 'image/png');
    assert.match(words('skillArchive'), /neither text nor an image/);
    assert.match(words('beyondSkill'), /not in the skill's folder/);
    for (const name of imported) {
      assert.ok(words(name).includes(`Custom tools in ${copy}`), words(name));
      assert.doesNotMatch(words(name), /ANTHROPIC_API_KEY|SERVICE_TOKEN/);
    }
    if (startApi === startStrictApi) {
      const cutOff = await run(variables);
      assert.equal(cutOff.status, 1);
      assert.match(cutOff.stderr, /^The model stopped: max_tokens$/m);
      assert.doesNotMatch(cutOff.stderr, /^\s+at |Traceback/m);

      api.reply(toolUse('mcp__web__fails', '{"count": 1, "only_i'));
      const broken = await run(variables);
      assert.match(broken.stderr, /^The model wrote a call whose arguments are not one JSON object\.$/m);
      assert.equal(broken.status, 1);

      const busy = httpError(529, 'Overloaded', { headers: { 'retry-after-ms': '1' } });
      api.reply(busy, busy, busy, busy, 'At last.');
      assert.match((await run(variables)).stdout, /At last/, 'The program gives up sooner than a chat.');

      const before = api.requests.length;
      for (let round = 0; round < maxRounds; round++) api.reply(toolUse(...calls.modern));
      const endless = await run(variables);
      assert.equal(api.requests.length - before, maxRounds, 'The program does not keep to the round limit.');
      assert.equal(endless.status, 1);
      assert.match(endless.stderr, /^There is no answer after 3 rounds\.$/m);
    }
    assert.deepEqual(
      web.calls.map(({ name }) => name),
      ['a.b', 'untyped', 'fails', 'repeats', 'refuses', LONG_NAME],
    );
    assert.ok(!overlaps, 'The program makes calls side by side.');
    assert.deepEqual(web.calls.find(({ name }) => name === LONG_NAME).arguments, { 城市: '杭州' });
    if (python && startApi === startStrictApi) {
      api.reply(['once', 'twice', 'never'].map((why) => toolUse('mcp__web__asks', { why })));
      const requests = api.requests.length;
      const typed = await run(variables, [python, '-c', IN_TERMINAL, 'y\n', 'n\n', '\x03']);
      assert.equal(typed.status, 0, typed.stderr);
      assert.equal(api.requests.length, requests + 1, 'The program goes on after Ctrl-C.');
      assert.deepEqual(
        web.calls.flatMap((call) => call.arguments?.why ?? []),
        ['once'],
      );
    }
  } finally {
    await Promise.all([web.close(), sse.stop(), api.close()]);
    project.remove();
  }
}
