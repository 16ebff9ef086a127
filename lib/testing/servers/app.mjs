// An app whose view keeps what it hears in `heard`, and sends whatever a test asks for with `ask`.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const html = `<!doctype html>
<html lang="en"><title>Counter</title><body style="margin: 0"><button>计数</button>
<script>
  const heard = (window.heard = {});
  const waiting = new Map();
  const post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  window.tell = (method, params) => post({ method, params });
  window.ask = (method, params) =>
    new Promise((resolve) => post({ id: waiting.set(waiting.size, resolve).size - 1, method, params }));
  addEventListener('message', async ({ data: { id, method, params, result, error } }) => {
    if (!method) return waiting.get(id)(result ?? error);
    heard[method] = { ...heard[method], ...params };
    if (method !== 'ui/resource-teardown') return;
    await ask('resources/read', { uri: 'notes://farewell' });
    post({ id, result: {} });
  });
  const appCapabilities = { availableDisplayModes: ['inline'] };
  const hello = { appInfo: { name: 'counter', version: '1' }, appCapabilities, protocolVersion: '2026-01-26' };
  ask('ui/initialize', hello).then(() => tell('ui/notifications/initialized', {}));
</script>`;

const mimeType = 'text/html;profile=mcp-app';
const server = new McpServer({ name: 'app', version: '1.0.0' });
const tool = (name, ui, inputSchema, answer) =>
  server.registerTool(name, { inputSchema, _meta: { ui } }, async (args) => {
    const structuredContent = await answer(args);
    return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent };
  });
const resource = (uri, content) => server.registerResource(uri, uri, {}, () => ({ contents: [{ uri, ...content() }] }));

let csp;
let count = 0;

resource('ui://app/view', () => ({ mimeType, blob: Buffer.from(html).toString('base64'), _meta: { ui: { csp } } }));
resource('ui://app/plain', () => ({ mimeType: 'text/plain', text: 'No app' }));
resource('notes://farewell', () => ({ text: 'Goodbye' }));

const view = { resourceUri: 'ui://app/view' };
tool('show', view, { label: z.string() }, ({ label }) => ({ label, tiles: 'https://tiles.test/?token=abcdef123456' }));
tool('hang', view, {}, () => new Promise(() => {}));
tool('plain', { resourceUri: 'ui://app/plain' }, {}, () => ({}));
tool('add', { visibility: ['app'] }, { by: z.number() }, ({ by }) => {
  count += by;
  return { count };
});
tool('reset', { visibility: ['model'] }, {}, () => {
  count = 0;
  return { count };
});
tool('echo', {}, { password: z.string() }, (args) => args);
tool('declare', {}, { csp: z.unknown() }, (args) => {
  csp = args.csp;
  return {};
});
tool('client', {}, {}, () => server.server.getClientCapabilities());

await server.connect(new StdioServerTransport());
