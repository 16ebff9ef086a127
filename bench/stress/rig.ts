import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import playwright from '../../e2e/playwright.config';
import { createProject, fixtureServer } from '../../lib/testing/project';
import { startServing } from '../../lib/testing/serving';
import { startStandIn, toolUse } from '../../lib/testing/stand-in';
import { until } from './watch';

/** Plugboard dies if it needs more heap than this, and a scenario fails if the whole process grows past the other. */
const HEAP_MIB = 512;
export const MOST_MEMORY_MIB = 1024;

export function launchBrowser() {
  const { args, ...options } = playwright.use.launchOptions;
  return chromium.launch({ ...options, args: [...args, `--js-flags=--max-old-space-size=${HEAP_MIB}`] });
}

export const unruly = (...flags) => fixtureServer('unruly', ...flags);

/** A message that has the model call a tool of `main` this many times, one after another, and then say "MARK done". */
export const order = (mark, calls = 1, args = {}, tool = 'echo') => JSON.stringify({ mark, calls, args, tool });

function obey({ messages }) {
  const orderIn = ({ role, content }) =>
    role === 'user' && content.findLast((block) => block.text?.startsWith('{"mark"'))?.text;
  const at = messages.findLastIndex(orderIn);
  const { mark, calls, args, tool } = JSON.parse(orderIn(messages[at]));
  const made = (messages.length - 1 - at) / 2;
  return made < calls ? toolUse(`mcp__main__${tool}`, { text: `${mark}/${made}`, ...args }) : `${mark} done`;
}

function withShortcuts(app) {
  async function ok(path, body) {
    const response = await app.request(path, body);
    const text = await response.text();
    assert.equal(response.status, 200, `${path}: ${text.slice(0, 500)}`);
    return JSON.parse(text);
  }
  const act = (action, body = {}) => ok(`/api/page/${action}`, body);
  return {
    ...app,
    act,
    call: (server, tool, args = {}) => ok('/api/call', { server, tool, arguments: args }),
    explore: (name, args, server = 'main') =>
      act('explorer/start', { item: { kind: 'tool', server, name }, arguments: args }),
    servers: async () => (await ok('/api/servers')).servers,
    connected: () =>
      until('the servers', async () => (await ok('/api/servers')).servers.every((s) => s.status === 'connected')),
    newChat: async () => (await ok('/api/chats', { allowedTools: ['mcp__main__*'] })).id,
    send: (id, text) => ok(`/api/chats/${id}/messages`, { text }),
    /** A chat's events, once it is idle. */
    async ended(id) {
      await until('the run to end', async () => (await act('chat/get', { id })).status === 'idle');
      return (await ok(`/api/chats/${id}`)).events;
    },
  };
}

/** What a scenario works with: a throwaway project, a model that follows an `order`, and the built Plugboard. */
export async function openRig() {
  const project = createProject();
  const model = await startStandIn({ replies: obey });
  const env = { ...model.env, NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` };
  const started = [];
  return {
    project,
    model,
    env,
    async serve(servers = { main: unruly() }, options = {}) {
      const args = ['--config', project.writeServers(servers)];
      started.push(await startServing(project, { args, env, ...options }));
      return withShortcuts(started.at(-1));
    },
    /** A path in the project's data folder. */
    stored(name) {
      const projects = join(project.dataDir, 'projects');
      return join(projects, readdirSync(projects)[0], name);
    },
    output: () => `\nPlugboard's last words:\n${started.at(-1)?.stderr().slice(-3000)}`,
    async close() {
      await Promise.all(started.map((app) => app.stop('SIGKILL')));
      await model.close();
      project.remove();
    },
  };
}

/** Has a run of two calls in a chat, and checks that it went well. */
export async function converse(app, id, mark, args = {}) {
  await app.send(id, order(mark, 2, args));
  const events = await app.ended(id);
  assert.equal(events.at(-1).status, 'done', JSON.stringify(events.at(-1)));
  assert.equal(events.at(-2).blocks[0].text, `${mark} done`);
  return events;
}
