// Makes up ids and times, as real servers do. NOTES_STYLE=new changes a result and a description.
import { randomUUID } from 'node:crypto';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const isNew = process.env.NOTES_STYLE === 'new';
const notes = new Map();
const server = new McpServer({ name: 'notes', version: '1.0.0' });
const tool = (name, description, inputSchema, answer) =>
  server.registerTool(name, { description, inputSchema }, async (args) => ({
    content: [{ type: 'text', text: await answer(args) }],
  }));

function create(text) {
  const note = { id: randomUUID(), text, createdAt: new Date().toISOString() };
  notes.set(note.id, note);
  return note;
}

tool('create', 'Creates a note', { text: z.string() }, ({ text }) => JSON.stringify(create(text)));
tool('jot', 'Creates a note, and answers in words', { text: z.string() }, ({ text }) => `Saved as ${create(text).id}.`);
tool('read', isNew ? 'Fetches a note' : 'Reads a note', { noteId: z.string() }, ({ noteId }) => {
  const { text } = notes.get(noteId);
  return JSON.stringify({ id: noteId, text: isNew ? text.toUpperCase() : text });
});
tool(
  'log_in',
  'Logs in',
  { password: z.string() },
  ({ password }) => `Welcome, ${password} has ${password.length} characters`,
);
const token = `${randomUUID()}.signed`;
tool('sign_in', 'Gives a token', { inWords: z.boolean() }, ({ inWords }) =>
  inWords ? `Your pass is ${token}.` : JSON.stringify({ access_token: token }),
);
tool('whoami', 'Needs the token', { authorization: z.string() }, ({ authorization }) =>
  authorization === `Bearer ${token}` ? 'Ada' : 'Nobody',
);
tool('rename', 'Asks for a name', {}, async () => {
  const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };
  return JSON.stringify(await server.server.elicitInput({ message: 'New name?', requestedSchema }));
});
tool('views', 'Counts views', {}, () => '{"views":9007199254740995}');

await server.connect(new StdioServerTransport());
