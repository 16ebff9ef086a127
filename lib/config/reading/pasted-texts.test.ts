import { expect, test } from 'vitest';
import { splitRules } from '../../contract/chat/settings';
import { readConfig } from './read-config';

const read = (text, options = { pasted: true, imported: true }, folder = '/project') =>
  readConfig(typeof text === 'string' ? text : JSON.stringify(text), folder, options);
const entriesOf = ({ servers }) => Object.fromEntries(servers.map(({ name, entry }) => [name, entry]));

const url = 'https://example.com/mcp';
const local = { command: 'npx', args: ['-y', 'notes'] };
const keyed = { ...local, env: { KEY: '${KEY}' } };
const bearer = { url, headers: { Authorization: 'Bearer ${KEY}' } };
const base64 = Buffer.from(JSON.stringify(local)).toString('base64');

test.each([
  [
    'Continue',
    `name: Mine\nversion: 0.0.1\nmcpServers:\n  - name: a\n    command: npx\n    args:\n      - -y\n      - notes\n    env:\n      KEY: \${{ secrets.KEY }}\n  - name: b\n    url: ${url}\n    requestOptions:\n      headers:\n        Authorization: Bearer \${{ secrets.KEY }}`,
    { a: { name: 'a', ...keyed }, b: { name: 'b', ...bearer } },
  ],
  [
    'Goose',
    `GOOSE_MODEL: x\nextensions:\n  developer: {type: builtin, enabled: true}\n  a:\n    cmd: npx\n    args: [-y, notes]\n    envs: {V: 3.10}\n    env_keys: [KEY]\n    available_tools: []\n    timeout: 300\n  b: {type: streamable_http, uri: "${url}", enabled: false, available_tools: [read]}`,
    {
      a: { ...local, env: { KEY: '${KEY}', V: '3.10' }, timeout: 300_000 },
      b: { type: 'http', url, disabled: true, includeTools: ['read'] },
    },
  ],
  [
    'YAML with an anchor',
    'base: &base\n  args: [-y, notes]\nmcp_servers:\n  a:\n    <<: *base\n    command: npx',
    { a: local },
  ],
  [
    'JavaScript',
    `import { query } from 'sdk';\nquery({ options: {\n  mcpServers: {\n    // it's local\n    a: { command: 'npx', args: ["-y", 'notes',], env: { KEY: process.env.KEY! } },\n    'b': { url: "${url}", headers: { Authorization: \`Bearer \${process.env.KEY}\` } },\n  },\n  allowedTools: tools } });`,
    { a: keyed, b: bearer },
  ],
  ['a bare object', `{ command: 'npx', args: ['-y', 'notes'] }`, { notes: local }],
  [
    'Python',
    `options = Options(\n  mcp_servers={\n    # remote\n    "b": {"url": "${url}", "disabled": False, "headers": {"Authorization": f"Bearer {os.environ['KEY']}"}}})`,
    { b: { ...bearer, disabled: false } },
  ],
  [
    'Gemini CLI',
    { mcpServers: { a: { ...local, env: { KEY: '$KEY' } }, b: { url, headers: { Authorization: 'Bearer $KEY' } } } },
    { a: keyed, b: bearer },
  ],
  [
    'a script and a password',
    { a: { command: 'sh', args: ['-c', 'cd $DIR; x', 'pa$SWORD'] } },
    { a: { command: 'sh', args: ['-c', 'cd $DIR; x', 'pa$SWORD'] } },
  ],
  [
    'Codex',
    `[mcp_servers.a]\ncommand = "x"\nargs = ["v 3.10, y", 3.10]\n[mcp_servers.b]\nurl = "${url}"\nbearer_token = "t"`,
    { a: { command: 'x', args: ['v 3.10, y', '3.10'] }, b: { url, headers: { Authorization: 'Bearer t' } } },
  ],
  [
    'numbers',
    '{"a": {"command": "x", "args": [1.0], "env": {"V": 3.10}, "weight": 1.50}}',
    { a: { command: 'x', args: ['1.0'], env: { V: '3.10' }, weight: 1.5 } },
  ],
  ['Amp', { theme: 'dark', 'amp.mcpServers': { a: local } }, { a: local }],
  ['a dev container', { name: 'x', customizations: { vscode: { mcp: { servers: { a: local } } } } }, { a: local }],
  ['a package.json', { name: 'x', repository: { url }, bugs: { url } }, {}],
  ['a relative Windows path', 'node dist\\index.js', { project: { command: 'node', args: ['dist\\index.js'] } }],
  [
    'a Windows program',
    '.venv\\Scripts\\python.exe \\\\nas\\a\\notes.py $env:KEY',
    { notes: { command: '.venv\\Scripts\\python.exe', args: ['\\\\nas\\a\\notes.py', '${KEY}'] } },
  ],
  ['an escaped space', 'node my\\ notes.js', { 'my notes': { command: 'node', args: ['my notes.js'] } }],
  ['lines around an add', 'export A=1\nqwen mcp add a -- npx -y notes\nqwen mcp list', { a: local }],
  ['exclusions on a line', `gemini mcp add --exclude-tools x,y a ${url}`, { a: { url, excludeTools: ['x', 'y'] } }],
  ['VS Code’s command', `code --add-mcp '${JSON.stringify({ name: 'a', ...local }, null, 1)}'`, { a: local }],
  ['VS Code’s link', `vscode:mcp/install?${encodeURIComponent(JSON.stringify({ name: 'a', ...local }))}`, { a: local }],
  ['Cursor’s link', `cursor://anysphere.cursor-deeplink/mcp/install?name=a&config=${base64}`, { a: local }],
  [
    'a bundle’s manifest',
    {
      name: 'a',
      author: { url },
      server: { mcp_config: { command: 'node', args: ['${__dirname}/a.js', '${user_config.mode}'] } },
      user_config: { mode: { default: 'fast' } },
    },
    { a: { command: 'node', args: ['${A_FOLDER}/a.js', '${A_MODE:-fast}'] } },
  ],
])('reads %s', (_, text, entries) => {
  const document = read(text);
  expect([entriesOf(document), document.problems]).toEqual([entries, []]);
});

