// A 2026-07-28 server on the v2 SDK. It serves stdio, or HTTP on PORT with --http. --dual also accepts older clients.
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  completable,
  createMcpHandler,
  inputRequired,
  McpServer,
  ResourceTemplate,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const CITIES = ['Beijing', 'Berlin', 'Oslo'];
const startingWith = (typed = '') => CITIES.filter((city) => city.toLowerCase().startsWith(typed.toLowerCase()));
const text = (words) => ({ content: [{ type: 'text', text: words }] });
const state = { counter: 0, extraTools: [] };
let http;

/** A tool that needs one round of input, and then words the answer. */
function asking(server, name, description, request, word) {
  server.registerTool(name, { description }, ({ mcpReq }) => {
    const answer = mcpReq.inputResponses?.answer;
    if (answer && mcpReq.requestState() === name) return text(word(answer));
    return inputRequired({ inputRequests: { answer: request }, requestState: name });
  });
}

function addQuestions(server) {
  const requestedSchema = {
    type: 'object',
    properties: { name: { type: 'string', title: 'Name' }, greeting: { type: 'string', default: 'Hello' } },
    required: ['name'],
  };
  asking(
    server,
    'ask_name',
    'Asks for your name in a form',
    inputRequired.elicit({ message: 'What is your name?', requestedSchema }),
    ({ action, content }) => (action === 'accept' ? `${content.greeting}, ${content.name}!` : `No name: ${action}`),
  );
  asking(
    server,
    'ask_visit',
    'Asks you to visit a page',
    inputRequired.elicitUrl({ message: 'Please confirm on this page.', url: 'https://example.com/confirm' }),
    ({ action }) => `Visit: ${action}`,
  );
  asking(
    server,
    'ask_model',
    "Asks the client's model for a haiku",
    inputRequired.createMessage({
      messages: [{ role: 'user', content: { type: 'text', text: 'Write a haiku about plugs.' } }],
      maxTokens: 100,
    }),
    ({ content }) => `The model said: ${content.text}`,
  );
  asking(server, 'list_roots', "Lists the client's roots", inputRequired.listRoots(), ({ roots }) =>
    roots.map(({ uri }) => uri).join('\n'),
  );
}

function addTools(server) {
  const addExtra = (name) => server.registerTool(name, { description: 'Added later' }, () => text(`${name} ran`));
  server.registerTool(
    'echo',
    { description: 'Repeats a message', inputSchema: z.object({ message: z.string() }) },
    ({ message }) => text(`Echo: ${message}`),
  );
  server.registerTool(
    'locate',
    {
      description: 'Takes a region, which HTTP repeats in a header',
      inputSchema: z.object({ region: z.string().meta({ 'x-mcp-header': 'Region' }) }),
      outputSchema: z.object({ region: z.string() }),
    },
    ({ region }) => ({ ...text(`In ${region}`), structuredContent: { region } }),
  );
  server.registerTool(
    'count',
    {
      description: 'Counts slowly, with progress and logs',
      inputSchema: z.object({ steps: z.number().default(3), delayMs: z.number().default(50) }),
    },
    async ({ steps, delayMs }, { mcpReq }) => {
      const progressToken = mcpReq._meta?.progressToken;
      for (let step = 1; step <= steps; step++) {
        await sleep(delayMs, undefined, { signal: mcpReq.signal });
        await mcpReq.log('info', `Counted ${step}`);
        const params = { progressToken, progress: step, total: steps, message: `Step ${step}` };
        if (progressToken !== undefined) await mcpReq.notify({ method: 'notifications/progress', params });
      }
      return text(`Counted to ${steps}`);
    },
  );
  server.registerTool(
    'add_tool',
    { description: 'Adds a tool', inputSchema: z.object({ name: z.string() }) },
    ({ name }) => {
      state.extraTools.push(name);
      if (http) http.notify.toolsChanged();
      else addExtra(name);
      return text(`Added ${name}`);
    },
  );
  server.registerTool('bump', { description: 'Adds one to modern://counter' }, async () => {
    state.counter++;
    if (http) http.notify.resourceUpdated('modern://counter');
    else await server.server.sendResourceUpdated({ uri: 'modern://counter' });
    return text(`Counter: ${state.counter}`);
  });
  state.extraTools.forEach(addExtra);
}

function build() {
  const server = new McpServer(
    { name: 'modern', version: '1.0.0' },
    { instructions: 'A server for tests.', capabilities: { logging: {}, resources: { subscribe: true } } },
  );
  addTools(server);
  addQuestions(server);
  server.registerResource('counter', 'modern://counter', { mimeType: 'text/plain' }, ({ href }) => ({
    contents: [{ uri: href, text: `Counter: ${state.counter}` }],
  }));
  server.registerResource(
    'city',
    new ResourceTemplate('modern://cities/{city}', { list: undefined, complete: { city: startingWith } }),
    { mimeType: 'text/plain' },
    ({ href }, { city }) => ({ contents: [{ uri: href, text: `All about ${city}` }] }),
  );
  server.registerPrompt(
    'trip',
    { description: 'Plans a trip', argsSchema: z.object({ city: completable(z.string(), startingWith) }) },
    ({ city }) => ({ messages: [{ role: 'user', content: { type: 'text', text: `Plan a trip to ${city}.` } }] }),
  );
  return server;
}

const options = process.argv.includes('--dual') ? {} : { legacy: 'reject' };
if (process.argv.includes('--http')) {
  http = createMcpHandler(build, options);
  createServer(toNodeHandler(http)).listen(Number(process.env.PORT ?? 0), '127.0.0.1');
} else {
  serveStdio(build, options);
}
