import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { exampleScript, packageRoot } from '../config/paths';
import { isPosix } from './platform';

export const plugboardBin = join(packageRoot, 'bin/plugboard.mjs');

/** A config entry for one of our examples. */
export function exampleServer(name, ...args) {
  return { command: process.execPath, args: [exampleScript(name), ...args] };
}

/** A config entry for `everything`, `filesystem` or `memory`, as published by the MCP project. */
export function publishedServer(name, ...args) {
  const script = join(packageRoot, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
  return { command: process.execPath, args: [script, ...args] };
}

/** A config entry for a server in `lib/testing/servers`. */
export function fixtureServer(name, ...args) {
  return { command: process.execPath, args: [join(packageRoot, `lib/testing/servers/${name}.mjs`), ...args] };
}

/** A throwaway project, data directory and home, with an environment that holds none of the developer's keys. */
export function createProject() {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), 'plugboard-')));
  const [dir, dataDir, home] = ['project', 'data', 'home'].map((name) => join(base, name));
  mkdirSync(dir);
  mkdirSync(home);
  const env = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, HOME: home, USERPROFILE: home };

  const project = {
    dir,
    dataDir,
    home,
    env,
    configFile: join(dir, '.mcp.json'),
    path: (name) => join(dir, name),
    read: (name) => readFileSync(join(dir, name), 'utf8'),
    write(name, content) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), content);
      return join(dir, name);
    },
    writeServers: (mcpServers) => project.write('.mcp.json', JSON.stringify({ mcpServers }, null, 2)),
    /** Starts the real command in this project. */
    spawn: (args, extraEnv = {}, bin = plugboardBin) =>
      spawn(process.execPath, [bin, '--data-dir', dataDir, ...args], { cwd: dir, env: { ...env, ...extraEnv } }),
    /** Runs the real command to its end. */
    async run(args, extraEnv = {}) {
      const child = project.spawn(args, extraEnv);
      const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
      return { code, stdout, stderr };
    },
    remove() {
      try {
        rmSync(base, { recursive: true, force: true, maxRetries: isPosix ? 3 : 0 });
      } catch (error) {
        // Windows deletes no open file, and libsql closes a database only once its statements have been collected.
        if (isPosix) throw error;
      }
    },
  };
  return project;
}