const listing = (fields) => ({
  name: 'io.github.me/sky-mcp',
  repository: { url: 'https://github.com/me/sky' },
  ...fields,
});
const environmentVariables = [{ name: 'API_KEY', isRequired: true }, { name: 'OPTIONAL' }];
const remotes = [
  {
    type: 'streamable-http',
    url: 'https://{region}.example.com/mcp',
    variables: { region: { default: 'eu' } },
    headers: [{ name: 'Authorization', value: 'Bearer {token}', variables: { token: { isRequired: true } } }],
  },
];
const packageArguments = [
  { type: 'named', name: '--mode', value: 'fast' },
  { type: 'named', name: '--optional' },
  { type: 'positional', valueHint: 'folder', isRequired: true },
];

test.each([
  [
    { packages: [{ registryType: 'npm', identifier: 'sky', version: '1.2.0', packageArguments }], remotes },
    { command: 'npx', args: ['-y', 'sky@1.2.0', '--mode', 'fast', '${SKY_FOLDER}'] },
  ],
  [{ packages: [{ registry_name: 'pypi', name: 'sky' }] }, { command: 'uvx', args: ['sky'] }],
  [
    { packages: [{ registryType: 'oci', identifier: 'me/sky:1', version: '1', environmentVariables }] },
    { command: 'docker', args: ['run', '-i', '--rm', '-e', 'API_KEY', 'me/sky:1'], env: { API_KEY: '${SKY_API_KEY}' } },
  ],
  [
    { packages: [{ registryType: 'mcpb', identifier: url }], remotes },
    { type: 'http', url: 'https://eu.example.com/mcp', headers: { Authorization: 'Bearer ${SKY_TOKEN}' } },
  ],
])('a registry’s server.json gives its package or its remote, case %#', (fields, sky) => {
  expect(entriesOf(read(listing(fields)))).toEqual({ sky });
  expect(entriesOf(read({ servers: [{ server: listing(fields) }] }))).toEqual({ sky });
});

test.each([
  [listing({ packages: [{ registryType: 'mcpb', identifier: url }] }), /registry listing has no remote/],
  ['startCommand:\n  type: stdio', /smithery\.yaml/],
  ['mcpServers:\n  - uses: me/sky', /Continue’s hub/],
  ['mcpServers: {\n a: { command: path } }', /Line 2, column 16.*is code/],
  ['mcpServers:\n  a: [x', /Line 2/],
  ['name:\u00a0a\nmcpServers:\n  a: b', /Line 1.*U\+00A0/],
  [`mcpServers:\n${'  - a\n'.repeat(20_000)}`, /limit of 0.1 MB/],
  ['mcpServers:\n  a: &a\n    b: *a', /too deeply/],
  ['claude mcp add a https://a.test -H "K: $(cat key)"', /needs a shell/],
])('names what it cannot read, case %#', (text, message) => {
  const attempt = () => {
    throw new Error(read(text).problems[0].text.en);
  };
  expect(attempt).toThrow(message);
});

test('$NAME is a variable in Gemini CLI’s file, and plain text in .mcp.json', () => {
  const config = { mcpServers: { a: { ...local, env: { KEY: '$KEY' } } } };
  const keyIn = (file) => read(config, { file }).servers[0].entry.env.KEY;
  expect(['/p/.gemini/settings.json', '/gemini/.mcp.json'].map(keyIn)).toEqual(['${KEY}', '$KEY']);
});

test('Claude Code’s servers for a project on Windows are found, however it spells the folder', () => {
  const projects = {
    'c:/my/p': { mcpServers: { a: local }, disabledMcpServers: ['a'] },
    'C:/my/q': { mcpServers: { b: local } },
  };
  expect(entriesOf(read({ projects }, {}, 'C:\\my\\p'))).toEqual({ a: { ...local, disabled: true } });
});

test.each([
  ['allowedTools: [\n  "mcp__a__*", // all of a, really\n  \'mcp__b__read\' /* one */,\n],'],
  ['allowed_tools=["mcp__a__*",  # all\n "mcp__b__read"]'],
  ['allowedTools:\n  - mcp__a__*\n  - mcp__b__read'],
])('a list of rules copied from code gives only its rules: %j', (text) => {
  expect(splitRules(text)).toEqual(['mcp__a__*', 'mcp__b__read']);
});

test.each([
  ['a command in colour', '\x1b[32m$\x1b[0m \x1b[1mclaude\x1b[0m mcp add a -- npx -y notes\x1b[K'],
  ['JSON in colour', `\x1b[1;39m{\x1b[34;1m"mcpServers"\x1b[0m: {"a": ${JSON.stringify(local)}}}\x1b[0m`],
  ["a client's own slash command", '/mcp add a npx -y notes'],
  ['the same after its prompt', '> /mcp add a -- npx -y notes'],
])('%s is read as the plain line is', (_, text) => {
  expect(entriesOf(read(text))).toEqual({ a: local });
});

test('a slash command that only opens a form is no program', () => {
  expect(() => read('/mcp add')).toThrow(/name/);
});
