/** The variables and the folder that a real client gives a stdio server, as docs/clients.md and the doctor describe them. */
import { relative } from 'node:path';
import { REFUSED_BY_GEMINI } from '../../lib/checks/doctor/client-launch';
import type { Installed } from './install';
import { mismatch } from './predictions';
import { type RealClient, runClient } from './real-clients';

const SERVER = `import { createInterface } from 'node:readline';
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: [{ name: 'launch', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: JSON.stringify({ cwd: process.cwd(), names: Object.keys(process.env) }) }] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}`;

const SHELL = { LANG: 'C', MY_MODE: 'fast', MY_TOKEN: 'abc', DATABASE_URL: 'file:a.db' };
const ENTRY = { OWN_TOKEN: 'abc', ...Object.fromEntries(REFUSED_BY_GEMINI.map((name) => [name, '--no-warnings'])) };

const EXPECTED = {
  'claude-code': { folder: '', names: [...Object.keys(SHELL), ...Object.keys(ENTRY)] },
  codex: { folder: 'inner', names: ['LANG', ...Object.keys(ENTRY)] },
  'gemini-cli': { folder: 'inner', names: ['LANG', 'MY_MODE', 'OWN_TOKEN'] },
};

export async function checkLaunch(installed: Installed, client: RealClient): Promise<string[]> {
  const entry = { command: process.execPath, args: ['--input-type=module', '-e', SERVER], cwd: 'inner', env: ENTRY };
  const { results, project } = await runClient(installed, client, {
    servers: { s: entry },
    files: { 'inner/a.txt': '' },
    env: SHELL,
    script: (tools) => [tools.filter(({ name }) => name.endsWith('launch')).map((tool) => ({ tool }))],
  });
  const said = /\{.*\}/.exec(results[0]?.content.at(-1).text ?? '')?.[0];
  if (!said) return ['The server did not answer.'];
  const { cwd, names } = JSON.parse(said);
  const given = Object.keys({ ...SHELL, ...ENTRY }).filter((name) => names.includes(name));
  return [mismatch(EXPECTED[client], { folder: relative(project, cwd), names: given })].filter(Boolean);
}
