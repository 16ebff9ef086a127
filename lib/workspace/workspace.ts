import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Environment } from '../config/launch/server-spec';
import { isFolder } from '../config/paths';
import { ProjectConfig, type ProjectConfigOptions } from '../config/project-config';
import { PlugboardError } from '../contract/errors';
import type { HubOptions } from '../mcp/attempt';
import { Hub } from '../mcp/hub';
import { learnCredentials, type Saved } from '../mcp/oauth/credentials';
import { Traffic } from '../mcp/traffic';
import { Secrets } from '../secrets/secrets';
import { defaultDataDir, maskKeyIn } from '../store/data-dir';
import { openStore, type Store } from '../store/open-store';

export interface WorkspaceOptions {
  projectDir: string;
  configFile?: string;
  dataDir?: string;
  unsaved?: ProjectConfigOptions['unsaved'];
  inline?: ProjectConfigOptions['inline'];
  /** Keeps a trace, as a workspace with a page always does. */
  traced?: boolean;
  actingAs?: HubOptions['actingAs'];
  widenRoots?: boolean;
  env: Environment;
  /** The page's origin, when serving. Only then is a person there to be asked. */
  origin?: string;
}

export type Workspace = ReturnType<typeof openWorkspace>;

export function existingFolder(path: string): string {
  if (isFolder(path)) return realpathSync(path).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  throw new PlugboardError('not_found', {
    en: `The project folder ${resolve(path)} does not exist.`,
    zh: `项目文件夹 ${resolve(path)} 不存在。`,
  });
}

/** Model keys and tokens are known to every command, also to one that loads no model and signs in to nothing. */
function learnKeys(secrets: Secrets, { documents }: Store, env: Environment): void {
  for (const [name, text = ''] of Object.entries(env)) {
    if (!/_API_KEY$|_AUTH_TOKEN$|_PROXY$/i.test(name)) continue;
    for (const { value } of secrets.inSetting(text.trim(), name)) secrets.learn(value, name);
  }
  for (const [id, { apiKey }] of documents.collection<{ apiKey?: string }>('model-providers').entries()) {
    secrets.learn(apiKey, `${id}_api_key`);
  }
  for (const [, saved] of documents.collection<Saved>('oauth').entries()) learnCredentials(secrets, saved);
}

/** One project's config, stored data and connections. Nothing starts until the hub is given specs. */
export function openWorkspace(options: WorkspaceOptions) {
  const { env, origin, unsaved, inline } = options;
  const attended = origin !== undefined;
  const projectDir = existingFolder(options.projectDir);
  const dataDir = resolve(options.dataDir ?? defaultDataDir());
  const configFile = options.configFile && resolve(options.configFile);
  const store = openStore(dataDir, projectDir);
  const secrets = new Secrets(maskKeyIn(dataDir), store);
  learnKeys(secrets, store, env);
  const config = new ProjectConfig({ projectDir, configFile, unsaved, inline, env, attended, store, secrets });
  const traffic = new Traffic(store);
  const hub = new Hub({
    projectDir,
    env,
    store,
    secrets,
    attended,
    origin,
    actingAs: options.actingAs,
    widenRoots: options.widenRoots,
    traffic: attended || options.traced ? traffic : undefined,
  });
  traffic.setupOf = (server) => ({
    entry: config.snapshot().servers.find(({ name }) => name === server)?.entry,
    definitions: hub.find(server)?.catalogue,
  });

  async function close(): Promise<void> {
    await Promise.all([config.close(), hub.close(), Promise.allSettled(store.unfinished)]);
    store.owners.release();
  }

  return { projectDir, dataDir, configFile, env, attended, origin, store, secrets, config, traffic, hub, close };
}
