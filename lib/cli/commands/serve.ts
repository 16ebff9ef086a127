import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageRoot } from '../../config/paths';
import { loadClient } from '../../mcp/lifecycle';
import { serveWorkspace } from '../../workspace/serve-workspace';
import type { CommonOptions } from '../command';
import { inlineServer } from '../inline-server';
import { choosePort, HOST, listening } from '../port';
import { onInterrupt, write } from '../terminal';

/** From bin/load-bundle.mjs: in the bundle, `import()` reaches no ES module outside it. */
declare function importFile(url: string): Promise<unknown>;

const SHUTDOWN_BACKSTOP_MS = 5000;
/** By then the page has been served. Without a server to start with, the person is about to add, trust or switch on one. */
const LOAD_CLIENT_AFTER_MS = 500;

export interface ServeOptions extends CommonOptions {
  port?: number;
  open?: boolean;
}

async function startPage(port: number): Promise<void> {
  Object.assign(process.env, { PORT: String(port), HOSTNAME: HOST, NEXT_MANUAL_SIG_HANDLE: '1' });
  // Next's banner would show an address without the token.
  console.log = () => {};
  await importFile(pathToFileURL(join(packageRoot, 'dist/web/server.js')).href);
}

export async function serve(options: ServeOptions): Promise<void> {
  const port = await choosePort(options.port);
  const origin = `http://${HOST}:${port}`;
  // Opened first, with a copy of the environment: Next changes both that and the working directory.
  const workspace = serveWorkspace({
    projectDir: options.project,
    configFile: options.config,
    dataDir: options.dataDir,
    unsaved: inlineServer(options),
    env: { ...process.env },
    origin,
  });
  onInterrupt(() => {
    setTimeout(() => process.exit(1), SHUTDOWN_BACKSTOP_MS);
    void workspace.close().finally(() => process.exit(0));
  });

  await startPage(port);
  await listening(port);
  setTimeout(loadClient, LOAD_CLIENT_AFTER_MS);
  const address = `${origin}/#token=${encodeURIComponent(workspace.token)}`;
  await write(process.stdout, `${address}\n`);
  await write(process.stderr, `Plugboard is serving ${workspace.projectDir}. Press Ctrl-C to stop.\n`);
  if (options.open) {
    const { default: open } = await import('open');
    await open(address).catch(() => console.error('No browser could be opened. Open the address above yourself.'));
  }
}
